package hdl

import (
	"math/big"
	"math/bits"
	"slices"
)

// A UInt is an unsigned vector of a fixed width. Arithmetic wraps.
type UInt struct{ e *expr }

// A Bit is a truth value. The zero Bit serves as a shape.
type Bit struct{ e *expr }

// A Vector is a Bit or a UInt.
type Vector interface{ expr() *expr }

func (u UInt) expr() *expr {
	Require(u.e != nil, "a UInt that was never given a value")
	return u.e
}

func (b Bit) expr() *expr {
	if b.e == nil {
		return node(expr{op: opShape, width: 1})
	}
	return b.e
}

// The two constant Bits.
var (
	True  = Bit{constant(1, big.NewInt(1))}
	False = Bit{zeros(1)}
)

// Integer is any Go integer that can become a constant.
type Integer interface {
	~int | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Bits is the shape of a UInt.
func Bits(width int) UInt { return UInt{node(expr{op: opShape, width: width})} }

// Const is a constant, which must fit.
func Const[N Integer](width int, v N) UInt {
	Require(v >= 0, "the constant %d is negative", v)
	return Big(width, new(big.Int).SetUint64(uint64(v)))
}

// Big is a constant of any size.
func Big(width int, v *big.Int) UInt { return UInt{constant(width, v)} }

// Named is a constant that appears under its name, as a parameter of the design's package.
func Named[N Integer](name string, width int, v N) UInt {
	checkName(name)
	e := *Const(width, v).e
	e.text = name
	return UInt{&e}
}

// Zero is all zeros.
func Zero(width int) UInt { return UInt{zeros(width)} }

// Ones is all ones.
func Ones(width int) UInt { return Big(width, ones(width)) }

// IndexBits is the width of an index into n things; at least 1.
func IndexBits(n int) int { return max(1, bits.Len(uint(n-1))) }

// CountBits is the width that holds 0 to n.
func CountBits(n int) int { return IndexBits(n + 1) }

// Width is the number of bits.
func (u UInt) Width() int { return u.expr().width }

// Lit is a constant as wide as u.
func (u UInt) Lit(v int) UInt { return Const(u.Width(), v) }

// Add is u + v.
func (u UInt) Add(v UInt) UInt { return UInt{binary("+", u.expr(), v.expr())} }

// Sub is u - v.
func (u UInt) Sub(v UInt) UInt { return UInt{binary("-", u.expr(), v.expr())} }

// Plus is u + n; n may be negative.
func (u UInt) Plus(n int) UInt {
	if n < 0 {
		return u.Sub(u.Lit(-n))
	}
	return u.Add(u.Lit(n))
}

// Mul is the whole product, as wide as both operands together.
func (u UInt) Mul(v UInt) UInt {
	width := u.Width() + v.Width()
	return UInt{node(expr{op: opBinary, width: width, text: "*", args: []*expr{u.Extend(width).e, v.Extend(width).e}})}
}

// And is u & v.
func (u UInt) And(v UInt) UInt { return UInt{binary("&", u.expr(), v.expr())} }

// Or is u | v.
func (u UInt) Or(v UInt) UInt { return UInt{binary("|", u.expr(), v.expr())} }

// Xor is u ^ v.
func (u UInt) Xor(v UInt) UInt { return UInt{binary("^", u.expr(), v.expr())} }

// Not is ~u.
func (u UInt) Not() UInt { return UInt{invert(u.expr())} }

// Eq is u == v.
func (u UInt) Eq(v UInt) Bit { return Bit{compare("==", u.expr(), v.expr())} }

// Ne is u != v.
func (u UInt) Ne(v UInt) Bit { return Bit{compare("!=", u.expr(), v.expr())} }

// Lt is u < v.
func (u UInt) Lt(v UInt) Bit { return Bit{compare("<", u.expr(), v.expr())} }

// Le is u <= v.
func (u UInt) Le(v UInt) Bit { return Bit{compare("<=", u.expr(), v.expr())} }

// Gt is u > v.
func (u UInt) Gt(v UInt) Bit { return Bit{compare(">", u.expr(), v.expr())} }

// Ge is u >= v.
func (u UInt) Ge(v UInt) Bit { return Bit{compare(">=", u.expr(), v.expr())} }

// Is is u == n.
func (u UInt) Is(n int) Bit { return u.Eq(u.Lit(n)) }

// Any reports whether a bit is set.
func (u UInt) Any() Bit { return Bit{reduce("|", u.expr())} }

// All reports whether every bit is set.
func (u UInt) All() Bit { return Bit{reduce("&", u.expr())} }

// Parity is the exclusive or of all bits.
func (u UInt) Parity() Bit { return Bit{reduce("^", u.expr())} }

// Field is width bits, from bit lo up.
func (u UInt) Field(lo, width int) UInt { return UInt{slice(u.expr(), lo, width)} }

// Low is the lowest width bits.
func (u UInt) Low(width int) UInt { return u.Field(0, width) }

// From is bit lo and all above it.
func (u UInt) From(lo int) UInt { return u.Field(lo, u.Width()-lo) }

// Bit is bit i.
func (u UInt) Bit(i int) Bit { return Bit{slice(u.expr(), i, 1)} }

// Top is the highest bit: the sign of a difference.
func (u UInt) Top() Bit { return u.Bit(u.Width() - 1) }

// At is the bit that i selects, or 0 past the end.
func (u UInt) At(i UInt) Bit { return u.ShrBy(i).Bit(0) }

// Split cuts u into pieces of the given width, lowest first.
func (u UInt) Split(width int) []UInt {
	Require(u.Width()%width == 0, "%d bits do not split into pieces of %d", u.Width(), width)
	pieces := make([]UInt, u.Width()/width)
	for i := range pieces {
		pieces[i] = u.Field(i*width, width)
	}
	return pieces
}

// SwapBytes reverses the order of the bytes.
func (u UInt) SwapBytes() UInt {
	pieces := u.Split(8)
	slices.Reverse(pieces)
	return Join(pieces)
}

// Extend adds zeros on top, up to width.
func (u UInt) Extend(width int) UInt {
	Require(width >= u.Width(), "extending %d bits to %d", u.Width(), width)
	if width == u.Width() {
		return u
	}
	return Cat(Zero(width-u.Width()), u)
}

// SignExtend repeats the top bit, up to width.
func (u UInt) SignExtend(width int) UInt {
	if width == u.Width() {
		return u
	}
	return Cat(u.Top().Repeat(width-u.Width()), u)
}

// Resize extends or truncates, for widths that depend on the configuration.
func (u UInt) Resize(width int) UInt { return u.Low(min(width, u.Width())).Extend(width) }

// AppendZeros multiplies by 2^n and widens to match.
func (u UInt) AppendZeros(n int) UInt {
	if n == 0 {
		return u
	}
	return Cat(u, Zero(n))
}

func (u UInt) shift(operator string, by UInt) UInt {
	if by.expr().isZero() {
		return u
	}
	return UInt{node(expr{op: opBinary, width: u.Width(), text: operator, args: []*expr{u.e, by.e}})}
}

// ShlBy is u << n, in u's width.
func (u UInt) ShlBy(n UInt) UInt { return u.shift("<<", n) }

// ShrBy is u >> n, in u's width.
func (u UInt) ShrBy(n UInt) UInt { return u.shift(">>", n) }

// Shl is u << n, in u's width.
func (u UInt) Shl(n int) UInt { return u.ShlBy(Const(CountBits(n), n)) }

// Shr is u >> n, in u's width.
func (u UInt) Shr(n int) UInt { return u.ShrBy(Const(CountBits(n), n)) }

// And is true if b and all the others are.
func (b Bit) And(others ...Bit) Bit { return b.fold("&", others) }

// Or is true if b or any of the others is.
func (b Bit) Or(others ...Bit) Bit { return b.fold("|", others) }

// Xor is true if the two differ.
func (b Bit) Xor(c Bit) Bit { return b.fold("^", []Bit{c}) }

func (b Bit) fold(operator string, others []Bit) Bit {
	for _, c := range others {
		b = Bit{binary(operator, b.expr(), c.expr())}
	}
	return b
}

// Not is the opposite of b.
func (b Bit) Not() Bit { return Bit{invert(b.expr())} }

// UInt is b as the number 0 or 1, of the given width.
func (b Bit) UInt(width int) UInt { return UInt{b.expr()}.Extend(width) }

// Repeat is n copies of b.
func (b Bit) Repeat(n int) UInt {
	if e := b.expr(); n == 1 || e.op == opConst {
		return UInt{concat(slices.Repeat([]*expr{e}, n)...)}
	}
	return UInt{node(expr{op: opRepeat, width: n, args: []*expr{b.expr()}})}
}

// Cat joins parts, the highest first, as SystemVerilog's braces do.
func Cat(parts ...Vector) UInt {
	exprs := make([]*expr, len(parts))
	for i, p := range parts {
		exprs[i] = p.expr()
	}
	return UInt{concat(exprs...)}
}

// Join joins parts, the lowest first. It undoes [UInt.Split].
func Join[V Vector](parts []V) UInt {
	reversed := make([]Vector, len(parts))
	for i, p := range parts {
		reversed[len(parts)-1-i] = p
	}
	return Cat(reversed...)
}

// Min is the smaller of two numbers.
func Min(a, b UInt) UInt { return Mux(a.Lt(b), a, b) }

// Max is the larger of two numbers.
func Max(a, b UInt) UInt { return Mux(a.Gt(b), a, b) }
