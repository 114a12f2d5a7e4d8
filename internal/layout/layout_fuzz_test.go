package layout

import (
	"bytes"
	"fmt"
	bignum "math/big"
	"reflect"
	"slices"
	"testing"
)

// FuzzField checks that a bits tag is refused or lies in its record, and then checks the codec
// against arithmetic on the whole record.
func FuzzField(f *testing.F) {
	const size = 12
	for _, bits := range []string{"0,64", "3,61", " 31, 2", "95,1", "95,2", "0,65", "-1,3", "7"} {
		f.Add(bits, true, []byte("\x81\x42\x24\x18\xff\x00\xa5\x5a\x01\x80\x7e\xe7"))
		f.Add(bits, false, []byte("\x81\x42\x24\x18\xff\x00\xa5\x5a\x01\x80\x7e\xe7"))
	}
	f.Fuzz(func(t *testing.T, bits string, little bool, data []byte) {
		order := map[bool]string{false: "big", true: "little"}[little]
		record := reflect.StructOf([]reflect.StructField{
			{Name: "_", PkgPath: "layout", Type: reflect.TypeFor[struct{}](), Tag: reflect.StructTag(fmt.Sprintf(`bytes:"%d" order:%q`, size, order))},
			{Name: "X", Type: reflect.TypeFor[uint64](), Tag: reflect.StructTag(fmt.Sprintf("bits:%q", bits))},
		})
		p, err := describe(record)
		if err != nil {
			return
		}
		field := p.Fields[0]
		if field.Bit < 0 || field.Width < 1 || field.Width > 64 || field.Bit > 8*size-field.Width {
			t.Fatalf("the tag %q was accepted as %+v", bits, field)
		}
		v := reflect.New(record)
		if err := Decode(data, v.Interface()); (err != nil) != (len(data) < size) {
			t.Fatalf("decoding %d bytes: %v", len(data), err)
		} else if err != nil {
			return
		}
		number, shift := bytes.Clone(data[:size]), 8*size-field.Bit-field.Width
		if little {
			slices.Reverse(number)
			shift = field.Bit
		}
		want := new(bignum.Int).SetBytes(number)
		want.Rsh(want, uint(shift)).Mod(want, new(bignum.Int).Lsh(bignum.NewInt(1), uint(field.Width)))
		if got := v.Elem().Field(1).Uint(); got != want.Uint64() {
			t.Errorf("bits %s of %x, %s-endian, are %#x, want %#x", bits, data, order, got, want)
		}
		again := bytes.Clone(data)
		if err := Update(again, v.Interface()); err != nil || !bytes.Equal(again, data) {
			t.Errorf("%x was written again as %x, %v", data, again, err)
		}
	})
}
