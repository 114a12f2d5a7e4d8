package uet

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/driver"
)

// A remote is what all the peers on one other card share, whatever their domains.
type remote struct {
	destination *driver.Destination
	limits      driver.Limits
	links       int
}

// A link is what those of one secure domain share.
type link struct {
	linkName
	remote  *remote
	keys    [2]*driver.PeerKey // by AN
	peers   int
	callers int // those peers that are not internal
}

type linkName struct {
	domain *Domain // nil without TSS
	ip     netip.Addr
}

// link returns the state for a card in a domain, and sets it up if there is none.
// After an error too, the caller must use it or call dropIfUnused.
func (c *Card) link(name linkName) (l *link, err error) {
	if l = c.links[name]; l != nil {
		return l, nil
	}
	r := c.remotes[name.ip]
	if r == nil {
		r = &remote{limits: driver.Limits{Window: c.Timing().Window()}}
		if r.destination, err = c.dev.AddDestination(r.limits); err != nil {
			return nil, err
		}
		c.remotes[name.ip] = r
	}
	l = &link{linkName: name, remote: r}
	c.links[name] = l
	r.links++
	if name.domain != nil {
		err = l.loadAll()
	}
	return l, err
}

// dropIfUnused frees the keys of a link that has no peers, and the congestion context with a card's last link.
func (c *Card) dropIfUnused(name linkName) error {
	l := c.links[name]
	if l == nil || l.peers > 0 {
		return nil
	}
	delete(c.links, name)
	var err error
	if l.remote.links--; l.remote.links == 0 {
		delete(c.remotes, name.ip)
		err = l.remote.destination.Close()
	}
	return errors.Join(err, l.wipeAll())
}

// links returns the domain's links by address, so that a simulation repeats.
func (d *Domain) links() (links []*link) {
	for _, l := range d.card.links {
		if l.domain == d {
			links = append(links, l)
		}
	}
	slices.SortFunc(links, func(a, b *link) int { return a.ip.Compare(b.ip) })
	return links
}

// load has the card open the other card's packets of a generation, in place of any other with its AN.
func (l *link) load(generation uint64) (err error) {
	d, an := l.domain, anOf(generation)
	epoch := d.epochs[l.ip]
	secret := d.key.opener(l.ip, epoch, generation)
	key := driver.Key{AES: secret.AES, IVMask: secret.IVMask, AN: an, Epoch: epoch}
	if l.keys[an] != nil {
		return l.keys[an].Replace(key)
	}
	l.keys[an], err = d.dev.AddPeer(l.ip, key)
	return err
}

// loadAll loads every generation that is open, or none.
func (l *link) loadAll() error {
	if l.domain.key.unshared {
		return nil
	}
	for _, generation := range l.domain.openGenerations() {
		if err := l.load(generation); err != nil {
			return errors.Join(err, l.wipeAll())
		}
	}
	return nil
}

func (l *link) wipe(an uint8) error {
	key := l.keys[an]
	if key == nil {
		return nil
	}
	l.keys[an] = nil
	return key.Close()
}

func (l *link) wipeAll() error { return errors.Join(l.wipe(0), l.wipe(1)) }

// SetPeerEpoch tells the card the [Domain.Epoch] of the member at ip; until then it assumes 0.
// Peers that lead there stay open, and packets of earlier epochs are dropped from now on.
// An epoch never goes back. After [ErrFull] the card has no key for ip, and the call may be repeated.
func (d *Domain) SetPeerEpoch(ip netip.Addr, epoch uint16) error {
	if err := errors.Join(d.err(), checkSource(ip)); err != nil {
		return err
	}
	known, l := d.epochs[ip], d.card.links[linkName{d, ip}]
	switch {
	case ip == d.card.ip && epoch != known:
		return fmt.Errorf("%v is this card, whose epoch is %d until it joins again", ip, known)
	case epoch < known:
		return fmt.Errorf("%v is in epoch %d; going back to %d would let its old packets in", ip, known, epoch)
	}
	if d.epochs[ip] = epoch; l == nil || epoch == known && l.keys[anOf(d.generation)] != nil {
		return nil
	}
	err := l.wipeAll()
	if err == nil {
		err = l.loadAll()
	}
	if err != nil {
		return fmt.Errorf("load the key of %v: %w", ip, err)
	}
	return nil
}
