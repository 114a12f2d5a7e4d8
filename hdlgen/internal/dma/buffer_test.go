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

	payloads [][]byte // of all packets sent
	lasts    []int    // the number of each one's last beat
	places   []span   // of those kept
	want     []byte   // host memory, once all is placed
}

func (c *card) buffer() *bufferBench {
	b := &bufferBench{card: c, e: c.engine("data"), rx: c.Source("rx"), decision: c.Source("decision"),
		kept: c.Sink("kept"), placed: c.Sink("placed"), want: slices.Clone(c.memory)}
	next := 0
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
		b.decision.Send(values{"meta": len(b.places), "length": len(payload), "address": hostBase + next})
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
	beatBytes := b.p.BeatBytes()
	n := (arch.RequestBytes + length + beatBytes - 1) / beatBytes
	packet := b.random(n * beatBytes)
	for i := range n {
		b.rx.Send(values{"last": i == n-1, "data": packet[i*beatBytes:][:beatBytes]})
	}
	b.payloads = append(b.payloads, packet[arch.RequestBytes:][:length])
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

func TestBufferSurvivesAHostileEngine(t *testing.T) {
	eachWidth(t, func(_ *testing.T, c *card) {
		b := c.buffer()
		b.e.hostile, b.e.latency, b.e.fails = true, 100, failSome
		check := c.counters("dma_write_errors")
		b.rx.Idle, b.decision.Idle, b.placed.Stall = 0.1, 0.8, 0.5
		for range 400 {
			b.send(c.someLength())
		}
		b.check()
		check(b.e.count(hasFailed))
	})
}

func TestFullBufferDropsWholePackets(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		b := c.buffer()
		for _, round := range []struct{ length, packets, fewestKept int }{{4096, 20, 14}, {1, 300, 200}, {4096, 20, 14}} {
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
		if b.e.mostOpen < 128 {
			t.Errorf("at most %d placements were in flight, want 128", b.e.mostOpen)
		}
	})
}

func TestBufferKeepsPace(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		b := c.buffer()
		for range 40 {
			b.send(4096)
		}
		b.check()
		b.rx.Gap = min(4, c.p.BeatBytes()/16) // a packet of 64 bytes every four cycles
		for _, length := range []int{8, 0} {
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
