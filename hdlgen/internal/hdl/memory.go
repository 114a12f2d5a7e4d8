package hdl

// A Style tells synthesis what to build a RAM from.
type Style string

// The styles of RAM.
const (
	Block       Style = "block"
	Distributed Style = "distributed"
	Ultra       Style = "ultra" // reads like Block, and holds 4,096 entries of 72 bits where that holds 512
	logic       Style = "logic"
)

type memory struct {
	module       *Module
	name, doc    string
	width, depth int
	style        Style
	made         site
	contents     []uint64 // of a ROM
	write        *writePort
	shape        any // of a RAM's entry
	liveness
}

// A writePort writes the lanes of data whose bit in lanes is set; nil means all.
type writePort struct{ enable, address, data, lanes *expr }

func (m *Module) newMemory(name string, width, depth int) *memory {
	Require(depth >= 2 && depth&(depth-1) == 0, "the depth of %s is %d, not a power of two above 1", name, depth)
	m.claim(name)
	mem := &memory{module: m, name: name, doc: m.takeNote(), width: width, depth: depth, made: here()}
	m.memories = append(m.memories, mem)
	return mem
}

func (mem *memory) address(a UInt) *expr {
	Require(a.Width() == IndexBits(mem.depth), "width mismatch: %s takes an address of %d bits, not %d",
		mem.name, IndexBits(mem.depth), a.Width())
	return a.e
}

func (mem *memory) index(a UInt) UInt {
	return UInt{node(expr{op: opIndex, width: mem.width, mem: mem, args: []*expr{mem.address(a)}})}
}

// A RAM has one write port. Reset does not clear it. Each read port of a block RAM costs a copy.
type RAM[T any] struct {
	mem   *memory
	shape T
}

// NewRAM declares a RAM whose depth is a power of two.
func NewRAM[T any](m *Module, name string, shape T, depth int, style Style) *RAM[T] {
	mem := m.newMemory(name, WidthOf(shape), depth)
	mem.style, mem.shape = style, shape
	return &RAM[T]{mem, shape}
}

// Write stores v when enable holds.
func (r *RAM[T]) Write(enable Bit, address UInt, v T) {
	mem, m := r.mem, r.mem.module
	Require(mem.write == nil, "%s is driven twice: a RAM has one write port", mem.name)
	matching(mem.name, r.shape, v)
	mem.write = &writePort{enable: m.own(enable.expr()), address: m.own(mem.address(address)), data: m.packed(v)}
}

// WriteLanes is Write for only those equal parts of v whose bit in lanes is set.
func (r *RAM[T]) WriteLanes(enable Bit, address UInt, v T, lanes UInt) {
	Require(r.mem.width%lanes.Width() == 0, "%d bits do not split into %d lanes", r.mem.width, lanes.Width())
	r.Write(enable, address, v)
	r.mem.write.lanes = r.mem.module.own(lanes.e)
}

// Read is the entry that address named when enable last held, before any write of that cycle.
func (r *RAM[T]) Read(name string, enable Bit, address UInt) T {
	return Capture(r.mem.module, name, enable, Unpack(r.shape, r.mem.index(address)))
}

// Peek is the entry that address names now. Only a distributed RAM can do that.
func (r *RAM[T]) Peek(name string, address UInt) T {
	Require(r.mem.style == Distributed, "%s is a block RAM, which needs a cycle to read", r.mem.name)
	return Let(r.mem.module, name, Unpack(r.shape, r.mem.index(address)))
}

// A ROM is a constant table, built from logic.
type ROM struct{ mem *memory }

// NewROM declares a table whose length is a power of two.
func NewROM(m *Module, name string, width int, contents []uint64) ROM {
	mem := m.newMemory(name, width, len(contents))
	for _, v := range contents {
		Const(width, v)
	}
	m.claim(name + "_bits")
	mem.style, mem.contents = logic, contents
	return ROM{mem}
}

// At is the entry that address names. Functions of the ROM's module may use it.
func (r ROM) At(address UInt) UInt { return r.mem.index(address) }

// A BlockROM is a constant table in block RAM. Two read ports share a copy.
type BlockROM struct{ rom ROM }

// NewBlockROM declares a table whose length is a power of two.
func NewBlockROM(m *Module, name string, width int, contents []uint64) BlockROM {
	rom := NewROM(m, name, width, contents)
	rom.mem.style = Block
	return BlockROM{rom}
}

// Read is the entry that address named when enable last held.
func (r BlockROM) Read(name string, enable Bit, address UInt) UInt {
	return Capture(r.rom.mem.module, name, enable, r.rom.At(address))
}
