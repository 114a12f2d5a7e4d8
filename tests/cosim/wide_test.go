package cosim

import (
	"math"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/sim"
)

// wideCore is the 400 Gb/s core, as users get it.
func wideCore(t testing.TB) hdlgen.Config {
	t.Helper()
	core, err := hdlgen.ReadConfig("../../hw/configs/400g.toml")
	must(t, err)
	return core
}

func TestTheWideCoreFills400G(t *testing.T) {
	t.Parallel()
	// Beside 4,096 bytes of payload, a sealed packet takes so much of the link.
	const writeOverhead, readOverhead = 150, 126
	cases := []struct {
		name                  string
		run                   perf.Config
		overhead, loss, share float64
	}{
		{"writes", perf.Config{}, writeOverhead, 0, 0.97},
		{"reads", perf.Config{Op: perf.Read}, readOverhead, 0, 0.97},
		{"both ways", perf.Config{Bidir: true}, writeOverhead, 0, 0.97},
		{"1% loss", perf.Config{}, writeOverhead, 0.01, 0.93},
	}
	for _, c := range scaled(cases[:1], cases) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.run.Size, c.run.Iters = mib, 16
			r := measure(t, sim.Config{Core: wideCore(t), Faults: fabric.Faults{Loss: c.loss}}, c.run)
			ceiling := 400 * 4096 / (4096 + c.overhead)
			if math.Abs(r.CeilingGbps-ceiling) > 0.01 || r.GoodputGbps < c.share*ceiling || r.GoodputGbps > ceiling {
				t.Errorf("%.2f Gb/s of %.2f, want at least %v of %.2f", r.GoodputGbps, r.CeilingGbps, c.share, ceiling)
			}
			if c.loss == 0 && r.Retransmits != 0 || c.loss != 0 && r.FramesLost == 0 {
				t.Errorf("%d resends for %d frames lost", r.Retransmits, r.FramesLost)
			}
		})
	}
}

func TestTheWideCoreSurvivesEveryFault(t *testing.T) {
	t.Parallel()
	sizes := slices.Concat(edgeSizes, []int{255, 256, 257, scaled(64*kib, mib)})
	moveFiles(t, sim.Config{Core: wideCore(t), Faults: everyFault, Hostile: true}, sizes...)
}
