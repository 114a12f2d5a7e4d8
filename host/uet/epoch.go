package uet

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"

	"github.com/uetnic/uetnic/driver"
)

// claims records which addresses and epochs a domain key has opened, so that no key seals twice.
type claims struct {
	mu     sync.Mutex
	latest map[[4]byte]claim // by source ID
}

type claim struct {
	holder netip.Addr
	epoch  uint16
}

func (c *claims) take(source netip.Addr, epoch uint16) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := driver.SourceID(source)
	switch last, taken := c.latest[id]; {
	case taken && last.holder != source:
		return fmt.Errorf("%v would have the same SSI, and so the same key, as %v: give one of them another address", source, last.holder)
	case taken && epoch <= last.epoch:
		return fmt.Errorf("%v has had epoch %d: %w", source, last.epoch, ErrKeyReused)
	}
	c.latest[id] = claim{source, epoch}
	return nil
}

// SetPeerEpoch tells the card that the card at ip was opened with this [Config.Epoch]; until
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
func (c *Card) keyOf(ip netip.Addr) driver.Key { return c.domainKey.derive(ip, c.epochs[ip]) }
