// Package sack is a receiver's record of the packets that have come, in any order.
package sack

import (
	"iter"
	"math/bits"
	"slices"
)

// Span is the packets that one bitmap covers.
const Span = 64

// A Window has seen all packets below GapFree, and some above. The zero value has seen none, and expects 0.
type Window struct {
	gapFree int64
	near    [2]uint64 // the word that holds gapFree, and the next
	far     []uint64  // those after them
}

// GapFree returns the first packet that has not come.
func (w *Window) GapFree() int64 { return w.gapFree }

// Mark notes a packet, and reports whether it is new.
func (w *Window) Mark(psn int64) bool {
	if psn < w.gapFree {
		return false
	}
	word, bit := w.word(int(psn/Span-w.gapFree/Span)), uint64(1)<<(psn%Span)
	if *word&bit != 0 {
		return false
	}
	*word |= bit
	first := w.gapFree / Span * Span
	for ; w.near[0] == 1<<Span-1; first += Span {
		if w.near = [2]uint64{w.near[1]}; len(w.far) > 0 {
			w.near[1] = w.far[0]
			w.far = slices.Delete(w.far, 0, 1)
		}
	}
	w.gapFree = first + int64(bits.TrailingZeros64(^w.near[0]))
	return true
}

func (w *Window) word(i int) *uint64 {
	if i < len(w.near) {
		return &w.near[i]
	}
	for i -= len(w.near); len(w.far) <= i; {
		w.far = append(w.far, 0)
	}
	return &w.far[i]
}

// Bitmap returns a bit for each of the Span packets from first on, which is set if that one has come.
func (w *Window) Bitmap(first int64) uint64 {
	at := func(i int64) uint64 {
		switch near := int64(len(w.near)); {
		case i < 0:
			return 1<<Span - 1
		case i < near:
			return w.near[i]
		case i-near < int64(len(w.far)):
			return w.far[i-near]
		}
		return 0
	}
	i, shift := first/Span-w.gapFree/Span, first%Span
	return at(i)>>shift | at(i+1)<<(Span-shift)
}

// Ones yields the packets whose bits are set in a bitmap that begins with first, from one packet up to but not including another.
func Ones(bitmap uint64, first, from, to int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for left := bitmap; left != 0; left &= left - 1 {
			psn := first + int64(bits.TrailingZeros64(left))
			if psn >= to || psn >= from && !yield(psn) {
				return
			}
		}
	}
}
