package vfio

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
)

// largestUnasked is the most memory that is unshared before the kernel has agreed to pin it.
const largestUnasked = 256 << 20

// pin has the kernel make a mapping that follows the process's later stores.
//
// Where the card may only read, a kernel such as 6.1 pins whichever page is there. Until its first store
// that is the zero page, or a file's. The store then moves the process to a copy, and leaves the card behind.
func pin(container int, arg *dmaMap) error {
	if driver.Rights(arg.flags)&driver.DeviceWrite == 0 {
		if arg.size > largestUnasked {
			if _, err := ioctl(container, iommuMapDMA, arg); err != nil {
				return err
			}
			if _, err := ioctl(container, iommuUnmapDMA, &dmaUnmap{argsz: sizeOf[dmaUnmap](), iova: arg.iova, size: arg.size}); err != nil {
				return err
			}
		}
		unshare(uintptr(arg.vaddr), uintptr(arg.size))
	}
	_, err := ioctl(container, iommuMapDMA, arg)
	return err
}

// unshare does to each writable page of a range what a store would, but changes no byte.
// It leaves the kernel to complain of pages that are missing, when it comes to pin them.
func unshare(addr, size uintptr) {
	if _, _, errno := unix.Syscall(unix.SYS_MADVISE, addr, size, unix.MADV_POPULATE_WRITE); errno == 0 {
		return
	}
	// That stops at a read-only page, and is unknown before Linux 5.14. A futex operation can
	// add 0 to a word atomically, and where it may not, it fails without raising a signal.
	const (
		wakeOp  = 5 | 128       // FUTEX_WAKE_OP_PRIVATE
		addZero = 1<<28 | 0x7ff // and wake a waiter only if the word is 0x7ff, which futexes must tolerate
	)
	var nobody uint32
	for page := addr; page < addr+size; page += driver.PageSize {
		_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&nobody)), wakeOp, 0, 0, page, addZero)
	}
}
