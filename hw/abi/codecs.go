// Code generated from the layout tags. DO NOT EDIT.

package abi

import "encoding/binary"

// Put writes x to the first 64 bytes of b.
func (x *Work) Put(b []byte) {
	_ = b[63]
	var w0 uint64
	w0 |= uint64(x.Op) & 0xff
	if x.Inline {
		w0 |= 1 << 8
	}
	w0 |= uint64(x.Route) & 0xffff << 16
	w0 |= uint64(x.Length) & 0xffffffff << 32
	binary.LittleEndian.PutUint64(b[0:], w0)
	var w8 uint64
	w8 |= x.Address
	binary.LittleEndian.PutUint64(b[8:], w8)
	var w16 uint64
	w16 |= x.RemoteOffset
	binary.LittleEndian.PutUint64(b[16:], w16)
	var w24 uint64
	w24 |= x.RemoteKey
	binary.LittleEndian.PutUint64(b[24:], w24)
	var w32 uint64
	binary.LittleEndian.PutUint64(b[32:], w32)
	var w40 uint64
	binary.LittleEndian.PutUint64(b[40:], w40)
	var w48 uint64
	binary.LittleEndian.PutUint64(b[48:], w48)
	var w56 uint64
	binary.LittleEndian.PutUint64(b[56:], w56)
}

// Get fills x from the first 64 bytes of b.
func (x *Work) Get(b []byte) {
	_ = b[63]
	w0 := binary.LittleEndian.Uint64(b[0:])
	w8 := binary.LittleEndian.Uint64(b[8:])
	w16 := binary.LittleEndian.Uint64(b[16:])
	w24 := binary.LittleEndian.Uint64(b[24:])
	x.Op = Op(w0 & 0xff)
	x.Inline = w0>>8&0x1 != 0
	x.Route = uint16(w0 >> 16 & 0xffff)
	x.Length = uint32(w0 >> 32)
	x.Address = w8
	x.RemoteOffset = w16
	x.RemoteKey = w24
}

// Put writes x to the first 16 bytes of b.
func (x *Completion) Put(b []byte) {
	_ = b[15]
	var w0 uint64
	w0 |= uint64(x.Slot) & 0xffff
	w0 |= uint64(x.Outcome) & 0xf << 16
	w0 |= uint64(x.Code) & 0xff << 24
	binary.LittleEndian.PutUint64(b[0:], w0)
	var w8 uint64
	if x.Phase {
		w8 |= 1 << 63
	}
	binary.LittleEndian.PutUint64(b[8:], w8)
}

// Get fills x from the first 16 bytes of b.
func (x *Completion) Get(b []byte) {
	_ = b[15]
	w0 := binary.LittleEndian.Uint64(b[0:])
	w8 := binary.LittleEndian.Uint64(b[8:])
	x.Slot = uint16(w0 & 0xffff)
	x.Outcome = Outcome(w0 >> 16 & 0xf)
	x.Code = uint8(w0 >> 24 & 0xff)
	x.Phase = w8>>63 != 0
}
