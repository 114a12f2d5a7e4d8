// Package pfc is priority flow control over a switch's shared buffer.
package pfc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A pause frame's bytes on the wire, and its longest time in byte times: 65,535 quanta of 512 bits.
const (
	frameBytes = 84
	pauseBytes = 65535 * 64
)

// The kinds of pause frame.
const (
	pause uint8 = iota
	resume
)

// A Control is the flow control of one lane.
type Control struct {
	cfg   Config
	net   *engine.Network
	ports []port
	free  []int // bytes of shared buffer, by switch

	pauses, overruns *uint64
}

// A port counts what has come in by one end of a link, and obeys the other end's pauses.
type port struct {
	control *Control
	wire    *engine.Port

	bytes     int // in the reserve and the shared buffer
	overshoot int // in the headroom
	headroom  int
	pausing   bool
	renewal   *engine.Timer

	pausedUntil engine.Time
	expiry      *engine.Timer
}

// New divides each switch's buffer. It fails if that cannot hold the ports' reserves and headroom.
func New(n *engine.Network, cfg Config) (*Control, error) {
	c := &Control{cfg: cfg, net: n, ports: make([]port, len(n.Ports)), pauses: n.Counter("pauses"), overruns: n.Counter("headroom_drops")}
	for i := range c.ports {
		c.ports[i] = port{control: c, wire: &n.Ports[i], headroom: cfg.headroom(&n.Ports[i])}
	}
	for _, s := range n.Switches {
		shared, err := cfg.shared(s, n.Planes)
		if err != nil {
			return nil, err
		}
		c.free = append(c.free, shared)
	}
	return c, nil
}

// Allows implements engine.FlowControl.
func (c *Control) Allows(out *engine.Port, _ *engine.Packet) bool {
	return c.net.Now() >= c.ports[out.ID].pausedUntil
}

// Sent implements engine.FlowControl.
func (*Control) Sent(*engine.Port, *engine.Packet) {}

// Arrived implements engine.FlowControl.
func (c *Control) Arrived(in *engine.Port, p *engine.Packet) bool {
	if in.Node.Tier < 0 {
		return true
	}
	o, bytes := &c.ports[in.ID], int(p.Bytes)
	if !o.pausing && o.sharedOf(o.bytes+bytes)-o.sharedOf(o.bytes) <= c.free[in.Node.ID] {
		if o.count(bytes); o.sharedOf(o.bytes) > o.xoff() {
			o.pause()
		}
		return true
	}
	if o.overshoot+bytes > o.headroom {
		*c.overruns++
		return false
	}
	if o.overshoot += bytes; !o.pausing {
		o.pause()
	}
	return true
}

// Freed implements engine.FlowControl. The headroom empties first.
func (c *Control) Freed(in *engine.Port, _ engine.LaneID, bytes int) {
	if in.Node.Tier < 0 {
		return
	}
	o := &c.ports[in.ID]
	ofHeadroom := min(bytes, o.overshoot)
	o.overshoot -= ofHeadroom
	if o.count(ofHeadroom - bytes); o.pausing && o.drained() {
		o.resume()
	}
}

func (o *port) sharedOf(bytes int) int { return max(0, bytes-o.control.cfg.Reserve) }

func (o *port) count(bytes int) {
	o.control.free[o.wire.Node.ID] -= o.sharedOf(o.bytes+bytes) - o.sharedOf(o.bytes)
	o.bytes += bytes
}

func (o *port) xoff() int {
	c := o.control
	return min(c.cfg.MostXOFF, int(c.cfg.Alpha*float64(c.free[o.wire.Node.ID])))
}

func (o *port) drained() bool {
	shared := o.sharedOf(o.bytes)
	return o.overshoot == 0 && (shared == 0 || shared+o.control.cfg.Resume <= o.xoff())
}

// pause sends a pause frame, and another when half its time has passed.
func (o *port) pause() {
	n := o.control.net
	if o.renewal == nil {
		o.renewal = n.NewTimer(o.renew)
	}
	o.pausing = true
	o.renewal.Set(n.Now() + o.wire.WireTime(pauseBytes/2))
	*o.control.pauses++
	o.send(pause)
}

func (o *port) renew() {
	if o.drained() { // XOFF has risen as other ports drained
		o.resume()
	} else {
		o.pause()
	}
}

func (o *port) resume() {
	o.pausing = false
	o.renewal.Clear()
	o.send(resume)
}

func (o *port) send(kind uint8) {
	p := o.control.net.NewPacket()
	p.To, p.Bytes, p.Kind = &o.control.ports[o.wire.Peer.ID], frameBytes, kind
	o.wire.SendLocal(p)
}

// Handle implements engine.Handler, for a pause frame from the other end.
func (o *port) Handle(p *engine.Packet) {
	n := o.control.net
	n.At(n.Now()+o.control.cfg.Reaction, (*reaction)(o), p)
}

// A reaction is a port as it acts on a pause frame.
type reaction port

func (o *reaction) Handle(p *engine.Packet) {
	n := o.control.net
	if o.expiry == nil {
		o.expiry = n.NewTimer(o.wire.Kick)
	}
	if o.pausedUntil = n.Now(); p.Kind == pause {
		o.pausedUntil += o.wire.WireTime(pauseBytes)
	}
	o.expiry.Set(o.pausedUntil)
	n.Free(p)
}
