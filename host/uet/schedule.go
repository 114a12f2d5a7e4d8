package uet

import (
	"errors"
	"slices"

	"github.com/uetnic/uetnic/driver"
)

// Work that cannot go to the card at once waits at its Peer, in one of two queues.
// The backlog has the caller's operations, in the order posted. The steps are the
// protocol's own: they go first, and have a slot in reserve, so that operations
// which a full inbox holds in the card cannot keep them out.

// submit starts the caller's operation, or puts it in the backlog.
func (e *Endpoint) submit(op *operation) {
	if p := op.peer; p.backlog.Len() > 0 || !e.start(op) {
		p.backlog.Push(op)
		e.watch(p)
	}
}

// step queues op's work as a step of the protocol.
func (e *Endpoint) step(op *operation) {
	op.work.Urgent = true
	op.busy++
	op.peer.steps.Push(op)
	e.watch(op.peer)
}

func (e *Endpoint) watch(p *Peer) {
	if !p.watched {
		p.watched = true
		e.watched = append(e.watched, p)
	}
}

// start reports whether op has gone to the card, or has ended.
func (e *Endpoint) start(op *operation) bool {
	p := op.peer
	if !op.started {
		fenced := op.flags&Fence != 0 && p.open > 0
		// The target reads memory when it answers a read, which may be after it has executed later operations.
		wouldPass := p.mode == ROD && (op.result.Kind == KindWrite && p.fetching > 0 || op.result.Kind == KindAtomic && p.reading > 0)
		if fenced || wouldPass {
			return false
		}
		op.started = true
		p.count(op, 1)
		if err := e.prepare(op); err != nil {
			op.unmappable(err)
			e.end(op)
			return true
		}
	}
	if !e.stage(op) {
		return false
	}
	op.busy++
	return true
}

// count adds n to the operations like op that have started and not ended.
func (p *Peer) count(op *operation, n int) {
	p.open += n
	if code := op.work.Op; code >= driver.OpRead && code <= driver.OpFetchAtomic {
		p.fetching += n
	}
	if op.work.Op == driver.OpRead {
		p.reading += n
	}
}

// prepare lets the card reach op's data.
func (e *Endpoint) prepare(op *operation) (err error) {
	b, w := &op.buffer, &op.work
	if b.size == 0 {
		return nil
	}
	rights := driver.DeviceRead
	if w.Op == driver.OpRead {
		rights |= driver.DeviceWrite
	}
	if w.Data, w.Memory, err = b.reach(e.card, 0, b.size, rights); err == nil && op.waiting {
		err = e.offer(op)
	}
	return err
}

// stage reports whether op's work has a slot. Once the card is lost none has, and Close cancels it.
func (e *Endpoint) stage(op *operation) bool {
	if op.waiting && op.token == 0 {
		op.work.RemoteOffset |= uint64(e.newToken(op)) << 32
	}
	op.work.Route, op.work.Context = op.peer.route, op.index
	return e.queue.Stage(&op.work) == nil
}

// pump gives the card all the waiting work that it has room for, and rings the doorbell.
func (e *Endpoint) pump() {
	for e.needRegion.Len() > 0 {
		op := *e.needRegion.At(0)
		err := e.askRestart(op)
		if errors.Is(err, ErrFull) {
			break
		}
		if e.needRegion.Pop(); err != nil {
			op.unmappable(err)
			e.end(op)
		}
	}
	if len(e.watched) > 0 {
		for _, p := range e.watched {
			for p.steps.Len() > 0 && e.stage(*p.steps.At(0)) {
				e.handOver(p.steps.Pop())
			}
		}
		for _, p := range e.watched {
			for p.backlog.Len() > 0 && e.start(*p.backlog.At(0)) {
				p.backlog.Pop()
			}
			p.watched = p.steps.Len()+p.backlog.Len() > 0
		}
		e.watched = slices.DeleteFunc(e.watched, func(p *Peer) bool { return !p.watched })
	}
	e.queue.Ring()
}
