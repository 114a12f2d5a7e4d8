package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// nearBits counts to more than twice the widest window.
const nearBits = 12

type account struct {
	Destination hdl.UInt
	Heard       hdl.Bit     `doc:"The peer knows the PDC, so it can be probed."`
	Holding     hdl.Bit     `doc:"Its last ACK asked for a clear."`
	Failure     arch.Result `doc:"Why the PDC failed, if it has."`
	Received    hdl.UInt    `doc:"The highest rcvd_bytes reported."`
	Head        hdl.UInt    `doc:"The oldest packet without a response: CLEAR_PSN + 1."`
	Covered     hdl.UInt    `doc:"The first packet that no CACK_PSN has covered."`
	Next        hdl.UInt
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

// near reports whether two offsets that lie within a window of each other are equal.
func near(x, y hdl.UInt) hdl.Bit { return x.Low(nearBits).Eq(y.Low(nearBits)) }

// place is a packet's bit in Wants and Settled.
func place(offset hdl.UInt) hdl.UInt { return offset.Low(hdl.IndexBits(ses.AnswerSpan)) }

func (a account) headCovered() hdl.Bit { return cells.Reached(a.Head, a.Covered).Not() }

// uncovered reports whether the target may lack a packet.
func (a account) uncovered() hdl.Bit { return a.Covered.Ne(a.Next) }

// canStep reports whether the oldest packet has all that it needs.
func (a account) canStep() hdl.Bit {
	return a.Settled.At(place(a.Head)).Or(a.headCovered().And(a.Wants.At(place(a.Head)).Not()))
}

// decide is the one cycle of logic between an account and its next value. Destination and manner are those of a cut.
func decide(parent *hdl.Module, outer ledgerEvent, destination hdl.UInt, manner ses.Manner, before account) entry {
	m := parent.Child("decision", "ledger_decision", "What one event makes of a PDC's account. Purely combinational.")
	event, a := hdl.In(m, "event", outer), hdl.In(m, "account", before)
	destination, manner = hdl.In(m, "destination", destination), hdl.In(m, "manner", manner)
	r, v := event.Report, event.Report.Verdict
	bit := func(offset hdl.UInt, cond hdl.Bit) hdl.UInt {
		return hdl.Mux(cond, cells.OneHot(place(offset), ses.AnswerSpan), hdl.Zero(ses.AnswerSpan))
	}
	dead, empty := hdl.Let(m, "dead", a.Failure.Failed()), hdl.Let(m, "empty", near(a.Head, a.Next))
	inSpan := hdl.Let(m, "named_in_span", arch.InRange(r.Named.Low(16).Sub(a.Head.Low(16)), ses.AnswerSpan))
	inFlight := hdl.Let(m, "named_in_flight", hdl.Mux(v.Direct, inSpan.And(a.Wants.At(place(r.Named))),
		v.Probe.Not().And(cells.Reached(r.Named, a.Head), cells.Reached(r.Named, a.Next).Not())))
	valid := hdl.Let(m, "valid_ack", v.Ack.And(dead.Not(), cells.Reached(a.Next, r.Covered)))
	current := hdl.Let(m, "current_ack", cells.Reached(r.Covered, a.Head))
	settles := hdl.Let(m, "settles", v.Settles.And(v.Direct.Or(valid), inFlight, inSpan, a.Settled.At(place(r.Named)).Not()))
	fails := hdl.Let(m, "fails", v.Fatal.And(inFlight).Or(event.Expiry.Failure.Failed().And(empty.Not()), event.Expiry.Cancel))
	over := hdl.Let(m, "over", fails.Or(dead, v.Frees))

	// Events that resend or settle leave the head alone, so that each has one job.
	free := hdl.Let(m, "may_move", v.Settles.Or(v.Resend, v.Rewind, v.Restart, event.Expiry.Timeout).Not())
	jumps := hdl.Let(m, "jumps", free.And(valid, current, a.Wants.Or(a.Settled).Any().Not()))
	passes := hdl.Let(m, "passes", free.And(a.Settled.At(place(a.Head))))
	answersHead := v.Answered.And(valid, r.Named.Eq(a.Head), empty.Not())
	steps := hdl.Let(m, "steps", passes.Or(free.And(a.Wants.At(place(a.Head)).Not(), a.headCovered().Or(answersHead))))

	// A new start makes a new PDC at the target, which counts from nothing.
	a.Heard, a.Failure = a.Heard.And(v.Frees.Or(v.Restart).Not()), hdl.Mux(v.Frees, hdl.ZeroOf(a.Failure), a.Failure)
	received := hdl.Mux(v.Frees.Or(v.Restart), a.Received.Lit(0), a.Received)

	next := a
	next.Destination = hdl.Mux(event.Cut, destination, a.Destination)
	next.Heard = a.Heard.Or(valid, event.Cut.And(manner.Response))
	next.Holding = hdl.Mux(valid, v.WantsClear, a.Holding.And(v.Frees.Not()))
	next.Failure = hdl.Mux(fails, hdl.Mux(v.Fatal, v.Result, event.Expiry.Failure), a.Failure)
	next.Received = hdl.Mux(valid.And(v.HasBytes, cells.Reached(r.Covered, a.Covered).Or(inFlight), cells.Reached(r.Received, a.Received)), r.Received, received)
	next.Next = hdl.If(v.Frees, a.Next.Lit(0)).ElseIf(event.Cut, a.Next.Plus(1)).Else(a.Next)
	next.Covered = hdl.If(v.Frees, a.Covered.Lit(0)).ElseIf(valid.And(cells.Reached(r.Covered, a.Covered)), r.Covered).Else(a.Covered)
	next.Head = hdl.If(over, next.Next).ElseIf(jumps.And(near(r.Covered, a.Head).Not()), r.Covered).ElseIf(steps, a.Head.Plus(1)).Else(a.Head)
	kept := hdl.Let(m, "kept", bit(a.Head, passes).Not())
	next.Wants = hdl.Mux(over, a.Wants.Lit(0), a.Wants.And(kept).Or(bit(a.Next, event.Cut.And(manner.Awaits()))))
	next.Settled = hdl.Mux(over, a.Settled.Lit(0), a.Settled.And(kept).Or(bit(r.Named, settles)))
	return entry{hdl.Out(m, "valid", valid), hdl.Out(m, "in_flight", inFlight), hdl.Out(m, "settles", settles), outer, before, hdl.Out(m, "next", next)}
}
