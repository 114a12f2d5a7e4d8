package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A cause is why a run of packets is visited. With no bit set, they have ended.
type cause struct {
	Nack, Rewind, Timeout, Restart hdl.Bit
	Turn                           hdl.Bit `doc:"The packet has waited, and may go now."`
}

func (c cause) resends() hdl.Bit { return c.Nack.Or(c.Rewind, c.Timeout, c.Restart, c.Turn) }

// A note is the result of the named packet, if it settles.
type note struct {
	Settles, Delivered, HasValue hdl.Bit
	Result                       arch.Result
	Value                        hdl.UInt
}

// terms are what a job's visits need to know for congestion control.
type terms struct {
	Echoes  hdl.Bit `doc:"An echo waits for the named packet's tracker."`
	Prompt  hdl.Bit `doc:"A lost packet need not wait for a turn."`
	Silence hdl.Bit `doc:"A timeout is for that, and not the end of a wait for room."`
	Context hdl.UInt
}

// A job is the trackers that one event concerns: a run of packets to end or resend, and the holes
// in a SACK bitmap, which the send time of the named packet or probe judges. Offsets are modulo the window.
type job struct {
	PDC         hdl.UInt
	Cause       cause
	Terms       terms
	From, Count hdl.UInt
	Failure     arch.Result `doc:"Of the PDC, and so of the packets of the run that have no result yet."`
	Named       hdl.UInt
	Note        note
	Probe, Retx hdl.Bit
	Doubts      hdl.Bit `doc:"The holes are packets that await their answers, whether or not they have arrived."`
	Opaque      hdl.UInt
	HoleBase    hdl.UInt
	Holes       hdl.UInt
}

type holeRange struct {
	From, To hdl.UInt `doc:"Signed, from the SACK base."`
}

// planJob works out the job for a ledger entry, in two cycles. prompt comes in the second.
func planJob(m *hdl.Module, p arch.Params, e hdl.Flow[entry], prompt hdl.Bit) hdl.Flow[job] {
	event, before, after := e.Data.Event, e.Data.Before, e.Data.After
	r, v := event.Report, event.Report.Verdict
	low := func(offset hdl.UInt) hdl.UInt { return offset.Low(hdl.IndexBits(p.PDCWindow)) }
	span := func(from, to hdl.UInt) hdl.UInt {
		return to.Low(hdl.CountBits(p.PDCWindow)).Sub(from.Low(hdl.CountBits(p.PDCWindow)))
	}
	inFlight := hdl.Let(m, "in_flight", span(after.Head, after.Next))
	// A packet that CACK_PSN covers, and that is still in flight, is a read that waits for its data.
	unheard := hdl.Let(m, "oldest_unheard", hdl.Mux(after.headCovered(), after.Covered, after.Head))
	c := hdl.Let(m, "cause", cause{Turn: hdl.False, Nack: v.Resend.And(e.Data.InFlight), Timeout: event.Expiry.Timeout.And(inFlight.Any(), after.uncovered()),
		Rewind: v.Rewind.And(e.Data.InFlight, r.Covered.Low(16).Sub(after.Head.Low(16)).Lt(inFlight.Extend(16))), Restart: v.Restart.And(e.Data.InFlight)})
	from := hdl.If(v.Resend, r.Named).ElseIf(v.Rewind, r.Covered).ElseIf(event.Expiry.Timeout, unheard).Else(before.Head)
	resends := hdl.Let(m, "resends", v.Resend.Or(v.Rewind, v.Restart, event.Expiry.Timeout).And(after.Failure.Failed().Not()))
	c = hdl.Mux(resends, c, hdl.ZeroOf(c))
	again := hdl.If(c.Restart, inFlight).ElseIf(c.Rewind, span(r.Covered, after.Next)).Else(c.Nack.Or(c.Timeout).UInt(inFlight.Width()))

	// An answer of its own can be lost although the packet has arrived, which no bitmap shows.
	doubts := hdl.Let(m, "doubts", e.Data.Settles.And(v.HasValue.Or(v.Direct)).Or(e.Data.Valid.And(v.Probe, v.WantsClear, after.Wants.Any())))
	open := hdl.Let(m, "unanswered", after.Wants.And(after.Settled.Not()))
	base := hdl.Let(m, "hole_base", hdl.Mux(doubts, after.Head.Low(16), r.SackBase))
	shown := e.Data.Valid.And(v.HasSack, v.HasValue.Not(), v.Probe.Or(e.Data.InFlight))
	j := job{PDC: r.PDC, Cause: c, Terms: terms{e.Data.echoes(), hdl.False, event.Expiry.Silence, after.Destination},
		From: low(hdl.Mux(resends, from, before.Head)), Count: hdl.Mux(resends, again, span(before.Head, after.Head)),
		Failure: after.Failure, Named: low(r.Named), Note: note{e.Data.Settles, v.Delivered, v.HasValue, v.Result, r.Sack},
		Probe: v.Probe, Retx: v.Retx, Doubts: doubts, Opaque: r.Opaque, HoleBase: low(base),
		Holes: hdl.If(doubts, hdl.Cat(open, open).ShrBy(place(after.Head)).Low(sackBits)).ElseIf(shown, r.Sack.Not()).Else(hdl.Zero(sackBits)),
	}
	// What follows a packet sent once was sent after it, so only a resend or a probe can show that it is lost.
	end := hdl.Mux(v.Probe.Or(v.Retx), after.Next, r.Named)
	draft := hdl.NewFlow(e.Valid, j).Stage(m, "draft")
	limits := hdl.Capture(m, "hole_range", e.Valid, holeRange{after.Head.Low(16).Sub(base), end.Low(16).Sub(base)})

	below := func(name string, n hdl.UInt) hdl.UInt {
		bits := hdl.IndexBits(sackBits)
		return hdl.Let(m, name, hdl.If(n.Top(), hdl.Zero(sackBits)).ElseIf(n.From(bits).Any(), hdl.Ones(sackBits)).
			Else(cells.Below(n.Low(bits), sackBits)))
	}
	j = draft.Data
	j.Terms.Prompt = prompt
	j.Holes = j.Holes.And(below("before_end", limits.To)).And(below("before_head", limits.From).Not())
	planned := cells.Stage(m, "planned", hdl.NewFlow(draft.Valid, j))
	return planned.If(planned.Data.Count.Any().Or(planned.Data.Holes.Any(), planned.Data.Note.Settles, planned.Data.Terms.Echoes))
}
