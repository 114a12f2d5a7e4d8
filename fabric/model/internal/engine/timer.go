package engine

// A Timer calls a function at a time that may change. Putting it off costs no event, so a
// retransmission timer can be set again for every packet.
type Timer struct {
	clock   *Clock
	f       func()
	due     Time
	pending Time // the earliest of its events
}

// NewTimer returns a timer that is not set.
func (c *Clock) NewTimer(f func()) *Timer { return &Timer{clock: c, f: f, due: Never, pending: Never} }

// Set has t fire once at the given time, in place of any other.
func (t *Timer) Set(at Time) {
	if t.due = max(at, t.clock.now); t.due < t.pending {
		t.pending = t.due
		t.clock.At(t.due, t, nil)
	}
}

// Clear keeps t from firing.
func (t *Timer) Clear() { t.due = Never }

// IsSet reports whether t has yet to fire.
func (t *Timer) IsSet() bool { return t.due != Never }

// Handle implements Handler.
func (t *Timer) Handle(*Packet) {
	if t.clock.now != t.pending {
		return // an earlier event took this one's place
	}
	if t.pending = Never; t.due > t.clock.now {
		t.Set(t.due)
		return
	}
	t.due = Never
	t.f()
}
