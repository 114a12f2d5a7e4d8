package cosim

import (
	"fmt"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

const ns = time.Nanosecond

// usual is the default core, which the figures here are for, whatever -board says.
func usual(p uet.Protection) sim.Config {
	return sim.Config{Core: hdlgen.DefaultConfig(), Protection: p}
}

// eachProtection runs a test with TSS and without, and gives it the limit for each.
func eachProtection(t *testing.T, secure, plain time.Duration, test func(t *testing.T, cfg sim.Config, limit time.Duration)) {
	t.Run("TSS", func(t *testing.T) { test(t, usual(uet.TSS), secure) })
	t.Run("CRC", func(t *testing.T) { test(t, usual(uet.CRC), plain) })
}

func sum(stages []perf.Stage) (total time.Duration) {
	for _, s := range stages {
		total += s.Time
	}
	return total
}

func TestAnInjectIsPushedAndItsStagesAddUp(t *testing.T) {
	eachProtection(t, 1550*ns, 1400*ns, func(t *testing.T, cfg sim.Config, limit time.Duration) {
		const iters = 20
		r := measure(t, cfg, perf.Config{Size: 8, Depth: 1, Iters: iters, Breakdown: true})
		t.Logf("simulated: %v one way, in the stages %v", r.Latency.P50, r.Stages)
		if r.Latency.Max > limit || r.Counters[0]["payloads_pushed"] != iters {
			t.Errorf("%d of %d writes were pushed, and took up to %v; want all, in %v", r.Counters[0]["payloads_pushed"], iters, r.Latency.Max, limit)
		}
		if total := sum(r.Stages); total != r.Latency.P50 || r.Bottleneck() != "" {
			t.Errorf("the stages take %v of %v, and the bottleneck is %q", total, r.Latency.P50, r.Bottleneck())
		}
		// The stages outside the core must be what the shell and the wire are defined to take, give or take the clock's edges.
		outside := map[string]time.Duration{"doorbell": 300*ns + 7*16*ns, "link": 300*ns + 12*ns, "event": 0, "rest": 300 * ns}
		for _, s := range r.Stages {
			if want, fixed := outside[s.Name]; fixed && (s.Time-want).Abs() > 8*ns || !fixed && (s.Time < 4*ns || s.Time > 140*ns) {
				t.Errorf("the stage %s takes %v", s.Name, s.Time)
			}
		}
	})
}

func TestEveryKindOfOperationIsPushed(t *testing.T) {
	pair := newPair(t, usual(uet.TSS))
	for _, c := range []struct {
		op       perf.Op
		size     int
		payloads bool
		limit    time.Duration
	}{
		{perf.Write, 64, true, 1900 * ns}, {perf.Write, 65, false, 2200 * ns}, {perf.Send, 8, true, 1650 * ns},
		{perf.Read, 8, false, 3100 * ns}, {perf.Atomic, 8, true, 3200 * ns},
	} {
		const iters = 4
		r, err := pair.Perf(t.Context(), perf.Config{Op: c.op, Size: c.size, Depth: 1, Iters: iters, Breakdown: true})
		must(t, err)
		t.Logf("simulated: a %v of %d bytes takes %v", c.op, c.size, r.Latency.P50)
		if n := r.Counters[0]; r.Latency.Max > c.limit || n["work_pushed"] != iters || (n["payloads_pushed"] == iters) != c.payloads {
			t.Errorf("a %v of %d bytes took up to %v, want %v; %d were pushed, %d with their data", c.op, c.size, r.Latency.Max, c.limit, n["work_pushed"], n["payloads_pushed"])
		}
		if total := sum(r.Stages); (total - r.Latency.P50).Abs() > 20*ns { // a send's tag, which may be zero, is one more word
			t.Errorf("the stages of a %v of %d bytes take %v of %v", c.op, c.size, total, r.Latency.P50)
		}
	}
}

func TestAnInjectPassesABulkFlow(t *testing.T) {
	r := measure(t, usual(uet.TSS), perf.Config{Size: 8, Depth: 1, Iters: scaled(40, 1000), Bulk: true, Seed: seed})
	t.Logf("simulated: %+v beside %.2f Gb/s", r.Latency, r.BulkGbps)
	if r.Latency.P99 >= 4*us || r.BulkGbps < 93 || r.Retransmits != 0 {
		t.Errorf("the 99th percentile is %v beside %.2f Gb/s, with %d resends; want under 4us beside 93", r.Latency.P99, r.BulkGbps, r.Retransmits)
	}
}

// A test in rate_test.go has the rate with TSS.
func TestMessageRateWithoutTSS(t *testing.T) {
	for _, pdcs := range []int{1, 1000} {
		if r := measure(t, usual(uet.CRC), perf.Config{Size: 8, Iters: 3000, PDCs: pdcs}); r.MmsgPerSec < 55 {
			t.Errorf("%.1f million writes a second on %d PDCs, want 55", r.MmsgPerSec, pdcs)
		}
	}
}

func TestGoodputRisesWithSizeFrom1KiB(t *testing.T) {
	pair, least := newPair(t, usual(uet.TSS)), 85.0
	for size := kib; size <= scaled(8*kib, mib); size *= 2 {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			r, err := pair.Perf(t.Context(), perf.Config{Size: size, Iters: 3 * mib / size, Depth: 512, Breakdown: true})
			must(t, err)
			t.Logf("simulated: %.2f Gb/s of %.2f", r.GoodputGbps, r.CeilingGbps)
			if r.GoodputGbps < least || r.Bottleneck() != "link" {
				t.Errorf("%.2f Gb/s, limited by %q; want %.2f and the link", r.GoodputGbps, r.Bottleneck(), least)
			}
			least = min(r.GoodputGbps, 94) // from a full packet on, the ceiling is the same
		})
	}
}
