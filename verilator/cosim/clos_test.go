package cosim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
)

// newClos returns a fabric of two leaves with a host each, and two cards that are not yet attached.
func newClos(t *testing.T, cfg Config, gbps int, changes ...fabric.LinkChange) (s *Sim, clos *Clos, a, b *Card) {
	t.Helper()
	s, err := New(cfg)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	clos, err = s.AddClos(fabric.Topology{Nodes: 2, PodSize: 2, Tiers: []fabric.Tier{
		{Gbps: gbps, Latency: us, RadixDown: 1, RadixUp: 1}, {Gbps: gbps, Latency: us, RadixDown: 2},
	}}, fabric.ClosConfig{Changes: changes})
	must(t, err)
	core := testCore(t, 512, false)
	a, err = s.AddCard(core)
	must(t, err)
	b, err = s.AddCard(core)
	must(t, err)
	return s, clos, a, b
}

// The test core's first frame is for this address, and every odd one is a multicast.
var firstDestination = [6]byte{0, 1, 2, 3, 4, 5}

func TestFramesCrossAClosOnTime(t *testing.T) {
	const length, wireTime = 4976, 400 * time.Nanosecond
	for _, c := range []struct {
		slow  fabric.LinkSelector
		times int // how many wire times after the first frame began the second ends, beyond the latency
	}{{"", 5}, {"host0", 7}, {"spine0", 8}, {"host1", 7}} {
		for _, cfg := range []Config{{}, {NoSkip: true}} {
			var changes []fabric.LinkChange
			if c.slow != "" {
				changes = append(changes, fabric.LinkChange{At: us, Links: c.slow, Speed: 0.5})
			}
			s, clos, a, b := newClos(t, cfg, 100, changes...)
			_, err := clos.Attach(0, a, [6]byte{2})
			must(t, err)
			_, err = clos.Attach(1, b, firstDestination)
			must(t, err)
			var left time.Duration
			s.Tap(func(at time.Duration, frame []byte) {
				if frame[0] == 0 {
					left = at
				}
			})
			clos.Start()
			must(t, s.Sleep(us))
			send(a, length, 2)
			must(t, s.Sleep(12*us))
			expect(t, "what arrived", b.Read32(regRxHash), hashOfFrames(length, 2))
			took := time.Duration(b.Read32(regRxLast))*CycleTime - left
			// The last beat does not wait for the preamble and the gap.
			if want := 4*us + time.Duration(c.times)*wireTime; (took - want).Abs() > 2*CycleTime {
				t.Errorf("slow %q, %+v: two frames took %v, want %v", c.slow, cfg, took, want)
			}
		}
	}
}

func TestASlowedLinkHoldsItsCardBack(t *testing.T) {
	done := func(changes ...fabric.LinkChange) (cycles uint32, gaps []time.Duration) {
		s, clos, a, _ := newClos(t, Config{}, 100, changes...)
		_, err := clos.Attach(0, a, [6]byte{2})
		must(t, err)
		var last time.Duration
		s.Tap(func(at time.Duration, _ []byte) { gaps, last = append(gaps, at-last), at })
		send(a, 1226, 100)
		must(t, s.Sleep(50*us))
		return a.Read32(regTxDone) - a.Read32(regWriteTime), slices.Compact(gaps[1:])
	}
	fast, _ := done()
	slow, gaps := done(fabric.LinkChange{Links: "host0", Speed: 0.25})
	if ratio := float64(slow) / float64(fast); ratio < 3.95 || ratio > 4.05 || !slices.Equal(gaps, []time.Duration{400}) {
		t.Errorf("at a quarter speed the core sent for %d cycles against %d, with frames %v apart; want 4 times, and 400ns", slow, fast, gaps)
	}
}

func TestAClosTooFastForTheCoreIsRefused(t *testing.T) {
	_, clos, a, _ := newClos(t, Config{}, 200)
	if _, err := clos.Attach(0, a, [6]byte{2}); err == nil || !strings.Contains(err.Error(), "200 Gb/s is faster than the core's datapath") {
		t.Errorf("got error %v", err)
	}
}
