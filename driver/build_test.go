package driver_test

import (
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/stamp"
)

// A stamped card is one whose bitstream says what its link is.
type stamped struct{ *fake }

func (stamped) Build() (stamp.Stamp, bool) { return stamp.Stamp{LinkGbps: 25}, true }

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
