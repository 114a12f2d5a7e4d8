package rc

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// maxInFlight is half of the 24-bit PSN space. PSNs here count on without wrapping.
const maxInFlight = 1 << 23

// A QP is a queue pair: its sender, with the receiver at the other host.
type QP struct {
	From, To int
	Entropy  uint32 // its UDP source port

	t        *Transport
	outlets  []outlet // by plane
	governor Governor

	parts   []part // that are not wholly acknowledged
	current int    // the index of the one that has next, or of an earlier one
	acked   int64  // all PSNs below it are
	next    int64
	fresh   int64 // the first that was never sent
	end     int64 // the first that is not posted

	timer *engine.Timer
	tries int

	receiver receiver
}

func (t *Transport) newQP(from, to int) *QP {
	q := &QP{From: from, To: to, Entropy: t.net.Random.Uint32(), t: t, outlets: make([]outlet, t.net.Planes)}
	q.receiver.qp, q.timer = q, t.net.NewTimer(q.timeOut)
	for plane := range q.outlets {
		o := &q.outlets[plane]
		o.qp, o.port, o.source.Next = q, t.net.Hosts[from].Uplinks[plane], o.nextPacket
	}
	if t.Govern != nil {
		q.governor = t.Govern(q)
	}
	return q
}

func (q *QP) post(p part) {
	p.psn = q.end
	q.parts, q.end = append(q.parts, p), p.end()
	q.offer()
}

// offer wakes every plane's port. The first varies, so that lone packets do not all take one plane.
func (q *QP) offer() {
	for i := range q.outlets {
		q.outlets[(int64(q.Entropy)+q.next+int64(i))%int64(len(q.outlets))].offer()
	}
}

// An outlet is where one plane's port takes a queue pair's packets.
type outlet struct {
	qp     *QP
	port   *engine.Port
	source engine.Source
	pacer  *engine.Timer // made when first needed
}

func (o *outlet) offer() { o.port.Offer(o.qp.t.Data, &o.source) }

func (o *outlet) nextPacket() *engine.Packet {
	q, n, plane := o.qp, o.qp.t.net, o.port.Number
	if q.next == q.end || q.next-q.acked >= maxInFlight {
		return nil
	}
	if q.governor == nil {
		return q.cut()
	}
	if ready := q.governor.Ready(plane); ready > n.Now() {
		if o.pacer == nil {
			o.pacer = n.NewTimer(o.offer)
		}
		o.pacer.Set(ready)
		return nil
	}
	p := q.cut()
	q.governor.Sent(plane, p)
	return p
}

// cut makes the next packet.
func (q *QP) cut() *engine.Packet {
	t, n := q.t, q.t.net
	for q.next >= q.parts[q.current].end() {
		q.current++
	}
	part := q.parts[q.current]
	index := part.first + int(q.next-part.psn)
	p := n.NewPacket()
	p.Src, p.Dst, p.To, p.Lane, p.Entropy = int32(q.From), int32(q.To), &q.receiver, t.Data, q.Entropy
	p.Message, p.Index, p.Seq, p.Sent, p.Payload = part.Message, int32(index), q.next, n.Now(), int32(part.Payload(index))
	if p.Bytes = p.Payload + int32(t.Overhead); index == part.first {
		p.Bytes += int32(t.FirstExtra)
	}
	if q.next+1 == part.end() {
		p.Kind = lastOfWrite
	}
	if q.next++; q.next > q.fresh {
		q.fresh = q.next
		n.Counts.Packets++
	} else {
		n.Counts.Retransmits++
	}
	if !q.timer.IsSet() {
		q.timer.Set(n.Now() + t.Timeout)
	}
	return p
}

// lastOfWrite is the kind of a data packet that asks for an ACK.
const lastOfWrite uint8 = 1

// The kinds of answer. Each has in Ack the PSN that the receiver expects.
const (
	ack uint8 = iota
	nak
)

// Handle implements engine.Handler, for answers.
func (q *QP) Handle(p *engine.Packet) {
	expected, isNak := p.Ack, p.Kind == nak
	q.t.net.Free(p)
	if expected > q.acked {
		q.advance(expected)
	}
	if isNak && expected == q.acked {
		q.goBack()
	}
}

func (q *QP) advance(to int64) {
	full := q.next-q.acked >= maxInFlight
	q.acked, q.next, q.tries = to, max(q.next, to), 0
	for ; len(q.parts) > 0 && q.parts[0].end() <= to; q.parts = q.parts[1:] {
		w := q.parts[0].write
		if q.current, w.open = max(0, q.current-1), w.open-1; w.open == 0 {
			w.Complete()
		}
	}
	if q.timer.Clear(); q.acked < q.next {
		q.timer.Set(q.t.net.Now() + q.t.Timeout)
	}
	if full {
		q.offer()
	}
}

func (q *QP) goBack() {
	q.next, q.current = q.acked, 0
	q.timer.Clear()
	q.offer()
}

func (q *QP) timeOut() {
	q.t.net.Counts.Timeouts++
	if q.tries++; q.tries > q.t.Retries {
		err := fmt.Errorf("its queue pair timed out %d times in a row", q.tries)
		if q.t.Explain != nil {
			if cause := q.t.Explain(q.From, q.To); cause != nil {
				err = fmt.Errorf("%w: %w", err, cause)
			}
		}
		q.parts[0].Fail(err)
		return
	}
	q.goBack()
}
