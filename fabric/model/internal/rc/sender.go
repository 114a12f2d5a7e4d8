package rc

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// maxInFlight is half of the 24-bit PSN space. PSNs here count on without wrapping.
const maxInFlight = 1 << 23

// A QP is a queue pair: its sender, with the receiver at the other host.
type QP struct {
	From, To int
	Entropy  uint32 // its UDP source port

	t        *Transport
	port     *engine.Port
	source   engine.Source
	governor Governor

	parts   []part // that are not wholly acknowledged
	current int    // the index of the one that has next, or of an earlier one
	acked   int64  // all PSNs below it are
	next    int64
	fresh   int64 // the first that was never sent
	end     int64 // the first that is not posted

	earliest     engine.Time // for the next packet
	pacer, timer *engine.Timer
	tries        int

	receiver receiver
}

func (t *Transport) newQP(from, to int) *QP {
	q := &QP{From: from, To: to, Entropy: t.net.Random.Uint32(), t: t, port: t.net.Hosts[from].Uplinks[0]}
	q.source.Next, q.receiver.qp = q.nextPacket, q
	q.pacer, q.timer = t.net.NewTimer(q.offer), t.net.NewTimer(q.timeOut)
	if t.Govern != nil {
		q.governor = t.Govern(q)
	}
	return q
}

// Busy reports whether q has anything unacknowledged or unsent.
func (q *QP) Busy() bool { return q.acked < q.end }

func (q *QP) post(p part) {
	p.psn = q.end
	q.parts, q.end = append(q.parts, p), p.end()
	q.offer()
}

func (q *QP) offer() { q.port.Offer(q.t.Data, &q.source) }

func (q *QP) nextPacket() *engine.Packet {
	t, n := q.t, q.t.net
	if q.next == q.end || q.next-q.acked >= maxInFlight {
		return nil
	}
	if n.Now() < q.earliest {
		q.pacer.Set(q.earliest)
		return nil
	}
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
	if q.next++; q.next > q.fresh {
		q.fresh = q.next
		n.Counts.Packets++
	} else {
		n.Counts.Retransmits++
	}
	if !q.timer.IsSet() {
		q.timer.Set(n.Now() + t.Timeout)
	}
	if q.governor != nil {
		q.earliest = n.Now() + fabric.Serialize(int(p.Bytes), q.governor.Sent(p))
	}
	return p
}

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
		q.parts[0].Fail(fmt.Errorf("its queue pair timed out %d times in a row", q.tries))
		return
	}
	q.goBack()
}
