package layout

import (
	"fmt"
	"reflect"
)

// Encode writes v, a described struct or a pointer to one, to the start of dst.
// Reserved bits become 0, and fields whose condition does not hold are ignored.
// After an error dst is unchanged.
func Encode(dst []byte, v any) error { return encode(dst, v, true) }

// Update is Encode, but leaves the reserved bits of dst as they are.
func Update(dst []byte, v any) error { return encode(dst, v, false) }

func encode(dst []byte, v any, clearReserved bool) error {
	s := reflect.Indirect(reflect.ValueOf(v))
	if s.Kind() != reflect.Struct {
		return fmt.Errorf("cannot encode %T: need a struct or a non-nil pointer to one", v)
	}
	p := planOf(s.Type())
	if len(dst) < p.Bytes {
		return fmt.Errorf("%s needs %d bytes, but there is room for %d", p.Name, p.Bytes, len(dst))
	}
	for i, f := range p.Fields {
		if a := p.access[i]; a.present(s) && !f.fits(s.Field(a.index)) {
			return fmt.Errorf("%s.%s: %d does not fit in %d bits", p.Name, f.Name, s.Field(a.index).Interface(), f.Width)
		}
	}
	if clearReserved {
		clear(dst[:p.Bytes])
	}
	for i, f := range p.Fields {
		a := p.access[i]
		if !a.present(s) {
			continue
		}
		if f.Bytes {
			reflect.Copy(reflect.ValueOf(dst[f.Bit/8:]), s.Field(a.index))
			continue
		}
		x := bitsOf(s.Field(a.index))
		for n := f.Bit / 8; 8*n < f.Bit+f.Width; n++ {
			c := f.Clip(p.Order, 8*n, 8)
			dst[n] = dst[n]&^byte(c.Mask()<<c.WordShift) | byte(x>>c.FieldShift&c.Mask()<<c.WordShift)
		}
	}
	return nil
}

// Decode fills the described struct at ptr from the start of src.
// Fields whose condition does not hold become zero.
func Decode(src []byte, ptr any) error {
	v := reflect.ValueOf(ptr)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("cannot decode into %T: need a non-nil pointer to a struct", ptr)
	}
	s := v.Elem()
	p := planOf(s.Type())
	if len(src) < p.Bytes {
		return fmt.Errorf("%s needs %d bytes, but there are only %d", p.Name, p.Bytes, len(src))
	}
	for i, f := range p.Fields {
		f.load(s.Field(p.access[i].index), src, p.Order)
	}
	for _, a := range p.access {
		if !a.present(s) {
			s.Field(a.index).SetZero()
		}
	}
	return nil
}

// A Piece is the part of a field that lies in one word of a record.
type Piece struct {
	Width      int // 0 if the field misses the word
	FieldShift int // from the least significant bit of the field's value
	WordShift  int // from the least significant bit of the word, loaded in the record's byte order
}

// Mask has the low Width bits set.
func (p Piece) Mask() uint64 { return 1<<p.Width - 1 }

// Clip finds the part of f in the word of the given width that starts at bit first.
func (f Field) Clip(order Order, first, width int) Piece {
	lo, hi := max(f.Bit, first), min(f.Bit+f.Width, first+width)
	switch {
	case lo >= hi:
		return Piece{}
	case order == BigEndian:
		return Piece{Width: hi - lo, FieldShift: f.Bit + f.Width - hi, WordShift: first + width - hi}
	default:
		return Piece{Width: hi - lo, FieldShift: lo - f.Bit, WordShift: lo - first}
	}
}

func (f Field) load(v reflect.Value, src []byte, order Order) {
	if f.Bytes {
		copy(v.Bytes(), src[f.Bit/8:])
		return
	}
	var x uint64
	for n := f.Bit / 8; 8*n < f.Bit+f.Width; n++ {
		c := f.Clip(order, 8*n, 8)
		x |= uint64(src[n]) >> c.WordShift & c.Mask() << c.FieldShift
	}
	switch {
	case f.Signed:
		v.SetInt(f.signExtend(x))
	case v.CanUint():
		v.SetUint(x)
	default:
		v.SetBool(x != 0)
	}
}

func (f Field) fits(v reflect.Value) bool {
	switch {
	case f.Bytes:
		return true
	case f.Signed:
		return f.signExtend(bitsOf(v)) == v.Int()
	default:
		return bitsOf(v)>>f.Width == 0
	}
}

func (f Field) signExtend(x uint64) int64 {
	return int64(x) << (64 - f.Width) >> (64 - f.Width)
}

func (a access) present(s reflect.Value) bool {
	return a.selector < 0 || bitsOf(s.Field(a.selector)) == a.value
}

func bitsOf(v reflect.Value) uint64 {
	switch {
	case v.CanUint():
		return v.Uint()
	case v.CanInt():
		return uint64(v.Int())
	case v.Bool():
		return 1
	default:
		return 0
	}
}
