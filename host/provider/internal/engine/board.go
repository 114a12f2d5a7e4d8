package engine

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/host/uet"
)

// maxWatches is two for each endpoint of the largest core.
const maxWatches = 2 * 256

// A Board lets C see that a card has nothing new, without calling Go. It lies outside the Go heap.
type Board struct {
	Stale   atomic.Uint32 // the watches tell nothing: call Go
	Readers atomic.Uint32 // of the watches
	Count   atomic.Uint32 // of the watches
	Empties atomic.Uint32 // polls in a row that found nothing
	Nap     uint64        // the longest that one of those sleeps, in microseconds

	// Each is the address of a byte, and then one bit: that byte's top bit, for as long as nothing is new.
	Watches [maxWatches]atomic.Uint64
}

func newBoard(nap int) (*Board, error) {
	mem, err := unix.Mmap(-1, 0, int(unsafe.Sizeof(Board{})), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("allocate a page: %w", err)
	}
	b := (*Board)(unsafe.Pointer(&mem[0]))
	b.Nap = uint64(nap)
	b.spoil()
	return b, nil
}

func (b *Board) free() error {
	return unix.Munmap(unsafe.Slice((*byte)(unsafe.Pointer(b)), unsafe.Sizeof(*b)))
}

// spoil sends polls to Go until the next rewrite.
func (b *Board) spoil() { set(&b.Stale, 1) }

// withdraw returns once nobody reads the watched bytes, so that their memory may go.
func (b *Board) withdraw() {
	b.spoil()
	for b.Readers.Load() != 0 {
		runtime.Gosched()
	}
}

// set spares the readers' caches a store that changes nothing.
func set(word *atomic.Uint32, value uint32) {
	if word.Load() != value {
		word.Store(value)
	}
}

// A rewriter replaces a board's watches. A reader that meanwhile sees some of each misses news for one poll.
type rewriter struct {
	board *Board
	count uint32
	busy  bool
}

func (b *Board) rewrite() rewriter { return rewriter{board: b} }

func (w *rewriter) watch(e *uet.Endpoint) {
	signals, idle := e.Signals()
	if !idle {
		w.busy = true
		return
	}
	for _, s := range signals {
		word := uint64(uintptr(unsafe.Pointer(s.Byte)))<<1 | uint64(s.Idle)
		if slot := &w.board.Watches[w.count]; slot.Load() != word {
			slot.Store(word)
		}
		w.count++
	}
}

func (w *rewriter) finish(healthy bool) {
	if set(&w.board.Count, w.count); w.busy || !healthy {
		w.board.spoil()
	} else {
		set(&w.board.Stale, 0)
	}
}
