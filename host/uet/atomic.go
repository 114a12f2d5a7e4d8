package uet

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/amo"
	"github.com/uetnic/uetnic/wire"
)

// An AtomicOp is what an [Atomic] does. Package wire names more than the card supports.
type AtomicOp = wire.AtomicOpcode

// The supported operations.
const (
	Min         = wire.AtomicMin
	Max         = wire.AtomicMax
	Sum         = wire.AtomicSum // wraps
	Or          = wire.AtomicBOr
	And         = wire.AtomicBAnd
	Xor         = wire.AtomicBXor
	Load        = wire.AtomicRead // changes nothing; it needs Fetch
	Swap        = wire.AtomicWrite
	CompareSwap = wire.AtomicCSwap // stores Operand if it finds Compare
)

// An AtomicType is the element that an [Atomic] works on. Package wire names more than the card supports.
type AtomicType = wire.AtomicDatatype

// The supported types.
const (
	Int32  = wire.DatatypeInt32
	Uint32 = wire.DatatypeUint32
	Int64  = wire.DatatypeInt64
	Uint64 = wire.DatatypeUint64
)

// QueryAtomic returns nil if this card can send the atomic, and otherwise an
// error that wraps [ErrUnsupported]. Of the flags, Fetch and Tagged count.
func (c *Card) QueryAtomic(op AtomicOp, typ AtomicType, flags Flags) error {
	var why string
	switch code := (amo.Request{Op: op, Type: typ}).Check(); {
	case flags&Tagged == 0 && !c.info.CanAtomics, flags&Tagged != 0 && !c.info.CanSend:
		why = "this card has no such atomics"
	case code == wire.RCAMOUnsupportedOp:
		why = "the card has MIN, MAX, SUM, BOR, BAND, BXOR, READ, WRITE and CSWAP"
	case code != wire.RCOK:
		why = "the card has only integers of 32 and 64 bits"
	case op == Load && flags&Fetch == 0:
		why = "it does nothing without Fetch"
	default:
		return nil
	}
	return fmt.Errorf("%v on %v: %w: %s", op, typ, ErrUnsupported, why)
}

// Atomic posts atomics, as [Endpoint.Write] does writes. Each acts exactly once.
// A tagged one completes once the target's host has applied it, so both sides must poll.
func (e *Endpoint) Atomic(atomics ...Atomic) (int, error) {
	return e.post(KindAtomic, len(atomics), func(i int) error { return e.atomic(&atomics[i]) })
}

func (e *Endpoint) atomic(a *Atomic) error {
	r := amo.Request{Op: a.Op, Type: a.Type, Operand: a.Operand, Compare: a.Compare}
	tagged := a.Flags&Tagged != 0
	switch err := e.card.QueryAtomic(a.Op, a.Type, a.Flags); {
	case err != nil:
		return err
	case a.Offset%uint64(r.Size()) != 0:
		return fmt.Errorf("%v on %v: %w: the offset %d is not aligned to %d bytes", a.Op, a.Type, ErrUnsupported, a.Offset, r.Size())
	case tagged && a.Offset > math.MaxUint32:
		return fmt.Errorf("%v on %v: the offset %d is beyond the 4 GiB that a tagged atomic reaches", a.Op, a.Type, a.Offset)
	case tagged && a.To != nil && a.To.absolute:
		return fmt.Errorf("%v on %v: %w: a service cannot answer a tagged atomic", a.Op, a.Type, ErrUnsupported)
	}
	op, err := e.accept(&request{kind: KindAtomic, peer: a.To, flags: a.Flags, context: a.Context, offset: a.Offset})
	if err != nil {
		return err
	}
	w := &op.work
	w.Op, w.RemoteKey = op.choose(driver.OpAtomic, driver.OpTaggedAtomic), uint64(a.Key)
	if a.Flags&Fetch != 0 {
		w.Op = op.choose(driver.OpFetchAtomic, driver.OpTaggedFetchAtomic)
	}
	if tagged {
		w.RemoteKey = a.Tag
	}
	w.Data = r.Append(op.inline[:0])
	w.RequestLength, op.result.Length = uint32(len(w.Data)-amo.HeaderBytes), r.Size()
	op.compact(!tagged && a.Key.optimized())
	e.submit(op)
	return nil
}

// applyAtomic applies a tagged atomic to the receive that it matched.
func (e *Endpoint) applyAtomic(op *operation) {
	m := op.message
	switch size := m.atomic.Size(); {
	case m.token != 0 && !e.findSender(op):
	case m.offset+uint64(size) > uint64(op.buffer.size):
		op.result.Length, op.result.Dropped, m.status = 0, size, wire.RCBadAddr
		op.fail(ErrTruncated, fmt.Sprintf("it is %v on %v at offset %d", m.atomic.Op, m.atomic.Type, m.offset))
	default:
		var element [8]byte
		op.buffer.get(int(m.offset), element[:size])
		m.found = binary.LittleEndian.Uint64(element[:])
		binary.LittleEndian.PutUint64(element[:], m.atomic.Apply(m.found))
		op.buffer.put(int(m.offset), element[:size])
		op.result.Length = size
	}
	e.end(op)
}
