// Code generated from the layout tags. DO NOT EDIT.

package gen

import "encoding/binary"

// Put writes x to the first 31 bytes of b.
func (x *descriptor) Put(b []byte) {
	_ = b[30]
	var w0 uint64
	w0 |= uint64(x.Op) & 0x3
	if x.Inline {
		w0 |= 1 << 3
	}
	w0 |= uint64(x.Delta) & 0x7ff << 4
	w0 |= x.Across & 0xffffff << 40
	binary.LittleEndian.PutUint64(b[0:], w0)
	var w8 uint64
	w8 |= x.Across >> 24
	if x.Op == 1 {
		w8 |= uint64(x.Key) & 0xffff << 40
	}
	if x.Op == 2 {
		w8 |= uint64(x.Skip) & 0xffff << 40
	}
	binary.LittleEndian.PutUint64(b[8:], w8)
	var w16 uint64
	if !x.Inline {
		w16 |= x.Addr
	}
	binary.LittleEndian.PutUint64(b[16:], w16)
	var w24 uint64
	w24 |= uint64(x.Tail) & 0x1fffffff << 3
	binary.LittleEndian.PutUint32(b[24:], uint32(w24))
	var w28 uint64
	w28 |= uint64(x.Tail) >> 29 & 0xffff
	binary.LittleEndian.PutUint16(b[28:], uint16(w28))
	var w30 uint64
	w30 |= uint64(x.Tail) >> 45 & 0x7f
	b[30] = byte(w30)
	if x.Inline {
		copy(b[17:22], x.Data[:])
	}
}

// Get fills x from the first 31 bytes of b.
func (x *descriptor) Get(b []byte) {
	_ = b[30]
	w0 := binary.LittleEndian.Uint64(b[0:])
	w8 := binary.LittleEndian.Uint64(b[8:])
	w16 := binary.LittleEndian.Uint64(b[16:])
	w24 := uint64(binary.LittleEndian.Uint32(b[24:]))
	w28 := uint64(binary.LittleEndian.Uint16(b[28:]))
	w30 := uint64(b[30])
	*x = descriptor{}
	x.Op = opcode(w0 & 0x3)
	x.Inline = w0>>3&0x1 != 0
	x.Delta = int16(w0>>4&0x7ff) << 5 >> 5
	x.Across = w0>>40 | w8&0xffffffffff<<24
	x.Tail = int64(w24>>3&0x1fffffff|w28&0xffff<<29|w30&0x7f<<45) << 12 >> 12
	if x.Op == 1 {
		x.Key = uint16(w8 >> 40 & 0xffff)
	}
	if x.Op == 2 {
		x.Skip = int16(w8 >> 40 & 0xffff)
	}
	if !x.Inline {
		x.Addr = w16
	}
	if x.Inline {
		copy(x.Data[:], b[17:22])
	}
}

// Put writes x to the first 18 bytes of b.
func (x *header) Put(b []byte) {
	_ = b[17]
	var w0 uint64
	w0 |= uint64(x.Type) & 0x1f << 58
	w0 |= uint64(x.PSN) >> 16 & 0x3fff
	binary.BigEndian.PutUint64(b[0:], w0)
	var w8 uint64
	w8 |= uint64(x.PSN) & 0xffff << 48
	binary.BigEndian.PutUint64(b[8:], w8)
	var w16 uint64
	binary.BigEndian.PutUint16(b[16:], uint16(w16))
	copy(b[12:18], x.MAC[:])
}

// Get fills x from the first 18 bytes of b.
func (x *header) Get(b []byte) {
	_ = b[17]
	w0 := binary.BigEndian.Uint64(b[0:])
	w8 := binary.BigEndian.Uint64(b[8:])
	x.Type = uint8(w0 >> 58 & 0x1f)
	x.PSN = int32(w0&0x3fff<<16|w8>>48) << 2 >> 2
	copy(x.MAC[:], b[12:18])
}
