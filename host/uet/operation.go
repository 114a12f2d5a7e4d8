package uet

import (
	"cmp"
	"errors"
	"slices"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/wire"
)

// An operation is the host's state of one thing that the caller posted, of a
// peer's write with immediate data, or of a notice. It lives until it is polled.
type operation struct {
	index  uint64 // in Endpoint.operations; the Context of its work
	serial uint64 // rises with each
	live   bool   // it has not ended
	charge charge
	flags  Flags
	plain  bool // it is a plain write, and has met no error
	result Completion

	peer    *Peer // where its work goes; nil for a receive that has none
	work    driver.Work
	inline  [MaxInline]byte
	buffer  buffer
	exposed *driver.Region // the buffer, for the peer to read or to restart into

	started bool   // it has left its peer's backlog, or is about to
	busy    int    // pieces of work that wait for a slot or are in the card
	waiting bool   // for word from the other host
	token   uint32 // what that word must name
	asked   uint64 // the serial of the last inquiry about it

	message *message   // of a receive: what it matched
	parent  *operation // of a notice: the receive that completes once the card has this
	tries   int        // of a notice
	about   *Peer      // of a notice that is an inquiry
	shelf   *shelf     // of a receive with Many, and of each of its messages
}

// A charge says which of an endpoint's limits an operation counts against.
type charge uint8

const (
	chargeDepth   charge = iota
	chargeParked         // it has only been waiting for the other host
	chargeReceive        // MaxReceives
	chargeArrival        // a peer's write with immediate data
	chargeNotice
	charges
)

func (e *Endpoint) newOperation(c charge, kind Kind, flags Flags, context uint64) *operation {
	if len(e.free) == 0 {
		e.grow()
	}
	op := e.free[len(e.free)-1]
	e.free = e.free[:len(e.free)-1]
	e.serial++
	e.charged[c]++
	op.serial, op.live, op.charge, op.flags = e.serial, true, c, flags
	op.result.Kind, op.result.Context = kind, context
	return op
}

func (e *Endpoint) grow() {
	op := &operation{index: uint64(len(e.operations))}
	e.operations, e.free = append(e.operations, op), append(e.free, op)
}

// recharge moves op to another limit, or with charges to none.
func (e *Endpoint) recharge(op *operation, to charge) {
	if e.charged[op.charge]--; op.charge == chargeDepth {
		e.depth.Give(&op.peer.account)
	}
	if op.charge = to; to != charges {
		e.charged[to]++
	}
}

func (e *Endpoint) recycle(op *operation) {
	if op.plain {
		e.recyclePlain(op)
		return
	}
	if e.recharge(op, charges); op.message != nil {
		e.discard(op.message)
	}
	*op = operation{index: op.index}
	e.free = append(e.free, op)
}

// reap takes the card's completions.
func (e *Endpoint) reap() {
	n, _ := e.queue.Poll(e.done) // the queue's Err tells
	if slices.ContainsFunc(e.done[:n], timedOut) {
		left, err := e.Domain().PacketsLeft() // Spent may not look, and the card's nonces can end before the limit
		e.keySpent = left == 0 && err == nil
	}
	for _, c := range e.done[:n] {
		if op := e.operations[c.Context]; op.plain && c.Outcome == driver.OutcomeOK {
			e.endPlain(op)
		} else {
			e.worked(op, c)
		}
	}
}

// worked moves op on after one piece of its work.
func (e *Endpoint) worked(op *operation, c driver.Completion) {
	op.busy--
	code := op.work.Op
	if p := op.peer; code == driver.OpRead && op.message != nil {
		p.pulling, p.pullingBytes = p.pulling-1, p.pullingBytes-len(op.work.Data)
		defer e.pull(p, c.Outcome != driver.OutcomeOK) // behind op's notice; a dead sender fails them all at once
	}
	deferrable := code == driver.OpDeferrable || code == driver.OpTaggedDeferrable
	switch {
	case op.about != nil:
		e.inquired(op, c)
		return
	case op.charge == chargeNotice:
		e.noticed(op, c.Outcome)
		return
	case op.token != 0 && !op.waiting && !deferrable:
		// The other host has answered, so the request arrived, whatever became of its ACK.
	case c.Outcome == driver.OutcomeDeferred && code >= driver.OpSend:
		// The target took none of it: it will ask, or its buffer was empty.
	case c.Outcome != driver.OutcomeOK:
		op.failed(c)
	case code == driver.OpRead:
		op.buffer.put(op.message.pushed(), op.buffer.staged)
	case code == driver.OpFetchAtomic:
		op.result.Value = c.Value
	case deferrable:
		op.waiting = false // the target took it as a plain send
	}
	e.settle(op)
}

// settle ends op if nothing more is to come of it.
func (e *Endpoint) settle(op *operation) {
	switch {
	case op.busy > 0:
	case !op.waiting:
		e.end(op)
	case op.charge == chargeDepth:
		e.recharge(op, chargeParked)
	}
}

// end takes op's memory back from the card, and completes it.
func (e *Endpoint) end(op *operation) {
	if op.flags&Many != 0 && !op.shelf.retire() {
		return
	}
	op.live, op.plain = false, false
	if withdrawn, released := e.withdraw(op), op.buffer.release(); withdrawn != nil || released != nil {
		op.fail(cmp.Or(withdrawn, released), "close the card before the buffer is used again")
	}
	if op.started {
		op.peer.count(op, -1)
	}
	if op.about != nil {
		op.about.inquiries--
	}
	if op.result.Err != nil && !errors.Is(op.result.Err, ErrTruncated) {
		op.result.Length, op.result.Dropped = 0, 0
	}
	switch {
	case op.charge == chargeNotice:
		e.handOver(op)
		e.recycle(op)
	case op.message == nil || !e.tellSender(op):
		e.complete(op)
	}
}

func (e *Endpoint) complete(op *operation) {
	s, part := op.shelf, op.flags&Many == 0
	if op.flags&(Silent|Inject) != 0 && op.result.Err == nil {
		e.recycle(op)
	} else {
		e.ready.Push(op)
	}
	if s != nil && part {
		e.filled(s)
	}
}

// cancel ends an operation that the card does not have, and that is in no queue.
func (e *Endpoint) cancel(op *operation, why string) {
	op.fail(ErrCancelled, why)
	e.end(op)
}

// refused fails op with the word of the other host.
func (op *operation) refused(code wire.ReturnCode) {
	op.failed(driver.Completion{Outcome: driver.OutcomeRefused, Code: uint8(code)})
}
