package ib

import (
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/credit"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

const (
	blockBytes  = 64
	counterBits = 12
	updateBytes = 6
	// refreshBytes is the longest time between two updates: 65,536 symbols on each of a link's four wires.
	refreshBytes = 4 << 16
)

func readCredits(n *engine.Network, set param.Scope) credit.Rules {
	const maxBlock = 4096
	r := credit.Rules{Bits: counterBits, Unit: blockBytes}
	for _, t := range n.Topology.Tiers {
		// A credit is away for two crossings, while its packet comes in and goes out, and while its update waits for another.
		loop := bytesIn(fabric.TimeOf(2*t.Latency+t.SwitchLatency), float64(t.Gbps)) + 4*maxPacket
		for r.Unit < maxBlock && r.Unit*r.Window() < loop {
			r.Unit *= 2
		}
	}
	source := param.Recalled
	if r.Unit > blockBytes {
		source = param.Assumed
	}
	r.Unit = set.Size("block", r.Unit, blockBytes, maxBlock, source, "bytes to a credit: 64, doubled (an assumption) until 2,048 of them cover a link's loop")
	const leastBuffer = 2 * maxBlock // holds a full packet in blocks of any size
	r.Buffer = set.Size("buffer", r.Unit*r.Window(), leastBuffer, 16<<20, param.Assumed, "at each input, for each virtual lane") / r.Unit
	return r
}

func bytesIn(t engine.Time, gbps float64) int { return int(float64(t) * gbps / 8000) }

// credits are the flow control of one virtual lane, on every link.
type credits struct {
	credit.Rules
	net   *engine.Network
	lane  engine.LaneID
	ends  []creditEnd // by [engine.Port.ID]
	leaky bool        // links can lose packets and updates

	stalls, repairs *uint64
}

type creditEnd struct {
	tx         credit.Sender
	rx         credit.Receiver
	advertised uint32
	stalled    bool
	polling    bool
}

// The kinds of update. Real ports repeat theirs for ever. Here only a port that is owed credits
// does, with a poll that stands for the next update of both ends, so that an idle link is silent.
const (
	update uint8 = iota
	poll
)

func newCredits(n *engine.Network, r credit.Rules) *credits {
	c := &credits{
		Rules: r, net: n, ends: make([]creditEnd, len(n.Ports)), leaky: n.BitErrors > 0 || outages(n) > 0,
		stalls: n.Counter("credit_stalls"), repairs: n.Counter("credit_repairs"),
	}
	for i := range c.ends {
		c.ends[i].tx = r.NewSender()
		c.ends[i].advertised = c.ends[i].tx.Limit
	}
	n.OnChange(func(lower *engine.Port) {
		for _, o := range []*engine.Port{lower, lower.Peer} {
			o.Kick()
			c.watch(o)
		}
	})
	return c
}

// Allows implements engine.FlowControl. A port that is down throws its packets away, and spends nothing on them.
func (c *credits) Allows(out *engine.Port, p *engine.Packet) bool {
	e := &c.ends[out.ID]
	if c.Rules.Allows(&e.tx, int(p.Bytes)) || out.Speed() == 0 {
		return true
	}
	if !e.stalled {
		e.stalled = true
		*c.stalls++
	}
	return false
}

// Sent implements engine.FlowControl.
func (c *credits) Sent(out *engine.Port, p *engine.Packet) {
	e := &c.ends[out.ID]
	if e.stalled = false; out.Speed() > 0 {
		c.Spend(&e.tx, int(p.Bytes))
		c.watch(out)
	}
}

// Arrived implements engine.FlowControl.
func (c *credits) Arrived(in *engine.Port, p *engine.Packet) bool {
	fits := c.Take(&c.ends[in.ID].rx, int(p.Bytes))
	c.advertise(in) // a buffer beyond the window has more to give at once
	return fits
}

// Freed implements engine.FlowControl.
func (c *credits) Freed(in *engine.Port, _ engine.LaneID, bytes int) {
	c.Free(&c.ends[in.ID].rx, bytes)
	c.advertise(in)
}

func (c *credits) advertise(o *engine.Port) {
	if e := &c.ends[o.ID]; c.Limit(&e.rx) != e.advertised {
		c.send(o, update)
	}
}

func (c *credits) send(o *engine.Port, kind uint8) {
	e := &c.ends[o.ID]
	if e.advertised = c.Limit(&e.rx); o.Speed() > 0 {
		p := c.net.NewPacket()
		p.To, p.Bytes, p.Kind, p.Seq, p.Ack = c, updateBytes, kind, int64(e.tx.Spent), int64(e.advertised)
		o.SendLocal(p)
	}
}

// Handle implements engine.Handler, for updates.
func (c *credits) Handle(p *engine.Packet) {
	o, polled := p.In, p.Kind == poll
	e := &c.ends[o.ID]
	if e.rx.Seen != uint32(p.Seq) {
		*c.repairs++
	}
	e.rx.Seen, e.tx.Limit = uint32(p.Seq), uint32(p.Ack)
	if c.net.Free(p); polled {
		c.send(o, update)
	}
	if c.advertise(o); e.stalled {
		o.Kick()
	}
}

// watch has a port poll for as long as it is owed credits.
func (c *credits) watch(o *engine.Port) {
	if e := &c.ends[o.ID]; c.leaky && !e.polling && c.Owed(&e.tx) && o.Speed() > 0 {
		e.polling = true
		reminder := c.net.NewPacket()
		reminder.In = o
		c.net.At(c.net.Now()+o.WireTime(refreshBytes), (*polling)(c), reminder)
	}
}

type polling credits

func (h *polling) Handle(reminder *engine.Packet) {
	c, o := (*credits)(h), reminder.In
	c.net.Free(reminder)
	e := &c.ends[o.ID]
	if e.polling = false; c.Owed(&e.tx) {
		c.send(o, poll)
		c.watch(o)
	}
}
