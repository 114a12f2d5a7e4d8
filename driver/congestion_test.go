package driver_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// settingsOf opens a card of the widest core, and returns what its registers then hold.
func settingsOf(t *testing.T, change func(*driver.Config)) abi.Settings {
	t.Helper()
	s, _ := openWidest(t, change)
	return s
}

func openWidest(t *testing.T, change func(*driver.Config)) (s abi.Settings, inForce driver.Timing) {
	t.Helper()
	f, cfg := newFake(t), config()
	f.info.Width = 2048
	change(&cfg)
	cfg.Timing.LinkGbps = cmp.Or(cfg.Timing.LinkGbps, 100)
	card, err := driver.Open(f, cfg)
	must(t, err)
	var b []byte
	for i := range uint32(layout.Of[abi.Settings]().Bytes / 4) {
		b = binary.LittleEndian.AppendUint32(b, f.regs[abi.SettingsOffset+4*i])
	}
	must(t, layout.Decode(b, &s))
	return s, card.Timing()
}

func TestTheDefaultsAreTheValuesAfterReset(t *testing.T) {
	got, want := settingsOf(t, func(*driver.Config) {}), abi.DefaultSettings()
	want.Enable, want.IP, want.MAC = true, [16]byte{10, 0, 0, 1}, config().MAC
	expect(t, "settings", got, want)
}

// The values are those that htsim prints for two and three tiers at 100 Gb/s. Its hosts add no delay.
func TestGainsAreThoseOfHtsim(t *testing.T) {
	for trip, want := range map[time.Duration][7]float64{
		9352:  {175_342, 7014, 28_060, 1.064, 15_960, 479, 0.1948},
		14028: {263_016, 10_521, 42_080, 1.596, 23_940, 718, 0.2922},
	} {
		s := settingsOf(t, func(c *driver.Config) { c.Timing = driver.Timing{NetworkRoundTrip: trip, CardDelay: 1} })
		for i, got := range [7]float64{float64(s.WindowGain) / 16 * float64(s.BaseTime), 4 * float64(s.TargetTime), 4 * float64(s.QuickTime),
			float64(s.Alpha) / 4096 / 4, float64(s.FairGain), float64(s.Eta), float64(s.FastGain) / 4096} {
			if math.Abs(got/want[i]-1) > 0.001 {
				t.Errorf("at %v parameter %d is %v, want %v", trip, i, got, want[i])
			}
		}
	}
}

func TestTimesFollowTheNetwork(t *testing.T) {
	const us = time.Microsecond
	for _, c := range []struct {
		timing driver.Timing
		noTrim bool
		want   [5]uint32 // base, cards, target, calm and reorder, in cycles
	}{
		{driver.Timing{NetworkRoundTrip: us / 5}, false, [5]uint32{250, 600, 500, 250, 500}},
		{driver.Timing{NetworkRoundTrip: 1204}, true, [5]uint32{501, 600, 500, 250, 502}},
		{driver.Timing{NetworkRoundTrip: 8 * us}, false, [5]uint32{2200, 600, 1500, 250, 3900}},
		{driver.Timing{NetworkRoundTrip: 8 * us, ReorderTime: us}, true, [5]uint32{2200, 600, 2000, 250, 250}},
		{driver.Timing{LinkGbps: 400, CardDelay: us / 5}, false, [5]uint32{350, 50, 500, 250, 500}},
		// A packet takes 8,192 cycles, which is 8,110 more than at 100 Gb/s.
		{driver.Timing{LinkGbps: 1}, false, [5]uint32{500 + 2*8110, 600 + 5*8110, 2 * 8192, 8192, 500}},
	} {
		s := settingsOf(t, func(cfg *driver.Config) { cfg.Timing, cfg.Congestion.NoTrim = c.timing, c.noTrim })
		expect(t, fmt.Sprintf("%+v", c), [5]uint32{s.BaseTime, uint32(s.CardTime), s.TargetTime, uint32(s.CalmTime), s.ReorderTime}, c.want)
	}
}

func TestProbesOutwaitTheQueuesOfAFabricThatDrops(t *testing.T) {
	expect(t, "with trimming", settingsOf(t, func(*driver.Config) {}).ProbeTime, 2*900)
	expect(t, "without", settingsOf(t, func(c *driver.Config) { c.Congestion.NoTrim = true }).ProbeTime, 6*900)
}

func TestUnderCreditAloneTheWindowIsLooser(t *testing.T) {
	usual, s := settingsOf(t, func(*driver.Config) {}), settingsOf(t, func(c *driver.Config) { c.Congestion.Algorithm = driver.RCCC })
	expect(t, "the gate and the gains", [3]uint32{uint32(s.QuickGate), s.Alpha, s.FairGain}, [3]uint32{3, 2 * usual.Alpha, 2 * usual.FairGain})
}

func TestCreditAllowsForTheBytesAroundAPacket(t *testing.T) {
	s := settingsOf(t, func(c *driver.Config) {
		c.IP, c.Network, c.Timing.LinkGbps = netip.MustParseAddr("fd00::1"), driver.Network{MTU: 1024, VLAN: 7}, 25
	})
	expect(t, "credit rate", s.CreditRate, 3070) // 0.995 x 3,200 x 1,136 / 1,178
}

func TestEveryLinkAndRoundTripHasWorkingParameters(t *testing.T) {
	for _, gbps := range []float64{0.25, 1, 10, 25, 100, 400} {
		for _, trip := range []time.Duration{1, 1200, 100 * time.Microsecond, 8*time.Millisecond + 2400} {
			for _, mtu := range []int{1024, 8192} {
				timing := driver.Timing{LinkGbps: gbps, NetworkRoundTrip: trip}
				s, inForce := openWidest(t, func(c *driver.Config) { c.Timing, c.Network.MTU, c.Congestion.NoTrim = timing, mtu, true })
				window, greatest := float64(inForce.Window()), min(float64(s.WindowGain)/16*float64(s.BaseTime+uint32(s.CardTime)), 1<<24)
				shortest := float64(s.WindowGain) / 16 * (float64(trip)/4 + float64(s.CardTime))
				for promise, kept := range map[string]bool{
					"the greatest window covers 1.5 BDP":   greatest/window > 0.999-0.6/float64(s.WindowGain),
					"it is no more on the quickest ports":  min(shortest, 1<<24)/window < 1.001+0.6/float64(s.WindowGain),
					"quick adapt is at 4 targets":          math.Abs(float64(s.QuickTime)-4*float64(s.TargetTime)) <= 2,
					"calm is below the target":             uint32(s.CalmTime) < s.TargetTime,
					"a round trip adds at most the window": float64(s.Alpha)/4096*float64(s.TargetTime) < 1.01*window && float64(s.FairGain) < window,
					"every gain moves the window":          min(s.Alpha, s.FairGain, s.Eta, s.FastGain) > 0,
					"credit fills the link":                s.CreditRate <= s.LinkRate && float64(s.CreditRate) > 0.96*float64(s.LinkRate),
				} {
					if !kept {
						t.Errorf("at %v Gb/s, %v and MTU %d it is not so that %s: %+v", gbps, trip, mtu, promise, s)
					}
				}
			}
		}
	}
}

func TestNamesReachTheRegisters(t *testing.T) {
	for name, want := range map[string][2]bool{"nscc": {true, false}, "RCCC": {false, true}, "Both": {true, true}, "fixed": {}} {
		a, err := driver.ParseAlgorithm(name)
		must(t, err)
		s := settingsOf(t, func(c *driver.Config) { c.Congestion.Algorithm = a })
		expect(t, name, [2]bool{s.NSCC, s.RCCC}, want)
	}
	for want, name := range []string{"recycle", "oblivious", "single"} {
		spraying, err := driver.ParseSpraying(name)
		must(t, err)
		expect(t, name, int(settingsOf(t, func(c *driver.Config) { c.Congestion.Spraying = spraying }).Spraying), want)
		expect(t, "name", spraying.String(), name)
	}
	_, err := driver.ParseAlgorithm("cubic")
	expectText(t, err, `algorithm "cubic": choose nscc, rccc, both or fixed`)
}

func TestAnAlgorithmThatTheCardLacksIsRefusedByName(t *testing.T) {
	for _, a := range []uet.Algorithm{uet.RCCC, uet.Both} {
		f := newFake(t)
		f.info.CanRCCC = false
		_, err := uet.Open(f, uet.Config{IP: peerIP, MAC: peerMAC, Protection: uet.CRC, Congestion: uet.Congestion{Algorithm: a}})
		expectIs(t, err, errors.ErrUnsupported)
		expectText(t, err, `"`+a.String()+`" needs RCCC, and this card was generated without it: choose one of [nscc fixed]`)
		expect(t, "writes", f.writes, 0)
	}
}

func TestAPeerReadsItsOwnWindow(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{})
	other, err := h.Connect(uet.Address{IP: peerIP.Next(), MAC: peerMAC})
	must(t, err)
	stale := 2
	h.onRead = func(uint32) {
		if h.regs[abi.WatchedOffset] = 0x810000 + h.regs[abi.WatchOffset]; stale > 0 {
			h.regs[abi.WatchedOffset] = 1<<24 | 7
		}
		stale--
	}
	for want, peer := range []*uet.Peer{h.peer, other} {
		window, err := peer.Window()
		must(t, err)
		expect(t, "window", window, 0x810000+want)
	}
	must(t, other.Close())
	_, err = other.Window()
	expectIs(t, err, uet.ErrClosed)
	stale = math.MaxInt
	_, err = h.peer.Window()
	expectText(t, err, "did not show a window within 100ms")
}

func TestASenderStarvedOfCreditFails(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{})
	_, err := h.Write(uet.Write{To: h.peer, Data: []byte("x")})
	must(t, err)
	h.work(10)
	err = only(t, h.poll()).Err
	expectIs(t, err, uet.ErrNoCredit)
	expectText(t, err, "its card has RCCC")
}
