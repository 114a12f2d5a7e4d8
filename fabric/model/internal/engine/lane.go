package engine

import "slices"

// A LaneID numbers a Lane.
type LaneID uint8

// A Lane is a traffic class or a virtual lane: a queue at every port.
// Limits, trimming and marking act at switches only, and shrink with a slowed link.
type Lane struct {
	Name string
	// Urgent lanes go before all others, in the order they were added. The others share the link's bytes by Weight.
	Urgent bool
	Weight int // 0 means 1

	// A queue takes any packet while it holds less than Limit bytes; 0 is no limit. Otherwise that
	// packet or the last one waiting, with equal chance, is dropped, or is trimmed if TrimBytes is set.
	Limit     int
	TrimBytes int    // what is left on the wire
	TrimTo    LaneID // where that goes: an urgent lane; but see trimQueue

	Marking Marking
	Flow    FlowControl // nil for none
}

// Marking gives the chance of an ECN mark as a packet starts to leave, by the bytes behind it in its
// lane: none up to From, rising to Most at To, and 1 beyond. The zero value marks nothing.
type Marking struct {
	From, To   int
	Most       float64
	NotLastHop bool
}

// FlowControl makes a lane lossless, link by link. It keeps its own state, by [Port.ID], and tells the other end by
// [Port.SendLocal] or [Port.Interject]. Hosts never stall, so at a host Freed follows Arrived at once.
type FlowControl interface {
	// Allows reports whether p may start to leave now. After a no, it must [Port.Kick] when that may have changed.
	Allows(out *Port, p *Packet) bool
	// Sent is called as p starts to leave.
	Sent(out *Port, p *Packet)
	// Arrived reports whether there is room for p, which is all in. If not, p is dropped.
	Arrived(in *Port, p *Packet) bool
	// Freed is called once for each packet that had room, when its last byte has left the node or it has ended there.
	Freed(in *Port, lane LaneID, bytes int)
}

// An Arbiter shares each link among the lanes that are not urgent.
type Arbiter interface {
	// Choose returns the lane whose [Port.Head] leaves now. ready has a bit for each that may, and is not 0.
	Choose(out *Port, ready uint64) LaneID
}

// A LinkLayer is one end of a link's own retry protocol, below flow control. It never sees local packets.
type LinkLayer interface {
	// Next is asked whenever the wire is free. It may give a packet to send again, or hold new ones back until it calls [Port.Kick].
	Next() (replay *Packet, hold bool)
	// Sent is called as a new packet starts to leave. It may number p, and keep a [Network.Copy].
	Sent(p *Packet)
	// Arrived reports whether p, which may be Damaged, is to pass. If not, p is freed.
	Arrived(p *Packet) bool
}

// AddLane gives every port another queue. All lanes must be added before any packet is sent.
func (n *Network) AddLane(l Lane) LaneID {
	id := LaneID(len(n.lanes))
	l.Weight = max(l.Weight, 1)
	n.lanes = append(n.lanes, l)
	at := len(n.order)
	for l.Urgent && at > 0 && !n.lanes[n.order[at-1]].Urgent {
		at--
	}
	n.order = slices.Insert(n.order, at, id)
	for i := range n.Ports {
		o := &n.Ports[i]
		o.lanes = append(o.lanes, lane{})
	}
	return id
}

// Lanes returns the lanes by their IDs. Until a packet is sent, the caller may change all but their urgency.
func (n *Network) Lanes() []Lane { return n.lanes }

// A Source makes packets only when a port can take one, as a NIC's connections do.
// The sources of a lane take turns, a packet each. One Source serves one lane of one port.
type Source struct {
	// Next returns a packet to send now, or nil to rest until the next [Port.Offer].
	Next func() *Packet
	// Owner, if set, stands in for Next. That only makes a large run faster.
	Owner interface {
		Next() *Packet
		Warmer
	}

	offered bool
	next    *Source
}

func (s *Source) take() *Packet {
	if s.Owner != nil {
		return s.Owner.Next()
	}
	return s.Next()
}

// A lane is the queue of one Lane at one port.
type lane struct {
	Queue
	last   *Source // of a ring, whose next has the turn
	bytes  int32   // with the packet that is leaving
	served uint32  // bytes over weight, in a count that wraps
}

func (l *lane) push(p *Packet) {
	l.Push(p)
	l.bytes += p.Bytes
}

func (l *lane) offer(s *Source) {
	if s.offered = true; l.last == nil {
		s.next = s
	} else {
		s.next, l.last.next = l.last.next, s
	}
	l.last = s
}

// refill asks the sources in turn until the queue has a packet or none is left.
func (l *lane) refill() {
	for l.head == nil && l.last != nil {
		s := l.last.next
		if l.last.next = s.next; s == l.last {
			l.last = nil
		}
		s.offered = false
		if p := s.take(); p != nil {
			if l.push(p); !s.offered {
				l.offer(s)
			}
		}
	}
}
