package falcon

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/ring"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
)

// A sender is the near half of a connection. Its flows share one PSN space, and one window that is the sum of theirs.
type sender struct {
	t      *transport
	port   *engine.Port
	source engine.Source

	waiting []*engine.Message // that have packets never sent
	index   int               // of the first one's next packet

	ring.Ring[record]
	flying, lost int // records in those states
	flowStore    [maxFlows]flow
	flows        []flow
	nic          nicWindow

	sentAt, heardAt engine.Time // the last packet, and the last news of one
	probed          bool        // in this silence
	pacer, timer    *engine.Timer

	receiver receiver
}

func (t *transport) newSender(from, to int) *sender {
	const longAgo = -mostTime * 1000
	n := t.net
	s := &sender{t: t, port: n.Hosts[from].Uplinks[0], nic: nicWindow{window: t.nicStart}, sentAt: longAgo}
	s.source.Next, s.flows = s.nextPacket, s.flowStore[:t.flows]
	for i := range s.flows {
		s.flows[i] = flow{label: n.Random.Uint32(), window: max(t.leastWindow, t.start/float64(t.flows)), rtt: t.baseRTT, cutAt: longAgo}
	}
	s.pacer, s.timer = n.NewTimer(s.offer), n.NewTimer(s.recover)
	s.receiver = receiver{t: t, sender: s, from: int32(from), to: int32(to), timer: n.NewTimer(s.receiver.flush)}
	return s
}

func (s *sender) post(m *engine.Message) {
	s.waiting = append(s.waiting, m)
	s.offer()
}

func (s *sender) offer() {
	if s.lost > 0 || len(s.waiting) > 0 {
		s.port.Offer(s.t.data, &s.source)
	}
}

// fabricWindow returns the sum of the flows' windows.
func (s *sender) fabricWindow() (sum float64) {
	for i := range s.flows {
		sum += s.flows[i].window
	}
	return sum
}

// rtt returns the longest of the flows' smoothed round trips.
func (s *sender) rtt() (longest engine.Time) {
	for i := range s.flows {
		longest = max(longest, s.flows[i].rtt)
	}
	return longest
}

// nextPacket gives the port the lowest packet that is lost, or else a new one, if the windows and the pace allow.
// The fabric window counts from the first packet that is missing; the NIC window counts those that are.
func (s *sender) nextPacket() *engine.Packet {
	t, n := s.t, s.t.net
	psn, window := s.Next, min(s.fabricWindow(), t.mostWindow, float64(t.span))
	if s.lost > 0 {
		for psn = s.Base; s.At(psn).state != lost; {
			psn++
		}
	} else if len(s.waiting) == 0 || s.flying >= int(s.nic.window) {
		return nil
	}
	if psn >= s.Base+max(1, int64(window)) {
		return nil
	}
	if window < 1 {
		if at := s.sentAt + engine.Time(float64(s.rtt())/window); n.Now() < at {
			s.pacer.Set(at)
			return nil
		}
		*t.paced++
	}
	if psn == s.Next {
		s.number()
	} else {
		s.lost, s.At(psn).resent = s.lost-1, true
		n.Counts.Retransmits++
	}
	r := s.At(psn)
	r.state, r.sent, s.sentAt = flying, n.Now(), n.Now()
	s.flying++

	p := n.NewPacket()
	p.Src, p.Dst, p.To, p.Lane, p.Entropy = s.receiver.from, s.receiver.to, &s.receiver, t.data, s.flows[r.flow].label
	p.Message, p.Index, p.Seq, p.Sent, p.Kind = r.message, r.index, psn, r.sent, r.flow
	p.Payload = int32(r.message.Payload(int(r.index)))
	p.Bytes = p.Payload + overhead
	if min(window, s.nic.window) <= t.askBelow || r.resent && t.ackLate || r.isLast() && t.askLast || n.Random.Float64() < t.askShare {
		p.Kind |= asksAck
	}
	if !s.timer.IsSet() {
		s.timer.Set(min(s.probeAt(), r.sent+s.patience(t.timeoutRTTs, t.timeout)))
	}
	return p
}

// number gives the next packet of the first waiting message its PSN and its flow, in which it stays if it is resent.
func (s *sender) number() {
	m := s.waiting[0]
	id := s.nextFlow()
	s.Push(&s.t.spare, record{message: m, index: int32(s.index), flow: id})
	s.flows[id].unacked++
	if s.index++; s.index == m.Packets() {
		s.waiting[0] = nil
		s.waiting, s.index = s.waiting[1:], 0
	}
	s.t.net.Counts.Packets++
}

func (s *sender) nextFlow() uint8 {
	if s.t.mostOpen {
		return s.mostOpenFlow()
	}
	return s.weightedFlow()
}

// mostOpenFlow returns the flow with the most window left. Equal ones take turns.
func (s *sender) mostOpenFlow() uint8 {
	open := func(id int) float64 { return s.flows[id].window - float64(s.flows[id].unacked) }
	best := int(s.Next) % len(s.flows)
	for id := range s.flows {
		if open(id) > open(best) {
			best = id
		}
	}
	return uint8(best)
}

// weightedFlow is a round robin, weighted by the windows.
func (s *sender) weightedFlow() (best uint8) {
	least, total := s.t.leastShare*s.fabricWindow(), 0.0
	for i := range s.flows {
		total += max(least, s.flows[i].window)
	}
	for i := range s.flows {
		f := &s.flows[i]
		if f.credit += max(least, f.window) / total; f.credit > s.flows[best].credit {
			best = uint8(i)
		}
	}
	s.flows[best].credit--
	return best
}

// Handle implements engine.Handler, for ACKs.
func (s *sender) Handle(p *engine.Packet) {
	t, n, f := s.t, s.t.net, &s.flows[p.Kind]
	for psn := s.Base; psn < p.Ack; psn++ {
		s.arrived(psn)
	}
	rest, _ := p.Extra.([]uint64)
	for i, word := range append(p.Words[:], rest...) {
		for psn := range sack.Ones(word, p.Ack+int64(i)*sack.Span, s.Base, s.Next) {
			s.arrived(psn)
		}
	}
	if f.newest = max(f.newest, p.Sent); f.acked > 0 {
		a := sample{now: n.Now(), rtt: n.Now() - p.Sent, hops: int(p.Index & 0xff), level: int(p.Index >> 8)}
		a.delay = a.rtt - n.Endpoint.Receive - engine.Time(p.Seq)
		if f.adjust(&t.settings, a, s.nic.window) {
			f.label = n.Random.Uint32()
			*t.repaths++
		}
		if s.nic.adjust(&t.settings, a) {
			*t.nicCuts++
		}
	}
	n.Free(p)
	for s.Base < s.Next && s.At(s.Base).state == arrived {
		if r := s.Pop(&t.spare); r.isLast() {
			r.message.Complete()
		}
	}
	s.recover()
}

// arrived notes that the receiver has a packet. If that was resent, it is not known which copy.
func (s *sender) arrived(psn int64) {
	r := s.At(psn)
	switch r.state {
	case arrived:
		return
	case lost:
		s.lost--
	case flying:
		s.flying--
	}
	f := &s.flows[r.flow]
	f.unacked--
	if r.state, f.acked, f.timeouts = arrived, f.acked+1, 0; !r.resent {
		f.newest = max(f.newest, r.sent)
	}
	s.heardAt, s.probed = s.t.net.Now(), false
}
