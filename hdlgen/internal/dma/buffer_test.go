package dma_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// A bufferBench plays the port and the receiver. It places every packet that the buffer keeps.
type bufferBench struct {
	*card
	e            *engine
	rx, decision *hdltest.Source
	kept, placed *hdltest.Sink

	skip     func() int
	skips    []int
	payloads [][]byte // of all packets sent
	lasts    []int    // the number of each one's last beat
	places   []span   // of those kept
	want     []byte   // host memory, once all is placed
}

// buffer places packets in the i'th third of host memory, and in want.
func (c *card) buffer(i int, e *engine, want []byte) *bufferBench {
	name := buffers[i].name
	b := &bufferBench{card: c, e: e, rx: c.Source(name), decision: c.Source(name + "_decision"),
		kept: c.Sink(name + "_kept"), placed: c.Sink(name + "_placed"), want: want, skip: func() int { return arch.RequestBytes }}
	next := i * hostBytes / 3
	b.kept.OnItem = func(kept values) {
		packet := len(b.kept.Items) - 1
		if want := b.rx.Cycles[b.lasts[packet]] + 1; c.Cycle != want {
			c.t.Fatalf("packet %d was reported in cycle %d, want %d", packet, c.Cycle, want)
		}
		if !kept.Bool("") {
			return
		}
		payload := b.payloads[packet]
		next += c.Rand.IntN(9)
		b.decision.Send(values{"meta": len(b.places), "skip": b.skips[packet], "length": len(payload), "address": hostBase + next})
		if b.places = append(b.places, span{next, len(payload)}); !b.e.fails(&dmaCopy{address: next}) {
			copy(b.want[next:], payload)
		}
		next += len(payload)
	}
	b.placed.OnItem = func(got values) {
		i := len(b.placed.Items) - 1
		at := b.places[i]
		if failed := at.length > 0 && b.e.fails(&dmaCopy{address: at.address}); got.Int("meta") != i || got.Bool("failed") != failed {
			c.t.Fatalf("placement %d at %+v ended as %v; want failed = %t", i, at, got, failed)
		}
		if !bytes.Equal(c.memory[at.address:][:at.length], b.want[at.address:][:at.length]) {
			c.t.Fatalf("placement %d at %+v ended without its bytes in host memory", i, at)
		}
	}
	return b
}

func (b *bufferBench) send(length int) {
	beatBytes, skip := b.p.BeatBytes(), b.skip()
	n := max(1, (skip+length+beatBytes-1)/beatBytes)
	packet := b.random(n * beatBytes)
	for i := range n {
		b.rx.Send(values{"last": i == n-1, "data": packet[i*beatBytes:][:beatBytes]})
	}
	b.skips, b.payloads = append(b.skips, skip), append(b.payloads, packet[skip:][:length])
	b.lasts = append(b.lasts, len(b.rx.Cycles)+b.rx.Waiting()-1)
}

// check waits for all packets, and returns how many have been dropped.
func (b *bufferBench) check() (dropped int) {
	b.t.Helper()
	b.kept.Await(len(b.payloads), 100_000)
	b.placed.Await(len(b.places), 100_000)
	if b.settle(); !bytes.Equal(b.memory, b.want) {
		b.t.Fatal("host memory changed outside the placements")
	}
	return len(b.payloads) - len(b.places)
}

func TestWritersSurviveAHostileEngine(t *testing.T) {
	eachWidth(t, func(_ *testing.T, c *card) {
		e, want := c.engine("data"), slices.Clone(c.memory)
		e.hostile, e.latency, e.fails = true, 100, failSome
		check := c.counters("dma_write_errors")
		both, notes := []*bufferBench{c.buffer(0, e, want), c.buffer(1, e, want)}, c.scribe(0, e, want)
		for i, b := range both {
			b.skip, b.rx.Idle, b.decision.Idle, b.placed.Stall = c.someSkip, 0.6, 0.8, 0.5
			for n := range 200 {
				if n%20 == 0 {
					b.send(buffers[i].size.Longest - 63)
				}
				b.send(c.someLength())
			}
		}
		notes.in.Idle, notes.done.Stall = 0.9, 0.5
		notes.writeSome(500)
		both[1].kept.Await(len(both[1].payloads), 100_000)
		both[0].check()
		both[1].check()
		notes.check()
		check(e.count(hasFailed))
	})
}

func TestFullBufferDropsWholePackets(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		b := c.buffer(0, c.engine("data"), slices.Clone(c.memory))
		placements := map[int]int{128: 64, 512: 128}[c.p.Width]
		for _, round := range []struct{ length, packets, fewestKept int }{{4096, 20, 14}, {1, 300, 72 + placements}, {8192, 10, 7}} {
			before := len(b.places)
			b.e.holding, b.e.latency = true, 20_000/c.p.BeatBytes()*4 // the RAM is read only once it is full
			for range round.packets {
				b.send(round.length)
			}
			b.kept.Await(len(b.payloads), 100_000)
			if kept := len(b.places) - before; kept < round.fewestKept || kept == round.packets {
				t.Errorf("kept %d of %d packets of %d bytes; want %d or more, but not all", kept, round.packets, round.length, round.fewestKept)
			}
			b.e.holding = false
			b.check()
		}
		if b.e.mostOpen < placements {
			t.Errorf("at most %d placements were in flight, want %d", b.e.mostOpen, placements)
		}
	})
}

func TestAPacketThatOutgrowsTheRingHarmsNoOther(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		b, ring := c.buffer(0, c.engine("data"), slices.Clone(c.memory)), buffers[0].size.Bytes
		b.e.holding, b.e.latency = true, 2*ring/c.p.BeatBytes() // the first packet is still there when the second comes round to it
		for _, length := range []int{4096, ring, 4096} {
			b.send(length)
		}
		b.kept.Await(len(b.payloads), 100_000)
		b.e.holding = false
		if dropped := b.check(); dropped != 1 || b.kept.Items[1].Bool("") {
			t.Errorf("%d packets were dropped, want only the second", dropped)
		}
	})
}

func TestBufferKeepsPace(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		b := c.buffer(0, c.engine("data"), slices.Clone(c.memory))
		for range 40 {
			b.send(4096)
		}
		b.check()
		b.rx.Gap = min(4, c.p.BeatBytes()/16) // a packet of 64 bytes every four cycles
		for _, length := range []int{64 - arch.RequestBytes, 0} {
			before := len(b.places)
			for range 500 {
				b.send(length)
			}
			if dropped := b.check(); dropped > 0 {
				t.Fatalf("%d packets were dropped", dropped)
			}
			c.checkPace("placements", b.placed.Cycles[before:], 4)
		}
	})
}
