// Package bustest checks a [driver.Bus] against that interface's promises. Every Bus passes the same suite.
package bustest

import (
	"errors"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	page = driver.PageSize
	both = driver.DeviceRead | driver.DeviceWrite
	// patience, by the Bus's clock, is far longer than anything here takes.
	patience = 10 * time.Second
)

// Run runs the suite, one subtest at a time. Each calls open once for a Bus to a card that can
// loop back; open must leave its closing to t.Cleanup. No frame leaves the card.
func Run(t *testing.T, open func(t *testing.T) driver.Bus) {
	for _, c := range []struct {
		name string
		run  func(*testing.T, driver.Bus)
	}{
		{"RegistersKeepTheirOrder", registers},
		{"MapRefusesWhatTheKernelDoes", mapErrors},
		{"UnmapTakesOnlyWholeMappings", unmapErrors},
		{"NeighboursStayNeighbours", neighbours},
		{"TimePassesUntilADeadline", deadlines},
		{"WaitEndsOnAWrite", wakeUps},
		{"DMAReachesAnyMemory", transfers},
		{"DMAKeepsToItsRights", rights},
		{"RegionsShareAPageAndFollowFreshPages", sharedPage},
		{"ReadOnlyMemoryCanBeSent", readOnly},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, open(t)) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func addressOf(mem []byte) uint64 { return uint64(uintptr(unsafe.Pointer(&mem[0]))) }

// pages returns fresh memory. It is never freed, since after a failure the card may still have it.
func pages(t *testing.T, n, protection int) []byte {
	t.Helper()
	mem, err := unix.Mmap(-1, 0, n*page, protection, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	must(t, err)
	return mem
}

const readWrite = unix.PROT_READ | unix.PROT_WRITE

func registers(t *testing.T, bus driver.Bus) {
	const (
		vacant  = 0xfffc
		scratch = abi.SettingsOffset + 64 // the card's IP address, which takes any value
		burst   = 700                     // more writes than a Bus is likely to queue
	)
	if magic, blank := bus.Read32(abi.InfoOffset), bus.Read32(vacant); magic != abi.Magic || blank != 0 {
		t.Fatalf("the first register is %#x and a vacant one %#x, want %#x and 0", magic, blank, abi.Magic)
	}
	for deadline := bus.Now() + patience; bus.Read32(abi.StatusOffset)&1 == 0; {
		if must(t, bus.Wait(bus.Now()+time.Microsecond)); bus.Now() > deadline {
			t.Fatal("the card is not ready")
		}
	}
	for _, value := range []uint32{0xffffffff, 0x80000001, 0x01020304, 0} {
		if bus.Write32(scratch, value); bus.Read32(scratch) != value {
			t.Errorf("a read right after a write of %#x gave another value", value)
		}
	}
	for i := range uint32(burst) {
		bus.Write32(scratch+4*(i%4), i)
	}
	for word := range uint32(4) {
		if got, want := bus.Read32(scratch+4*word), burst-4+word; got != want {
			t.Errorf("after a burst, word %d is %d, want the last written, %d", word, got, want)
		}
	}
	must(t, bus.Wait(bus.Now())) // a register of all ones did not pass for a lost card
}

func mapErrors(t *testing.T, bus driver.Bus) {
	mem, constant, holed := addressOf(pages(t, 4, readWrite)), addressOf(pages(t, 1, unix.PROT_READ)), pages(t, 2, readWrite)
	must(t, unix.Mprotect(holed[page:], unix.PROT_NONE))
	_, err := bus.Map(mem+page, 2*page, both)
	must(t, err)
	for _, c := range []struct {
		what   string
		addr   uint64
		length int
		rights driver.Rights
		want   syscall.Errno
	}{
		{"an unaligned address", mem + 8, page, both, unix.EINVAL},
		{"part of a page", mem, 100, both, unix.EINVAL},
		{"no bytes", mem, 0, both, unix.EINVAL},
		{"a negative length", mem, -page, both, unix.EINVAL},
		{"no rights", mem, page, 0, unix.EINVAL},
		{"an unknown right", mem, page, both | 4, unix.EINVAL},
		{"a mapping again", mem + page, 2 * page, both, unix.EEXIST},
		{"the start of a mapping", mem, 2 * page, both, unix.EEXIST},
		{"the end of a mapping", mem + 2*page, 2 * page, driver.DeviceRead, unix.EEXIST},
		{"all around a mapping", mem, 4 * page, both, unix.EEXIST},
		{"read-only memory for writes", constant, page, driver.DeviceWrite, unix.EFAULT},
		{"memory that ends in a hole", addressOf(holed), 2 * page, driver.DeviceRead, unix.EFAULT},
	} {
		if _, err := bus.Map(c.addr, c.length, c.rights); !errors.Is(err, c.want) {
			t.Errorf("mapping %s gave %v, want %v", c.what, err, c.want)
		}
	}
	// The refusals left nothing behind, and took nothing away.
	for _, addr := range []uint64{mem, mem + 3*page, constant, addressOf(holed)} {
		_, err := bus.Map(addr, page, driver.DeviceRead)
		must(t, err)
		must(t, bus.Unmap(addr, page))
	}
	must(t, bus.Unmap(mem+page, 2*page))
}

func unmapErrors(t *testing.T, bus driver.Bus) {
	mem := addressOf(pages(t, 4, readWrite))
	expect := func(what string, err error, want syscall.Errno) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("%s gave %v, want %v", what, err, want)
		}
	}
	_, err := bus.Map(mem, 3*page, both)
	must(t, err)
	expect("unmapping a head", bus.Unmap(mem, page), unix.EINVAL)
	expect("unmapping a middle", bus.Unmap(mem+page, page), unix.EINVAL)
	expect("unmapping a tail", bus.Unmap(mem+page, 2*page), unix.EINVAL)
	expect("unmapping too much", bus.Unmap(mem, 4*page), unix.EINVAL)
	expect("unmapping a neighbour", bus.Unmap(mem+3*page, page), unix.ENOENT)
	_, err = bus.Map(mem, page, both)
	expect("mapping a page that a refused Unmap named", err, unix.EEXIST)
	must(t, bus.Unmap(mem, 3*page))
	expect("unmapping twice", bus.Unmap(mem, 3*page), unix.ENOENT)
}

func neighbours(t *testing.T, bus driver.Bus) {
	mem := addressOf(pages(t, 5, readWrite))
	middle, err := bus.Map(mem+2*page, page, both)
	if must(t, err); middle%page != 0 {
		t.Fatalf("a page is at %#x for the card", middle)
	}
	place := func(i uint64, rights driver.Rights) {
		t.Helper()
		iova, err := bus.Map(mem+i*page, page, rights)
		if must(t, err); iova != middle+i*page-2*page {
			t.Errorf("page %d is at %#x for the card, but page 2 at %#x", i, iova, middle)
		}
	}
	place(3, driver.DeviceRead)
	place(1, driver.DeviceWrite)
	place(0, both)
	place(4, both)
	for i := range uint64(5) {
		must(t, bus.Unmap(mem+i*page, page))
		place(i, driver.DeviceRead)
	}
	for i := range uint64(5) {
		must(t, bus.Unmap(mem+i*page, page))
	}
}

func deadlines(t *testing.T, bus driver.Bus) {
	last := bus.Now()
	now := func() time.Duration {
		t.Helper()
		before := last
		if last = bus.Now(); last < before {
			t.Fatalf("the time went back from %v to %v", before, last)
		}
		return last
	}
	if before := now(); bus.Read32(abi.InfoOffset) != abi.Magic || now() == before {
		t.Errorf("a register read failed, or took no time")
	}
	// Nothing writes host memory here, so only the deadline can end a Wait that sleeps.
	for _, wait := range []time.Duration{-time.Hour, 0, 1, 3 * time.Microsecond, 200 * time.Microsecond, 20 * time.Millisecond} {
		deadline := now() + wait
		for must(t, bus.Wait(deadline)); now() < deadline; {
			must(t, bus.Wait(deadline))
		}
		if late := now() - max(deadline, deadline-wait); late > patience {
			t.Errorf("a wait of %v ended %v late", wait, late)
		}
	}
}
