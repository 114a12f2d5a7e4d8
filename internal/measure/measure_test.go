package measure

import (
	"math"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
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

func newArena(buffers, size, offset int, guard byte) *arena {
	a := layOut(buffers, size, offset)
	a.occupy(goPages(a.length), guard)
	return a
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

// Under TSS over IPv4, a packet takes 94 bytes of the link beside its PDS and SES headers and payload.
func TestCeiling(t *testing.T) {
	const request, response = 94 + 12 + 44, 94 + 12 + 20
	for _, c := range []struct {
		run  Config
		want float64
	}{
		{Config{Op: Write, Size: 1 << 20}, 4096.0 / (4096 + request)},
		{Config{Op: Write, Size: 1 << 20, Mode: uet.RUDI}, 4096.0 / (4096 + request - 4)},
		{Config{Op: Read, Size: 1 << 20}, 4096.0 / (4096 + response)},
		{Config{Op: Read, Size: 1 << 20, Bidir: true}, 4096.0 / (4096 + response + request)},
		{Config{Op: Read, Size: 8}, 8.0 / request},
		{Config{Op: Read}, 0},
		{Config{Op: Send, Size: 16 << 10}, 4096.0 / (4096 + request)},
		{Config{Op: Send, Size: 20 << 10}, 4096.0 / (4096 + response)},
		{Config{Op: Atomic, Size: 4}, 4.0 / (4 + 4 + request)},
	} {
		if got := c.run.ceiling(wire.Encapsulation{Protection: wire.ProtectTSS}, 4096, uet.NSCC); !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%+v: got %v, want %v", c.run, got, c.want)
		}
	}
}

func TestCreditTakesFourMoreBytesOfReliablePackets(t *testing.T) {
	for _, c := range []struct {
		run       Config
		algorithm uet.Algorithm
		overhead  float64
	}{
		{Config{}, uet.RCCC, 154}, {Config{Mode: uet.ROD}, uet.Both, 154}, {Config{Op: Read}, uet.RCCC, 130},
		{Config{Mode: uet.RUDI}, uet.RCCC, 146}, {Config{}, uet.Fixed, 150},
	} {
		c.run.Size = 1 << 20
		if got := c.run.ceiling(wire.Encapsulation{Protection: wire.ProtectTSS}, 4096, c.algorithm); !(math.Abs(4096/got-4096-c.overhead) < 1e-6) {
			t.Errorf("%+v under %v: got %v, want that of %v bytes a packet", c.run, c.algorithm, got, c.overhead)
		}
	}
}

func TestEachFetchedValueMustComeOnce(t *testing.T) {
	const first = math.MaxUint32 - 1
	for _, c := range []struct {
		mode   uet.Mode
		values []uint64
		want   string // of the last
	}{
		{uet.RUD, []uint64{1, first, first + 1, 0}, ""},
		{uet.RUD, []uint64{1, first, 1}, "as another did"},
		{uet.RUD, []uint64{0, first, first}, "as another did"},
		{uet.RUD, []uint64{2}, "never reach"},
		{uet.RUD, []uint64{first - 1}, "never reach"},
		{uet.RUD, []uint64{1 << 32}, "never reach"},
		{uet.ROD, []uint64{first, 0}, "out of order"},
	} {
		f := newFlow(Config{Mode: c.mode, Size: 4, Depth: 4}, 0, [2]*uet.Endpoint{}, new(histogram))
		f.peers, f.next, f.op = make([]*uet.Peer, 1), 4, &counter{flow: f, first: first, mask: math.MaxUint32}
		for i, v := range c.values {
			f.messages[i] = message{number: i, owed: 1}
			err := f.complete(uet.Completion{Kind: uet.KindAtomic, Context: uint64(i), Value: v}, 0)
			if bad := c.want != "" && i == len(c.values)-1; bad != (err != nil) || bad && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%+v: value %d gave %v", c, i, err)
			}
		}
	}
}

func TestASendMustReachItsOwnReceiveOnce(t *testing.T) {
	f := newFlow(Config{Op: Send, Depth: 1}, 0, [2]*uet.Endpoint{}, new(histogram))
	empty := newArena(1, 0, 0, targetGuard)
	f.op = &transfer{flow: f, source: empty, target: empty, buffers: make([]buffer, 1), inSlot: []int{0}}
	f.messages[0] = message{number: 5, owed: 1}
	for _, c := range []struct {
		came uint64
		want string
	}{{6, "message 6 came in its place"}, {5, ""}, {5, "not in flight"}} {
		err := f.complete(uet.Completion{Kind: uet.KindReceive, Immediate: c.came}, 0)
		if (err != nil) != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
