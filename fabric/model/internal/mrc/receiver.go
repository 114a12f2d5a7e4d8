package mrc

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
)

// A receiver is the far half of a queue pair. It places each packet as it comes.
type receiver struct {
	nic    *nic
	sender *sender // only as the address of its answers
	seen   sack.Window
	asked  int64 // the highest PSN that has asked for a SACK

	// The packets that await a SACK. One bitmap spans them all.
	packets         int
	lowest, highest int64
	echoed          echo
	timer           *engine.Timer
}

// An echo is what an answer reflects of a packet.
type echo struct {
	sent, arrived engine.Time
	entropy       uint32
	ev            ev
	flags         uint8
}

// Handle implements engine.Handler.
func (r *receiver) Handle(p *engine.Packet) {
	n := r.nic.t.net
	e := echo{p.Sent, n.Now(), p.Entropy, evOf(p), flagIf(p.Is(engine.Marked), marked) | flagIf(p.Is(engine.LastHop), lastHop) | p.Kind&short}
	switch {
	case p.Kind == probe:
		r.answer(probed, e, 0, 0)
	case p.Is(engine.Trimmed):
		r.answer(nacked, e, p.Seq, 0)
	default:
		r.take(p, e)
	}
	n.Free(p)
}

// take answers at once a packet that asks, is marked or is a duplicate, or that closes the last hole before one that asked.
func (r *receiver) take(p *engine.Packet, e echo) {
	t, psn := r.nic.t, p.Seq
	if r.packets > 0 && max(r.highest, psn)-min(r.lowest, psn) >= sack.Span {
		r.flush()
	}
	awaited, fresh, asks := r.seen.GapFree() <= r.asked, r.seen.Mark(psn), p.Kind&asksSack != 0
	if fresh {
		p.Message.Place(int(p.Index))
	} else {
		*t.duplicates++
	}
	if asks {
		r.asked = max(r.asked, psn)
	}
	if r.packets++; r.packets == 1 {
		r.lowest, r.highest = psn, psn
	}
	r.lowest, r.highest = min(r.lowest, psn), max(r.highest, psn)
	// Packets take the planes in turn, so if each SACK echoed its last one, a few planes would carry them all and hold up the rest.
	if p.Is(engine.Marked) || t.net.Random.IntN(r.packets) == 0 {
		r.echoed = e
	}
	switch {
	case asks || !fresh || p.Is(engine.Marked) || r.packets >= t.sackEvery || awaited && r.seen.GapFree() > r.asked:
		r.flush()
	case r.packets == 1:
		r.timer.Set(t.net.Now() + t.sackDelay)
	}
}

// flush sends a SACK. Its bitmap reaches as far back as it can, and so repeats what a lost one told.
func (r *receiver) flush() {
	first := max(r.seen.GapFree(), r.highest-sack.Span+1)
	r.answer(sacked, r.echoed, first, r.seen.Bitmap(first))
	r.packets = 0
	r.timer.Clear()
}

// answer goes back with the packet's own EV. The time for which it was held does not count in the round trip.
func (r *receiver) answer(kind uint8, e echo, psn int64, bitmap uint64) {
	k := r.nic
	p := k.newControl(kind|e.flags, r.sender, r.sender.nic.host, e.entropy)
	p.Sent, p.Seq, p.Ack, p.Words[bitmapWord] = e.sent+k.t.net.Now()-e.arrived, psn, r.seen.GapFree(), bitmap
	setEV(p, e.ev)
	k.send(p, k.t.planeOf(e.ev))
}
