package driver_test

import (
	"bytes"
	"encoding/binary"
	"maps"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

func openPushing(t *testing.T, depth int) (*fake, *driver.Card, *driver.Queue, []*driver.Route) {
	f := newFake(t)
	f.info.CanPush = true
	c, err := driver.Open(f, config())
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	q, routes := openQueue(t, c, depth, 2)
	return f, c, q, routes
}

func TestASingleOperationIsPushedWithoutItsZeros(t *testing.T) {
	f, c, q, routes := openPushing(t, 8)
	mem := pages(t, 1)
	m, err := c.Map(mem, driver.DeviceRead)
	must(t, err)
	for _, c := range []struct {
		work driver.Work
		want map[uint32]uint32
	}{
		{driver.Work{Route: routes[1], Data: []byte("\x00\x00\x00\x00hello"), RemoteKey: 0xabcdef, RemoteOffset: 1 << 32},
			map[uint32]uint32{0x10880: 1<<16 | 4<<12 | 1<<8 | 1, 0x10884: 9, 0x10894: 1, 0x10898: 0xabcdef, 0x108c0: 0, 0x108c4: 0x6c6c6568, 0x108c8: 0x6f, 0x10000: 1<<31 | 0<<16 | 1}},
		{driver.Work{Route: routes[0], Data: mem[4:69], Memory: m},
			map[uint32]uint32{0x10900: 4<<12 | 1, 0x10904: 65, 0x10908: uint32(address(mem) + 4), 0x1090c: uint32(address(mem) >> 32), 0x10000: 1<<31 | 1<<16 | 2}},
	} {
		clear(f.regs)
		f.reads, f.writes = 0, 0
		_, err := q.Post([]driver.Work{c.work})
		must(t, err)
		if !maps.Equal(f.regs, c.want) || f.writes != len(c.want) || f.reads != 0 {
			t.Errorf("%d writes and %d reads left %#x, want %#x", f.writes, f.reads, f.regs, c.want)
		}
	}
	expect(t, "the slot, which a resend reads", string(f.slot(0, 0)[68:73]), "hello")
}

// Each operation has every field, and takes the slot of one with other data.
func TestPushesTakeTheWindowsInTurnAndEqualTheirSlots(t *testing.T) {
	f, _, q, routes := openPushing(t, 8)
	for n := uint32(1); n <= 64; n++ {
		clear(f.regs)
		all := uint64(n) * 0x0101010101010101
		_, err := q.Post([]driver.Work{{Route: routes[1], Op: driver.OpTaggedRendezvous, Data: bytes.Repeat([]byte{byte(n)}, int(65-n)),
			RemoteKey: all, RemoteOffset: all, HeaderData: all, HasData: true, RequestLength: n}})
		must(t, err)
		slot, window := f.slot(0, 0), 0x10800+n%16*128
		want := map[uint32]uint32{0x10000: 1<<31 | n}
		for at := uint32(0); at < 64+65-n; at += 4 {
			if isAddress := at == 8 || at == 12; !isAddress && at < 44 || at >= 64 {
				want[window+at] = binary.LittleEndian.Uint32(slot[at:])
			}
		}
		if want[window] |= 9 << 12; !maps.Equal(f.regs, want) {
			t.Fatalf("push %d wrote %#x, want %#x", n, f.regs, want)
		}
		f.complete(0, 0, abi.OutcomeOK, 0)
		_, err = q.Poll(make([]driver.Completion, 1))
		must(t, err)
	}
}

func TestBatchesAndStreamsKeepToTheRing(t *testing.T) {
	f, _, q, routes := openPushing(t, 64)
	pushed := func(ops int) bool {
		work := make([]driver.Work, ops)
		for i := range work {
			work[i].Route = routes[0]
		}
		_, err := q.Post(work)
		must(t, err)
		f.now += 100 * time.Nanosecond
		return f.regs[abi.DoorbellsOffset]>>31 == 1
	}
	expect(t, "a batch is pushed", pushed(2), false)
	n := 0
	for range 24 {
		if pushed(1) {
			n++
		}
	}
	expect(t, "pushes of a stream: those with few in flight, and a burst", n, 6+8)
	expect(t, "the stream is still pushed", pushed(1), false)
	f.now += 2 * time.Microsecond
	expect(t, "work after a pause is pushed", pushed(1), true)
}

func TestAnOlderCardGetsNeitherPushNorTrace(t *testing.T) {
	f := newFake(t)
	c, err := driver.Open(f, config())
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	q, routes := openQueue(t, c, 8, 1)
	clear(f.regs)
	c.StartTrace()
	_, err = q.Post([]driver.Work{{Route: routes[0], Data: []byte("hello")}})
	must(t, err)
	if _, err := c.StopTrace(); err == nil || !maps.Equal(f.regs, map[uint32]uint32{abi.DoorbellsOffset: 1}) {
		t.Errorf("the driver wrote %#x, and the trace ended with %v; want one plain doorbell and an error", f.regs, err)
	}
}
