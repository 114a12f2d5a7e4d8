package target_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/wire"
)

const atomicBase = 0x5a5a_0000_ffff_ff00

// someAtomic favours values at the edges of each type, and those that the element holds.
func (b *atomicBench) someAtomic(word uint64) atomicCase {
	ops := []wire.AtomicOpcode{wire.AtomicMin, wire.AtomicMax, wire.AtomicSum, wire.AtomicBOr, wire.AtomicBAnd,
		wire.AtomicBXor, wire.AtomicRead, wire.AtomicWrite, wire.AtomicCSwap}
	c := atomicCase{op: ops[b.Rand.IntN(len(ops))], bytes: 8, signed: b.Rand.IntN(2) == 0, address: word, readFails: b.Rand.IntN(16) == 0}
	if b.Rand.IntN(2) == 0 {
		c.bytes, c.address = 4, word+4*b.Rand.Uint64N(2)
	}
	value := func() uint64 {
		held := b.want.load(c.address, c.bytes)
		values := []uint64{held, held, held ^ 1<<b.Rand.IntN(64), b.Rand.Uint64(), b.Rand.Uint64(), 1 << 31, 1 << 63, 1<<64 - 1, 1}
		return values[b.Rand.IntN(len(values))] & (1<<(8*c.bytes) - 1)
	}
	c.compare, c.operand = value(), value()
	return c
}

func TestAtomicsMatchAPlainModel(t *testing.T) {
	b := newAtomicBench(t)
	counted := b.Count("atomics_done")
	words := []uint64{atomicBase}
	for bit := 3; bit < 64; bit++ { // so that every bit of an address matters
		words = append(words, atomicBase^1<<bit)
	}
	for _, word := range words {
		b.set(word, b.Rand.Uint64())
	}
	for round := range 60 {
		latest, among := []int{1, 8, 150}[round%3], []int{1, 2, 12, len(words)}[round/3%4]
		b.delay = func() int { return b.Rand.IntN(latest) }
		for _, chance := range []*float64{&b.in.Idle, &b.read.Idle, &b.written.Idle, &b.out.Stall, &b.fetches.Stall, &b.notes.Stall} {
			*chance = []float64{0, 0, 0.5, 0.9}[b.Rand.IntN(4)]
		}
		for range 300 {
			b.send(b.someAtomic(words[b.Rand.IntN(among)*b.Rand.IntN(8)%among]))
		}
		b.drain()
	}
	if b.Step(8); *counted != b.done() {
		t.Errorf("atomics_done is %d, want %d", *counted, b.done())
	}
}

func TestAtomicsSeeTheOldestWriteInFlight(t *testing.T) {
	b := newAtomicBench(t)
	for between := range 2 * target.AtomicsInFlight {
		b.send(atomicCase{op: wire.AtomicSum, bytes: 8, address: atomicBase, operand: 1<<32 | 1})
		for range between {
			b.send(atomicCase{op: wire.AtomicRead, bytes: 8, address: atomicBase + 8})
		}
		b.send(atomicCase{op: wire.AtomicSum, bytes: 8, address: atomicBase, operand: 1<<32 | 1})
		b.drain()
	}
	if got := b.memory[atomicBase]; got != 128<<32|128 {
		t.Errorf("128 additions gave %#x", got)
	}
}

func TestAtomicsOverlapOnOneWordAndOnMany(t *testing.T) {
	for _, stride := range []uint64{0, 4, 8} {
		b := newAtomicBench(t)
		const n = 20 * target.AtomicsInFlight
		span := func(delay int) int {
			b.delay = func() int { return delay }
			first := len(b.cases)
			for i := range uint64(n + 1) {
				b.send(atomicCase{op: wire.AtomicSum, bytes: 4, address: atomicBase + stride*i, operand: 1})
			}
			b.drain()
			return b.out.Cycles[first+n] - b.out.Cycles[first]
		}
		if cycles := span(25); cycles != 4*n {
			t.Errorf("stride %d: %d atomics took %d cycles with quick memory, want 4 each", stride, n, cycles)
		}
		if own := b.out.Cycles[0] - b.in.Cycles[0] - 4*25; own > 10 {
			t.Errorf("stride %d: an atomic took %d cycles beside DMA, want 10", stride, own)
		}
		if cycles := span(100); cycles > 20*(4*100+10) {
			t.Errorf("stride %d: %d atomics took %d cycles with slow memory, want 32 in each round trip", stride, n, cycles)
		}
	}
}

func TestAtomicsThatSpinSeeTheHostsStore(t *testing.T) {
	b := newAtomicBench(t)
	b.delay = func() int { return 10 }
	lock := atomicCase{op: wire.AtomicCSwap, bytes: 8, address: atomicBase, compare: 0, operand: 1}
	const before = 20 // fewer than the unit remembers
	for range before {
		b.send(lock)
	}
	b.want[atomicBase] = 0
	if !b.send(lock).writes {
		t.Fatal("the model did not take the released lock")
	}
	for range 50 {
		b.send(lock)
	}
	b.in.Gap = 8 // several are always in flight
	b.fetches.Await(before+1, 1000)
	b.Until(100, "the last read of the held lock", func() bool { return b.cases[before-1].sampled })
	b.memory[atomicBase] = 0
	b.drain()
}

func TestAtomicsReportAFailedWrite(t *testing.T) {
	b := newAtomicBench(t)
	counted := b.Count("atomics_done")
	b.set(atomicBase, 7)
	b.send(atomicCase{op: wire.AtomicRead, bytes: 8, address: atomicBase + 8})
	b.send(atomicCase{op: wire.AtomicSum, bytes: 8, address: atomicBase, operand: 1, writeFails: true})
	b.send(atomicCase{op: wire.AtomicRead, bytes: 8, address: atomicBase + 8})
	b.out.Stall = 1 // so that the status waits behind an atomic that has no write
	b.send(atomicCase{op: wire.AtomicSum, bytes: 8, address: atomicBase + 16, operand: 1, writeFails: true})
	b.Step(1000)
	b.out.Stall = 0
	b.set(atomicBase, 7)
	b.set(atomicBase+16, 0)
	b.drain()
	b.send(atomicCase{op: wire.AtomicSum, bytes: 8, address: atomicBase, operand: 2})
	b.drain()
	if b.Step(8); b.memory[atomicBase] != 9 || *counted != 3 {
		t.Errorf("the word is %d and atomics_done %d, want 9 and 3", b.memory[atomicBase], *counted)
	}
}
