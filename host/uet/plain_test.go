package uet_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// An idleBus is memory in place of a card's registers, and does nothing.
type idleBus struct {
	registers [abi.DoorbellsOffset]byte
	doorbell  uint16
	firstMap  uint64
}

func (b *idleBus) Read32(offset uint32) uint32 {
	return binary.LittleEndian.Uint32(b.registers[offset:])
}

func (b *idleBus) Write32(offset, value uint32) {
	if offset < abi.DoorbellsOffset {
		binary.LittleEndian.PutUint32(b.registers[offset:], value)
	} else if offset == abi.DoorbellsOffset {
		b.doorbell = uint16(value)
	}
}

func (b *idleBus) Map(addr uint64, _ int, _ driver.Rights) (uint64, error) {
	b.firstMap = cmp.Or(b.firstMap, addr)
	return addr, nil
}

func (*idleBus) Unmap(uint64, int) error  { return nil }
func (*idleBus) Now() time.Duration       { return 0 }
func (*idleBus) Wait(time.Duration) error { return nil }

// A puppet is an endpoint on an idleBus, whose completions the test writes.
type puppet struct {
	*uet.Endpoint
	bus                *idleBus
	peer               *uet.Peer
	region             *uet.Region
	slots, completions []byte
	completed          uint16
}

const (
	puppetDepth     = 100
	puppetSlots     = 128
	completionBytes = 16
)

func newPuppet(t testing.TB, data []byte, options ...uet.Option) *puppet {
	p := &puppet{bus: new(idleBus)}
	p.bus.Write32(abi.StatusOffset, 1) // ready
	must(t, layout.Encode(p.bus.registers[:abi.StatusOffset], abi.Info{
		Magic: abi.Magic, Version: abi.Version, CanWrite: true, CanRead: true, CanSend: true, CanNSCC: true,
		CanROD: true, CanRUDI: true, CanUUD: true, CanCompact: true,
		Width: 512, ClockMHz: 250, PDCs: 16, Trackers: 64, PDCWindow: 32, Regions: 4, Endpoints: 4, WorkSlots: 4096, Routes: 8, Destinations: 4,
	}))
	card, err := uet.Open(p.bus, uet.Config{IP: netip.MustParseAddr("10.0.0.1"), MAC: [6]byte{2, 0, 0, 0, 0, 1}, Protection: uet.CRC})
	must(t, err)
	p.Endpoint, err = card.OpenEndpoint(uet.EndpointConfig{Depth: puppetDepth})
	must(t, err)
	p.peer, err = p.Connect(uet.Address{IP: netip.MustParseAddr("10.0.0.2"), MAC: [6]byte{2, 0, 0, 0, 0, 2}}, options...)
	must(t, err)
	p.region, err = p.Register(data, uet.Source)
	must(t, err)
	signals, _ := p.Signals()
	first := unsafe.Add(unsafe.Pointer(signals[0].Byte), 1-completionBytes)
	p.completions = unsafe.Slice((*byte)(first), puppetSlots*completionBytes)
	p.slots = unsafe.Slice((*byte)(unsafe.Add(first, int(p.bus.firstMap)-int(uintptr(first)))), puppetSlots*abi.SlotBytes)
	return p
}

// completeAll ends the work that has been rung, last first, so that it is always in the first slots.
func (p *puppet) completeAll(outcomes *[puppetSlots]abi.Outcome) {
	var c abi.Completion
	for ; p.completed != p.bus.doorbell; p.completed++ {
		c.Slot = p.bus.doorbell - p.completed - 1
		c.Outcome, c.Phase = outcomes[c.Slot], p.completed&puppetSlots == 0
		c.Put(p.completions[p.completed%puppetSlots*completionBytes:])
	}
}

// A List of one piece means the same as Data, but is never a plain write.
func TestPlainWritesDoWhatOthersDo(t *testing.T) {
	seed := rand.Uint64()
	t.Logf("seed %d", seed)
	data := make([]byte, 8192)
	for i := range data {
		data[i] = byte(i)
	}
	for which, option := range []uet.Option{uet.Delivery(uet.RUD), uet.Delivery(uet.ROD), uet.Delivery(uet.RUDI), uet.Delivery(uet.UUD), uet.Compact()} {
		story := func(listed bool) (lines []string) {
			random, p := rand.New(rand.NewPCG(seed, 0)), newPuppet(t, data[:6000], option)
			pick := func(from ...int) int { return from[random.IntN(len(from))] }
			tell := func(what ...any) { lines = append(lines, fmt.Sprintln(what...)) }
			for i := range uint64(3000) {
				w := uet.Write{To: p.peer, From: p.region, Data: data[random.IntN(100):][:pick(0, 8, 64, 65, 5000, 7000)], Context: i,
					Key: uet.Key(pick(1, -1)), Offset: uint64(pick(0, 9, 9, 9, -9)),
					Flags: uet.Flags(pick(0, 0, 0, 0, int(uet.Silent), int(uet.Inject), int(uet.WithImmediate)))}
				if random.IntN(200) == 0 {
					w.Flags |= uet.Fence
				}
				if listed {
					w.Data, w.List = nil, [][]byte{w.Data}
				}
				if random.IntN(200) == 0 {
					tell(p.Read(uet.Read{From: p.peer, Context: i}))
				}
				tell(p.Write(w))
				for last := i == 2999; last && p.InFlight() > 0 || random.IntN(60) == 0; {
					var outcomes [puppetSlots]abi.Outcome
					outcomes[random.IntN(20)] = abi.OutcomeRefused
					tell(crc32.ChecksumIEEE(p.slots), p.bus.doorbell, p.InFlight())
					p.completeAll(&outcomes)
					done := make([]uet.Completion, pick(3, puppetDepth))
					n, err := p.Poll(done)
					tell(done[:n], err)
				}
			}
			must(t, p.region.Deregister())
			return lines
		}
		plain, general := story(false), story(true)
		for i := range min(len(plain), len(general)) {
			if plain[i] != general[i] {
				t.Fatalf("with option %d, step %d gives %.300s and the general way %.300s", which, i, plain[i], general[i])
			}
		}
	}
}

func TestPlainWritesEndAsOthersDo(t *testing.T) {
	data := make([]byte, 8192)
	// Of 12 writes, each end lets the first 6 succeed.
	var cancelled [puppetSlots]abi.Outcome
	copy(cancelled[6:], slices.Repeat([]abi.Outcome{abi.OutcomeCancelled}, 6))
	for name, c := range map[string]struct {
		end  func(p *puppet) error
		want error
	}{
		"a closed peer":     {func(p *puppet) error { p.completeAll(&cancelled); return p.peer.Close() }, uet.ErrCancelled},
		"a closed endpoint": {func(p *puppet) error { p.completeAll(&cancelled); return p.Close() }, uet.ErrCancelled},
		"a lost card": {func(p *puppet) error {
			for i, slot := range []uint16{5, 4, 3, 2, 1, 0, puppetSlots - 1} { // the last has no work
				(&abi.Completion{Slot: slot, Phase: true}).Put(p.completions[i*completionBytes:])
			}
			return nil
		}, uet.ErrLost},
	} {
		var stories [2]string
		for way := range stories {
			p := newPuppet(t, data)
			for i := range uint64(12) {
				w := uet.Write{To: p.peer, From: p.region, Data: data[:[]int{8, 5000, 8, 5000, 0, 64}[i%6]], Context: i,
					Flags: []uet.Flags{0, 0, uet.Silent, uet.Silent, 0, uet.Inject}[i%6]}
				if way == 1 {
					w.Data, w.List = nil, [][]byte{w.Data}
				}
				_, err := p.Write(w)
				must(t, err)
			}
			if err := p.region.Deregister(); !errors.Is(err, uet.ErrBusy) {
				t.Fatalf("before %s, deregistering gives %v", name, err)
			}
			must(t, c.end(p))
			done := make([]uet.Completion, puppetDepth)
			n, err := p.Poll(done)
			must(t, err)
			for _, d := range done[:n] {
				if failed := d.Context >= 6; failed && (!errors.Is(d.Err, c.want) || d.Length != 0) || !failed && d.Err != nil {
					t.Errorf("after %s, a completion is %+v", name, d)
				}
			}
			if n != 3+6 || p.InFlight() != 0 { // silent writes complete only if they fail
				t.Errorf("after %s, %d writes completed and %d are in flight; want 9 and none", name, n, p.InFlight())
			}
			must(t, p.region.Deregister())
			if n, err = p.Write(uet.Write{To: p.peer}); n != 0 || err == nil {
				t.Errorf("after %s, a write was posted", name)
			}
			stories[way] = fmt.Sprint(done[:9], err)
		}
		if stories[0] != stories[1] {
			t.Errorf("%s gives %s, and the general way %s", name, stories[0], stories[1])
		}
	}
}

// batchOfWrites returns a function that posts so many writes, completes them, and polls them.
func batchOfWrites(t testing.TB, count, size int) func() {
	data := make([]byte, size)
	p := newPuppet(t, data)
	writes, done := make([]uet.Write, count), make([]uet.Completion, count)
	for i := range writes {
		writes[i] = uet.Write{To: p.peer, Data: data, From: p.region, Key: 1, Offset: uint64(i * size), Context: uint64(i)}
	}
	var successes [puppetSlots]abi.Outcome
	return func() {
		if n, err := p.Write(writes...); n != count {
			t.Fatalf("posted %d: %v", n, err)
		}
		p.completeAll(&successes)
		if n, err := p.Poll(done); n != count || done[n-1].Err != nil {
			t.Fatalf("polled %d: %v, %v", n, err, done[count-1].Err)
		}
	}
}

func TestAWriteAllocatesNothing(t *testing.T) {
	for _, count := range []int{1, 64} {
		for _, size := range []int{0, 8, 64, 4096} {
			if n := testing.AllocsPerRun(100, batchOfWrites(t, count, size)); n != 0 {
				t.Errorf("%d writes of %d bytes took %v allocations", count, size, n)
			}
		}
	}
}

// BenchmarkWrite gives the host's cost of posting and completing one write. It includes writing the card's completion.
func BenchmarkWrite(b *testing.B) {
	for _, c := range []struct {
		name        string
		count, size int
	}{{"64x8B", 64, 8}, {"64x4KiB", 64, 4096}, {"1x8B", 1, 8}} {
		b.Run(c.name, func(b *testing.B) {
			batch := batchOfWrites(b, c.count, c.size)
			b.ReportAllocs()
			for b.Loop() {
				batch()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*c.count), "ns/write")
		})
	}
}
