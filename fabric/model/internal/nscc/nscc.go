// Package nscc is Ultra Ethernet's network signal congestion control: a window that follows delay, ECN marks, trims and losses.
package nscc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// batchPackets is how many are acknowledged before the increases gathered are made.
const batchPackets = 8

// A Kind is what became of some bytes.
type Kind uint8

// The kinds.
const (
	Acked    Kind = iota
	Trimmed       // at a queue that the window answers for
	Credited      // trimmed at the last hop, and left to the receiver's credit
	Lost          // as later ACKs show
	TimedOut
)

// A Signal is news of a window's packets.
type Signal struct {
	Kind      Kind
	Marked    bool
	Bytes     int
	RoundTrip engine.Time // less the receiver's service time; 0 if it is not known
	InFlight  int         // after this news
}

// An Outcome is what a signal did beyond the everyday.
type Outcome uint8

// The outcomes.
const (
	Usual     Outcome = iota
	Decreased         // multiplicatively
	Adapted           // quick adapt fired
	ignored           // it was of congestion that quick adapt has already answered
)

// A Window is the state of one congestion context.
type Window struct {
	bytes, greatest float64
	average         float64 // of the queueing delay
	gathered        float64 // the increases for each round trip, times the bytes that earned them
	base            engine.Time

	adjusted, decreased, periodEnd engine.Time

	batched, achieved, calmed int32
	toIgnore                  int32 // of what was in flight when quick adapt fired

	fast, armed     bool
	timing, pressed bool // a period has begun; all through it the flow had enough in flight to test the network
	drained         bool
}

// Open returns a window that has been idle for a while.
func (t *Tuning) Open(now engine.Time) Window {
	w := Window{adjusted: now, decreased: now - t.Base}
	w.rebase(t, t.Base)
	w.bytes = w.greatest
	return w
}

// Bytes returns what may be in flight.
func (w *Window) Bytes() int { return int(w.bytes) }

// Drain notes that nothing is in flight.
func (w *Window) Drain() { w.drained = true }

func (w *Window) rebase(t *Tuning, base engine.Time) {
	w.base, w.greatest = base, min(t.Ceiling, max(t.least, t.windowGain*float64(base+t.cards)))
}

func (w *Window) clamp(t *Tuning) { w.bytes = min(w.greatest, max(t.least, w.bytes)) }

func (w *Window) sample(t *Tuning, delay engine.Time) {
	w.average += (float64(delay) - w.average) * t.weight
}

// tally adds to a count that stops above any window.
func tally(count int32, more int) int32 { return int32(min(int(count)+more, 2*mostWindow)) }

// Take acts on a signal.
func (w *Window) Take(t *Tuning, now engine.Time, s Signal) (o Outcome) {
	if t.Spares && w.drained {
		w.timing, w.armed = false, false
	}
	w.drained = s.InFlight == 0
	w.toIgnore = int32(max(0, int(w.toIgnore)-s.Bytes))
	if s.RoundTrip > 0 && s.RoundTrip < w.base {
		w.rebase(t, s.RoundTrip)
	}
	presses := !t.Spares || float64(s.InFlight+s.Bytes) >= min(w.bytes/2, w.greatest/4)
	w.pressed = w.pressed && presses

	if s.Kind == Trimmed || s.Kind == Credited {
		w.sample(t, t.Base)
	}
	switch {
	case s.Kind == Acked:
		o = w.acknowledge(t, now, s, presses)
	case s.Kind == TimedOut, s.Kind == Lost && !t.Excuses:
		w.bytes -= float64(s.Bytes)
	case s.Kind == Trimmed, s.Kind == Lost && w.average > float64(t.target):
		w.armed, s.Marked = true, true
		if o = w.quickAdapt(t, now, s, false, presses); o == Usual {
			w.bytes -= float64(s.Bytes)
		}
	}
	if w.clamp(t); o == ignored {
		return Usual
	}
	return o
}

// quickAdapt sets the window to what the last period delivered, if that was little and the network is congested.
func (w *Window) quickAdapt(t *Tuning, now engine.Time, s Signal, late, presses bool) (o Outcome) {
	if s.Marked && w.toIgnore > 0 {
		w.gathered, w.batched = 0, 0
		return ignored
	}
	if w.timing && now <= w.periodEnd {
		return Usual
	}
	if w.timing && w.pressed && (w.armed || late) && float64(w.achieved)*t.gate < w.greatest {
		w.bytes, w.toIgnore, w.armed = float64(w.achieved), tally(0, s.InFlight), false
		w.gathered, w.batched, o = 0, 0, Adapted
	}
	w.achieved, w.periodEnd, w.timing, w.pressed = 0, now+w.base+t.target, true, presses
	return o
}

func (w *Window) acknowledge(t *Tuning, now engine.Time, s Signal, presses bool) (o Outcome) {
	w.batched, w.achieved = tally(w.batched, s.Bytes), tally(w.achieved, s.Bytes)
	delay := engine.Time(w.average)
	if s.RoundTrip > 0 {
		if delay = s.RoundTrip - w.base; delay > t.target && !s.Marked {
			w.sample(t, w.base/4) // one slow path must not shrink the window
		} else {
			w.sample(t, delay)
		}
	}
	if o = w.quickAdapt(t, now, s, delay > t.quick, presses); o != Usual {
		return o
	}
	switch {
	case s.Marked && delay < t.target:
	case s.Marked:
		o = w.decrease(t, now)
	case delay >= t.target:
		w.gathered += t.fair * float64(s.Bytes)
	case !w.hurry(t, s.Bytes, delay):
		w.gathered += t.alpha * float64(t.target-delay) * float64(s.Bytes)
	}
	w.clamp(t)
	if due := now-w.adjusted > t.Base; due || float64(w.batched) > batchPackets*t.least {
		if w.bytes += w.gathered / w.bytes; due {
			w.bytes, w.adjusted = w.bytes+t.eta, now
		}
		w.gathered, w.batched = 0, 0
	}
	return o
}

func (w *Window) decrease(t *Tuning, now engine.Time) Outcome {
	w.fast, w.calmed = false, 0
	excess := w.average - float64(t.target)
	if excess <= 0 || now-w.decreased <= w.base {
		return Usual
	}
	w.bytes *= max(0.5, 1-t.decrease*excess/w.average)
	if w.decreased = now; t.Forgets {
		w.average = float64(t.target)
	}
	return Decreased
}

// hurry makes the fast increase, once a whole window has passed without delay.
func (w *Window) hurry(t *Tuning, bytes int, delay engine.Time) bool {
	if delay >= t.calm {
		w.fast, w.calmed = false, 0
		return false
	}
	w.calmed = tally(w.calmed, bytes)
	if w.fast = w.fast || float64(w.calmed) > w.bytes; w.fast {
		w.bytes += t.fast * float64(bytes)
	}
	return w.fast
}
