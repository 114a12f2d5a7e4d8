package uet

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/fifo"
	"github.com/uetnic/uetnic/internal/share"
)

// A Peer is an endpoint's connection to a remote endpoint.
type Peer struct {
	endpoint *Endpoint
	address  Address
	route    *driver.Route
	peerOptions
	internal bool // the endpoint opened it, to answer a sender
	closed   bool

	account               share.Account // of the endpoint's depth
	backlog, steps        fifo.Queue[*operation]
	pulls                 fifo.Queue[*operation] // receives whose rendezvous read has yet to become a step
	pulling, pullingBytes int                    // those whose read has, and has not ended
	watched               bool                   // one of those may have work
	open                  int                    // the caller's operations that have started and not ended
	fetching              int                    // the reads and atomics among them
	reading               int                    // of those, the reads
	inquiries             int                    // about its operations, that have yet to arrive
	forgetful             bool                   // it has turned down one that was asked about
}

// A remote is what all the peers on one other card share.
type remote struct {
	destination *driver.Destination
	limits      driver.Limits
	key         *driver.PeerKey // nil without TSS
	peers       int
	callers     int // those peers that are not internal
}

// Connect returns a peer to post operations to, which may be on this card. It sends nothing:
// the first operation opens a packet delivery context (PDC), and each Peer has its own.
//
// Under TSS a card opens packets only from cards to which it has a peer, so a target must
// connect to its initiators too. So must one that receives large sends or tagged atomics.
//
// Any limits given replace those in force toward that card.
func (e *Endpoint) Connect(to Address, options ...Option) (*Peer, error) {
	p, err := e.connect(to, options)
	if errors.Is(err, ErrFull) && e.card.closeIdleReplies(func(*Peer) bool { return true }) {
		p, err = e.connect(to, options)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %v: %w", to, err)
	}
	e.card.remotes[to.IP].callers++
	e.depth.Join(&p.account)
	return p, nil
}

func (e *Endpoint) connect(to Address, options []Option) (*Peer, error) {
	p := &Peer{endpoint: e, address: to}
	if err := p.addRoute(options); err != nil {
		return nil, errors.Join(err, e.card.dropIfUnused(to.IP))
	}
	e.card.remotes[to.IP].peers++
	e.card.macs[to.IP] = to.MAC
	e.peers = append(e.peers, p)
	return p, nil
}

func (p *Peer) addRoute(options []Option) error {
	e, to := p.endpoint, p.address
	if err := errors.Join(e.err(), driver.CheckAddress(to.IP, to.MAC)); err != nil {
		return err
	}
	r, err := e.card.remote(to.IP)
	if err != nil {
		return err
	}
	p.limits = r.limits
	for _, apply := range options {
		if apply == nil {
			return errors.New("an option is nil")
		}
		if err := apply(&p.peerOptions); err != nil {
			return err
		}
	}
	if p.compact && !e.card.info.CanCompact {
		return fmt.Errorf("%w: this card has no small and medium headers", ErrUnsupported)
	}
	p.route, err = e.queue.AddRoute(driver.RouteConfig{
		IP: to.IP, MAC: to.MAC, PID: int(to.PID), Destination: r.destination, Mode: p.mode, Absolute: p.absolute,
	})
	if err != nil || p.limits == r.limits {
		return err
	}
	if err := r.destination.SetLimits(p.limits); err != nil {
		return errors.Join(err, p.route.Close())
	}
	r.limits = p.limits
	return nil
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

// Close ends the connection. Its operations that have not completed are
// cancelled, and the card no longer touches their memory. Poll returns their completions.
func (p *Peer) Close() error {
	if p.closed {
		return nil
	}
	if err := p.close(); err != nil {
		return fmt.Errorf("close the peer %v: %w", p.address, err)
	}
	p.endpoint.card.closeOrphans()
	p.endpoint.pump()
	return nil
}

func (p *Peer) close() error {
	e := p.endpoint
	if err := p.route.Cancel(); err != nil {
		return err
	}
	p.closed = true
	e.reap()
	if err := p.route.Close(); err != nil {
		return err
	}
	e.abandon(p)
	e.peers = slices.DeleteFunc(e.peers, func(other *Peer) bool { return other == p })
	r := e.card.remotes[p.address.IP]
	if r.peers--; p.internal {
		delete(e.replies, endpointName{p.address.IP, p.address.PID})
	} else {
		r.callers--
		e.depth.Leave(&p.account)
	}
	return e.card.dropIfUnused(p.address.IP)
}
