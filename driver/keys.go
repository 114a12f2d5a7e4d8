package driver

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/hw/abi"
)

// A Key opens the packets of one source. It prints without its secret.
type Key struct {
	AES    [32]byte
	IVMask [12]byte
	AN     uint8 // 0 or 1
	Epoch  uint16
}

// Format implements fmt.Formatter.
func (k Key) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "key of AN %d, epoch %d", k.AN, k.Epoch) }

// A PeerKey is a loaded receive key.
type PeerKey struct {
	keyName
	index int
}

// keyName is what the card finds a receive key by.
type keyName struct {
	domain *Domain
	source [4]byte
	an     uint8
	epoch  uint16
}

func (n keyName) entry() *abi.Key {
	return &abi.Key{SDI: n.domain.sdi, AN: n.an, Epoch: n.epoch, Domain: uint8(n.domain.index), Source: n.source, Valid: true}
}

// AddPeer has the card open source's packets with k. It never evicts another key.
func (d *Domain) AddPeer(source netip.Addr, k Key) (*PeerKey, error) {
	c := d.card
	if err := cmp.Or(d.Err(), c.checkVersion(source)); err != nil {
		return nil, err
	}
	if k.AN > 1 {
		return nil, fmt.Errorf("the AN is %d; it must be 0 or 1", k.AN)
	}
	p := &PeerKey{keyName{d, SourceID(source), k.AN, k.Epoch}, -1}
	set := p.entry().Set(len(c.keys))
	for way := set + abi.KeyWays - 1; way >= set; way-- {
		if held := c.keys[way]; held == nil {
			p.index = way
		} else if held.keyName == p.keyName {
			return nil, fmt.Errorf("%v, or a card with the same SSI, already has a %v", source, k)
		}
	}
	if p.index < 0 {
		return nil, fmt.Errorf("%w: the %d places for the key of %v hold other peers' keys; close one of those peers, or generate a core with more keys",
			ErrFull, abi.KeyWays, source)
	}
	c.keys[p.index] = p
	if err := p.Replace(k); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *PeerKey) loaded() bool { return p.domain.card.keys[p.index] == p && !p.domain.card.closed() }

// Replace puts k, which must have the same AN and epoch, in the key's place.
func (p *PeerKey) Replace(k Key) error {
	switch {
	case !p.loaded():
		return fmt.Errorf("the receive key is %w", ErrClosed)
	case k.AN != p.an || k.Epoch != p.epoch:
		return fmt.Errorf("a %v cannot replace a %v", k, Key{AN: p.an, Epoch: p.epoch})
	}
	entry := p.entry()
	defer func() { *entry = abi.Key{} }()
	entry.Key, entry.IVMask = k.AES, k.IVMask
	return p.domain.card.store(abi.TableKey, p.index, entry)
}

// Close wipes the key from the card.
func (p *PeerKey) Close() error {
	if !p.loaded() {
		return nil
	}
	c := p.domain.card
	c.keys[p.index] = nil
	return c.store(abi.TableKey, p.index, abi.Key{})
}

// KeyMiss names a receive key that a card lacked. Nothing authenticates it.
type KeyMiss = abi.KeyMiss

// KeyMiss reads which key the last packet that counted as rx_key_miss asked for.
func (c *Card) KeyMiss() (miss KeyMiss, err error) {
	if c.err != nil {
		return miss, c.err
	}
	return read[KeyMiss](c, abi.KeyMissOffset), nil
}
