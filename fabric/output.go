package fabric

import "github.com/uetnic/uetnic/fabric/internal/wiring"

// An output is the sending half of a port of a Clos switch: a queue for data, and one that goes first.
type output struct {
	from, to *node    // to is nil on the last hop
	station  *Channel // on the last hop, once a station is attached
	cable    *cable

	data, urgent fifo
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
	switch {
	case !p.urgent && o.data.bytes < limit:
		o.data.push(p)
	case (p.urgent || o.overflow(p)) && o.urgent.bytes < 2*limit:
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

// overflow leaves in p the victim of a full data queue, and reports whether it could be trimmed. The victim is
// p's own frame or, as often, the last one waiting, which keeps senders from falling into lock-step.
func (o *output) overflow(p *packet) (trimmed bool) {
	c := o.from.clos
	if last := o.data.tail; o.data.head != nil && c.random.Uint64()&1 == 0 {
		o.data.bytes += len(p.Bytes) - len(last.Bytes)
		p.contents, last.contents = last.contents, p.contents
	}
	classes := c.cfg.Classes
	if o.to == nil {
		classes.Trimmed = classes.TrimmedLastHop
	}
	p.urgent = !c.cfg.NoTrim && p.trim(classes)
	count(&o.counts.Trims, p.urgent)
	return p.urgent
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
	if !o.waking && (o.data.head != nil || o.urgent.head != nil) {
		o.waking = true
		o.from.clos.net.At(o.free, o)
	}
}

// Fire implements Event: the wire is free, and the next frame starts to leave.
func (o *output) Fire() {
	o.waking = false
	o.finish()
	q := &o.urgent
	if q.head == nil {
		q = &o.data
	}
	p := q.head
	if p == nil {
		return
	}
	c := o.from.clos
	now, wireBytes := c.net.Now(), len(p.Bytes)+FrameOverhead
	speed := o.cable.paceAt(now)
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
