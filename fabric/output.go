package fabric

import "github.com/uetnic/uetnic/fabric/internal/wiring"

// An output is the sending half of a port of a Clos switch: a queue for data, and one that goes first.
// Trimmed frames go with control until they are beyond their share of the link, and then wait in a third.
type output struct {
	from, to *node    // to is nil on the last hop
	station  *Channel // on the last hop, once a station is attached
	cable    *cable

	data, urgent, trimmed fifo
	share                 wiring.TrimShare

	sending      *fifo // the queue that still counts the frame on the wire
	sendingBytes int
	free         Time // when that frame ends
	waking       bool // it is scheduled to fire then

	counts PortCounts
	trace  trace
}

type fifo struct {
	head, tail *packet
	bytes      int
}

func (q *fifo) push(p *packet) {
	if p.next = nil; q.head == nil {
		q.head = p
	} else {
		q.tail.next = p
	}
	q.tail = p
	q.bytes += len(p.Bytes)
}

// accept queues p. A queue takes any frame while it holds less than its limit.
func (o *output) accept(p *packet) {
	c := o.from.clos
	now := c.net.Now()
	if now >= o.free {
		o.finish()
	}
	limit := wiring.Slowed(c.cfg.QueueBytes, o.cable.paceAt(now))
	full := o.data.bytes >= limit
	if !p.urgent && full {
		o.overflow(p)
	}
	switch held := p.trimmed && (o.trimmed.head != nil || o.share.IsSpent(2*limit)); {
	case !p.urgent && !full:
		o.data.push(p)
	case held && o.trimmed.bytes < 2*limit:
		o.trimmed.push(p)
	case p.urgent && !held && o.urgent.bytes < 2*limit:
		o.urgent.push(p)
	default:
		o.counts.Drops++
		c.release(p)
	}
	if now >= o.free && !o.waking {
		o.Fire()
		return
	}
	o.observe(0)
	o.wake()
}

// overflow leaves in p the victim of a full data queue, trimmed if it can be. The victim is
// p's own frame or, as often, the last one waiting, which keeps senders from falling into lock-step.
func (o *output) overflow(p *packet) {
	c := o.from.clos
	if last := o.data.tail; o.data.head != nil && c.random.Uint64()&1 == 0 {
		o.data.bytes += len(p.Bytes) - len(last.Bytes)
		p.contents, last.contents = last.contents, p.contents
	}
	classes := c.cfg.Classes
	if o.to == nil {
		classes.Trimmed = classes.TrimmedLastHop
	}
	p.trimmed = !c.cfg.NoTrim && p.trim(classes)
	p.urgent = p.trimmed
	count(&o.counts.Trims, p.trimmed)
}

// finish frees the room of the frame that has left.
func (o *output) finish() {
	if o.sending != nil {
		o.sending.bytes -= o.sendingBytes
		o.sending = nil
	}
}

// wake has o fire when the wire is free, if anything waits. An output without a queue thus costs no event.
func (o *output) wake() {
	if !o.waking && (o.data.head != nil || o.urgent.head != nil || o.trimmed.head != nil) {
		o.waking = true
		o.from.clos.net.At(o.free, o)
	}
}

// Fire implements Event: the wire is free, and the next frame starts to leave.
func (o *output) Fire() {
	o.waking = false
	o.finish()
	c := o.from.clos
	now := c.net.Now()
	speed := o.cable.paceAt(now)
	q := o.choose(2 * wiring.Slowed(c.cfg.QueueBytes, speed))
	p := q.head
	if p == nil {
		return
	}
	wireBytes := len(p.Bytes) + FrameOverhead
	q.head, o.sending, o.sendingBytes = p.next, q, len(p.Bytes)
	o.free = now + Serialize(wireBytes, o.cable.gbps*speed)
	if !p.urgent && o.congested(q.bytes-len(p.Bytes), speed) && p.mark() {
		o.counts.Marks++
	}
	o.counts.Frames++
	o.counts.Bytes += uint64(wireBytes)
	o.observe(wireBytes)
	o.wake()

	switch stored := o.free + o.cable.latency; {
	case o.cable.deadWithin(now, stored):
		o.counts.Lost++
	case o.to != nil:
		p.sendTo(o.to, stored)
		return
	default:
		// A station receives at the full rate. On a slowed link the frame starts late, so as to end on time.
		o.station.Send(o.free-Serialize(wireBytes, o.cable.gbps), p.Bytes)
	}
	c.release(p)
}

// choose returns the queue whose turn it is, and counts its first frame in the share of trimmed ones.
func (o *output) choose(burst int) *fifo {
	q := &o.data
	switch {
	case o.urgent.head != nil:
		q = &o.urgent
	case o.trimmed.head != nil && (q.head == nil || !o.share.IsSpent(burst)):
		q = &o.trimmed
	}
	switch p := q.head; {
	case p == nil:
	case p.trimmed:
		o.share.SentTrimmed(len(p.Bytes)+FrameOverhead, burst)
	case !p.urgent:
		o.share.SentData(len(p.Bytes) + FrameOverhead)
	}
	return q
}

// congested draws whether to mark a frame with so much data behind it.
func (o *output) congested(behind int, speed float64) bool {
	c := o.from.clos
	over := float64(behind) - float64(c.cfg.MarkFrom)*speed
	if over <= 0 || o.to == nil && c.cfg.NoLastHopECN {
		return false
	}
	return over > c.random.Float64()*float64(c.cfg.MarkTo-c.cfg.MarkFrom)*speed
}

// observe records the queue as it stands until the wire is free, and the bytes that start to leave now.
func (o *output) observe(wireBytes int) {
	o.counts.MaxQueue = max(o.counts.MaxQueue, o.data.bytes)
	if c := o.from.clos; o.trace.period > 0 {
		o.trace.record(max(0, c.net.Now()-c.start), max(0, o.free-c.start), o.data.bytes, wireBytes, c.samples)
	}
}
