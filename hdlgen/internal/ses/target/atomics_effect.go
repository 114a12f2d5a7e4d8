package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// An atomicEffect is what an atomic does to its element.
type atomicEffect struct {
	Writes hdl.Bit
	Value  hdl.UInt `doc:"Above a narrow element it holds anything."`
}

// effectOfAtomic applies an atomic to the old value of its element.
func effectOfAtomic(a Atomic, old hdl.UInt) atomicEffect {
	is := func(name string, op wire.AtomicOpcode) hdl.Bit {
		return a.Kind.Opcode.Eq(hdl.Named("AtomicKind"+name, a.Kind.Opcode.Width(), op))
	}
	// With their sign bits flipped, signed numbers compare as unsigned ones do.
	rest := hdl.Zero(atomicHalfBits - 1)
	sign := hdl.Cat(a.Kind.Signed.And(a.Kind.Wide), rest, a.Kind.Signed.And(a.Kind.Wide.Not()), rest)
	offered, present := a.Operand.Xor(sign), old.Xor(sign)

	sum, or, and, xor := is("Sum", wire.AtomicSum), is("Or", wire.AtomicBOr), is("And", wire.AtomicBAnd), is("Xor", wire.AtomicBXor)
	return atomicEffect{
		Writes: sum.Or(or, and, xor, is("Write", wire.AtomicWrite),
			is("Min", wire.AtomicMin).And(offered.Lt(present)),
			is("Max", wire.AtomicMax).And(offered.Gt(present)),
			is("CompareSwap", wire.AtomicCSwap).And(old.Eq(a.Compare))),
		Value: hdl.If(sum, old.Add(a.Operand)).ElseIf(or, old.Or(a.Operand)).ElseIf(and, old.And(a.Operand)).
			ElseIf(xor, old.Xor(a.Operand)).Else(a.Operand),
	}
}
