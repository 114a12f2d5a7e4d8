package engine

import (
	"encoding/binary"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// A Class is one of libfabric's three families of atomic calls.
type Class uint8

// The classes.
const (
	Base Class = iota
	Fetching
	Comparing
)

// An AtomicRequest is one call of an atomic on an array. Its List has the operands.
type AtomicRequest struct {
	Request
	Class             Class
	Op, Type          uint32 // enum fi_op and enum fi_datatype
	Elements          int
	Compares, Results List
}

// Those enums, by value. An atomicOp or atomicType without card is one that the card lacks.
var (
	atomicOps = []atomicOp{
		{"MIN", uet.Min, true}, {"MAX", uet.Max, true}, {"SUM", uet.Sum, true}, {name: "PROD"}, {name: "LOR"}, {name: "LAND"},
		{"BOR", uet.Or, true}, {"BAND", uet.And, true}, {name: "LXOR"}, {"BXOR", uet.Xor, true},
		{"ATOMIC_READ", uet.Load, true}, {"ATOMIC_WRITE", uet.Swap, true}, {"CSWAP", uet.CompareSwap, true},
		{name: "CSWAP_NE"}, {name: "CSWAP_LE"}, {name: "CSWAP_LT"}, {name: "CSWAP_GE"}, {name: "CSWAP_GT"}, {name: "MSWAP"},
	}
	atomicTypes = []atomicType{
		{name: "INT8"}, {name: "UINT8"}, {name: "INT16"}, {name: "UINT16"},
		{"INT32", uet.Int32, 4}, {"UINT32", uet.Uint32, 4}, {"INT64", uet.Int64, 8}, {"UINT64", uet.Uint64, 8},
		{name: "FLOAT"}, {name: "DOUBLE"}, {name: "FLOAT_COMPLEX"}, {name: "DOUBLE_COMPLEX"},
		{name: "LONG_DOUBLE"}, {name: "LONG_DOUBLE_COMPLEX"}, {name: "INT128"}, {name: "UINT128"},
	}
)

type atomicOp struct {
	name string
	card uet.AtomicOp
	had  bool
}

type atomicType struct {
	name string
	card uet.AtomicType
	size int // 0 if the card lacks it
}

func lookUp(op, typ uint32) (atomicOp, atomicType) {
	o, t := atomicOp{name: "UNKNOWN"}, atomicType{name: "UNKNOWN"}
	if int(op) < len(atomicOps) {
		o = atomicOps[op]
	}
	if int(typ) < len(atomicTypes) {
		t = atomicTypes[typ]
	}
	return o, t
}

func (c Class) flags() uet.Flags {
	if c == Base {
		return 0
	}
	return uet.Fetch
}

// QueryAtomic returns the size of an element if the card has the atomic, and otherwise an error that names it.
func (d *Domain) QueryAtomic(class Class, op, typ uint32) (size int, err error) {
	o, t := lookUp(op, typ)
	why := "the card has MIN, MAX, SUM, BOR, BAND, BXOR, ATOMIC_READ, ATOMIC_WRITE and CSWAP, on integers of 32 and 64 bits"
	switch {
	case !o.had || t.size == 0:
	case (class == Comparing) != (o.card == uet.CompareSwap), class == Base && o.card == uet.Load:
		why = "it needs another of fi_atomic, fi_fetch_atomic and fi_compare_atomic"
	case d.card.QueryAtomic(o.card, t.card, class.flags()) != nil: // that reads only what never changes
		why = "this card was generated without atomics"
	default:
		return t.size, nil
	}
	return 0, fi.EOPNOTSUPP.Errorf("FI_%s on FI_%s is not supported: %s", o.name, t.name, why)
}

// TakesOperands reports whether an atomic reads the program's buffer.
func TakesOperands(op uint32) bool {
	o, _ := lookUp(op, 0)
	return !o.had || o.card != uet.Load
}

// An element is one integer of an atomic's array. Each is an operation of its own to the card.
type element struct {
	operand, compare             uint64
	operandAt, compareAt, result []byte // the program's memory
}

func (el *element) load() { el.operand, el.compare = valueOf(el.operandAt), valueOf(el.compareAt) }

func (el *element) found(value uint64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], value)
	copy(el.result, b[:])
}

// element returns the bytes of one element, or nil if there are not so many.
func (l *List) element(i, size int) []byte {
	at := i * size
	for _, piece := range l.Pieces[:l.Count] {
		if at < len(piece) {
			return piece[at:][:size]
		}
		at -= len(piece)
	}
	return nil
}

func valueOf(element []byte) uint64 {
	var b [8]byte
	copy(b[:], element)
	return binary.LittleEndian.Uint64(b[:])
}

// Atomic posts an atomic. It has one completion.
func (e *Endpoint) Atomic(r *AtomicRequest) (err error) {
	e.dev.enter()
	defer e.dev.leave(&err)
	size, err := e.domain.QueryAtomic(r.Class, r.Op, r.Type)
	if err != nil {
		return err
	}
	o, t := lookUp(r.Op, r.Type)
	switch bytes := r.Elements * size; {
	case r.Elements > fi.AtomicCount:
		return fi.EMSGSIZE.Errorf("FI_%s on FI_%s: %d elements are more than the limit of %d", o.name, t.name, r.Elements, fi.AtomicCount)
	case r.Offset%uint64(size) != 0:
		return fi.EINVAL.Errorf("FI_%s on FI_%s: the offset %d is not a multiple of %d", o.name, t.name, r.Offset, size)
	case r.Offset+uint64(bytes) < r.Offset:
		return fi.EINVAL.Errorf("FI_%s on FI_%s: the offset %d is beyond any region", o.name, t.name, r.Offset)
	case r.Class != Base && r.Results.size() < bytes, r.Class == Comparing && r.Compares.size() < bytes:
		return fi.EINVAL.Errorf("FI_%s on FI_%s: there are fewer results or compares than the %d elements", o.name, t.name, r.Elements)
	}
	if r.Kind = fi.Atomic | fi.Read; r.Class == Base {
		r.Kind = fi.Atomic | fi.Write
	}
	op, err := e.accept(&r.Request)
	if err != nil {
		return err
	}
	op.size, op.atomic = size, uet.Atomic{Op: o.card, Type: t.card, Key: uet.Key(r.Key), Flags: r.Class.flags()}
	for i := range r.Elements {
		el := element{operandAt: r.element(i, size), compareAt: r.Compares.element(i, size), result: r.Results.element(i, size)}
		el.load()
		op.elements = append(op.elements, el)
	}
	e.submit(op)
	return nil
}

func (e *Endpoint) startAtomic(op *operation, to *uet.Peer) error {
	for ; op.next < len(op.elements); op.next++ {
		a, el := op.atomic, &op.elements[op.next]
		if op.late() {
			el.load()
		}
		a.To, a.Operand, a.Compare = to, el.operand, el.compare
		a.Offset, a.Context = op.Offset+uint64(op.next*op.size), uint64(op.next)<<32|op.index
		if _, err := e.uet.Atomic(a); err != nil {
			return err
		}
		e.count(op, 1)
	}
	return nil
}
