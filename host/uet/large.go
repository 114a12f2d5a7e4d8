package uet

import (
	"errors"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/order"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// A send above the eager limit waits at its sender until a receive has matched its header.
//
// By rendezvous, the sender exposes its buffer under a fresh key. The receiver reads
// it, and then sends a notice. As a deferrable send, the receiver exposes its
// buffer and sends a ready-to-restart, and the sender sends the part wanted.

const rendezvousBytes = 24

func parseRendezvous(b []byte) (x wire.RendezvousExtension, ok bool) {
	ok = len(b) >= rendezvousBytes && layout.Decode(b[:rendezvousBytes], &x) == nil
	return x, ok
}

// offer turns a send whose data the card can reach into a rendezvous, or a deferrable send.
// A rendezvous holds a region until it is matched, which may be never. So they get
// half the table at most, and the rest go as deferrable sends, which hold none.
func (e *Endpoint) offer(op *operation) error {
	w, c := &op.work, e.card
	w.Op = op.choose(driver.OpDeferrable, driver.OpTaggedDeferrable)
	if op.peer.deferrable || !c.info.CanRead || c.lent >= int(c.info.Regions)/2 {
		return nil
	}
	if err := e.lend(op, w.Memory, w.Data, driver.Access{Read: true}); errors.Is(err, ErrFull) {
		return nil
	} else if err != nil {
		return err
	}
	w.Op = op.choose(driver.OpRendezvous, driver.OpTaggedRendezvous)
	w.RequestLength, w.Data = uint32(len(w.Data)), op.inline[:rendezvousBytes]
	return layout.Encode(w.Data, wire.RendezvousExtension{ReadPIDOnFEP: e.Address().PID, ReadMemoryKey: op.exposed.Key()})
}

// lend exposes op's buffer until it ends.
func (e *Endpoint) lend(op *operation, m *driver.Memory, data []byte, access driver.Access) (err error) {
	if op.exposed, err = e.expose(m, data, access); err == nil {
		e.card.lent++
	}
	return err
}

// withdraw ends all that the other host could do to op.
func (e *Endpoint) withdraw(op *operation) error {
	if op.token != 0 {
		delete(e.tokens, op.token)
	}
	if op.exposed == nil {
		return nil
	}
	e.card.lent--
	if op.message != nil {
		delete(e.restarts, uint32(op.exposed.Key()))
	}
	return op.exposed.Close()
}

// fetch reads the rest of a rendezvous into its receive.
func (e *Endpoint) fetch(op *operation) {
	m, w := op.message, &op.work
	w.Op, w.RemoteKey, w.RemoteOffset = driver.OpRead, m.key, m.offset+uint64(m.got)
	n := op.result.Length - int(m.got)
	var err error
	if m.offset+uint64(m.length) < m.offset {
		op.fail(ErrIncomplete, "its sender names bytes beyond any region")
	} else if w.Data, w.Memory, err = op.buffer.reach(e.card, int(m.got), n, driver.DeviceRead|driver.DeviceWrite); err != nil {
		op.unmappable(err)
	} else {
		op.busy++
		op.peer.pulls.Push(op)
		e.pull(op.peer, false)
	}
	e.settle(op)
}

// pull starts enough of p's rendezvous reads to fill the link, or else all of them. A peer's work
// leaves in order, so each read started delays the notices of those before it.
func (e *Endpoint) pull(p *Peer, all bool) {
	const leastReads, windows = 2, 4
	for p.pulls.Len() > 0 && (all || p.pulling < leastReads || p.pullingBytes < windows*e.card.Timing().Window()) {
		op := p.pulls.Pop()
		p.pulling, p.pullingBytes = p.pulling+1, p.pullingBytes+len(op.work.Data)
		op.busy--
		e.step(op)
	}
}

// askRestart exposes the receive of a deferred send, and asks for the bytes. After [ErrFull] it may be repeated.
func (e *Endpoint) askRestart(op *operation) (err error) {
	w := &op.work
	if w.Memory == nil {
		if w.Data, w.Memory, err = op.buffer.reach(e.card, 0, op.result.Length, driver.DeviceRead|driver.DeviceWrite); err != nil {
			return err
		}
	}
	if err := e.lend(op, w.Memory, w.Data, driver.Access{Restart: true}); err != nil {
		return err
	}
	target := uint32(op.exposed.Key())
	e.restarts[target], op.waiting = op, true
	*w = driver.Work{
		Op: driver.OpRestart, RemoteKey: uint64(target)<<32 | uint64(op.message.token), RequestLength: uint32(op.result.Length),
		HasData: true, HeaderData: uint64(e.newToken(op)),
	}
	e.step(op)
	return nil
}

// restart sends the part of a deferrable send that a ready-to-restart asks for. It reports whether that made sense.
func (e *Endpoint) restart(op *operation, item *order.Item) bool {
	w, target := &op.work, item.MatchBits>>32
	size, wanted := uint64(len(w.Data)), uint64(item.RequestLength)
	if w.Op != op.choose(driver.OpDeferrable, driver.OpTaggedDeferrable) || target == 0 || wanted > size || item.BufferOffset > size-wanted {
		return false
	}
	w.Data, w.RemoteOffset = w.Data[item.BufferOffset:][:wanted], w.RemoteOffset|target
	op.waiting = false
	e.step(op)
	return true
}

// restarted ends the receive into which a restarted send has been placed.
func (e *Endpoint) restarted(item *order.Item) {
	op := e.restarts[uint32(item.BufferOffset)]
	switch {
	case op == nil || !op.waiting || op.message.source != e.sourceOf(item):
		e.stats.Ignored++
		return
	case item.Broken || int(item.RequestLength) != op.result.Length:
		op.fail(ErrIncomplete, senderFailed)
	default:
		op.buffer.put(0, op.buffer.staged)
		op.waiting, op.message.token = false, 0 // the sender knows
	}
	e.settle(op)
}
