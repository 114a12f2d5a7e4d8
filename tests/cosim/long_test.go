//go:build long

package cosim

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

const long = true

func TestHugeFileSurvivesEveryFault(t *testing.T) {
	t.Parallel()
	moveFiles(t, sim.Config{Faults: everyFault}, 64*mib)
}

// A core that records waves runs Verilator's C++ as it was written, and so is the reference for the one that skips still logic.
func TestSkippingStillLogicChangesNoFrame(t *testing.T) {
	t.Parallel()
	for _, op := range []perf.Op{perf.Write, perf.Read, perf.Send, perf.Atomic} {
		var pcaps [2]bytes.Buffer
		for i, wave := range []string{"", filepath.Join(t.TempDir(), "run.vcd")} {
			run := perf.Config{Op: op, Size: 50 * kib, Iters: 4, PDCs: 2, Bidir: true}
			if op == perf.Atomic {
				run.Size, run.Iters = 8, 40
			}
			pair, err := sim.NewPair(t.Context(), sim.Config{Seed: seed, Faults: everyFault, Hostile: true, Pcap: &pcaps[i], Wave: wave,
				Congestion: uet.Congestion{Algorithm: uet.Both}})
			must(t, err)
			_, err = pair.Perf(t.Context(), run)
			must(t, err)
			must(t, pair.Close())
		}
		if !bytes.Equal(pcaps[0].Bytes(), pcaps[1].Bytes()) {
			t.Errorf("seed %d: the captures of %v differ", seed, op)
		}
	}
}
