// Package ring holds a sender's records of the packets that it has numbered and not yet seen acknowledged in order.
package ring

import "math/bits"

// A Ring is the records of the PSNs from Base up to Next. It holds memory only while there are some.
type Ring[T any] struct {
	Base, Next int64
	records    []T // a power of two
}

// A Pool is empty records, by the logarithm of their number. All rings of a run share one.
type Pool[T any] [32][][]T

// At returns the record of a PSN that g holds.
func (g *Ring[T]) At(psn int64) *T { return &g.records[psn&int64(len(g.records)-1)] }

// Holds reports whether g has a record of a PSN.
func (g *Ring[T]) Holds(psn int64) bool { return psn >= g.Base && psn < g.Next }

// Len returns how many records g has.
func (g *Ring[T]) Len() int { return int(g.Next - g.Base) }

// Push adds the record of Next.
func (g *Ring[T]) Push(spare *Pool[T], r T) {
	if g.Len() == len(g.records) {
		old := *g
		g.records = spare.take(max(4, 2*len(old.records)))
		for psn := g.Base; psn < g.Next; psn++ {
			*g.At(psn) = *old.At(psn)
		}
		spare.give(old.records)
	}
	*g.At(g.Next) = r
	g.Next++
}

// Pop takes the record of Base.
func (g *Ring[T]) Pop(spare *Pool[T]) T {
	r := *g.At(g.Base)
	if g.Base++; g.Base == g.Next {
		spare.give(g.records)
		g.records = nil
	}
	return r
}

func (s *Pool[T]) take(size int) []T {
	stack := &s[bits.TrailingZeros(uint(size))]
	last := len(*stack) - 1
	if last < 0 {
		return make([]T, size)
	}
	records := (*stack)[last]
	*stack = (*stack)[:last]
	return records
}

func (s *Pool[T]) give(records []T) {
	if clear(records); records != nil {
		stack := &s[bits.TrailingZeros(uint(len(records)))]
		*stack = append(*stack, records)
	}
}
