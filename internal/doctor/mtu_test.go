package doctor

import (
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/sim"
)

// The real core decides how long a packet is, and what a path that is too narrow does to the counters.
func TestTheCoreAgreesAboutMTUs(t *testing.T) {
	const ethernetHeader = 14
	for _, c := range []struct {
		name       string
		cfg        sim.Config
		protection string
		spare      int // bytes that the path has beyond what the doctor asks for
	}{
		{"TSS fits", sim.Config{}, "tss", 0},
		{"TSS does not fit", sim.Config{}, "tss", -1},
		{"IPv6 and credit fit", sim.Config{IPv6: true, Congestion: uet.Congestion{Algorithm: uet.Both}}, "tss", 0},
		{"CRC does not fit", sim.Config{Protection: uet.CRC}, "crc", -1},
		{"CRC under loss", sim.Config{Protection: uet.CRC, Faults: fabric.Faults{Loss: 0.05}}, "crc", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			var path, longest int
			c.cfg.Seed, c.cfg.Serial = 1, true
			c.cfg.Filter = func(f *fabric.Frame) fabric.Verdict {
				longest = max(longest, len(f.Bytes)-ethernetHeader)
				return fabric.Verdict{Drop: len(f.Bytes)-ethernetHeader > path}
			}
			pair, err := sim.NewPair(t.Context(), c.cfg)
			must(t, err)
			defer func() { must(t, pair.Close()) }()
			s := monitor.Settings{IP: pair.A.IP, MTU: 4096, Protection: c.protection, RCCC: c.cfg.Congestion.Algorithm.UsesCredit()}
			path = packetBytes(s) + c.spare

			_, runErr := pair.Perf(t.Context(), perf.Config{Op: perf.Write, Size: 64 << 10, Iters: 1})
			counts, err := pair.A.Counters()
			must(t, err)
			if symptom, narrow := blackHole(counts), c.spare < 0; longest != packetBytes(s) || (runErr != nil) != narrow || (symptom != "") != narrow {
				t.Errorf("the longest packet had %d bytes, for %d foreseen; the run gave %v, and the doctor %q from %v", longest, packetBytes(s), runErr, symptom, counts)
			}
		})
	}
}
