package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/sealkey"
)

// MaxSDI is the highest number of a secure domain. The lowest is 1.
const MaxSDI = 1<<24 - 1

// A Domain is a secure domain: the key with which its endpoints seal, and those that open their peers' packets.
type Domain struct {
	card   *Card
	index  int
	sdi    uint32
	queues int
	keyed  bool

	closed bool
	freeAt time.Duration // once closed, when its index may serve another
}

// AddDomain returns a domain with that number on the wire. It sends nothing until [Domain.Seal].
func (c *Card) AddDomain(sdi uint32) (*Domain, error) {
	switch {
	case c.err != nil:
		return nil, c.err
	case !c.info.CanTSS:
		return nil, errors.New("this card was generated without TSS")
	case sdi == 0 || sdi > MaxSDI:
		return nil, fmt.Errorf("the SDI is %d; it must be from 1 to %d", sdi, MaxSDI)
	case slices.ContainsFunc(c.joined, func(d *Domain) bool { return d.sdi == sdi && !d.closed }):
		return nil, fmt.Errorf("this card already has a domain with SDI %d", sdi)
	}
	wait := c.freeRestedDomains()
	index, err := c.domains.take()
	if err != nil && wait > 0 {
		return nil, fmt.Errorf("%w; one that was closed comes free in %v, once the card has forgotten its PDCs", err, wait)
	} else if err != nil {
		return nil, err
	}
	d := &Domain{card: c, index: index, sdi: sdi}
	c.joined = append(c.joined, d)
	return d, nil
}

// freeRestedDomains frees the indexes whose time has come, and returns how long the next one takes, or 0.
func (c *Card) freeRestedDomains() (wait time.Duration) {
	now := c.Now()
	c.joined = slices.DeleteFunc(c.joined, func(d *Domain) bool {
		switch left := d.freeAt - now; {
		case !d.closed:
		case left > 0:
			wait = min(cmp.Or(wait, left), left)
		default:
			c.domains.free(d.index, 1)
			return true
		}
		return false
	})
	return wait
}

// A Sealing is how a domain seals.
type Sealing struct {
	// Key comes from package uet alone, and can be stored once. The card's nonces
	// restart at every Open, so a key that was stored twice would repeat them.
	Key        sealkey.Key
	AN         uint8 // 0 or 1
	Epoch      uint16
	Limit      uint32 // the packets that the key may seal
	FirstNonce uint64 // 48 bits; only the first key after Open sets it
}

// Seal has the domain seal as s says from now on, also while work is in flight.
func (d *Domain) Seal(s Sealing) error {
	if err := d.Err(); err != nil {
		return err
	}
	if s.AN > 1 || s.Limit == 0 || s.FirstNonce > fieldMax[abi.Domain]("FirstNonce") {
		return fmt.Errorf("the AN is %d, the limit %d and the first nonce %#x; they must be 0 or 1, at least 1, and of 48 bits", s.AN, s.Limit, s.FirstNonce)
	}
	c := d.card
	entry := &abi.Domain{SDI: d.sdi, AN: s.AN, Epoch: s.Epoch, FirstNonce: s.FirstNonce, Limit: s.Limit, Valid: true}
	defer func() { *entry = abi.Domain{} }()
	if err := sealkey.Spend(s.Key, &entry.Key, &entry.IVMask); err != nil {
		return err
	}
	if c.ip.Is6() {
		entry.SSI = SourceID(c.ip)
	}
	d.keyed = true
	return c.store(abi.TableDomain, d.index, entry)
}

// PacketsLeft reads how many packets the domain's key may still seal.
func (d *Domain) PacketsLeft() (uint32, error) {
	if err := d.Err(); err != nil {
		return 0, err
	}
	c := d.card
	if _, err := c.watch(abi.Watch{Domain: uint8(d.index)}, "show a key's use"); err != nil {
		return 0, err
	}
	return read[abi.KeyUse](c, abi.KeyUseOffset).Left, nil // all ones is a count too, but the card has just answered
}

var errDomainClosed = fmt.Errorf("the secure domain is %w", ErrClosed)

// Err returns why the domain can no longer be used, if it is closed or its card is.
func (d *Domain) Err() error {
	if d.closed {
		return errDomainClosed
	}
	return d.card.err
}

// Close wipes the domain's keys from the card. It must have no endpoints left.
//
// The card knows a PDC's domain by its index, so no other domain gets that for twice [Timing.StaleTime].
func (d *Domain) Close() error {
	c := d.card
	if d.closed || c.closed() {
		return nil
	}
	if d.queues > 0 {
		return fmt.Errorf("the secure domain is %w by %d endpoints: close them first", ErrBusy, d.queues)
	}
	for _, k := range c.keys {
		if k != nil && k.domain == d {
			if err := k.Close(); err != nil {
				return err
			}
		}
	}
	if d.keyed {
		if err := c.store(abi.TableDomain, d.index, abi.Domain{}); err != nil {
			return err
		}
	}
	// The card counts the stale time in patrols, which take longer the more PDCs are open.
	d.closed, d.freeAt = true, c.Now()+2*c.timing.StaleTime()
	return nil
}
