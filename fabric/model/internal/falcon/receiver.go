package falcon

import (
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
)

// A data packet's Kind is its flow and these flags, Seq its PSN, and Sent its timestamp.
// An ACK's Kind is the flow alone; [receiver.acknowledge] has the rest.
const (
	flowMask = maxFlows - 1
	asksAck  = maxFlows
)

// A receiver is the far half of a connection. It coalesces ACKs by flow, and each tells of all flows' packets.
type receiver struct {
	t        *transport
	sender   *sender // only as the address of its ACKs
	from, to int32
	seen     sack.Window
	highest  int64 // of those
	flows    [maxFlows]unanswered
	timer    *engine.Timer
}

// unanswered is the packets of a flow that await an ACK, with what that reflects of the latest.
type unanswered struct {
	packets       int
	due           engine.Time
	sent, arrived engine.Time
	label         uint32
	hops          uint8
}

// Handle implements engine.Handler, for data. A packet waits in the NIC's buffer if its host is slow.
func (r *receiver) Handle(p *engine.Packet) {
	t, n := r.t, r.t.net
	p.Ack = int64(n.Now() - n.Endpoint.Receive - n.Endpoint.Write) // its timestamp at the port
	switch {
	case t.drain == 1:
		(*taking)(r).Handle(p)
	case r.level() >= levels:
		*t.nicDrops++
		n.Free(p)
	default:
		t.drained[r.to] = max(t.drained[r.to], n.Now()) + fabric.Serialize(int(p.Bytes), t.drain*n.HostGbps())
		n.At(t.drained[r.to], (*taking)(r), p)
	}
}

// level returns how full the NIC's buffer is.
func (r *receiver) level() int {
	t := r.t
	return int(levels * max(0, t.drained[r.to]-t.net.Now()) / fabric.Serialize(t.nicBuffer, t.drain*t.net.HostGbps()))
}

// taking is a receiver as its host takes a packet.
type taking receiver

func (a *taking) Handle(p *engine.Packet) {
	r, t, n := (*receiver)(a), a.t, a.t.net
	if r.highest = max(r.highest, p.Seq); r.seen.Mark(p.Seq) {
		p.Message.Place(int(p.Index))
	} else {
		*t.duplicates++
	}
	id := p.Kind & flowMask
	f := &r.flows[id]
	atOnce := p.Kind&asksAck != 0 || t.ackLate && p.Sent < f.sent
	if f.packets++; f.packets == 1 {
		f.due = n.Now() + t.ackDelay
	}
	f.sent, f.arrived, f.label, f.hops = p.Sent, engine.Time(p.Ack), p.Entropy, p.Hops
	if n.Free(p); atOnce || f.packets >= t.ackEvery {
		r.acknowledge(id)
	} else if !r.timer.IsSet() {
		r.timer.Set(f.due)
	}
}

// flush sends the ACKs that are due.
func (r *receiver) flush() {
	next := engine.Never
	for id := range r.flows {
		switch f := &r.flows[id]; {
		case f.packets == 0:
		case f.due <= r.t.net.Now():
			r.acknowledge(uint8(id))
		default:
			next = min(next, f.due)
		}
	}
	if next != engine.Never {
		r.timer.Set(next)
	}
}

// acknowledge sends an ACK with a flow's label. Ack is the first PSN missing, and the bitmap from there is in Words and, if
// it goes on, Extra. Sent is the reflected timestamp, Seq how long the receiver held it, and Index the hops and the level.
func (r *receiver) acknowledge(id uint8) {
	t, n, f := r.t, r.t.net, &r.flows[id]
	p := n.NewPacket()
	p.Src, p.Dst, p.To, p.Lane, p.Entropy, p.Bytes = r.to, r.from, r.sender, t.acks, f.label, int32(t.ackBytes)
	p.Kind, p.Sent, p.Seq, p.Index = id, f.sent, int64(n.Now()-f.arrived), int32(min(r.level(), levels-1))<<8|int32(f.hops)
	p.Ack, f.packets = r.seen.GapFree(), 0
	word := func(i int64) uint64 { return r.seen.Bitmap(p.Ack + i*sack.Span) }
	p.Words = [2]uint64{word(0), word(1)}
	var rest []uint64
	for i := int64(len(p.Words)); p.Ack+i*sack.Span <= r.highest; i++ {
		rest = append(rest, word(i))
	}
	if rest != nil {
		p.Extra = rest
	}
	n.Hosts[r.to].Uplinks[0].Send(p)
}
