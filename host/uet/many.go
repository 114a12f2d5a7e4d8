package uet

import "github.com/uetnic/uetnic/host/uet/internal/match"

// shelfAlignment is where messages start in a shelf. An empty one takes as much,
// so that a buffer bounds the completions that it can give.
const shelfAlignment = 8

// A shelf is the state of a receive with Many. Each message gets an operation of its own, on a part of the buffer.
type shelf struct {
	receive *operation
	entry   *match.Entry[*operation] // among the posted receives
	minFree int
	used    int  // bytes
	parts   int  // messages that have yet to complete
	retired bool // it takes no more
}

// openShelf posts op, and gives it the messages that wait.
func (e *Endpoint) openShelf(op *operation, want match.Pattern, minFree int) {
	s := &shelf{receive: op, entry: e.untagged.posted.Add(want, op), minFree: max(minFree, 1)}
	op.shelf, op.result.Flags = s, Many
	for !s.retired {
		found := e.untagged.unexpected.Find(want)
		if found == nil {
			return
		}
		e.deliver(e.carve(s, found.Value), found.Value)
	}
}

// carve returns a receive for m, in the next part of s.
func (e *Endpoint) carve(s *shelf, m *message) *operation {
	whole := &s.receive.buffer
	rest := whole.data[s.used:]
	n := min(int(m.length), len(rest))
	op := e.newOperation(chargeReceive, KindReceive, s.receive.flags&^Many, s.receive.result.Context)
	op.hold(&buffer{data: rest[:n], size: n, region: whole.region})
	op.shelf, op.result.Offset = s, s.used
	s.parts++
	if s.used += (max(n, 1) + shelfAlignment - 1) &^ (shelfAlignment - 1); whole.size-s.used < s.minFree {
		e.untagged.posted.Remove(s.entry)
		s.retired = true
	}
	return op
}

// retire notes that s, which is no longer posted, is to end. It reports whether that can be now.
func (s *shelf) retire() bool {
	s.retired = true
	return s.parts == 0
}

// filled notes that one of s's messages has completed.
func (e *Endpoint) filled(s *shelf) {
	if s.parts--; s.retired && s.parts == 0 {
		e.end(s.receive)
	}
}
