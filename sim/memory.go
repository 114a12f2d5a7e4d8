package sim

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
)

// The guards differ, so a write that copies too much shows.
const (
	sourceGuard = 0x5a
	targetGuard = 0xa5
)

// A slot is a buffer at a sender and one at a receiver, which flows use one after another.
type slot struct {
	way
	size int // of its largest flow

	source []byte // what its latest flow sends
	target []byte // with the guard bytes on both sides
	offset int    // of the payload, in the receiver's arena
	flow   int    // its latest; -1 before the first
}

// An arena is one registration that holds a host's buffers of one kind. Each
// starts on a page, and has at least a page of guard bytes before and after it.
type arena struct {
	mem   []byte
	slots []*slot
}

const guardBytes = driver.PageSize

func (s *slot) stride() int { return (s.size+driver.PageSize-1)&^(driver.PageSize-1) + 2*guardBytes }

// allocate fills the arena with guard, and hands each slot its part and where that begins.
func (a *arena) allocate(guard byte, place func(s *slot, part []byte, at int)) {
	size := 0
	for _, s := range a.slots {
		size += s.stride()
	}
	mem := bytes.Repeat([]byte{guard}, size+driver.PageSize)
	a.mem = mem[-address(mem)%driver.PageSize:][:size]
	at := 0
	for _, s := range a.slots {
		place(s, a.mem[at:][:s.stride()], at)
		at += s.stride()
	}
}

func address(b []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

func placeSource(s *slot, part []byte, _ int) { s.source = part[guardBytes:][:0] }

func placeTarget(s *slot, part []byte, at int) { s.target, s.offset = part, at+guardBytes }

// find returns the slot whose payload may lie at addr, or nil.
func (a *arena) find(addr uint64) *slot {
	at := addr - address(a.mem)
	if at >= uint64(len(a.mem)) {
		return nil
	}
	i, _ := slices.BinarySearchFunc(a.slots, int(at), func(s *slot, at int) int { return s.offset - at - 1 })
	return a.slots[max(i-1, 0)]
}

// fill gives a flow its own random content, and sets every byte of its destination wrong.
func (s *slot) fill(seed uint64, flow, size int) {
	key := [32]byte{16: 'f', 'l', 'o', 'w'}
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(flow))
	for at := size; at < len(s.source); at++ {
		s.target[guardBytes+at] = targetGuard
	}
	s.flow, s.source = flow, s.source[:size]
	_, _ = rand.NewChaCha8(key).Read(s.source) // it never fails
	for at, b := range s.source {
		s.target[guardBytes+at] = ^b
	}
}

// check compares what arrived with what was sent, and checks the guard bytes.
func (s *slot) check() error {
	for i, got := range s.target {
		switch at := i - guardBytes; {
		case at < 0 || at >= len(s.source):
			if got != targetGuard {
				return fmt.Errorf("a guard byte at offset %d from its buffer was changed to %#02x", at, got)
			}
		case got == ^s.source[at]:
			return fmt.Errorf("byte %d of %d was never written", at, len(s.source))
		case got != s.source[at]:
			return fmt.Errorf("byte %d of %d is %#02x, not %#02x", at, len(s.source), got, s.source[at])
		}
	}
	return nil
}
