// Package fifo is a queue that allocates only when it grows beyond its longest yet.
package fifo

// A Queue is first in, first out. The zero value is empty.
type Queue[T any] struct {
	ring    []T // its length is a power of two
	head, n int
}

// Len counts the items.
func (q *Queue[T]) Len() int { return q.n }

// Grow makes room for n items in all.
func (q *Queue[T]) Grow(n int) {
	if n <= len(q.ring) {
		return
	}
	size := max(4, len(q.ring))
	for size < n {
		size *= 2
	}
	ring := make([]T, size)
	copy(ring[copy(ring, q.ring[q.head:]):], q.ring[:q.head])
	q.ring, q.head = ring, 0
}

// Push adds v at the back.
func (q *Queue[T]) Push(v T) {
	q.Grow(q.n + 1)
	q.n++
	*q.At(q.n - 1) = v
}

// At returns the place of item i, counted from the front. It is valid until the queue changes.
func (q *Queue[T]) At(i int) *T { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

// Pop removes the item at the front, which must exist.
func (q *Queue[T]) Pop() (v T) {
	front := q.At(0)
	v, *front = *front, v
	q.head, q.n = (q.head+1)&(len(q.ring)-1), q.n-1
	return v
}

// DeleteFunc removes the items for which del is true, and keeps the order of the rest.
func (q *Queue[T]) DeleteFunc(del func(T) bool) {
	for range q.n {
		if v := q.Pop(); !del(v) {
			q.Push(v)
		}
	}
}
