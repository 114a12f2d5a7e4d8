package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// A peer is an endpoint's state for one address. Its transfers start in the order
// posted, and wait here for the cards to meet, for a fence or for room.
type peer struct {
	address fi.Address
	routes  [routeKinds]*uet.Peer // each opened when first needed
	queue   fifo.Queue[*operation]
	waiting bool  // it is in the endpoint's list of those
	open    int   // pieces that the card has
	held    int   // of the endpoint's TxSize places
	silent  bool  // it has not answered, and the user has been told
	doom    error // of all in its queue, when another peer has found its card out of reach
}

// The routes to a peer.
const (
	messageRoute = iota
	memoryRoute  // to its home, over any path
	orderedRoute // to its home, in order
	routeKinds
)

// complain tells the user of a failure that MPI would show only as a number, or not at all.
func (p *peer) complain(err error) {
	if !p.silent {
		p.silent = true
		Warn("%v", err)
	}
}

func (e *Endpoint) peerAt(index uint64) (*peer, error) {
	a, err := e.vector.at(index)
	if err != nil {
		return nil, err
	}
	if missing := int(index) + 1 - len(e.byIndex); missing > 0 {
		e.byIndex = append(e.byIndex, make([]*peer, missing)...)
	}
	if p := e.byIndex[index]; p == nil || p.address != a {
		if e.peers[a] == nil {
			e.peers[a] = &peer{address: a}
		}
		e.byIndex[index] = e.peers[a]
	}
	return e.byIndex[index], nil
}

func (e *Endpoint) flushAll() {
	if len(e.waiting) > 0 {
		e.dev.lively = true // an introduction may be under way
		e.waiting = slices.DeleteFunc(e.waiting, func(p *peer) bool { p.waiting = !e.flush(p); return !p.waiting })
	}
}

// flush starts what it can of p's queue, and reports whether that was all.
func (e *Endpoint) flush(p *peer) bool {
	mac, ready, unreachable := e.reach(p)
	for p.queue.Len() > 0 {
		op, err := *p.queue.At(0), unreachable
		if err == nil {
			if fenced := op.Flags&fi.Fence != 0 && op.next == 0 && p.open > 0; fenced || !ready {
				return false
			}
			var route *uet.Peer
			if route, err = e.route(p, e.routeFor(op), mac); err == nil {
				err = e.start(op, route)
			}
		}
		if errors.Is(err, uet.ErrAgain) {
			return false
		}
		p.queue.Pop()
		if op.queued = false; op.err == nil {
			op.err = err
		}
		if op.large() {
			e.vacate(op) // MPI may post any number before the first receive
		}
		e.finish(op)
	}
	return true
}

func (e *Endpoint) reach(p *peer) (mac [6]byte, ready bool, err error) {
	if e.dev.failed != nil {
		return mac, false, e.dev.failed
	}
	if err, p.doom = p.doom, nil; err != nil {
		return mac, false, err
	}
	if mac, ready, err = e.dev.node.Reach(p.address.IP); err != nil {
		err = fi.EHOSTUNREACH.Errorf("%v", err)
		p.complain(err)
		e.dev.shareDoom(p, err)
	}
	return mac, ready, err
}

// shareDoom passes err to the others that wait for p's card. The node tells it once, and would try afresh for each.
func (d *device) shareDoom(p *peer, err error) {
	for _, e := range d.endpoints {
		for _, other := range e.waiting {
			if other != p && other.waiting && other.address.IP == p.address.IP {
				other.doom = err
			}
		}
	}
}

// routeFor keeps the orders that the endpoint was opened with. ROD gives them all, and gives up spraying.
func (e *Endpoint) routeFor(op *operation) int {
	switch order := e.terms.Order; {
	case op.Kind&fi.Send != 0:
		return messageRoute
	case order&fi.OrderMemory != 0, op.Kind&fi.RMA != 0 && order&fi.OrderRMA != 0, op.Kind&fi.Atomic != 0 && order&fi.OrderAtomics != 0:
		return orderedRoute
	}
	return memoryRoute
}

// route returns one of p's routes. It gives [uet.ErrAgain] if that must wait for other work to end.
func (e *Endpoint) route(p *peer, kind int, mac [6]byte) (r *uet.Peer, err error) {
	if r = p.routes[kind]; r != nil && r.Address().MAC == mac {
		return r, nil
	}
	if r != nil { // the address has passed to another card
		if err := e.dev.disconnect(p); err != nil {
			return nil, err
		}
	}
	to, mode := uet.Address{IP: p.address.IP, MAC: mac, PID: p.address.MemoryPID}, uet.RUD
	switch kind {
	case messageRoute:
		to.PID = p.address.PID
	case orderedRoute:
		mode = uet.ROD
	}
	if r, err = e.connect(to, uet.Delivery(mode)); errors.Is(err, uet.ErrFull) {
		if err := e.dev.shedRoutes(); err != nil {
			return nil, err
		}
		if r, err = e.connect(to, uet.Delivery(mode)); errors.Is(err, uet.ErrFull) && e.dev.open > 0 {
			return nil, uet.ErrAgain
		}
	}
	p.routes[kind] = r
	return r, err
}

// connect leaves an eighth of the card's tables to the routes by which package uet answers large sends, since that cannot close ours.
func (e *Endpoint) connect(to uet.Address, mode uet.Option) (*uet.Peer, error) {
	info := e.domain.card.Info()
	if most := int(min(info.Routes, info.Destinations)) * 7 / 8; e.dev.routes >= most {
		return nil, fmt.Errorf("connect to %v: %w: %d routes are open", to, uet.ErrFull, most)
	}
	r, err := e.uet.Connect(to, mode)
	if err == nil {
		e.dev.routes++
	}
	return r, err
}

func (d *device) disconnect(p *peer) (err error) {
	for kind, r := range p.routes {
		if r != nil {
			d.routes--
			err, p.routes[kind] = errors.Join(err, r.Close()), nil
		}
	}
	return err
}

// shedRoutes makes room in the card's tables, by closing the routes of peers that have no work there.
func (d *device) shedRoutes() (err error) {
	for _, e := range d.endpoints {
		for _, p := range e.peers {
			if p.open == 0 {
				err = errors.Join(err, d.disconnect(p))
			}
		}
	}
	return err
}
