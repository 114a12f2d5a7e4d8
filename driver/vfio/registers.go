package vfio

import (
	"encoding/binary"

	"github.com/uetnic/uetnic/internal/layout"
)

// wordsOf encodes a record of package abi.
func wordsOf(record any) []uint32 {
	b := make([]byte, layout.OfValue(record).Bytes)
	if err := layout.Encode(b, record); err != nil {
		panic(err) // the records used here have no field that a value can overflow
	}
	words := make([]uint32, len(b)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(b[4*i:])
	}
	return words
}

func writeRegister(b *bar, offset uint32, record any) { b.writeWords(offset, wordsOf(record)) }

func (b *bar) writeWords(offset uint32, words []uint32) {
	for i, w := range words {
		b.write(offset+4*uint32(i), w)
	}
}
