package fep

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/device"
)

// linkTimeout is how long Open waits for a link, by the card's clock.
const linkTimeout = 10 * time.Second

// A Card is an open FEP.
type Card struct {
	*uet.Card
	Link      *link.Link
	Simulated bool

	device *device.Device // nil unless the Card owns it
}

// Open takes the FEP's device, opens its card with the file's settings in place of those in cfg, and waits for its link.
// Without TSS it ignores cfg.Domain. If another process has the device, the error wraps [uet.ErrBusy].
func (f File) Open(p FEP, cfg uet.Config) (*Card, error) {
	cfg.Protection, cfg.Congestion, cfg.Network, cfg.Timing.NetworkRoundTrip = f.Protection, f.Congestion, f.Network, f.RoundTrip
	if f.Protection != uet.TSS {
		cfg.Domain = uet.DomainConfig{}
	}
	d, err := device.Open(p.Device, device.Options{})
	if err != nil {
		return nil, fmt.Errorf("the FEP %v: %w", p.IP.Addr(), err)
	}
	c, err := p.Start(d, cfg)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the FEP %v, on %s: %w", p.IP.Addr(), d.Name, err), d.Close())
	}
	c.device = d
	if err := c.Link.WaitUp(linkTimeout); err != nil {
		return nil, errors.Join(fmt.Errorf("the FEP %v, on %s: %w", p.IP.Addr(), d.Name, err), c.Close())
	}
	return c, nil
}

// Start opens the card of a device that stays the caller's, at the FEP's addresses. It does not wait for the link.
func (p FEP) Start(d *device.Device, cfg uet.Config) (*Card, error) {
	cfg.IP, cfg.MAC = p.IP.Addr(), p.mac()
	if cfg.Timing.LinkGbps == 0 {
		cfg.Timing.LinkGbps = d.LinkGbps()
	}
	card, err := uet.Open(d.Bus, cfg)
	if err != nil {
		return nil, err
	}
	l, err := link.Open(card, p.link())
	if err != nil {
		return nil, errors.Join(err, card.Close())
	}
	return &Card{Card: card, Link: l, Simulated: d.Simulated}, nil
}

// Close resets the card, and frees the device that [File.Open] took.
func (c *Card) Close() error {
	_ = c.Link.Close() // for LLDP's farewell. What ails the card shows when that closes
	err, d := c.Card.Close(), c.device
	if c.device = nil; d != nil {
		err = cmp.Or(err, d.Close())
	}
	return err
}
