package driver

import (
	"encoding/binary"
	"math"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/internal/register"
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
func (c *Card) write(offset uint32, record any) { c.bus.Write32(offset, encode(record)[0]) }

// read reads a record of several words.
func read[T any](c *Card, offset uint32) T { return register.Read[T](c.bus.Read32, offset) }

// readWord reads a register of one word, which has reserved bits and so is never all ones.
func readWord[T any](c *Card, offset uint32) (record T, err error) {
	word := c.bus.Read32(offset)
	if word == math.MaxUint32 {
		return record, c.silent()
	}
	return register.Read[T](func(uint32) uint32 { return word }, offset), nil
}
