package csr_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/csr"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

var (
	defaultInfo     = []uint32{0x4e544555, 1, 0x1ffff, 250<<16 | 512, 1024, 2048, 256, 2048, 1024, 16, 4096, 1024, 1024, 16, 0, 0}
	defaultSettings = []uint32{2 << 16, 0, 4793 << 16, 0, 7<<24 | 46<<16 | 8<<8 | 8, 16384<<16 | 32<<8 | 16, 0x7f4a7c15, 0x9e3779b9, 12800, 500, 1800, 6300, 900, 16<<16 | 12, 28800, 164, 0, 0, 0, 0, 67500,
		600<<16 | 1, 500, 500, 2<<24 | 2000, 1200<<16 | 250, 6711, 6144, 184, 307, 12682}
)

func TestInfoDescribesTheCard(t *testing.T) {
	newHost(t, arch.Default()).expect(0, defaultInfo...)
	newHost(t, plainParams()).expect(0, 0x4e544555, 1, 0x15fed, 250<<16|128, 8, 64, 32, 0, 4, 256, 128, 65536, 16, 0, 0, 0)
}

func TestSettingsKeepOnlyTheirDescribedBits(t *testing.T) {
	h := newHost(t, arch.Default())
	h.slow = 0.5
	h.expect(0x100, defaultSettings...)
	masks := []uint32{0x1030301, ones, ones, 0x70fff, 0x3f3f3f3f, 0xffff3f3f, ones, ones, 0xfffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffff00ff, ones, 0xffffff,
		ones, ones, ones, ones, 0xffffff, 0xffff0303, 0xffffff, 0xffffff, 0x3ffffff, ones, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xfffff}
	for round := range 8 {
		var values, want []uint32
		for _, mask := range masks {
			v := h.Rand.Uint32()
			if round == 0 {
				v = ones
			}
			values, want = append(values, v), append(want, v&mask)
		}
		h.write(0x100, values...)
		h.expect(0x100, want...)
		got := h.Get("settings")
		if got.Uint("mac") != uint64(want[2]&0xffff)<<32|uint64(want[1]) || got.Uint("seed") != uint64(want[7])<<32|uint64(want[6]) ||
			got.Bool("enable") != (want[0]&1 == 1) || got.Uint("max_retries") != uint64(want[13]&0xff) || got.Uint("response_window") != uint64(want[20]) ||
			got.Bool("rccc") != (want[21]&2 != 0) || got.Uint("credit_rate") != uint64(want[30]) ||
			got.Uint("replay_period") != uint64(want[4]>>24&31) || got.Bool("ignore_trimmed") != (want[4]>>29 == 1) {
			t.Fatalf("after writing %#x the core sees %v", values, got)
		}
	}
}

func TestOtherAddressesReadAsZeroAndIgnoreWrites(t *testing.T) {
	h := newHost(t, arch.Default())
	h.slow = 0.3
	addresses := []uint32{0x40, 0x8c, 0xcc, 0xdc, 0x17c, 0x180, 0x240, 0x3fc, 0x400 + 8*uint32(len(abi.Counters())), 0xf000, 0x10008, 0x20004, 0x10800, 0x20000, 0xfffffc}
	for bit := 11; bit < 24; bit++ { // aliases of the real registers
		addresses = append(addresses, 1<<bit|0x80, 1<<bit|0x84, 1<<bit|0x88, 1<<bit|0xd0, 1<<bit|0xd4, 1<<bit|0xd8, 1<<bit|0x104, 1<<bit|0x200)
	}
	for _, address := range addresses {
		h.write(address, 1)
		h.expect(address, 0)
	}
	h.write(0, 7, 7)
	h.expect(0, defaultInfo...)
	h.expect(0x80, 1, 0, 0)
	h.expect(0xd0, 0, 0xab0000, 0xcdef1200)
	h.expect(0x100, defaultSettings...)
	h.expectBad(0)
	if len(h.doorbells.Items)+len(h.credits.Items)+len(h.stores.Items) > 0 {
		t.Errorf("doorbells %v, credits %v, stores %v", h.doorbells.Items, h.credits.Items, h.stores.Items)
	}
}

func TestWatchedIsStaleUntilAllThatWasNamedShows(t *testing.T) {
	h := newHost(t, plainParams())
	const stale = 1 << 24
	for wait := range uint32(12) {
		destination, domain := 0x8001+0x111*wait, 0x81+9*wait
		h.write(0xd0, 0xff000000|domain<<16|destination)
		h.Step(int(wait))
		got, use := h.read(0xd4), h.read(0xd8)
		if (got != 0xab0000|destination || use != 0xcdef1200|domain) && (got&stale == 0 || wait >= 8) {
			t.Errorf("%d cycles after naming destination %#x and domain %#x, Watched is %#x and KeyUse %#x", wait, destination, domain, got, use)
		}
	}
}

func TestPartialWritesAreRefusedAndCounted(t *testing.T) {
	h := newHost(t, arch.Default())
	for strobes := range 15 {
		for _, address := range []uint32{0x84, 0x88, 0x100, 0x10000, 0x10004} {
			h.post(address, 1, strobes)
		}
	}
	h.drain()
	h.expect(0x100, defaultSettings[0])
	h.expectBad(75)
	if len(h.doorbells.Items)+len(h.credits.Items)+len(h.stores.Items) > 0 {
		t.Errorf("doorbells %v, credits %v, stores %v", h.doorbells.Items, h.credits.Items, h.stores.Items)
	}
}

func TestDoorbellsTakeOneCycleAndComeEveryOther(t *testing.T) {
	h := newHost(t, plainParams())
	start := h.Cycle
	for endpoint := range uint32(257) {
		h.post(0x10000+0x1000*endpoint, 0xabcd0000|endpoint*251, 15)
	}
	h.drain()
	if len(h.doorbells.Items) != 256 {
		t.Fatalf("%d doorbells, want 256", len(h.doorbells.Items))
	}
	for i, d := range h.doorbells.Items {
		if d.Int("endpoint") != i || d.Int("posted") != i*251 || h.doorbells.Cycles[i] != start+1+2*i {
			t.Fatalf("doorbell %d is %v, after %d cycles", i, d, h.doorbells.Cycles[i]-start)
		}
	}
}

func TestCreditsComeFromTheSecondWordOfAPage(t *testing.T) {
	h := newHost(t, plainParams())
	for endpoint := range uint32(257) {
		h.post(0x10004+0x1000*endpoint, (0xffff-endpoint)<<16|endpoint*251, 15)
	}
	h.write(0x10000, 1)
	if len(h.credits.Items) != 256 || len(h.doorbells.Items) != 1 {
		t.Fatalf("%d credits and %d doorbells, want 256 and 1", len(h.credits.Items), len(h.doorbells.Items))
	}
	for i, c := range h.credits.Items {
		if c.Int("endpoint") != i || c.Int("events") != i*251 || c.Int("units") != 0xffff-i {
			t.Fatalf("credit %d is %v", i, c)
		}
	}
}

func TestCommandStoresTheEntryAndClearsIt(t *testing.T) {
	h := newHost(t, arch.Default())
	var words []uint32
	var entry []byte
	for range 16 {
		words = append(words, h.Rand.Uint32())
		entry = binary.LittleEndian.AppendUint32(entry, words[len(words)-1])
	}
	h.write(0x200, words...)
	h.expect(0x200, make([]uint32, 16)...)
	h.command(5, 2047)
	h.command(1, 3)
	h.write(0x200, words...)
	h.command(9, 0) // refused
	h.post(0x88, 0, 15)
	h.post(0x23c, 0x11, 15) // right behind a Command, and so for the next
	h.awaitStatus(1)
	h.command(0, 1)

	want := [][]byte{entry, make([]byte, 64), make([]byte, 64), append(make([]byte, 60), 0x11, 0, 0, 0)}
	for i, s := range h.stores.Await(len(want), 0) {
		if !bytes.Equal(s.Bytes("entry"), want[i]) {
			t.Errorf("store %d has the entry %x, want %x", i, s.Bytes("entry"), want[i])
		}
	}
	if s := h.stores.Items[0]; s.Int("table") != 5 || s.Int("index") != 2047 {
		t.Errorf("the first store is %v", s)
	}
}

func TestCommandsOutOfRangeAreRefused(t *testing.T) {
	for _, c := range []struct {
		p     arch.Params
		sizes [16]int
	}{
		{arch.Default(), [16]int{16, 1024, 1024, 1024, 16, 2048, 1}},
		{plainParams(), [16]int{256, 65536, 16, 4, 6: 1}},
	} {
		h, bad := newHost(t, c.p), 0
		for table, size := range c.sizes {
			for _, index := range []int{0, max(size-1, 0), min(size, 65535), 32768} {
				before := len(h.stores.Items)
				h.command(table, index)
				if stored := len(h.stores.Items) > before; stored != (index < size) {
					t.Errorf("table %d of %d entries, index %d: stored is %t", table, size, index, stored)
				} else if !stored {
					bad++
				}
			}
		}
		h.expectBad(bad)
	}
}

func TestLoadingCoversALateFlag(t *testing.T) {
	h := newHost(t, arch.Default())
	h.write(0x88, 0)
	rises := h.stores.Cycles[0] + 12
	falls := rises + 100
	h.Each(func() { h.set("block_loading", h.Cycle >= rises && h.Cycle < falls) })
	for h.Cycle < falls {
		h.expect(0x80, 3)
	}
	h.awaitStatus(1)
}

func TestStoresKeepTheirDistanceWhateverTheHostDoes(t *testing.T) {
	h := newHost(t, arch.Default())
	loadingFrom := h.Cycle + 100
	h.Each(func() { h.set("block_loading", h.Cycle >= loadingFrom && h.Cycle < loadingFrom+100) })
	for range 200 {
		h.post(0x88, 0, 15)
	}
	h.drain()
	for i, cycle := range h.stores.Cycles {
		if i > 0 && cycle-h.stores.Cycles[i-1] <= 16 || cycle > loadingFrom+2 && cycle <= loadingFrom+100 {
			t.Fatalf("stores at %v, with a block loading for 100 cycles from %d", h.stores.Cycles, loadingFrom)
		}
	}
	h.stores.Await(10, 0)
	h.expectBad(200 - len(h.stores.Items))
}

func TestEachCounterCountsItsOwnEvent(t *testing.T) {
	h := newHost(t, arch.Default())
	for left := range len(abi.Counters()) { // counter i gets i+1 events, many of them at once
		events := make([]byte, 16)
		for i := left; i < len(abi.Counters()); i++ {
			events[i/8] |= 1 << (i % 8)
		}
		h.set("events", events)
		h.Step(1)
	}
	h.set("events", 0)
	h.Step(4)
	for i, counter := range abi.Counters() {
		if counter.Name != "bad_commands" {
			h.expect(0x400+8*uint32(i), uint32(i+1), 0)
		}
	}
}

func TestSoftResetWaitsForQuietAndClearsEverything(t *testing.T) {
	h := newHost(t, arch.Default())
	h.write(0x100, 1, 0x1234)
	h.write(0x200, 0x5ec2e7)
	h.set("events", 1)
	h.Source("miss").Send(hdltest.Values{"": []byte{10, 0, 0, 2, 1, 2, 3, 1, 9, 8, 0, 0}})
	h.Step(3)
	h.set("events", 0)
	h.Step(3)
	h.expect(0xc0, 0x0200000a, 0x01030201, 0x0809)
	struck := h.Count("struck")

	h.write(0x84, 0)
	h.expect(0x80, 1)
	h.write(0x84, 1)
	h.expect(0x80, 0)
	h.Step(100)
	h.write(0x100, 1)
	h.write(0x10000, 1)
	h.expect(0x100, 0, 0x1234)
	h.expect(0x400, 3)
	if *struck > 0 || !h.Get("halt").Bool("") || h.Get("settings").Bool("enable") || h.idle() || len(h.doorbells.Items) > 0 {
		t.Fatalf("before quiet: struck for %d cycles, halt %v, idle %t, doorbells %v", *struck, h.Get("halt"), h.idle(), h.doorbells.Items)
	}

	h.set("quiet", true)
	h.Each(func() {
		if h.Get("struck").Bool("") && !h.Get("halt").Bool("") {
			t.Error("halt fell before the reset ended")
		}
	})
	quietAt := h.Cycle
	for h.read(0x80) == 0 {
		h.expect(0, abi.Magic)
		if h.idle() || h.Cycle > quietAt+1000 {
			t.Fatalf("cycle %d: not ready, and idle is %t", h.Cycle, h.idle())
		}
	}
	if *struck < 4 || h.Cycle-quietAt < *struck+flagDelay+tableDepth {
		t.Errorf("ready %d cycles after quiet, with %d of reset", h.Cycle-quietAt, *struck)
	}
	h.expect(0x100, defaultSettings...)
	h.expect(0xc0, 0, 0, 0)
	h.expect(0x400, make([]uint32, 2*len(abi.Counters()))...)
	h.command(0, 0)
	if entry := h.stores.Await(1, 0)[0].Bytes("entry"); slices.Max(entry) != 0 {
		t.Errorf("the staged entry survived: %x", entry)
	}

	*struck = 0
	h.write(0x84, 1)
	if h.Step(8); *struck > 0 {
		t.Error("the reset struck within 8 cycles of halt")
	}
	h.Until(100, "the reset", func() bool { return *struck > 0 && !h.Get("halt").Bool("") })
	h.write(0x84, 1) // no fault
	h.write(0x100, 1)
	h.awaitStatus(1)
	h.expect(0x100, defaultSettings[0])
	h.expectBad(1)
}

func TestIdleNeedsTwelveCalmCycles(t *testing.T) {
	h := newHost(t, arch.Default())
	pulse := func(input string) func() {
		return func() {
			h.set(input, 1)
			h.Step(1)
			h.set(input, 0)
		}
	}
	for name, disturb := range map[string]func(){
		"busy": pulse("block_busy"), "loading": pulse("block_loading"), "event": pulse("events"),
		"read": func() { h.read(0) }, "write": func() { h.write(0x40, 0) },
	} {
		h.Step(100)
		if !h.idle() {
			t.Fatalf("not idle before the %s", name)
		}
		disturb()
		h.Step(3)
		for range 10 {
			if h.idle() {
				t.Fatalf("idle too soon after the %s", name)
			}
			h.Step(1)
		}
	}
}

func TestSkippingToTheDeadlineIsInvisible(t *testing.T) {
	const alarm = 1<<33 + 2
	for _, skip := range []bool{false, true} {
		h := newHost(t, arch.Default())
		if h.Step(40); h.Get("deadline").Uint("") != 1<<48-1 {
			t.Errorf("without an alarm the deadline is %#x", h.Get("deadline").Uint(""))
		}
		h.jump(alarm - 500)
		h.Source("set_alarm").Send(hdltest.Values{"": uint64(alarm)})
		h.Step(16)
		if deadline := h.Get("deadline").Uint(""); !h.idle() || deadline != alarm-4 {
			t.Fatalf("idle is %t and the deadline %d", h.idle(), deadline)
		}
		if skip {
			h.jump(alarm - 4)
		}
		for h.time() <= alarm-4 {
			if !h.idle() {
				t.Fatalf("woke at %d, before the deadline", h.time())
			}
			h.Step(1)
		}
		rang := h.Sink("rang")
		if at := rang.Await(1, 20)[0].Uint(""); at != alarm+1 || h.idle() {
			t.Errorf("skip %t: rang at %d, want %d; idle is %t", skip, at, uint64(alarm+1), h.idle())
		}
		if h.Step(20); !h.idle() || h.Get("deadline").Uint("") != 1<<48-1 {
			t.Errorf("after the alarm, idle is %t and the deadline %v", h.idle(), h.Get("deadline"))
		}
	}
}

func TestTapsMustMatchTheCounters(t *testing.T) {
	for want, extra := range map[string]string{"[tx_farmes] are neither": "tx_farmes", "nothing drives the counters [" + abi.Counters()[1].Name + " ": "tx_frames"} {
		_, err := hdl.Elaborate("x", "top", "", func(top *hdl.Module) {
			c := csr.Open(top, arch.Default())
			arch.Count(c.Core, extra, hdl.False)
			c.Close(hdl.True, hdl.NewFlow(hdl.False, hdl.Zero(96)), hdl.NewFlow(hdl.False, hdl.Zero(arch.TimeBits)),
				csr.Watched{Window: hdl.Zero(24), KeyLeft: hdl.Zero(32)})
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const ones = math.MaxUint32
