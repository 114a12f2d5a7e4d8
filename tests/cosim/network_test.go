package cosim

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// expectCeiling checks a run against the goodput of packets with that payload and overhead on the link.
func expectCeiling(t *testing.T, r sim.Report, mtu, overhead int) {
	t.Helper()
	want := linkGbps() * float64(mtu) / float64(mtu+overhead)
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
	card, err := uet.Open(pair.B.Bus, uet.Config{IP: pair.B.IP, MAC: pair.B.MAC, Protection: uet.CRC, Network: network,
		Timing: driver.Timing{LinkGbps: linkGbps()}})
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
			var refusal *uet.OpError
			if err := r.await(); !errors.As(err, &refusal) || refusal.ReturnCode != wire.RCUnsupportedSize || !strings.Contains(err.Error(), "same payload MTU") {
				t.Errorf("the write ended with %v", err)
			}
			// Only a last packet that suits both MTUs can have landed, and only in its own place.
			if tail := c.size / c.sender * c.sender; c.size-tail <= c.target && tail%c.target == 0 {
				copy(r.want[guard+tail:], data[tail:])
			}
			r.checkMemory()
		})
	}
}

func TestEachFraming(t *testing.T) {
	classes := uet.Classes{Data: 0, Resend: 5, Control: 8, Trimmed: 46, TrimmedLastHop: 63}
	for _, c := range []struct {
		name     string
		cfg      sim.Config
		overhead int
	}{
		{"VLAN", sim.Config{Network: uet.Network{VLAN: 4094, Priority: 5}}, 154},
		{"IPv6", sim.Config{IPv6: true}, 174},
		{"IPv6 in clear", sim.Config{IPv6: true, Protection: uet.CRC}, 146},
		{"both", sim.Config{IPv6: true, Network: uet.Network{VLAN: 7}}, 178},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cfg := c.cfg
			expectCeiling(t, measure(t, cfg, perf.Config{Size: mib, Iters: 3}), 4096, c.overhead)

			var frames [][]byte
			cfg.Tap = func(_ time.Duration, frame []byte) { frames = append(frames, append([]byte{}, frame...)) }
			cfg.Network.MTU, cfg.Network.Classes, cfg.Faults, cfg.Hostile = 1024, classes, everyFault, true
			cfg.Faults.Trim = 0.1
			r := newRig(t, cfg, 100*kib)
			r.post(random(100*kib), 0)
			must(t, r.await())
			r.checkMemory()
			if r.count(r.B, "rx_trimmed") == 0 || r.count(r.A, "resends_nack") == 0 || r.Link.BtoA.Counts().DataFrames != 0 {
				t.Errorf("trimming and the frame counts do not follow the classes: %+v", r.Link.Counts())
			}
			for _, frame := range frames {
				checkFraming(t, cfg, r, frame)
			}
		})
	}
}

// checkFraming reads a frame with package wire, which also checks its CRC or ICV.
func checkFraming(t *testing.T, cfg sim.Config, r *rig, frame []byte) {
	t.Helper()
	f, err := wire.Parse(frame)
	if err == nil && cfg.Protection == uet.TSS {
		f, err = r.keys.Open(f)
	}
	must(t, err)
	var tag wire.VLAN
	if f.VLAN != nil {
		tag = *f.VLAN
	}
	n := cfg.Network
	class := n.Classes.Control
	if request, ok := f.PDS.(*wire.Request); ok && request.Retx {
		class = n.Classes.Resend
	} else if ok {
		class = n.Classes.Data
	}
	dscp, _ := (&fabric.Frame{Bytes: frame}).DSCP()
	if len(frame) > 1514 || f.Source().Is6() != cfg.IPv6 || int(tag.VID) != n.VLAN || int(tag.PCP) != n.Priority || int(dscp) != class {
		t.Fatalf("a frame of %d bytes from %v has the tag %+v and class %d, want class %d", len(frame), f.Source(), tag, dscp, class)
	}
}

func TestSmallWritesKeepPaceOverIPv6(t *testing.T) {
	t.Parallel()
	r := measure(t, sim.Config{IPv6: true, Network: uet.Network{VLAN: 7}}, perf.Config{Size: 8, Iters: 6000})
	if most := 250 / packetCycles(186); r.MmsgPerSec < 0.88*most || r.Retransmits != 0 {
		t.Errorf("%.1f million a second, and %d resends", r.MmsgPerSec, r.Retransmits)
	}
}

func TestAnotherVLANIsNotHeard(t *testing.T) {
	t.Parallel()
	pair := newPair(t, sim.Config{Protection: uet.CRC, Network: uet.Network{VLAN: 7}})
	reopenB(t, pair, uet.Network{VLAN: 8})
	a, _, err := pair.Connect(0)
	must(t, err)
	r := &rig{Pair: pair, t: t, a: a}
	r.postTo(nil, 1, 0)
	if err := r.await(); !errors.Is(err, uet.ErrUnreachable) || r.count(r.B, "rx_foreign") != r.count(r.A, "tx_frames") {
		t.Errorf("the write ended with %v, and %d frames were foreign", err, r.count(r.B, "rx_foreign"))
	}
}

func TestIPv6AddressesThatCannotWork(t *testing.T) {
	t.Parallel()
	pair := newPair(t, sim.Config{IPv6: true})
	a, _, err := pair.Connect(0)
	must(t, err)
	if _, err := a.Connect(uet.Address{IP: netip.MustParseAddr("10.0.0.2"), MAC: pair.B.MAC}); err == nil || !strings.Contains(err.Error(), "not both") {
		t.Errorf("connecting to an IPv4 address gave %v", err)
	}

	// The addresses differ by the polynomial of CRC-32, so they have one SSI.
	key, err := uet.NewDomainKey()
	must(t, err)
	must(t, errors.Join(pair.A.Close(), pair.B.Close()))
	pair.A.Card, err = uet.Open(pair.A.Bus, uet.Config{IP: netip.MustParseAddr("fd00::1"), MAC: pair.A.MAC, Domain: uet.DomainConfig{Key: key},
		Timing: driver.Timing{LinkGbps: linkGbps()}})
	must(t, err)
	_, err = uet.Open(pair.B.Bus, uet.Config{IP: netip.MustParseAddr("fd00:4106:71db:100::1"), MAC: pair.B.MAC, Domain: uet.DomainConfig{Key: key},
		Timing: driver.Timing{LinkGbps: linkGbps()}})
	if err == nil || !strings.Contains(err.Error(), "same SSI") {
		t.Errorf("opening a card with another's SSI gave %v", err)
	}
}
