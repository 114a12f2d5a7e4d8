package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

// nearBits counts to more than twice the widest window.
const nearBits = 12

type account struct {
	Destination hdl.UInt
	Heard       hdl.Bit     `doc:"The peer knows the PDC, so it can be probed."`
	Holding     hdl.Bit     `doc:"Its last ACK asked for a clear."`
	Starved     hdl.Bit     `doc:"At its last turn it had a packet but no credit, and none has come since."`
	Granted     hdl.UInt    `doc:"The low bits of its last grant."`
	Failure     arch.Result `doc:"Why the PDC failed, if it has."`
	Received    hdl.UInt    `doc:"The highest rcvd_bytes reported."`
	Head        hdl.UInt    `doc:"The oldest packet without a response: CLEAR_PSN + 1."`
	Covered     hdl.UInt    `doc:"The first packet that no CACK_PSN has covered."`
	Next        hdl.UInt
	Began       hdl.UInt `doc:"The latest packet that began a message with nothing else in flight."`
	Wants       hdl.UInt `doc:"By the low bits of their offsets, the packets that need an answer of their own."`
	Settled     hdl.UInt `doc:"And those that have one."`
}

// An entry is an event with its account before and after, and what was decided.
type entry struct {
	Valid         hdl.Bit `doc:"An ACK that covers no packet yet to be cut."`
	InFlight      hdl.Bit `doc:"The named packet is."`
	Settles       hdl.Bit `doc:"It has its answer now, and had none before."`
	Event         ledgerEvent
	Before, After account
}

// echoes reports whether the event is news for congestion control.
func (e entry) echoes() hdl.Bit {
	return e.Valid.And(e.InFlight.Or(e.Event.Report.Verdict.Probe, e.After.Received.Ne(e.Before.Received))).Or(e.Event.Report.Verdict.Trimmed.And(e.InFlight))
}

// near reports whether two offsets that lie within a window of each other are equal.
func near(x, y hdl.UInt) hdl.Bit { return x.Low(nearBits).Eq(y.Low(nearBits)) }

// place is a packet's bit in Wants and Settled.
func place(offset hdl.UInt) hdl.UInt { return offset.Low(hdl.IndexBits(ses.AnswerSpan)) }

func (a account) headCovered() hdl.Bit { return cells.Reached(a.Head, a.Covered).Not() }

// uncovered reports whether the target may lack a packet.
func (a account) uncovered() hdl.Bit { return a.Covered.Ne(a.Next) }

// canStep reports whether the oldest packet has all that it needs, or has failed.
func (a account) canStep() hdl.Bit {
	return hdl.Mux(a.Failure.Failed(), near(a.Head, a.Next).Not(),
		a.Settled.At(place(a.Head)).Or(a.headCovered().And(a.Wants.At(place(a.Head)).Not())))
}

// bearings are how an event's numbers lie against an account's.
type bearings struct {
	Empty                                 hdl.Bit
	NamedIsHead, NamedPastHead, NamedCut  hdl.Bit `doc:"The named packet is the oldest; is no older; has been cut."`
	NamedInSpan, NamedWants, NamedSettled hdl.Bit
	CoversCut, CoversMore, CoversHead     hdl.Bit `doc:"The report covers only packets that have been cut; no fewer than before; the oldest."`
	ReceivedMore                          hdl.Bit
	HeadCovered, HeadWants, HeadSettled   hdl.Bit
	Stepping                              hdl.Bit `doc:"Some packet needs an answer of its own, or has one."`
}

// moves are what an event does to an account.
type moves struct {
	Valid, InFlight, Settles hdl.Bit  `doc:"As in an entry."`
	Fails, Over              hdl.Bit  `doc:"The PDC fails; it has failed or is freed, so all its packets end."`
	Passes                   hdl.Bit  `doc:"The head leaves a packet that has its own answer."`
	Head                     hdl.UInt `doc:"It stays, moves by one, goes to the report's, or goes to the next packet to be cut."`
	Covers, Receives         hdl.Bit
}

// decide is the one cycle of logic between an account and its next value. The cut counts only if the event is one.
// Its three steps are modules, so that synthesis keeps each shallow.
func decide(m *hdl.Module, event ledgerEvent, cut ses.Cut, a account) entry {
	d := judge(m, event, a.Failure.Failed(), a.Starved, survey(m, event.Report, a))
	return entry{d.Valid, d.InFlight, d.Settles, event, a, apply(m, event, cut, a, d)}
}

func survey(parent *hdl.Module, r report, a account) bearings {
	m := parent.Child("survey", "ledger_survey", "Compares an event's numbers with its PDC's. Purely combinational.")
	r, a = hdl.In(m, "report", r), hdl.In(m, "account", a)
	return hdl.Out(m, "bearings", bearings{Empty: near(a.Head, a.Next),
		NamedIsHead: r.Named.Eq(a.Head), NamedPastHead: cells.Reached(r.Named, a.Head), NamedCut: cells.Reached(r.Named, a.Next).Not(),
		NamedInSpan: arch.InRange(r.Named.Low(16).Sub(a.Head.Low(16)), ses.AnswerSpan),
		NamedWants:  a.Wants.At(place(r.Named)), NamedSettled: a.Settled.At(place(r.Named)),
		CoversCut: cells.Reached(a.Next, r.Covered), CoversMore: cells.Reached(r.Covered, a.Covered), CoversHead: cells.Reached(a.Head, r.Covered).Not(),
		ReceivedMore: cells.Reached(r.Received, a.Received),
		HeadCovered:  a.headCovered(), HeadWants: a.Wants.At(place(a.Head)), HeadSettled: a.Settled.At(place(a.Head)), Stepping: a.Wants.Or(a.Settled).Any()})
}

func judge(parent *hdl.Module, event ledgerEvent, dead, starved hdl.Bit, b bearings) moves {
	// Events that resend or settle leave the head alone, so that each has one job.
	outer, x := event.Report.Verdict, event.Expiry
	free, expires := outer.Settles.Or(outer.Resend, outer.Rewind, outer.Restart, x.Timeout).Not(), x.Failure.Failed()
	m := parent.Child("judge", "ledger_judge", "What one event does to a PDC's account. Purely combinational.")
	v, acks, b := hdl.In(m, "verdict", outer), hdl.In(m, "acks", outer.Ack.And(dead.Not())), hdl.In(m, "bearings", b)
	free, expires, starved = hdl.In(m, "may_move", free), hdl.In(m, "expires", expires), hdl.In(m, "starved", starved)
	valid := hdl.Let(m, "valid_ack", acks.And(b.CoversCut))
	sent := hdl.Let(m, "named_sent", v.Probe.Not().And(b.NamedPastHead, b.NamedCut))
	passes := hdl.Let(m, "passes", free.And(b.HeadSettled))
	answersHead := v.Answered.And(valid, b.NamedIsHead, b.Empty.Not())
	over, jumps := hdl.In(m, "over", dead.Or(outer.Frees)), free.And(valid, b.CoversHead, b.Stepping.Not())
	steps := passes.Or(free.And(b.HeadWants.Not(), b.HeadCovered.Or(answersHead)))
	return hdl.Out(m, "moves", moves{Valid: valid, InFlight: hdl.Mux(v.Direct, b.NamedInSpan.And(b.NamedWants), sent),
		Settles: v.Settles.And(b.NamedInSpan, b.NamedSettled.Not(), hdl.Mux(v.Direct, b.NamedWants, valid.And(sent))),
		Fails:   v.Fatal.And(sent, v.Direct.Not()).Or(expires.And(b.Empty.Not().Or(starved)), starved.And(b.Empty, v.Gone), hdl.In(m, "cancel", x.Cancel)),
		Over:    over, Passes: passes, Head: hdl.Cat(over.Or(jumps), over.Or(steps.And(jumps.Not()))),
		Covers: valid.And(b.CoversMore), Receives: valid.And(v.HasBytes, b.CoversMore.Or(sent), b.ReceivedMore)})
}

// apply ends a failed PDC's packets only with the next event, which keeps the choice of the head short.
func apply(m *hdl.Module, event ledgerEvent, cut ses.Cut, a account, d moves) account {
	manner := cut.Piece.Manner
	r, v := event.Report, event.Report.Verdict
	bit := func(offset hdl.UInt, cond hdl.Bit) hdl.UInt {
		return hdl.Mux(cond, cells.OneHot(place(offset), ses.AnswerSpan), hdl.Zero(ses.AnswerSpan))
	}
	// A new start makes a new PDC at the target, which counts from nothing.
	afresh := v.Frees.Or(v.Restart)
	next := a
	next.Destination = hdl.Mux(event.Cut, cut.Owner.Destination, a.Destination)
	next.Began = hdl.Mux(event.Cut.And(cut.Piece.Position.Any().Not(), near(a.Head, a.Next)), a.Next, a.Began)
	next.Next = hdl.Let(m, "next_offset", hdl.If(v.Frees, a.Next.Lit(0)).ElseIf(event.Cut, a.Next.Plus(1)).Else(a.Next))
	next.Heard, next.Holding = a.Heard.And(afresh.Not()).Or(event.Cut.And(manner.Response)), a.Holding.And(v.Frees.Not())
	next.Failure, next.Covered = hdl.Mux(v.Frees, hdl.ZeroOf(a.Failure), a.Failure), hdl.Mux(v.Frees, a.Covered.Lit(0), a.Covered)
	next.Starved = hdl.Mux(event.Passes, event.Pass.Starved, a.Starved.And(event.Cut.Or(v.Frees, v.Grant.And(near(r.Received, a.Granted).Not())).Not()))
	next.Granted = hdl.Only(v.Frees.Not(), hdl.Mux(v.Grant, r.Received.Low(nearBits), a.Granted))
	next.Received = hdl.Mux(afresh, a.Received.Lit(0), a.Received)
	next.Wants = a.Wants.Or(bit(a.Next, event.Cut.And(manner.Awaits())))
	headBit, namedBit := bit(a.Head, hdl.True), bit(r.Named, hdl.True)
	famished := event.Expiry.Cancel.Not().And(near(a.Head, a.Next))
	failure, stepped := hdl.If(v.Fatal.Or(v.Gone), v.Result).ElseIf(famished, arch.ResultOf(abi.OutcomeNoCredit)).Else(event.Expiry.Failure), a.Head.Plus(1)

	m = m.Child("apply", "ledger_apply", "Makes the moves. Purely combinational.")
	next, r, d = hdl.In(m, "account", next), hdl.In(m, "report", r), hdl.In(m, "moves", d)
	none := hdl.Zero(ses.AnswerSpan)
	kept := hdl.Mux(d.Passes, hdl.In(m, "head_bit", headBit), none).Not()
	next.Heard, next.Holding = next.Heard.Or(d.Valid), hdl.Mux(d.Valid, r.Verdict.WantsClear, next.Holding)
	next.Failure = hdl.Mux(d.Fails, hdl.In(m, "failure", failure), next.Failure)
	next.Received, next.Covered = hdl.Mux(d.Receives, r.Received, next.Received), hdl.Mux(d.Covers, r.Covered, next.Covered)
	next.Head = hdl.Pick(d.Head, []hdl.UInt{next.Head, hdl.In(m, "stepped", stepped), r.Covered, next.Next})
	next.Wants = hdl.Mux(d.Over, none, next.Wants.And(kept))
	next.Settled = hdl.Mux(d.Over, none, next.Settled.And(kept).Or(hdl.Mux(d.Settles, hdl.In(m, "named_bit", namedBit), none)))
	return hdl.Out(m, "next", next)
}
