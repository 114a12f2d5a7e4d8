package engine

import (
	"math"

	"github.com/uetnic/uetnic/fabric/internal/wiring"
)

// A Port is one end of a link: it sends, and it is where the other end's packets come in.
type Port struct {
	net     *Network
	free    Time    // when the wire is
	perByte float64 // picoseconds, at the present speed
	latency Time

	waking, kicked bool
	atHost, toHost bool
	dead           bool
	sendingLane    LaneID
	sendingBytes   int32 // that its lane still counts
	sendingFrom    *Port // if it holds room there
	served         uint32
	speed          float32 // a fraction; a dead link's ends send at the full rate

	Peer       *Port
	far        *Node // the peer's
	farLatency Time  // that node's, which would cost a miss to read there
	lanes      []lane
	local      Queue
	trimmed    *trimQueue // nil until a trimmed packet comes
	Link       LinkLayer  // nil for none; set it at both ends

	Counts PortCounts
	inline [2]lane

	Node   *Node
	ID     int // its index in [Network.Ports]
	Number int // among its node's ports: downlinks and then uplinks; at a host, its plane
	gbps   float64
}

// PortCounts tell what a port has sent.
type PortCounts struct {
	Packets, Bytes            uint64
	Trims, Drops, Marks, Lost uint32
	MaxQueue                  int32 // bytes in a lane that is not urgent
}

// Gbps returns the link's nominal rate.
func (o *Port) Gbps() float64 { return o.gbps }

// Speed returns the fraction of its rate at which the link runs, or 0 if it is dead.
func (o *Port) Speed() float64 {
	if o.dead {
		return 0
	}
	return float64(o.speed)
}

// Latency returns the link's delay one way.
func (o *Port) Latency() Time { return o.latency }

// ToHost reports whether this is a last hop.
func (o *Port) ToHost() bool { return o.toHost }

// WireTime returns how long so many bytes take to leave at the present speed.
func (o *Port) WireTime(bytes int) Time { return Time(math.Ceil(float64(bytes) * o.perByte)) }

// Queued returns the bytes in a lane, with those of a packet that is still leaving.
func (o *Port) Queued(id LaneID) int {
	bytes := o.lanes[id].bytes
	if o.sendingLane == id && o.net.now >= o.free {
		bytes -= o.sendingBytes
	}
	return int(bytes)
}

// Head returns the first packet that waits in a lane, or nil.
func (o *Port) Head(id LaneID) *Packet { return o.lanes[id].head }

// Send queues p in its lane.
func (o *Port) Send(p *Packet) {
	idle := o.net.now >= o.free && !o.waking
	if o.net.now >= o.free && o.sendingFrom == nil {
		o.finish()
	}
	o.admit(p)
	if idle && !o.waking {
		o.transmit()
	} else {
		o.Kick()
	}
}

// Offer gives a source turns until it has nothing to send. Offering it again meanwhile changes nothing.
func (o *Port) Offer(id LaneID, s *Source) {
	if !s.offered {
		o.lanes[id].offer(s)
		o.Kick()
	}
}

// SendLocal sends p to the other end of the link, where p.To takes it. It waits only for the packet on the wire, as a pause frame does.
func (o *Port) SendLocal(p *Packet) {
	p.Flags |= local
	o.local.Push(p)
	o.Kick()
}

// Interject is SendLocal for an ordered set, which cuts into the packet on the wire. It takes its time from the next.
func (o *Port) Interject(p *Packet) {
	p.Flags |= local
	taken := o.WireTime(int(p.Bytes))
	o.free = max(o.free, o.net.now) + taken
	o.propagate(p, o.net.now+taken)
}

// Kick has the port look for something to send, when the wire is next free.
func (o *Port) Kick() {
	if o.kicked = true; !o.waking {
		o.waking = true
		o.net.At(o.free, (*wakening)(o), nil)
	}
}

type wakening Port

func (w *wakening) Handle(*Packet) {
	if o := (*Port)(w); o.net.now < o.free {
		o.net.At(o.free, w, nil)
	} else {
		o.transmit()
	}
}

// admit puts p in its lane, or trims or drops a packet if that is full.
func (o *Port) admit(p *Packet) {
	if p.Is(Trimmed) && o.holdsBack(p) {
		return
	}
	n := o.net
	l, cfg := &o.lanes[p.Lane], &n.lanes[p.Lane]
	if cfg.Limit == 0 || o.atHost || int(l.bytes) < wiring.Slowed(cfg.Limit, float64(o.speed)) {
		if l.push(p); !cfg.Urgent {
			o.Counts.MaxQueue = max(o.Counts.MaxQueue, l.bytes)
		}
		return
	}
	// Always hitting the newcomer would keep senders in lock-step.
	if last := l.tail; l.head != nil && !cfg.Urgent && n.Random.Uint64()&1 == 0 {
		l.bytes += p.Bytes - last.Bytes
		*p, *last = *last, *p
		last.next = nil
	}
	if cfg.TrimBytes == 0 || p.Payload == 0 {
		o.Drop(p)
		return
	}
	n.Vacate(p)
	p.Bytes, p.Payload, p.Lane = min(p.Bytes, int32(cfg.TrimBytes)), 0, cfg.TrimTo
	if p.Flags |= Trimmed; o.toHost {
		p.Flags |= LastHop
	}
	o.Counts.Trims++
	o.admit(p)
}

// Drop counts p as dropped for lack of room at this port, and frees it.
func (o *Port) Drop(p *Packet) {
	o.Counts.Drops++
	o.net.Free(p)
}

// finish frees the room of the packet that has left.
func (o *Port) finish() {
	bytes, from := o.sendingBytes, o.sendingFrom
	o.lanes[o.sendingLane].bytes -= bytes
	if o.sendingBytes = 0; from != nil {
		o.sendingFrom = nil
		o.net.lanes[o.sendingLane].Flow.Freed(from, o.sendingLane, int(bytes))
	}
}

// transmit starts the next packet, if any may go. The wire is free. A port without a queue costs no event of its own.
func (o *Port) transmit() {
	o.waking = true // what is called from here may send and kick
	o.finish()
	o.kicked = false
	p := o.next()
	if p != nil {
		o.free = max(o.free, o.net.now) + o.WireTime(int(p.Bytes))
		o.propagate(p, o.free)
	}
	if o.waking = false; o.kicked || p != nil && o.hasMore() {
		o.Kick()
	}
}

func (o *Port) hasMore() bool {
	for i := range o.lanes {
		if l := &o.lanes[i]; l.head != nil || l.last != nil {
			return true
		}
	}
	return o.sendingFrom != nil || o.local.head != nil || o.Link != nil || o.trimmed != nil && o.trimmed.head != nil
}

func (o *Port) next() *Packet {
	if p := o.local.Pop(); p != nil {
		return p
	}
	if o.Link != nil {
		if p, hold := o.Link.Next(); p != nil || hold {
			return p
		}
	}
	var id LaneID
	var found bool
	if o.trimmed == nil {
		id, found = o.choose()
	} else {
		id, found = o.chooseWithTrimmed()
	}
	if !found {
		return nil
	}
	l, cfg := &o.lanes[id], &o.net.lanes[id]
	p := l.Pop()
	if o.sendingLane, o.sendingBytes = id, p.Bytes; p.Is(held) {
		o.sendingFrom, p.Flags = p.In, p.Flags&^held
	}
	if !cfg.Urgent {
		o.served = l.served
		l.served += uint32(p.Bytes) << 8 / uint32(cfg.Weight)
	}
	if cfg.Marking.To > 0 && p.Payload > 0 && !p.Is(Marked) && o.congested(&cfg.Marking, int(l.bytes-p.Bytes)) {
		p.Flags |= Marked
		o.Counts.Marks++
	}
	if cfg.Flow != nil {
		cfg.Flow.Sent(o, p)
	}
	if o.Link != nil {
		o.Link.Sent(p)
	}
	return p
}

// choose returns the first urgent lane that can send, or else the one that is furthest behind its share.
func (o *Port) choose() (best LaneID, found bool) {
	var ready uint64
	for _, id := range o.net.order {
		l, cfg := &o.lanes[id], &o.net.lanes[id]
		if int32(l.served-o.served) < 0 {
			l.served = o.served // a lane saves up nothing while it has no packet or may not send
		}
		if l.refill(); l.head == nil || cfg.Flow != nil && !cfg.Flow.Allows(o, l.head) {
			continue
		}
		if cfg.Urgent {
			return id, true
		}
		if ready |= 1 << id; !found || int32(l.served-o.lanes[best].served) < 0 {
			best, found = id, true
		}
	}
	if found && o.net.Arbiter != nil {
		best = o.net.Arbiter.Choose(o, ready)
	}
	return best, found
}

// congested draws whether to mark a packet with so many bytes behind it.
func (o *Port) congested(m *Marking, behind int) bool {
	speed := float64(o.speed)
	over, ramp := float64(behind)-float64(m.From)*speed, float64(m.To-m.From)*speed
	if over <= 0 || o.atHost || o.toHost && m.NotLastHop {
		return false
	}
	return over > ramp || over*m.Most > o.net.Random.Float64()*ramp
}
