package fabric

import (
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
	s.pending.push(entry{max(t, s.now), s.serial, e})
}

// RunUntil fires all events up to and including time t, and moves the clock
// there. Given Never, it runs until no event is left, and stops at the last.
func (s *Scheduler) RunUntil(t Time) {
	for len(s.pending) > 0 && s.pending[0].at <= t {
		first := s.pending.pop()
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

func (e *entry) before(other *entry) bool {
	return e.at < other.at || e.at == other.at && e.serial < other.serial
}

// agenda is a heap with four children to a parent. A large fabric spends much of its time here,
// and container/heap would call through an interface for each comparison and swap.
type agenda []entry

const fanOut = 4

func (a *agenda) push(e entry) {
	*a = append(*a, e)
	h, hole := *a, len(*a)-1
	for hole > 0 && e.before(&h[(hole-1)/fanOut]) {
		h[hole], hole = h[(hole-1)/fanOut], (hole-1)/fanOut
	}
	h[hole] = e
}

func (a *agenda) pop() entry {
	h, size := *a, len(*a)-1
	first, last, hole := h[0], h[size], 0
	for child := 1; child < size; child = hole*fanOut + 1 {
		least := child
		for other := child + 1; other < min(child+fanOut, size); other++ {
			if h[other].before(&h[least]) {
				least = other
			}
		}
		if last.before(&h[least]) {
			break
		}
		h[hole], hole = h[least], least
	}
	h[hole] = last
	h[size], *a = entry{}, h[:size]
	return first
}
