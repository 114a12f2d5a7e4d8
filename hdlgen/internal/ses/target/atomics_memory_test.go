package target_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/wire"
)

// atomicWords is memory, as 8-byte words by their addresses.
type atomicWords map[uint64]uint64

func (w atomicWords) load(address uint64, bytes int) uint64 {
	return w[address&^7] >> (address % 8 * 8) & (1<<(8*bytes) - 1)
}

func (w atomicWords) store(address uint64, bytes int, v uint64) {
	mask, shift := uint64(1)<<(8*bytes)-1, address%8*8
	w[address&^7] = w[address&^7]&^(mask<<shift) | v&mask<<shift
}

// An atomicCase is one operation, with the faults that it meets and what the model makes of it.
type atomicCase struct {
	op                        wire.AtomicOpcode
	bytes                     int
	signed                    bool
	address, compare, operand uint64
	readFails, writeFails     bool

	old, result            uint64
	writes, sampled, acked bool
}

// model executes c on plain memory.
func (c *atomicCase) model(memory atomicWords) {
	if c.readFails {
		return
	}
	less := func(a, b uint64) bool {
		switch {
		case !c.signed:
			return a < b
		case c.bytes == 4:
			return int32(a) < int32(b)
		}
		return int64(a) < int64(b)
	}
	c.old, c.result, c.writes = memory.load(c.address, c.bytes), c.operand, true
	switch c.op {
	case wire.AtomicMin:
		c.writes = less(c.operand, c.old)
	case wire.AtomicMax:
		c.writes = less(c.old, c.operand)
	case wire.AtomicSum:
		c.result += c.old
	case wire.AtomicBOr:
		c.result |= c.old
	case wire.AtomicBAnd:
		c.result &= c.old
	case wire.AtomicBXor:
		c.result ^= c.old
	case wire.AtomicCSwap:
		c.writes = c.old == c.compare
	default:
		c.writes = c.op == wire.AtomicWrite
	}
	if c.writes {
		memory.store(c.address, c.bytes, c.result)
	}
}

// An atomicAccess is a DMA that happens at one time and is reported at another.
type atomicAccess struct {
	of       *atomicCase
	value    uint64
	at, ends int
	happened bool
}

// An atomicBench is the unit and a host whose reads happen in any order, among writes that keep theirs.
type atomicBench struct {
	*hdltest.Bench
	t                   *testing.T
	in, read, written   *hdltest.Source
	out, fetches, notes *hdltest.Sink
	delay               func() int // of each leg of a DMA
	memory, want        atomicWords
	cases, writers      []*atomicCase
	reads, writes       []*atomicAccess
}

func newAtomicBench(t *testing.T) *atomicBench {
	b := &atomicBench{t: t, memory: atomicWords{}, want: atomicWords{}, delay: func() int { return 90 }}
	b.Bench = hdltest.New(t, func(top *hdl.Module) {
		out, reads, writes := target.Atomics(top, hdl.InputStream(top, "atomic", target.AtomicShape()),
			hdl.InputStream(top, "read", arch.Record[hdl.Bit]{Bytes: hdl.Bits(64)}), hdl.InputStream(top, "written", arch.Placed[hdl.Bit]{}))
		hdl.OutputStream(top, "outcome", out)
		hdl.OutputStream(top, "fetch", reads)
		hdl.OutputStream(top, "note", writes)
	})
	b.in, b.read, b.written = b.Source("atomic"), b.Source("read"), b.Source("written")
	b.out, b.fetches, b.notes = b.Sink("outcome"), b.Sink("fetch"), b.Sink("note")
	b.fetches.OnItem = func(v hdltest.Values) {
		b.reads = append(b.reads, b.access(v, b.cases, len(b.fetches.Items)-1))
	}
	b.notes.OnItem = func(v hdltest.Values) {
		a := b.access(v, b.writers, len(b.notes.Items)-1)
		a.value = v.Uint("bytes")
		b.writes = append(b.writes, a)
	}
	b.out.OnItem = b.checkOutcome
	b.Each(b.serve)
	return b
}

func (b *atomicBench) access(v hdltest.Values, cases []*atomicCase, i int) *atomicAccess {
	if i >= len(cases) || v.Uint("address") != cases[i].address || v.Int("length") != cases[i].bytes {
		b.t.Fatalf("cycle %d: DMA %d is %v, which is not its atomic's element", b.Cycle, i, v)
	}
	at := b.Cycle + b.delay()
	return &atomicAccess{of: cases[i], at: at, ends: at + b.delay()}
}

func (b *atomicBench) serve() {
	for _, w := range b.writes {
		if w.at > b.Cycle {
			break
		}
		if !w.happened && !w.of.writeFails {
			b.memory.store(w.of.address, w.of.bytes, w.value)
		}
		w.happened = true
	}
	for _, r := range b.reads {
		if r.at <= b.Cycle && !r.of.sampled {
			r.of.sampled, r.value = true, b.memory.load(r.of.address, r.of.bytes)
		}
	}
	if len(b.writes) > 0 && b.writes[0].ends <= b.Cycle {
		b.written.Send(hdltest.Values{"failed": b.writes[0].of.writeFails})
		b.writes[0].of.acked, b.writes = true, b.writes[1:]
	}
	if len(b.reads) > 0 && b.reads[0].ends <= b.Cycle {
		r := b.reads[0]
		bytes := binary.LittleEndian.AppendUint64(nil, b.Rand.Uint64())
		if !r.of.readFails {
			copy(bytes[:r.of.bytes], binary.LittleEndian.AppendUint64(nil, r.value))
		}
		b.read.Send(hdltest.Values{"failed": r.of.readFails, "bytes": bytes})
		b.reads = b.reads[1:]
	}
}

func (b *atomicBench) checkOutcome(got hdltest.Values) {
	i := len(b.out.Items) - 1
	c := b.cases[i]
	if got.Bool("failed") != (c.readFails || c.writes && c.writeFails) || got.Uint("old") != c.old || c.writes != c.acked {
		b.t.Fatalf("cycle %d: atomic %d, %+v, ended as %v", b.Cycle, i, *c, got)
	}
}

// set is a store by the host.
func (b *atomicBench) set(address, v uint64) { b.memory[address], b.want[address] = v, v }

func (b *atomicBench) send(c atomicCase) *atomicCase {
	c.model(b.want)
	if b.cases = append(b.cases, &c); c.writes {
		b.writers = append(b.writers, &c)
	}
	b.in.Send(hdltest.Values{"kind.opcode": uint8(c.op), "kind.wide": c.bytes == 8, "kind.signed": c.signed,
		"address": c.address, "compare": c.compare, "operand": c.operand})
	return &c
}

// drain waits for every outcome, and compares memory with the model's.
func (b *atomicBench) drain() {
	b.t.Helper()
	b.out.Await(len(b.cases), 1_000_000)
	b.Until(20, "the unit to go idle", func() bool { return !b.Get("busy").Bool("") })
	for address, want := range b.want {
		if got := b.memory[address]; got != want {
			b.t.Fatalf("the word at %#x is %#x, want %#x", address, got, want)
		}
	}
}

// done is the number of atomics that met no fault.
func (b *atomicBench) done() int {
	return len(slices.DeleteFunc(slices.Clone(b.cases), func(c *atomicCase) bool { return c.readFails || c.writes && c.writeFails }))
}
