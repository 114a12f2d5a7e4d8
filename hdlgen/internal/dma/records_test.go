package dma_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// A recordsBench drives the reader of records.
type recordsBench struct {
	*card
	in   *hdltest.Source
	out  *hdltest.Sink
	want []span
}

func (c *card) records() *recordsBench {
	return &recordsBench{card: c, in: c.Source("fetch"), out: c.Sink("record")}
}

func (r *recordsBench) fetch(address, length int) {
	r.in.Send(values{"meta": len(r.want), "length": length, "address": hostBase + address})
	r.want = append(r.want, span{address, length})
}

func (r *recordsBench) fetchSome(n int) {
	for range n {
		r.fetch(r.Rand.IntN(hostBytes-64), 1+r.Rand.IntN(64))
	}
}

func (r *recordsBench) check(e *engine) {
	r.t.Helper()
	for i, got := range r.out.Await(len(r.want), 100_000) {
		want := r.want[i]
		failed, n := e.fails(&dmaCopy{address: want.address}), min(want.length, recordBytes)
		if got.Int("meta") != i || got.Bool("failed") != failed || !failed && !bytes.Equal(got.Bytes("bytes")[:n], r.memory[want.address:][:n]) {
			r.t.Fatalf("record %d of %+v is %v; want failed = %t", i, want, got, failed)
		}
	}
}

// A scribeBench drives one of the scribes, which writes to the last third of host memory.
type scribeBench struct {
	*card
	e       *engine
	in      *hdltest.Source
	done    *hdltest.Sink
	longest int
	next    int
	places  []span
	want    []byte // host memory, once all is written
}

func (c *card) scribe(i int, e *engine, want []byte) *scribeBench {
	size := scribes[i]
	s := &scribeBench{card: c, e: e, in: c.Source(size.name), done: c.Sink(size.name + "_done"),
		longest: size.bytes, next: 2 * hostBytes / 3, want: want}
	s.done.OnItem = func(got values) {
		i := len(s.done.Items) - 1
		at := s.places[i]
		if failed := e.fails(&dmaCopy{address: at.address}); got.Int("meta") != i || got.Bool("failed") != failed {
			c.t.Fatalf("note %d at %+v ended as %v; want failed = %t", i, at, got, failed)
		}
		if !bytes.Equal(c.memory[at.address:][:at.length], want[at.address:][:at.length]) {
			c.t.Fatalf("note %d at %+v ended without its bytes in host memory", i, at)
		}
	}
	return s
}

func (s *scribeBench) writeSome(n int) {
	for range n {
		at, note := span{s.next + s.Rand.IntN(9), min(1+s.Rand.IntN(2*s.longest), s.longest)}, s.random(s.longest)
		s.in.Send(values{"meta": len(s.places), "length": at.length, "address": hostBase + at.address, "bytes": note})
		if s.places, s.next = append(s.places, at), at.address+at.length; !s.e.fails(&dmaCopy{address: at.address}) {
			copy(s.want[at.address:], note[:at.length])
		}
	}
}

func (s *scribeBench) check() {
	s.t.Helper()
	s.done.Await(len(s.places), 100_000)
	if s.settle(); !bytes.Equal(s.memory, s.want) {
		s.t.Fatal("host memory changed outside the notes")
	}
}

func TestRecordsAndNotesPassEveryOtherCycle(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		data, ctrl, want := c.engine("data"), c.engine("ctrl"), slices.Clone(c.memory)
		data.latency, ctrl.latency = 40, 40
		c.Step(200)
		const n = 200
		paced := func(what string, cycles []int) {
			if span := cycles[n-1] - cycles[0]; span > 2*(n-1) {
				t.Errorf("%d %s took %d cycles, more than 2 each", n, what, span)
			}
		}
		records := c.records()
		records.fetchSome(n)
		records.check(data)
		paced("records", records.in.Cycles)
		for i, e := range []*engine{data, ctrl} {
			s := c.scribe(i, e, want)
			s.writeSome(n)
			s.check()
			paced("notes", s.in.Cycles)
		}
	})
}
