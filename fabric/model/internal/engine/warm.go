package engine

import "github.com/uetnic/uetnic/fabric/internal/wiring"

// In a large network nearly all that an event reads is out of the cache, and each pointer leads to the next. So the
// clock first walks those pointers for a batch of events, a step at a time. Their misses then overlap, as no load waits for another.
const (
	leastBatch, mostBatch = 4, 64

	// WarmSteps is how many steps a [Warmer] gets.
	WarmSteps = 4
)

// A Warmer is a packet's Handler, or a Source's Owner, that says what it is about to read.
type Warmer interface {
	// Warm reads a word of each cache line that is so many pointers away, from 0 up, and returns
	// any sum of them. It changes nothing, and must expect other events to come first. A source gets no packet.
	Warm(p *Packet, step int) uint32
}

// A lead is a warmer and its packet.
type lead struct {
	Warmer
	p *Packet
}

// A warming is the scratch space of a batch. Its loops that miss the cache have no branch, which would end the overlap.
type warming struct {
	passes  []*event
	packets []*Packet
	choices []**Port
	ports   []*Port // first those that wake, and then those that a packet enters
	leads   []lead
	sum     uint32 // of no use but to keep the loads from being optimised away
}

// warmUp fetches the memory of the next events.
func (c *Clock) warmUp() {
	c.warm = min(c.fired+mostBatch, len(c.order))
	if c.warm-c.fired < leastBatch {
		return
	}
	w := &c.warming
	w.passes, w.packets, w.choices, w.ports, w.leads = w.passes[:0], w.packets[:0], w.choices[:0], w.ports[:0], w.leads[:0]
	for _, key := range c.order[c.fired:c.warm] {
		e := &c.open[uint32(key)]
		switch to := e.to.(type) {
		case *wakening:
			w.ports = append(w.ports, (*Port)(to))
		case *passage:
			w.passes = append(w.passes, e)
		case *arrival:
			w.choices = append(w.choices, &e.p.In)
		}
	}
	waking := len(w.ports)
	w.route()
	w.queue(waking)
	for step := range WarmSteps {
		for _, l := range w.leads {
			w.sum += l.Warm(l.p, step)
		}
	}
}

// route finds the port that each passing packet will enter. ECMP's choice is a guess at that of any forwarder.
func (w *warming) route() {
	sum := w.sum
	for _, e := range w.passes {
		at := e.to.(*passage)
		sum += uint32(e.p.Dst) + uint32(at.Tier) + uint32(at.salt) + uint32(len(at.Uplinks))
	}
	for _, e := range w.passes {
		if at := (*Node)(e.to.(*passage)); at.Tier >= 0 {
			if choices := at.Toward(int(e.p.Dst)); len(choices) > 0 {
				w.choices = append(w.choices, &choices[wiring.Scale(at.Hash(e.p), len(choices))])
			}
		} else if to, warms := e.p.To.(Warmer); warms {
			w.leads = append(w.leads, lead{to, e.p})
		}
	}
	for _, choice := range w.choices {
		w.ports = append(w.ports, *choice)
	}
	w.sum = sum
}

// queue fetches the ports, and the ends of their queues: the heads at the first so many, and the tails at the others.
func (w *warming) queue(waking int) {
	sum := w.sum
	for _, o := range w.ports {
		sum += o.touch()
	}
	for at, o := range w.ports {
		for i := range o.lanes {
			switch l := &o.lanes[i]; {
			case l.head != nil && at < waking:
				w.packets = append(w.packets, l.head)
			case l.head != nil:
				w.packets = append(w.packets, l.tail)
			case l.last != nil && at < waking && l.last.next.Owner != nil:
				w.leads = append(w.leads, lead{l.last.next.Owner, nil})
			}
		}
	}
	for _, p := range w.packets {
		sum += uint32(p.Dst)
	}
	w.sum = sum
}

// touch reads from each cache line that sending needs.
func (o *Port) touch() uint32 {
	return uint32(o.free) + o.served + uint32(len(o.lanes)) + o.Counts.Trims + uint32(o.inline[0].bytes+o.inline[1].bytes)
}
