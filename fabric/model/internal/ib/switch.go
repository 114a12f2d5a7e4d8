package ib

import (
	"math"
	"math/bits"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// Forward implements engine.Forwarder.
func (s *subnet) Forward(at *engine.Node, p *engine.Packet) {
	d := &s.switches[at.ID]
	if p.Lane == s.vl15 {
		d.manage(p)
		return
	}
	if hop, ends := p.To.(*hop); ends {
		hop.Handle(p)
		return
	}
	vl := s.vls[p.Lane]
	var out *engine.Port
	switch e := d.table.lookUp(s.hosts[p.Dst].lid); {
	case e >= firstGroup:
		out = d.leastQueued(&d.table.groups[e-firstGroup], vl)
	case e != noRoute:
		out = portOf(at, int(e))
	}
	if out == nil || s.states[out.ID] != active || s.states[p.In.ID] != active {
		s.net.Discard(p)
		return
	}
	vl.outputs[out.ID].enqueue(out, p)
}

// leastQueued returns the active port of a group for which the fewest whole steps of bytes wait, or nil. Ties fall at random.
func (d *device) leastQueued(group *portSet, vl *virtualLane) *engine.Port {
	var tied [maxPorts]uint8
	count, least := 0, math.MaxInt
	for i, word := range group {
		for ; word != 0; word &= word - 1 {
			number := 64*i + bits.TrailingZeros64(word)
			o := portOf(d.node, number)
			if d.subnet.states[o.ID] != active {
				continue
			}
			queued := (vl.outputs[o.ID].bytes + o.Queued(vl.id)) / d.subnet.step
			if queued < least {
				count, least = 0, queued
			}
			if queued == least {
				tied[count] = uint8(number)
				count++
			}
		}
	}
	if count == 0 {
		return nil
	}
	return portOf(d.node, int(tied[d.subnet.net.Random.IntN(count)]))
}

// An output is the virtual output queues that a switch's inputs keep for one lane of one port.
// Their packets still take room at those inputs, and the port serves them in turn.
type output struct {
	bytes  int
	queues []*voq // by the input's number; each is made when first needed
}

type voq struct {
	engine.Queue
	source engine.Source
}

func (o *output) enqueue(out *engine.Port, p *engine.Packet) {
	lane := p.Lane
	if o.bytes == 0 && out.Head(lane) == nil {
		out.Send(p)
		return
	}
	q := o.queueAt(p.In)
	q.Push(p)
	o.bytes += int(p.Bytes)
	out.Counts.MaxQueue = max(out.Counts.MaxQueue, int32(min(o.bytes+out.Queued(lane), math.MaxInt32)))
	out.Offer(lane, &q.source)
}

func (o *output) queueAt(in *engine.Port) *voq {
	if o.queues == nil {
		o.queues = make([]*voq, portCount(in.Node))
	}
	if o.queues[in.Number] == nil {
		q := &voq{}
		q.source.Next = func() *engine.Packet {
			p := q.Pop()
			if p != nil {
				o.bytes -= int(p.Bytes)
			}
			return p
		}
		o.queues[in.Number] = q
	}
	return o.queues[in.Number]
}
