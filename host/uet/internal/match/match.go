// Package match finds the oldest entry of a queue that matches a tag and a sender.
// One queue holds posted receives, and another the messages that came before theirs.
package match

import (
	"iter"
	"net/netip"
)

// A Pattern is what a receive asks for. That of a message ignores nothing.
type Pattern struct {
	Tag, Ignore uint64
	Rank        uint32
	AnyRank     bool
	Source      netip.Addr // the zero value matches any
}

func (p Pattern) matches(q Pattern) bool {
	return (p.Tag^q.Tag)&^(p.Ignore|q.Ignore) == 0 && (p.AnyRank || q.AnyRank || p.Rank == q.Rank) &&
		(p.Source == q.Source || !p.Source.IsValid() || !q.Source.IsValid())
}

// The two circular lists that an entry is in, both in order of age.
const (
	everyone = iota
	sameTag  // or, for one that ignores bits, all such
)

// An Entry is a value in a Queue.
type Entry[T any] struct {
	Value T

	pattern    Pattern
	serial     uint64
	prev, next [2]*Entry[T]
}

// A Queue holds entries in the order added. A search that ignores no bits looks only
// at the entries with its tag and at those that ignore some. The zero value is empty.
type Queue[T any] struct {
	oldest, wild *Entry[T]
	exact        map[uint64]*Entry[T]
	serial       uint64
	spare        []*Entry[T]
}

// maxSpare bounds the entries that a queue keeps for use again.
const maxSpare = 1024

// Add puts v behind all others.
func (q *Queue[T]) Add(p Pattern, v T) *Entry[T] {
	q.serial++
	var e *Entry[T]
	if n := len(q.spare); n > 0 {
		e, q.spare = q.spare[n-1], q.spare[:n-1]
	} else {
		e = new(Entry[T])
	}
	e.Value, e.pattern, e.serial = v, p, q.serial
	q.oldest = e.link(q.oldest, everyone)
	if p.Ignore != 0 {
		q.wild = e.link(q.wild, sameTag)
		return e
	}
	if q.exact == nil {
		q.exact = map[uint64]*Entry[T]{}
	}
	q.exact[p.Tag] = e.link(q.exact[p.Tag], sameTag)
	return e
}

// Remove takes out e, which must be in q, and returns its value. A later Add may use e again.
func (q *Queue[T]) Remove(e *Entry[T]) T {
	q.oldest = e.unlink(q.oldest, everyone)
	if tag := e.pattern.Tag; e.pattern.Ignore != 0 {
		q.wild = e.unlink(q.wild, sameTag)
	} else if head := e.unlink(q.exact[tag], sameTag); head != nil {
		q.exact[tag] = head
	} else {
		delete(q.exact, tag)
	}
	v := e.Value
	if *e = (Entry[T]{}); len(q.spare) < maxSpare {
		q.spare = append(q.spare, e)
	}
	return v
}

// Find returns the oldest entry that matches p, or nil. It leaves it in the queue.
func (q *Queue[T]) Find(p Pattern) *Entry[T] {
	if p.Ignore != 0 {
		return first(q.oldest, everyone, p)
	}
	exact, wild := first(q.exact[p.Tag], sameTag, p), first(q.wild, sameTag, p)
	if exact == nil || wild != nil && wild.serial < exact.serial {
		return wild
	}
	return exact
}

// All yields the entries, oldest first. The queue must not change meanwhile.
func (q *Queue[T]) All() iter.Seq[*Entry[T]] { return walk(q.oldest, everyone) }

func walk[T any](head *Entry[T], list int) iter.Seq[*Entry[T]] {
	return func(yield func(*Entry[T]) bool) {
		for e := head; e != nil && yield(e) && e.next[list] != head; {
			e = e.next[list]
		}
	}
}

func first[T any](head *Entry[T], list int, p Pattern) *Entry[T] {
	for e := range walk(head, list) {
		if e.pattern.matches(p) {
			return e
		}
	}
	return nil
}

// link puts e at the end of the list that starts at head, and returns the new head.
func (e *Entry[T]) link(head *Entry[T], list int) *Entry[T] {
	if head == nil {
		e.prev[list], e.next[list] = e, e
		return e
	}
	e.prev[list], e.next[list] = head.prev[list], head
	head.prev[list].next[list], head.prev[list] = e, e
	return head
}

// unlink undoes link.
func (e *Entry[T]) unlink(head *Entry[T], list int) *Entry[T] {
	prev, next := e.prev[list], e.next[list]
	prev.next[list], next.prev[list] = next, prev
	switch e {
	case next:
		return nil
	case head:
		return next
	}
	return head
}
