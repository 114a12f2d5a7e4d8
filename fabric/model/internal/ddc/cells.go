package ddc

import (
	"math"

	"github.com/uetnic/uetnic/fabric"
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

// A cell crosses the fabric. It costs one event at each element, and none at its ends unless it is a control cell.
type cell struct {
	on    *link // the last that it took
	frame *frame
	bytes int32
	leaf  int32 // its destination
	kind  kind

	voq   *voq  // of a request or a grant
	count int64 // their bytes, or when a stop ends
}

// uplinkCells is how many a leaf queues at one uplink. It matters only that links do not run dry between rounds of spraying.
const uplinkCells = 16

// A link is one direction of a fabric link. Its queue is first in, first out, so it is only the time at which that will be empty.
type link struct {
	chassis *chassis
	port    *engine.Port
	far     *engine.Node
	toLeaf  bool
	delay   engine.Time // with that of the switch at the far end

	free, controlFree engine.Time
	depth             engine.Time // of an uplink's queue

	// These belong to the far end.
	stopAbove    engine.Time // the depth of a queue there that stops this link
	stoppedUntil engine.Time
}

func (l *link) join(c *chassis, o *engine.Port) {
	far := o.Peer.Node
	if far.Tier < 0 || o.Node.Tier < 0 {
		return
	}
	depth := fabric.Serialize(uplinkCells*(c.cell+c.header), o.Gbps())
	*l = link{
		chassis: c, port: o, far: far, toLeaf: far.Tier == 0, delay: o.Latency() + fabric.TimeOf(c.net.Topology.Tiers[far.Tier].SwitchLatency),
		depth: depth, stopAbove: depth + engine.Time(c.elementQueue*float64(2*o.Latency())),
	}
}

// A route is the links toward a leaf, each as often as its weight says.
// Each size of cell goes round by itself, or else the short ones could keep meeting the same links.
type route struct {
	links []*link
	turns [request + 1]int
}

func (c *chassis) newRoute(ports []*engine.Port, weights []float64) *route {
	r, rounds := new(route), 1
	if weights != nil {
		rounds = 16
	}
	for round := range rounds {
		for i, o := range ports {
			if weights == nil || int(float64(round+1)*weights[i]) > int(float64(round)*weights[i]) {
				r.links = append(r.links, &c.links[o.ID])
			}
		}
	}
	if len(r.links) > 0 {
		for i := range r.turns {
			r.turns[i] = c.net.Random.IntN(len(r.links))
		}
	}
	return r
}

// next returns the link whose turn it is, or nil if there is none.
func (r *route) next(k kind) *link {
	if len(r.links) == 0 {
		return nil
	}
	turn := &r.turns[min(k, request)]
	if *turn++; *turn == len(r.links) {
		*turn = 0
	}
	return r.links[*turn]
}

// nextWithRoom passes over full uplinks. If all are full, it returns when one will be half empty.
func (r *route) nextWithRoom(k kind, now engine.Time) (out *link, wake engine.Time) {
	for range r.links {
		l := r.next(k)
		if l.free < now+l.depth {
			return l, 0
		}
		if at := l.free - l.depth/2; wake == 0 || at < wake {
			wake = at
		}
	}
	return nil, wake
}

// tell sends a request or a grant to a leaf, which may be this one.
func (l *leaf) tell(to *leaf, k kind, v *voq, count int64) {
	c := take(&l.spareCells)
	*c = cell{kind: k, bytes: int32(l.control), leaf: int32(to.node.ID), voq: v, count: count}
	if to == l {
		l.net.At(l.net.Now(), c, nil)
	} else {
		l.send(l.routes.Route(l.node, to.node.ID).next(k), c)
	}
}

// send queues x on a link, or loses it if that is nil. A control cell goes at once, and takes its time from the data that come next.
func (c *chassis) send(l *link, x *cell) {
	n := c.net
	if l == nil {
		n.Counts.Unroutable++
		c.end(x, engine.Never)
		return
	}
	now, o := n.Now(), l.port
	taken := o.WireTime(int(x.bytes))
	l.free = max(l.free, now) + taken
	left := l.free
	if x.kind >= request {
		l.controlFree = max(l.controlFree, now) + taken
		left = l.controlFree
	}
	o.Counts.Packets++
	o.Counts.Bytes += uint64(x.bytes)
	switch x.on = l; {
	case o.Speed() == 0:
		o.Counts.Lost++
		c.end(x, engine.Never)
	case c.logIntact < 0 && n.Random.Float64() < -math.Expm1(float64(x.bytes)*c.logIntact):
		n.Counts.Damaged++
		c.end(x, engine.Never)
	case l.toLeaf && x.kind < request: // nothing more can befall it
		c.end(x, left+l.delay)
	default:
		n.At(left+l.delay, x, nil)
	}
}

// end frees a cell that reaches its leaf at some time, or Never.
func (c *chassis) end(x *cell, arrival engine.Time) {
	if c.spareCells = append(c.spareCells, x); x.frame != nil {
		x.frame.cellEnded(arrival)
	}
}

// Handle implements engine.Handler, at the far end of a link.
func (x *cell) Handle(*engine.Packet) {
	in := x.on
	switch {
	case x.kind == stop:
		back := &in.chassis.links[in.port.Peer.ID]
		back.free = max(back.free, engine.Time(x.count))
		in.chassis.end(x, 0)
	case in != nil && !in.toLeaf:
		in.forward(x)
	default:
		x.arrive()
	}
}

// arrive acts on a request or a grant.
func (x *cell) arrive() {
	v, k, count := x.voq, x.kind, x.count
	at := &v.leaf.leaves[x.leaf]
	if x.on != nil {
		at.owe(float64(x.bytes))
	}
	if at.end(x, 0); k == grant {
		v.takeGrant(count)
	} else {
		v.far.takeRequest(count, k == repeatedRequest)
	}
}

// forward is all that an element does. If the cell's queue is deep, its link is stopped until that will have drained.
func (l *link) forward(x *cell) {
	c, isData := l.chassis, x.kind < request
	out := c.routes.Route(l.far, int(x.leaf)).next(x.kind)
	if c.send(out, x); out == nil || !isData {
		return
	}
	if until := out.free - l.stopAbove; until > max(c.net.Now(), l.stoppedUntil)+l.depth {
		l.stoppedUntil = until
		*c.stops++
		s := take(&c.spareCells)
		*s = cell{kind: stop, bytes: int32(c.control), count: int64(until)}
		c.send(&c.links[l.port.Peer.ID], s)
	}
}
