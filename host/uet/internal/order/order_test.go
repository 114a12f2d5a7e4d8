package order_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/order"
)

func TestEventsComeOutInTheOrderSent(t *testing.T) {
	type step struct {
		kind     string
		psn, gap int
		length   uint32
		want     string
	}
	for name, steps := range map[string][]step{
		"in order":          {{"packet", 0, 1, 0, "0"}, {"packet", 1, 2, 0, "1"}},
		"reversed":          {{"packet", 2, 0, 0, ""}, {"packet", 1, 0, 0, ""}, {"packet", 0, 3, 0, "0 1 2"}},
		"behind a write":    {{"packet", 1, 0, 0, ""}, {"packet", 4, 0, 0, ""}, {"progress", 0, 2, 0, "1"}, {"progress", 2, 5, 0, "4"}},
		"placed whole":      {{"placed", 0, 1, 2049, ""}, {"packet", 3, 1, 0, ""}, {"progress", 1, 2, 0, ""}, {"progress", 2, 4, 0, "0 3"}},
		"placed exactly":    {{"placed", 0, 1, 2048, ""}, {"progress", 1, 2, 0, "0"}},
		"placed, empty":     {{"placed", 0, 1, 0, "0"}},
		"failed, cut short": {{"placed", 0, 1, 9000, ""}, {"packet", 3, 1, 0, "0broken"}, {"failed", 1, 4, 0, "1 3"}},
		"the next failed":   {{"placed", 0, 1, 2048, ""}, {"failed", 2, 1, 0, ""}, {"progress", 1, 3, 0, "0 2"}},
		"another life":      {{"packet", 1, 0, 0, ""}, {"reborn", 0, 2, 0, "lapsed 0"}},
		"broken PDC":        {{"placed", 0, 1, 9000, ""}, {"failed", 1, -1023, 0, "0broken lapsed"}},
		"datagram":          {{"packet", 1, 0, 0, ""}, {"datagram", 7, 0, 0, "7"}},
	} {
		for _, base := range []uint32{100, math.MaxUint32 - 1} {
			s := order.Sorter{MTU: 1024}
			for i, st := range steps {
				e := driver.Event{PSN: base + uint32(st.psn), Gap: int16(st.gap - st.psn), RequestLength: st.length, PDC: 3}
				switch st.kind {
				case "placed":
					e.Kind = driver.EventPlaced
				case "progress":
					e.Kind = driver.EventProgress
				case "failed":
					e.Kind = driver.EventFailed
				case "reborn":
					e.Life = 1
				case "datagram":
					e.Datagram = true
				}
				payload := fmt.Append(nil, st.psn)
				s.Add(&e, payload)
				s.Keep()
				clear(payload)
				if got := drain(&s); got != st.want {
					t.Errorf("%s from PSN %d, step %d: got %q, want %q", name, base, i, got, st.want)
				}
			}
		}
	}
}

func drain(s *order.Sorter) string {
	var got []string
	for item := s.Next(); item != nil; item = s.Next() {
		switch {
		case item.Lapsed:
			got = append(got, "lapsed")
		case item.Broken:
			got = append(got, string(item.Data)+"broken")
		default:
			got = append(got, string(item.Data))
		}
		s.Pop()
	}
	return strings.Join(got, " ")
}
