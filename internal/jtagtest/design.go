package jtagtest

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

// Design returns a .bin with the packets that Vivado writes, and so many words of noise as each die's frames.
func Design(idcode uint32, dies, frameWords int) (bin []byte) {
	for _, word := range dieWords(idcode, dies, frameWords) {
		bin = binary.BigEndian.AppendUint32(bin, word)
	}
	return bin
}

func dieWords(idcode uint32, dies, frameWords int) []uint32 {
	const noop, sync = 0x20000000, 0xaa995566
	words := append(slices.Repeat([]uint32{0xffffffff}, 16), 0xbb, 0x11220044, 0xffffffff, 0xffffffff, sync, noop)
	var crc uint32
	write := func(register uint32, values ...uint32) {
		if n := uint32(len(values)); n == 1 {
			words = append(words, 0x30000001|register<<13)
		} else {
			words = append(words, 0x30000000|register<<13, 0x50000000|n)
		}
		words = append(append(words, values...), noop)
		for _, value := range values {
			crc = crcAfter(crc, register, value)
		}
	}
	frames, noise := make([]uint32, frameWords), rand.New(rand.NewPCG(uint64(idcode), uint64(dies)))
	for i := range frames {
		frames[i] = noise.Uint32()
	}
	copy(frames, []uint32{sync, 0x30008001, 13}) // data may look like anything

	write(4, 7)
	crc = 0
	write(12, idcode&0x0fffffff)
	write(4, 1)
	write(2, frames...)
	write(0, crc)
	write(4, 5)
	write(4, 13)
	words = append(words, slices.Repeat([]uint32{noop}, 400)...)
	if dies > 1 {
		words = append(words, sync, noop)
		write(30, dieWords(idcode+0x2000, dies-1, frameWords)...)
		write(4, 5)
		write(4, 13)
	}
	return words
}

// Bit puts the header of a .bit before a .bin.
func Bit(design, part string, bin []byte) []byte {
	file := []byte{0, 9, 0x0f, 0xf0, 0x0f, 0xf0, 0x0f, 0xf0, 0x0f, 0xf0, 0, 0, 1}
	for i, text := range []string{design, part, "2026/01/02", "03:04:05"} {
		file = binary.BigEndian.AppendUint16(append(file, 'a'+byte(i)), uint16(len(text)+1))
		file = append(append(file, text...), 0)
	}
	return append(binary.BigEndian.AppendUint32(append(file, 'e'), uint32(len(bin))), bin...)
}
