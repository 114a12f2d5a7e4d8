package uet

import "github.com/uetnic/uetnic/driver"

// A plain write is the usual one: its data is inline or registered, and it goes to the card at once. It takes a short way in
// and, if it succeeds, out, which touches little of its operation. Any other write, and any error, takes the general way.

// writePlain reports whether it has posted w. If not, it has changed nothing.
func (e *Endpoint) writePlain(w *Write) bool {
	p, size := w.To, len(w.Data)
	if p == nil || p.endpoint != e || p.closed || p.mode == UUD || p.backlog.Len() > 0 || p.mode == ROD && p.fetching > 0 ||
		w.Flags&^(Silent|Inject) != 0 || len(w.List) > 0 {
		return false
	}
	var work driver.Work
	var from *Region
	if size > MaxInline {
		if from = w.From; from == nil || from.endpoint == nil || from.endpoint.card != e.card || w.Flags&Inject != 0 {
			return false
		}
		work.Memory = from.memory
	}
	if !e.depth.Take(&p.account) {
		return false
	}
	op := e.newOperation(chargeDepth, KindWrite, w.Flags, w.Context)
	op.plain, op.peer, op.result.Length, op.work.Op = true, p, size, driver.OpWrite
	work.Route, work.Data, work.RemoteKey, work.RemoteOffset, work.Context = p.route, w.Data, uint64(w.Key), w.Offset, op.index
	work.Form = p.form(size, w.Key.optimized(), &work)
	if e.queue.Stage(&work) != nil { // it checks the size, the offset and the region's bounds
		e.recyclePlain(op)
		return false
	}
	op.started, op.busy = true, 1
	p.open++
	if from != nil {
		op.buffer.region = from
		from.uses++
	}
	return true
}

// endPlain ends a plain write that has succeeded.
func (e *Endpoint) endPlain(op *operation) {
	op.live, op.started, op.busy = false, false, 0
	op.peer.open--
	if from := op.buffer.region; from != nil {
		from.uses--
		op.buffer.region = nil
	}
	e.complete(op)
}

// recyclePlain clears what writePlain and endPlain have left set, but for what newOperation sets anew.
func (e *Endpoint) recyclePlain(op *operation) {
	e.charged[chargeDepth]--
	e.depth.Give(&op.peer.account)
	op.live, op.plain, op.peer, op.result.Length, op.work.Op = false, false, nil, 0, 0
	e.free = append(e.free, op)
}
