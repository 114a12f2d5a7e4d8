package spray

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	averageShift = 3  // a sample weighs an eighth in the average
	marginShift  = 2  // a slow path is a quarter of BaseTime behind the average
	waryBits     = 10 // a context is wary for 1,023 packets after a loss
)

// A history is what a context has learnt from its feedback.
type history struct {
	Average  hdl.UInt `doc:"Of the round trips, in cycles; 0 before the first."`
	HasSpare hdl.Bit
	Proven   hdl.Bit  `doc:"The spare, used or not, has lost nothing since it came back."`
	Spare    path     `doc:"A quick path, for the next packet; or else the last that worked."`
	Wary     hdl.UInt `doc:"Packets still to send before the last loss is forgotten."`
}

// A visit to a history is a pick, of which only the context counts, or a report.
type visit struct {
	Pick, Resend, Safe hdl.Bit
	Report             report
}

// A verdict is what the histories say.
type verdict struct {
	spare    hdl.Flow[path]  // two cycles after a pick: the path to take in place of a slot's
	moves    hdl.Flow[route] // the paths to give up; never three cycles after a pick
	reported hdl.Bit         // a report has used the dice
}

// judge keeps the histories. Reports visit them in the cycles that picks leave free.
func judge(parent *hdl.Module, p arch.Params, picks hdl.Flow[hdl.UInt], resend, safe hdl.Bit, reports hdl.Stream[report], baseTime, dice hdl.UInt) verdict {
	m := parent.Child("judge", "spray_judge", "Compares each round trip with its context's average, "+
		"and so finds the paths to use again and those to give up.")
	picks = picks.Into(m, "pick")
	reports = reports.Into(m, "report")
	margin := hdl.In(m, "margin", baseTime.Shr(marginShift))
	dice = hdl.In(m, "dice", dice.Low(4))

	picked := reports.Data
	picked.Route.Context = picks.Data
	visits := cells.Fill(m, "visit", hdl.NewFlow(picks.Valid, visit{hdl.True, hdl.In(m, "resend", resend), hdl.In(m, "safe", safe), picked}), hdl.Carry(reports, visit{hdl.False, hdl.False, hdl.False, reports.Data}))
	shape := history{Average: hdl.Bits(roundTripBits), Spare: picked.Route.Path, Wary: hdl.Bits(waryBits)}
	table := cells.NewTable(m, "histories", shape, p.Contexts(), hdl.NewFlow(visits.Valid, visits.Data.Report.Route.Context))
	v := cells.Beside(m, "visitor", visits).Data
	h, r := table.State, v.Report

	reported := hdl.Let(m, "reported", table.Valid.And(v.Pick.Not()))
	works := hdl.Let(m, "works", r.Trimmed.Or(r.Lost).Not())
	sampled := hdl.Let(m.Note("Marked packets are acknowledged four times as often as others, so only one in four counts."),
		"sampled", works.And(r.Timed, r.Marked.Not().Or(dice.Low(2).All())))
	known := hdl.Let(m, "known", h.Average.Any())
	lag := hdl.Let(m.Note("Signed."), "lag", r.RoundTrip.Extend(roundTripBits+1).Sub(h.Average.Extend(roundTripBits+1)))
	quick := hdl.Let(m, "quick", sampled.And(lag.Top()))
	average := hdl.Mux(known, h.Average.Add(lag.From(averageShift).SignExtend(roundTripBits)), r.RoundTrip)
	wary := hdl.Let(m, "wary", h.Wary.Any())
	refuted := hdl.Let(m, "refuted", r.Lost.Or(r.Trimmed).And(hdl.Pack(r.Route.Path).Eq(hdl.Pack(h.Spare))))
	table.Update(hdl.Mux(v.Pick,
		history{h.Average, hdl.False, h.Proven, h.Spare, h.Wary.Sub(wary.UInt(waryBits))},
		history{hdl.Mux(sampled, average, h.Average), h.HasSpare.And(refuted.Not()).Or(quick), h.Proven.And(refuted.Not()).Or(works),
			hdl.Mux(quick.Or(works.And(h.HasSpare.Not())), r.Route.Path, h.Spare), h.Wary.Or(r.Lost.Repeat(waryBits))}))

	slow := hdl.Let(m, "slow", sampled.And(known, lag.Top().Not(), lag.Low(roundTripBits).Gt(margin)))
	dares := hdl.Let(m.Note("After a loss, a new path may well be dead, so congestion moves a slot only one time in four."),
		"dares", wary.Not().Or(dice.From(2).All()))
	moves := cells.Stage(m, "leaving", hdl.NewFlow(reported.And(r.Lost.Or(dares.And(slow.Or(r.Trimmed)))), r.Route))
	return verdict{hdl.NewFlow(h.HasSpare.Or(v.Resend.And(wary).Or(v.Safe).And(h.Proven)), h.Spare).OutOf(m, "spare"), moves.OutOf(m, "move"), hdl.Out(m, "reported", reported)}
}
