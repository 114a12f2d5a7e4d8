package engine

import "math"

// propagate carries p, whose last byte leaves at the given time, to the other end of the link.
func (o *Port) propagate(p *Packet, left Time) {
	n := o.net
	o.Counts.Packets++
	o.Counts.Bytes += uint64(p.Bytes)
	switch p.In = o.Peer; {
	case o.dead:
		o.Counts.Lost++
		n.Free(p)
	case n.stations != nil && o.toHost && n.stations[o.far.Index] != nil:
		n.stations[o.far.Index](p, left)
		n.Free(p)
	case n.faulty || o.Link != nil || p.Is(local) || n.lanes[p.Lane].Flow != nil:
		n.At(left+o.latency, (*arrival)(o.Peer), p)
	default: // nothing happens as it comes in, so one event does for the hop
		n.At(left+o.latency+n.delayAt(o.toHost, o.farLatency, p), (*passage)(o.far), p)
	}
}

// delayAt returns how long a host, or a switch of some latency, takes to act on a packet that is all in.
func (n *Network) delayAt(isHost bool, latency Time, p *Packet) Time {
	switch {
	case !isHost:
		return latency
	case p.Payload > 0:
		return n.Endpoint.Receive + n.Endpoint.Write
	}
	return n.Endpoint.Receive
}

// An arrival is a port as a packet's last byte comes in.
type arrival Port

func (a *arrival) Handle(p *Packet) {
	in := (*Port)(a)
	n := in.net
	if in.dead {
		in.Peer.Counts.Lost++
		n.Free(p)
		return
	}
	if n.BitErrors > 0 && n.Random.Float64() < -math.Expm1(8*float64(p.Bytes)*n.logIntact) {
		p.Flags |= Damaged
		n.Counts.Damaged++
	}
	if !p.Is(local) && in.Link != nil && !in.Link.Arrived(p) || p.Is(Damaged) {
		n.Free(p)
		return
	}
	if p.Is(local) {
		p.Flags &^= local
		p.To.Handle(p)
		return
	}
	if flow := n.lanes[p.Lane].Flow; flow != nil {
		if !flow.Arrived(in, p) {
			in.Drop(p)
			return
		}
		if p.Flags |= held; in.atHost {
			n.Vacate(p)
		}
	}
	switch delay := n.delayAt(in.atHost, in.Node.latency, p); {
	case in.atHost && n.Loss > 0 && n.Random.Float64() < n.Loss:
		n.Counts.Damaged++
		n.Free(p)
	case delay > 0:
		n.At(n.now+delay, (*passage)(in.Node), p)
	default:
		(*passage)(in.Node).Handle(p)
	}
}

// A passage is a node as it acts on a packet.
type passage Node

func (a *passage) Handle(p *Packet) {
	switch node := (*Node)(a); {
	case node.Tier >= 0:
		p.Hops++
		node.net.Forwarder.Forward(node, p)
	case int(p.Dst) != node.Index:
		node.net.Fail(errMisdelivered)
	default:
		p.To.Handle(p)
	}
}
