package uet

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

const (
	turnUnits = 16 << 10 / creditUnit // the most that a turn grants

	// These are times, as the bytes that the core's datapath carries in them.
	urgentLap = 4 << 10  // from the start of one lap to the next, if a sender may be about to stop
	calmLap   = 20 << 10 // and if none is
	slack     = 4 << 10  // the delay that the pacer makes up for
)

// An account is what a target knows of a PDC's credit, in units.
type account struct {
	demand, grant int64
	pdc           *pdc
	next          *account
	listed        bool
}

func (a *account) Link() **account { return &a.next }

// A granter shares a port's rate among the PDCs that ask for credit. They take turns in laps, and one pacer waits out each grant.
// Unless some PDC is owed a whole turn, a lap waits for demand to gather, or every packet would draw a grant.
type granter struct {
	card  *card
	timer *engine.Timer

	rota         line[account, *account]
	lapEnd       *account // the last of this lap; nil between laps
	lapBegan     engine.Time
	ripe, urgent bool
	due          engine.Time
}

func (g *granter) open(k *card) {
	if g.card = k; k.t.credited {
		g.timer = k.t.net.NewTimer(g.serve)
	}
}

// demand takes what a packet says of its sender's need. A request gets an answer even if all is granted.
func (g *granter) demand(d *pdc, target int64, isRequest, urgent bool) {
	a := &d.credit.account
	counts := target >= a.demand
	if counts {
		a.demand = target
	}
	if !a.listed && (isRequest || a.demand > a.grant) {
		a.pdc, a.listed = d, true
		g.rota.push(a)
	}
	if a.listed {
		g.ripe, g.urgent = g.ripe || counts && a.demand-a.grant >= turnUnits, g.urgent || urgent || isRequest
		g.serve()
	}
}

// serve gives the turns that are due.
func (g *granter) serve() {
	t, now := g.card.t, g.card.t.net.Now()
	for g.rota.head != nil {
		at := g.due
		switch {
		case g.lapEnd != nil || g.ripe:
		case g.urgent:
			at = max(at, g.lapBegan+t.coreTime(urgentLap))
		default:
			at = max(at, g.lapBegan+t.coreTime(calmLap))
		}
		if at > now {
			g.timer.Set(at)
			return
		}
		if g.lapEnd == nil {
			g.lapEnd, g.lapBegan, g.ripe, g.urgent = g.rota.tail, now, false, false
		}
		g.turn(g.rota.pop())
	}
}

func (g *granter) turn(a *account) {
	t, now := g.card.t, g.card.t.net.Now()
	if a == g.lapEnd {
		g.lapEnd = nil
	}
	units := min(a.demand-a.grant, turnUnits)
	a.grant += units
	if a.listed = a.demand > a.grant; a.listed {
		g.ripe = true
		g.rota.push(a)
	}
	if now-g.due >= t.coreTime(slack) {
		g.due = now
	}
	g.due += engine.Time(float64(units) * t.creditTime)

	// Each grant takes a new path, so that no dead one holds a PDC's credit for long.
	p := t.net.NewPacket()
	p.Entropy, p.Words[countWord] = t.net.Random.Uint32(), uint64(a.grant)
	g.card.sendShort(p, (*initiator)(a.pdc), a.pdc.context.card.host, grant, t.shortWireBytes)
	*t.counts.credits++
}
