package engine

import (
	"cmp"
	"slices"
	"time"
)

// How long closing may take, by the wall clock.
const closePatience, simulatedClosePatience = 10 * time.Second, 2 * time.Minute

// Close closes the endpoint. What has not completed gets no completion, and once it returns nil its buffers are the program's again.
func (e *Endpoint) Close() error {
	return e.domain.locked(func() error {
		e.dev.settle(e)
		e.dev.endpoints = slices.DeleteFunc(e.dev.endpoints, func(other *Endpoint) bool { return other == e })
		e.dev.closeEndpoint(e.uet)
		if err := e.uet.Card().Exposed(); err != nil {
			return err
		}
		for _, p := range e.peers {
			e.dev.open -= p.open
			_ = e.dev.disconnect(p) // they closed with the endpoint, and this counts them
		}
		if e.dev.failed == nil { // or else the card may still reach it
			e.bounce.close()
		}
		for _, c := range e.bindings {
			c.bound--
		}
		e.domain.children--
		return nil
	})
}

// settle does what endpoints owe their peers before they go.
//
// A program takes an injected transfer for done, so all that can arrive without a receive is given time to.
// And a peer whose last acknowledgement, or whose word that a large send was read, has been lost
// sends again: with nobody there, it would report a failure. So they stay for as long as a card tries.
func (d *device) settle(endpoints ...*Endpoint) {
	if d.failed != nil || len(endpoints) == 0 {
		return
	}
	for _, e := range endpoints {
		e.closing = true
		e.cancelReceives()
	}
	card, patience := d.node.Card(), closePatience
	if d.node.Simulated() {
		patience = simulatedClosePatience
	}
	d.await(patience, func() bool { return !slices.ContainsFunc(endpoints, func(e *Endpoint) bool { return e.owed > 0 }) })
	for _, e := range endpoints {
		if e.owed > 0 && d.failed == nil {
			Warn("%v closes although %d of its transfers have not arrived in %v", e.address, e.owed, patience)
		}
	}
	if d.failed == nil {
		until := card.Now() + card.Timing().GiveUpTime()
		d.await(patience, func() bool { return d.failed != nil || card.Now() >= until })
	}
}

// cancelReceives takes their buffers out of use, for at exit they may be gone. Oldest first is quickest.
func (e *Endpoint) cancelReceives() {
	posted := slices.DeleteFunc(slices.Clone(e.operations.all), func(op *operation) bool { return !op.receiving })
	slices.SortFunc(posted, func(a, b *operation) int { return cmp.Compare(a.serial, b.serial) })
	for _, op := range posted {
		e.uet.Cancel(op.index)
	}
}
