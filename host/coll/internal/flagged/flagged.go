// Package flagged codes data so that a receiver can tell from the bytes alone that they have arrived.
//
// The packets of a write land in any order, and nothing promises that a word lands at once.
// So the top bit of every byte is a flag, and seven bytes travel as eight. A buffer starts as
// zeros, and taking a message clears it again, so no flag is stale and there is no counter to wrap.
package flagged

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"
)

const (
	word    = 8
	carried = 7
	flags   = 0x8080808080808080
)

// Size is what n bytes take once coded.
func Size(n int) int { return (n + carried - 1) / carried * word }

// Room is the most bytes that fit in a buffer of that size.
func Room(size int) int { return size / word * carried }

// Encode codes src into dst, and returns the part of dst that it filled.
func Encode(dst, src []byte) []byte {
	dst = dst[:Size(len(src))]
	for to := dst; len(to) > 0; to = to[word:] {
		var x uint64
		if len(src) >= word {
			x, src = binary.LittleEndian.Uint64(src), src[carried:]
		} else {
			var last [word]byte
			copy(last[:], src)
			x = binary.LittleEndian.Uint64(last[:])
		}
		x = x&0x000000000fffffff | x&0x00fffffff0000000<<4
		x = x&0x00003fff00003fff | x&0x0fffc0000fffc000<<2
		x = x&0x007f007f007f007f | x&0x3f803f803f803f80<<1
		binary.LittleEndian.PutUint64(to, x|flags)
	}
	return dst
}

// Arrived counts the leading bytes of buf that have their flags, in whole words.
// The card may be writing buf, which must be aligned to a word.
func Arrived(buf []byte) int {
	n := 0
	for n+word <= len(buf) && atomic.LoadUint64((*uint64)(unsafe.Pointer(&buf[n])))&flags == flags {
		n += word
	}
	return n
}

// Take fills dst from src, which must have arrived, and clears that.
func Take(dst, src []byte) {
	for ; len(dst) > 0; src = src[word:] {
		x := binary.LittleEndian.Uint64(src)
		clear(src[:word])
		x = x&0x007f007f007f007f | x&0x7f007f007f007f00>>1
		x = x&0x00003fff00003fff | x&0x3fff00003fff0000>>2
		x = x&0x000000000fffffff | x&0x0fffffff00000000>>4
		if len(dst) < word {
			var last [word]byte
			binary.LittleEndian.PutUint64(last[:], x)
			copy(dst, last[:])
			return
		}
		binary.LittleEndian.PutUint64(dst, x)
		dst = dst[carried:]
	}
}
