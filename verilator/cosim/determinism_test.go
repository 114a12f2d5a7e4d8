package cosim

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
)

// history runs traffic and DMA on both cards, with pauses and faults, and
// returns all that the wire and the host saw.
func history(t *testing.T, width int, cfg Config) string {
	faults := fabric.Faults{Loss: 0.1, Corrupt: 0.1, Dup: 0.1, Reorder: 0.3}
	p := newPairOf(t, testCore(t, width, false), cfg, fabric.LinkConfig{Faults: faults})
	var log strings.Builder
	p.Tap(func(at time.Duration, frame []byte) { fmt.Fprintln(&log, at, len(frame), frame[0]) })
	task := func(c *Card, length int) func() error {
		_, iova := mapped(t, c, 2, 1)
		c.OnWrite = func(addr uint64, n int, at time.Duration) { fmt.Fprintln(&log, at, addr-iova, n) }
		return func() error {
			for i := range 12 {
				c.cycleCost = time.Second // as if the core were large, so that threads are used
				send(c, length+i, 3)
				describe(c, iova+uint64(i), i, length)
				c.Write32(regStart, 0xf)
				err := errors.Join(c.Wait(time.Second), p.Sleep(time.Duration(12000+length*i/10)))
				fmt.Fprintln(&log, c.Read32(regRxHash), c.Read32(regRxLast), c.Read32(regStatusTime), c.Now(), p.Link.Counts())
				if err != nil {
					return err
				}
			}
			return nil
		}
	}
	must(t, p.Run(task(p.A, 4200), task(p.B, 700)))
	return log.String()
}

func TestOnlyTheSeedDecidesARun(t *testing.T) {
	for _, width := range []int{128, 512} {
		for _, hostile := range []bool{false, true} {
			want := history(t, width, Config{Seed: 1, Hostile: hostile, Serial: true})
			for _, cfg := range []Config{{Seed: 1}, {Seed: 1, NoSkip: true}, {Seed: 2}} {
				cfg.Hostile = hostile
				if same := history(t, width, cfg) == want; same != (cfg.Seed == 1) {
					t.Errorf("width %d, %+v: same as a serial run of seed 1: %v", width, cfg, same)
				}
			}
		}
	}
}

func TestTasksResumeInOrderAndForTheirOwnCard(t *testing.T) {
	p := newPair(t, Config{})
	_, iova := mapped(t, p.A, 1, 1)
	describe(p.A, iova, 0, 4)
	var log []string
	waiter := func(name string, c *Card) func() error {
		return func() error {
			err := c.Wait(5 * us)
			log = append(log, fmt.Sprint(name, int(c.Now())))
			return err
		}
	}
	must(t, p.Run(waiter("b", p.B), waiter("a", p.A), waiter("twin", p.A), func() error {
		err := p.Sleep(us)
		p.A.Write32(regStart, 1<<ctrlWrite)
		return err
	}))
	if want := []string{"a1620", "twin1620", "b5000"}; !slices.Equal(log, want) {
		t.Errorf("tasks woke as %v, want %v", log, want)
	}
}

func TestWriteDuringARegisterReadIsNotMissed(t *testing.T) {
	p := newPair(t, Config{})
	_, iova := mapped(t, p.A, 1, 1)
	expect(t, "status", dma(t, p.A, ctrlWrite, iova, 0, 4), 0)
	now := p.Now()
	must(t, p.A.Wait(time.Second))
	expect(t, "the first wait ends", p.Now(), now)
	must(t, p.A.Wait(time.Second))
	expect(t, "the second wait ends", p.Now(), time.Second)
}

func TestFailedTaskStopsTheOthers(t *testing.T) {
	p := newPair(t, Config{})
	broken := errors.New("broken")
	var other error
	err := p.Run(
		func() error { other = p.A.Wait(time.Second); return other },
		func() error { p.B.Read32(regScratch); return broken },
	)
	expect(t, "Run's error", err, broken)
	expect(t, "the other task's", other, ErrStopped)
	expect(t, "time", p.Now(), 608)
	must(t, p.Sleep(us))
}

// busyPair keeps the link and PCIe full both ways for each call of round.
func busyPair(t testing.TB) (p *Pair, round func()) {
	p = newPair(t, Config{Serial: true})
	cards := []*Card{p.A, p.B}
	for _, c := range cards {
		_, iova := mapped(t, c, 16, 1)
		describe(c, iova, 0, 60000)
		send(c, 4200, 1<<30)
	}
	return p, func() {
		for _, c := range cards {
			c.Write32(regStart, 1<<dataRead|1<<dataWrite)
		}
		must(t, p.Sleep(5*us))
	}
}

func TestTrafficAllocatesNothing(t *testing.T) {
	p, round := busyPair(t)
	for range 10 {
		round()
	}
	allowed := 0.0
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		allowed = 1250 // the race detector makes purego's sync.Pool drop items
	}
	if n := testing.AllocsPerRun(10, round); n > allowed {
		t.Errorf("%v allocations in 1,250 cycles", n)
	}
	expect(t, "bytes written", p.A.Stats().WrittenBytes > 20*60000, true)
}

func BenchmarkBusyPair(b *testing.B) {
	p, round := busyPair(b)
	b.ReportAllocs()
	for b.Loop() {
		round()
	}
	b.ReportMetric(float64(p.Cycles())/b.Elapsed().Seconds(), "cycles/s")
}
