package vfio

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls of linux/vfio.h.
const (
	getAPIVersion       = 0x3b64
	checkExtension      = 0x3b65
	setIOMMU            = 0x3b66
	groupGetStatus      = 0x3b67
	groupSetContainer   = 0x3b68
	groupGetDeviceFD    = 0x3b6a
	deviceGetInfo       = 0x3b6b
	deviceGetRegionInfo = 0x3b6c
	deviceGetIRQInfo    = 0x3b6d
	deviceSetIRQs       = 0x3b6e
	deviceReset         = 0x3b6f
	iommuGetInfo        = 0x3b70
	iommuMapDMA         = 0x3b71
	iommuUnmapDMA       = 0x3b72
)

// Their values and flags.
const (
	apiVersion     = 0
	type1v2IOMMU   = 3
	groupViable    = 1 << 0
	deviceCanReset = 1 << 0
	regionCanMap   = 1 << 2
	iommuHasCaps   = 1 << 1
	capIOVARanges  = 1

	shellRegion  = 0 // BAR0
	coreRegion   = 2 // BAR2
	configRegion = 7

	msixIRQ    = 2
	errorIRQ   = 3
	requestIRQ = 4

	irqDataEventfd   = 1 << 2
	irqActionTrigger = 1 << 5
)

// Their arguments.
//
//nolint:unused // the kernel's layout has fields that the driver does not need
type (
	groupStatus struct{ argsz, flags uint32 }
	deviceInfo  struct{ argsz, flags, numRegions, numIRQs uint32 }
	regionInfo  struct {
		argsz, flags, index, capOffset uint32
		size, offset                   uint64
	}
	irqInfo struct{ argsz, flags, index, count uint32 }
	irqSet  struct {
		argsz, flags, index, start, count uint32
		data                              int32 // one eventfd
	}
	iommuInfo struct {
		argsz, flags uint32
		pageSizes    uint64
		capOffset, _ uint32
	}
	capHeader struct {
		id, version uint16
		next        uint32
	}
	// An iovaRangesCap is followed by count of iovaRange.
	iovaRangesCap struct {
		header   capHeader
		count, _ uint32
	}
	iovaRange struct{ start, last uint64 }
	dmaMap    struct {
		argsz, flags      uint32
		vaddr, iova, size uint64
	}
	dmaUnmap struct {
		argsz, flags uint32
		iova, size   uint64
	}
)

// sizeOf gives the argsz of an argument.
func sizeOf[T any]() uint32 {
	var arg T
	return uint32(unsafe.Sizeof(arg))
}

// ioctl makes a call whose argument is a pointer.
func ioctl[T any](fd int, call uintptr, arg *T) (int, error) {
	for {
		n, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), call, uintptr(unsafe.Pointer(arg)))
		if errno != unix.EINTR {
			return int(n), errorOf(errno)
		}
	}
}

// ioctlValue makes a call whose argument is a number.
func ioctlValue(fd int, call, arg uintptr) (int, error) {
	n, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), call, arg)
	return int(n), errorOf(errno)
}

func errorOf(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}
