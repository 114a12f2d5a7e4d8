package iommu

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// touch reads every page, as the kernel does to pin it. The bytes may belong to
// other goroutines, and are not used.
//
//go:norace
//go:nocheckptr
//go:noinline
func touch(start uint64, length int) (sum byte) {
	for at := 0; at < length; at += PageSize {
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
	for at := 0; at < length; at += PageSize {
		word := uintptr(start) + uintptr(at)
		if _, _, errno := syscall.Syscall6(syscall.SYS_FUTEX, word, privateWakeOp, 0, 0, word, addZero); errno == syscall.EFAULT {
			return false
		}
	}
	return true
}

// Survives reports whether f ran without a memory fault.
func Survives(f func()) (ok bool) {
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
