package uet

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// These fetch what an event is about to read. They only make a large run faster.

func (d *pdc) touch() uint32 {
	return uint32(d.index) + uint32(len(d.trackers)) + uint32(d.timer.due)
}

func (c *context) touch() uint32 {
	return uint32(c.to) + uint32(c.paths.generation[0]) + uint32(c.window.Bytes()) + uint32(c.paths.wary)
}

// touchSending fetches what a PDC needs to cut a packet, and the tracker of an earlier one.
func (d *pdc) touchSending(psn int64) (sum uint32) {
	if sum = d.context.touch(); d.trackers != nil {
		sum += uint32(d.tracker(psn).index + d.tracker(d.cut).index)
	}
	if len(d.queue) > 0 && d.queue[0] != nil {
		sum++
	}
	return sum
}

// Warm implements engine.Warmer.
func (g *target) Warm(p *engine.Packet, step int) uint32 {
	switch {
	case step == 0:
		return uint32(p.Seq) + uint32(g.index) + uint32(g.arrived.top) + uint32(g.arrived.window.Bitmap(0))
	case step == 1 && p.Message != nil:
		return uint32(g.t.cards[p.Dst].host) + uint32(p.Message.Bytes) + uint32(p.Message.Missing())
	case step == 2 && p.Message != nil:
		return p.Message.Warm(int(p.Index))
	}
	return 0
}

// Warm implements engine.Warmer.
func (i *initiator) Warm(p *engine.Packet, step int) uint32 {
	switch d := (*pdc)(i); {
	case step == 0:
		return uint32(p.Seq) + d.touch()
	case step == 1 && d.trackers != nil:
		return d.touchSending(p.Seq) + uint32(d.tracker(d.head).index)
	case step == 2 && len(d.queue) > 0:
		return uint32(d.context.card.host) + uint32(d.context.card.prefetched) + uint32(d.queue[0].Bytes)
	}
	return 0
}

// Warm implements engine.Warmer.
func (k *card) Warm(_ *engine.Packet, step int) uint32 {
	p := k.fresh.Head()
	switch {
	case p == nil:
		return 0
	case step == 0:
		return uint32(p.Dst) + uint32(p.Seq)
	case step == 1:
		return (*pdc)(p.To.(*target)).touch()
	case step == 2:
		return (*pdc)(p.To.(*target)).touchSending(p.Seq)
	}
	return uint32(p.Message.Bytes)
}
