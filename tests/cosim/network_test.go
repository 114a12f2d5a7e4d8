package cosim

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// expectCeiling checks a run against the goodput of packets with that payload and overhead on the link.
func expectCeiling(t *testing.T, r sim.Report, mtu, overhead int) {
	t.Helper()
	want := 100 * float64(mtu) / float64(mtu+overhead)
	if math.Abs(r.CeilingGbps-want) > 1e-6 || r.GoodputGbps < 0.97*want || r.GoodputGbps > want || r.Retransmits != 0 {
		t.Errorf("%.2f Gb/s of %.2f with %d resends, want 97%% of %.2f with none", r.GoodputGbps, r.CeilingGbps, r.Retransmits, want)
	}
}

func TestEachMTU(t *testing.T) {
	for _, mtu := range []int{1024, 2048, 8192} {
		t.Run(fmt.Sprint(mtu), func(t *testing.T) {
			t.Parallel()
			longest := 0
			cfg := sim.Config{Network: uet.Network{MTU: mtu}, Tap: func(_ time.Duration, frame []byte) { longest = max(longest, len(frame)) }}
			expectCeiling(t, measure(t, cfg, perf.Config{Size: mib, Iters: 3}), mtu, 150)
			if longest != mtu+126 {
				t.Errorf("the longest frame has %d bytes, want %d", longest, mtu+126)
			}

			cfg.Faults, cfg.Hostile = everyFault, true
			r := newRig(t, cfg, 16*mtu)
			offset := 0
			for _, size := range []int{mtu - 1, mtu, mtu + 1, 2 * mtu, 9*mtu + 5} {
				r.post(random(size), offset)
				must(t, r.await())
				offset += size + 3
			}
			r.checkMemory()
		})
	}
}

// reopenB gives card B other settings than A's. It needs a pair without TSS.
func reopenB(t *testing.T, pair *sim.Pair, network uet.Network) {
	t.Helper()
	must(t, pair.B.Close())
	card, err := uet.Open(pair.B.Bus, uet.Config{IP: pair.B.IP, MAC: pair.B.MAC, Protection: uet.CRC, Network: network})
	must(t, err)
	pair.B.Card = card
}

func TestAnotherMTUIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ sender, target, size int }{{1024, 4096, 3000}, {1024, 4096, 9000}, {8192, 4096, 5000}, {8192, 1024, 16900}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			pair := newPair(t, sim.Config{Protection: uet.CRC, Network: uet.Network{MTU: c.sender}, Faults: fabric.Faults{Reorder: 0.5}})
			reopenB(t, pair, uet.Network{MTU: c.target})
			r := rigOn(t, pair, c.size)
			data := random(c.size)
			r.postTo(data, r.region.Key(), 0)
			var refusal *uet.WriteError
			if err := r.await(); !errors.As(err, &refusal) || refusal.ReturnCode != wire.RCUnsupportedSize || !strings.Contains(err.Error(), "same payload MTU") {
				t.Errorf("the write ended with %v", err)
			}
			// Only a short last packet can have landed, and only in its own place.
			if tail := c.size / c.sender * c.sender; c.size-tail <= c.target {
				copy(r.want[guard+tail:], data[tail:])
			}
			r.checkMemory()
		})
	}
}
