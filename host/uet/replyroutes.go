package uet

import (
	"errors"
	"slices"
)

// internalPeer returns the endpoint's own peer to a process, and opens it if there is none.
func (e *Endpoint) internalPeer(to Address) (*Peer, error) {
	name := endpointName{to.IP, to.PID}
	if p := e.replies[name]; p != nil && !p.closed {
		return p, nil
	}
	p, err := e.connect(to, nil)
	if err == nil {
		p.internal, e.replies[name] = true, p
		e.card.orphans = e.card.orphans || p.orphan()
	}
	return p, err
}

// awaitsRoute reports whether the receive op has no room for an internal peer to its sender, while there are others, which will give theirs up.
func (e *Endpoint) awaitsRoute(op *operation) bool {
	m := op.message
	if m.remainder == nil || m.pid < 0 || e.closed {
		return false
	}
	mac, known := e.card.macs[m.source]
	if !known {
		return false
	}
	_, err := e.internalPeer(Address{IP: m.source, MAC: mac, PID: uint16(m.pid)})
	return errors.Is(err, ErrFull) && slices.ContainsFunc(e.card.endpoints, func(e *Endpoint) bool { return len(e.replies) > 0 })
}

// passRoutes gives the routes of idle internal peers to the receives that wait for one.
func (e *Endpoint) passRoutes() {
	for e.needRoute.Len() > 0 {
		if !e.awaitsRoute(*e.needRoute.At(0)) {
			e.arrived(e.needRoute.Pop())
		} else if !e.card.closeIdleReplies(func(*Peer) bool { return true }) {
			return
		}
	}
}

// orphan reports whether p is an internal peer on a card to which the caller has no peer left in its domain, and which was not introduced.
func (p *Peer) orphan() bool {
	return p.internal && p.link.callers == 0 && !p.endpoint.card.met[p.address.IP]
}

// closeOrphans closes the orphans that are idle.
func (c *Card) closeOrphans() {
	c.closeIdleReplies((*Peer).orphan)
	c.orphans = slices.ContainsFunc(c.endpoints, func(e *Endpoint) bool { return slices.ContainsFunc(e.peers, (*Peer).orphan) })
}

// closeIdleReplies closes the internal peers that have no work and for which which is true. It reports whether there were any.
func (c *Card) closeIdleReplies(which func(*Peer) bool) (closed bool) {
	for _, e := range c.endpoints {
		if len(e.replies) == 0 || e.err() != nil {
			continue
		}
		for _, p := range slices.Clone(e.peers) {
			if !p.internal || !which(p) {
				continue
			}
			e.reap()
			e.pump()
			if !slices.ContainsFunc(e.operations, func(op *operation) bool { return op.live && op.peer == p }) {
				closed = p.close() == nil || closed // a failure loses the card, which the next call reports
			}
		}
	}
	return closed
}
