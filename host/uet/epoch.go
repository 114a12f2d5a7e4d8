package uet

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/driver"
)

// sdi is the number on the wire of a card's one secure domain.
const sdi = 1

// SetPeerEpoch tells the card that the card at ip was opened in this epoch; until
// then it assumes 0. Peers that lead there stay open, and packets of earlier epochs are dropped
// from now on. An epoch never goes back. After [ErrFull] the card has no key for ip, and the call may be repeated.
func (c *Card) SetPeerEpoch(ip netip.Addr, epoch uint16) error {
	switch known := c.epochs[ip]; {
	case c.domain == nil:
		return errors.New("only a card under TSS has epochs")
	case ip == c.ip && epoch != known:
		return fmt.Errorf("%v is this card, whose epoch is %d until it is opened again", ip, known)
	case epoch < known:
		return fmt.Errorf("%v is in epoch %d; going back to %d would let its old packets in", ip, known, epoch)
	}
	r := c.remotes[ip]
	current := epoch == c.epochs[ip] && r != nil && r.key != nil
	if c.epochs[ip] = epoch; r == nil || current {
		return nil
	}
	var err error
	if r.key != nil {
		err = r.key.Close()
	}
	if r.key = nil; err == nil {
		r.key, err = c.domain.AddPeer(ip, c.keyOf(ip))
	}
	if err != nil {
		return fmt.Errorf("load the key of %v: %w", ip, err)
	}
	return nil
}

// keyOf returns the key with which the card at ip seals, as far as this card knows.
func (c *Card) keyOf(ip netip.Addr) driver.Key {
	k := c.domainKey.opener(ip, c.epochs[ip], 0)
	return driver.Key{AES: k.AES, IVMask: k.IVMask, SDI: sdi, Epoch: c.epochs[ip]}
}
