package engine

import "unsafe"

// hugePage is the size of one on most machines.
const hugePage = 2 << 20

// Table returns n zero values for a model to visit in no order. A large table asks for huge pages,
// since with small ones each visit would miss the TLB as well as the cache.
func Table[T any](n int) []T {
	table := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size))
	}
	return table
}

// slab returns more values for a pool that has made so many: as many again, within bounds.
func slab[T any](made *int) []T {
	const least, mostBytes = 64, 8 * hugePage
	n := min(max(least, *made), max(1, mostBytes/int(unsafe.Sizeof(*new(T)))))
	*made += n
	return Table[T](n)
}

// An Arena makes values that last as long as their network, side by side in tables. The zero value is ready.
type Arena[T any] struct {
	left []T
	made int
}

// New returns n zero values.
func (a *Arena[T]) New(n int) []T {
	if len(a.left) < n {
		if a.left = slab[T](&a.made); len(a.left) < n {
			return make([]T, n)
		}
	}
	values := a.left[:n:n]
	a.left = a.left[n:]
	return values
}
