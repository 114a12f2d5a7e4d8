package uet

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
)

const (
	receivedUnit = 256  // an ACK's count of bytes is rounded up to this
	leastUnacked = 1024 // what a packet counts for toward the next ACK
)

// arrivals are what a PDC's target knows of its packets.
type arrivals struct {
	bytes   uint64 // nominal
	top     int64  // the PSN after the highest so far
	unacked int32
	asked   bool // the highest asked for an ACK
	window  sack.Window
}

// A target is a PDC as it takes its initiator's packets.
type target pdc

func (g *target) Handle(p *engine.Packet) {
	d := (*pdc)(g)
	t, k, kind := d.t, &d.t.cards[p.Dst], p.Kind&typeMask
	echo := p.Kind&resent | flagIf(p.Is(engine.Marked), marked)
	if p.Is(engine.Trimmed) {
		k.sendShort(p, (*initiator)(d), p.Src, nack|echo|flagIf(p.Is(engine.LastHop), lastHop), t.shortWireBytes)
		return
	}
	if d.credit != nil && kind != probe {
		k.granter.demand(d, int64(p.Words[countWord]), kind == creditRequest, has(p, asksAck))
	}
	switch {
	case kind == probe:
		d.acknowledge(k, p, probeAck, t.bareAckBytes)
	case kind == request && d.admit(p):
		d.acknowledge(k, p, ack|echo, t.fullAckBytes)
	default:
		t.net.Free(p)
	}
}

// admit places a request unless it is a duplicate, and reports whether it gets an ACK. A packet
// that asked for one may have overtaken others, so while it is the highest, each late arrival gets one too.
func (d *pdc) admit(p *engine.Packet) bool {
	a := &d.arrived
	if !a.window.Mark(p.Seq) {
		return true
	}
	p.Message.Place(int(p.Index))
	nominal := p.Payload + int32(d.t.nominalOverhead)
	a.bytes, a.unacked = a.bytes+uint64(nominal), a.unacked+max(nominal, leastUnacked)
	if p.Seq >= a.top {
		a.top, a.asked = p.Seq+1, has(p, asksAck)
	}
	return a.asked || has(p, asksAck) || p.Is(engine.Marked) || int(a.unacked) >= d.t.ackEvery
}

// acknowledge turns p into its ACK, which keeps its entropy value.
func (d *pdc) acknowledge(k *card, p *engine.Packet, kind uint8, bytes int) {
	a := &d.arrived
	p.Ack, a.unacked = a.window.GapFree(), 0
	p.Words[bitmapWord] = a.window.Bitmap(p.Ack / sackAlign * sackAlign)
	p.Words[countWord] = (a.bytes + receivedUnit - 1) / receivedUnit * receivedUnit
	k.sendShort(p, (*initiator)(d), p.Src, kind, bytes)
}
