package arch_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// A side is one source of a merge. Its packets are numbered in their entropy, and in each beat.
type side struct{ departures, beats *hdltest.Source }

func (s side) send(number, beats int) {
	s.departures.Send(hdltest.Values{"entropy": number, "length": beats})
	for i := range beats {
		s.beats.Send(hdltest.Values{"last": i == beats-1, "data": number<<8 | i})
	}
}

func newMerge(t *testing.T) (b *hdltest.Bench, sides [2]side, departures, beats *hdltest.Sink) {
	p := arch.Default()
	p.Width = 128
	b = hdltest.New(t, func(top *hdl.Module) {
		input := func(name string) arch.Outbound {
			return arch.Outbound{Departures: hdl.InputStream(top, name, p.DepartureShape()), Beats: hdl.InputStream(top, name+"_beat", p.BeatShape())}
		}
		out := arch.Merge(top, input("a"), input("b"))
		hdl.OutputStream(top, "departure", out.Departures)
		hdl.OutputStream(top, "beat", out.Beats)
	})
	return b, [2]side{{b.Source("a"), b.Source("a_beat")}, {b.Source("b"), b.Source("b_beat")}}, b.Sink("departure"), b.Sink("beat")
}

func TestMergeAlternatesAtFullRate(t *testing.T) {
	_, sides, departures, beats := newMerge(t)
	const n = 60
	total := 0
	for i := range n {
		sides[i%2].send(i, 1+i/20)
		total += 1 + i/20
	}
	beats.Await(total, total+1)
	for i, d := range departures.Await(n, 0) {
		if d.Int("entropy") != i {
			t.Fatalf("packet %d left in place of %d", d.Int("entropy"), i)
		}
	}
}

func TestMergeKeepsPacketsWholeUnderStalls(t *testing.T) {
	b, sides, departures, beats := newMerge(t)
	sides[0].beats.Idle, sides[1].departures.Idle, beats.Stall = 0.6, 0.8, 0.3
	const n = 500
	total := 0
	for i := range 2 * n {
		length := 1 + b.Rand.IntN(4)
		sides[i/n].send(i, length)
		total += length
	}
	departures.Stall = 0.5
	rest := beats.Await(total, 20*total)
	var order [2][]int
	for _, d := range departures.Await(2*n, 100) {
		number := d.Int("entropy")
		order[number/n] = append(order[number/n], number)
		for i := range d.Int("length") {
			if got := rest[0].Int("data"); got != number<<8|i {
				t.Fatalf("beat %d of packet %d is %#x", i, number, got)
			}
			rest = rest[1:]
		}
	}
	if !slices.IsSorted(order[0]) || !slices.IsSorted(order[1]) {
		t.Errorf("a source's packets changed their order: %v", order)
	}
}
