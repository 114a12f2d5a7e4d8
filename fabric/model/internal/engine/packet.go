package engine

// MTU is the payload of a full packet, in every fabric.
const MTU = 4096

// Flags are what the network has done to a packet.
type Flags uint8

// The flags.
const (
	Marked  Flags = 1 << iota // congestion experienced
	Trimmed                   // it has lost its payload at a full queue
	LastHop                   // and that queue led to a host
	Damaged                   // it has a bit error; only a LinkLayer sees such packets
	local                     // it ends at the other end of its link
	held                      // it takes room that its lane's FlowControl counts
)

// A Packet has a size, and no bytes. Its first cache line is all that a switch needs.
type Packet struct {
	next *Packet
	In   *Port   // the port by which it came to the node where it is; nil at its sender
	To   Handler // takes it at Dst, and must then free or reuse it

	Src, Dst int32  // hosts
	Bytes    int32  // on the wire, with all headers, preamble and gap
	Payload  int32  // of those; it is 0 in a control packet, which is neither marked nor trimmed
	Entropy  uint32 // what ECMP hashes, with the hosts
	Lane     LaneID
	Hops     uint8 // switches passed
	Flags    Flags
	Kind     uint8  // the transport's own
	LinkSeq  uint32 // the LinkLayer's own

	// The rest is the transport's own.
	Index    int32 // in its message
	Message  *Message
	Seq, Ack int64
	Sent     Time
	Words    [2]uint64
	Extra    any
}

// Is reports whether p has a flag.
func (p *Packet) Is(f Flags) bool { return p.Flags&f != 0 }

// NewPacket returns a zero packet.
func (n *Network) NewPacket() *Packet {
	if n.spare == nil {
		fresh := slab[Packet](&n.packets)
		for i := range fresh {
			fresh[i].next, n.spare = n.spare, &fresh[i]
		}
	}
	p := n.spare
	n.spare, *p = p.next, Packet{}
	return p
}

// Copy returns another packet like p, which takes no room in any buffer.
func (n *Network) Copy(p *Packet) *Packet {
	c := n.NewPacket()
	*c = *p
	c.next, c.Flags = nil, p.Flags&^held
	return c
}

// Free ends a packet's life, and gives back the room that it took at a switch.
func (n *Network) Free(p *Packet) {
	n.Vacate(p)
	p.next, n.spare = n.spare, p
}

// Vacate gives back the room that p took when it came to a switch, as when that moves it to a buffer of another kind.
func (n *Network) Vacate(p *Packet) {
	if p.Is(held) {
		p.Flags &^= held
		n.lanes[p.Lane].Flow.Freed(p.In, p.Lane, int(p.Bytes))
	}
}

// A Queue is packets in the order they came. A packet is in one at a time. The zero value is empty.
type Queue struct{ head, tail *Packet }

// Head returns the first packet, or nil.
func (q *Queue) Head() *Packet { return q.head }

// Push adds p at the end.
func (q *Queue) Push(p *Packet) {
	if p.next = nil; q.head == nil {
		q.head = p
	} else {
		q.tail.next = p
	}
	q.tail = p
}

// Pop takes the first packet, if there is one.
func (q *Queue) Pop() *Packet {
	p := q.head
	if p != nil {
		q.head = p.next
	}
	return p
}
