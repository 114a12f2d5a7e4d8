package cosim

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
)

// ErrStopped is what waits return in a task after another task has failed.
var ErrStopped = errors.New("stopped because another host task failed")

// A condition is what the host waits for: a deadline, or a counter to move on.
type condition struct {
	deadline fabric.Time
	counter  *uint64 // may be nil
	seen     uint64
	stubborn bool // wait even if another task has failed
}

// A task is host code that takes turns with other tasks.
type task struct {
	resume  func() (struct{}, bool)
	yield   func(struct{}) bool
	waiting condition
	probing bool     // see [Sim.Probe]
	seen    []uint64 // each card's count of writes when Wait last returned
}

type tasks struct {
	current *task  // nil outside Run
	taskErr error  // the first in this Run
	writes  uint64 // to host memory, by all cards
}

// Run runs host tasks until all have returned, and returns the first error.
//
// Only one task runs at a time. Time passes when all wait, and tasks that can
// then go on do so in the order given. A task must block only in this package's
// calls, never on a channel or lock that another task would have to release.
// Once a task has failed, the waits of the others return [ErrStopped].
func (s *Sim) Run(functions ...func() error) error {
	if s.current != nil {
		return errors.New("a host task cannot call Run")
	}
	defer func() { s.current, s.taskErr = nil, nil }()
	var live []*task
	for _, f := range functions {
		t := &task{seen: make([]uint64, len(s.cards))}
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			t.yield = yield
			if err := f(); s.taskErr == nil {
				s.taskErr = err
			}
		})
		defer func() { s.current = t; stop() }() // unwinds t if another task panics
		t.resume = resume
		live = append(live, t)
	}
	return s.schedule(live)
}

func (s *Sim) schedule(live []*task) error {
	for {
		live = slices.DeleteFunc(live, func(t *task) bool {
			if !s.met(t.waiting) {
				return false
			}
			s.current = t
			_, alive := t.resume()
			return !alive
		})
		if len(live) == 0 {
			break
		}
		limit := fabric.Never
		for _, t := range live {
			if limit = min(limit, t.waiting.deadline); s.met(t.waiting) {
				limit = s.host.Now()
			}
		}
		s.advance(limit)
	}
	if s.err != nil {
		return s.err
	}
	return s.taskErr
}

func (s *Sim) met(c condition) bool {
	return s.host.Now() >= c.deadline || c.counter != nil && *c.counter != c.seen ||
		s.err != nil || s.taskErr != nil && !c.stubborn
}

// await lets simulated time pass until c is met.
func (s *Sim) await(c condition) error {
	if t := s.current; t != nil {
		if t.waiting = c; !t.yield(struct{}{}) {
			return ErrStopped
		}
	} else {
		for !s.met(c) {
			s.advance(c.deadline)
		}
	}
	if s.err == nil && s.taskErr != nil && !c.stubborn {
		return ErrStopped
	}
	return s.err
}

// Sleep lets d of simulated time pass, whatever the cards do meanwhile.
func (s *Sim) Sleep(d time.Duration) error {
	return s.await(condition{deadline: s.host.Now() + min(fabric.TimeOf(d), endOfTime)})
}

// WaitAny returns when any card next writes host memory, or at the deadline.
func (s *Sim) WaitAny(deadline time.Duration) error {
	return s.await(condition{deadline: fabric.TimeOf(deadline), counter: &s.writes, seen: s.writes})
}
