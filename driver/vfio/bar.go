package vfio

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"
)

// allOnes is what a read gives when nothing answers it.
const allOnes = math.MaxUint32

// A bar is a mapping of registers. It is safe for concurrent use, and takes no lock.
type bar struct {
	mem  []byte
	fail func(error) // is told of each access that could not be made
}

func mapBAR(fd int, offset int64, size int, fail func(error)) (*bar, error) {
	mem, err := unix.Mmap(fd, offset, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	_ = unix.Madvise(mem, unix.MADV_DONTFORK) // at worst a child keeps the card busy
	b := &bar{mem, fail}
	runtime.AddCleanup(b, func(mem []byte) { _ = unix.Munmap(mem) }, mem)
	return b, nil
}

// revoke lets go of the device but keeps the addresses, so that an access
// that races with it faults rather than land in whatever is mapped next.
func (b *bar) revoke() error {
	const flags = unix.MAP_FIXED | unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&b.mem[0]), uintptr(len(b.mem)), unix.PROT_NONE, flags)
	runtime.KeepAlive(b)
	return err
}

func (b *bar) read(offset uint32) (value uint32) {
	value = allOnes
	if register := b.register(offset); register != nil {
		defer b.survive(debug.SetPanicOnFault(true))
		value = load32(register)
	}
	return value
}

func (b *bar) write(offset, value uint32) {
	if register := b.register(offset); register != nil {
		defer b.survive(debug.SetPanicOnFault(true))
		store32(register, value)
	}
}

func (b *bar) register(offset uint32) *uint32 {
	if offset%4 != 0 || uint64(offset) >= uint64(len(b.mem)) {
		b.fail(fmt.Errorf("register offset %#x must be a multiple of 4 below %#x", offset, len(b.mem)))
		return nil
	}
	return (*uint32)(unsafe.Pointer(&b.mem[offset]))
}

// survive ends an access, and turns its fault into an error.
func (b *bar) survive(panicOnFault bool) {
	debug.SetPanicOnFault(panicOnFault)
	if recover() != nil {
		b.fail(errFault)
	}
	runtime.KeepAlive(b)
}
