package tss

import (
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const halvesDoc = "The product of two polynomials, from three of half the size."

// carryless declares the product of two polynomials of that many bits. Karatsuba's method stops at base bits:
// going from 32 to 16 saves a fifth of the LUTs, but costs a level of logic and a third of the simulation's speed.
func carryless(m *hdl.Module, width, base int) *hdl.Function {
	if width == base {
		return termByTerm(m, width)
	}
	shape, half := hdl.Bits(width), width/2
	halves := carryless(m, half, base)
	return m.Func(fmt.Sprint("carryless", width), halvesDoc, func(f *hdl.Module) hdl.UInt {
		a, b := hdl.Arg(f, "a", shape), hdl.Arg(f, "b", shape)
		low := hdl.Let(f, "low", halves.Call(a.Low(half), b.Low(half)))
		high := hdl.Let(f, "high", halves.Call(a.From(half), b.From(half)))
		return joinHalves(f, low, high, halves.Call(a.Low(half).Xor(a.From(half)), b.Low(half).Xor(b.From(half))))
	})
}

func termByTerm(m *hdl.Module, width int) *hdl.Function {
	// Three terms fill a LUT. Of 16, such groups would save a level of logic, for which the mapper spends a seventh more LUTs.
	group := 1
	if width > 16 {
		group = 3
	}
	return m.Func(fmt.Sprint("carryless", width), "The product of two polynomials, term by term.", func(f *hdl.Module) hdl.UInt {
		a, b := hdl.Arg(f, "a", hdl.Bits(width)), hdl.Arg(f, "b", hdl.Bits(width))
		terms := make([]hdl.UInt, width)
		for i := range terms {
			terms[i] = hdl.Let(f, fmt.Sprint("term", i), b.And(a.Bit(i).Repeat(width)).Extend(2*width).Shl(i))
		}
		var sums []hdl.UInt
		for some := range slices.Chunk(terms, group) {
			sums = append(sums, sum(some))
		}
		return sum(sums)
	}).Outline()
}

// joinHalves is a product, from those of the low halves, the high halves and the halves' sums.
func joinHalves(f *hdl.Module, low, high, ofSums hdl.UInt) hdl.UInt {
	middle, zeros := hdl.Let(f, "middle", ofSums.Xor(low).Xor(high)), hdl.Zero(low.Width()/2)
	return hdl.Cat(high, low).Xor(hdl.Cat(zeros, middle, zeros))
}

// The rest is [carryless] in three steps, so that several products can share the last.

// operands cuts a polynomial into its low half, its high half and their sum, each cut likewise down to base bits.
func operands(m *hdl.Module, name string, v hdl.UInt, base int) []hdl.UInt {
	if v.Width() == base {
		return []hdl.UInt{v}
	}
	low, high := v.Low(v.Width()/2), v.From(v.Width()/2)
	both := hdl.Let(m, name+"_sum", low.Xor(high))
	return slices.Concat(operands(m, name+"_low", low, base), operands(m, name+"_high", high, base), operands(m, name+"_sum", both, base))
}

// products multiplies each polynomial of a by its fellow in b.
func products(m *hdl.Module, a, b []hdl.UInt) []hdl.UInt {
	multiply, parts := termByTerm(m, a[0].Width()), make([]hdl.UInt, len(a))
	for i := range parts {
		parts[i] = multiply.Call(a[i], b[i])
	}
	return parts
}

// joiner declares the product of two polynomials of that many bits, from the [products] of their [operands].
func joiner(m *hdl.Module, width, base int) func(parts []hdl.UInt) hdl.UInt {
	if width == base {
		return func(parts []hdl.UInt) hdl.UInt { return parts[0] }
	}
	shape, smaller := hdl.Bits(width), joiner(m, width/2, base)
	join := m.Func(fmt.Sprint("join", width), halvesDoc, func(f *hdl.Module) hdl.UInt {
		return joinHalves(f, hdl.Arg(f, "low", shape), hdl.Arg(f, "high", shape), hdl.Arg(f, "of_sums", shape))
	})
	return func(parts []hdl.UInt) hdl.UInt {
		n := len(parts) / 3
		return join.Call(smaller(parts[:n]), smaller(parts[n:2*n]), smaller(parts[2*n:]))
	}
}
