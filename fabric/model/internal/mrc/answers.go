package mrc

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
)

// Handle implements engine.Handler, for answers and notices. Each tells of the peer's ports, which makes up for a lost notice.
func (s *sender) Handle(p *engine.Packet) {
	if told := stateOf(p); told.version > s.peer.version {
		s.peer = told
	}
	switch p.Kind & kindMask {
	case sacked:
		s.takeSack(p)
	case nacked:
		s.takeNack(p)
	case probed:
		s.evs.restore(s.t, evOf(p))
	}
	s.t.net.Free(p)
	s.proceed()
}

func (s *sender) takeSack(p *engine.Packet) {
	bytes, isMarked := 0, p.Kind&marked != 0
	for psn := s.Base; psn < p.Ack; psn++ {
		bytes += s.arrive(psn)
	}
	for psn := range sack.Ones(p.Words[bitmapWord], p.Seq, s.Base, s.Next) {
		bytes += s.arrive(psn)
	}
	if isMarked {
		s.evs.skip(s.t, evOf(p))
	}
	s.signal(nscc.Signal{Kind: nscc.Acked, Marked: isMarked, Bytes: bytes, RoundTrip: s.roundTrip(p)})
	for s.Len() > 0 && s.At(s.Base).state == arrived {
		if r := s.Pop(&s.t.records); r.isLast() {
			r.message.Complete()
		}
	}
}

// roundTrip returns what an answer measures. Switches pass a short packet on
// sooner, so if it set the base, full ones would seem to queue; then it is 0.
func (s *sender) roundTrip(p *engine.Packet) engine.Time {
	trip := s.t.net.Now() - p.Sent
	if p.Kind&short != 0 && trip < s.t.tuning.Base {
		return 0
	}
	return trip
}

// arrive notes that the receiver has a packet, and returns its size if that is news.
func (s *sender) arrive(psn int64) int {
	r := s.At(psn)
	switch r.state {
	case arrived:
		return 0
	case lost:
		s.lost--
	default:
		s.inFlight -= s.size(r)
	}
	r.state, s.heardAt = arrived, s.t.net.Now()
	return s.size(r)
}

// takeNack ignores one of a copy that has already been given up. A trim at the last hop says
// nothing of the path, but lets a flow that was born into a full queue learn its base.
func (s *sender) takeNack(p *engine.Packet) {
	*s.t.nacks++
	if !s.Holds(p.Seq) || s.At(p.Seq).state != flying || s.At(p.Seq).sent != p.Sent {
		return
	}
	signal := nscc.Signal{Kind: nscc.Trimmed, Bytes: s.giveUp(p.Seq)}
	if p.Kind&lastHop != 0 {
		signal.RoundTrip = s.roundTrip(p)
	}
	if p.Kind&lastHop == 0 || p.Kind&marked != 0 {
		s.evs.skip(s.t, evOf(p))
	}
	s.signal(signal)
}

// giveUp has a flying packet sent again, and returns its size.
func (s *sender) giveUp(psn int64) int {
	r := s.At(psn)
	r.state, s.lost, s.firstLost = lost, s.lost+1, min(s.firstLost, psn)
	s.inFlight -= s.size(r)
	return s.size(r)
}

func (s *sender) signal(signal nscc.Signal) {
	signal.InFlight = s.inFlight
	switch s.window.Take(s.t.tuning, s.t.net.Now(), signal) {
	case nscc.Decreased:
		*s.t.decreases++
	case nscc.Adapted:
		*s.t.adapts++
	}
}
