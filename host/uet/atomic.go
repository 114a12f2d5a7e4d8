package uet

import (
	"errors"

	"github.com/uetnic/uetnic/wire"
)

// An AtomicOp is what an [Atomic] does. Package wire names more than the card supports.
type AtomicOp = wire.AtomicOpcode

// The supported operations.
const (
	Min         = wire.AtomicMin
	Max         = wire.AtomicMax
	Sum         = wire.AtomicSum // wraps
	Or          = wire.AtomicBOr
	And         = wire.AtomicBAnd
	Xor         = wire.AtomicBXor
	Load        = wire.AtomicRead // changes nothing; it needs Fetch
	Swap        = wire.AtomicWrite
	CompareSwap = wire.AtomicCSwap // stores Operand if it finds Compare
)

// An AtomicType is the element that an [Atomic] works on. Package wire names more than the card supports.
type AtomicType = wire.AtomicDatatype

// The supported types.
const (
	Int32  = wire.DatatypeInt32
	Uint32 = wire.DatatypeUint32
	Int64  = wire.DatatypeInt64
	Uint64 = wire.DatatypeUint64
)

var errUnbuilt = errors.ErrUnsupported

// QueryAtomic returns nil if this card can send the atomic, and otherwise an
// error that wraps [ErrUnsupported]. Of the flags, Fetch and Tagged count.
func (c *Card) QueryAtomic(op AtomicOp, typ AtomicType, flags Flags) error { return errUnbuilt }
