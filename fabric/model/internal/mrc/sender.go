package mrc

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
	"github.com/uetnic/uetnic/fabric/model/internal/ring"
)

type state uint8

const (
	queued state = iota // at a port of its own NIC
	flying
	lost // and waits to be sent again
	arrived
)

// A record is what a sender keeps of a packet.
type record struct {
	message  *engine.Message
	sent     engine.Time // last
	index    int32
	ev       ev
	state    state
	timeouts uint8
}

func (r *record) payload() int { return r.message.Payload(int(r.index)) }

func (r *record) isLast() bool { return int(r.index) == r.message.Packets()-1 }

// A sender is the near half of a queue pair.
type sender struct {
	t    *transport
	nic  *nic
	peer portState // as last heard

	waiting []*engine.Message // that have packets never sent
	index   int               // of the first one's next packet
	inLine  bool              // for room at a port

	ring.Ring[record]
	lost      int   // records in that state
	firstLost int64 // none before this one is
	inFlight  int   // bytes on the wire of those that are queued or flying
	window    nscc.Window
	evs       rotation

	heardAt engine.Time // when a packet was last acknowledged, or work came after a rest
	timer   *engine.Timer
	wakeAt  engine.Time // its time

	receiver receiver
}

// newSender returns a queue pair that has long been open, and so knows its peer's ports.
func (t *transport) newSender(from, to int) *sender {
	n, near, far := t.net, &t.nics[from], &t.nics[to]
	s := &sender{t: t, nic: near, peer: far.state, window: t.tuning.Open(n.Now()), wakeAt: engine.Never}
	s.evs = rotation{key: n.Random.Uint32() >> 1, turn: n.Random.IntN(t.evs)}
	s.timer = n.NewTimer(s.expire)
	s.receiver = receiver{nic: far, sender: s, asked: -1, timer: n.NewTimer(s.receiver.flush)}
	if len(n.Changes) > 0 {
		near.outbound, far.inbound = append(near.outbound, s), append(far.inbound, s)
	}
	return s
}

func (s *sender) isIdle() bool { return s.Len() == 0 && len(s.waiting) == 0 }

func (s *sender) post(m *engine.Message) {
	if s.isIdle() {
		s.heardAt = s.t.net.Now()
		s.wakeBy(min(s.heardAt+s.t.giveUp, s.evs.probeAt()))
	}
	s.waiting = append(s.waiting, m)
	s.proceed()
}

// down returns the planes in which either end's port is dead.
func (s *sender) down() planeSet { return s.nic.state.down | s.peer.down }

func (s *sender) maySend() bool {
	hasWork := s.lost > 0 || len(s.waiting) > 0 && s.Len() < s.t.psns
	return hasWork && s.inFlight+engine.MTU+s.t.overhead <= s.window.Bytes()
}

// proceed sends while the window allows and the next EV's port has room.
func (s *sender) proceed() {
	t := s.t
	for !s.inLine && s.maySend() {
		e := s.evs.peek(&t.settings, s.down())
		if e == noEV {
			s.wakeBy(t.net.Now() + t.probeEvery)
			return // until a probe is answered, or a port returns
		}
		if o := &s.nic.ports[t.planeOf(e)]; o.room > 0 {
			s.evs.advance(&t.settings)
			o.push(t, s.cut(e))
		} else {
			o.waiting, s.inLine = append(o.waiting, s), true
		}
	}
}

// cut makes the lowest packet that is lost, or else a new one.
func (s *sender) cut(e ev) *engine.Packet {
	t, psn, again := s.t, s.Next, s.lost > 0
	if again {
		for psn = max(s.Base, s.firstLost); s.At(psn).state != lost; {
			psn++
		}
		s.lost, s.firstLost = s.lost-1, psn
		t.net.Counts.Retransmits++
	} else {
		s.number()
	}
	r, p := s.At(psn), t.net.NewPacket()
	r.state, r.ev = queued, e
	p.Src, p.Dst, p.To, p.Lane, p.Entropy = s.nic.host, s.receiver.nic.host, &s.receiver, t.data, s.evs.entropy(&t.settings, e)
	p.Message, p.Index, p.Seq, p.Payload, p.Bytes = r.message, r.index, psn, int32(r.payload()), int32(s.size(r))
	s.inFlight += s.size(r)
	p.Kind = write | flagIf(again || r.isLast() || !s.maySend(), asksSack) | flagIf(p.Payload < engine.MTU, short)
	setEV(p, e)
	return p
}

func (s *sender) size(r *record) int { return r.payload() + s.t.overhead }

// number gives the next packet of the first waiting message its PSN.
func (s *sender) number() {
	m := s.waiting[0]
	s.Push(&s.t.records, record{message: m, index: int32(s.index)})
	if s.index++; s.index == m.Packets() {
		s.waiting[0] = nil
		s.waiting, s.index = s.waiting[1:], 0
	}
	s.t.net.Counts.Packets++
}

// depart stamps a packet as the link takes it.
func (s *sender) depart(p *engine.Packet) {
	p.Sent = s.t.net.Now()
	if s.Holds(p.Seq) && s.At(p.Seq).state == queued {
		r := s.At(p.Seq)
		r.state, r.sent = flying, p.Sent
		s.wakeBy(s.t.lostAt(r))
	}
}
