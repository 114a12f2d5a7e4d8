package spray

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// slotBits: fewer slots load the links unevenly, and with more it takes longer to find all that are on a bad one.
	slotBits       = 6
	generationBits = 4
)

// A path is one of a context's entropy values, before its key is applied.
type path struct {
	Generation, Slot hdl.UInt
}

// A route is a path and its context.
type route struct {
	Context hdl.UInt
	Path    path
}

// key sets a context's values apart from those of the card's other contexts.
func key(salt, context hdl.UInt) hdl.UInt {
	c := context.Resize(arch.EntropyBits)
	return salt.Xor(c).Xor(c.Shl(3)).Xor(c.Shl(slotBits + generationBits))
}

// value is the path's entropy value. The generation also changes the lowest bits, for switches that hash little else.
func (p path) value(key hdl.UInt) hdl.UInt {
	return hdl.Cat(p.Generation, p.Slot.Xor(p.Generation.Extend(slotBits))).Extend(arch.EntropyBits).Xor(key)
}

// pathOf undoes path.value for a value without its key, and reports whether any path has that value.
func pathOf(unkeyed hdl.UInt) (p path, exists hdl.Bit) {
	generation := unkeyed.Field(slotBits, generationBits)
	return path{generation, unkeyed.Low(slotBits).Xor(generation.Extend(slotBits))}, unkeyed.From(slotBits + generationBits).Any().Not()
}
