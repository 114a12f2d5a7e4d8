package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/nscc"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/spray"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

// An echo is what an ACK, or the NACK of a trimmed packet, tells of congestion.
type echo struct {
	Named hdl.Bit  `doc:"It answers a packet in flight."`
	Probe hdl.Bit  `doc:"Or a probe."`
	Bytes hdl.UInt `doc:"Newly received, in units of 256."`
	Signs signs
}

// A finding is what a visit to a tracker means for congestion control.
type finding struct {
	Echoes         hdl.Bit `doc:"The next echo is for this visit."`
	Evident        hdl.Bit `doc:"It is certain which copy of the packet that answers."`
	Lost, TimedOut hdl.Bit
	Defers         hdl.Bit `doc:"The packet begins to wait for a turn."`
	Resumes        hdl.Bit `doc:"It waits no more."`
	Takes          hdl.Bit `doc:"A turn has paid for a full packet to be resent."`
	Owner          cms.Candidate
	Manner         ses.Manner
	Payload        hdl.UInt
	Offset         hdl.UInt
	Age, Entropy   hdl.UInt
}

type signalOutputs struct {
	signals     hdl.Flow[nscc.Signal]
	feedback    hdl.Flow[spray.Feedback]
	corrections hdl.Stream[cms.Traffic]
	arrears     hdl.Stream[ses.Arrear]
	room        hdl.Bit // for the visits under way, and one more
	echoRoom    hdl.Bit // for ledgerDepth more
}

func signal(parent *hdl.Module, p arch.Params, s arch.Settings, echoes hdl.Flow[echo], findings hdl.Flow[finding]) signalOutputs {
	m := parent.Child("signals", "signals", "Joins each ACK or trim to what its packet's tracker knows, and tells NSCC and path selection. "+
		"A packet that waits to be resent is out of the window meanwhile. Its turn pays for a full packet, and gets that back here as the packet returns to the window.")
	s, findings = hdl.In(m, "settings", s), findings.Into(m, "finding")
	// Each echo has a job, so the walker's room goes first.
	waiting, echoRoom := cells.Queue(m, "echoes", echoes.Into(m, "echo"), 2*jobDepth, ledgerDepth)
	echoed := waiting.Accept(findings.Valid.And(findings.Data.Echoes))
	m.Assert(waiting.Valid.Or(waiting.Ready.Not()), "a visit came without its echo")

	f := findings.Data
	service := echoed.Data.Signs.Service.AppendZeros(hdl.IndexBits(arch.ServiceCycles))
	f.Age = f.Age.Sub(service.Extend(f.Age.Width()))
	nominal := hdl.Capture(m, "nominal", findings.Valid, hdl.Only(f.Manner.Unconnected().Not(), s.NominalBytes(f.Payload.Add(f.Manner.Headroom.Extend(arch.LengthBits)))))
	joined, e := cells.Stage(m, "joined", hdl.NewFlow(findings.Valid, f)), hdl.Capture(m, "heard", echoed.Valid, echoed.Data)
	f = joined.Data

	g, shape := e.Signs, nscc.SignalShape(p)
	acked, trimmed := hdl.Let(m, "acked", f.Echoes.And(g.Trimmed.Not())), hdl.Let(m, "trimmed", f.Echoes.And(g.Trimmed))
	trip, missing := f.Age.Low(shape.RoundTrip.Width()), f.Lost.Or(f.TimedOut)
	// Switches pass a short packet on sooner. If it set the base, full ones would seem to queue.
	telling := hdl.Let(m, "telling", f.Payload.Ge(arch.FullPayload(s.MTU)).Or(trip.Ge(s.Tuning.BaseTime)))
	// A flow that is born into a full queue learns its base from a packet that was trimmed there, which skips the queue.
	// Anyone can forge such a packet and so have its NACK come early, but not so early that the window would be of no use.
	plausible := hdl.Let(m, "plausible", g.LastHop.And(trip.Ge(s.Tuning.BaseTime.Shr(2))))
	timed := hdl.Let(m, "timed", acked.Or(trimmed.And(plausible)).And(e.Named, f.Evident, telling, arch.InRange(f.Age, 1<<shape.RoundTrip.Width())))
	bytes := hdl.Mux(acked, e.Bytes.AppendZeros(8), nominal.Extend(shape.Bytes.Width()))
	signals := hdl.NewFlow(joined.Valid.And(acked.And(e.Named.Or(e.Bytes.Any())).Or(trimmed.Or(missing).And(f.Manner.Unconnected().Not()))), nscc.Signal{Context: f.Owner.Destination,
		Ack: acked, Trim: trimmed, Loss: f.Lost, Timeout: f.TimedOut, Marked: acked.And(g.Marked), LastHop: trimmed.And(g.LastHop), Timed: timed,
		RoundTrip: trip, Bytes: bytes, Penalty: hdl.Only(acked, g.Penalty), Restore: acked.And(g.Restore)})

	// A trim at the last hop says nothing of the path.
	arrived := hdl.Let(m, "arrived", acked.And(e.Named.Or(e.Probe)).Or(trimmed.And(g.LastHop)))
	feedback := hdl.NewFlow(joined.Valid.And(arrived.Or(trimmed, missing), f.Manner.Is(abi.ModeROD).Not().Or(acked.And(e.Probe))), spray.Feedback{Context: f.Owner.Destination,
		Value: hdl.Mux(missing, f.Entropy, g.Entropy), Good: arrived.And(g.Marked.Not()), Marked: arrived.And(g.Marked),
		Trimmed: trimmed.And(g.LastHop.Not()), Lost: missing, Timed: timed.And(acked), RoundTrip: trip})

	corrections, correctionRoom := cells.Queue(m, "corrections", hdl.NewFlow(joined.Valid.And(f.Defers.Or(f.Resumes, f.Takes)), cms.Traffic{Owner: f.Owner,
		Sent: hdl.False, Drained: hdl.False, Stalled: hdl.False, Bytes: hdl.Only(f.Takes, cms.FullPacket(m, s.MTU)).Extend(cms.FlightBits),
		Defers: f.Defers, Size: hdl.Only(f.Defers.Or(f.Resumes), nominal)}), 16, 7)
	owed, owedRoom := cells.Queue(m, "owed", hdl.NewFlow(joined.Valid.And(f.Defers), ses.Arrear{Takes: hdl.False, First: hdl.False, Owner: f.Owner, Offset: f.Offset}), 16, 7)
	arch.Count(m, "resends_deferred", joined.Valid.And(f.Defers))
	return signalOutputs{signals: signals.Stage(m, "signal").OutOf(m, "signal"), feedback: feedback.Stage(m, "feedback").OutOf(m, "feedback"),
		corrections: corrections.OutOf(m, "correction"), arrears: owed.OutOf(m, "arrear"), room: hdl.Out(m, "room", correctionRoom.And(owedRoom)),
		echoRoom: hdl.Out(m, "echo_room", echoRoom)}
}
