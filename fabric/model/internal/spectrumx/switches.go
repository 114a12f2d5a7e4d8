package spectrumx

import (
	"math"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/weights"
)

// switches route each packet to one of the shortest queues that lead to its host.
type switches struct {
	net    *engine.Network
	data   engine.LaneID
	local  *engine.View
	remote *weights.Table[route]

	step      int
	period    engine.Time
	countSent bool
	burst     float64
	samples   []sample // by port

	shortest []int // scratch
}

// A sample is the depth of a queue as routing knows it.
type sample struct {
	until engine.Time
	bytes int
}

// A route is the ports toward a leaf. One with less than the greatest weight may take only its share of the packets.
type route struct {
	ports           []*engine.Port
	shares, credits []float64 // in packets; nil if the weights are equal
}

func newSwitches(n *engine.Network, set param.Scope, local *engine.View) *switches {
	return &switches{
		net: n, local: local, samples: make([]sample, len(n.Ports)),
		step:      set.Size("depth_step", 4<<10, 1, 1<<30, param.Assumed, "in which routing sees the depth of a queue"),
		period:    set.Time("sample", 250*engine.Nanosecond, engine.Nanosecond, engine.Millisecond, param.Assumed, "between samples of that depth"),
		countSent: set.Bool("count_sent", true, param.Assumed, "whether routing adds to a sample what it has since sent there"),
		burst:     set.Float("weight_burst", 4, 2, 1000, param.Assumed, "the packets that a port with a lesser weight may save up"),
		remote: weights.New(n, set.Time("remote_failover", 10*engine.Millisecond, 0, 10000*engine.Millisecond, param.Assumed,
			"until the weights of all switches follow a link's change"), newRoute),
	}
}

func newRoute(ports []*engine.Port, weights []float64) *route {
	r := &route{ports: ports}
	var total float64
	for _, w := range weights {
		total += w
	}
	for _, w := range weights {
		share := 1.0
		if w < 1 {
			share = w / total
		}
		r.shares, r.credits = append(r.shares, share), append(r.credits, 0)
	}
	return r
}

// Forward implements engine.Forwarder.
func (s *switches) Forward(at *engine.Node, p *engine.Packet) {
	host := int(p.Dst)
	if at.Tier == 0 && at.Above(host) {
		at.Toward(host)[0].Send(p)
		return
	}
	r := s.remote.Route(at, s.remote.Leaf(host))
	for i, share := range r.shares {
		r.credits[i] = min(s.burst, r.credits[i]+share)
	}
	i, found := s.choose(r.ports, r.credits)
	if !found {
		i, found = s.choose(r.ports, nil)
	}
	if !found {
		s.net.Discard(p)
		return
	}
	if r.credits != nil {
		r.credits[i] = max(0, r.credits[i]-1)
	}
	if s.countSent && p.Lane == s.data {
		s.samples[r.ports[i].ID].bytes += int(p.Bytes)
	}
	r.ports[i].Send(p)
}

// choose draws one of the live ports with the shortest queue. If there are credits, it must have one.
func (s *switches) choose(ports []*engine.Port, credits []float64) (index int, found bool) {
	least, shortest := math.MaxInt, s.shortest[:0]
	for i, o := range ports {
		if s.local.Speed(o) == 0 || credits != nil && credits[i] < 1 {
			continue
		}
		switch depth := s.depth(o); {
		case depth < least:
			least, shortest = depth, append(shortest[:0], i)
		case depth == least:
			shortest = append(shortest, i)
		}
	}
	if s.shortest = shortest; len(shortest) == 0 {
		return 0, false
	}
	return shortest[s.net.Random.IntN(len(shortest))], true
}

// depth takes each period's sample when it is first needed. Nothing has joined the queue since the period began.
func (s *switches) depth(o *engine.Port) int {
	now, last := s.net.Now(), &s.samples[o.ID]
	if now >= last.until {
		*last = sample{now - now%s.period + s.period, o.Queued(s.data)}
	}
	return int(uint32(last.bytes) / uint32(s.step))
}
