package collbench

import (
	"bytes"
	"slices"

	"github.com/uetnic/uetnic/host/coll"
)

// A Case is a call that all ranks make, but for its buffers.
type Case struct {
	Collective coll.Collective
	Type       coll.Type
	Op         coll.Op
	Root       int
	Count      int // elements in a part, of which a buffer has one, or one for each rank
	InPlace    bool
	Misalign   int // bytes
}

// Parts says how many parts the input and the output have.
func Parts(c coll.Collective, ranks int) (in, out int) {
	in, out = 1, 1
	if c == coll.ReduceScatter || c == coll.AllToAll {
		in = ranks
	}
	if c == coll.AllGather || c == coll.AllToAll {
		out = ranks
	}
	return in, out
}

const (
	guardBytes = 64
	guard      = 0xa5
)

// A Trial is one rank's buffers for a case.
type Trial struct {
	Call coll.Call

	values
	rank, partBytes int
	inPlace         bool
	fenced          [][]byte // each buffer, with guards on both sides
	pattern         []byte
}

// NewTrial allocates the buffers.
func NewTrial(c Case, rank, ranks int) *Trial {
	t := &Trial{values: values{Type: c.Type, op: c.Op, ranks: ranks}, rank: rank, partBytes: c.Count * c.Type.Size(), inPlace: c.InPlace}
	t.Call = coll.Call{Collective: c.Collective, Type: c.Type, Op: c.Op, Root: c.Root}
	t.pattern = make([]byte, min(c.Count, period)*c.Type.Size())
	allocate := func(parts int) []byte {
		size := parts * t.partBytes
		fenced := bytes.Repeat([]byte{guard}, c.Misalign+size+2*guardBytes)[c.Misalign:]
		t.fenced = append(t.fenced, fenced)
		return fenced[guardBytes:][:size]
	}
	switch in, out := Parts(c.Collective, ranks); {
	case !c.InPlace:
		t.Call.In, t.Call.Out = allocate(in), allocate(out)
	case in >= out:
		t.Call.In = allocate(in)
		t.Call.Out = t.Call.In[rank%(in/out)*t.partBytes:][:out*t.partBytes]
	default:
		t.Call.Out = allocate(out)
		t.Call.In = t.part(t.Call.Out, rank)
	}
	return t
}

func (t *Trial) part(buffer []byte, i int) []byte { return buffer[i*t.partBytes:][:t.partBytes] }

// input gives the elements of a part of a rank's input.
func (t *Trial) input(rank, part int) func(i int) uint32 {
	if t.Call.Collective.Reduces() {
		return func(i int) uint32 { return t.encode(t.operand(rank, part, i)) }
	}
	return func(i int) uint32 { return uint32(t.random(rank, part, i)) }
}

// output gives the elements that a part of this rank's output must come to have.
func (t *Trial) output(part int) func(i int) uint32 {
	switch t.Call.Collective {
	case coll.AllGather:
		return t.input(part, 0)
	case coll.AllToAll:
		return t.input(part, t.rank)
	case coll.Broadcast:
		return t.input(t.Call.Root, 0)
	case coll.ReduceScatter:
		part = t.rank
	}
	return func(i int) uint32 { return t.encode(t.result(part, i)) }
}

// Prepare gives the input fresh content, and sets every element of the output wrong that is not also input. All ranks give the same seed.
func (t *Trial) Prepare(seed uint64) {
	t.salt = mix(seed)
	in, out := Parts(t.Call.Collective, t.ranks)
	for part := 0; part < out && (!t.inPlace || out > in); part++ {
		right := t.output(part)
		t.fill(t.part(t.Call.Out, part), func(i int) uint32 { return ^right(i) })
	}
	for part := range in {
		t.fill(t.part(t.Call.In, part), t.input(t.rank, part))
	}
}

// Wrong counts the elements of the output that are wrong, and those of the input and the guard bytes that have changed.
func (t *Trial) Wrong() (wrong int64) {
	in, out := Parts(t.Call.Collective, t.ranks)
	for part := range out {
		wrong += t.differences(t.part(t.Call.Out, part), t.output(part))
	}
	for part := range in {
		if !t.inPlace || in > out && part != t.rank {
			wrong += t.differences(t.part(t.Call.In, part), t.input(t.rank, part))
		}
	}
	for _, f := range t.fenced {
		wrong += int64(2*guardBytes - bytes.Count(f[:guardBytes], []byte{guard}) - bytes.Count(f[len(f)-guardBytes:], []byte{guard}))
	}
	return wrong
}

func (t *Trial) differences(part []byte, right func(i int) uint32) (n int64) {
	t.fill(t.pattern, right)
	for got := range slices.Chunk(part, max(len(t.pattern), 1)) {
		if bytes.HasPrefix(t.pattern, got) {
			continue
		}
		for at, size := 0, t.Size(); at < len(got); at += size {
			if !bytes.Equal(got[at:][:size], t.pattern[at:][:size]) {
				n++
			}
		}
	}
	return n
}
