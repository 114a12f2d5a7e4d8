// Package arith combines vectors of numbers, element by element.
//
// The 16-bit types are computed as float32 and rounded to nearest even. A float32 has
// over twice their precision, so rounding twice gives what rounding once would.
package arith

import "unsafe"

// A Type is a kind of element.
type Type uint8

const (
	Float32 Type = iota
	Float16
	BFloat16
	Int32
)

// Size is an element's bytes.
func (t Type) Size() int {
	if t == Float16 || t == BFloat16 {
		return 2
	}
	return 4
}

// An Op combines two elements.
type Op uint8

const (
	Sum Op = iota
	Prod
	Min
	Max
)

// MaxDivisor is the most for which the quotient of a 16-bit type is rounded correctly.
const MaxDivisor = 2048

// batch is how many 16-bit elements are widened at a time.
const batch = 128

func view[T any](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(element)))
}

// Combine sets dst to a op b. It may be either of them, and must not overlap them otherwise.
func Combine(t Type, op Op, dst, a, b []byte) {
	switch t {
	case Int32:
		combine(op, view[int32](dst), view[int32](a), view[int32](b))
	case Float32:
		combineFloats(op, view[float32](dst), view[float32](a), view[float32](b))
	default:
		var x, y [batch]float32
		for d, a, b := view[uint16](dst), view[uint16](a), view[uint16](b); len(d) > 0; {
			n := min(batch, len(d))
			widen(t, x[:n], a)
			widen(t, y[:n], b)
			combine(op, x[:n], x[:n], y[:n])
			narrow(t, d, x[:n])
			d, a, b = d[n:], a[n:], b[n:]
		}
	}
}

// Divide divides each element by n, in place. Integers are rounded toward zero.
func Divide(t Type, data []byte, n int) {
	switch t {
	case Int32:
		d := view[int32](data)
		for i := range d {
			d[i] /= int32(n)
		}
	case Float32:
		divide(view[float32](data), n)
	default:
		var x [batch]float32
		for d := view[uint16](data); len(d) > 0; {
			part := x[:min(batch, len(d))]
			widen(t, part, d)
			divide(part, n)
			narrow(t, d, part)
			d = d[len(part):]
		}
	}
}

func divide(d []float32, n int) {
	for i := range d {
		d[i] = canonical(d[i] / float32(n))
	}
}

func combineFloats(op Op, dst, a, b []float32) {
	if a, b = a[:len(dst)], b[:len(dst)]; op == Sum { // by far the commonest, so it gets a single pass
		for i := range dst {
			dst[i] = canonical(a[i] + b[i])
		}
		return
	}
	combine(op, dst, a, b)
	for i, f := range dst {
		dst[i] = canonical(f)
	}
}

func combine[T int32 | float32](op Op, dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	switch op {
	case Sum:
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case Prod:
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	case Min:
		for i := range dst {
			dst[i] = min(a[i], b[i])
		}
	case Max:
		for i := range dst {
			dst[i] = max(a[i], b[i])
		}
	}
}

func widen(t Type, dst []float32, src []uint16) {
	if src = src[:len(dst)]; t == Float16 {
		for i, h := range src {
			dst[i] = fromHalf(h)
		}
		return
	}
	for i, b := range src {
		dst[i] = fromBrain(b)
	}
}

func narrow(t Type, dst []uint16, src []float32) {
	if dst = dst[:len(src)]; t == Float16 {
		for i, f := range src {
			dst[i] = toHalf(f)
		}
		return
	}
	for i, f := range src {
		dst[i] = toBrain(f)
	}
}
