package arith

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/x448/float16"
)

func TestFloat16ConversionsMatchALibrary(t *testing.T) {
	for h := range 1 << 16 {
		want := float16.Frombits(uint16(h)).Float32()
		if got := fromHalf(uint16(h)); math.Float32bits(canonical(got)) != math.Float32bits(canonical(want)) {
			t.Fatalf("%#04x widens to %v, want %v", h, got, want)
		}
	}
	// Every float32 that is a tie, a float16, or next to either.
	for high := range uint32(1 << 20) {
		for _, low := range []uint32{0, 1, 0xfff} {
			f := math.Float32frombits(high<<12 | low)
			want := float16.Fromfloat32(f).Bits()
			if isNaN(f) {
				want = 0x7e00
			}
			if got := toHalf(f); got != want {
				t.Fatalf("%x rounds to %#04x, want %#04x", f, got, want)
			}
		}
	}
}

// A format is a 16-bit type as IEEE 754 defines it, with none of the package's code.
type format struct {
	Type
	fraction, bias int
}

var formats = map[string]format{"float16": {Float16, 10, 15}, "bfloat16": {BFloat16, 7, 127}}

func (f format) infinity() uint16 { return uint16(2*f.bias+1) << f.fraction }

// magnitude takes infinity for the power of two that it stands in for.
func (f format) magnitude(bits uint16) float64 {
	exponent, digits := int(bits>>f.fraction), int(bits)&(1<<f.fraction-1)
	if exponent > 0 {
		digits += 1 << f.fraction
	}
	return math.Ldexp(float64(digits), max(exponent, 1)-f.bias-f.fraction)
}

func (f format) value(bits uint16) float64 {
	size, sign := bits&0x7fff, 1-2*int(bits>>15)
	switch {
	case size > f.infinity():
		return math.NaN()
	case size == f.infinity():
		return math.Inf(sign)
	}
	return math.Copysign(f.magnitude(size), float64(sign))
}

// nearest rounds exact by searching. rough, the same in float64, gives the sign and the special cases.
func (f format) nearest(rough float64, exact func() *big.Float) uint16 {
	sign := uint16(math.Float64bits(rough)>>63) << 15
	switch {
	case math.IsNaN(rough):
		return f.infinity() | 1<<(f.fraction-1)
	case math.IsInf(rough, 0):
		return sign | f.infinity()
	}
	x := exact()
	x.Abs(x)
	return sign | uint16(sort.Search(int(f.infinity()), func(i int) bool {
		side := x.Cmp(big.NewFloat((f.magnitude(uint16(i)) + f.magnitude(uint16(i+1))) / 2))
		return side < 0 || side == 0 && i%2 == 0
	}))
}

// operands pairs all the edge cases, and then draws pairs, half of them of like size.
func (f format) operands(seed uint64) (a, b []uint16) {
	one, normal := uint16(f.bias)<<f.fraction, uint16(1)<<f.fraction
	edges := []uint16{0, 1, 2, 3, normal - 1, normal, one - normal, one - 1, one, one + 1, f.infinity() - 1, f.infinity(), f.infinity() + 1, 0x7fff}
	for _, e := range slices.Clone(edges) {
		edges = append(edges, e|0x8000)
	}
	for _, x := range edges {
		for _, y := range edges {
			a, b = append(a, x), append(b, y)
		}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 20001 {
		x, y := uint16(random.Uint32()), uint16(random.Uint32())
		if i%2 == 0 {
			y = x ^ y&(0x8000|(8*normal-1))
		}
		a, b = append(a, x), append(b, y)
	}
	return a, b
}

// bytesOf puts the elements at an odd address.
func bytesOf[T any](elements []T) []byte {
	b, _ := binary.Append(make([]byte, 1), binary.NativeEndian, elements)
	return b[1:]
}

func wide() *big.Float { return new(big.Float).SetPrec(400) }

func TestHalvesAreRoundedOnceToNearestEven(t *testing.T) {
	const seed = 1
	for name, f := range formats {
		a, b := f.operands(seed)
		for _, op := range []Op{Sum, Prod, Min, Max} {
			got := bytesOf(a)
			Combine(f.Type, op, got, got, bytesOf(b))
			for i := range a {
				x, y := f.value(a[i]), f.value(b[i])
				rough := [...]float64{x + y, x * y, min(x, y), max(x, y)}[op]
				want := f.nearest(rough, func() *big.Float {
					if op == Sum {
						return wide().Add(big.NewFloat(x), big.NewFloat(y))
					}
					return big.NewFloat(rough) // which holds a product exactly
				})
				if got := binary.NativeEndian.Uint16(got[2*i:]); got != want {
					t.Fatalf("seed %d: %s op %d of %#04x and %#04x is %#04x, want %#04x", seed, name, op, a[i], b[i], got, want)
				}
			}
		}
		for _, n := range []int{2, 3, 7, MaxDivisor - 1} {
			got := bytesOf(a)
			Divide(f.Type, got, n)
			for i := range a {
				x := f.value(a[i])
				want := f.nearest(x, func() *big.Float { return wide().Quo(big.NewFloat(x), big.NewFloat(float64(n))) })
				if got := binary.NativeEndian.Uint16(got[2*i:]); got != want {
					t.Fatalf("seed %d: %s %#04x / %d is %#04x, want %#04x", seed, name, a[i], n, got, want)
				}
			}
		}
	}
}

func TestWordsAtTheirEdges(t *testing.T) {
	const one, two, inf, nan, oddNaN, minus = 0x3f800000, 0x40000000, 0x7f800000, 0x7fc00000, 0xff800123, 1 << 31
	for _, c := range []struct {
		Type
		Op
		a, b, want []uint32
	}{
		{Float32, Sum, []uint32{one, inf, oddNaN, 1, minus}, []uint32{one, inf | minus, one, 2, minus}, []uint32{two, nan, nan, 3, minus}},
		{Float32, Prod, []uint32{two, inf, 3}, []uint32{one | minus, 0, two}, []uint32{two | minus, nan, 6}},
		{Float32, Min, []uint32{one, 0, one}, []uint32{two, minus, oddNaN}, []uint32{one, minus, nan}},
		{Float32, Max, []uint32{one, minus, oddNaN}, []uint32{two, 0, inf}, []uint32{two, 0, nan}},
		{Int32, Sum, []uint32{minus - 1, 2}, []uint32{1, 3}, []uint32{minus, 5}},
		{Int32, Prod, []uint32{1 << 16, 3}, []uint32{1<<16 + 1, 5}, []uint32{1 << 16, 15}},
		{Int32, Min, []uint32{minus, 2}, []uint32{1, 3}, []uint32{minus, 2}},
		{Int32, Max, []uint32{minus, 2}, []uint32{1, 3}, []uint32{1, 3}},
	} {
		got := bytesOf(c.b)
		if Combine(c.Type, c.Op, got, bytesOf(c.a), got); !slices.Equal(got, bytesOf(c.want)) {
			t.Errorf("type %d op %d of %#x and %#x gives % x, want %#x", c.Type, c.Op, c.a, c.b, got, c.want)
		}
	}
	got := bytesOf([]int32{7, -7})
	if Divide(Int32, got, 2); !slices.Equal(got, bytesOf([]int32{3, -3})) {
		t.Errorf("7 and -7 over 2 give % x", got)
	}
}

func BenchmarkSum(b *testing.B) {
	for t, name := range []string{"float32", "float16", "bfloat16", "int32"} {
		b.Run(name, func(b *testing.B) {
			x := slices.Repeat([]byte{0x3c}, 32<<10)
			dst := make([]byte, len(x))
			b.SetBytes(int64(len(x)))
			for b.Loop() {
				Combine(Type(t), Sum, dst, x, x)
			}
		})
	}
}
