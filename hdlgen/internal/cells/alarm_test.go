package cells_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

func TestAlarmWakesEachItemOnceAndNeverEarly(t *testing.T) {
	const size, rounds = 16, 2000
	b := hdltest.New(t, func(m *hdl.Module) {
		now := hdl.Input(m, "now", hdl.Bits(32))
		due, earliest := cells.Alarm(m, "alarm", now, hdl.InputFlow(m, "in", cells.Sleeper[hdl.UInt]{Item: hdl.Bits(4), At: now}), size)
		hdl.OutputStream(m, "due", due)
		hdl.OutputFlow(m, "earliest", earliest)
	})
	b.Each(func() { b.Set("now", hdltest.Values{"": b.Cycle}) })
	in, due := b.Source("in"), b.Sink("due")
	asleep := map[int]int{}
	sleep := func(item int) {
		asleep[item] = b.Cycle + b.Rand.IntN(300)
		in.Send(hdltest.Values{"item": item, "at": asleep[item]})
	}
	for item := range size {
		sleep(item)
	}
	due.OnItem = func(v hdltest.Values) {
		item := v.Int("")
		at, ok := asleep[item]
		if !ok || b.Cycle < at || b.Cycle > at+3*size {
			t.Fatalf("item %d (asleep: %t) was due at %d and woke at %d", item, ok, at, b.Cycle)
		}
		if delete(asleep, item); len(due.Items) < rounds {
			sleep(item)
		}
	}
	b.Until(30*rounds, "every item", func() bool { return len(asleep) == 0 })

	in.Send(hdltest.Values{"at": 1 << 30})
	if b.Step(50); b.Get("busy").Bool("") || b.Get("earliest").Int("") != 1<<30 || !b.Get("earliest_valid").Bool("") {
		t.Errorf("with one distant item, busy is %v and earliest %v", b.Get("busy"), b.Get("earliest"))
	}
}
