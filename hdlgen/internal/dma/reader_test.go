package dma_test

import (
	"bytes"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// A span is bytes of host memory.
type span struct{ address, length int }

// A load is a span, behind some headroom.
type load struct {
	span
	headroom int
}

// A readerBench drives one of the readers.
type readerBench struct {
	*card
	headroom    func() int
	in          *hdltest.Source
	done, beats *hdltest.Sink
	want        []load
}

func (c *card) reader(i int) *readerBench {
	name := readers[i].name
	return &readerBench{card: c, headroom: c.someSkip,
		in: c.Source(name), done: c.Sink(name + "_done"), beats: c.Sink(name + "_beats")}
}

func (r *readerBench) fetch(address, length int) {
	l := load{span{address, length}, r.headroom()}
	r.in.Send(values{"meta": len(r.want), "headroom": l.headroom, "length": length, "address": hostBase + address})
	r.want = append(r.want, l)
}

// check waits for every fetch, and compares it with host memory.
func (r *readerBench) check(e *engine) {
	r.t.Helper()
	r.done.Await(len(r.want), 100_000)
	r.settle()
	beats, beatBytes := r.beats.Items, r.p.BeatBytes()
	for i, want := range r.want {
		failed := want.length > 0 && e.fails(&dmaCopy{address: want.address})
		if got := r.done.Items[i]; got.Int("meta") != i || got.Bool("failed") != failed {
			r.t.Fatalf("fetch %d of %+v ended as %v; want failed = %t", i, want, got, failed)
		}
		var got []byte
		for last := false; !last && len(beats) > 0; beats = beats[1:] {
			got, last = append(got, beats[0].Bytes("data")...), beats[0].Bool("last")
		}
		if n := max(1, (want.headroom+want.length+beatBytes-1)/beatBytes); len(got) != n*beatBytes {
			r.t.Fatalf("fetch %d of %+v gave %d beats, want %d", i, want, len(got)/beatBytes, n)
		}
		if !failed && !bytes.Equal(got[want.headroom:][:want.length], r.memory[want.address:][:want.length]) {
			r.t.Fatalf("fetch %d of %+v gave other bytes", i, want)
		}
	}
	if len(beats) > 0 || len(r.done.Items) > len(r.want) {
		r.t.Fatalf("%d beats and %d reports too many", len(beats), len(r.done.Items)-len(r.want))
	}
}

// someLength favours empty and short payloads, and those near the end of a beat or of a packet.
func (c *card) someLength() int {
	lengths := []int{0, 1 + c.Rand.IntN(16), 1 + c.Rand.IntN(300), 255 + c.Rand.IntN(3), 199 + c.Rand.IntN(3), c.Rand.IntN(4096), 4096}
	return lengths[c.Rand.IntN(len(lengths))]
}

// someSkip is the length of some headers, or none.
func (c *card) someSkip() int { return []int{0, 56, 32, c.Rand.IntN(64)}[c.Rand.IntN(4)] }

func failSome(c *dmaCopy) bool { return c.address%11 == 0 }

func hasFailed(c *dmaCopy) bool { return c.failed }

func TestReadersSurviveAHostileEngine(t *testing.T) {
	eachWidth(t, func(_ *testing.T, c *card) {
		e := c.engine("data")
		e.hostile, e.latency, e.fails = true, 60, failSome
		check := c.counters("dma_read_errors")
		all, records := []*readerBench{c.reader(0), c.reader(1), c.reader(2)}, c.records()
		for _, stalls := range [][2]float64{{0, 0.6}, {0.95, 0}} {
			for _, r := range all {
				r.done.Stall, r.beats.Stall = stalls[0], stalls[1]
				for range 100 {
					r.fetch(c.Rand.IntN(hostBytes-4096), c.someLength())
				}
			}
			records.out.Stall = stalls[0]
			records.fetchSome(200)
			for _, r := range all {
				r.check(e)
			}
			records.check(e)
		}
		check(e.count(hasFailed))
	})
}

func TestReaderKeepsPace(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		e, r := c.engine("data"), c.reader(1)
		r.headroom, r.done.Stall = func() int { return 56 }, 1
		r.fetch(1, 4096)
		c.Until(1000, "the first fetch", func() bool { return c.Get("bulk_done_valid").Bool("") })
		if c.Step(5); len(r.beats.Items) == 0 {
			t.Error("no beat within 4 cycles of done")
		}
		r.done.Stall = 0
		r.check(e)

		e.latency = 50 // which the buffer covers even at the widest
		before := len(r.beats.Items)
		for i := range 40 {
			r.fetch(4097*i, 4096)
		}
		r.check(e)
		if cycles := r.beats.Cycles[before:]; cycles[len(cycles)-1]-cycles[0] != len(cycles)-1 {
			t.Errorf("%d beats took %d cycles", len(cycles), cycles[len(cycles)-1]-cycles[0]+1)
		}

		e.latency = 350
		for _, length := range []int{8, 0} {
			before = len(r.want)
			for i := range 500 {
				r.fetch(8*i, length)
			}
			r.in.Gap = 4
			r.check(e)
			c.checkPace("small fetches", r.done.Cycles[before:], 4)
		}
	})
}

func TestNoReaderStarves(t *testing.T) {
	eachWidth(t, func(t *testing.T, c *card) {
		e, all, records := c.engine("data"), []*readerBench{c.reader(0), c.reader(1), c.reader(2)}, c.records()
		c.Step(200)
		for i := range 8 {
			for user, r := range all {
				r.fetch(user<<8+i, 1)
			}
			records.fetch(3<<8+i, 1)
		}
		for _, r := range all {
			r.check(e)
		}
		records.check(e)
		for i, d := range e.copies[1:] {
			if user, before := d.address>>8, e.copies[i].address>>8; user != (before+1)%4 {
				t.Fatalf("descriptor %d is of reader %d, after one of reader %d", i+1, user, before)
			}
		}
	})
}
