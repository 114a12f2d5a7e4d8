package hdl

import (
	"maps"
	"slices"

	"github.com/uetnic/uetnic/internal/layout"
)

// A Record reads the fields of a header, register or descriptor that package layout describes.
type Record struct {
	m      *Module
	name   string
	layout layout.Record
	bytes  UInt
	named  map[string]UInt
}

// Parse reads the record T from the low bytes of a vector whose byte 0 is in its low bits.
// Each field that is used becomes the signal name_field.
func Parse[T any](m *Module, name string, bytes UInt) Record {
	l := layout.Of[T]()
	return Record{m, name, l, bytes.Low(8 * l.Bytes), map[string]UInt{}}
}

func fieldOf(l layout.Record, name string) layout.Field {
	i := slices.IndexFunc(l.Fields, func(f layout.Field) bool { return f.Name == name })
	Require(i >= 0, "%s has no field %s", l.Name, name)
	return l.Fields[i]
}

// lowBit is where a field starts in the record read as one number.
func lowBit(l layout.Record, f layout.Field) int {
	if l.Order == layout.BigEndian {
		return 8*l.Bytes - f.Bit - f.Width
	}
	return f.Bit
}

// Get is a field by its Go name. A field of bytes has its first byte in the low bits.
func (r Record) Get(field string) UInt {
	if v, ok := r.named[field]; ok {
		return v
	}
	f := fieldOf(r.layout, field)
	var v UInt
	if f.Bytes || r.layout.Order == layout.LittleEndian {
		v = r.bytes.Field(f.Bit, f.Width)
	} else {
		v = r.bytes.SwapBytes().Field(lowBit(r.layout, f), f.Width)
	}
	r.named[field] = Let(r.m, r.name+"_"+layout.Snake(field), v)
	return r.named[field]
}

// Flag is a one-bit field.
func (r Record) Flag(field string) Bit {
	v := r.Get(field)
	Require(v.Width() == 1, "width mismatch: %s has %d bits and is not a flag", field, v.Width())
	return v.Bit(0)
}

// Fields gives values to the fields of a record, by their Go names.
type Fields map[string]Vector

// Compose is the bytes of the record T, byte 0 in the low bits. What fields leaves out is zero.
// The record as one number becomes the signal name.
func Compose[T any](m *Module, name string, fields Fields) UInt {
	l := layout.Of[T]()
	names := slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
		return lowBit(l, fieldOf(l, a)) - lowBit(l, fieldOf(l, b))
	})
	var parts []UInt
	next := 0
	for _, field := range names {
		f, v := fieldOf(l, field), UInt{fields[field].expr()}
		Require(v.Width() == f.Width, "width mismatch: %s.%s has %d bits, not %d", l.Name, field, f.Width, v.Width())
		lo := lowBit(l, f)
		Require(lo >= next, "%s.%s overlaps another field that was given", l.Name, field)
		if lo > next {
			parts = append(parts, Zero(lo-next))
		}
		if f.Bytes && l.Order == layout.BigEndian {
			v = v.SwapBytes()
		}
		parts, next = append(parts, v), lo+f.Width
	}
	whole := Let(m, name, Join(parts).Extend(8*l.Bytes))
	if l.Order == layout.BigEndian {
		return whole.SwapBytes()
	}
	return whole
}

// SizeOf is the length of the record T in bytes.
func SizeOf[T any]() int { return layout.Of[T]().Bytes }
