package serve

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/sim"
)

// MaxCards is the most cards in a rack.
const MaxCards = sim.MaxNodes

// Config describes a rack.
type Config struct {
	Cards  int           // on each plane. Card k of plane p has the number p*Cards + k
	Planes int           // switches, between which no frame passes; 0 means 1
	Core   hdlgen.Config // the zero value is the default core
	Seed   uint64        // of the faults and the hostile shell
	Faults fabric.Faults // met once by each frame, on its way out of the switch

	Hostile bool // as in cosim.Config
	Count   bool // read each card's counters before it is reset or loses power, for [Rack.Traffic]

	Changes  []Change
	OnChange func(c Change, at time.Duration) // may be nil; called on the rack's goroutine

	// Tap, if set, sees each frame as it leaves a card or a [Port], on the rack's
	// goroutine. It must not change or keep the frame.
	Tap      func(at time.Duration, frame []byte)
	Pcap     io.Writer // gets the same frames; whole after Close
	Progress io.Writer // is told of a build that takes more than a moment
}

// AllCards counts the cards of all planes.
func (c Config) AllCards() int { return c.Cards * max(c.Planes, 1) }

// Validate refuses what it can without building the core.
func (c Config) Validate() error {
	if c.Cards < 1 || c.Cards > MaxCards {
		return fmt.Errorf("a rack has from 1 to %d cards, not %d", MaxCards, c.Cards)
	}
	if c.Planes < 0 || c.Planes > MaxCards/c.Cards {
		return fmt.Errorf("a rack has from 1 to %d planes of %d cards, not %d", MaxCards/c.Cards, c.Cards, c.Planes)
	}
	if c.Faults.Delay > sim.MaxDelay {
		return fmt.Errorf("delay is %v; it must be at most %v", c.Faults.Delay, sim.MaxDelay)
	}
	for _, change := range c.Changes {
		if err := change.validate(c); err != nil {
			return err
		}
	}
	return cmp.Or(cmp.Or(c.Core, hdlgen.DefaultConfig()).Validate(), c.Faults.Validate())
}
