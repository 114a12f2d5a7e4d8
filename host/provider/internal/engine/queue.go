package engine

import (
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// An Entry is a completion. Its first six fields are those of fi_cq_tagged_entry.
type Entry struct {
	Context, Flags, Length, Buffer, Data, Tag uint64

	Source  uint64
	Dropped uint64
	Err     error

	unread *uint64 // the count of its endpoint's that it is part of
}

// A Queue is a completion queue. It grows, so it cannot overflow: each endpoint bounds what it leaves unread.
type Queue struct {
	child
	entries   fifo.Queue[Entry]
	ready     *atomic.Bool // there are entries
	words     int          // of an entry, in the queue's format
	signals   uint64       // so far
	signalled bool         // no Wait has ended for the last of them
}

// OpenQueue returns a queue whose entries have so many 64-bit words. It keeps ready true while there are any.
func (d *Domain) OpenQueue(words int, ready *atomic.Bool) *Queue {
	return &Queue{child: d.adopt(), ready: ready, words: words}
}

// Words returns the size of an entry.
func (q *Queue) Words() int { return q.words }

func (q *Queue) push(entry Entry) {
	if q == nil {
		return
	}
	*entry.unread++
	if q.entries.Push(entry); q.entries.Len() == 1 {
		q.ready.Store(true)
	}
}

func (q *Queue) pop() Entry {
	entry := q.entries.Pop()
	if *entry.unread--; q.entries.Len() == 0 {
		q.ready.Store(false)
	}
	return entry
}

// Read makes progress, and fills out with the entries that come before any error, and sources, unless it is nil, with theirs.
// It gives [fi.EAVAIL] if an error is next, and [fi.EAGAIN] if nothing is.
func (q *Queue) Read(out, sources []uint64) (n int, err error) {
	dev := q.domain.dev
	dev.enter()
	defer dev.leave(&err)
	dev.progress()
	return q.take(out, sources)
}

// Wait is Read, but first waits for an entry, for [Queue.Signal] or for timeout.
func (q *Queue) Wait(out, sources []uint64, timeout time.Duration) (n int, err error) {
	dev := q.domain.dev
	dev.enter()
	defer dev.leave(&err)
	signals := q.signals
	if dev.await(timeout, func() bool { return q.entries.Len() > 0 || q.signalled || q.signals != signals }); q.entries.Len() == 0 {
		q.signalled = false
	}
	return q.take(out, sources)
}

func (q *Queue) take(out, sources []uint64) (n int, err error) {
	switch {
	case q.entries.Len() == 0 && q.domain.dev.failed != nil:
		return 0, fi.EIO
	case q.entries.Len() == 0:
		return 0, fi.EAGAIN
	case q.entries.At(0).Err != nil:
		return 0, fi.EAVAIL
	}
	for ; len(out) >= q.words && q.entries.Len() > 0 && q.entries.At(0).Err == nil; n++ {
		e := q.pop()
		out = out[copy(out, []uint64{e.Context, e.Flags, e.Length, e.Buffer, e.Data, e.Tag}[:q.words]):]
		if sources != nil {
			sources[n] = e.Source
		}
		if e.Flags&fi.RemoteWrite != 0 {
			q.domain.dev.board.spoil() // its home may have been too crowded to watch
		}
	}
	return n, nil
}

// ReadError takes the next entry if it is an error, and otherwise gives [fi.EAGAIN].
func (q *Queue) ReadError() (entry Entry, err error) {
	err = q.domain.locked(func() error {
		if q.entries.Len() == 0 || q.entries.At(0).Err == nil {
			return fi.EAGAIN
		}
		entry = q.pop()
		return nil
	})
	return entry, err
}

// Signal ends every Wait that has begun, or else the next that finds nothing.
func (q *Queue) Signal() error {
	return q.domain.locked(func() error { q.signalled, q.signals = true, q.signals+1; return nil })
}
