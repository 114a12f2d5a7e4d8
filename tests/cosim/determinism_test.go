package cosim

import (
	"bytes"
	"runtime"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/sim"
)

func TestSameSeedSamePcap(t *testing.T) {
	for name, run := range map[string]perf.Config{
		"line rate": {Size: 50 * kib, Iters: 6, PDCs: 3, Bidir: true},
		"paced":     {Size: 8 * kib, Iters: 6, RateGbps: 4},
		"sparse":    {Size: 8, Iters: 20, Depth: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capture := func(cfg sim.Config) []byte {
				var pcap bytes.Buffer
				cfg.Pcap, cfg.Faults = &pcap, fabric.Faults{Loss: 0.1, Corrupt: 0.05, Dup: 0.05, Reorder: 0.1, Trim: 0.05}
				t.Logf("seed %d", cfg.Seed)
				pair, err := sim.NewPair(onBoard(t, cfg))
				must(t, err)
				_, err = pair.Perf(t.Context(), run)
				must(t, err)
				must(t, pair.Close())
				return pcap.Bytes()
			}
			first := capture(sim.Config{Seed: seed})
			if !bytes.Equal(first, capture(sim.Config{Seed: seed, NoSkip: true, Serial: true})) {
				t.Error("without idle skipping the capture differs")
			}
			if bytes.Equal(first, capture(sim.Config{Seed: seed + 1})) {
				t.Error("another seed gave the same capture")
			}
		})
	}
}

// BenchmarkLineRate simulates two cards with TSS at line rate, for 4 MiB each time round.
func BenchmarkLineRate(b *testing.B) {
	pair, err := sim.NewPair(b.Context(), sim.Config{Seed: seed})
	must(b, err)
	best := 0.0
	for b.Loop() {
		r, err := pair.Perf(b.Context(), perf.Config{Size: mib, Iters: 4})
		must(b, err)
		best = max(best, float64(r.Cycles)/r.Wall.Seconds())
	}
	must(b, pair.Close())
	b.ReportMetric(best, "best-cycles/s")
}

// BenchmarkIdleSecond simulates a second in which two cards that have talked do nothing.
func BenchmarkIdleSecond(b *testing.B) {
	pair, err := sim.NewPair(b.Context(), sim.Config{Seed: seed})
	must(b, err)
	_, err = pair.Perf(b.Context(), perf.Config{Size: 8, Iters: 1})
	must(b, err)
	for b.Loop() {
		must(b, pair.Sim.Sleep(time.Second))
	}
	must(b, pair.Close())
}

// BenchmarkHeapGrowth reports how much the live heap grows for each message, once a run is warm.
func BenchmarkHeapGrowth(b *testing.B) {
	const messages = 60_000
	for b.Loop() {
		var heaps []float64
		measure(b, sim.Config{}, perf.Config{Size: 8, Iters: messages, Progress: func(arrived, total int64) {
			if len(heaps) < 2 && arrived >= total*int64(1+2*len(heaps))/4 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				heaps = append(heaps, float64(stats.HeapAlloc))
			}
		}})
		b.ReportMetric((heaps[1]-heaps[0])/(messages/2), "heap-B/message")
	}
}
