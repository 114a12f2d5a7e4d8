package tss

import (
	"fmt"
	"slices"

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
	last := hdl.Capture(m, "last_lane", scale.Valid, blocks[lanes-1])
	var others []hdl.UInt
	for i, block := range blocks[:lanes-1] {
		h := hdl.Capture(m, fmt.Sprint("factor", i), valid, factor(i+1))
		others = append(others, laneProducts(m, fmt.Sprint("lane", i), base, scale.Valid, block, h))
	}
	scale = scale.Stage(m, "scale")
	y := hdl.Wire(m, "y", hdl.Bits(blockBits))
	hdl.Drive(y, multiplyAdd(m, base, scale.Valid, y, scale.Data, last, sumGroups(m, others)))
	return hdl.Out(m, "y", y)
}

// sum adds elements, as a balanced tree.
func sum(terms []hdl.UInt) hdl.UInt {
	if len(terms) == 1 {
		return terms[0]
	}
	return sum(terms[:len(terms)/2]).Xor(sum(terms[len(terms)/2:]))
}

// sumGroups leaves no more terms than one LUT can add. Each group is a module, since in a larger one
// the mapper chains the sums, and the loop's multiplier leaves room for only two levels before it.
func sumGroups(parent *hdl.Module, terms []hdl.UInt) (sums []hdl.UInt) {
	const size = 5
	if len(terms) <= size {
		return terms
	}
	for group := range slices.Chunk(terms, size) {
		m := parent.Child(fmt.Sprint("sum", len(sums)), "gf128_sum", "The sum of a few lanes' products.")
		var inputs []hdl.UInt
		for i, term := range group {
			inputs = append(inputs, hdl.In(m, fmt.Sprint("term", i), term))
		}
		sums = append(sums, hdl.Out(m, "sum", sum(inputs)))
	}
	return sums
}

// multiplyAdd is a b + c, and the products whose parts are in others, as they were when enable last held.
// Joining parts and reducing are linear, so they are done once, for the sum.
func multiplyAdd(parent *hdl.Module, base int, enable hdl.Bit, a, b, c hdl.UInt, others []hdl.UInt) hdl.UInt {
	m := parent.Child("loop", "gf128_multiply_add", "a b + c in GCM's field, in one cycle. Bit i is the coefficient of x^i.")
	enable, a, b, c = hdl.In(m, "enable", enable), hdl.In(m, "a", a), hdl.In(m, "b", b), hdl.In(m, "c", c)
	var product hdl.UInt
	if len(others) == 0 {
		product = carryless(m, blockBits, base).Call(a, b)
	} else {
		parts := products(m, operands(m, "a", a, base), operands(m, "b", b, base))
		more := hdl.In(m.Note("More to add, as the small products of Karatsuba's method."), "parts", sum(others))
		for i, part := range more.Split(2 * base) {
			parts[i] = parts[i].Xor(part)
		}
		product = joiner(m, blockBits, base)(parts)
	}
	reduce := m.Func("reduce", "The remainder by x^128 + x^7 + x^2 + x + 1.", func(f *hdl.Module) hdl.UInt {
		product := hdl.Arg(f, "product", hdl.Bits(2*blockBits))
		high := product.From(blockBits)
		// Joined slices simulate much faster than wide shifts.
		overflow := sum([]hdl.UInt{high.From(127).Extend(7), high.From(126).Extend(7), high.From(121)})
		high = hdl.Let(f, "folded", hdl.Cat(high.From(7), high.Low(7).Xor(overflow)))
		times := func(n int) hdl.UInt { return high.Low(blockBits - n).AppendZeros(n) }
		return product.Low(blockBits).Xor(high).Xor(times(1)).Xor(times(2)).Xor(times(7))
	})
	return hdl.Out(m, "result", hdl.Capture(m, "result", enable, reduce.Call(product).Xor(c)))
}

// laneProducts is the parts of a b, side by side, as they were when enable last held. The sums
// among the operands stay outside the module, so that a LUT mapper cannot copy them into each product.
func laneProducts(parent *hdl.Module, name string, base int, enable hdl.Bit, a, b hdl.UInt) hdl.UInt {
	m := parent.Child(name, "gf128_products", "The small products of Karatsuba's method, side by side.")
	cut := func(port string, v hdl.UInt) []hdl.UInt {
		return hdl.In(m, port, hdl.Join(operands(parent, name+"_"+port, v, base))).Split(base)
	}
	enable = hdl.In(m, "enable", enable)
	return hdl.Out(m, "parts", hdl.Capture(m, "parts", enable, hdl.Join(products(m, cut("a", a), cut("b", b)))))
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
