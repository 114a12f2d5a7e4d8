package uet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/internal/share"
)

// A Peer is an endpoint's connection to a remote endpoint.
type Peer struct {
	endpoint *Endpoint
	address  Address
	route    *driver.Route
	link     *link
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

// Connect returns a peer to post operations to, which may be on this card. It sends nothing:
// the first operation opens a packet delivery context (PDC), and each Peer has its own.
//
// Under TSS a card opens packets only from cards to which it has a peer in that domain, so a target
// must connect to its initiators too. So must one that receives large sends or tagged atomics.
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
	p.link.callers++
	e.depth.Join(&p.account)
	return p, nil
}

func (e *Endpoint) connect(to Address, options []Option) (*Peer, error) {
	p := &Peer{endpoint: e, address: to}
	if err := p.addRoute(options); err != nil {
		return nil, errors.Join(err, e.card.dropIfUnused(linkName{e.Domain(), to.IP}))
	}
	p.link.peers++
	e.card.macs[to.IP] = to.MAC
	e.peers = append(e.peers, p)
	return p, nil
}

func (p *Peer) addRoute(options []Option) (err error) {
	e, to := p.endpoint, p.address
	if err := errors.Join(e.err(), driver.CheckAddress(to.IP, to.MAC)); err != nil {
		return err
	}
	if p.link, err = e.card.link(linkName{e.Domain(), to.IP}); err != nil {
		return err
	}
	r := p.link.remote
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
	if p.link.peers--; p.internal {
		delete(e.replies, endpointName{p.address.IP, p.address.PID})
	} else {
		p.link.callers--
		e.depth.Leave(&p.account)
	}
	return e.card.dropIfUnused(p.link.linkName)
}
