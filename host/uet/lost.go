package uet

import (
	"cmp"
	"errors"
	"fmt"
)

// giveUp fails all that is pending on a card that err says is lost.
func (c *Card) giveUp(err error) {
	if c.lost != nil || !errors.Is(err, ErrLost) {
		return
	}
	c.lost = err
	if c.isolate(); c.exposed != nil {
		return
	}
	for _, e := range c.endpoints {
		e.abandon(nil)
	}
}

// isolate takes all memory from a card that is lost or closed. If that fails, neither a completion
// nor Deregister may return a buffer to the caller.
func (c *Card) isolate() {
	if err := c.dev.Isolate(); err != nil {
		c.exposed = fmt.Errorf("%w; it may still reach the memory that it was given: %w", cmp.Or(c.lost, ErrLost), err)
	}
}

// Exposed returns nil unless the card is lost or closed and its memory could not be unmapped.
// Then it may still reach the buffers that it was given. A lost card is cut off at the next Poll.
func (c *Card) Exposed() error { return c.exposed }
