package uet

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/driver"
)

// A Peer is an endpoint's connection to a remote endpoint.
type Peer struct {
	endpoint *Endpoint // nil once closed
	address  Address
	route    *driver.Route
}

// A remote is what all the peers on one other card share.
type remote struct {
	destination *driver.Destination
	limits      driver.Limits
	key         *driver.PeerKey // nil without TSS
	peers       int
}

// Connect returns a peer to write to. It sends nothing: the first write opens a
// packet delivery context (PDC), and each Peer has its own.
//
// Under TSS a card opens packets only from cards to which it has a peer, so a
// target must connect to its initiators too.
//
// Any limits given replace those in force toward that card.
func (e *Endpoint) Connect(to Address, limits ...Option) (*Peer, error) {
	route, err := e.addRoute(to, limits)
	if err != nil {
		return nil, fmt.Errorf("connect to %v: %w", to, errors.Join(err, e.card.dropIfUnused(to.IP)))
	}
	p := &Peer{endpoint: e, address: to, route: route}
	e.card.remotes[to.IP].peers++
	e.peers = append(e.peers, p)
	return p, nil
}

func (e *Endpoint) addRoute(to Address, limits []Option) (*driver.Route, error) {
	if err := driver.CheckAddress(to.IP, to.MAC); err != nil {
		return nil, err
	}
	if to.IP == e.card.ip {
		return nil, errors.New("that is this card, which cannot loop back")
	}
	r, err := e.card.remote(to.IP)
	if err != nil {
		return nil, err
	}
	route, err := e.queue.AddRoute(to.IP, to.MAC, int(to.PID), r.destination)
	if err != nil {
		return nil, err
	}
	if err := r.limit(limits); err != nil {
		return nil, errors.Join(err, route.Close())
	}
	return route, nil
}

// remote returns the state for the card at ip, and sets it up if there is none.
func (c *Card) remote(ip netip.Addr) (r *remote, err error) {
	if r = c.remotes[ip]; r != nil {
		return r, nil
	}
	r = &remote{limits: driver.Limits{Window: c.Timing().Window()}}
	if r.destination, err = c.dev.AddDestination(r.limits); err != nil {
		return nil, err
	}
	c.remotes[ip] = r
	if c.domain != nil {
		r.key, err = c.domain.AddPeer(ip, c.keyOf(ip))
	}
	return r, err
}

func (r *remote) limit(limits []Option) error {
	o := peerOptions{limits: r.limits}
	for _, apply := range limits {
		if err := apply(&o); err != nil {
			return err
		}
	}
	next := o.limits
	if next == r.limits {
		return nil
	}
	if err := r.destination.SetLimits(next); err != nil {
		return err
	}
	r.limits = next
	return nil
}

// dropIfUnused frees the key and congestion context of a card that has no peers.
func (c *Card) dropIfUnused(ip netip.Addr) error {
	r := c.remotes[ip]
	if r == nil || r.peers > 0 {
		return nil
	}
	delete(c.remotes, ip)
	err := r.destination.Close()
	if r.key != nil {
		err = errors.Join(err, r.key.Close())
	}
	return err
}

// Address returns where the peer leads.
func (p *Peer) Address() Address { return p.address }

// Close ends the connection. Operations that have not completed are cancelled.
func (p *Peer) Close() error {
	e := p.endpoint
	if e == nil {
		return nil
	}
	if err := p.route.Close(); err != nil {
		return fmt.Errorf("close the peer %v: %w", p.address, err)
	}
	p.endpoint = nil
	e.peers = slices.DeleteFunc(e.peers, func(other *Peer) bool { return other == p })
	e.card.remotes[p.address.IP].peers--
	return e.card.dropIfUnused(p.address.IP)
}
