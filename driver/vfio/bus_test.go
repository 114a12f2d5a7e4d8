package vfio

import (
	"encoding/binary"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

// A bench is a Bus whose BARs and configuration space are three pages of a file, and whose IOMMU is a map.
// What needs a kernel and a core is tested in a guest, by tests/vfio.
type bench struct {
	*Bus
	t      *testing.T
	file   *os.File
	mapped map[uint64]dmaMap // by IOVA
}

func newBench(t *testing.T) bench {
	fd, err := unix.MemfdCreate("bars", unix.MFD_CLOEXEC)
	must(t, err)
	b := bench{&Bus{address: "0000:01:00.0", opened: time.Now(), started: true}, t, os.NewFile(uintptr(fd), "bars"), map[uint64]dmaMap{}}
	must(t, b.file.Truncate(3*page))
	b.device = device{fd: fd, config: regionInfo{offset: 2 * page}}
	b.core, err = mapBAR(fd, 0, page, b.lose)
	must(t, err)
	b.shell, err = mapBAR(fd, page, page, b.lose)
	must(t, err)
	b.iommu = iommu{
		space:    iovaSpace{valid: intelIOVAs(39)},
		mapDMA:   func(arg *dmaMap) error { b.mapped[arg.iova] = *arg; return nil },
		unmapDMA: func(arg *dmaUnmap) error { arg.size = b.mapped[arg.iova].size; delete(b.mapped, arg.iova); return nil },
	}
	b.set(abi.InfoOffset, abi.Magic)
	b.set(abi.StatusOffset, 1)
	t.Cleanup(func() { must(t, errors.Join(b.Close(), b.file.Close())) })
	return b
}

func (b bench) set(offset int64, value uint32) {
	_, err := b.file.WriteAt(binary.LittleEndian.AppendUint32(nil, value), offset)
	must(b.t, err)
}

func (b bench) get(offset int64) uint32 {
	var word [4]byte
	_, err := b.file.ReadAt(word[:], offset)
	must(b.t, err)
	return binary.LittleEndian.Uint32(word[:])
}

func (b bench) wantLost(cause error) {
	b.t.Helper()
	if err := b.Wait(b.Now() + time.Minute); !errors.Is(err, cause) {
		b.t.Errorf("Wait gave %v, want %v", err, cause)
	}
	if _, err := b.Map(gib, page, driver.DeviceRead); !errors.Is(err, cause) || b.Read32(abi.StatusOffset) != allOnes || b.LinkUp() {
		b.t.Errorf("a lost card is still in use; Map gave %v", err)
	}
}

func TestARegisterIsFourBytes(t *testing.T) {
	b := newBench(t)
	b.set(0x200, 0x11111111)
	b.set(0x208, 0x33333333)
	b.Write32(0x204, 0x89abcdef)
	if got := [...]uint32{b.get(0x200), b.get(0x204), b.get(0x208), b.Read32(0x204)}; got != [...]uint32{0x11111111, 0x89abcdef, 0x33333333, 0x89abcdef} {
		t.Errorf("got %#x", got)
	}
	if n := testing.AllocsPerRun(10, func() { b.Write32(0x204, b.Read32(0x200)); _ = b.Wait(b.Now()) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAFaultLosesTheCard(t *testing.T) {
	for _, access := range []func(bench){func(b bench) { b.Read32(0) }, func(b bench) { b.Write32(0, 0) }, func(b bench) { b.LinkUp() }} {
		b := newBench(t)
		must(t, b.file.Truncate(0))
		access(b)
		b.wantLost(errFault)
	}
}

func TestABadOffsetLosesTheCard(t *testing.T) {
	for _, offset := range []uint32{2, page, 1<<32 - 4} {
		b := newBench(t)
		b.Write32(offset, 0)
		wantError(t, b.Wait(0), "must be a multiple of 4 below 0x1000")
	}
}

func TestAllOnesLoseTheCardOnlyIfNothingElseAnswers(t *testing.T) {
	b := newBench(t)
	b.set(abi.CountersOffset, allOnes)
	b.Read32(abi.CountersOffset)
	must(t, b.Wait(0))
	b.set(abi.InfoOffset, allOnes)
	b.Read32(abi.CountersOffset)
	b.wantLost(errSilent)
}

func TestTheLinkIsUpWhenBothDirectionsAre(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct {
		transmit, receive uint32
		up                bool
	}{{0x10001, 0x10001, true}, {0x10001, 1, false}, {1, 0x10001, false}, {allOnes, allOnes, false}} {
		b.set(page+0x10, c.transmit)
		b.set(page+0x14, c.receive)
		if b.LinkUp() != c.up {
			t.Errorf("with %#x and %#x, up is not %v", c.transmit, c.receive, c.up)
		}
	}
}

func TestCloseResetsTheCoreAndShutsOutRacingAccesses(t *testing.T) {
	b := newBench(t)
	iova, err := b.Map(gib, page, driver.DeviceWrite)
	if want := (dmaMap{32, 2, gib, iova, page}); err != nil || b.mapped[iova] != want {
		t.Fatalf("the kernel got %#x, %v, want %#x", b.mapped, err, want)
	}
	var users sync.WaitGroup
	for range 3 {
		users.Go(func() {
			for b.Read32(abi.InfoOffset) == abi.Magic {
				b.Write32(0x200, 1)
			}
		})
	}
	must(t, b.Close())
	users.Wait()
	b.core.write(0x204, 1) // one that had passed the check
	if b.get(abi.ControlOffset) != 1 || b.get(0x204) != 0 {
		t.Errorf("after Close, Control is %d and a late write left %d", b.get(abi.ControlOffset), b.get(0x204))
	}
	b.wantLost(driver.ErrClosed)
	must(t, b.Unmap(gib, page)) // the container took it along
}

// The bench's files stay open, as they do while a forked child has them.
func TestCloseEndsDMAWithoutTheHelpOfTheLastClose(t *testing.T) {
	const command = 2*page + 4
	b := newBench(t)
	b.set(command, 0x0406)
	for _, addr := range []uint64{gib, 2 * gib} {
		_, err := b.Map(addr, page, driver.DeviceWrite)
		must(t, err)
	}
	must(t, b.Close())
	if b.get(command) != 0x0402 || len(b.mapped) > 0 {
		t.Errorf("the command register is %#x, and the kernel has %#x", b.get(command), b.mapped)
	}
}

func TestWaitArmsTheCoreAndNoticesItsDeath(t *testing.T) {
	b := newBench(t)
	e, err := newEvent()
	must(t, err)
	b.interrupt, b.events = &interrupt{event: e, entry: 0x100}, []event{e}
	b.set(page+0x100, 0xfee00018)
	b.set(page+0x104, 1)
	b.set(page+0x108, 7)
	b.readMessage()
	e.signal()
	must(t, b.Wait(b.Now()+time.Hour))
	got := [...]uint32{b.get(abi.InterruptOffset), b.get(abi.InterruptOffset + 4), b.get(abi.InterruptOffset + 8), b.get(abi.ArmOffset)}
	if got != [...]uint32{0xfee00018, 1, 7, 1} {
		t.Errorf("the message and Arm are %#x", got)
	}
	b.set(abi.InfoOffset, allOnes)
	b.wantLost(errSilent)
}

func TestTheKernelsRefusalsAreExplained(t *testing.T) {
	var limit unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit))
	must(t, unix.Setrlimit(unix.RLIMIT_MEMLOCK, &unix.Rlimit{Cur: 16 << 10, Max: limit.Max}))
	t.Cleanup(func() { must(t, unix.Setrlimit(unix.RLIMIT_MEMLOCK, &limit)) })
	b := newBench(t)
	_, err := b.Map(gib, 2*page, driver.DeviceRead)
	must(t, err)
	for errno, want := range map[unix.Errno]string{
		unix.ENOMEM: "locked-memory limit is 16 KiB, and this card has 8 KiB mapped",
		unix.ENOSPC: "dma_entry_limit",
		unix.EFAULT: "lacks the memory or those rights",
	} {
		b.iommu.mapDMA = func(*dmaMap) error { return errno }
		_, err := b.Map(2*gib, page, driver.DeviceRead)
		if wantError(t, err, want); !errors.Is(err, errno) {
			t.Errorf("%v does not wrap %v", err, errno)
		}
	}
	must(t, b.Wait(0))
}

// In spdk/spdk#1705 an unmap of nothing passed for success, and so did the EEXIST that followed.
func TestMappingsInDoubtLoseTheCard(t *testing.T) {
	for _, fault := range []func(bench) error{
		func(b bench) error {
			b.iommu.unmapDMA = func(arg *dmaUnmap) error { arg.size = 0; return nil }
			return b.Unmap(gib, page)
		},
		func(b bench) error {
			b.iommu.mapDMA = func(*dmaMap) error { return unix.EEXIST }
			_, err := b.Map(2*gib, page, driver.DeviceRead)
			return err
		},
	} {
		b := newBench(t)
		_, err := b.Map(gib, page, driver.DeviceRead)
		must(t, err)
		if err := fault(b); !errors.Is(err, errAstray) || b.get(abi.ControlOffset) != 1 {
			t.Errorf("got %v, and Control is %d", err, b.get(abi.ControlOffset))
		}
		b.wantLost(errAstray)
	}
}

func TestIOVARangesAreFoundAmongTheCapabilities(t *testing.T) {
	var answer []byte
	for _, field := range []any{
		[]uint32{0, 3, 0x1000, 0, 24, 0}, // the info
		[]uint32{3 | 1<<16, 36, 65535},   // mappings left, which puts the next off its alignment
		[]uint32{1 | 1<<16, 0, 3, 0},     // the ranges of an AMD IOMMU
		[]uint64{0, 0xfedfffff, 0xfef00000, 0xfcffffffff, 0x10000000000, 1<<64 - 1},
	} {
		answer, _ = binary.Append(answer, binary.NativeEndian, field)
	}
	want := [...]span{{page, 0xfee00000}, {0xfef00000, 0xfd00000000}, {0x10000000000, 1 << 48}}
	if got := validIOVAs(answer); len(got) != len(want) || [3]span(got) != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
