package ddc

import (
	"math"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A kind is what a cell carries.
type kind uint8

const (
	fullCell  kind = iota
	shortCell      // a packet's last, which takes only the time of its own bytes
	request
	repeatedRequest
	grant
	stop // ends at the other end of its link
)

// A cell crosses the fabric.
type cell struct {
	frame *frame // of a full or short cell
	voq   *voq   // of a request or a grant
	count int64  // their bytes, or when a stop ends

	on    int32 // the last link that it took, or withinLeaf
	bytes uint16
	kind  kind
}

const withinLeaf = -1

// leaf returns the number of the one that x is for.
func (x *cell) leaf() int {
	switch {
	case x.frame != nil:
		return x.frame.leaf
	case x.kind == grant:
		return x.voq.from
	}
	return x.voq.to
}

// Switches take cells in on a clock whose period is 1<<tickBits ps, or 4 ns. All cells of one tick cost one event.
const (
	tickBits    = 12
	openBatches = 1 << 12
)

// A batch is the cells that reach any switch in one tick.
type batch struct {
	chassis *chassis
	tick    engine.Time
	cells   []cell
}

// carry has x handled at the first tick after a time.
func (c *chassis) carry(x cell, arrival engine.Time) {
	tick := arrival>>tickBits + 1
	open := &c.batches[tick%openBatches]
	if *open == nil || (*open).tick != tick { // a batch that loses its place here still has its event
		b := take(&c.spareBatches)
		b.chassis, b.tick, b.cells, *open = c, tick, b.cells[:0], b
		c.net.At(tick<<tickBits, b, nil)
	}
	(*open).cells = append((*open).cells, x)
}

// Handle implements engine.Handler.
func (b *batch) Handle(*engine.Packet) {
	c := b.chassis
	for _, x := range b.cells {
		switch {
		case x.kind == stop:
			back := &c.links[c.links[x.on].port.Peer.ID]
			back.free = max(back.free, engine.Time(x.count))
		case x.on == withinLeaf || c.links[x.on].toLeaf:
			c.arrive(x)
		default:
			c.forward(x)
		}
	}
	c.spareBatches = append(c.spareBatches, b)
}

// tell sends a request or a grant from l.
func (l *leaf) tell(k kind, v *voq, count int64) {
	x := cell{kind: k, bytes: uint16(l.control), voq: v, count: count, on: withinLeaf}
	if v.local() {
		l.carry(x, l.net.Now())
	} else {
		l.send(l.routes.Route(l.node, x.leaf()).next(k), x)
	}
}

// send queues x on a link, or loses it if that is nil. A control cell goes at once, and takes its time from the data that come next.
func (c *chassis) send(l *link, x cell) {
	n := c.net
	if l == nil {
		n.Counts.Unroutable++
		x.lose()
		return
	}
	now, o := n.Now(), l.port
	taken := o.WireTime(int(x.bytes))
	l.free = max(l.free, now) + taken
	left := l.free
	if x.frame == nil {
		l.controlFree = max(l.controlFree, now) + taken
		left = l.controlFree
	}
	o.Counts.Packets++
	o.Counts.Bytes += uint64(x.bytes)
	switch x.on = l.id; {
	case o.Speed() == 0:
		o.Counts.Lost++
		x.lose()
	case c.logIntact < 0 && n.Random.Float64() < -math.Expm1(float64(x.bytes)*c.logIntact):
		n.Counts.Damaged++
		x.lose()
	case l.toLeaf && x.frame != nil: // nothing more can befall it
		x.frame.cellEnded(left + l.delay)
	default:
		c.carry(x, left+l.delay)
	}
}

func (x *cell) lose() {
	if x.frame != nil {
		x.frame.cellEnded(engine.Never)
	}
}

// arrive acts on a request or a grant.
func (c *chassis) arrive(x cell) {
	if x.on != withinLeaf {
		c.leaves[x.leaf()].owe(float64(x.bytes))
	}
	if x.kind == grant {
		x.voq.takeGrant(x.count)
	} else {
		x.voq.far.takeRequest(x.count, x.kind == repeatedRequest)
	}
}

// forward is all that an element does. If the cell's queue is deep, the link that it came by is stopped until that will have drained.
func (c *chassis) forward(x cell) {
	in := &c.links[x.on]
	out := c.routes.Route(in.far, x.leaf()).next(x.kind)
	if c.send(out, x); out == nil || x.frame == nil {
		return
	}
	if until := out.free - in.stopAbove; until > max(c.net.Now(), in.stoppedUntil)+in.depth {
		in.stoppedUntil = until
		*c.stops++
		c.send(&c.links[in.port.Peer.ID], cell{kind: stop, bytes: uint16(c.control), count: int64(until)})
	}
}
