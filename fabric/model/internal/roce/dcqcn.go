package roce

import (
	"math"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
)

// dcqcn is what all queue pairs have in common. Rates are in Gb/s.
type dcqcn struct {
	net     *engine.Network
	lane    engine.LaneID // of CNPs
	marking engine.Marking

	nic                                           bool // the law as NICs have it
	cnpPeriod, alphaPeriod, risePeriod, cutPeriod engine.Time
	riseBytes, fastSteps                          int
	g, line, rai, rhai, floor                     float64

	cnps, cuts *uint64
}

func (d *dcqcn) govern(q *rc.QP) rc.Governor { return &governor{dcqcn: d, qp: q} }

// A governor is both ends of one queue pair's DCQCN.
type governor struct {
	*dcqcn
	qp *rc.QP

	ready engine.Time
	rate  *rate // nil until the first CNP

	nextCNP engine.Time // the receiver's
}

// Ready implements rc.Governor.
func (g *governor) Ready(int) engine.Time { return g.ready }

// Sent implements rc.Governor.
func (g *governor) Sent(_ int, p *engine.Packet) {
	if now := g.net.Now(); g.rate != nil {
		g.ready = now + fabric.Serialize(int(p.Bytes), g.rate.sent(now, int(p.Bytes)))
	}
}

// Arrived implements rc.Governor.
func (g *governor) Arrived(p *engine.Packet) {
	n := g.net
	if !p.Is(engine.Marked) || n.Now() < g.nextCNP {
		return
	}
	g.nextCNP = n.Now() + g.cnpPeriod
	*g.cnps++
	cnp := n.NewPacket()
	cnp.Src, cnp.Dst, cnp.To, cnp.Lane, cnp.Entropy, cnp.Bytes = p.Dst, p.Src, g, g.lane, g.qp.Entropy, CNPBytes
	p.In.Send(cnp)
}

// Handle implements engine.Handler, for a CNP.
func (g *governor) Handle(p *engine.Packet) {
	if g.net.Free(p); g.rate == nil {
		g.rate = g.newRate(g.net.Now())
	}
	g.rate.notified(g.net.Now())
}

// A rate is a sender's state, from its first CNP on. Its timers cost no events: their ticks are made up for when the rate is next needed.
type rate struct {
	*dcqcn
	current, target, alpha float64

	alphaDue, riseDue engine.Time
	mayCut            engine.Time // the NIC's next chance
	cutWaits          bool        // for that
	sawCNP            bool        // in the NIC's present period of alpha

	timerTicks, byteTicks int // since the last cut
	bytes                 int // since the last byte tick
}

func (d *dcqcn) newRate(now engine.Time) *rate {
	return &rate{dcqcn: d, current: d.line, target: d.line, alpha: 1, alphaDue: now + d.alphaPeriod, riseDue: engine.Never}
}

// sent counts a packet, and returns the rate until the next.
func (r *rate) sent(now engine.Time, bytes int) float64 {
	if r.catchUp(now); !r.nic {
		for r.bytes += bytes; r.bytes >= r.riseBytes; r.bytes -= r.riseBytes {
			r.byteTicks++
			r.rise()
		}
	}
	return r.current
}

// notified takes a CNP.
func (r *rate) notified(now engine.Time) {
	r.catchUp(now)
	r.decay(now)
	switch {
	case !r.nic:
		r.cut(now)
		r.alpha, r.alphaDue = (1-r.g)*r.alpha+r.g, now+r.alphaPeriod
	case now < r.mayCut:
		r.sawCNP, r.cutWaits = true, true
	default:
		r.sawCNP = true
		r.cut(now)
	}
}

func (r *rate) cut(now engine.Time) {
	if !r.nic || r.timerTicks > 0 {
		r.target = r.current
	}
	r.current = max(r.floor, r.current*(1-r.alpha/2))
	r.timerTicks, r.byteTicks, r.bytes = 0, 0, 0
	r.riseDue, r.mayCut, r.cutWaits = now+r.risePeriod, now+r.cutPeriod, false
	*r.cuts++
}

// decay brings alpha up to date.
func (r *rate) decay(now engine.Time) {
	if now < r.alphaDue {
		return
	}
	periods := (now-r.alphaDue)/r.alphaPeriod + 1
	if r.alphaDue += periods * r.alphaPeriod; r.sawCNP {
		r.alpha, r.sawCNP = (1-r.g)*r.alpha+r.g, false
		periods--
	}
	r.alpha *= math.Pow(1-r.g, float64(periods))
}

// catchUp makes the cut and the rises that are due.
func (r *rate) catchUp(now engine.Time) {
	if r.cutWaits && r.mayCut <= now {
		r.tickUntil(r.mayCut)
		r.decay(r.mayCut)
		r.cut(r.mayCut)
	}
	r.tickUntil(now)
}

func (r *rate) tickUntil(t engine.Time) {
	for r.riseDue <= t {
		r.timerTicks++
		r.riseDue += r.risePeriod
		if r.rise(); r.current >= r.line*(1-1e-9) {
			r.current, r.riseDue = r.line, engine.Never
		}
	}
}

func (r *rate) rise() {
	timer, bytes := r.timerTicks > r.fastSteps, r.byteTicks > r.fastSteps
	switch {
	case timer && bytes, r.nic && r.timerTicks > r.fastSteps+1:
		r.target += r.rhai
	case timer || bytes:
		r.target += r.rai
	}
	r.target = min(r.target, r.line)
	r.current = (r.target + r.current) / 2
}
