package spectrumx

import (
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
)

// A law sets rates from probes and marks. Rates are in Gb/s, of one plane.
type law struct {
	net           *engine.Network
	data, control engine.LaneID
	local         *engine.View
	destinations  map[[2]int32]*destination

	line, step, floor, gain, deepestCut float64
	target, reprobe, silence            engine.Time
	hold, probeBytes                    int

	probes, cuts *uint64
}

func newLaw(n *engine.Network, set param.Scope, local *engine.View) *law {
	line := n.HostGbps() / float64(n.Planes)
	base := float64(n.RoundTrip(engine.MTU+readOverhead(set), roce.AckBytes) + 2*n.Endpoint.Receive)
	trips := func(name string, usual float64, doc string) engine.Time {
		return engine.Time(base * set.Float(name, usual, 1, 1000, param.Assumed, doc+", in base round trips"))
	}
	return &law{
		net: n, local: local, destinations: map[[2]int32]*destination{}, line: line, probes: n.Counter("probes"), cuts: n.Counter("rate_cuts"),
		target:     trips("target", 1.5, "above which a marked round trip cuts the rate"),
		gain:       set.Float("gain", 0.8, 0, 10, param.Assumed, "the cut is this times the part of the round trip that is over target"),
		deepestCut: set.Float("deepest_cut", 0.5, 0, 1, param.Assumed, "the most of the rate that one cut takes"),
		step:       line * set.Float("step", 0.01, 0, 1, param.Assumed, "of the line rate, added after an unmarked round trip"),
		floor:      line * set.Float("floor", 0.001, 0.0001, 1, param.Assumed, "the least rate, as a fraction of the line's"),
		hold:       set.Int("hold", 1, 0, 100, param.Assumed, "round trips after a cut that bring no other, since they still see the queue from before it"),
		probeBytes: set.Size("probe", roce.CNPBytes, 84, engine.MTU, param.Assumed, "on the wire, and as much for its answer"),
		reprobe:    trips("reprobe", 4, "until a probe without an answer is followed by another"),
		silence:    trips("plane_timeout", 16, "without an answer, until a destination's packets avoid a plane"),
	}
}

// govern gives all queue pairs between two hosts the same rates.
func (l *law) govern(q *rc.QP) rc.Governor {
	key := [2]int32{int32(q.From), int32(q.To)}
	d := l.destinations[key]
	if d == nil {
		d = &destination{paths: make([]path, l.net.Planes)}
		for plane := range d.paths {
			d.paths[plane] = path{law: l, port: l.net.Hosts[q.From].Uplinks[plane], to: key[1], rate: l.line, silentSince: engine.Never}
		}
		l.destinations[key] = d
	}
	return d
}

// A destination is what one host knows of its way to another.
type destination struct{ paths []path } // by plane

// A path is one plane's part of that.
type path struct {
	*law
	port *engine.Port
	to   int32

	marked bool // the receiver's: of the latest data packet

	rate        float64
	ready       engine.Time // for the next packet
	nextProbe   engine.Time
	silentSince engine.Time // the first probe since the last answer
	changed     engine.Time // the rate
	held        int         // round trips until it may be cut again
}

// Ready implements rc.Governor. A plane is out while another is in better health, and is probed meanwhile.
func (d *destination) Ready(plane int) engine.Time {
	own := &d.paths[plane]
	if trouble := own.trouble(); trouble > 0 {
		for i := range d.paths {
			if d.paths[i].trouble() < trouble {
				own.probe()
				return own.nextProbe
			}
		}
	}
	return own.ready
}

// trouble is 0 for a sound path, 1 for a silent one, and 2 if its own link is dead.
func (h *path) trouble() int {
	switch {
	case h.local.Speed(h.port) == 0:
		return 2
	case h.silentSince < h.net.Now()-h.silence:
		return 1
	}
	return 0
}

// Sent implements rc.Governor.
func (d *destination) Sent(plane int, p *engine.Packet) {
	h := &d.paths[plane]
	h.ready = h.net.Now() + fabric.Serialize(int(p.Bytes), h.rate)
	h.probe()
}

// Arrived implements rc.Governor.
func (d *destination) Arrived(p *engine.Packet) {
	d.paths[p.In.Number].marked = p.Is(engine.Marked)
}

// The kinds of a probe: on its way among the data, and coming back ahead of them.
const (
	asking uint8 = iota
	unmarked
	marked
)

// probe sends one if it is due.
func (h *path) probe() {
	now := h.net.Now()
	if now < h.nextProbe {
		return
	}
	h.nextProbe, h.silentSince = now+h.reprobe, min(h.silentSince, now)
	*h.probes++
	p := h.net.NewPacket()
	p.Src, p.Dst, p.To, p.Lane, p.Bytes, p.Kind, p.Sent = int32(h.port.Node.ID), h.to, h, h.data, int32(h.probeBytes), asking, now
	h.port.Send(p)
}

// Handle implements engine.Handler, for probes at both ends.
func (h *path) Handle(p *engine.Packet) {
	if p.Kind == asking {
		if p.Src, p.Dst, p.Lane, p.Kind = p.Dst, p.Src, h.control, unmarked; h.marked {
			p.Kind = marked
		}
		p.In.Send(p)
		return
	}
	now := h.net.Now()
	if h.silentSince = engine.Never; p.Sent >= h.changed { // once for each round trip, however many probes that held
		h.adjust(now-p.Sent, p.Kind == marked)
		h.changed, h.nextProbe = now, now
	}
	h.net.Free(p)
}

func (h *path) adjust(rtt engine.Time, marked bool) {
	held := h.held > 0
	switch h.held = max(0, h.held-1); {
	case !marked:
		h.rate = min(h.line, h.rate+h.step)
	case rtt > h.target && !held && h.gain > 0:
		h.rate = max(h.floor, h.rate*(1-min(h.deepestCut, h.gain*float64(rtt-h.target)/float64(rtt))))
		h.held = h.hold
		*h.cuts++
	}
}
