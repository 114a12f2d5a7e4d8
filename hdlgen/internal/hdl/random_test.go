package hdl_test

import (
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A term is a piece of hardware together with its meaning, which owes nothing to package hdl.
type term struct {
	hdl.UInt
	value func() *big.Int
}

func number(v uint64) *big.Int { return new(big.Int).SetUint64(v) }

func mask(width int) *big.Int {
	return new(big.Int).Sub(new(big.Int).Lsh(number(1), uint(width)), number(1))
}

func bitsOf(v *big.Int, lo, width int) *big.Int {
	shifted := new(big.Int).Rsh(v, uint(lo))
	return shifted.And(shifted, mask(width))
}

// means wraps value to the width of u.
func means(u hdl.UInt, value func() *big.Int) term {
	return term{u, func() *big.Int { return bitsOf(value(), 0, u.Width()) }}
}

func truth(b hdl.Bit, holds func() bool) term {
	return term{b.UInt(1), func() *big.Int {
		if holds() {
			return number(1)
		}
		return number(0)
	}}
}

func (t term) holds() bool { return t.value().Sign() != 0 }

func (t term) field(lo, width int) term {
	return term{t.Field(lo, width), func() *big.Int { return bitsOf(t.value(), lo, width) }}
}

// joined is the value of terms side by side, the first highest.
func joined(parts ...term) func() *big.Int {
	return func() *big.Int {
		v := new(big.Int)
		for _, p := range parts {
			v.Or(v.Lsh(v, uint(p.Width())), p.value())
		}
		return v
	}
}

func either(sel, a, b term) func() *big.Int {
	return func() *big.Int {
		if sel.holds() {
			return a.value()
		}
		return b.value()
	}
}

// randomBits favours the values at which carries, comparisons and the DSL's folding change.
func randomBits(r *rand.Rand, width int) *big.Int {
	v := new(big.Int)
	switch r.IntN(8) {
	case 0:
	case 1:
		v = mask(width)
	case 2:
		v.SetBit(v, r.IntN(width), 1)
	default:
		for range width/64 + 1 {
			v.Or(v.Lsh(v, 64), number(r.Uint64()))
		}
	}
	return bitsOf(v, 0, width)
}

// A composer makes random terms in one module or function.
type composer struct {
	*rand.Rand
	m      *hdl.Module
	leaves []term
	names  *int
}

func (c *composer) name(stem string) string {
	*c.names++
	return fmt.Sprint(stem, *c.names)
}

// width favours the sizes at which Verilator changes its representation.
func (c *composer) width() int {
	widths := []int{1, 1, 2, 3, 5, 8, 9, 16, 31, 32, 33, 64, 65, 100}
	return widths[c.IntN(len(widths))]
}

// fit cuts or widens t.
func (c *composer) fit(t term, width int) term {
	switch spare := t.Width() - width; {
	case spare >= 0:
		return t.field(c.IntN(2)*c.IntN(spare+1), width)
	case c.IntN(2) == 0:
		return term{t.Extend(width), t.value}
	}
	return means(t.SignExtend(width), func() *big.Int {
		v := t.value()
		return new(big.Int).Sub(v, new(big.Int).Lsh(bitsOf(v, t.Width()-1, 1), uint(t.Width())))
	})
}

func (c *composer) leaf(width int) term {
	switch v := randomBits(c.Rand, width); c.IntN(16) {
	case 0:
		return term{hdl.Big(width, v), func() *big.Int { return v }}
	case 1:
		v = bitsOf(v, 0, 64)
		return term{hdl.Named(c.name("Constant"), width, v.Uint64()), func() *big.Int { return v }}
	}
	return c.fit(c.leaves[c.IntN(len(c.leaves))], width)
}

func (c *composer) term(width, depth int) term {
	if depth == 0 {
		return c.leaf(width)
	}
	natural := width
	if c.IntN(3) == 0 {
		natural = c.width()
	}
	t := c.operation(natural, func(width int) term { return c.term(width, max(0, depth-1-c.IntN(2))) })
	if c.IntN(8) == 0 {
		t.UInt = hdl.Let(c.m, c.name("step"), t.UInt)
	}
	return c.fit(t, width)
}

func (c *composer) operation(width int, operand func(width int) term) term {
	a := operand(width)
	arithmetic := func(op func(a, b hdl.UInt) hdl.UInt, exact func(z, x, y *big.Int) *big.Int) term {
		b := operand(a.Width())
		return means(op(a.UInt, b.UInt), func() *big.Int { return exact(new(big.Int), a.value(), b.value()) })
	}
	switch c.IntN(14) {
	case 0:
		return arithmetic(hdl.UInt.Add, (*big.Int).Add)
	case 1:
		return arithmetic(hdl.UInt.Sub, (*big.Int).Sub)
	case 2:
		return arithmetic(hdl.UInt.And, (*big.Int).And)
	case 3:
		return arithmetic(hdl.UInt.Or, (*big.Int).Or)
	case 4:
		return arithmetic(hdl.UInt.Xor, (*big.Int).Xor)
	case 5:
		return arithmetic(hdl.UInt.Mul, (*big.Int).Mul)
	case 6:
		return means(a.Not(), func() *big.Int { return new(big.Int).Not(a.value()) })
	case 7:
		return c.comparison(a, operand(width))
	case 8:
		return c.reduction(a)
	case 9:
		return c.shift(a, operand(1+c.IntN(7)))
	case 10:
		b := operand(c.width())
		return term{hdl.Cat(a.UInt, b.UInt), joined(a, b)}
	case 11:
		sel, b := operand(1), operand(width)
		return term{hdl.Mux(sel.Bit(0), a.UInt, b.UInt), either(sel, a, b)}
	case 12:
		index, options := operand(2), []term{a, c.leaf(width), c.leaf(width), c.leaf(width)}
		return term{hdl.Pick(index.UInt, []hdl.UInt{a.UInt, options[1].UInt, options[2].UInt, options[3].UInt}),
			func() *big.Int { return options[index.value().Int64()].value() }}
	}
	bit := c.fit(a, 1)
	return means(bit.Bit(0).Repeat(width), func() *big.Int { return new(big.Int).Neg(bit.value()) })
}

func (c *composer) comparison(a, b term) term {
	cases := []struct {
		op    func(a, b hdl.UInt) hdl.Bit
		holds [3]bool // if a is less, equal, greater
	}{
		{hdl.UInt.Eq, [3]bool{false, true, false}}, {hdl.UInt.Ne, [3]bool{true, false, true}},
		{hdl.UInt.Lt, [3]bool{true, false, false}}, {hdl.UInt.Le, [3]bool{true, true, false}},
		{hdl.UInt.Gt, [3]bool{false, false, true}}, {hdl.UInt.Ge, [3]bool{false, true, true}},
	}
	picked := cases[c.IntN(len(cases))]
	return truth(picked.op(a.UInt, b.UInt), func() bool { return picked.holds[a.value().Cmp(b.value())+1] })
}

func (c *composer) reduction(a term) term {
	switch c.IntN(3) {
	case 0:
		return truth(a.Any(), a.holds)
	case 1:
		return truth(a.All(), func() bool { return a.value().Cmp(mask(a.Width())) == 0 })
	}
	return truth(a.Parity(), func() bool {
		n := 0
		for _, word := range a.value().Bits() {
			n += bits.OnesCount(uint(word))
		}
		return n%2 == 1
	})
}

func (c *composer) shift(a, by term) term {
	n := c.IntN(a.Width() + 1)
	right := func() *big.Int { return new(big.Int).Rsh(a.value(), uint(by.value().Uint64())) }
	switch c.IntN(5) {
	case 0:
		return means(a.Shl(n), func() *big.Int { return new(big.Int).Lsh(a.value(), uint(n)) })
	case 1:
		return means(a.Shr(n), func() *big.Int { return new(big.Int).Rsh(a.value(), uint(n)) })
	case 2:
		return means(a.ShlBy(by.UInt), func() *big.Int { return new(big.Int).Lsh(a.value(), uint(by.value().Uint64())) })
	case 3:
		return means(a.ShrBy(by.UInt), right)
	}
	return means(a.At(by.UInt).UInt(1), right)
}
