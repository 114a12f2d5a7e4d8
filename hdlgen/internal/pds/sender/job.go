package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// A cause is why a run of packets is visited. With no bit set, they have ended.
type cause struct {
	Nack, Timeout, Restart hdl.Bit
}

func (c cause) resends() hdl.Bit { return c.Nack.Or(c.Timeout, c.Restart) }

// A job is the trackers that one event concerns: a run of packets to end or resend, and the holes
// in a SACK bitmap, which the send time of the named packet or probe judges. Offsets are modulo the window.
type job struct {
	PDC         hdl.UInt
	Cause       cause
	From, Count hdl.UInt
	Failed      hdl.Bit     `doc:"The PDC has failed, and Result is for the whole run."`
	Result      arch.Result `doc:"Otherwise it is for the named packet."`
	Named       hdl.UInt
	Probe, Retx hdl.Bit
	Opaque      hdl.UInt
	HoleBase    hdl.UInt
	Holes       hdl.UInt
}

type holeRange struct {
	From, To hdl.UInt `doc:"Signed, from the SACK base."`
}

// planJob works out the job for a ledger entry, in two cycles.
func planJob(m *hdl.Module, p arch.Params, e hdl.Flow[entry]) hdl.Flow[job] {
	event, before, after := e.Data.Event, e.Data.Before, e.Data.After
	r, v := event.Report, event.Report.Verdict
	low := func(offset hdl.UInt) hdl.UInt { return offset.Low(hdl.IndexBits(p.PDCWindow)) }
	span := func(from, to hdl.UInt) hdl.UInt {
		return to.Low(hdl.CountBits(p.PDCWindow)).Sub(from.Low(hdl.CountBits(p.PDCWindow)))
	}
	inFlight := hdl.Let(m, "in_flight", span(after.Head, after.Next))
	c := hdl.Let(m, "cause", cause{Nack: v.Resend.And(e.Data.InFlight), Timeout: event.Expiry.Timeout.And(inFlight.Any()),
		Restart: v.Restart.And(e.Data.InFlight)})
	refusal := arch.Result{Outcome: hdl.Const(4, abi.OutcomeRefused), Code: v.Code}
	j := job{PDC: r.PDC, Cause: c, From: low(hdl.Mux(c.Nack, r.Named, before.Head)),
		Count:  hdl.If(c.Restart, inFlight).ElseIf(c.Nack.Or(c.Timeout), inFlight.Lit(1)).Else(span(before.Head, after.Head)),
		Failed: after.Failure.Failed(),
		Result: hdl.Mux(v.Refused.And(e.Data.InFlight, e.Data.Valid), refusal, after.Failure),
		Named:  low(r.Named), Probe: v.Probe, Retx: v.Retx, Opaque: r.Opaque, HoleBase: low(r.SackBase),
		Holes: hdl.Mux(e.Data.Valid.And(v.HasSack, v.Probe.Or(e.Data.InFlight)), r.Sack.Not(), hdl.Zero(sackBits)),
	}
	// What follows a packet sent once was sent after it, so only a resend or a probe can show that it is lost.
	end := hdl.Mux(v.Probe.Or(v.Retx), after.Next, r.Named)
	draft := hdl.NewFlow(e.Valid, j).Stage(m, "draft")
	limits := hdl.Capture(m, "hole_range", e.Valid, holeRange{after.Head.Low(16).Sub(r.SackBase), end.Low(16).Sub(r.SackBase)})

	below := func(name string, n hdl.UInt) hdl.UInt {
		bits := hdl.IndexBits(sackBits)
		return hdl.Let(m, name, hdl.If(n.Top(), hdl.Zero(sackBits)).ElseIf(n.From(bits).Any(), hdl.Ones(sackBits)).
			Else(cells.Below(n.Low(bits), sackBits)))
	}
	j = draft.Data
	j.Holes = j.Holes.And(below("before_end", limits.To)).And(below("before_head", limits.From).Not())
	planned := cells.Stage(m, "planned", hdl.NewFlow(draft.Valid, j))
	return planned.If(planned.Data.Count.Any().Or(planned.Data.Holes.Any()))
}
