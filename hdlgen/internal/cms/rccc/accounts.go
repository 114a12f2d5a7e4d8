package rccc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// largestWindow, in units, is the most that a sender can be owed.
const largestWindow = 16 << 20 / arch.CreditUnit

var turnBits = hdl.CountBits(turnBytes / arch.CreditUnit)

// A visit is a PDC's turn, or else a demand.
type visit struct {
	Turn            hdl.Bit
	Request, Urgent hdl.Bit
	PDC, Target     hdl.UInt
}

// An account is what the granter knows of a PDC.
type account struct {
	Listed        hdl.Bit `doc:"Its index is in the rota, perhaps from an earlier PDC."`
	Open          hdl.Bit `doc:"It has had a demand."`
	Due           hdl.Bit `doc:"It has unmet demand, or an unanswered request."`
	Demand, Grant hdl.UInt
}

// A review is a visit measured against its account.
type review struct {
	Turn, Request, Urgent hdl.Bit
	Counts                hdl.Bit  `doc:"It is a turn, or no earlier demand was higher."`
	Unmet, Limit          hdl.UInt `doc:"The demand less the grant, and how much of that may stand."`
	Within                account  `doc:"The account if all of it may."`
	Beyond                hdl.UInt `doc:"The grant if not."`
}

// An outcome is what a visit causes.
type outcome struct {
	PDC           hdl.UInt
	Turn, Sends   hdl.Bit
	Lists         hdl.Bit  `doc:"The PDC joins the end of the rota."`
	Ripe          hdl.Bit  `doc:"It is owed a whole turn, or the rest of one."`
	Urgent        hdl.Bit  `doc:"It is owed something, and should not wait for more."`
	Units, Credit hdl.UInt `doc:"Of a turn: what it grants, and the grant after it."`
}

func outcomeShape(p arch.Params) outcome {
	return outcome{PDC: arch.Index(p.PDCs), Units: hdl.Bits(turnBits), Credit: hdl.Bits(arch.CreditBits)}
}

// keepAccounts gives each visit's outcome four cycles later. Visits are at least two cycles apart.
func keepAccounts(parent *hdl.Module, p arch.Params, s arch.Settings, in hdl.Flow[visit], lapses hdl.Flow[hdl.UInt]) hdl.Flow[outcome] {
	m := parent.Child("accounts", "rccc_accounts", "Keeps each PDC's demand and grant, which start at 0.\n\nA sender may begin a PDC "+
		"afresh while its own counts run on. So a first demand beyond the default window, or any that is further ahead than the largest, "+
		"is not paid out: the grant moves to one turn below it.")
	s, in = hdl.In(m, "settings", s), in.Into(m, "visit")
	turn := hdl.Delay(m.Note("The most that a turn grants."), "turn_units",
		arch.ByMTU(s.MTU, func(mtu int) hdl.UInt { return hdl.Const(turnBits, min(turnBytes, turnPackets*mtu)/arch.CreditUnit) }))
	whole := turn.Extend(arch.CreditBits)
	window := hdl.Delay(m, "window_units", s.ResponseWindow.Extend(arch.CreditBits+1).Plus(arch.CreditUnit-1).From(hdl.IndexBits(arch.CreditUnit)))

	pdcs := hdl.NewFlow(in.Valid, in.Data.PDC)
	table := cells.NewTable(m, "accounts", account{Demand: in.Data.Target, Grant: in.Data.Target}, p.PDCs, pdcs)
	v := cells.Beside(m, "visit", in).Data
	lapsed := cells.Beside(m, "lapsed", hdl.NewFlow(in.Valid, noteLapses(m, p, pdcs, lapses.Into(m, "lapse")))).Data

	// Cycle 2: measure.
	open := hdl.Let(m, "open", table.State.Open.And(lapsed.Not()))
	old := hdl.Only(open, table.State)
	counts := hdl.Let(m, "counts", v.Turn.Or(open.Not(), cells.Reached(v.Target, table.State.Demand)))
	goal := hdl.Mux(v.Turn, old.Demand, v.Target)
	reviews := cells.Stage(m, "review", hdl.NewFlow(table.Valid, review{
		Turn: v.Turn, Request: v.Request, Urgent: v.Urgent.Or(v.Request, open.Not()), Counts: counts, Unmet: goal.Sub(old.Grant),
		Limit: hdl.If(v.Turn, whole.Low(window.Width())).ElseIf(open, window.Lit(largestWindow)).Else(window),
		Within: account{Listed: table.State.Listed.And(v.Turn.Not()), Open: open.Or(v.Turn.Not()), Due: old.Due,
			Demand: hdl.Mux(counts, goal, old.Demand), Grant: hdl.Mux(v.Turn, old.Demand, old.Grant)},
		Beyond: hdl.Mux(v.Turn, old.Grant, v.Target).Add(hdl.Mux(v.Turn, whole, whole.Lit(0).Sub(whole))),
	}))

	// Cycle 3: decide.
	r := reviews.Data
	ripe := hdl.Let(m, "ripe", r.Counts.And(r.Unmet.Ge(whole)))
	beyond := hdl.Let(m, "beyond", ripe.And(r.Unmet.Gt(r.Limit.Extend(arch.CreditBits))))
	due := hdl.Let(m, "due", hdl.Mux(r.Turn, beyond, r.Within.Due.Or(r.Request, r.Counts.And(r.Unmet.Any()))))
	next := r.Within
	next.Listed, next.Due, next.Grant = next.Listed.Or(due), due, hdl.Let(m, "grant", hdl.Mux(beyond, r.Beyond, next.Grant))
	table.Write(reviews.Valid, table.Index, next)
	return hdl.NewFlow(reviews.Valid, outcome{PDC: table.Index, Turn: r.Turn, Sends: r.Turn.And(r.Within.Due), Lists: due.And(r.Within.Listed.Not()),
		Ripe: due.And(ripe), Urgent: due.And(r.Turn.Not(), r.Urgent), Units: hdl.Mux(ripe, turn, r.Unmet.Low(turnBits)), Credit: next.Grant,
	}).Stage(m, "outcome").OutOf(m, "outcome")
}

// noteLapses reports whether a visit's PDC has lapsed since its last visit.
func noteLapses(parent *hdl.Module, p arch.Params, visits, lapses hdl.Flow[hdl.UInt]) (lapsed hdl.Bit) {
	m := parent.Child("lapses", "rccc_lapses", "Remembers which accounts are void. Lapses and visits write a RAM each, so neither "+
		"waits: a lapse makes a PDC's two bits differ, and a visit makes them equal.")
	visits, lapses = visits.Into(m, "visit"), lapses.Into(m, "lapse")
	sweep := cells.Sweep(m, "sweep", p.PDCs)
	raised, seen := hdl.NewRAM(m, "raised", hdl.Bit{}, p.PDCs, hdl.Distributed), hdl.NewRAM(m, "seen", hdl.Bit{}, p.PDCs, hdl.Distributed)
	visited := hdl.Let(m, "visited", hdl.Mux(sweep.Valid, sweep.Data, visits.Data))
	mark := raised.Peek("mark", visits.Data)
	raised.Write(sweep.Valid.Or(lapses.Valid), hdl.Mux(sweep.Valid, sweep.Data, lapses.Data), seen.Peek("old_seen", lapses.Data).Or(sweep.Valid).Not())
	overtaken := hdl.Let(m, "overtaken", lapses.Valid.And(lapses.Data.Eq(visits.Data)))
	seen.Write(sweep.Valid.Or(visits.Valid.And(overtaken.Not())), visited, mark.And(sweep.Valid.Not()))
	return hdl.Out(m, "lapsed", mark.Xor(seen.Peek("last_seen", visited)))
}
