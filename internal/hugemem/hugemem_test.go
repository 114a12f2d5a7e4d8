package hugemem

import (
	"bytes"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestMemoryIsBlankAlignedAndFreedOnce(t *testing.T) {
	for size, alignment := range map[int]uintptr{1: 4096, 512<<10 - 1: 4096, 512 << 10: 2 << 20, 2<<20 + 1: 2 << 20} {
		mem, err := Alloc(size)
		if err != nil {
			t.Fatal(err)
		}
		if at := uintptr(unsafe.Pointer(&mem[0])); at%alignment != 0 || cap(mem) != size || !bytes.Equal(mem, make([]byte, size)) {
			t.Errorf("%d bytes: got %d at %#x, or they are not blank", size, cap(mem), at)
		}
		mem[size-1] = 1
		if size > 1 && Free(mem[1:]) == nil {
			t.Errorf("%d bytes: freed a tail", size)
		}
		if err := Free(mem[:1]); err != nil {
			t.Error(err)
		}
		if unix.Msync(mem, unix.MS_ASYNC) == nil || Free(mem) == nil {
			t.Errorf("%d bytes: still there after Free", size)
		}
	}
}

func TestBadSizesAndForeignMemoryAreRefused(t *testing.T) {
	for _, size := range []int{0, -1, 1<<63 - 1} {
		if _, err := Alloc(size); err == nil {
			t.Errorf("allocated %d bytes", size)
		}
	}
	if Free(nil) == nil || Free(make([]byte, 4096)) == nil {
		t.Error("freed what Alloc did not give")
	}
}
