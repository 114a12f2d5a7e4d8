package ddc

import (
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A link is one direction of a fabric link. Its queue is first in, first out, so it is only the time at which that will be empty.
type link struct {
	port   *engine.Port
	far    *engine.Node
	id     int32
	toLeaf bool
	delay  engine.Time // with that of the switch at the far end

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
	depth := fabric.Serialize(c.uplinkCells*(c.cell+c.header), o.Gbps())
	*l = link{
		id: int32(o.ID), port: o, far: far, toLeaf: far.Tier == 0, delay: o.Latency() + fabric.TimeOf(c.net.Topology.Tiers[far.Tier].SwitchLatency),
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
