package driver

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/hw/abi"
)

// A Key seals or opens the packets of one source. It prints without its secret.
type Key struct {
	AES    [32]byte
	IVMask [12]byte
	SDI    uint32 // the domain's number on the wire: 24 bits, not 0
	AN     uint8  // 0 or 1
	Epoch  uint16
}

// Format implements fmt.Formatter.
func (k Key) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "key of SDI %d, AN %d, epoch %d", k.SDI, k.AN, k.Epoch)
}

func (k Key) check() error {
	if k.SDI == 0 || uint64(k.SDI) > fieldMax[abi.Key]("SDI") || k.AN > 1 {
		return fmt.Errorf("%v: the SDI must have 24 bits and not be 0, and the AN must be 0 or 1", k)
	}
	return nil
}

// keyName is what the card finds a receive key by.
type keyName struct {
	source [4]byte
	sdi    uint32
	an     uint8
	epoch  uint16
}

// A Domain is a secure domain, in which endpoints seal their packets. It lasts until the card closes.
type Domain struct {
	card  *Card
	index int
}

// AddDomain has the card seal with k. The card's nonces restart at every Open,
// so k must never have sealed anything before.
func (c *Card) AddDomain(k Key) (*Domain, error) {
	if !c.info.CanTSS {
		return nil, errors.New("this card was generated without TSS")
	}
	if err := k.check(); err != nil {
		return nil, err
	}
	index, err := c.domains.take()
	if err != nil {
		return nil, err
	}
	entry := abi.Domain{Key: k.AES, IVMask: k.IVMask, SDI: k.SDI, AN: k.AN, Epoch: k.Epoch, Valid: true}
	if c.ip.Is6() {
		entry.SSI = SourceID(c.ip)
	}
	if err := c.store(abi.TableDomain, index, entry); err != nil {
		return nil, err
	}
	return &Domain{c, index}, nil
}

// A PeerKey is a loaded receive key.
type PeerKey struct {
	card  *Card // nil once closed
	index int
}

// AddPeer has the card open source's packets with k. It never evicts another key.
func (d *Domain) AddPeer(source netip.Addr, k Key) (*PeerKey, error) {
	if err := cmp.Or(d.card.checkVersion(source), k.check()); err != nil {
		return nil, err
	}
	c, name := d.card, keyName{SourceID(source), k.SDI, k.AN, k.Epoch}
	entry := abi.Key{
		Key: k.AES, IVMask: k.IVMask, SDI: k.SDI, AN: k.AN, Epoch: k.Epoch,
		Domain: uint8(d.index), Source: name.source, Valid: true,
	}
	index, set := -1, entry.Set(int(c.info.Keys))
	for way := set + abi.KeyWays - 1; way >= set; way-- {
		if held, used := c.keys[way]; !used {
			index = way
		} else if held == name {
			return nil, fmt.Errorf("%v, or a card with the same SSI, already has a %v", source, k)
		}
	}
	if index < 0 {
		return nil, fmt.Errorf("%w: the %d places for the key of %v hold other peers' keys; close one of those peers, or generate a core with more keys",
			ErrFull, abi.KeyWays, source)
	}
	if err := c.store(abi.TableKey, index, entry); err != nil {
		return nil, err
	}
	c.keys[index] = name
	return &PeerKey{c, index}, nil
}

// Close wipes the key from the card.
func (k *PeerKey) Close() error {
	c := k.card
	if c == nil || c.closed() {
		return nil
	}
	k.card = nil
	delete(c.keys, k.index)
	return c.store(abi.TableKey, k.index, abi.Key{})
}
