package qemu

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A span is a run of the guest's physical addresses, and the part of a file that backs it.
type span struct {
	start, size, offset uint64
}

// ram is the guest's physical memory, as far as QEMU shares it.
type ram struct {
	spans  []span
	mapped [][]byte // one for each span
}

// remap replaces all that is mapped. It leaves the files open.
func (r *ram) remap(spans []span, files []int) error {
	if slices.Equal(spans, r.spans) {
		return nil // QEMU repeats itself whenever a BAR moves
	}
	if err := r.unmap(); err != nil {
		return err
	}
	for i, s := range spans {
		data, err := mapSpan(s, files[i])
		if err != nil {
			return fmt.Errorf("mapping the guest's memory at %#x: %w", s.start, err)
		}
		r.spans, r.mapped = append(r.spans, s), append(r.mapped, data)
	}
	return nil
}

func mapSpan(s span, file int) ([]byte, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(file, &stat); err != nil {
		return nil, err
	}
	// Touching a mapping beyond its file's end would raise SIGBUS.
	if size := uint64(stat.Size); s.offset > size || s.size > size-s.offset {
		return nil, fmt.Errorf("%d bytes at offset %d do not fit a file of %d", s.size, s.offset, size)
	}
	return unix.Mmap(file, int64(s.offset), int(s.size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

func (r *ram) unmap() (err error) {
	for _, data := range r.mapped {
		err = errors.Join(err, unix.Munmap(data))
	}
	*r = ram{}
	return err
}

// bytes returns the memory at a physical address, or nil unless all of it is RAM.
func (r *ram) bytes(address uint64, length int) []byte {
	for i, s := range r.spans {
		if at := address - s.start; at < s.size && uint64(length) <= s.size-at {
			return r.mapped[i][at:][:length]
		}
	}
	return nil
}

// load reads an aligned word of a table that the guest may be changing. It gives 0 outside RAM.
func (r *ram) load(address uint64) uint64 {
	word := r.bytes(address, 8)
	if word == nil {
		return 0
	}
	return atomic.LoadUint64((*uint64)(unsafe.Pointer(&word[0])))
}

// store copies p into the guest from the lowest address up, as PCIe does. A guest that polls
// the last word of a completion must find the rest in place, which copy does not promise.
func store(guest, p []byte) {
	for i := 0; i < len(p); {
		if at := unsafe.Pointer(&guest[i]); uintptr(at)%4 == 0 && len(p)-i >= 4 {
			atomic.StoreUint32((*uint32)(at), le.Uint32(p[i:]))
			i += 4
		} else {
			guest[i] = p[i]
			i++
		}
	}
}
