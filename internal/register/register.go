// Package register reads the records of package abi from a card's registers.
package register

import (
	"encoding/binary"
	"slices"

	"github.com/uetnic/uetnic/internal/layout"
)

// Read decodes the record at offset, reading each of its words once, in order. Given names of
// fields, it reads only the words that hold those, and the others count as zero.
func Read[T any](read32 func(offset uint32) uint32, offset uint32, names ...string) (record T) {
	l := layout.Of[T]()
	raw := make([]byte, l.Bytes)
	for at := 0; at < len(raw); at += 4 {
		inWord := func(name string) bool {
			f, _ := l.Field(name)
			return f.Bit < 8*(at+4) && 8*at < f.Bit+f.Width
		}
		if len(names) == 0 || slices.ContainsFunc(names, inWord) {
			binary.LittleEndian.PutUint32(raw[at:], read32(offset+uint32(at)))
		}
	}
	_ = layout.Decode(raw, &record) // the length is the layout's own
	return record
}
