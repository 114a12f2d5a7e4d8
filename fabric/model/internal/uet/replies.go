package uet

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
)

// An initiator is a PDC as it takes its target's replies.
type initiator pdc

func (i *initiator) Handle(p *engine.Packet) {
	d := (*pdc)(i)
	switch p.Kind & typeMask {
	case nack:
		d.takeNack(p)
	case grant:
		d.takeGrant(int64(p.Words[countWord]))
	default:
		d.takeAck(p)
	}
	d.t.net.Free(p)
	d.context.proceed(d.t)
}

// answered returns when the packet that p answers left, if it is certain which copy that was, and the round trip if that is fit
// to be a base. Switches pass a short packet on sooner, so if it set the base, full ones would seem to queue.
func (d *pdc) answered(p *engine.Packet, service engine.Time) (sent, trip engine.Time, certain bool) {
	tr := d.tracker(p.Seq)
	if tr.pending || tr.resends != flagIf(has(p, resent), 1) {
		return 0, 0, false
	}
	trip = d.t.net.Now() - tr.sent - service
	if trip < d.t.tuning.Base && tr.message.Payload(int(tr.index)) < engine.MTU {
		trip = 0
	}
	return tr.sent, trip, true
}

func (d *pdc) takeAck(p *engine.Packet) {
	t, c := d.t, d.context
	probed := p.Kind&typeMask == probeAck
	named := !probed && d.isInFlight(p.Seq)
	sent, trip, certain := p.Sent, engine.Time(0), probed
	if named {
		sent, trip, certain = d.answered(p, t.net.Endpoint.Write)
	}
	roomy, bytes := c.isRoomy(t), 0
	if count := p.Words[countWord]; count > d.received && (named || p.Ack >= d.head) {
		bytes, d.received = int(count-d.received), count
		d.setShare(d.unheard-int32(bytes), d.waiting)
	}
	moved := p.Ack > d.head
	if moved {
		d.retire(p.Ack)
	}
	if named || bytes > 0 {
		c.signal(t, nscc.Signal{Kind: nscc.Acked, Marked: has(p, marked), Bytes: bytes, RoundTrip: trip})
	}
	if named || probed {
		d.report(feedback{path: uint16(p.Entropy), marked: has(p, marked), trip: trip})
	}
	if certain {
		d.findLosses(p, sent-t.reorderTime, roomy)
	}
	d.watch(moved || bytes > 0, false)
}

// retire ends the packets before a PSN.
func (d *pdc) retire(covered int64) {
	for ; d.head < covered; d.head++ {
		tr := d.tracker(d.head)
		if d.resume(tr); int(tr.index) == tr.message.Packets()-1 {
			tr.message.Complete()
		}
		tr.message = nil
	}
	if d.head == d.cut {
		d.setShare(0, 0)
		d.t.rings.give(d.trackers)
		d.trackers = nil
	}
	if d.paused = false; d.credit != nil {
		d.credit.speculating = false
	}
	if len(d.queue) > 0 {
		d.context.list(d)
	}
}

// findLosses takes the holes in an ACK's bitmap for lost, if they left by the cutoff. What follows a
// packet sent once was sent after it, so only a resend or a probe can show that it is lost.
func (d *pdc) findLosses(p *engine.Packet, cutoff engine.Time, roomy bool) {
	end := d.cut
	if p.Kind&typeMask == ack && !has(p, resent) {
		end = p.Seq
	}
	for psn := range sack.Ones(^p.Words[bitmapWord], p.Ack/sackAlign*sackAlign, d.head, end) {
		if tr := d.tracker(psn); !tr.pending && !tr.due && tr.sent <= cutoff {
			*d.t.counts.inferred++
			d.miss(tr, nscc.Lost)
			d.recover(psn, roomy)
		}
	}
}

// miss tells the window and the paths of a packet that has vanished.
func (d *pdc) miss(tr *tracker, how nscc.Kind) {
	d.context.signal(d.t, nscc.Signal{Kind: how, Bytes: int(d.nominal(tr))})
	d.report(feedback{path: tr.entropy, lost: true})
}

func (d *pdc) takeNack(p *engine.Packet) {
	if !d.isInFlight(p.Seq) {
		return
	}
	t, tr, atLast := d.t, d.tracker(p.Seq), has(p, lastHop)
	s := nscc.Signal{Kind: nscc.Trimmed, Bytes: int(d.nominal(tr))}
	// A flow that is born into a full queue learns its base from a packet that was trimmed there, which skips the queue.
	if _, trip, _ := d.answered(p, 0); atLast && trip >= t.tuning.Base/4 {
		s.RoundTrip = trip
	}
	if atLast && t.credited {
		s.Kind = nscc.Credited
	}
	// A NACK of the first copy is stale once a second has left.
	if !tr.pending && !tr.due && (has(p, resent) || tr.resends == 0) {
		d.recover(p.Seq, d.context.isRoomy(t))
	}
	d.context.signal(t, s)
	d.report(feedback{path: uint16(p.Entropy), marked: has(p, marked), trimmed: !atLast})
}

// recover resends a lost packet at once, or takes it out of the window to wait for a turn.
func (d *pdc) recover(psn int64, atOnce bool) {
	if atOnce {
		d.resend(psn)
		return
	}
	tr := d.tracker(psn)
	tr.due, d.firstOwed = true, min(d.firstOwed, psn)
	d.owed++
	*d.t.counts.deferred++
	if d.setShare(d.unheard, d.waiting+d.nominal(tr)); d.credit != nil {
		d.credit.speculating, d.credit.untold = false, true
	}
	d.context.list(d)
}

func (d *pdc) resend(psn int64) {
	d.resume(d.tracker(psn))
	d.context.card.read(d, psn, resent|asksAck)
}

// resume returns a packet to the window, if it was waiting for a turn.
func (d *pdc) resume(tr *tracker) {
	if tr.due {
		tr.due = false
		d.owed--
		d.setShare(d.unheard, d.waiting-d.nominal(tr))
	}
}
