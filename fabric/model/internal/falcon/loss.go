package falcon

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// patience returns the length of a timer of so many round trips, that has a least value.
func (s *sender) patience(trips float64, least engine.Time) engine.Time {
	return max(least, engine.Time(trips*float64(s.rtt())))
}

// probeAt returns when this silence earns a probe.
func (s *sender) probeAt() engine.Time {
	if !s.t.probe || s.probed || s.flying == 0 {
		return engine.Never
	}
	return max(s.sentAt, s.heardAt) + s.patience(s.t.probeRTTs, s.t.probeAfter)
}

// overdueAt returns when a packet is later than reordering would make it.
func (s *sender) overdueAt(r *record) engine.Time {
	return r.sent + engine.Time((1+s.t.reorder)*float64(s.flows[r.flow].rtt))
}

func (s *sender) giveUp(r *record) {
	r.state, s.flying, s.lost = lost, s.flying-1, s.lost+1
}

// recover gives up the packets that RACK, the timeout or the tail probe says are lost, and sets the timer for the next that may be.
func (s *sender) recover() {
	t, now := s.t, s.t.net.Now()
	timeout, next := s.patience(t.timeoutRTTs, t.timeout), engine.Never
	var newest engine.Time
	for i := range s.flows {
		newest = max(newest, s.flows[i].newest)
	}
	for psn := s.Base; psn < s.Next; psn++ {
		r := s.At(psn)
		if r.state != flying {
			continue
		}
		overdue := engine.Never
		if t.rack && r.sent < s.flows[r.flow].newest {
			overdue = s.overdueAt(r)
		}
		switch {
		case now >= overdue:
			s.giveUp(r)
			*t.racks++
		case now >= r.sent+timeout:
			s.timeOut(r)
		default:
			next = min(next, overdue, r.sent+timeout)
		}
		if r.state == flying && !r.resent && r.sent >= newest {
			break // all that follow left later still
		}
	}
	if now >= s.probeAt() {
		s.sendProbe()
	}
	if s.timer.Clear(); s.flying > 0 {
		s.timer.Set(min(next, s.probeAt()))
	}
	s.offer()
}

// sendProbe has the first missing packet sent again.
func (s *sender) sendProbe() {
	if r := s.At(s.Base); r.state == flying {
		s.giveUp(r)
	}
	s.probed = true
	*s.t.probes++
}

// timeOut gives up a packet, and with it all of its flow that are overdue.
func (s *sender) timeOut(first *record) {
	t, n, f := s.t, s.t.net, &s.flows[first.flow]
	s.giveUp(first)
	for psn := s.Base; psn < s.Next; psn++ {
		if r := s.At(psn); r.state == flying && r.flow == first.flow && n.Now() >= s.overdueAt(r) {
			s.giveUp(r)
		}
	}
	n.Counts.Timeouts++
	if f.timeOut(&t.settings, n.Now()); f.timeouts > t.retries {
		first.message.Fail(fmt.Errorf("a flow of its connection timed out %d times in a row", f.timeouts))
	}
	if t.repathOnTimeout {
		f.label = n.Random.Uint32()
		*t.reroutes++
	}
}
