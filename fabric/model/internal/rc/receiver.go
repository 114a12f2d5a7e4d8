package rc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A receiver is the far half of a queue pair.
type receiver struct {
	qp       *QP
	port     *engine.Port // that the last packet came by
	expected int64
	silent   bool // it has sent its one NAK for this gap

	// These serve [Options.AckEvery].
	answered int64 // what it expected at its last answer
	asked    int64 // the end of the latest write whose last packet has come
	delay    *engine.Timer

	// These serve [Options.Gap].
	early psnSet // beyond expected, and placed
	gap   *engine.Timer
}

// Handle implements engine.Handler, for data.
func (r *receiver) Handle(p *engine.Packet) {
	q := r.qp
	if r.port = p.In; q.governor != nil {
		q.governor.Arrived(p)
	}
	if p.Kind == lastOfWrite {
		r.asked = max(r.asked, p.Seq+1)
	}
	switch {
	case p.Seq < r.expected:
		r.answer(ack)
	case p.Seq == r.expected:
		p.Message.Place(int(p.Index))
		r.advance()
		r.acknowledge()
	case q.t.Gap > 0:
		r.placeEarly(p)
	case !r.silent:
		r.silent = true
		r.answer(nak)
	}
	q.t.net.Free(p)
}

func (r *receiver) advance() {
	r.expected, r.silent = r.expected+1, false
	if r.early.count == 0 {
		return
	}
	for r.early.remove(r.expected) {
		r.expected++
	}
	if r.gap.Clear(); r.early.count > 0 {
		r.gap.Set(r.qp.t.net.Now() + r.qp.t.Gap)
	}
}

// acknowledge answers an advance, now or after the delay.
func (r *receiver) acknowledge() {
	t := r.qp.t
	if r.expected-r.answered >= int64(t.AckEvery) || r.asked > r.answered {
		r.answer(ack)
		return
	}
	if r.delay == nil {
		r.delay = t.net.NewTimer(func() { r.answer(ack) })
	}
	if !r.delay.IsSet() {
		r.delay.Set(t.net.Now() + t.AckDelay)
	}
}

func (r *receiver) placeEarly(p *engine.Packet) {
	n := r.qp.t.net
	if r.gap == nil {
		r.gap = n.NewTimer(func() { r.answer(nak) })
	}
	if !r.early.add(r.expected, p.Seq) {
		return
	}
	if r.early.count == 1 {
		r.gap.Set(n.Now() + r.qp.t.Gap)
	}
	p.Message.Place(int(p.Index))
	*r.qp.t.reordered++
}

func (r *receiver) answer(kind uint8) {
	q := r.qp
	if r.answered = r.expected; r.delay != nil {
		r.delay.Clear()
	}
	p := q.t.net.NewPacket()
	p.Src, p.Dst, p.To, p.Lane, p.Entropy = int32(q.To), int32(q.From), q, q.t.Acks, q.Entropy
	p.Bytes, p.Kind, p.Ack = int32(q.t.AckBytes), kind, r.expected
	if kind == nak {
		*q.t.naks++
	}
	r.port.Send(p)
}
