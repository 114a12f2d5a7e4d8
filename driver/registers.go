package driver

import (
	"encoding/binary"
	"math"

	"github.com/uetnic/uetnic/internal/layout"
)

// encode returns the words of a record of package abi. Callers have checked that its fields fit.
func encode(record any) []uint32 {
	b := make([]byte, layout.OfValue(record).Bytes)
	defer clear(b)
	if err := layout.Encode(b, record); err != nil {
		panic(err)
	}
	words := make([]uint32, len(b)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(b[4*i:])
	}
	return words
}

// fieldMax is the most that a field of record T holds.
func fieldMax[T any](name string) uint64 {
	f, _ := layout.Of[T]().Field(name)
	return 1<<f.Width - 1
}

// write writes a register of one word.
func (c *Card) write(offset uint32, register any) { c.bus.Write32(offset, encode(register)[0]) }

// read fills the record at ptr from the registers at offset.
func (c *Card) read(offset uint32, ptr any) error {
	var b []byte
	for i := range uint32(layout.OfValue(ptr).Bytes / 4) {
		b = binary.LittleEndian.AppendUint32(b, c.bus.Read32(offset+4*i))
	}
	return layout.Decode(b, ptr)
}

// readWord reads a register of one word, which has reserved bits and so is never all ones.
func readWord[T any](c *Card, offset uint32) (register T, err error) {
	word := c.bus.Read32(offset)
	if word == math.MaxUint32 {
		return register, c.silent()
	}
	err = layout.Decode(binary.LittleEndian.AppendUint32(nil, word), &register)
	return register, err
}
