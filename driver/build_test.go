package driver_test

import (
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/stamp"
)

// A stamped card is one whose bitstream says what its link is.
type stamped struct{ *fake }

func (stamped) Build() (stamp.Stamp, bool) { return stamp.Stamp{LinkGbps: 25}, true }

func TestLargerPacketsTakeLongerOnlyOnASlowLink(t *testing.T) {
	// Five packets of 8,192 bytes take 13,107 ns at 25 Gb/s, and 3,277 ns at 100.
	for gbps, want := range map[float64]time.Duration{100: 2400, 25: 2400 + 13107 - 3277} {
		cfg := config()
		cfg.Timing.LinkGbps, cfg.Network.MTU = gbps, 8192
		c, err := driver.Open(newFake(t), cfg)
		must(t, err)
		expect(t, "the cards' delay", c.Timing().CardDelay, want)
		must(t, c.Close())
	}
}

func TestTheLinksRateIsTheBoardsUnlessGiven(t *testing.T) {
	for given, want := range map[float64]float64{0: 25, 10: 10} {
		cfg := config()
		cfg.Timing.LinkGbps = given
		c, err := driver.Open(stamped{newFake(t)}, cfg)
		must(t, err)
		expect(t, "the rate", c.Timing().LinkGbps, want)
		must(t, c.Close())
	}
}

func TestWithoutABoardTheLinksRateFollowsTheWidth(t *testing.T) {
	for width, want := range map[uint16]float64{128: 25, 512: 100, 2048: 400} {
		f := newFake(t)
		f.info.Width = width
		c, err := driver.Open(f, config())
		must(t, err)
		expect(t, "the rate", c.Timing().LinkGbps, want)
		must(t, c.Close())
	}
}
