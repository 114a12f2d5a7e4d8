package falcon

import (
	"math"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// swift is the parameters of the congestion control.
type swift struct {
	base, perHop, scaling   engine.Time
	start                   float64
	leastWindow, mostWindow float64
	increase                float64
	decrease, mostDecrease  float64
	collapseAfter           int
	smoothing               float64
}

// target returns the delay at which a window holds. Small windows mean many senders, whose queue
// swings more, so they get more: all of the scaling at a tenth of a packet, and none from 256 up.
func (s *swift) target(window float64, hops int) engine.Time {
	const small = 0.1
	share := (1/math.Sqrt(window) - 1/math.Sqrt(usualWindow)) / (1/math.Sqrt(small) - 1/math.Sqrt(usualWindow))
	return s.base + engine.Time(hops)*s.perHop + engine.Time(min(max(share, 0), 1)*float64(s.scaling))
}

// shrink returns the factor for a window whose delay or level is over its target.
func (s *swift) shrink(seen, target float64) float64 {
	return 1 - min(s.mostDecrease, s.decrease*(seen-target)/seen)
}

// A sample is what an ACK tells of its flow.
type sample struct {
	now, rtt    engine.Time
	delay       engine.Time // the round trip without the time in the two NICs
	hops, level int
}

// A flow is one of a connection's paths.
type flow struct {
	label   uint32
	window  float64
	credit  float64 // in the weighted round robin
	rtt     engine.Time
	sampled bool
	cutAt   engine.Time

	newest   engine.Time // when the latest of its packets that has arrived was sent
	unacked  int         // packets
	acked    int         // packets, since its last ACK
	timeouts int         // in a row

	round, congested, badRounds int // PLB's: packets of this round, and rounds in a row
}

// adjust follows an ACK of f's own, and reports whether f is to leave its path.
func (f *flow) adjust(s *settings, a sample, nicWindow float64) (repath bool) {
	if !f.sampled {
		f.sampled, f.rtt = true, a.rtt
	}
	f.rtt += engine.Time((1 - s.smoothing) * float64(a.rtt-f.rtt))
	target, acked := s.target(f.window, a.hops), f.acked
	f.acked = 0
	repath = s.plb && f.endsBadRounds(s, acked, float64(a.delay) > s.plbOver*float64(target), min(f.window, nicWindow))
	switch {
	case a.delay < target:
		f.window = min(s.mostWindow, f.window+s.increase*float64(acked)/max(1, f.window))
	case a.now-f.cutAt >= a.rtt:
		f.cut(s, a.now, s.shrink(float64(a.delay), float64(target)))
	}
	return repath
}

func (f *flow) cut(s *settings, now engine.Time, factor float64) {
	f.window, f.cutAt = max(s.leastWindow, f.window*factor), now
}

// endsBadRounds is PLB.
func (f *flow) endsBadRounds(s *settings, acked int, congested bool, round float64) bool {
	if f.round += acked; congested {
		f.congested += acked
	}
	if float64(f.round) < round {
		return false
	}
	if f.badRounds++; float64(f.congested) < s.plbShare*float64(f.round) {
		f.badRounds = 0
	}
	f.round, f.congested = 0, 0
	if f.badRounds < s.plbRounds {
		return false
	}
	f.badRounds = 0
	return true
}

func (f *flow) timeOut(s *settings, now engine.Time) {
	switch f.timeouts++; {
	case f.timeouts >= s.collapseAfter:
		f.cut(s, now, 0)
	case f.timeouts == 1 && now-f.cutAt >= f.rtt:
		f.cut(s, now, 1-s.mostDecrease)
	}
}

// levels is how finely a receiver reports its buffer.
const levels = 32

// A nicWindow follows the buffer of the receiving NIC. It changes once in a round trip, but may grow right after it has shrunk.
type nicWindow struct {
	window    float64
	changedAt engine.Time
	shrunk    bool
}

// adjust reports whether it shrank.
func (w *nicWindow) adjust(s *settings, a sample) bool {
	switch due := a.now-w.changedAt >= a.rtt; {
	case a.level < s.nicTarget && (due || w.shrunk):
		*w = nicWindow{min(s.mostWindow, w.window+1), a.now, false}
	case a.level > s.nicTarget && due:
		*w = nicWindow{max(1, w.window*s.shrink(float64(a.level), float64(s.nicTarget))), a.now, true}
		return true
	}
	return false
}
