//go:build provider

// Provider is the libfabric provider uetnic, which `make provider` builds as a shared library.
// This package only translates calls. Package engine does the work, and docs/provider.md describes it.
//
// Any pointer that may hold no address crosses as an integer, and so does any that is stored in C's memory:
// the garbage collector would inspect it, or what it replaces.
package main

// #cgo CFLAGS: -Wall
// #cgo LDFLAGS: -lfabric
// #include "provider.h"
import "C"

import (
	"io"
	"runtime/cgo"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

func main() {}

// guard keeps a panic from ending the program. Each function that C calls defers it, or leaves all to one that does.
func guard(result *int) {
	if r := recover(); r != nil {
		engine.Warn("%v", engine.Panicked(r))
		*result = -int(fi.EIO)
	}
}

// call runs one of libfabric's calls that are in no hurry.
func call(name string, f func() error) (result int) {
	defer guard(&result)
	debug.SetPanicOnFault(true)
	return answer(name, f())
}

// answer returns what a call gives for err, and explains that unless it is a bare code.
func answer(name string, err error) int {
	if err == nil {
		return 0
	}
	if code, bare := err.(fi.Errno); bare { //nolint:errorlint // one that is wrapped has an explanation
		return -int(code)
	}
	engine.Warn("%s: %v", name, err)
	return -int(engine.Code(err))
}

// note writes to libfabric's log, which FI_LOG_LEVEL turns on.
func note(warn C.int, text string) {
	s := C.CString(text)
	defer C.free(unsafe.Pointer(s))
	C.uetnic_log(warn, s)
}

// getenv sees what the program has set since the library was loaded, which os.Getenv does not.
func getenv(name string) string {
	s := C.CString(name)
	defer C.free(unsafe.Pointer(s))
	return C.GoString(C.getenv(s))
}

func allocate(size uintptr) unsafe.Pointer {
	p := C.malloc(C.size_t(size)) // cgo's never gives nil
	clear(unsafe.Slice((*byte)(p), size))
	return p
}

func newObject() *C.struct_object { return (*C.struct_object)(allocate(C.sizeof_struct_object)) }

// publish makes o stand for value, and hands it to the program.
func publish(o *C.struct_object, class C.size_t, value any, context uintptr, out *uintptr) {
	var key uint64
	if r, ok := value.(*region); ok {
		key = r.key
	}
	o.handle = C.uintptr_t(cgo.NewHandle(value))
	C.uetnic_init(o, class, C.uintptr_t(context), C.uint64_t(key))
	*out = uintptr(unsafe.Pointer(o))
}

func held(o *C.struct_object) any { return cgo.Handle(o.handle).Value() }

func valueOf[T any](o *C.struct_object) *T { return held(o).(*T) }

//export uetnicClose
func uetnicClose(o *C.struct_object) int {
	return call("fi_close", func() error {
		if closer, ok := held(o).(io.Closer); ok {
			if err := closer.Close(); err != nil {
				return err
			}
		}
		cgo.Handle(o.handle).Delete()
		C.free(unsafe.Pointer(o.text))
		C.free(unsafe.Pointer(o))
		return nil
	})
}

//export uetnicExit
func uetnicExit() { call("exit", func() error { engine.Exit(); return nil }) }

// word reads a pointer as an integer.
func word[T any](p *T) *uintptr { return (*uintptr)(unsafe.Pointer(p)) }

// array returns count things at an address in C's memory, and false if there can be none there.
func array[T any](address uintptr, count uint64) ([]T, bool) {
	const lowest, end = 4096, 1 << 56
	var one T
	if count == 0 || address < lowest || address >= end || count > (end-uint64(address))/uint64(unsafe.Sizeof(one)) {
		return nil, count == 0
	}
	return unsafe.Slice(*(**T)(unsafe.Pointer(&address)), count), true
}

func errBuffer(address uintptr, count uint64) error {
	return fi.EINVAL.Errorf("there can be no buffer of length %d at %#x", count, address)
}

func bytesOf(p *C.uint8_t, size C.size_t) []byte {
	if p == nil {
		return nil
	}
	return unsafe.Slice((*byte)(p), size)
}

// copyOut hands b to a caller that has given room for *size bytes, and tells it the whole size.
func copyOut(to uintptr, size *uint64, b []byte) (whole bool) {
	room, _ := array[byte](to, min(*size, uint64(len(b))))
	*size = uint64(len(b))
	return copy(room, b) == len(b)
}

// putText writes as much of text as fits, and a NUL.
func putText(to []byte, text string) (size int) {
	if len(to) == 0 {
		return 0
	}
	n := copy(to[:len(to)-1], text)
	to[n] = 0
	return n + 1
}

// timeout converts milliseconds, of which fewer than 0 mean for ever.
func timeout(ms int32) time.Duration {
	if ms < 0 {
		return engine.Forever
	}
	return time.Duration(ms) * time.Millisecond
}
