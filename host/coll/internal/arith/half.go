package arith

import "math"

// Every NaN that arithmetic makes is one of these, so that ranks on different processors agree on its bits.
const (
	nan32  = 0x7fc00000
	nan16  = 0x7e00
	nanB16 = nan32 >> 16
)

const (
	sign32     = 1 << 31
	infinity32 = 0xff << 23
	infinity16 = 0x1f << 10
	rebias     = (127 - 15) << 23 // between the two exponents
	narrower   = 23 - 10          // the bits of fraction that a float16 lacks
)

// fromHalf widens an IEEE 754 binary16, which is exact.
func fromHalf(h uint16) float32 {
	size := uint32(h & 0x7fff)
	bits := size<<narrower + rebias
	if size >= infinity16 {
		bits |= infinity32
	} else if size < 1<<10 {
		bits = math.Float32bits(float32(size) * 0x1p-24)
	}
	return math.Float32frombits(bits | uint32(h>>15)<<31)
}

// toHalf rounds to the nearest binary16, and a tie to the even one.
func toHalf(f float32) uint16 {
	const leastNormal, overflow = rebias + 1<<23, rebias + 31<<23
	bits := math.Float32bits(f)
	sign, size := uint16(bits>>31)<<15, bits&^sign32
	switch {
	case size > infinity32:
		return nan16
	case size >= overflow:
		return sign | infinity16
	case size < leastNormal:
		// The last place of a float32 from 0.5 to 1 is worth that of a subnormal, so the addition does the rounding.
		return sign | uint16(math.Float32bits(math.Float32frombits(size)+0.5))
	}
	return sign | shorten(size-rebias, narrower)
}

// shorten drops low bits, to nearest even. A carry out of the fraction raises the exponent, as far as infinity.
func shorten(bits uint32, by uint) uint16 {
	return uint16((bits + 1<<(by-1) - 1 + bits>>by&1) >> by)
}

func fromBrain(b uint16) float32 { return math.Float32frombits(uint32(b) << 16) }

// toBrain is toHalf for bfloat16.
func toBrain(f float32) uint16 {
	if isNaN(f) {
		return nanB16
	}
	return shorten(math.Float32bits(f), 16)
}

func isNaN(f float32) bool { return f != f }

func canonical(f float32) float32 {
	if isNaN(f) {
		return math.Float32frombits(nan32)
	}
	return f
}
