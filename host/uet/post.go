package uet

import (
	"errors"
	"fmt"
	"math"

	"github.com/uetnic/uetnic/driver"
)

// Write posts writes with one doorbell and reports how many. If that is not all,
// the error is about the next one; [ErrAgain] means only that it must wait for a poll.
//
// Each write posted ends once. Over RUD, writes arrive and complete in any
// order. Data longer than MaxInline must not change until its completion.
func (e *Endpoint) Write(writes ...Write) (int, error) {
	return e.post(KindWrite, len(writes), func(i int) error { return e.write(&writes[i]) })
}

// Read posts reads, as [Endpoint.Write] does writes. Data belongs to the card until the completion.
func (e *Endpoint) Read(reads ...Read) (int, error) {
	return e.post(KindRead, len(reads), func(i int) error { return e.read(&reads[i]) })
}

// Send posts sends, as [Endpoint.Write] does writes. Those to one Peer match in the order posted.
//
// A send of up to the EagerLimit completes once the target's card has it. A
// longer one completes once a Receive has taken it, so both sides must poll.
// While it waits for that, it does not count against the Depth.
func (e *Endpoint) Send(sends ...Send) (int, error) {
	return e.post(KindSend, len(sends), func(i int) error { return e.send(&sends[i]) })
}

// NoOp posts no-ops, as [Endpoint.Write] does writes.
func (e *Endpoint) NoOp(noOps ...NoOp) (int, error) {
	return e.post(KindNoOp, len(noOps), func(i int) error { return e.noOp(&noOps[i]) })
}

func (e *Endpoint) post(kind Kind, count int, one func(i int) error) (int, error) {
	if err := e.err(); err != nil {
		return 0, err
	}
	defer e.pump()
	for n := range count {
		switch err := one(n); {
		case err == nil:
		case errors.Is(err, ErrAgain):
			return n, err
		default:
			return n, fmt.Errorf("post the %v: %w", kind, err)
		}
	}
	return count, nil
}

// A request is what the operations that go to a peer have in common.
type request struct {
	kind    Kind
	peer    *Peer
	flags   Flags
	context uint64
	data    []byte
	list    [][]byte
	region  *Region
	offset  uint64
}

// What each kind of operation allows.
var (
	allowedFlags = [...]Flags{
		KindWrite:   Fence | Silent | Inject | WithImmediate,
		KindRead:    Fence | Silent,
		KindSend:    Fence | Silent | Inject | WithImmediate | Tagged,
		KindAtomic:  Fence | Silent | Tagged | Fetch,
		KindNoOp:    Fence | Silent,
		KindReceive: Silent | Tagged | FromRank | Many,
	}
	errRUDI = fmt.Errorf("%w: RUDI carries only reads, and writes without immediate data", ErrUnsupported)
	errUUD  = fmt.Errorf("%w: UUD carries only untagged sends", ErrUnsupported)
)

func checkFlags(kind Kind, flags Flags) error {
	if extra := flags &^ allowedFlags[kind]; extra != 0 {
		return fmt.Errorf("it does not take the flags %#x", uint8(extra))
	}
	return nil
}

func (e *Endpoint) check(r *request, size int) error {
	p, info := r.peer, &e.card.info
	switch {
	case p == nil || p.endpoint != e || p.closed:
		return errors.New("it needs an open peer of its own endpoint")
	case uint64(size) > MaxMessage:
		return fmt.Errorf("its %d bytes are more than the limit of 4 GiB - 1", size)
	case r.offset > math.MaxUint64-uint64(size):
		return fmt.Errorf("its %d bytes at offset %d end beyond any region", size, r.offset)
	case r.flags&Inject != 0 && size > MaxInline:
		return fmt.Errorf("it injects %d bytes, and the limit is %d", size, MaxInline)
	case p.mode == RUDI && (r.kind > KindRead || r.flags&WithImmediate != 0):
		return errRUDI
	case p.mode == UUD && (r.kind != KindSend || r.flags&Tagged != 0):
		return errUUD
	case p.mode == UUD && size > e.mtu:
		return fmt.Errorf("a datagram of %d bytes is longer than the MTU of %d", size, e.mtu)
	case r.kind == KindRead && !info.CanRead:
		return fmt.Errorf("%w: this card has no reads", ErrUnsupported)
	case (r.kind == KindSend || r.flags&WithImmediate != 0) && !info.CanSend:
		return fmt.Errorf("%w: this card has no sends or immediate data", ErrUnsupported)
	}
	return checkFlags(r.kind, r.flags)
}

// accept checks r and finds room for it. The caller fills in the work, and submits it.
func (e *Endpoint) accept(r *request) (*operation, error) {
	var b buffer
	err := b.set(r.data, r.list)
	if err == nil {
		err = e.check(r, b.size)
	}
	if err != nil {
		return nil, err
	}
	inline := r.kind != KindRead && b.size <= MaxInline
	if r.kind == KindRead {
		err = b.within(e.card, r.region, driver.DeviceWrite)
	} else if !inline {
		err = b.within(e.card, r.region, driver.DeviceRead)
	}
	if err != nil {
		return nil, err
	}
	waits := r.kind == KindAtomic && r.flags&Tagged != 0 ||
		r.kind == KindSend && !inline && b.size > e.cfg.EagerLimit && r.peer.mode != UUD && !r.peer.absolute
	if waits && e.charged[chargeParked] >= maxParked || !e.depth.Take(&r.peer.account) {
		return nil, ErrAgain
	}
	op := e.newOperation(chargeDepth, r.kind, r.flags, r.context)
	op.peer, op.waiting, op.result.Length = r.peer, waits, b.size
	op.work.RemoteOffset, op.work.HasData = r.offset, r.flags&WithImmediate != 0
	if inline {
		op.work.Data = op.inline[:b.size]
		b.get(0, op.work.Data)
	} else {
		op.hold(&b)
	}
	return op, nil
}

func (op *operation) hold(b *buffer) {
	op.buffer.data, op.buffer.list, op.buffer.size, op.buffer.region = b.data, b.list, b.size, b.region
	if b.region != nil {
		b.region.uses++
	}
}

// form chooses the smallest header that holds all of w. A small one has only a region's index and an offset.
func (p *Peer) form(size int, small bool, w *driver.Work) driver.Form {
	switch {
	case !p.compact || size > p.endpoint.mtu || w.HasData && w.RemoteOffset != 0:
		return driver.FormStandard
	case small && !w.HasData:
		return driver.FormSmall
	}
	return driver.FormMedium
}

func (op *operation) compact(small bool) {
	op.work.Form = op.peer.form(op.result.Length, small, &op.work)
}

func (e *Endpoint) write(w *Write) error {
	if e.writePlain(w) {
		return nil
	}
	op, err := e.accept(&request{KindWrite, w.To, w.Flags, w.Context, w.Data, w.List, w.From, w.Offset})
	if err != nil {
		return err
	}
	op.work.Op, op.work.RemoteKey, op.work.HeaderData = driver.OpWrite, uint64(w.Key), w.Immediate
	op.compact(w.Key.optimized())
	e.submit(op)
	return nil
}

func (e *Endpoint) read(r *Read) error {
	op, err := e.accept(&request{KindRead, r.From, r.Flags, r.Context, r.Data, r.List, r.Into, r.Offset})
	if err != nil {
		return err
	}
	op.work.Op, op.work.RemoteKey = driver.OpRead, uint64(r.Key)
	e.submit(op)
	return nil
}

func (e *Endpoint) send(s *Send) error {
	op, err := e.accept(&request{KindSend, s.To, s.Flags, s.Context, s.Data, s.List, s.From, 0})
	if err != nil {
		return err
	}
	op.work.Op, op.work.HeaderData = op.choose(driver.OpSend, driver.OpTaggedSend), s.Immediate
	if s.Flags&Tagged != 0 {
		op.work.RemoteKey = s.Tag
	}
	if s.To.mode == UUD {
		op.work.Op = driver.OpDatagram
	}
	if !op.waiting {
		op.compact(false)
	}
	e.submit(op)
	return nil
}

// choose returns the form of an opcode that suits op.
func (op *operation) choose(untagged, tagged driver.Op) driver.Op {
	if op.flags&Tagged != 0 {
		return tagged
	}
	return untagged
}

func (e *Endpoint) noOp(n *NoOp) error {
	op, err := e.accept(&request{kind: KindNoOp, peer: n.To, flags: n.Flags, context: n.Context})
	if err != nil {
		return err
	}
	op.work.Op = driver.OpNone
	op.compact(true)
	e.submit(op)
	return nil
}
