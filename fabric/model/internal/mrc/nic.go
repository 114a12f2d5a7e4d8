package mrc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A nic is a host's ports, one in each plane.
type nic struct {
	t     *transport
	host  int32
	ports []port
	state portState

	// The queue pairs that must learn when a port dies. They are kept only in a run whose links change.
	outbound, inbound []*sender
}

// A portState is which ports of a NIC are dead, after so many changes.
type portState struct {
	down    planeSet
	version uint16
}

// A port has a short queue, so that it stays busy while a rotation waits for another.
type port struct {
	link    *engine.Port
	source  engine.Source
	queue   engine.Queue
	room    int
	waiting []*sender // whose next EV is in this plane; there are none while it has room
}

func (k *nic) open(t *transport, host *engine.Node) {
	k.t, k.host, k.ports = t, int32(host.Index), make([]port, t.planes)
	for plane, link := range host.Uplinks {
		o := &k.ports[plane]
		o.link, o.room, o.source.Next = link, t.portQueue, o.next
		if link.Speed() == 0 {
			k.state.down |= 1 << plane
		}
	}
}

func (o *port) push(t *transport, p *engine.Packet) {
	o.room--
	o.queue.Push(p)
	o.link.Offer(t.data, &o.source)
}

// next gives the link a packet, and its room to those who wait.
func (o *port) next() *engine.Packet {
	p := o.queue.Pop()
	if p == nil {
		return nil
	}
	p.To.(*receiver).sender.depart(p)
	for o.room++; o.room > 0 && len(o.waiting) > 0; {
		s := o.waiting[0]
		o.waiting, s.inLine = o.waiting[1:], false
		s.proceed()
	}
	return p
}

// setPort notes that a port has died or returned, and tells each peer by all the others.
func (k *nic) setPort(plane int, dead bool) {
	if k.state.down.has(plane) == dead {
		return
	}
	k.state = portState{k.state.down ^ 1<<plane, k.state.version + 1}
	for _, s := range k.inbound {
		for plane := range k.ports {
			if !k.state.down.has(plane) {
				k.send(k.newControl(notice, s, s.nic.host, k.t.net.Random.Uint32()), plane)
				*k.t.notices++
			}
		}
	}
	for _, s := range k.outbound {
		s.proceed()
	}
}

func (k *nic) newControl(kind uint8, to engine.Handler, host int32, entropy uint32) *engine.Packet {
	p := k.t.net.NewPacket()
	p.Kind, p.To, p.Src, p.Dst, p.Entropy, p.Lane, p.Bytes = kind, to, k.host, host, entropy, k.t.control, int32(k.t.sackBytes)
	p.Words[stateWord] = uint64(k.state.version)<<16 | uint64(k.state.down)
	return p
}

func (k *nic) send(p *engine.Packet, plane int) { k.ports[plane].link.Send(p) }
