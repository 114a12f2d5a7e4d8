package cosim

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
)

// An iommu is one card's view of the process's memory.
type iommu struct {
	mappings []mapping // by address, none overlapping
}

type mapping struct {
	start  uint64
	length int
	rights driver.Rights
}

func (m mapping) end() uint64 { return m.start + uint64(m.length) }

// search returns the index of the first mapping that ends after addr, and
// whether that begins before addr+n.
func (u *iommu) search(addr uint64, n int) (i int, overlaps bool) {
	i, _ = slices.BinarySearchFunc(u.mappings, addr, func(m mapping, addr uint64) int { return cmp.Compare(m.end()-1, addr) })
	return i, i < len(u.mappings) && u.mappings[i].start < addr+uint64(n)
}

func (u *iommu) add(start uint64, length int, rights driver.Rights) (uint64, error) {
	refuse := func(why string, errno syscall.Errno) (uint64, error) {
		return 0, fmt.Errorf("map %d bytes at %#x: %s: %w", length, start, why, errno)
	}
	if length <= 0 || length%driver.PageSize != 0 || start%driver.PageSize != 0 {
		return refuse("not whole pages", syscall.EINVAL)
	}
	if rights == 0 || rights&^(driver.DeviceRead|driver.DeviceWrite) != 0 {
		return refuse("rights must be read, write or both", syscall.EINVAL)
	}
	i, overlaps := u.search(start, length)
	if overlaps {
		return refuse("overlaps a mapping", syscall.EEXIST)
	}
	if !survives(func() { touch(start, length) }) {
		return refuse("the process cannot read this memory", syscall.EFAULT)
	}
	if rights&driver.DeviceWrite != 0 && !writable(start, length) {
		return refuse("the memory is read-only", syscall.EFAULT)
	}
	u.mappings = slices.Insert(u.mappings, i, mapping{start, length, rights})
	return start, nil
}

func (u *iommu) remove(start uint64, length int) error {
	i, overlaps := u.search(start, length)
	if !overlaps {
		return fmt.Errorf("unmap %d bytes at %#x: not mapped: %w", length, start, syscall.ENOENT)
	}
	if m := u.mappings[i]; m.start != start || m.length != length {
		return fmt.Errorf("unmap %d bytes at %#x: the mapping is %d bytes at %#x: %w", length, start, m.length, m.start, syscall.EINVAL)
	}
	u.mappings = slices.Delete(u.mappings, i, i+1)
	return nil
}

// translate returns n bytes within one page, or nil if the card lacks the right.
//
//go:nocheckptr
func (u *iommu) translate(addr uint64, n int, right driver.Rights) []byte {
	i, mapped := u.search(addr, 1)
	if !mapped || u.mappings[i].rights&right == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, addr)), n)
}

// touch reads every page, as the kernel does to pin it. The bytes may belong to
// other goroutines, and are not used.
//
//go:norace
//go:nocheckptr
//go:noinline
func touch(start uint64, length int) (sum byte) {
	for at := 0; at < length; at += driver.PageSize {
		sum += *(*byte)(unsafe.Add(nil, start+uint64(at)))
	}
	return sum
}

// writable has the kernel add zero, atomically, to a word of every page. Go's
// own atomics cannot recover from a fault under the race detector.
func writable(start uint64, length int) bool {
	const (
		privateWakeOp = 128 | 5 // FUTEX_PRIVATE_FLAG | FUTEX_WAKE_OP
		addZero       = 1 << 28 // FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)
	)
	for at := 0; at < length; at += driver.PageSize {
		word := uintptr(start) + uintptr(at)
		if _, _, errno := syscall.Syscall6(syscall.SYS_FUTEX, word, privateWakeOp, 0, 0, word, addZero); errno == syscall.EFAULT {
			return false
		}
	}
	return true
}

// survives reports whether f ran without a memory fault.
func survives(f func()) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			if _, isFault := r.(runtime.Error); !isFault {
				panic(r)
			}
		}
	}()
	f()
	return true
}
