package vfio

import (
	"errors"
	"fmt"
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
)

// An iommu is the mappings of one container.
type iommu struct {
	space iovaSpace
	// mapDMA and unmapDMA call the kernel. They are nil once the container is closed, which ends all mappings.
	mapDMA   func(*dmaMap) error
	unmapDMA func(*dmaUnmap) error
}

// newIOMMU asks a container which IOVAs it takes.
func newIOMMU(container int) (iommu, error) {
	var answer struct {
		iommuInfo
		caps [4096]byte
	}
	answer.argsz = uint32(unsafe.Sizeof(answer))
	if _, err := ioctl(container, iommuGetInfo, &answer); err != nil {
		return iommu{}, fmt.Errorf("ask about the IOMMU: %w", err)
	}
	if os.Getpagesize() != driver.PageSize || answer.pageSizes&(2*driver.PageSize-1) == 0 {
		return iommu{}, errors.New("the kernel and its IOMMU must have pages of 4 KiB: boot a kernel that does")
	}
	valid := validIOVAs(unsafe.Slice((*byte)(unsafe.Pointer(&answer)), unsafe.Sizeof(answer)))
	if len(valid) == 0 {
		return iommu{}, errors.New("the kernel names no addresses that the IOMMU takes: use Linux 5.4 or later")
	}
	return iommu{
		space:    iovaSpace{valid: valid},
		mapDMA:   func(arg *dmaMap) error { return pin(container, arg) },
		unmapDMA: func(arg *dmaUnmap) error { _, err := ioctl(container, iommuUnmapDMA, arg); return err },
	}, nil
}

// validIOVAs reads the ranges in an iommuInfo's capabilities. It leaves out the first page, where a
// blank address points, and all beyond 48 bits, which would cost the IOMMU more levels of tables.
func validIOVAs(answer []byte) (valid []span) {
	info := structAt[iommuInfo](answer, 0)
	if info.flags&iommuHasCaps == 0 {
		return nil
	}
	for at := info.capOffset; at != 0; {
		c := structAt[iovaRangesCap](answer, at)
		for i := uint32(0); c.header.id == capIOVARanges && i < c.count; i++ {
			r := structAt[iovaRange](answer, at+sizeOf[iovaRangesCap]()+i*sizeOf[iovaRange]())
			if s := (span{max(r.start, driver.PageSize), min(r.last, 1<<48-1) + 1}); s.start < s.end {
				valid = append(valid, s)
			}
		}
		at = c.header.next
	}
	return valid
}

// structAt copies a struct out of b, where it need not be aligned. What lies beyond b reads as zero.
func structAt[T any](b []byte, offset uint32) (v T) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v)), b[min(int(offset), len(b)):])
	return v
}

func pagesAt(addr uint64, length int) (span, error) {
	if length <= 0 || length%driver.PageSize != 0 || addr%driver.PageSize != 0 {
		return span{}, fmt.Errorf("not whole pages: %w", unix.EINVAL)
	}
	if addr > math.MaxInt64-uint64(length) {
		return span{}, fmt.Errorf("not the process's memory: %w", unix.EFAULT)
	}
	return span{addr, addr + uint64(length)}, nil
}

func (u *iommu) add(addr uint64, length int, rights driver.Rights) (iova uint64, err error) {
	s, err := pagesAt(addr, length)
	if err != nil {
		return 0, err
	}
	if rights == 0 || rights&^(driver.DeviceRead|driver.DeviceWrite) != 0 {
		return 0, fmt.Errorf("rights must be read, write or both: %w", unix.EINVAL)
	}
	if _, taken := u.space.lookup(s); taken {
		return 0, fmt.Errorf("overlaps a mapping: %w", unix.EEXIST)
	}
	m, err := u.space.add(s)
	if err != nil {
		return 0, err
	}
	iova = m.iovas().start
	if err := u.mapDMA(&dmaMap{sizeOf[dmaMap](), uint32(rights), addr, iova, s.size()}); err != nil {
		u.space.remove(m)
		return 0, u.explain(err)
	}
	return iova, nil
}

// errAstray marks a disagreement with the kernel, after which nobody knows what the card can reach.
var errAstray = errors.New("the IOMMU's mappings are not those that the driver made")

// explain says what the kernel's refusal of a mapping means.
func (u *iommu) explain(err error) error {
	switch {
	case errors.Is(err, unix.EEXIST):
		return fmt.Errorf("%w: %w", errAstray, err)
	case errors.Is(err, unix.EFAULT):
		return fmt.Errorf("the process lacks the memory or those rights to it, or it is a shared mapping of a file that cannot be pinned: %w", err)
	case errors.Is(err, unix.ENOSPC):
		return fmt.Errorf("VFIO allows no more than the %d mappings that exist; register fewer and larger buffers, or raise vfio_iommu_type1.dma_entry_limit: %w", len(u.space.mappings), err)
	case !errors.Is(err, unix.ENOMEM):
		return err
	}
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return fmt.Errorf("the kernel cannot pin so much, though there is no locked-memory limit: %w", err)
	}
	var mapped uint64
	for _, m := range u.space.mappings {
		mapped += m.size()
	}
	return fmt.Errorf("the locked-memory limit is %d KiB, and this card has %d KiB mapped; raise it with `ulimit -l`, memlock in /etc/security/limits.conf or systemd's LimitMEMLOCK: %w", limit.Cur>>10, mapped>>10, err)
}

func (u *iommu) remove(addr uint64, length int) error {
	m, found := u.space.lookup(span{addr, addr + uint64(max(length, 1))})
	if !found {
		return fmt.Errorf("not mapped: %w", unix.ENOENT)
	}
	if m.start != addr || m.size() != uint64(length) {
		return fmt.Errorf("the mapping is %d bytes at %#x: %w", m.size(), m.start, unix.EINVAL)
	}
	if u.unmapDMA != nil {
		arg := dmaUnmap{argsz: sizeOf[dmaUnmap](), iova: m.iovas().start, size: m.size()}
		if err := u.unmapDMA(&arg); err != nil {
			return fmt.Errorf("%w: %w", errAstray, err)
		}
		if arg.size != m.size() {
			return fmt.Errorf("%w: the kernel unmapped %d bytes", errAstray, arg.size)
		}
	}
	u.space.remove(m)
	return nil
}

// withdraw has the kernel end all mappings, as far as it will. They stay listed, for their owners to remove.
func (u *iommu) withdraw() {
	for _, m := range u.space.mappings {
		_ = u.unmapDMA(&dmaUnmap{argsz: sizeOf[dmaUnmap](), iova: m.iovas().start, size: m.size()})
	}
}
