package match_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/uetnic/uetnic/host/uet/internal/match"
)

func takes(receive, message match.Pattern) bool {
	return receive.Tag|receive.Ignore == message.Tag|receive.Ignore && (receive.AnyRank || receive.Rank == message.Rank)
}

func TestFindGivesWhatALinearSearchGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var queues [2]match.Queue[match.Pattern] // messages, receives
		var lists [2][]*match.Entry[match.Pattern]
		for range 60 {
			side := rapid.IntRange(0, 1).Draw(t, "side")
			p := match.Pattern{Tag: rapid.Uint64Range(0, 7).Draw(t, "tag"), Rank: rapid.Uint32Range(0, 2).Draw(t, "rank")}
			meets := func(e *match.Entry[match.Pattern]) bool { return takes(e.Value, p) }
			if side == 1 {
				p.Ignore, p.AnyRank = rapid.Uint64Range(0, 3).Draw(t, "ignore"), rapid.Bool().Draw(t, "any")
				meets = func(e *match.Entry[match.Pattern]) bool { return takes(p, e.Value) }
			}
			other, list := &queues[1-side], &lists[1-side]
			switch got, i := other.Find(p), slices.IndexFunc(*list, meets); {
			case i < 0 && got == nil:
				lists[side] = append(lists[side], queues[side].Add(p, p))
			case i >= 0 && got == (*list)[i]:
				other.Remove(got)
				*list = slices.Delete(*list, i, i+1)
			default:
				t.Fatalf("%+v found %+v, want entry %d", p, got, i)
			}
			if !slices.Equal(slices.Collect(other.All()), *list) {
				t.Fatal("All differs from the list")
			}
		}
	})
}

// BenchmarkNewestOf20000 is the worst order for a plain list.
func BenchmarkNewestOf20000(b *testing.B) {
	var q match.Queue[int]
	for tag := range uint64(20000) {
		q.Add(match.Pattern{Tag: tag}, 0)
	}
	for p := (match.Pattern{Tag: 19999}); b.Loop(); q.Add(p, 0) {
		q.Remove(q.Find(p))
	}
}
