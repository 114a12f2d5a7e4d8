package uet

import "errors"

// giveUp fails all that is pending on a card that err says is lost. A completion returns its buffer
// to the caller, so there is none unless the card can no longer reach any.
func (c *Card) giveUp(err error) {
	if c.lost != nil || !errors.Is(err, ErrLost) {
		return
	}
	if c.lost = err; c.dev.Isolate() != nil {
		return
	}
	for _, e := range c.endpoints {
		e.abandon(nil)
	}
}
