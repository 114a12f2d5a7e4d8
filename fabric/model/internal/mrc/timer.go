package mrc

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
)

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
		case t.net.Now() < r.sent+t.timeout:
			next = min(next, r.sent+t.timeout)
		default:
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

func (s *sender) sendProbe(e ev) {
	t := s.t
	p := s.nic.newControl(probe, &s.receiver, s.receiver.nic.host, s.evs.entropy(&t.settings, e))
	setEV(p, e)
	s.nic.send(p, t.planeOf(e))
	*t.probes++
}
