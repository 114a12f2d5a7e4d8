package perf

import (
	"testing"
	"time"
	"unsafe"
)

func TestPlan(t *testing.T) {
	const mib = 1 << 20
	for _, c := range []struct {
		given              Config
		size, iters, depth int
	}{
		{Config{Size: mib}, mib, 16, 16},
		{Config{Size: mib, Iters: 1000}, mib, 1000, 32},
		{Config{Size: mib, Iters: 1000, Bidir: true}, mib, 1000, 16},
		{Config{Size: mib, RateGbps: 50}, mib, 8, 8},
		{Config{Size: mib, RateGbps: 1}, mib, 2, 2},
		{Config{Size: 32 * mib, Iters: 9}, 32 * mib, 9, 2},
		{Config{Size: 64 * mib, Iters: 9}, 64 * mib, 9, 1},
		{Config{Size: 64}, 64, 8000, 512},
		{Config{Size: 8, Depth: 1}, 8, 256, 1},
		{Config{}, 0, 8000, 512},
		{Config{Payload: []byte{}}, 0, 1, 1},
		{Config{Payload: make([]byte, 10), Size: 4}, 4, 3, 3},
		{Config{Payload: make([]byte, 10), Size: mib}, 10, 1, 1},
	} {
		if p := c.given.plan(512, 100); p.Size != c.size || p.Iters != c.iters || p.Depth != c.depth {
			t.Errorf("%+v: got %d messages of %d at depth %d, want %d of %d at %d", c.given, p.Iters, p.Size, p.Depth, c.iters, c.size, c.depth)
		}
	}
}

func TestHistogram(t *testing.T) {
	var h histogram
	for d := time.Duration(200); d > 0; d-- {
		h.add(d)
	}
	if got, want := h.latency(), (Latency{100, 198, 200}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}

	h = histogram{}
	for d := range time.Millisecond {
		h.add(d + 1)
	}
	if got := h.latency(); got.P50 != 499_968 || got.P99 != 989_952 || got.Max != time.Millisecond || len(h.counts) > 21_000 {
		t.Errorf("got %v from %d buckets", got, len(h.counts))
	}
}

func TestArenaAlignsAndGuardsEveryByte(t *testing.T) {
	for _, c := range []struct{ size, offset, align int }{{0, 0, 64}, {64, 1, 64}, {1000, 0, 1024}, {4096, 4095, 4096}} {
		a, want := newArena(2, c.size, c.offset, targetGuard), make([]byte, c.size)
		intact := func() bool { return a.check(0, want) == nil && a.check(1, want) == nil && a.checkEnds(2) == nil }
		for i := range 2 {
			if at := int(uintptr(unsafe.Pointer(&a.mem[a.at(i)]))); (at-c.offset)%c.align != 0 {
				t.Errorf("%+v: buffer %d is at %#x", c, i, at)
			}
			clear(a.buffer(i, c.size))
		}
		if !intact() {
			t.Fatalf("%+v: a good arena fails its check", c)
		}
		for at := 0; at < len(a.mem); at += 13 {
			a.mem[at]++
			if intact() {
				t.Fatalf("%+v: a change at %d went unseen", c, at)
			}
			a.mem[at]--
		}
	}
}
