package bustest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

func wakeUps(t *testing.T, bus driver.Bus) {
	l, mem := newLoop(t, bus), pages(t, 1, readWrite)
	to := l.expose(mem, both)
	for round := range uint64(3) {
		l.move(driver.OpWrite, fill(make([]byte, 8), round), to) // the write comes during Wait
	}

	// A write that came before Wait counts too. Reads pass the time until then.
	l.post(driver.Work{Data: []byte("early"), RemoteKey: to.Key()})
	deadline := bus.Now() + patience
	for _, ended := l.poll(); !ended && bus.Now() < deadline; _, ended = l.poll() {
		bus.Read32(abi.StatusOffset)
	}
	if must(t, bus.Wait(deadline)); bus.Now() >= deadline {
		t.Error("Wait slept through the news of an earlier write")
	}
	expectBytes(t, "the target", mem[:5], []byte("early"))
}

func transfers(t *testing.T, bus driver.Bus) {
	const margin, size = page - 3, 2*page + 10 // unaligned, and in three mappings
	l := newLoop(t, bus)
	shared, err := unix.Mmap(-1, 0, 5*page, readWrite, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	must(t, err)
	for i, c := range []struct {
		kind string
		mem  []byte
	}{{"the Go heap", make([]byte, 5*page)}, {"untouched private pages", pages(t, 5, readWrite)}, {"shared pages", shared}} {
		to := l.expose(c.mem[margin:][:size], both)
		data, back := fill(make([]byte, size+1), uint64(i))[1:], make([]byte, size)
		l.move(driver.OpWrite, data, to)
		expectBytes(t, c.kind, c.mem, slices.Concat(make([]byte, margin), data, make([]byte, len(c.mem)-margin-size)))
		stored := fill(c.mem[margin:][:size], uint64(100+i))
		l.move(driver.OpRead, back, to)
		expectBytes(t, "a read of "+c.kind, back, stored)
		l.withdraw(to)
	}
}

// rights changes mappings behind the driver's back, so that the card tries what it may not.
func rights(t *testing.T, bus driver.Bus) {
	l := newLoop(t, bus)
	source, mem, blank := fill(pages(t, 1, readWrite), 1), pages(t, 1, readWrite), make([]byte, page)
	from, to := l.expose(source, driver.DeviceRead), l.expose(mem, both)
	write := func() driver.Outcome {
		t.Helper()
		l.post(driver.Work{Data: source, Memory: from.memory, RemoteKey: to.Key()})
		return l.await()
	}
	restore := func(mem []byte, rights driver.Rights) {
		t.Helper()
		_, err := bus.Map(addressOf(mem), page, rights)
		must(t, err)
	}

	must(t, bus.Unmap(addressOf(mem), page))
	write() // PCIe does not tell a card that a write was refused
	expectBytes(t, "memory after Unmap", mem, blank)
	restore(mem, driver.DeviceRead)
	write()
	expectBytes(t, "memory that the card may only read", mem, blank)
	must(t, bus.Unmap(addressOf(mem), page))
	restore(mem, both)

	must(t, bus.Unmap(addressOf(source), page))
	if outcome := write(); outcome != driver.OutcomeDMA {
		t.Errorf("a write from memory after Unmap had outcome %d, want %d", outcome, driver.OutcomeDMA)
	}
	expectBytes(t, "the target of a write that failed", mem, blank)
	restore(source, driver.DeviceRead)
	write()
	expectBytes(t, "memory with its rights back", mem, source)
}

// In spdk/spdk#1705 a partial unmap unmapped nothing, and DMA went to the old pages.
func sharedPage(t *testing.T, bus driver.Bus) {
	l, mem := newLoop(t, bus), pages(t, 3, readWrite)
	before := l.bus.mappings
	first, second := l.expose(mem[:6000], driver.DeviceWrite), l.expose(mem[5000:12000], driver.DeviceWrite)
	l.withdraw(first)
	for round := range uint64(2) {
		if round > 0 {
			_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&mem[0]), 3*page, readWrite, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_FIXED)
			must(t, err)
			second = l.expose(mem[5000:12000], driver.DeviceWrite)
		}
		data := fill(make([]byte, 7000), round)
		l.move(driver.OpWrite, data, second)
		expectBytes(t, "the memory", mem, slices.Concat(make([]byte, 5000), data, make([]byte, len(mem)-12000)))
		if l.withdraw(second); l.bus.mappings != before {
			t.Errorf("%d mappings are left over", l.bus.mappings-before)
		}
	}
}

// In ofiwg/libfabric#10960 every registration asked for write access, so a constant could not be sent.
func readOnly(t *testing.T, bus driver.Bus) {
	const literal = "This lies in the program's read-only data, and is too long to be copied into a descriptor."
	want, path := fill(make([]byte, 2*page), 1), filepath.Join(t.TempDir(), "data")
	must(t, os.WriteFile(path, want, 0o400))
	file, err := os.Open(path)
	must(t, err)
	mapped, err := unix.Mmap(int(file.Fd()), 0, len(want), unix.PROT_READ, unix.MAP_SHARED)
	must(t, errors.Join(err, file.Close()))

	l, mem, back := newLoop(t, bus), pages(t, 2, readWrite), make([]byte, len(want))
	to := l.expose(mem, driver.DeviceWrite)
	l.move(driver.OpWrite, unsafe.Slice(unsafe.StringData(literal), len(literal)), to)
	expectBytes(t, "a write of a constant", mem[:len(literal)], []byte(literal))
	l.move(driver.OpWrite, mapped, to)
	expectBytes(t, "a write of a file", mem, want)
	readable := l.expose(mapped, driver.DeviceRead)
	l.move(driver.OpRead, back, readable)
	expectBytes(t, "a read of a file", back, want)
	l.withdraw(readable)
	if _, err := l.card.Map(mapped, driver.DeviceWrite); !errors.Is(err, unix.EFAULT) {
		t.Errorf("mapping the file for writes gave %v, want EFAULT", err)
	}
}
