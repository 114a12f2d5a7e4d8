package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// operandBytes is the room of each of the two operands of a compare-and-swap. The element is at its end.
const operandBytes = 16

// An element is the word of an atomic on a region, and what is to be done with it.
type element struct {
	WrongOpcode, WrongType, WrongSize hdl.Bit
	Kind                              AtomicKind
	Compare, Operand                  hdl.UInt `doc:"0 where the operation has none."`
}

func (e element) bytes() hdl.UInt { return elementBytes(e.Kind.Wide) }

func elementBytes(wide hdl.Bit) hdl.UInt {
	return hdl.Mux(wide, hdl.Const(arch.LengthBits, 8), hdl.Const(arch.LengthBits, 4))
}

// readOperands finds the element of an atomic in the first step. For any other request it holds anything.
func readOperands(parent *hdl.Module, p arch.Params, at steps, c claim) element {
	if !p.Atomics {
		return hdl.ZeroOf(element{Kind: AtomicShape().Kind, Compare: hdl.Bits(64), Operand: hdl.Bits(64)})
	}
	m := parent.Child("operands", "ses_operands", "Checks the operation, type and size of an atomic on a region, and "+
		"turns its operands into numbers. The card serves one integer of 32 or 64 bits.")
	at, c = hdl.In(m, "at", at), hdl.In(m, "claim", c)
	extensionBytes := hdl.SizeOf[wire.AtomicExtension]()
	extension, operands := hdl.Parse[wire.AtomicExtension](m, "extension", c.Tail), c.Tail.From(8*extensionBytes)
	opcode := extension.Get("AtomicOpcode")
	is := func(opcodes ...wire.AtomicOpcode) hdl.Bit { return among("SesAmoOp", opcode, opcodes...) }
	of := func(types ...wire.AtomicDatatype) hdl.Bit {
		return among("SesAmoType", extension.Get("AtomicDatatype"), types...)
	}

	wide := hdl.Let(m, "wide", of(wire.DatatypeInt64, wire.DatatypeUint64))
	compares, reads := hdl.Let(m, "compares", is(wire.AtomicCSwap)), hdl.Let(m, "only_reads", is(wire.AtomicRead))
	served := compares.Or(reads, is(wire.AtomicMin, wire.AtomicMax, wire.AtomicSum, wire.AtomicBOr, wire.AtomicBAnd, wire.AtomicBXor, wire.AtomicWrite))

	extended := hdl.Let(m, "has_extension", arch.InRange(c.Payload, extensionBytes).Not())
	sized := func(requested, present int) hdl.Bit {
		return c.Summary.RequestLength.Is(requested).And(c.Payload.Is(extensionBytes + present))
	}
	single := func(bytes int) hdl.Bit { return sized(bytes, bytes).Or(reads.And(sized(bytes, 0).Or(sized(0, 0)))) }
	fits := hdl.If(compares, sized(2*operandBytes, 2*operandBytes)).ElseIf(wide, single(8)).Else(single(4))

	// number is the element that ends where end says, for each size.
	number := func(end func(bytes int) int) hdl.UInt {
		ofSize := func(bytes int) hdl.UInt { return operands.Field(8*(end(bytes)-bytes), 8*bytes).SwapBytes().Extend(64) }
		return hdl.Mux(wide, ofSize(8), ofSize(4))
	}
	padded := func(n int) hdl.UInt { return number(func(int) int { return n * operandBytes }) }
	return hdl.Out(m, "element", hdl.Capture(m, "element", at.First.And(c.atomic()), element{
		WrongOpcode: extended.And(served.Not()),
		WrongType:   extended.And(wide.Or(of(wire.DatatypeInt32, wire.DatatypeUint32)).Not()),
		WrongSize:   fits.And(c.whole()).Not(),
		Kind:        AtomicKind{Opcode: opcode.Low(5), Wide: wide, Signed: of(wire.DatatypeInt32, wire.DatatypeInt64)},
		Compare:     hdl.Only(compares, padded(1)),
		Operand:     hdl.Mux(compares, padded(2), hdl.Only(reads.Not(), number(func(bytes int) int { return bytes }))),
	}))
}
