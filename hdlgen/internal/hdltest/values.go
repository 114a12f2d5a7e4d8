package hdltest

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/internal/vmodel"
)

// Values holds the fields of a port. Each is a bool, an integer, or bytes with the lowest first.
type Values map[string]any

// Bytes is a field as bytes, the lowest first. It panics if there is no such field.
func (v Values) Bytes(field string) []byte {
	switch x := reflect.ValueOf(v[field]); {
	case x.Kind() == reflect.Slice:
		return x.Bytes()
	case x.Kind() == reflect.Bool && x.Bool():
		return []byte{1}
	case x.Kind() == reflect.Bool:
		return []byte{0}
	case x.CanInt():
		return binary.LittleEndian.AppendUint64(nil, uint64(x.Int()))
	case x.CanUint():
		return binary.LittleEndian.AppendUint64(nil, x.Uint())
	}
	panic(fmt.Sprintf("hdltest: no number or bytes under %q in %v", field, v))
}

// Uint is the low 64 bits of a field.
func (v Values) Uint(field string) uint64 {
	var word [8]byte
	copy(word[:], v.Bytes(field))
	return binary.LittleEndian.Uint64(word[:])
}

// Int is Uint as an int.
func (v Values) Int(field string) int { return int(v.Uint(field)) }

// Bool reports whether a field is not zero.
func (v Values) Bool(field string) bool { return v.Uint(field) != 0 }

func (v Values) store(p hdl.Port, pin vmodel.Pin) error {
	pin.SetUint(0)
	stored := 0
	for _, f := range p.Fields {
		if _, ok := v[fieldName(f)]; !ok {
			continue
		}
		stored++
		for i, octet := range v.Bytes(fieldName(f)) {
			width := max(0, min(8, f.Width-8*i))
			if octet>>width != 0 {
				return fmt.Errorf("%s%s has %d bits, too few for %v", p.Name, f.Name, f.Width, v[fieldName(f)])
			}
			if width > 0 {
				pin.SetField(f.Lo+8*i, width, uint64(octet))
			}
		}
	}
	if stored != len(v) {
		return fmt.Errorf("%s lacks a field of %v; it has %v", p.Name, v, p.Fields)
	}
	return nil
}

func load(p hdl.Port, pin vmodel.Pin) Values {
	v := Values{}
	for _, f := range p.Fields {
		if f.Width <= 64 {
			v[fieldName(f)] = pin.Field(f.Lo, f.Width)
			continue
		}
		octets := make([]byte, (f.Width+7)/8)
		for i := range octets {
			octets[i] = byte(pin.Field(f.Lo+8*i, min(8, f.Width-8*i)))
		}
		v[fieldName(f)] = octets
	}
	return v
}
