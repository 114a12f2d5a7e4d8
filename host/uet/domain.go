package uet

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/sealkey"
	"github.com/uetnic/uetnic/wire"
)

// DomainConfig describes a card's part in a secure domain.
type DomainConfig struct {
	Key         DomainKey
	SDI         uint32 // the domain's number on the wire: 24 bits, the same on all members; 0 means 1
	Generation  uint64 // that the other members seal with; see [Domain.Prepare]
	PacketLimit uint32 // the packets that the card may seal in one generation; 0 means 2^32 - 1
}

func (cfg DomainConfig) check() error {
	switch {
	case !cfg.Key.valid():
		return errors.New("TSS needs a fresh DomainKey: make one with NewDomainKey or from a Secret, or choose CRC protection")
	case cfg.SDI > driver.MaxSDI:
		return fmt.Errorf("the SDI is %d; it must be from 1 to %d", cfg.SDI, driver.MaxSDI)
	}
	return nil
}

// A Domain is a card's part in a secure domain. Its endpoints exchange packets only with those of the same domain.
type Domain struct {
	card *Card
	dev  *driver.Domain
	key  DomainKey
	sdi  uint32

	sealer *sealer
	epochs map[netip.Addr]uint16 // of this card and others; 0 if absent

	generation uint64 // that it seals with
	phase      phase
	wear
}

// newDomain returns a domain that is not yet in the card, and has no epoch.
func (c *Card) newDomain(cfg DomainConfig) *Domain {
	return &Domain{
		card: c, key: cfg.Key, sdi: cmp.Or(cfg.SDI, 1), generation: cfg.Generation,
		wear: wear{limit: cmp.Or(cfg.PacketLimit, math.MaxUint32)},
	}
}

// Domain returns the card's first secure domain, that of [Config.Domain], or nil without TSS.
func (c *Card) Domain() *Domain { return c.first }

// Domain returns the endpoint's secure domain, or nil without TSS.
func (e *Endpoint) Domain() *Domain { return e.cfg.Domain }

// Join makes the card a member of a further secure domain, whose SDI none of its others may have.
// Like [Open], it takes the next epoch of the card's address under that key.
func (c *Card) Join(cfg DomainConfig) (*Domain, error) {
	if c.protection != TSS {
		return nil, errNoTSS
	}
	d, err := c.newDomain(cfg), cfg.check()
	if err == nil {
		err = d.join()
	}
	if err != nil {
		return nil, fmt.Errorf("join a secure domain: %w", err)
	}
	return d, nil
}

var errNoTSS = errors.New("only a card under TSS has secure domains")

// join puts the domain in the card. It takes an epoch only once there is room.
func (d *Domain) join() (err error) {
	c := d.card
	if d.dev, err = c.dev.AddDomain(d.sdi); err != nil {
		return err
	}
	if d.sealer == nil {
		err = d.claim()
	}
	if err == nil {
		err = d.seal(d.generation)
	}
	if err != nil {
		return errors.Join(err, d.dev.Close())
	}
	c.domains = append(c.domains, d)
	c.planLook()
	return nil
}

func (d *Domain) claim() (err error) {
	if d.sealer, err = d.key.claim(d.card.ip); err == nil {
		d.epochs = map[netip.Addr]uint16{d.card.ip: d.sealer.epoch}
	}
	return err
}

// freshen makes a seed of start PSNs as new as the sealing key, whatever its randomness. It reveals nothing of the key.
func (d *Domain) freshen(seed uint64) uint64 {
	key := d.key.opener(d.card.ip, d.Epoch(), d.generation)
	mac := hmac.New(sha256.New, key.AES[:])
	mac.Write(binary.LittleEndian.AppendUint64([]byte("uetnic v1 start PSNs\x00"), seed))
	return binary.LittleEndian.Uint64(mac.Sum(nil))
}

func anOf(generation uint64) uint8 { return uint8(generation % 2) }

// seal has the card seal with a generation. If the key log fails, nothing has changed.
func (d *Domain) seal(generation uint64) error {
	c := d.card
	if c.keyLog != nil {
		entry := wire.KeyLogEntry{Source: c.ip, AN: anOf(generation), Key: d.key.opener(c.ip, d.Epoch(), generation)}
		if _, err := fmt.Fprintln(c.keyLog, entry); err != nil {
			return fmt.Errorf("write the key log: %w", err)
		}
	}
	key, err := d.sealer.key(generation)
	if err != nil {
		return err
	}
	before := c.Now()
	err = d.dev.Seal(driver.Sealing{
		Key: sealkey.New(key.AES, key.IVMask), AN: anOf(generation), Epoch: d.Epoch(), Limit: d.limit, FirstNonce: d.sealer.firstNonce,
	})
	if err != nil {
		return err
	}
	d.generation, d.wear = generation, wear{limit: d.limit, left: d.limit, leftAt: before}
	return nil
}

// Epoch returns the card's epoch in the domain. Unless it is 0, the other members need it for [Domain.SetPeerEpoch].
func (d *Domain) Epoch() uint16 {
	if d == nil {
		return 0
	}
	return d.sealer.epoch
}

// Generation returns the generation that the card seals with.
func (d *Domain) Generation() uint64 {
	if d == nil {
		return 0
	}
	return d.generation
}

// err says why the domain cannot be used. A card without TSS has nil for a domain.
func (d *Domain) err() error {
	if d == nil {
		return errNoTSS
	}
	return d.dev.Err()
}

// Close wipes the domain's keys from the card. While it has endpoints open, it returns [ErrBusy].
// Its SDI is free at once, and its place in the card after twice the stale time.
func (d *Domain) Close() error {
	if d == nil {
		return nil
	}
	if err := d.dev.Close(); err != nil {
		return err
	}
	d.card.domains = slices.DeleteFunc(d.card.domains, func(other *Domain) bool { return other == d })
	return nil
}
