package collbench

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/uetnic/uetnic/host/coll"
)

// values makes the ranks' elements, and works out what they combine to. It shares no code with package coll.
//
// The floats are such that every partial result is exact, in whatever order it is formed, so a result is
// right only to the bit. Each contribution counts: losing or doubling one changes the result. Where a type
// has too few digits for all the ranks, they take turns from element to element.
type values struct {
	coll.Type
	op    coll.Op
	ranks int
	salt  uint64
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

const everyRank = -1

func (v values) random(rank, part, i int) uint64 {
	return mix(v.salt + uint64(rank+1)<<44 + uint64(part)<<24 + uint64(i))
}

// digits is the bits in a significand.
func (v values) digits() int {
	return [...]int{coll.Float32: 24, coll.Float16: 11, coll.BFloat16: 8, coll.Int32: 31}[v.Type]
}

func sign(random uint64) float64 { return 1 - 2*float64(random>>63) }

// operand is what a rank contributes to a reduction.
func (v values) operand(rank, part, i int) float64 {
	own, shared, digits := v.random(rank, part, i), v.random(everyRank, part, i), v.digits()
	turn := (rank + i + int(v.salt>>40)) % v.ranks
	scale := sign(shared)
	if v.Type != coll.Int32 {
		scale *= float64(uint(1)<<(shared>>32&7)) / 16
	}
	switch {
	case v.op == coll.Min || v.op == coll.Max:
		// The rank whose turn it is wins. The others have either sign.
		half := uint64(1) << (digits - 1)
		x := sign(own) * float64(1+own%(half-1))
		if turn == 0 {
			x = float64(half + own%half)
		}
		if v.op == coll.Min {
			x = -x
		}
		return x * math.Abs(scale)
	case v.Type == coll.Int32 && v.op == coll.Avg:
		n := uint64(v.ranks)
		return scale * float64(n+own%(math.MaxInt32/n-n))
	case v.Type == coll.Int32:
		return float64(int32(own) | 3) // odd, so that no product becomes 0, and never 1
	case v.op == coll.Prod:
		// One factor has all the digits, and the others change only the exponent or the sign.
		const turns = 8
		if turn >= turns {
			return -1
		}
		if half := uint64(1) << (digits - 1); turn == 0 {
			return sign(own) * float64(half+1+own%(half-1)) / float64(half)
		}
		return sign(own) * [...]float64{0.25, 0.5, 2, 4}[own&3]
	}
	// A digit is to spare, so that sums which differ still do once they are divided.
	limit := 1 << (digits - 1)
	turns := min(v.ranks, limit/4)
	if turn >= turns {
		return math.Copysign(0, scale)
	}
	return scale * float64(1+own%uint64(limit/turns))
}

// result is what all the ranks' operands combine to.
func (v values) result(part, i int) float64 {
	x := v.operand(0, part, i)
	for rank := 1; rank < v.ranks; rank++ {
		x = v.combine(x, v.operand(rank, part, i))
	}
	return v.finish(x)
}

func (v values) combine(x, y float64) float64 {
	switch {
	case v.op == coll.Min:
		return math.Min(x, y)
	case v.op == coll.Max:
		return math.Max(x, y)
	case v.op == coll.Prod && v.Type == coll.Int32:
		return float64(int32(int64(x) * int64(y)))
	case v.op == coll.Prod:
		return x * y
	}
	return x + y
}

func (v values) finish(x float64) float64 {
	if v.op != coll.Avg {
		return x
	}
	if x /= float64(v.ranks); v.Type == coll.Int32 {
		return math.Trunc(x)
	}
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.RoundToEven(math.Ldexp(fraction, v.digits())), exponent-v.digits())
}

// encode gives the bits of a number that the type holds exactly. An integer wraps.
func (v values) encode(x float64) uint32 {
	switch v.Type {
	case coll.Int32:
		return uint32(int64(x))
	case coll.Float16:
		return uint32(float16.Fromfloat32(float32(x)).Bits())
	case coll.BFloat16:
		return math.Float32bits(float32(x)) >> 16
	}
	return math.Float32bits(float32(x))
}

// period is the elements after which a part repeats, which keeps checking cheap. It is prime, so no slice is a multiple of it.
const period = 65521

// fill sets each element of a part to the low bits of what at gives.
func (v values) fill(part []byte, at func(i int) uint32) {
	size := v.Size()
	n := min(len(part), period*size)
	for i := range n / size {
		if size == 2 {
			binary.NativeEndian.PutUint16(part[2*i:], uint16(at(i)))
		} else {
			binary.NativeEndian.PutUint32(part[4*i:], at(i))
		}
	}
	for ; n < len(part); n *= 2 {
		copy(part[n:], part[:n])
	}
}
