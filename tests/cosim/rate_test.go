package cosim

import (
	"fmt"
	"math"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// ceiling is the goodput of full packets under TSS: 4,096 bytes in each 4,246 on the link.
func ceiling() float64 { return linkGbps() * 4096 / 4246 }

func TestGoodput(t *testing.T) {
	for _, c := range []struct {
		name   string
		faults fabric.Faults
		run    perf.Config
		share  float64
	}{
		{"one way", fabric.Faults{}, perf.Config{Iters: 8}, 0.99},
		{"both ways", fabric.Faults{}, perf.Config{Iters: 4, Bidir: true}, 0.97},
		{"misaligned", fabric.Faults{}, perf.Config{Iters: 3, Offset: 1}, 0.97},
		{"reordered", fabric.Faults{Reorder: 0.2}, perf.Config{Iters: scaled(2, 4)}, 0.9},
		{"lossy", fabric.Faults{Loss: 0.01}, perf.Config{Iters: scaled(3, 8)}, 0.9},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.run.Size = mib
			r := measure(t, sim.Config{Faults: c.faults}, c.run)
			if r.GoodputGbps < c.share*ceiling() || r.GoodputGbps > ceiling() {
				t.Errorf("%.2f Gb/s, want %.2f to %.2f", r.GoodputGbps, c.share*ceiling(), ceiling())
			}
			if (r.FramesLost > 0) != (c.faults.Loss > 0) || r.Retransmits < r.FramesLost || 2*r.Retransmits > 3*r.FramesLost {
				t.Errorf("%d resends for %d frames lost", r.Retransmits, r.FramesLost)
			}
		})
	}
}

// readCeiling is that of read data, whose SES header is 24 bytes shorter.
func readCeiling() float64 { return linkGbps() * 4096 / 4222 }

func measureOp(t *testing.T, faults fabric.Faults, run perf.Config) sim.Report {
	t.Helper()
	r, err := newPair(t, sim.Config{Faults: faults}).Perf(t.Context(), run)
	must(t, err)
	t.Logf("simulated: %.2f Gb/s of %.2f, %d resends for %d frames lost", r.GoodputGbps, r.CeilingGbps, r.Retransmits, r.FramesLost)
	return r
}

func TestReadAndSendGoodput(t *testing.T) {
	for _, c := range []struct {
		op          perf.Op
		iters       int // enough to outweigh starting and draining
		loss, share float64
	}{{perf.Read, 5, 0, 0.98}, {perf.Send, 12, 0, 0.98}, {perf.Read, 3, 0.01, 0.88}, {perf.Send, 3, 0.01, 0.88}} {
		t.Run(fmt.Sprintf("%v, loss %v", c.op, c.loss), func(t *testing.T) {
			t.Parallel()
			r := measureOp(t, fabric.Faults{Loss: c.loss}, perf.Config{Op: c.op, Size: mib, Iters: c.iters})
			if r.GoodputGbps < c.share*readCeiling() || r.GoodputGbps > readCeiling() || math.Abs(r.CeilingGbps-readCeiling()) > 1e-9 {
				t.Errorf("want %.2f to %.2f Gb/s", c.share*readCeiling(), readCeiling())
			}
			if (r.FramesLost > 0) != (c.loss > 0) || (r.Retransmits > 0) != (c.loss > 0) {
				t.Error("frames must be lost and resent exactly when the link is lossy")
			}
		})
	}
}

// Each of a thousand PDCs carries one message of two packets. No ACK can then cover two messages, and those for
// a read's requests share the link with its data.
func TestManyPDCsAreAsFastAsOne(t *testing.T) {
	for _, op := range scaled([]perf.Op{perf.Write}, []perf.Op{perf.Write, perf.Read}) {
		t.Run(op.String(), func(t *testing.T) {
			t.Parallel()
			run := perf.Config{Op: op, Size: 8 * kib, Iters: 1000, PDCs: manyPDCs()}
			many := measureOp(t, fabric.Faults{}, run)
			if op == perf.Write && many.GoodputGbps >= 0.97*ceiling() {
				return // one PDC cannot beat the ceiling
			}
			run.PDCs = 1
			if one := measureOp(t, fabric.Faults{}, run); many.GoodputGbps < 0.97*one.GoodputGbps || one.GoodputGbps < 0.97*one.CeilingGbps {
				t.Error("want the first within 3% of the second, and that within 3% of the ceiling")
			}
		})
	}
}

// A PDC's turns are far apart, at both cards. Probes, or an ACK for each request, would each take 3% of the link.
func TestLongerReadsOnManyPDCsNeedNoProbes(t *testing.T) {
	t.Parallel()
	reads := scaled(512, 1000) // 512 are in flight at once
	r := measureOp(t, fabric.Faults{}, perf.Config{Op: perf.Read, Size: 16 * kib, Iters: reads, PDCs: manyPDCs()})
	probes := r.Counters[0]["probes_sent"] + r.Counters[1]["probes_sent"]
	if r.GoodputGbps < 0.97*readCeiling() || r.Retransmits != 0 || probes > 200 {
		t.Errorf("%d probes; want few, no resend, and %.2f Gb/s", probes, 0.97*readCeiling())
	}
}

func TestRateLimit(t *testing.T) {
	for _, gbps := range []float64{1, 10, linkGbps() / 2} {
		t.Run(fmt.Sprint(gbps), func(t *testing.T) {
			t.Parallel()
			r := measure(t, sim.Config{}, perf.Config{Size: mib, Iters: 2, RateGbps: gbps})
			if math.Abs(r.GoodputGbps/gbps-1) > 0.02 || r.Retransmits != 0 {
				t.Errorf("%.3f Gb/s with %d resends", r.GoodputGbps, r.Retransmits)
			}
		})
	}
}

// packetCycles is how far apart packets may be that take so many bytes of the link: 4 cycles, or 62.5 million a second, unless the link is slower.
func packetCycles(bytes int) float64 { return max(4, float64(8*bytes)/linkGbps()/4) }

// A write of 8 bytes takes 158 of the link. The difference of two runs leaves out start-up and drain.
func TestSmallWriteEveryFourCyclesOrAtTheLinksRate(t *testing.T) {
	for _, pdcs := range []int{1, manyPDCs()} {
		t.Run(fmt.Sprintf("%d PDCs", pdcs), func(t *testing.T) {
			t.Parallel()
			const n = 2000
			short := measure(t, sim.Config{}, perf.Config{Size: 8, Iters: n, PDCs: pdcs})
			long := measure(t, sim.Config{}, perf.Config{Size: 8, Iters: 3 * n, PDCs: pdcs})
			if each := float64(long.Cycles-short.Cycles) / (2 * n); each > 1.005*packetCycles(158) || long.MmsgPerSec < 0.94*250/packetCycles(158) || long.Retransmits != 0 {
				t.Errorf("%.3f cycles for each write, %.1f million a second in all, and %d resends", each, long.MmsgPerSec, long.Retransmits)
			}
		})
	}
}

// A window that closes without an ACK on its way would open again only after a probe.
func TestSmallWindowsNeedNoProbes(t *testing.T) {
	t.Parallel()
	size := scaled(48, 96) * kib
	r := newRig(t, sim.Config{}, 3*size)
	for packets := 1; packets <= 9; packets++ {
		for _, pdcs := range []int{1, 3} {
			var peers []*uet.Peer
			for i := range pdcs {
				var err error
				r.a.Peer, err = r.a.Connect(r.b.Address(), uet.Window(packets*4250))
				must(t, err)
				r.post(nil, i*size)
				must(t, r.await())
				peers = append(peers, r.a.Peer)
			}
			for i, peer := range peers {
				r.a.Peer = peer
				r.post(random(size), i*size)
			}
			for range pdcs {
				must(t, r.await())
			}
			if probes := r.count(r.A, "probes_sent"); probes != 0 {
				t.Fatalf("%d probes with %d PDCs in a window of %d packets", probes, pdcs, packets)
			}
		}
	}
	r.checkMemory()
}
