package measure

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// ErrCorrupt is wrapped by the error of a run that found a wrong byte, value or order.
var ErrCorrupt = errors.New("verification failed")

// An operation is what differs among the kinds of run. Its messages are known by
// their slots in the flow, which are also their contexts.
type operation interface {
	// stage readies the message in a slot, and says how long it is and how many completions end it.
	stage(slot int) (length, completions int, err error)
	// post posts staged messages, as [uet.Endpoint.Write] does.
	post(slots []int) (int, error)
	// watch looks at memory, which may have changed.
	watch(now time.Duration)
	// check verifies what a successful completion promises.
	check(c uet.Completion, now time.Duration) error
	// verifyAll checks all memory once more, when nothing can write it any longer.
	verifyAll() error
}

// A flow is the messages that one endpoint starts.
type flow struct {
	cfg       Config
	direction int           // 0 if A starts them
	from, to  *uet.Endpoint // nil if on another host
	peers     []*uet.Peer
	key       uet.Key // of the region that the messages reach
	op        operation

	messages []message // by slot
	free     []int     // slots
	staged   []int     // slots that wait for room in the endpoint
	ready    bool      // some of those could be posted at once

	next, completed int // messages
	limit           int // the first message that may not start yet
	arrivedBytes    int64
	bytes           int64 // of completed messages
	end             time.Duration
	latencies       *histogram
	received        []byte // nil unless the payload is to be kept
}

// A message is the last use of a slot.
type message struct {
	number, length int
	owed           int // completions
	posted         time.Duration
}

func newFlow(cfg Config, direction int, ends [2]*uet.Endpoint, latencies *histogram) *flow {
	f := &flow{cfg: cfg, direction: direction, from: ends[direction], to: ends[1-direction],
		limit: cfg.Iters, latencies: latencies, messages: make([]message, cfg.Depth)}
	for slot := cfg.Depth - 1; slot >= 0; slot-- {
		f.free = append(f.free, slot)
	}
	return f
}

func (f *flow) String() string { return [...]string{"A to B", "B to A"}[f.direction] }

// lane is the index of the peer that the message in a slot takes.
func (f *flow) lane(slot int) int { return f.messages[slot].number % len(f.peers) }

// step posts what it can.
func (f *flow) step() (finished bool, err error) {
	for len(f.free) > 0 && f.next < f.limit {
		slot := f.free[len(f.free)-1]
		m := &f.messages[slot]
		*m = message{number: f.next}
		if m.length, m.owed, err = f.op.stage(slot); err != nil {
			return false, err
		}
		f.free, f.staged = f.free[:len(f.free)-1], append(f.staged, slot)
		f.next++
	}
	if len(f.staged) == 0 {
		return f.completed == f.limit, nil
	}
	now := f.from.Card().Now()
	n, err := f.op.post(f.staged)
	for _, slot := range f.staged[:n] {
		f.messages[slot].posted = now
	}
	f.staged = slices.Delete(f.staged, 0, n)
	f.ready = err == nil && len(f.staged) > 0
	return false, unlessAgain(err)
}

func unlessAgain(err error) error {
	if errors.Is(err, uet.ErrAgain) {
		return nil
	}
	return err
}

func (f *flow) complete(c uet.Completion, now time.Duration) error {
	if c.Context >= uint64(len(f.messages)) || f.messages[c.Context].owed == 0 {
		return fmt.Errorf("%w: %v: a %v completed that was not in flight", ErrCorrupt, f, c.Kind)
	}
	m := &f.messages[c.Context]
	if c.Err != nil {
		return fmt.Errorf("message %d, %v: %w", m.number, f, c.Err)
	}
	if err := f.op.check(c, now); err != nil {
		return fmt.Errorf("%w: message %d, %v, at its completion: %w", ErrCorrupt, m.number, f, err)
	}
	if m.owed--; m.owed == 0 {
		f.free = append(f.free, int(c.Context))
		f.completed++
		f.bytes += int64(m.length)
		f.end = now
	}
	return nil
}

// timed notes that the message in a slot has had its effect.
func (f *flow) timed(slot int, now time.Duration) { f.latencies.add(now - f.messages[slot].posted) }

// progress is in bytes, or in messages if those are empty.
func (f *flow) progress() (arrived, total int64) {
	switch {
	case f.cfg.Size == 0:
		return int64(f.completed), int64(f.cfg.Iters)
	case f.cfg.Payload != nil:
		return f.arrivedBytes, int64(len(f.cfg.Payload))
	default:
		return f.arrivedBytes, int64(f.cfg.Size) * int64(f.cfg.Iters)
	}
}

// idempotent is the access that regions need for the run's mode.
func (c Config) idempotent() uet.Access {
	if c.Mode == uet.RUDI {
		return uet.Idempotent
	}
	return 0
}

// A batch is scratch space for the operations of one doorbell.
type batch[T any] []T

func (b *batch[T]) of(slots []int, describe func(slot int) T) []T {
	*b = (*b)[:0]
	for _, slot := range slots {
		*b = append(*b, describe(slot))
	}
	return *b
}
