package tss

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Elements of GF(2^128) have the coefficient of x^i in bit i.

// hashCycles is the latency of ghash.
const hashCycles = 3

// A batch is up to one block for each lane, to be hashed in one cycle.
type batch struct {
	First  hdl.Bit  // start from zero
	Count  hdl.UInt // the blocks that count, from lane 0 up; the rest are zero
	Blocks hdl.UInt // comes a cycle after the other fields
}

// ghash evaluates the polynomial whose coefficients are the blocks so far, at H. The last block is the constant
// term, so after GCM's lengths and the encrypted first counter block the result is the tag. Powers[i] is H^(i+1).
func ghash(parent *hdl.Module, in hdl.Flow[batch], powers []hdl.UInt) hdl.UInt {
	m := parent.Child("ghash", "ghash", "Horner's rule in GF(2^128), several blocks at a time: for k blocks, "+
		"y = y H^k + x[0] H^(k-1) + ... + x[k-1]. The last block needs no multiplier, so there is one for each lane, "+
		"and only that of y is in a loop.")
	lanes := len(powers)
	valid := hdl.In(m, "batch_valid", in.Valid)
	first, count := hdl.In(m, "first", in.Data.First), hdl.In(m, "count", in.Data.Count)
	blocks := hdl.In(m.Note("A cycle after the rest of the batch."), "blocks", in.Data.Blocks).Split(blockBits)
	factors := []hdl.UInt{hdl.Const(blockBits, 1)}
	for i, power := range powers {
		factors = append(factors, hdl.In(m, fmt.Sprint("h", i+1), power))
	}
	// factor is H^(count-less), for the counts at which that exists.
	factor := func(less int) hdl.UInt {
		options := make([]hdl.UInt, lanes+1)
		for k := range options {
			options[k] = factors[max(0, k-less)]
		}
		return hdl.Pick(count, options)
	}

	scale := hdl.NewFlow(valid, hdl.Mux(first, hdl.Zero(blockBits), factor(0))).Stage(m, "early_scale")
	base := 32
	if lanes == 1 {
		base = 16
	}
	terms := []hdl.UInt{hdl.Capture(m, "last_lane", scale.Valid, blocks[lanes-1])}
	for i, block := range blocks[:lanes-1] {
		h := hdl.Capture(m, fmt.Sprint("factor", i), valid, factor(i+1))
		terms = append(terms, multiplyAdd(m, fmt.Sprint("lane", i), base, scale.Valid, block, h, hdl.Zero(blockBits)))
	}
	scale = scale.Stage(m, "scale")
	y := hdl.Wire(m, "y", hdl.Bits(blockBits))
	hdl.Drive(y, multiplyAdd(m, "loop", base, scale.Valid, y, scale.Data, hdl.Let(m, "terms", sum(terms))))
	return hdl.Out(m, "y", y)
}

// sum adds elements, as a balanced tree.
func sum(terms []hdl.UInt) hdl.UInt {
	if len(terms) == 1 {
		return terms[0]
	}
	return sum(terms[:len(terms)/2]).Xor(sum(terms[len(terms)/2:]))
}

// multiplyAdd is a b + c, as they were when enable last held.
func multiplyAdd(parent *hdl.Module, name string, base int, enable hdl.Bit, a, b, c hdl.UInt) hdl.UInt {
	m := parent.Child(name, "gf128_multiply_add", "a b + c in GCM's field, in one cycle. Bit i is the coefficient of x^i.")
	enable, a, b, c = hdl.In(m, "enable", enable), hdl.In(m, "a", a), hdl.In(m, "b", b), hdl.In(m, "c", c)
	multiply := carryless(m, blockBits, base)
	reduce := m.Func("reduce", "The remainder by x^128 + x^7 + x^2 + x + 1.", func(f *hdl.Module) hdl.UInt {
		product := hdl.Arg(f, "product", hdl.Bits(2*blockBits))
		high := product.From(blockBits)
		// Joined slices simulate much faster than wide shifts.
		overflow := sum([]hdl.UInt{high.From(127).Extend(7), high.From(126).Extend(7), high.From(121)})
		high = hdl.Let(f, "folded", hdl.Cat(high.From(7), high.Low(7).Xor(overflow)))
		times := func(n int) hdl.UInt { return high.Low(blockBits - n).AppendZeros(n) }
		return product.Low(blockBits).Xor(high).Xor(times(1)).Xor(times(2)).Xor(times(7))
	})
	return hdl.Out(m, "result", hdl.Capture(m, "result", enable, reduce.Call(multiply.Call(a, b)).Xor(c)))
}

// carryless declares the product of two polynomials of that many bits. Karatsuba's method stops at base bits:
// going from 32 to 16 saves a fifth of the LUTs, but costs a level of logic and a third of the simulation's speed.
func carryless(m *hdl.Module, width, base int) *hdl.Function {
	name, shape, half := fmt.Sprint("carryless", width), hdl.Bits(width), width/2
	if width == base {
		return m.Func(name, "The product of two polynomials, term by term.", func(f *hdl.Module) hdl.UInt {
			a, b := hdl.Arg(f, "a", shape), hdl.Arg(f, "b", shape)
			terms := make([]hdl.UInt, width)
			for i := range terms {
				terms[i] = hdl.Let(f, fmt.Sprint("term", i), b.And(a.Bit(i).Repeat(width)).Extend(2*width).Shl(i))
			}
			return sum(terms)
		}).Outline()
	}
	halves := carryless(m, half, base)
	return m.Func(name, "The product of two polynomials, from three of half the size.", func(f *hdl.Module) hdl.UInt {
		a, b := hdl.Arg(f, "a", shape), hdl.Arg(f, "b", shape)
		low := hdl.Let(f, "low", halves.Call(a.Low(half), b.Low(half)))
		high := hdl.Let(f, "high", halves.Call(a.From(half), b.From(half)))
		middle := hdl.Let(f, "middle", halves.Call(a.Low(half).Xor(a.From(half)), b.Low(half).Xor(b.From(half))).Xor(low).Xor(high))
		return hdl.Cat(high, low).Xor(hdl.Cat(hdl.Zero(half), middle, hdl.Zero(half)))
	})
}

// reflection declares the conversion of blocks into elements, which is also the way back.
func reflection(m *hdl.Module) func(blocks hdl.UInt) hdl.UInt {
	step := m.Func("reflect", "Reverses the bits of each byte, since GCM puts x^0 in the top bit of the first.", func(f *hdl.Module) hdl.UInt {
		v := hdl.Arg(f, "word", hdl.Bits(64))
		for i, lows := range []uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f} {
			mask := hdl.Const(64, lows)
			v = hdl.Let(f, fmt.Sprint("swapped", 1<<i), v.And(mask).Shl(1<<i).Or(v.Shr(1<<i).And(mask)))
		}
		return v
	})
	return func(blocks hdl.UInt) hdl.UInt {
		words := blocks.Split(64)
		for i, word := range words {
			words[i] = step.Call(word)
		}
		return hdl.Join(words)
	}
}
