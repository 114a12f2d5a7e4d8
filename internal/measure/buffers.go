package measure

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
)

// guardBytes is the least that lies between two buffers.
const guardBytes = 64

// The guards differ, so a write that copies too much shows.
const (
	sourceGuard = 0x5a
	targetGuard = 0xa5
)

// An arena is equal buffers with guard bytes around each. Without an offset, a
// buffer is aligned to its size's next power of two, from 64 bytes to a page.
type arena struct {
	mem                         []byte
	first, stride, size, length int
}

// layOut returns an arena that has no memory yet.
func layOut(buffers, size, offset int) *arena {
	a := &arena{first: 2*driver.PageSize + offset, stride: strideOf(size), size: size}
	a.length = (divideUp(a.at(buffers), driver.PageSize) + 1) * driver.PageSize
	return a
}

func strideOf(size int) int {
	align := min(max(1<<bits.Len(uint(max(size, 1)-1)), guardBytes), driver.PageSize)
	return divideUp(size+guardBytes, align) * align
}

// occupy gives the arena its memory, all of it guard bytes.
func (a *arena) occupy(mem []byte, guard byte) {
	a.mem, mem[0] = mem, guard
	for n := 1; n < len(mem); n *= 2 {
		copy(mem[n:], mem[:n])
	}
}

// goPages returns memory of the Go heap that starts on a page.
func goPages(length int) []byte {
	mem := make([]byte, length+driver.PageSize)
	return mem[-uintptr(unsafe.Pointer(&mem[0]))%driver.PageSize:][:length]
}

func (a *arena) at(i int) int { return a.first + i*a.stride }

func (a *arena) buffer(i, length int) []byte { return a.mem[a.at(i):][:length] }

// checkGuard reports a changed byte in a.mem[from:to], by its place from buffer i.
func (a *arena) checkGuard(i, from, to int) error {
	for at := from; at < to; at++ {
		if a.mem[at] != targetGuard {
			return fmt.Errorf("a guard byte at offset %d from its buffer was changed to %#02x", at-a.at(i), a.mem[at])
		}
	}
	return nil
}

// check compares buffer i with want, and checks the guards on both sides.
func (a *arena) check(i int, want []byte) error {
	got := a.buffer(i, len(want))
	if at := matching(got, want); at < len(want) {
		if got[at] == ^want[at] {
			return fmt.Errorf("byte %d of %d was never written", at, len(want))
		}
		return fmt.Errorf("byte %d of %d is %#02x, not %#02x", at, len(want), got[at], want[at])
	}
	if err := a.checkGuard(i, a.at(i-1)+a.size, a.at(i)); err != nil {
		return err
	}
	return a.checkGuard(i, a.at(i)+len(want), a.at(i+1))
}

// checkEnds checks the guards before the first of so many buffers and after the last.
func (a *arena) checkEnds(buffers int) error {
	if err := a.checkGuard(0, 0, a.first); err != nil {
		return err
	}
	return a.checkGuard(buffers-1, a.at(buffers), len(a.mem))
}

var ones = bytes.Repeat([]byte{0xff}, driver.PageSize)

// expect readies buffer i for want: every byte differs until it is written.
func (a *arena) expect(i int, want []byte) {
	buffer := a.buffer(i, a.size)
	for at := 0; at < len(want); at += len(ones) {
		subtle.XORBytes(buffer[at:], want[at:], ones)
	}
	for at := len(want); at < len(buffer); at++ {
		buffer[at] = targetGuard
	}
}

// matching returns the length of the prefix in which a and b, of one length, agree.
func matching(a, b []byte) (n int) {
	const block = 512
	for n+block <= len(a) && bytes.Equal(a[n:][:block], b[n:][:block]) {
		n += block
	}
	for n+8 <= len(a) && binary.NativeEndian.Uint64(a[n:]) == binary.NativeEndian.Uint64(b[n:]) {
		n += 8
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}
