package qemu

import (
	"errors"

	"github.com/uetnic/uetnic/internal/serve"
)

// A rackCore is a card of a rack, claimed for a device.
type rackCore struct {
	*serve.Slot
	device *Device
}

func claim(rack *serve.Rack, card int, d *Device) error {
	slot, err := rack.Claim(card, d)
	if err == nil {
		d.core = &rackCore{slot, d}
	}
	return err
}

func (c *rackCore) reset() error {
	slot, err := c.Renew(c.device)
	if err == nil {
		c.Slot = slot
	}
	return err
}

// release returns the card's own fault, if one ended the claim. The rack reports its faults itself.
func (c *rackCore) release() error {
	c.Release()
	if err := c.Err(); !errors.Is(err, serve.ErrReleased) && !errors.Is(err, serve.ErrStopped) {
		return err
	}
	return nil
}
