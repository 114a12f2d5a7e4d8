// Package amo encodes, decodes and applies atomic memory operations on 32- and 64-bit integers.
package amo

import (
	"encoding/binary"
	"slices"

	"github.com/uetnic/uetnic/wire"
)

// HeaderBytes is the size of the extension header, which the operands follow.
const HeaderBytes = 4

// pairField is the room that each operand of a compare-and-swap has.
const pairField = 16

// A Request is one operation on one element.
type Request struct {
	Op               wire.AtomicOpcode
	Type             wire.AtomicDatatype
	Operand, Compare uint64
}

var supported = []wire.AtomicOpcode{
	wire.AtomicMin, wire.AtomicMax, wire.AtomicSum, wire.AtomicBOr, wire.AtomicBAnd, wire.AtomicBXor,
	wire.AtomicRead, wire.AtomicWrite, wire.AtomicCSwap,
}

// Check returns RCOK, or the code with which a target refuses the operation or type.
func (r Request) Check() wire.ReturnCode {
	switch {
	case !slices.Contains(supported, r.Op):
		return wire.RCAMOUnsupportedOp
	case r.Type < wire.DatatypeInt32 || r.Type > wire.DatatypeUint64:
		return wire.RCAMOUnsupportedDT
	}
	return wire.RCOK
}

// Size is the bytes of a supported element.
func (r Request) Size() int {
	if r.Type <= wire.DatatypeUint32 {
		return 4
	}
	return 8
}

// field is the room of each operand on the wire, where the element has the last bytes.
func (r Request) field() (bytes, count int) {
	if r.Op == wire.AtomicCSwap {
		return pairField, 2
	}
	return r.Size(), 1
}

// Append adds the extension header and the operands to b.
func (r Request) Append(b []byte) []byte {
	b = append(b, byte(r.Op), byte(r.Type), 0, 0)
	bytes, count := r.field()
	for _, v := range []uint64{r.Compare, r.Operand}[2-count:] {
		var field [pairField]byte
		binary.BigEndian.PutUint64(field[8:], r.cut(v))
		b = append(b, field[pairField-bytes:]...)
	}
	return b
}

// Parse undoes Append. It returns RCOK, or the code with which to refuse b.
func Parse(b []byte) (Request, wire.ReturnCode) {
	if len(b) < HeaderBytes {
		return Request{}, wire.RCAMOUnsupportedSize
	}
	r := Request{Op: wire.AtomicOpcode(b[0]), Type: wire.AtomicDatatype(b[1])}
	if code := r.Check(); code != wire.RCOK {
		return r, code
	}
	bytes, count := r.field()
	if b = b[HeaderBytes:]; len(b) != bytes*count {
		return r, wire.RCAMOUnsupportedSize
	}
	for field := range slices.Chunk(b, bytes) {
		var v [8]byte
		copy(v[8-r.Size():], field[bytes-r.Size():])
		r.Compare, r.Operand = r.Operand, binary.BigEndian.Uint64(v[:])
	}
	return r, wire.RCOK
}

func (r Request) cut(v uint64) uint64 { return v & (1<<(8*r.Size()) - 1) }

// Apply returns what an element that holds old becomes. Both are extended with zeros.
func (r Request) Apply(old uint64) uint64 {
	v := r.cut(r.Operand)
	var sign uint64 // flipping it makes signed values compare as unsigned ones
	if r.Type == wire.DatatypeInt32 || r.Type == wire.DatatypeInt64 {
		sign = 1 << (8*r.Size() - 1)
	}
	switch r.Op {
	case wire.AtomicMin:
		return min(old^sign, v^sign) ^ sign
	case wire.AtomicMax:
		return max(old^sign, v^sign) ^ sign
	case wire.AtomicSum:
		return r.cut(old + v)
	case wire.AtomicBOr:
		return old | v
	case wire.AtomicBAnd:
		return old & v
	case wire.AtomicBXor:
		return old ^ v
	case wire.AtomicWrite:
		return v
	case wire.AtomicCSwap:
		if old == r.cut(r.Compare) {
			return v
		}
	}
	return old
}
