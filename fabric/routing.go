package fabric

import "github.com/uetnic/uetnic/fabric/internal/wiring"

const everyHost = -1

// A packet is a frame inside a Clos. Packets are reused, with their buffers.
type packet struct {
	contents
	at   *node   // the switch that it is on its way to
	next *packet // behind it in a queue
}

// contents are a frame and what switches read in its headers. All would read the same, so the first does it for all.
type contents struct {
	Frame
	from, to int // hosts
	hash     uint64
	urgent   bool // control or trimmed
	trimmed  bool
}

func (c *Clos) newPacket(from contents) *packet {
	p := reuse(&c.spare)
	from.Bytes = append(p.Bytes[:0], from.Bytes...)
	*p = packet{contents: from}
	return p
}

func (c *Clos) release(p *packet) { c.spare = append(c.spare, p) }

// A hostIngress is the receiving half of a leaf's port toward a host.
type hostIngress struct {
	clos *Clos
	host int
	leaf *node
	link *Channel
}

// Receive implements Receiver.
func (in *hostIngress) Receive(f *Frame) {
	c := in.clos
	left := f.At - in.link.latency
	stored := f.At + in.link.wireTime(f.Bytes, left)
	mac, whole := f.destination()
	to, known := c.byMAC[mac]
	if isGroup(mac) && !isReserved(mac) {
		to, known = everyHost, true
	}
	switch {
	case in.link.cable.deadWithin(left, stored):
		c.counts.Lost++
	case f.BadFCS:
		c.counts.Damaged++
	case !whole || !known || to == in.host:
		c.counts.Unroutable++
	default:
		dscp, isIP := f.DSCP()
		read := contents{Frame: *f, from: in.host, to: to, hash: f.flowHash(), urgent: isIP && c.cfg.Classes.urgent(dscp)}
		read.trimmed = read.urgent && dscp != c.cfg.Classes.Control
		if c.interior != nil {
			c.carry(read, stored)
		} else {
			c.newPacket(read).sendTo(in.leaf, stored)
		}
	}
}

// sendTo hands p to a switch that has all of it at the given time.
func (p *packet) sendTo(n *node, stored Time) {
	p.at = n
	n.clos.net.At(stored+n.latency, p)
}

// Fire implements Event: the switch forwards p.
func (p *packet) Fire() {
	n := p.at
	if p.to != everyHost {
		n.forward(p, n.toward(p.to))
		return
	}
	// A flood climbs by one path, and descends wherever it has not been. That is a tree.
	for host := n.First; host < n.First+n.Span; host += n.ChildSpan {
		cameThrough := p.from >= host && p.from < host+n.ChildSpan
		if !cameThrough && (n.Tier > 0 || n.clos.hosts[host].station != nil) {
			n.forward(n.clos.newPacket(p.contents), n.toward(host))
		}
	}
	if n.Above(p.from) && n.Span < n.clos.topology.Nodes {
		n.forward(p, n.up)
	} else {
		n.clos.release(p)
	}
}

// toward returns the outputs that lead to a host by a shortest path.
func (n *node) toward(host int) []*output {
	if !n.Above(host) {
		return n.up
	}
	return n.down[n.Down(host):][:n.Bundle]
}

// forward queues p at the output that its hash picks. If routing knows that to be a dead end, a second hash picks
// among the others, so that flows on sound paths stay where they are.
func (n *node) forward(p *packet, choices []*output) {
	hash := wiring.Mix(p.hash ^ n.salt)
	out := choices[wiring.Scale(hash, len(choices))]
	if n.clos.cfg.Reroute > 0 && !out.leadsTo(p.to) {
		out = nil
		var best uint64
		for i, other := range choices {
			if rank := wiring.Mix(hash + uint64(i)); rank >= best && other.leadsTo(p.to) {
				out, best = other, rank
			}
		}
	}
	if out == nil {
		n.clos.counts.Unroutable++
		n.clos.release(p)
		return
	}
	out.accept(p)
}

// leadsTo reports whether routing believes that a host can be reached from o. For a flood it asks only about o's own link.
func (o *output) leadsTo(host int) bool {
	c := o.from.clos
	if o.cable.speedAt(max(0, c.net.Now()-TimeOf(c.cfg.Reroute))) == 0 {
		return false
	}
	if o.to == nil || host == everyHost {
		return true
	}
	for _, next := range o.to.toward(host) {
		if next.leadsTo(host) {
			return true
		}
	}
	return false
}

// flowHash digests the IP addresses, the protocol and any UDP ports, or else the MAC addresses.
func (f *Frame) flowHash() uint64 {
	const udp, fragmentBits = 17, 0x3fff
	h, ok := f.ip()
	if !ok {
		return digest(0, f.Bytes[:min(len(f.Bytes), etherTypeOffset)])
	}
	protocol, addresses, whole := h.bytes[9], h.bytes[12:20], be.Uint16(h.bytes[6:])&fragmentBits == 0
	if h.v6 {
		protocol, addresses, whole = h.bytes[6], h.bytes[8:40], true
	}
	sum := digest(uint64(protocol)<<32, addresses)
	if protocol == udp && whole && h.end+4 <= len(f.Bytes) {
		sum = digest(sum, f.Bytes[h.end:h.end+4])
	}
	return sum
}

func digest(sum uint64, words []byte) uint64 {
	for ; len(words) >= 4; words = words[4:] {
		sum = wiring.Mix(sum ^ uint64(be.Uint32(words)))
	}
	return sum
}
