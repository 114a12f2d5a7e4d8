package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// A candidate is a packet with all that is known of it before the window has its say.
type candidate struct {
	Verdict ses.TargetVerdict
	Located located
}

// A ruling is a candidate on its way to a placement.
type ruling struct {
	Kept, Admitted hdl.Bit
	Placement      arch.Placement[Pending]
}

// admit joins each packet to SES's verdict on it, which must hold as the packet comes.
func admit(parent *hdl.Module, p arch.Params, ackBytes hdl.UInt, in hdl.Flow[located], verdict ses.TargetVerdict) (
	rulings hdl.Flow[ruling], nacks hdl.Flow[answer], closed hdl.Flow[hdl.UInt]) {
	m := parent.Child("admit", "pds_admit", "Decides each packet's fate, and what its answer will say.\n\n"+
		"A request that SES refuses is answered with the error but not marked as received, and nothing is stored. "+
		"CACK_PSN passes it only when the initiator's CLEAR_PSN does, so a lost ACK cannot turn an error into a success.")
	ackBytes, in, verdict = hdl.In(m, "ack_bytes", ackBytes), in.Into(m, "located"), hdl.In(m, "verdict", verdict)
	counts := func(l located) hdl.Bit { return l.Known.And(l.Packet.Admitted) }

	l, pkt := in.Data, in.Data.Packet
	request := counts(l).And(pkt.Kind.Request)
	stood, covered := window(m, p, hdl.NewFlow(in.Valid, visit{
		Index: l.Index, Opens: l.Opens, Updates: counts(l).And(pkt.Kind.Request.Or(pkt.Kind.Probe, pkt.Kind.Clear)),
		Request: request, Accept: request.And(verdict.Response.Refused.Not()), Clears: pkt.Clears,
		Start: l.Start, PSN: pkt.Envelope.PSN, Cleared: pkt.Cleared,
	}))

	c, after := follow(m, "candidate", hdl.NewFlow(in.Valid, candidate{Verdict: verdict, Located: l}), standingCycles)
	l, pkt = c.Located, c.Located.Packet
	judged, at := after[standingCycles], stood.Data
	request = hdl.Let(m, "request", counts(l).And(pkt.Kind.Request))
	unseen := hdl.Let(m, "unseen", request.And(at.InWindow, at.Received.Not()))
	refused := hdl.Let(m, "refused", unseen.And(c.Verdict.Response.Refused))
	accepted := hdl.Let(m, "accepted", unseen.And(c.Verdict.Response.Refused.Not()))
	duplicate := hdl.Let(m, "duplicate", request.And(at.Received))
	arch.Count(m, "requests_received", judged.And(accepted))
	arch.Count(m, "requests_refused", judged.And(refused))
	arch.Count(m, "rx_duplicates", judged.And(duplicate))
	arch.Count(m, "rx_out_of_window", judged.And(request, at.InWindow.Or(at.Received).Not()))

	// A Close comes after all requests. One from an earlier PDC of the same numbers lies outside the window.
	closes := hdl.Let(m, "closes", counts(l).And(pkt.Kind.Close, at.InWindow, at.Highest))
	closed = hdl.NewFlow(judged.And(closes), l.Index).Stage(m, "closed").OutOf(m, "closed")

	// A duplicate without retx is the network's doing, and the first copy had its answer.
	urgent := hdl.Let(m, "urgent", refused.Or(closes, duplicate.And(pkt.Envelope.Retx), counts(l).And(pkt.Kind.Probe),
		accepted.And(pkt.AR.Or(pkt.Syn, pkt.Envelope.Retx, pkt.Envelope.Marked))))
	live := hdl.Let(m, "live", accepted.Or(urgent))
	told := coalesce(m, p, ackBytes, hdl.NewFlow(judged.And(live), receipt{Index: l.Index, Opens: l.Opens, Urgent: urgent,
		Highest: unseen.And(at.Highest), AR: pkt.AR, Bytes: only(accepted, pkt.Nominal)}))

	a := hdl.ZeroOf(answerShape(p))
	a.Envelope, a.Known, a.Index, a.Probe, a.Response = pkt.Envelope, l.Known, l.Index, pkt.Kind.Probe, c.Verdict.Response
	a.Close, a.Response.Refused = pkt.Kind.Close, refused
	a.Nack, a.Code, a.Coverage.Next = l.Nack.And(l.Unsure.Not().Or(at.InWindow)), l.Code, l.Start
	r, later := follow(m, "ruling", hdl.NewFlow(judged, ruling{Kept: pkt.Kept, Admitted: pkt.Admitted, Placement: arch.Placement[Pending]{
		Meta: Pending{Live: live, Opens: l.Opens, Due: hdl.False, Answer: a}, Length: only(accepted, c.Verdict.Length), Address: c.Verdict.Address,
	}}), coverageCycles-standingCycles)
	pending := &r.Placement.Meta
	nacks = hdl.NewFlow(later[1].And(pending.Answer.Nack), pending.Answer).OutOf(m, "nack")

	pending.Due, pending.Answer.RcvdBytes, pending.Answer.Coverage = told.Due, told.RcvdBytes, covered.Data
	pending.Answer.Nack, pending.Answer.Code = hdl.False, hdl.Zero(8)
	return hdl.NewFlow(covered.Valid, r).OutOf(m, "ruling"), nacks, closed
}

// The units of an ACK's byte count, and the least that a packet counts for toward the next ACK.
const (
	rcvdUnit       = 256
	leastAckCredit = 1024
)

// A receipt is a packet that was accepted or must be answered.
type receipt struct {
	Index   hdl.UInt
	Opens   hdl.Bit
	Urgent  hdl.Bit `doc:"It gets an ACK in any case."`
	Highest hdl.Bit `doc:"It has the highest PSN so far."`
	AR      hdl.Bit
	Bytes   hdl.UInt `doc:"Its nominal size, if it was accepted."`
}

// A tally is a PDC's counts.
type tally struct {
	Asked    hdl.Bit  `doc:"The highest PSN so far had ar."`
	Unacked  hdl.UInt `doc:"Bytes since the last ACK."`
	Received hdl.UInt `doc:"Bytes since the PDC opened, plus 255 to round up."`
}

// A notice says whether a receipt gets an ACK.
type notice struct {
	Due       hdl.Bit
	RcvdBytes hdl.UInt
}

// coalesce gives each receipt's notice three cycles later.
func coalesce(parent *hdl.Module, p arch.Params, ackBytes hdl.UInt, in hdl.Flow[receipt]) notice {
	m := parent.Child("coalesce", "pds_coalesce", "Counts each PDC's bytes, and decides which packets get an ACK. "+
		"A packet that asked for one may have overtaken others, so while it is the highest, each late arrival gets one too.")
	ackBytes, in = hdl.In(m, "ack_bytes", ackBytes), in.Into(m, "receipt")
	r, after := follow(m, "held", in, 2)
	bits := ackBytes.Width()
	credit := hdl.Capture(m, "credit", after[1], hdl.Max(r.Bytes, r.Bytes.Lit(leastAckCredit)))
	fresh := tally{Asked: hdl.False, Unacked: hdl.Zero(bits), Received: hdl.Const(32, rcvdUnit-1)}
	table := cells.NewTable(m, "tallies", fresh, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	old := hdl.Let(m, "old", hdl.Mux(r.Opens, fresh, table.State))

	// The packet that opens a PDC is urgent, so the stale count that it finds does not matter.
	unacked := hdl.Let(m, "unacked", table.State.Unacked.Extend(bits+1).Add(credit.Extend(bits+1)))
	due := hdl.Let(m, "due", r.Urgent.Or(old.Asked.And(r.Highest.Not()), unacked.Ge(ackBytes.Extend(bits+1))))
	next := table.Update(tally{Asked: hdl.Mux(r.Highest, r.AR, old.Asked), Unacked: only(due.Not(), unacked.Low(bits)),
		Received: old.Received.Add(r.Bytes.Extend(32))})
	return hdl.Out(m, "notice", hdl.Capture(m, "notice", after[2], notice{Due: due, RcvdBytes: next.Received.From(hdl.IndexBits(rcvdUnit))}))
}
