// Package hugemem allocates memory for DMA outside the Go heap, in huge pages where there
// are some. One entry of the IOMMU's cache then covers 2 MiB rather than 4 KiB.
package hugemem

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePage = 2 << 20
	// smallest is the least size that is worth a whole huge page.
	smallest = hugePage / 4
	largest  = 1 << 46
)

// mappings gives the mapping behind each allocation, by its first byte.
var mappings sync.Map

// Alloc returns size bytes of zeros that start on a page. From 512 KiB on they come from the
// reserved 2 MiB pages, or else are aligned and marked for transparent ones.
func Alloc(size int) ([]byte, error) {
	if size <= 0 || uint64(size) > largest {
		return nil, fmt.Errorf("cannot allocate %d bytes: the size must be from 1 byte to 64 TiB", size)
	}
	mapping, start, err := allocate(size)
	if err != nil {
		return nil, fmt.Errorf("allocate %d bytes: %w", size, err)
	}
	mappings.Store(&mapping[start], mapping)
	return mapping[start:][:size:size], nil
}

func allocate(size int) (mapping []byte, start int, err error) {
	if size < smallest {
		mapping, err = anonymous(size, 0)
		return mapping, 0, err
	}
	size = (size + hugePage - 1) &^ (hugePage - 1)
	if mapping, err = anonymous(size, unix.MAP_HUGETLB|unix.MAP_HUGE_2MB); err == nil {
		// A cgroup may forbid pages that the kernel has promised; touching those would be fatal.
		if err := unix.Madvise(mapping, unix.MADV_POPULATE_WRITE); err == nil || errors.Is(err, unix.EINVAL) {
			return mapping, 0, nil
		}
		if err := unix.Munmap(mapping); err != nil {
			return nil, 0, err
		}
	}
	if mapping, err = anonymous(size+hugePage, 0); err != nil {
		return nil, 0, err
	}
	start = int(-uintptr(unsafe.Pointer(&mapping[0])) % hugePage)
	_ = unix.Madvise(mapping[start:][:size], unix.MADV_HUGEPAGE) // a kernel may have none
	return mapping, start, nil
}

func anonymous(size, flags int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|flags)
}

// Free gives back an allocation, given a slice that starts where it does.
func Free(mem []byte) error {
	mapping, ok := mappings.LoadAndDelete(unsafe.SliceData(mem))
	if !ok {
		return errors.New("the memory is not the start of an allocation, or has been freed already")
	}
	return unix.Munmap(mapping.([]byte))
}
