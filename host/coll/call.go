package coll

import (
	"fmt"
	"unsafe"

	"github.com/uetnic/uetnic/host/coll/internal/arith"
)

// A Collective is an operation in which every rank takes part.
type Collective uint8

// The collectives. See the methods of [Comm] that have their names.
const (
	AllReduce Collective = iota
	ReduceScatter
	AllGather
	Broadcast
	AllToAll
	Barrier

	opening // the ranks agree on these as on any call
	closing
)

// A Type is the kind of a buffer's elements, which are in the host's byte order.
type Type uint8

// The types.
const (
	Float32  = Type(arith.Float32)
	Float16  = Type(arith.Float16) // IEEE 754 binary16
	BFloat16 = Type(arith.BFloat16)
	Int32    = Type(arith.Int32)
)

// An Op says how the ranks' elements combine.
type Op uint8

// The operations. Integers wrap, and a NaN among the operands gives a NaN.
const (
	Sum  = Op(arith.Sum)
	Prod = Op(arith.Prod)
	Min  = Op(arith.Min)
	Max  = Op(arith.Max)
	Avg  = Max + 1 // the sum, in the same type, over the number of ranks; for integers, rounded toward zero
)

func name[T ~uint8](v T, kind string, names ...string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("%s %d", kind, uint8(v))
}

// String gives the name that `uetnic coll` uses.
func (c Collective) String() string {
	return name(c, "collective", "all_reduce", "reduce_scatter", "all_gather", "broadcast", "all_to_all", "barrier", "New", "Close")
}

// String gives the type's name, such as "bfloat16".
func (t Type) String() string { return name(t, "type", "float32", "float16", "bfloat16", "int32") }

// String gives the operation's name, such as "sum".
func (o Op) String() string { return name(o, "operation", "sum", "prod", "min", "max", "avg") }

// Size is the bytes in an element.
func (t Type) Size() int { return arith.Type(t).Size() }

// Reduces reports whether the collective takes an [Op].
func (c Collective) Reduces() bool { return c == AllReduce || c == ReduceScatter }

// Bytes returns the memory of elements, without copying it. Hold the 16-bit types in uint16.
func Bytes[T ~float32 | ~int32 | ~uint16](elements []T) []byte {
	var e T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(elements))), len(elements)*int(unsafe.Sizeof(e)))
}

// A Call is a collective and its arguments. Those that the collective does not take are ignored.
type Call struct {
	Collective Collective
	Out, In    []byte
	Type       Type
	Op         Op
	Root       int
}

// parts says how many equal parts each buffer has among n ranks.
func (c Collective) parts(n int) (in, out int) {
	switch c {
	case ReduceScatter:
		return n, 1
	case AllGather:
		return 1, n
	case AllToAll:
		return n, n
	}
	return 1, 1
}

// normal clears what the collective ignores.
func (c Call) normal(rank int) Call {
	if !c.Collective.Reduces() {
		c.Op = 0
	}
	switch {
	case c.Collective == Barrier:
		return Call{Collective: Barrier}
	case c.Collective != Broadcast:
		c.Root = 0
	case c.Root != rank:
		c.In = c.Out
	}
	return c
}

// check returns the bytes in one part of the buffers.
func (c Call) check(rank, n int) (part int, err error) {
	inParts, outParts := c.Collective.parts(n)
	part = len(c.Out) / outParts
	switch {
	case c.Collective > Barrier:
		return 0, fmt.Errorf("there is no collective %d", uint8(c.Collective))
	case c.Type > Int32:
		return 0, fmt.Errorf("there is no %v", c.Type)
	case c.Op > Avg:
		return 0, fmt.Errorf("there is no %v", c.Op)
	case c.Root < 0 || c.Root >= n:
		return 0, fmt.Errorf("the root is %d, but the ranks are 0 to %d", c.Root, n-1)
	case len(c.Out)%(outParts*c.Type.Size()) != 0:
		return 0, fmt.Errorf("the output has %d bytes; for %v it must have a multiple of %d", len(c.Out), c.Type, outParts*c.Type.Size())
	case len(c.In) != part*inParts:
		return 0, fmt.Errorf("the input has %d bytes; for an output of %d among %d ranks it must have %d", len(c.In), len(c.Out), n, part*inParts)
	case part == 0:
		return 0, nil
	}
	in, out := uintptr(unsafe.Pointer(&c.In[0])), uintptr(unsafe.Pointer(&c.Out[0]))
	apart := in+uintptr(len(c.In)) <= out || out+uintptr(len(c.Out)) <= in
	if inPlace := in+uintptr(rank%inParts*part) == out+uintptr(rank%outParts*part); !apart && !inPlace {
		return 0, fmt.Errorf("the buffers overlap, but not in place: they must be the same, or the smaller must be part %d of the larger", rank)
	}
	return part, nil
}
