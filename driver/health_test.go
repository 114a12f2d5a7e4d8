package driver_test

import (
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

func TestWorkThatMovesIsNeverTakenForALostCard(t *testing.T) {
	f, c := open(t)
	q, routes := openQueue(t, c, 8, 1)
	_, err := q.Post(slices.Repeat([]driver.Work{{Route: routes[0]}}, 4))
	must(t, err)
	wait := func(d time.Duration) (err error) {
		for end := f.now + d; err == nil && f.now < end; f.now += time.Millisecond {
			err = c.Check()
		}
		return err
	}
	for i, counter := range abi.Counters() {
		if slices.Contains([]string{"requests_sent", "resends", "probes_sent", "acks_received", "nacks_received"}, counter.Name) {
			must(t, wait(800*time.Millisecond))
			f.regs[abi.CountersOffset+8*uint32(i)]++
		}
	}
	for _, slot := range f.fetch(0)[:3] {
		must(t, wait(800*time.Millisecond))
		f.complete(0, slot, abi.OutcomeOK, 0)
	}
	reads := f.reads
	must(t, wait(time.Second))
	expect(t, "reads in a second", (f.reads-reads+8)/16, 10)
	expectIs(t, wait(300*time.Millisecond), driver.ErrLost)
}
