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
	if x.HasData {
		w0 |= 1 << 9
	}
	w0 |= uint64(x.Form) & 0x3 << 10
	w0 |= uint64(x.Pushed) & 0xf << 12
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
	w32 |= x.HeaderData
	binary.LittleEndian.PutUint64(b[32:], w32)
	var w40 uint64
	w40 |= uint64(x.RequestLength) & 0xffffffff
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
	w32 := binary.LittleEndian.Uint64(b[32:])
	w40 := binary.LittleEndian.Uint64(b[40:])
	x.Op = Op(w0 & 0xff)
	x.Inline = w0>>8&0x1 != 0
	x.HasData = w0>>9&0x1 != 0
	x.Form = Form(w0 >> 10 & 0x3)
	x.Pushed = uint8(w0 >> 12 & 0xf)
	x.Route = uint16(w0 >> 16 & 0xffff)
	x.Length = uint32(w0 >> 32)
	x.Address = w8
	x.RemoteOffset = w16
	x.RemoteKey = w24
	x.HeaderData = w32
	x.RequestLength = uint32(w40 & 0xffffffff)
}

// Put writes x to the first 4 bytes of b.
func (x *Doorbell) Put(b []byte) {
	_ = b[3]
	var w0 uint64
	w0 |= uint64(x.Posted) & 0xffff
	w0 |= uint64(x.Slot) & 0x7fff << 16
	if x.Pushed {
		w0 |= 1 << 31
	}
	binary.LittleEndian.PutUint32(b[0:], uint32(w0))
}

// Get fills x from the first 4 bytes of b.
func (x *Doorbell) Get(b []byte) {
	_ = b[3]
	w0 := uint64(binary.LittleEndian.Uint32(b[0:]))
	x.Posted = uint16(w0 & 0xffff)
	x.Slot = uint16(w0 >> 16 & 0x7fff)
	x.Pushed = w0>>31&0x1 != 0
}

// Put writes x to the first 16 bytes of b.
func (x *Completion) Put(b []byte) {
	_ = b[15]
	var w0 uint64
	w0 |= uint64(x.Slot) & 0xffff
	w0 |= uint64(x.Outcome) & 0xf << 16
	w0 |= uint64(x.Code) & 0xff << 24
	w0 |= x.Value & 0xffffffff << 32
	binary.LittleEndian.PutUint64(b[0:], w0)
	var w8 uint64
	w8 |= x.Value >> 32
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
	x.Value = w0>>32 | w8&0xffffffff<<32
	x.Phase = w8>>63 != 0
}

// Put writes x to the first 64 bytes of b.
func (x *Event) Put(b []byte) {
	_ = b[63]
	var w0 uint64
	binary.LittleEndian.PutUint64(b[0:], w0)
	var w8 uint64
	binary.LittleEndian.PutUint64(b[8:], w8)
	var w16 uint64
	w16 |= x.MatchBits
	binary.LittleEndian.PutUint64(b[16:], w16)
	var w24 uint64
	w24 |= x.HeaderData
	binary.LittleEndian.PutUint64(b[24:], w24)
	var w32 uint64
	w32 |= x.BufferOffset
	binary.LittleEndian.PutUint64(b[32:], w32)
	var w40 uint64
	w40 |= uint64(x.Initiator) & 0xffffffff
	w40 |= uint64(x.RequestLength) & 0xffffffff << 32
	binary.LittleEndian.PutUint64(b[40:], w40)
	var w48 uint64
	w48 |= uint64(x.PSN) & 0xffffffff
	w48 |= uint64(x.Gap) & 0xffff << 32
	w48 |= uint64(x.PDC) & 0xffff << 48
	binary.LittleEndian.PutUint64(b[48:], w48)
	var w56 uint64
	w56 |= uint64(x.Life) & 0xffff
	w56 |= uint64(x.MessageID) & 0xffff << 16
	w56 |= uint64(x.Payload) & 0x3fff << 32
	w56 |= uint64(x.Kind) & 0x3 << 46
	w56 |= uint64(x.Opcode) & 0x3f << 48
	if x.First {
		w56 |= 1 << 54
	}
	if x.Last {
		w56 |= 1 << 55
	}
	if x.HasData {
		w56 |= 1 << 56
	}
	if x.Datagram {
		w56 |= 1 << 57
	}
	if x.Deferred {
		w56 |= 1 << 58
	}
	if x.Phase {
		w56 |= 1 << 63
	}
	binary.LittleEndian.PutUint64(b[56:], w56)
	copy(b[0:16], x.Source[:])
}

// Get fills x from the first 64 bytes of b.
func (x *Event) Get(b []byte) {
	_ = b[63]
	w16 := binary.LittleEndian.Uint64(b[16:])
	w24 := binary.LittleEndian.Uint64(b[24:])
	w32 := binary.LittleEndian.Uint64(b[32:])
	w40 := binary.LittleEndian.Uint64(b[40:])
	w48 := binary.LittleEndian.Uint64(b[48:])
	w56 := binary.LittleEndian.Uint64(b[56:])
	copy(x.Source[:], b[0:16])
	x.MatchBits = w16
	x.HeaderData = w24
	x.BufferOffset = w32
	x.Initiator = uint32(w40 & 0xffffffff)
	x.RequestLength = uint32(w40 >> 32)
	x.PSN = uint32(w48 & 0xffffffff)
	x.Gap = int16(w48 >> 32 & 0xffff)
	x.PDC = uint16(w48 >> 48)
	x.Life = uint16(w56 & 0xffff)
	x.MessageID = uint16(w56 >> 16 & 0xffff)
	x.Payload = uint16(w56 >> 32 & 0x3fff)
	x.Kind = EventKind(w56 >> 46 & 0x3)
	x.Opcode = uint8(w56 >> 48 & 0x3f)
	x.First = w56>>54&0x1 != 0
	x.Last = w56>>55&0x1 != 0
	x.HasData = w56>>56&0x1 != 0
	x.Datagram = w56>>57&0x1 != 0
	x.Deferred = w56>>58&0x1 != 0
	x.Phase = w56>>63 != 0
}

// Put writes x to the first 4 bytes of b.
func (x *RawPost) Put(b []byte) {
	_ = b[3]
	var w0 uint64
	w0 |= uint64(x.Unit) & 0xffff
	w0 |= uint64(x.Length) & 0xffff << 16
	binary.LittleEndian.PutUint32(b[0:], uint32(w0))
}

// Get fills x from the first 4 bytes of b.
func (x *RawPost) Get(b []byte) {
	_ = b[3]
	w0 := uint64(binary.LittleEndian.Uint32(b[0:]))
	x.Unit = uint16(w0 & 0xffff)
	x.Length = uint16(w0 >> 16 & 0xffff)
}

// Put writes x to the first 4 bytes of b.
func (x *RawCredit) Put(b []byte) {
	_ = b[3]
	var w0 uint64
	w0 |= uint64(x.Units) & 0xffff
	binary.LittleEndian.PutUint32(b[0:], uint32(w0))
}

// Get fills x from the first 4 bytes of b.
func (x *RawCredit) Get(b []byte) {
	_ = b[3]
	w0 := uint64(binary.LittleEndian.Uint32(b[0:]))
	x.Units = uint16(w0 & 0xffff)
}

// Put writes x to the first 4 bytes of b.
func (x *RawReport) Put(b []byte) {
	_ = b[3]
	var w0 uint64
	w0 |= uint64(x.Length) & 0x3fff
	if x.Failed {
		w0 |= 1 << 16
	}
	if x.Refused {
		w0 |= 1 << 17
	}
	if x.Phase {
		w0 |= 1 << 31
	}
	binary.LittleEndian.PutUint32(b[0:], uint32(w0))
}

// Get fills x from the first 4 bytes of b.
func (x *RawReport) Get(b []byte) {
	_ = b[3]
	w0 := uint64(binary.LittleEndian.Uint32(b[0:]))
	x.Length = uint16(w0 & 0x3fff)
	x.Failed = w0>>16&0x1 != 0
	x.Refused = w0>>17&0x1 != 0
	x.Phase = w0>>31&0x1 != 0
}
