package fabric

import (
	"container/heap"
	"math"
	"time"
)

// Time is simulated time in picoseconds, since a byte at 100 Gb/s takes 80.
type Time int64

// Units of Time, and a time later than any event.
const (
	Nanosecond  Time = 1000
	Microsecond      = 1000 * Nanosecond
	Never       Time = math.MaxInt64
)

// TimeOf converts d. What is too long for a Time, 106 days, becomes Never.
func TimeOf(d time.Duration) Time {
	const limit = time.Duration(Never / Nanosecond)
	if d >= limit {
		return Never
	}
	return Time(max(d, -limit)) * Nanosecond
}

// Duration returns t in whole nanoseconds, rounded down.
func (t Time) Duration() time.Duration { return time.Duration(t / Nanosecond) }

// Serialize returns how long so many bytes take at a rate in Gb/s.
func Serialize(bytes int, gbps float64) Time {
	return Time(math.Ceil(float64(bytes) * 8000 / gbps))
}

// An Event is something that happens at a time.
type Event interface{ Fire() }

// A Scheduler fires events in order of time, and those of one time in the order
// they were scheduled. Its zero value is ready, at time 0.
type Scheduler struct {
	now     Time
	serial  uint64
	pending agenda
}

// Now returns the current time.
func (s *Scheduler) Now() Time { return s.now }

// Next returns the time of the next event, or Never.
func (s *Scheduler) Next() Time {
	if len(s.pending) == 0 {
		return Never
	}
	return s.pending[0].at
}

// At schedules e for time t, or for now if t has passed.
func (s *Scheduler) At(t Time, e Event) {
	s.serial++
	s.pending = append(s.pending, entry{max(t, s.now), s.serial, e})
	heap.Fix(&s.pending, len(s.pending)-1)
}

// RunUntil fires all events up to and including time t, and moves the clock
// there. Given Never, it runs until no event is left, and stops at the last.
func (s *Scheduler) RunUntil(t Time) {
	for len(s.pending) > 0 && s.pending[0].at <= t {
		first := s.pending[0]
		heap.Pop(&s.pending)
		s.now = first.at
		first.event.Fire()
	}
	if t != Never {
		s.now = max(s.now, t)
	}
}

type entry struct {
	at     Time
	serial uint64
	event  Event
}

// agenda is a heap whose entries never pass through an interface, which would
// cost an allocation for each.
type agenda []entry

func (a *agenda) Len() int      { return len(*a) }
func (a *agenda) Swap(i, j int) { (*a)[i], (*a)[j] = (*a)[j], (*a)[i] }
func (a *agenda) Push(e any)    { *a = append(*a, e.(entry)) }

func (a *agenda) Less(i, j int) bool {
	x, y := &(*a)[i], &(*a)[j]
	return x.at < y.at || x.at == y.at && x.serial < y.serial
}

func (a *agenda) Pop() any {
	last := len(*a) - 1
	(*a)[last] = entry{}
	*a = (*a)[:last]
	return nil
}
