package link

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/credit"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

const (
	counterBits = 20
	// A real port repeats its last CF_Update for ever. Here an idle one stops after so many.
	idleRepeats = 8
)

// The kinds of update.
const (
	cfUpdate uint8 = iota // an ordered set, with the credits that the receiver has freed
	ccUpdate              // a frame, with those that the sender has consumed
)

// cbfc is the credits of one virtual channel, on every link.
type cbfc struct {
	credit.Rules
	net                   *engine.Network
	leastApart, mostApart int         // bytes of link time between CF_Updates
	period                engine.Time // between CC_Updates; 0 for none
	ends                  []channel   // by [engine.Port.ID]

	stalls, recovered *uint64
}

// A channel is one end of a link.
type channel struct {
	*cbfc
	port *engine.Port

	tx       credit.Sender
	stalled  bool
	reporter *engine.Timer

	rx         credit.Receiver
	nextUpdate engine.Time
	repeats    int
	updater    *engine.Timer
}

func fitCBFC(n *engine.Network, set param.Scope) error {
	const leastApart, mostApart = 6400, 262144
	c := cbfc{net: n, stalls: n.Counter("cbfc_stalls"), recovered: n.Counter("cbfc_recovered")}
	c.Bits = counterBits
	c.Unit = set.Size("cbfc_credit", 128, 32, 2048, param.Public, "bytes to a credit")
	c.Overhead = set.Size("cbfc_overhead", 0, 0, 255, param.Public, "added to each frame before it is counted")
	c.leastApart = set.Size("cbfc_cf_min", leastApart, 800, mostApart, param.Public, "of link time between CF_Updates, at the least")
	c.mostApart = set.Size("cbfc_cf_max", mostApart, c.leastApart, 1<<20, param.Public, "and at the most")
	c.period = set.Time("cbfc_cc_period", 256*engine.Microsecond, 0, 1000*engine.Millisecond, param.Public, "between CC_Updates; 0 sends none")

	_, loop := longest(n)
	for _, t := range n.Topology.Tiers {
		loop += int(float64(fabric.TimeOf(t.SwitchLatency)) * float64(t.Gbps) / float64(8000*n.Planes))
	}
	most := c.Window() * c.Unit
	usual := min(max(n.DefaultQueues().Trimming, 2*(loop+c.leastApart+2*maxFrame)), most)
	buffer := set.Size("cbfc_buffer", usual, maxFrame, most, param.Assumed, "at each input, for each data class: what a trimming queue holds, or twice the credits' loop")
	if c.Buffer = buffer / c.Unit; c.Buffer < c.Cost(frameBytes(maxFrame)) {
		return fmt.Errorf("link.cbfc_buffer is %d bytes, which holds no full frame in credits of %d", buffer, c.Unit)
	}
	lanes := n.Lanes()
	for i := range lanes {
		if l := &lanes[i]; !l.Urgent {
			l.Limit, l.TrimBytes, l.Flow = 0, 0, c.open()
		}
	}
	return nil
}

// open returns a virtual channel with c's settings.
func (c cbfc) open() *cbfc {
	n := c.net
	c.ends = make([]channel, len(n.Ports))
	for i := range c.ends {
		e := &c.ends[i]
		*e = channel{cbfc: &c, port: &n.Ports[i], tx: c.NewSender()}
		e.reporter, e.updater = n.NewTimer(e.report), n.NewTimer(e.update)
	}
	n.OnChange(func(lower *engine.Port) {
		for _, o := range []*engine.Port{lower, lower.Peer} {
			c.ends[o.ID].oweUpdate()
			c.ends[o.ID].report()
			o.Kick()
		}
	})
	return &c
}

// frameBytes leaves out what takes time on the wire but no room in a buffer.
func frameBytes(onWire int) int {
	const fcs = 4
	return max(1, onWire-fabric.FrameOverhead+fcs)
}

// Allows implements engine.FlowControl. A port that is down throws its frames away, and spends nothing on them.
func (c *cbfc) Allows(out *engine.Port, p *engine.Packet) bool {
	e := &c.ends[out.ID]
	if c.Rules.Allows(&e.tx, frameBytes(int(p.Bytes))) || out.Speed() == 0 {
		return true
	}
	if !e.stalled {
		e.stalled = true
		*c.stalls++
	}
	return false
}

// Sent implements engine.FlowControl.
func (c *cbfc) Sent(out *engine.Port, p *engine.Packet) {
	e := &c.ends[out.ID]
	if e.stalled = false; out.Speed() > 0 {
		if c.Spend(&e.tx, frameBytes(int(p.Bytes))); c.period > 0 && !e.reporter.IsSet() {
			e.reportLater()
		}
	}
}

// Arrived implements engine.FlowControl.
func (c *cbfc) Arrived(in *engine.Port, p *engine.Packet) bool {
	return c.Take(&c.ends[in.ID].rx, frameBytes(int(p.Bytes)))
}

// Freed implements engine.FlowControl.
func (c *cbfc) Freed(in *engine.Port, _ engine.LaneID, bytes int) {
	e := &c.ends[in.ID]
	c.Free(&e.rx, frameBytes(bytes))
	e.oweUpdate()
}

func (e *channel) oweUpdate() {
	if e.repeats = idleRepeats; e.net.Now() >= e.nextUpdate {
		e.update()
	} else {
		e.updater.Set(e.nextUpdate)
	}
}

// update sends a CF_Update. The count freed and the sender's limit differ by the buffer, which both ends know.
func (e *channel) update() {
	now := e.net.Now()
	sendOrderedSet(e.net, e.port, &e.ends[e.port.Peer.ID], cfUpdate, e.Limit(&e.rx))
	e.nextUpdate = now + e.port.WireTime(e.leastApart)
	if e.updater.Clear(); e.repeats > 0 {
		e.repeats--
		e.updater.Set(now + e.port.WireTime(e.mostApart))
	}
}

func (e *channel) reportLater() { e.reporter.Set(e.net.Now() + e.period + e.port.WireTime(2*minFrame)) }

// report sends a CC_Update, unless all credits are back and it could change nothing.
func (e *channel) report() {
	if e.period == 0 || !e.Owed(&e.tx) || e.port.Speed() == 0 {
		return
	}
	e.reportLater()
	r, retries := e.port.Link.(*retrier)
	if retries && r.own.Head() != nil && r.own.Head().To == &e.ends[e.port.Peer.ID] {
		return // the last has yet to leave
	}
	p := e.net.NewPacket()
	p.To, p.Bytes, p.Kind, p.Seq = &e.ends[e.port.Peer.ID], minFrame, ccUpdate, int64(e.tx.Spent)
	if retries {
		r.sendOwn(p) // if it passed frames that await a replay, their credits would come back twice
	} else {
		e.port.SendLocal(p)
	}
}

// Handle implements engine.Handler, for updates.
func (e *channel) Handle(p *engine.Packet) {
	if p.Kind == cfUpdate {
		if e.tx.Limit = p.LinkSeq; e.stalled {
			e.port.Kick()
		}
	} else {
		*e.recovered += uint64((uint32(p.Seq) - e.rx.Seen) % (1 << counterBits))
		e.rx.Seen = uint32(p.Seq)
		e.oweUpdate()
	}
	e.net.Free(p)
}
