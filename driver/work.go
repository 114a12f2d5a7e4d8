package driver

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/uetnic/uetnic/hw/abi"
)

// Sizes of work, in bytes.
const (
	MaxInline  = abi.InlineBytes // outgoing data up to this size travels in the descriptor
	MaxMessage = math.MaxUint32
)

// An Op is what a Work asks for.
type Op = abi.Op

// The operations, as package abi describes them.
const (
	OpWrite             = abi.OpWrite
	OpRead              = abi.OpRead
	OpAtomic            = abi.OpAtomic
	OpFetchAtomic       = abi.OpFetchAtomic
	OpSend              = abi.OpSend
	OpRendezvous        = abi.OpRendezvous
	OpDatagram          = abi.OpDatagram
	OpDeferrable        = abi.OpDeferrable
	OpTaggedSend        = abi.OpTaggedSend
	OpTaggedRendezvous  = abi.OpTaggedRendezvous
	OpTaggedDeferrable  = abi.OpTaggedDeferrable
	OpRestart           = abi.OpRestart
	OpTaggedAtomic      = abi.OpTaggedAtomic
	OpTaggedFetchAtomic = abi.OpTaggedFetchAtomic
	OpNone              = abi.OpNone
)

// A Form is the size of a request's SES header.
type Form = abi.Form

// The forms, as package abi describes them.
const (
	FormStandard = abi.FormStandard
	FormMedium   = abi.FormMedium
	FormSmall    = abi.FormSmall
)

// Work is one operation. The card judges whether its Op, Form and length suit its route.
type Work struct {
	Route  *Route
	Data   []byte  // what goes out, or where a read's data goes
	Memory *Memory // holds Data; not needed for up to MaxInline outgoing bytes, which are copied

	RemoteKey     uint64 // or the tag
	RemoteOffset  uint64
	HeaderData    uint64 // with HasData
	RequestLength uint32 // of an atomic, a rendezvous or OpRestart
	Op            Op     // 0 means OpWrite
	Form          Form
	HasData       bool

	Urgent  bool   // it may have the queue's reserve
	Context uint64 // comes back in the completion
}

// An Outcome is how an operation ended.
type Outcome = abi.Outcome

// The outcomes, as package abi describes them.
const (
	OutcomeOK        = abi.OutcomeOK
	OutcomeRefused   = abi.OutcomeRefused
	OutcomeTimeout   = abi.OutcomeTimeout
	OutcomeRejected  = abi.OutcomeRejected
	OutcomeDMA       = abi.OutcomeDMA
	OutcomeNoPDC     = abi.OutcomeNoPDC
	OutcomeCancelled = abi.OutcomeCancelled
	OutcomeDeferred  = abi.OutcomeDeferred
	OutcomeNoCredit  = abi.OutcomeNoCredit
)

// A Completion ends one Work.
type Completion struct {
	Context uint64
	Value   uint64 // what a fetching atomic found
	Outcome Outcome
	Code    uint8 // the SES return code if refused, the NACK code if rejected
}

// pending is the host's note of an operation in flight.
type pending struct {
	context  uint64
	route    *Route // nil in a free slot
	memory   *Memory
	reserved bool
}

// Post is Stage for each of work in order, and then Ring. It reports how much it
// queued. If that is not all, the error is about the next.
func (q *Queue) Post(work []Work) (int, error) {
	defer q.Ring()
	for n := range work {
		if err := q.Stage(&work[n]); err != nil {
			return n, err
		}
	}
	return len(work), q.Err()
}

// Ring tells the card of the work that has been staged since the last call, if any. A single
// operation on a quiet ring is pushed: it goes with the doorbell, so the card need not read it.
func (q *Queue) Ring() {
	if q.rung != q.posted && q.Err() == nil {
		bell := abi.Doorbell{Posted: uint16(q.posted)}
		if q.posted-q.rung == 1 && q.card.info.CanPush && q.quiet() {
			bell.Pushed, bell.Slot = true, q.push()
		}
		q.rung = q.posted
		var word [4]byte
		bell.Put(word[:])
		q.card.bus.Write32(q.page(), binary.LittleEndian.Uint32(word[:]))
	}
}

// Stage queues w for the next Ring, or returns [ErrAgain] if it only lacks a
// slot. Data that is not inline is the card's until the completion.
func (q *Queue) Stage(w *Work) error {
	op := cmp.Or(w.Op, OpWrite)
	inline, need := len(w.Data) <= MaxInline, DeviceRead
	if op == OpRead {
		inline, need = false, DeviceWrite
	}
	mapped := !inline && len(w.Data) > 0
	switch {
	case q.Err() != nil:
		return q.Err()
	case w.Route == nil || w.Route.queue != q || w.Route.cancelled:
		return errors.New("work needs an open route of its own queue")
	case uint64(len(w.Data)) > MaxMessage:
		return fmt.Errorf("%d bytes are more than the limit of 4 GiB - 1", len(w.Data))
	case mapped && !w.Memory.allows(q.card, w.Data, need):
		return fmt.Errorf("the %d bytes must lie within the registered memory that the work names, and the card must have the right to them", len(w.Data))
	case op <= OpRead && w.RemoteOffset > math.MaxUint64-uint64(len(w.Data)):
		return fmt.Errorf("%d bytes at offset %d end beyond any region", len(w.Data), w.RemoteOffset)
	}
	p := pending{context: w.Context, route: w.Route}
	if !q.shared.Take(&w.Route.account) {
		if !w.Urgent || q.reserve == 0 {
			return ErrAgain
		}
		p.reserved = true
		q.reserve--
	}
	slot := q.free[len(q.free)-1]
	q.free = q.free[:len(q.free)-1]

	b := q.slots[int(slot)*abi.SlotBytes:][:abi.SlotBytes]
	// Here and in Poll, fields are set one by one. Go builds a literal apart and copies it, and that copy waits for the stores.
	var d abi.Work
	d.Op, d.Inline, d.HasData, d.Form, d.Route, d.Length = op, inline, w.HasData, w.Form, uint16(w.Route.index), uint32(len(w.Data))
	d.RemoteOffset, d.RemoteKey, d.HeaderData, d.RequestLength = w.RemoteOffset, w.RemoteKey, w.HeaderData, w.RequestLength
	if mapped {
		d.Address, p.memory = w.Memory.iova(w.Data), w.Memory
		w.Memory.inFlight++
	} else {
		copy(b[abi.SlotBytes-abi.InlineBytes:], w.Data)
	}
	d.Put(b)
	q.pending[slot] = p
	w.Route.inFlight++
	binary.LittleEndian.PutUint16(q.ring[q.position(q.posted)*ringEntryBytes:], slot)
	q.posted++
	return nil
}

func (q *Queue) position(count uint32) int { return int(count) & (len(q.pending) - 1) }

// written returns the completion with that count, or nil if the card has yet to write it.
func (q *Queue) written(count uint32) []byte { return record(q.completions, completionBytes, count) }

// record returns the record with that count from a ring that the card fills, or nil if it has yet to write it.
func record(ring []byte, size int, count uint32) []byte {
	at := int(count) * size
	b := ring[at&(len(ring)-1):][:size]
	// The phase is the last bit. An atomic load keeps later reads behind it.
	var last [4]byte
	binary.NativeEndian.PutUint32(last[:], atomic.LoadUint32((*uint32)(unsafe.Pointer(&b[size-4]))))
	if phase, oddLap := last[3]>>7 == 1, at&len(ring) != 0; phase == oddLap {
		return nil
	}
	return b
}

// A Signal is the byte by which the card shows that it has written the next record of a ring.
// It lies outside the Go heap, so code in another language may watch it until the queue is closed.
type Signal struct {
	Byte *byte
	Idle byte // its top bit until then, 0 or 1
}

// Signals returns those of the next completion and of the next event. The queue must be open.
func (q *Queue) Signals() [2]Signal {
	return [2]Signal{signal(q.completions, completionBytes, q.polled), signal(q.inbox.events, abi.EventBytes, q.inbox.read)}
}

func signal(ring []byte, size int, count uint32) Signal {
	at := int(count) * size
	s := Signal{Byte: &ring[at&(len(ring)-1)+size-1]}
	if at&len(ring) != 0 {
		s.Idle = 1
	}
	return s
}

// Poll fills done with completions, in the order that operations ended, and
// reports how many. It does not wait, and reads no register.
func (q *Queue) Poll(done []Completion) (int, error) {
	if err := q.Err(); err != nil {
		return 0, err
	}
	for n := range done {
		b := q.written(q.polled)
		if b == nil {
			return n, nil
		}
		var c abi.Completion
		c.Get(b)
		if int(c.Slot) >= len(q.pending) || q.pending[c.Slot].route == nil {
			return n, q.card.lose(fmt.Errorf("it completed slot %d of endpoint %d, which has no work in flight", c.Slot, q.index))
		}
		p := &q.pending[c.Slot]
		d := &done[n]
		d.Context, d.Value, d.Code = p.context, c.Value, c.Code
		if d.Outcome = c.Outcome; c.Outcome == abi.OutcomeBadRoute && p.route.cancelled {
			d.Outcome = OutcomeCancelled
		}
		if p.memory != nil {
			p.memory.inFlight--
		}
		if p.route.inFlight--; p.reserved {
			q.reserve++
		} else {
			q.shared.Give(&p.route.account)
		}
		*p = pending{}
		q.free = append(q.free, c.Slot)
		q.polled++
	}
	return len(done), nil
}

// drained reports whether the card has finished all the queue's work, polled or not.
func (q *Queue) drained() bool { return q.InFlight() == 0 || q.written(q.posted-1) != nil }

// ended counts the completions of r's work that wait to be polled.
func (q *Queue) ended(r *Route) (n int) {
	for count := q.polled; count != q.posted && q.written(count) != nil; count++ {
		var c abi.Completion
		if c.Get(q.written(count)); int(c.Slot) < len(q.pending) && q.pending[c.Slot].route == r {
			n++
		}
	}
	return n
}
