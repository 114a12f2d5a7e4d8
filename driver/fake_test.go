package driver_test

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"net/netip"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// A fake is a Bus of registers and an IOMMU. Tests play the rest of the card by hand.
type fake struct {
	t    testing.TB
	info abi.Info
	now  time.Duration

	regs    map[uint32]uint32
	tables  map[abi.Command][abi.EntryBytes]byte
	staged  [abi.EntryBytes]byte
	busyFor int // reads of Status that show a reset or a store under way
	ready   bool

	mappings map[uint64]mapping
	readOnly []byte // memory that the process cannot write
	astray   uint64 // added to what Map returns

	reads, writes int
	log           []string
	stuck, gone   bool
	fetched       map[int]int // by endpoint
	completed     map[int]int
	events, units uint32 // of endpoint 0
	onRead        func(offset uint32)
	onWait        func()
}

type mapping struct {
	length uint64
	rights driver.Rights
}

func newFake(t testing.TB) *fake {
	return &fake{
		t: t, ready: true, regs: map[uint32]uint32{}, tables: map[abi.Command][abi.EntryBytes]byte{},
		mappings: map[uint64]mapping{}, fetched: map[int]int{}, completed: map[int]int{},
		info: abi.Info{
			Magic: abi.Magic, Version: abi.Version, CanWrite: true, CanTSS: true, CanRead: true, CanSend: true, CanAtomics: true,
			CanNSCC: true, CanRCCC: true,
			Width: 512, ClockMHz: 250, PDCs: 16, Trackers: 64,
			PDCWindow: 32, Keys: 8, Regions: 4, Endpoints: 4, WorkSlots: 64, Routes: 8, Destinations: 4, Domains: 4,
		},
	}
}

func (f *fake) Read32(offset uint32) uint32 {
	f.reads++
	f.now += 600 * time.Nanosecond
	if f.onRead != nil {
		f.onRead(offset)
	}
	switch {
	case f.gone:
		return math.MaxUint32
	case offset < abi.StatusOffset:
		var b [64]byte
		must(f.t, layout.Encode(b[:], f.info))
		return binary.LittleEndian.Uint32(b[offset:])
	case offset != abi.StatusOffset:
		return f.regs[offset]
	case f.busyFor == 0:
		f.ready = true
		return 1
	case !f.stuck:
		f.busyFor--
	}
	if f.ready {
		return 3
	}
	return 0
}

func (f *fake) Write32(offset, value uint32) {
	f.writes++
	switch {
	case offset == abi.ControlOffset:
		f.log = append(f.log, "reset")
		f.ready, f.busyFor = false, 3
		clear(f.regs)
		clear(f.tables)
	case f.busyFor > 0 && offset < abi.DoorbellsOffset:
		f.t.Errorf("register %#x was written while the card was busy", offset)
	case offset == abi.CommandOffset:
		f.tables[abi.Command{Index: uint16(value), Table: abi.Table(value >> 16)}] = f.staged
		f.staged, f.busyFor = [abi.EntryBytes]byte{}, 2
	case offset >= abi.EntryOffset && offset < abi.EntryOffset+abi.EntryBytes:
		binary.LittleEndian.PutUint32(f.staged[offset-abi.EntryOffset:], value)
	case offset > abi.SettingsOffset && offset < abi.EntryOffset && f.regs[abi.SettingsOffset]&1 != 0:
		f.t.Errorf("setting %#x was written after Enable", offset)
	default:
		f.regs[offset] = value
	}
}

// shift keeps the card's addresses apart from the process's.
const shift = 1 << 50

// address is where the card finds mem.
func address(mem []byte) uint64 {
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(mem)))) + shift
}

func (f *fake) Map(start uint64, size int, rights driver.Rights) (uint64, error) {
	start += shift
	length := uint64(size)
	if length == 0 || (start|length)%driver.PageSize != 0 {
		return 0, syscall.EINVAL
	}
	for at, m := range f.mappings {
		if start < at+m.length && at < start+length {
			return 0, syscall.EEXIST
		}
	}
	if ro := address(f.readOnly); rights&driver.DeviceWrite != 0 && start < ro+uint64(len(f.readOnly)) && ro < start+length {
		return 0, syscall.EFAULT
	}
	f.mappings[start] = mapping{length, rights}
	f.log = append(f.log, "map")
	return start + f.astray, nil
}

func (f *fake) Unmap(start uint64, size int) error {
	if start += shift; f.mappings[start].length != uint64(size) {
		return syscall.EINVAL
	}
	delete(f.mappings, start)
	f.log = append(f.log, "unmap")
	return nil
}

func (f *fake) Now() time.Duration { return f.now }

func (f *fake) Wait(deadline time.Duration) error {
	if f.onWait != nil {
		f.onWait()
		deadline = min(deadline, f.now+time.Microsecond)
	}
	f.now = max(f.now, deadline)
	return nil
}

// rights returns what the card may do at an address.
func (f *fake) rights(addr uint64) driver.Rights {
	for at, m := range f.mappings {
		if at <= addr && addr < at+m.length {
			return m.rights
		}
	}
	return 0
}

// dma returns host memory, to which the card must have that right.
//
//go:nocheckptr
func (f *fake) dma(addr uint64, n int, right driver.Rights) []byte {
	if f.rights(addr)&f.rights(addr+uint64(n)-1)&right == 0 {
		f.t.Fatalf("the card lacks right %d to %d bytes at %#x", right, n, addr)
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, addr-shift)), n)
}

func entry[E any](f *fake, table abi.Table, index int) (e E) {
	b := f.tables[abi.Command{Table: table, Index: uint16(index)}]
	must(f.t, layout.Decode(b[:], &e))
	return e
}

// fetch returns the slots that an endpoint's doorbell has announced since the last call.
func (f *fake) fetch(endpoint int) (slots []int) {
	e := entry[abi.Endpoint](f, abi.TableEndpoint, endpoint)
	for ; uint32(f.fetched[endpoint]%65536) != f.regs[abi.DoorbellsOffset+4096*uint32(endpoint)]; f.fetched[endpoint]++ {
		at := e.Ring + 2*uint64(f.fetched[endpoint]%(1<<e.DepthLog2))
		slots = append(slots, int(binary.LittleEndian.Uint16(f.dma(at, 2, driver.DeviceRead))))
	}
	return slots
}

func (f *fake) slot(endpoint, slot int) []byte {
	return f.dma(entry[abi.Endpoint](f, abi.TableEndpoint, endpoint).Slots+128*uint64(slot), 128, driver.DeviceRead)
}

func (f *fake) complete(endpoint, slot int, outcome abi.Outcome, code byte) {
	e := entry[abi.Endpoint](f, abi.TableEndpoint, endpoint)
	n := f.completed[endpoint]
	f.completed[endpoint]++
	c := [16]byte{0: byte(slot), 1: byte(slot >> 8), 2: byte(outcome), 3: code, 15: byte(1-n>>e.DepthLog2%2) << 7}
	copy(f.dma(e.Completions+16*uint64(n%(1<<e.DepthLog2)), 16, driver.DeviceWrite), c[:])
}

// deliver puts an event in endpoint 0's inbox.
func (f *fake) deliver(event abi.Event, payload []byte) {
	e := entry[abi.Endpoint](f, abi.TableEndpoint, 0)
	if len(payload) > 0 {
		copy(f.dma(e.Payloads+64*uint64(f.units%(1<<e.UnitsLog2)), len(payload), driver.DeviceWrite), payload)
	}
	event.Payload, event.Phase = uint16(len(payload)), f.events>>e.EventsLog2%2 == 0
	event.Put(f.dma(e.Events+64*uint64(f.events%(1<<e.EventsLog2)), 64, driver.DeviceWrite))
	f.events, f.units = f.events+1, f.units+uint32(len(payload)+63)/64
}

var (
	peerIP  = netip.MustParseAddr("10.0.0.2")
	peerMAC = [6]byte{2, 0, 0, 0, 0, 2}
)

func config() driver.Config {
	return driver.Config{IP: netip.MustParseAddr("10.0.0.1"), MAC: [6]byte{2, 0, 0, 0, 0, 1}, Protection: driver.ProtectCRC}
}

// open returns a card, and checks in the end that closing it leaves no mapping.
func open(t testing.TB) (*fake, *driver.Card) {
	f := newFake(t)
	c, err := driver.Open(f, config())
	must(t, err)
	t.Cleanup(func() {
		f.onWait = nil
		must(t, c.Close())
		if len(f.mappings) > 0 {
			t.Errorf("mappings are left: %v", maps.Clone(f.mappings))
		}
	})
	return f, c
}

// openQueue returns a queue with so many routes.
func openQueue(t testing.TB, c *driver.Card, depth, routes int) (q *driver.Queue, rs []*driver.Route) {
	q, err := c.OpenQueue(driver.QueueConfig{Depth: depth})
	must(t, err)
	return q, addRoutes(t, c, q, routes)
}

func addRoutes(t testing.TB, c *driver.Card, q *driver.Queue, routes int) (rs []*driver.Route) {
	d, err := c.AddDestination(driver.Limits{Window: 65536})
	must(t, err)
	for pid := range routes {
		r, err := q.AddRoute(driver.RouteConfig{IP: peerIP, MAC: peerMAC, PID: pid, Destination: d})
		must(t, err)
		rs = append(rs, r)
	}
	return rs
}

func pages(t testing.TB, n int) []byte {
	mem, err := unix.Mmap(-1, 0, n*driver.PageSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	must(t, err)
	t.Cleanup(func() { must(t, unix.Munmap(mem)) })
	return mem
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	if got != want {
		t.Helper()
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func expectIs(t testing.TB, err, want error) {
	if !errors.Is(err, want) {
		t.Helper()
		t.Errorf("got %v, want %v", err, want)
	}
}

func expectText(t testing.TB, err error, want string) {
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Helper()
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
