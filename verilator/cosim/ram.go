package cosim

import "github.com/uetnic/uetnic/internal/vmodel"

// The core's RAM has two segments, which take turns by address and handshake
// apart from each other.
const segments = 2

// A ramOp is one access to one segment, for part of a packet.
type ramOp struct {
	packet *packet
	row    uint64
	lane   int    // of the first byte within the segment
	data   []byte // within the packet
}

type segment struct {
	command request
	stall   stallPoint
	ops     queue[ramOp] // oldest first
	issued  int          // how many of them the core has taken
}

// ramPort is what a channel's read and write ports have in common.
type ramPort struct {
	card      *Card
	name      string
	sel, addr vmodel.Pin
	width     int // of a segment, in bytes
	segments  [segments]segment
}

func (r *ramPort) init(c *Card, name string, data vmodel.Pin) {
	r.card, r.name, r.width = c, name, data.Width()/8/segments
	r.sel, r.addr = c.pin(name+"sel_i"), c.pin(name+"addr_i")
	for i := range r.segments {
		r.segments[i] = segment{command: c.newRequest(name+"valid_i", name+"ready_o", i), stall: c.hostile.newPoint()}
	}
}

// add queues the accesses that move a packet's data.
func (r *ramPort) add(p *packet) {
	for done := 0; done < p.length; p.ramOps++ {
		addr := p.ramAddr + done
		lane := addr % r.width
		n := min(p.length-done, r.width-lane)
		*r.segments[addr/r.width%segments].ops.push() = ramOp{p, uint64(addr / r.width / segments), lane, p.data[done : done+n]}
		done += n
	}
}

// isEmpty reports whether no access is open, and so no command is up.
func (r *ramPort) isEmpty() bool {
	return r.segments[0].ops.len()+r.segments[1].ops.len() == 0 && !r.segments[0].command.valid.Bool() && !r.segments[1].command.valid.Bool()
}

// issue drives segment i's command, and returns it in the cycle that it starts.
func (r *ramPort) issue(i int) (started *ramOp) {
	s := &r.segments[i]
	if s.ops.len() > 0 {
		r.card.stayAwake()
	}
	if s.issued < s.ops.len() && !s.command.raised && !r.card.hostile.stalled(s.stall) {
		started = s.ops.at(s.issued)
		rowBits := r.addr.Width() / segments
		r.addr.SetField(i*rowBits, rowBits, started.row) // wraps at the top
		r.sel.SetField(i, 1, started.packet.transfer.sel)
	}
	if s.command.give(started != nil) {
		s.issued++
	}
	return started
}

// retire returns the access that segment i has just answered.
func (r *ramPort) retire(i int) (op ramOp, ok bool) {
	s := &r.segments[i]
	if s.issued == 0 {
		r.card.fault("the core answered an access that it had not taken, on segment %d of %s*", i, r.name)
		return op, false
	}
	r.card.stayAwake()
	s.issued--
	op = s.ops.pop()
	op.packet.ramOps--
	return op, true
}

// half returns segment i's share of a port.
func half(p vmodel.Pin, i int) []byte {
	n := len(p.Bytes()) / segments
	return p.Bytes()[i*n:][:n]
}

// ramWritePort writes completions into the core's RAM.
type ramWritePort struct {
	ramPort
	data, enables, done vmodel.Pin
	stored              func(*packet)
}

func (r *ramWritePort) init(c *Card, channel string, stored func(*packet)) {
	name := channel + "_ram_wr_"
	r.data, r.enables, r.done, r.stored = c.pin(name+"data_i"), c.pin(name+"be_i"), c.pin(name+"done_o"), stored
	r.ramPort.init(c, name, r.data)
}

func (r *ramWritePort) step() {
	if r.isEmpty() && r.done.Uint() == 0 {
		return
	}
	for i := range segments {
		if bitOf(r.done, i).Bool() {
			if op, ok := r.retire(i); ok && op.packet.ramOps == 0 {
				r.stored(op.packet)
			}
		}
		if op := r.issue(i); op != nil {
			lanes := half(r.data, i)
			r.card.hostile.blank(lanes)
			copy(lanes[op.lane:], op.data)
			setLanes(half(r.enables, i), op.lane, len(op.data))
		}
	}
}

// ramReadPort fills write packets from the core's RAM.
type ramReadPort struct {
	ramPort
	data      vmodel.Pin
	responses [segments]offer
	stalls    [segments]stallPoint
}

func (r *ramReadPort) init(c *Card, channel string) {
	name := channel + "_ram_rd_"
	r.data = c.pin(name + "resp_data_o")
	r.ramPort.init(c, name, r.data)
	for i := range segments {
		r.responses[i] = c.newOffer(name+"resp_valid_o", name+"resp_ready_i", i, half(r.data, i))
		r.stalls[i] = c.hostile.newPoint()
	}
}

func (r *ramReadPort) step() {
	for i := range segments {
		if r.responses[i].take(!r.card.hostile.stalled(r.stalls[i])) {
			if op, ok := r.retire(i); ok {
				copy(op.data, half(r.data, i)[op.lane:])
			}
		}
		r.issue(i)
	}
}
