package ib

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A portState says what a port carries: nothing, only management and credits, or everything.
type portState uint8

const (
	down portState = iota
	initialized
	active
)

// maxHops bounds a directed route, and how far a trap may wander.
const maxHops = 63

// A device is a host's adapter or a switch, with the agent that answers the subnet manager.
type device struct {
	subnet       *subnet
	node         *engine.Node
	lid, manager lid
	table        table
	changes      int  // of its ports' states, ever
	changed      bool // since the manager last cleared this
}

// An attribute is what an SMP reads or writes.
type attribute uint8

const (
	getNode     attribute = iota
	getChanged            // SwitchInfo's bit for a changed port
	takeChanged           // the same, and clears it
	getPort
	setLID
	setActive
	setBlock
	setGroup
)

// A request is the contents of an SMP on its way out.
type request struct {
	route        []uint8 // the port by which it leaves each node
	attribute    attribute
	index        int // of a port, a block or a group
	lid, manager lid
	block        *block
	group        portSet
}

// A reply is the contents of an SMP on its way back.
type reply struct {
	identity
	arrivedBy uint8
	state     portState
	changed   bool
}

// An identity is what a node says of itself. The administrator has put each switch's tier in its description.
type identity struct {
	guid  uint64 // a host's is its number
	tier  int    // -1 for a host
	ports int
}

func guidOf(node *engine.Node) uint64 { return uint64(node.Tier+1)<<32 | uint64(node.Index) }

// An smp is a directed-route management packet. It notes the ports by which it comes in, and returns by those.
type smp struct {
	request
	reply
	id       uint64
	back     []uint8
	answered bool
}

// A trap tells the manager that a switch's port has changed. It is routed by LID.
type trap struct {
	from, to lid
	changes  int
}

func (s *subnet) addDevices() {
	fit := func(nodes []*engine.Node) []device {
		devices := make([]device, len(nodes))
		for i, node := range nodes {
			devices[i] = device{subnet: s, node: node}
		}
		return devices
	}
	s.hosts, s.switches, s.states = fit(s.net.Hosts), fit(s.net.Switches), make([]portState, len(s.net.Ports))
	for i := range s.states {
		if s.net.Ports[i].Speed() > 0 {
			s.states[i] = initialized
		}
	}
}

func (s *subnet) deviceAt(node *engine.Node) *device {
	if node.Tier < 0 {
		return &s.hosts[node.ID]
	}
	return &s.switches[node.ID]
}

func (s *subnet) linkChanged(lower *engine.Port) {
	state := initialized
	if lower.Speed() == 0 {
		state = down
	} else if s.states[lower.ID] != down {
		return // only its speed
	}
	for _, o := range []*engine.Port{lower, lower.Peer} {
		s.states[o.ID] = state
		switch d := s.deviceAt(o.Node); {
		case d == s.manager.home:
			s.manager.restart()
		case o.Node.Tier >= 0:
			d.changes, d.changed = d.changes+1, true
			changes := d.changes
			s.net.After(0, func() { d.report(changes, s.manager.retries) })
		}
	}
}

// report sends a trap, and repeats it until the manager has looked or a later change takes its place.
func (d *device) report(changes, repeats int) {
	s := d.subnet
	if !d.changed || changes != d.changes {
		return
	}
	*s.traps++
	d.manage(s.managementPacket(&trap{d.lid, d.manager, changes}))
	if repeats > 0 {
		s.net.After(s.manager.timeout, func() { d.report(changes, repeats-1) })
	}
}

func (s *subnet) managementPacket(contents any) *engine.Packet {
	p := s.net.NewPacket()
	p.Lane, p.Bytes, p.Extra = s.vl15, smpBytes, contents
	return p
}

// Handle implements engine.Handler, for what reaches a host on VL15.
func (d *device) Handle(p *engine.Packet) { d.manage(p) }

// manage takes a packet on VL15 one step further.
func (d *device) manage(p *engine.Packet) {
	switch m := p.Extra.(type) {
	case *trap:
		d.passTrap(p, m)
	case *smp:
		if m.answered {
			d.passBack(p)
			return
		}
		if p.In != nil {
			m.back = append(m.back, numberOf(p.In))
		}
		if len(m.back) < len(m.route) {
			d.emit(p, m.route[len(m.back)])
		} else {
			d.subnet.net.At(d.subnet.net.Now()+d.subnet.manager.answer, (*answering)(d), p)
		}
	}
}

func (d *device) passTrap(p *engine.Packet, t *trap) {
	s := d.subnet
	switch port := d.table.lookUp(t.to); {
	case d == s.manager.home:
		s.net.Free(p)
		s.manager.trapped(t)
	case port == noRoute || p.Hops > maxHops:
		s.net.Free(p)
	default:
		d.emit(p, uint8(port))
	}
}

func (d *device) passBack(p *engine.Packet) {
	m := p.Extra.(*smp)
	last := len(m.back) - 1
	if last < 0 {
		d.subnet.net.Free(p)
		d.subnet.manager.answered(m)
		return
	}
	port := m.back[last]
	m.back = m.back[:last]
	d.emit(p, port)
}

// emit sends p to whatever is at the other end of a link.
func (d *device) emit(p *engine.Packet, port uint8) {
	out := portOf(d.node, int(port))
	if out.ToHost() {
		far := out.Peer.Node
		p.Dst, p.To = int32(far.ID), d.subnet.deviceAt(far)
	}
	out.Send(p)
}

// answering is a device whose agent has had its time to act on an SMP.
type answering device

func (a *answering) Handle(p *engine.Packet) {
	d, m := (*device)(a), p.Extra.(*smp)
	switch states := d.subnet.states; m.attribute {
	case getNode:
		m.identity = identity{guidOf(d.node), d.node.Tier, portCount(d.node)}
		if p.In != nil {
			m.arrivedBy = numberOf(p.In)
		}
	case getChanged:
		m.changed = d.changed
	case takeChanged:
		m.changed, d.changed = d.changed, false
	case getPort:
		m.state = states[portOf(d.node, m.index).ID]
	case setLID:
		d.lid, d.manager = m.lid, m.manager
	case setActive:
		if id := portOf(d.node, m.index).ID; states[id] == initialized {
			states[id] = active
		}
	case setBlock:
		d.table.blocks = grown(d.table.blocks, m.index+1)
		d.table.blocks[m.index] = *m.block
	case setGroup:
		d.table.groups = grown(d.table.groups, m.index+1)
		d.table.groups[m.index] = m.group
	}
	m.answered = true
	d.passBack(p)
}
