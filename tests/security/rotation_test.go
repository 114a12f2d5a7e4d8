package security

import (
	"math"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

var lossy = fabric.Faults{Loss: 0.01}

// measure runs perf, which checks every byte and the guards around them.
func (b *bench) measure(run perf.Config) sim.Report {
	b.Helper()
	r, err := b.Perf(b.Context(), run)
	must(b, err)
	expect(b, "verified", r.Verified, true)
	b.Logf("simulated: %.2f Gb/s of %.2f, %d rotations, %d resends for %d frames lost", r.GoodputGbps, r.CeilingGbps, r.Rotations, r.Retransmits, r.FramesLost)
	return r
}

// expectRotations checks that the wire shows so many rotations, and that no packet met the wrong key.
func (b *bench) expectRotations(least int) {
	b.Helper()
	changes, an := [2]int{}, [2]byte{}
	for _, f := range b.frames {
		if now := unwrap(f.bytes).an; now != an[f.side()] {
			an[f.side()] = now
			changes[f.side()]++
		}
	}
	if min(changes[0], changes[1]) < least {
		b.Errorf("the cards changed keys %v times, want %d each", changes, least)
	}
	expect(b, "packets without their key", b.total("rx_key_miss", "rx_bad_icv", "rx_stale", "tx_no_key"), 0)
}

func TestKeysRotateAtLineRateUnderLoss(t *testing.T) {
	run := perf.Config{Size: mib, Iters: scaled(3, 30)}
	steady := newBench(t, sim.Config{Faults: lossy}).measure(run)
	run.Rotate = 25 * us
	b := newBench(t, sim.Config{Faults: lossy})
	rotating := b.measure(run)
	b.expectRotations(scaled(10, 100))
	if rotating.GoodputGbps < 0.98*steady.GoodputGbps || steady.GoodputGbps < 0.9*steady.CeilingGbps || rotating.FramesLost == 0 {
		t.Error("want frames lost, the first run within 10% of the ceiling, and the second within 2% of the first")
	}
}

func TestKeysRotateUnderEveryKindOfTraffic(t *testing.T) {
	for name, c := range map[string]struct {
		cfg sim.Config
		run perf.Config
	}{
		"reads both ways": {run: perf.Config{Op: perf.Read, Bidir: true}},
		"sends":           {run: perf.Config{Op: perf.Send}},
		"IPv6, both ways": {sim.Config{IPv6: true}, perf.Config{Bidir: true}},
	} {
		t.Run(name, func(t *testing.T) {
			c.cfg.Faults, c.run.Size, c.run.Iters, c.run.Rotate = lossy, 128*kib, 6, 15*us
			b := newBench(t, c.cfg)
			b.measure(c.run)
			b.expectRotations(3)
		})
	}
	t.Run("loopback", func(t *testing.T) {
		b := newBench(t, sim.Config{})
		from, to := b.open(0, uet.EndpointConfig{}), b.open(0, uet.EndpointConfig{})
		r, err := perf.Run(t.Context(), from.Endpoint, to.Endpoint, perf.Config{Size: 128 * kib, Iters: 6, Rotate: 15 * us})
		must(t, err)
		if resends := b.count(b.A, "resends") - b.count(b.A, "resends_restart"); !r.Verified || r.Rotations < 3 || resends != 0 {
			t.Errorf("verified is %v, after %d rotations and %d resends", r.Verified, r.Rotations, resends)
		}
	})
}

func TestTSSCostsItsHeaderBytesAndLittleTime(t *testing.T) {
	sealed, open := newBench(t, sim.Config{}), newBench(t, sim.Config{Protection: uet.CRC})

	// A full packet takes 4,222 bytes of the link. TSS adds 12 of header and 16 of tag, and saves the CRC's 4.
	bulk := perf.Config{Size: mib, Iters: scaled(2, 16)}
	on, off := sealed.measure(bulk).GoodputGbps/(100.0*4096/4246), open.measure(bulk).GoodputGbps/(100.0*4096/4222)
	t.Logf("simulated: %.2f%% of the ceiling with TSS, and %.2f%% without", 100*on, 100*off)
	if math.Abs(on-off) > 0.003 || on < 0.97 {
		t.Error("want both above 97%, and within 0.3% of each other")
	}

	small := perf.Config{Size: 8, Iters: 8, Depth: 1}
	slower, faster := sealed.measure(small).Latency.Max, open.measure(small).Latency.P50
	t.Logf("simulated: 8 bytes take %v one way with TSS, and %v without", slower, faster)
	if slower <= faster || slower-faster > 4*us/10 {
		t.Error("want TSS to add at most 400 ns")
	}
}
