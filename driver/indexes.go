package driver

import (
	"fmt"
	"slices"
)

// indexes shares out the entries of one of the card's tables.
type indexes struct {
	name string
	used []bool
	next int
}

func newIndexes(name string, n uint32) indexes { return indexes{name: name, used: make([]bool, n)} }

// take returns one entry. It goes round the table, so a freed entry rests as long as it can.
func (x *indexes) take() (int, error) { return x.takeBelow(len(x.used)) }

// takeBelow is take among the first n entries.
func (x *indexes) takeBelow(n int) (int, error) {
	n = min(n, len(x.used))
	for i := range n {
		if at := (x.next + i) % n; !x.used[at] {
			x.used[at], x.next = true, at+1
			return at, nil
		}
	}
	return 0, fmt.Errorf("%w: all its %d %s are in use", ErrFull, n, x.name)
}

// takeRun returns the first of n adjacent entries, which is a multiple of n.
func (x *indexes) takeRun(n int) (int, error) {
	for at := 0; at+n <= len(x.used); at += n {
		if run := x.used[at : at+n]; !slices.Contains(run, true) {
			for i := range run {
				run[i] = true
			}
			return at, nil
		}
	}
	return 0, fmt.Errorf("%w: no %d adjacent ones of its %d %s are free", ErrFull, n, len(x.used), x.name)
}

func (x *indexes) free(at, n int) { clear(x.used[at : at+n]) }
