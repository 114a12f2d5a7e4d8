package mrc

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
)

const mostDoublings = 8

// lostAt returns when a flying packet times out.
func (s *settings) lostAt(r *record) engine.Time {
	return r.sent + s.timeout<<(max(r.timeouts, s.linear)-s.linear)
}

func (s *sender) wakeBy(at engine.Time) {
	if at < s.wakeAt {
		s.wakeAt = at
		s.timer.Set(at)
	}
}

// expire does what is due of timeouts and probes. A queue pair without work does neither.
func (s *sender) expire() {
	t, now := s.t, s.t.net.Now()
	switch s.wakeAt = engine.Never; {
	case s.isIdle():
		return
	case now >= s.heardAt+t.giveUp:
		s.oldest().Fail(fmt.Errorf("its queue pair had nothing acknowledged for %v", t.giveUp.Duration()))
		return
	}
	next := s.timeOut()
	for s.evs.probeAt() <= now {
		s.sendProbe(s.evs.nextProbe(t))
	}
	s.askAfterPorts()
	s.wakeBy(min(next, s.evs.probeAt(), s.heardAt+t.giveUp))
	s.proceed()
}

func (s *sender) oldest() *engine.Message {
	if s.Len() > 0 {
		return s.At(s.Base).message
	}
	return s.waiting[0]
}

// timeOut gives up the packets that have vanished, and returns when the next may have.
// It retires their EVs, unless a dead port explains the loss.
func (s *sender) timeOut() (next engine.Time) {
	t, before := s.t, s.lost
	next = engine.Never
	for psn := s.Base; psn < s.Next; psn++ {
		switch r := s.At(psn); {
		case r.state != flying:
		case t.net.Now() < t.lostAt(r):
			next = min(next, t.lostAt(r))
		default:
			r.timeouts = min(r.timeouts+1, t.linear+mostDoublings)
			s.signal(nscc.Signal{Kind: nscc.TimedOut, Bytes: s.giveUp(psn)})
			if !s.down().has(t.planeOf(r.ev)) {
				s.evs.retire(t, r.ev)
			}
		}
	}
	if s.lost > before {
		t.net.Counts.Timeouts++
	}
	return next
}

// askAfterPorts probes the peer's dead ports when no other way is left, since the notice of their return may have been lost.
func (s *sender) askAfterPorts() {
	if s.peer.down == 0 || s.inFlight > 0 || s.evs.peek(&s.t.settings, s.down()) != noEV {
		return
	}
	for plane := range s.t.planes {
		if s.peer.down.has(plane) {
			s.sendProbe(ev(plane))
		}
	}
}

func (s *sender) sendProbe(e ev) {
	t := s.t
	p := s.nic.newControl(probe, &s.receiver, s.receiver.nic.host, s.evs.entropy(&t.settings, e))
	setEV(p, e)
	s.nic.send(p, t.planeOf(e))
	*t.probes++
}
