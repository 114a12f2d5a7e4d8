package vmodel

import (
	"encoding/binary"
	"fmt"
)

// A Pin is a port's storage inside a model; using it makes no call into C.
// Setters drop bits beyond the port's width, which Verilator needs to be zero.
// Outputs change only in Eval and Tick.
type Pin struct {
	mem   []byte
	width int
}

// storageBytes is the size of the C++ type that Verilator gives a port.
func storageBytes(width int) int {
	switch {
	case width <= 8:
		return 1
	case width <= 16:
		return 2
	default:
		return (width + 31) / 32 * 4
	}
}

func mask(width int) uint64 { return 1<<uint(width) - 1 }

// Width returns the port's width in bits.
func (p Pin) Width() int { return p.width }

// Bool returns bit 0.
func (p Pin) Bool() bool { return p.mem[0]&1 != 0 }

// SetBool sets the port to 1 or 0.
func (p Pin) SetBool(v bool) {
	if len(p.mem) > 1 {
		clear(p.mem)
	}
	var b byte
	if v {
		b = 1
	}
	p.mem[0] = b
}

// Uint returns the low 64 bits.
func (p Pin) Uint() uint64 {
	switch len(p.mem) {
	case 1:
		return uint64(p.mem[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(p.mem))
	case 4:
		return uint64(binary.LittleEndian.Uint32(p.mem))
	default:
		return binary.LittleEndian.Uint64(p.mem)
	}
}

// SetUint sets the whole port to v.
func (p Pin) SetUint(v uint64) {
	v &= mask(p.width)
	switch len(p.mem) {
	case 1:
		p.mem[0] = byte(v)
	case 2:
		binary.LittleEndian.PutUint16(p.mem, uint16(v))
	case 4:
		binary.LittleEndian.PutUint32(p.mem, uint32(v))
	default:
		binary.LittleEndian.PutUint64(p.mem, v)
		clear(p.mem[8:])
	}
}

// Bytes returns a little-endian view of the port, not a copy: its width
// rounded up to whole bytes.
func (p Pin) Bytes() []byte {
	n := (p.width + 7) / 8
	return p.mem[:n:n]
}

// SetBytes sets the whole port from little-endian b, extended with zeros.
func (p Pin) SetBytes(b []byte) {
	view := p.Bytes()
	clear(view[copy(view, b):])
	if partial := p.width % 8; partial != 0 {
		view[len(view)-1] &= byte(mask(partial))
	}
}

// Field returns width bits, at most 64, from bit lo up.
func (p Pin) Field(lo, width int) uint64 {
	p.checkField(lo, width)
	var v uint64
	for done := 0; done < width; {
		at := lo + done
		v |= uint64(p.mem[at/8]>>(at%8)) << done
		done += 8 - at%8
	}
	return v & mask(width)
}

// SetField sets width bits, at most 64, from bit lo up, and keeps the others.
func (p Pin) SetField(lo, width int, v uint64) {
	p.checkField(lo, width)
	for width > 0 {
		shift := lo % 8
		n := min(width, 8-shift)
		m := byte(mask(n)) << shift
		p.mem[lo/8] = p.mem[lo/8]&^m | byte(v)<<shift&m
		lo, width, v = lo+n, width-n, v>>n
	}
}

func (p Pin) checkField(lo, width int) {
	if lo < 0 || width < 0 || width > 64 || lo+width > p.width {
		panic(fmt.Sprintf("vmodel: no field of %d bits at bit %d in a port of %d bits", width, lo, p.width))
	}
}
