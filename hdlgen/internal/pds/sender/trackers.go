package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A tracker is all that the card keeps of a packet in flight.
type tracker struct {
	Pending     hdl.Bit  `doc:"It waits to be read and sent."`
	Due         hdl.Bit  `doc:"It is lost, and waits for a turn."`
	Inferred    hdl.Bit  `doc:"No NACK has said so."`
	Resends     hdl.UInt `doc:"0, 1, or 2 for more."`
	Unreadable  hdl.Bit  `doc:"A read of its payload failed."`
	Settled     hdl.Bit  `doc:"It has an answer of its own, with this result."`
	Result      arch.Result
	Sent        hdl.UInt `doc:"When it last left."`
	Entropy     hdl.UInt `doc:"And on which path."`
	PDC, Offset hdl.UInt
	Piece       ses.Piece
	Address     hdl.UInt
}

// located is a packet and where its payload lies in host memory.
type located struct {
	Packet  Packet
	Address hdl.UInt
}

// A trackedValue is what a fetching atomic found.
type trackedValue struct {
	Tracker, Value hdl.UInt
}

// A stamp says that a packet has left.
type stamp struct {
	Tracker, Entropy                     hdl.UInt
	Resent, Express, Ordered, Unreadable hdl.Bit
}

type trackerEvent struct {
	Create, Stamp, Visit hdl.Bit
	Stamped              stamp
	Step                 visit
}

// An ending is a packet that needs no more sending.
type ending struct {
	PDC, Tracker hdl.UInt
	Ticket       arch.Ticket
	Manner       ses.Manner
	Last         hdl.Bit
	Unwanted     hdl.Bit `doc:"The target has refused or deferred it."`
	Pending      hdl.Bit `doc:"A read of its payload may still be under way."`
	Failed       hdl.Bit
	Result       arch.Result
}

type trackerOutputs struct {
	fresh, resent hdl.Stream[located]
	rewinding     hdl.Bit // ROD resends are on their way to the link
	values        hdl.Flow[trackedValue]
	findings      hdl.Flow[finding]
	ended         hdl.Stream[ending]
	room          hdl.Bit // for the packets of the turns under way, and of one more
}

// track keeps the packets in flight. Express says that the express lane takes the new one.
func track(parent *hdl.Module, p arch.Params, now hdl.UInt, s arch.Settings, packets hdl.Flow[numbered], express hdl.Bit, stamps hdl.Flow[stamp], visits hdl.Stream[visit], mayFind hdl.Bit) trackerOutputs {
	m := parent.Child("trackers", "trackers", "Keeps each packet in flight, and decides its resends. A hole in a SACK bitmap is a loss "+
		"once a packet or probe sent more than the reorder time after it is acknowledged. A lost packet goes again at once "+
		"if its window and credit allow, and otherwise waits for a turn. A timeout never waits.")
	now, s, packets = hdl.In(m, "now", now).Low(32), hdl.In(m, "settings", s), packets.Into(m, "numbered")
	room := hdl.Wire(m, "visit_room", hdl.Bit{})
	requests := trackerEvents(m, packets, stamps.Into(m, "stamp"), visits.Into(m, "visit").Gate(m, "admitted", room))
	// New packets are four cycles apart, so one register holds each until its entry is up.
	born := hdl.Capture(m, "born", packets.Valid, packets.Data)
	created := tracker{Pending: born.Void.Not(), Due: hdl.False, Inferred: hdl.False, Resends: hdl.Zero(2), Unreadable: hdl.False, Settled: hdl.False,
		Result: arch.ResultOf(abi.OutcomeOK), Sent: now, Entropy: hdl.Zero(arch.EntropyBits), PDC: born.Packet.PDC, Offset: born.Packet.Offset, Piece: born.Packet.Piece, Address: born.Address}
	table := cells.NewTable(m, "entries", created, p.Trackers, hdl.NewFlow(requests.Valid, requests.Data.Step.Tracker))
	event, t := cells.Beside(m, "event", requests).Data, table.State
	v, visiting := event.Step, table.Valid.And(event.Visit)

	// The time of a packet sent several times is evidence only if the ACK tells which copy arrived.
	sampling := visiting.And(v.Sample)
	certain := hdl.Let(m, "certain", t.Pending.Not().And(t.Resends.Eq(v.Retx.UInt(2))))
	evident := hdl.Capture(m, "evident", sampling, v.Probe.Or(certain))
	cutoff := hdl.Capture(m.Note("A hole sent by this time is lost."), "cutoff", sampling,
		hdl.Mux(v.Probe, v.ProbeSent, t.Sent).Sub(s.ReorderTime.Extend(32)))
	inRun := hdl.Let(m, "in_run", visiting.And(v.Sample.Or(v.Hole).Not()))
	manner := t.Piece.Manner
	able := hdl.Let(m, "resendable", t.Pending.Or(t.Settled, manner.Is(abi.ModeUUD)).Not())
	may := hdl.Let(m, "may_resend", inRun.And(able))
	// Read data on a PDC is its sender's to resend.
	doubted := v.Doubts.Not().Or(manner.Fetch, manner.Is(abi.ModeRUDI))
	lost := hdl.Let(m, "lost", visiting.And(v.Hole, able, t.Due.Not(), doubted, evident, cells.Reached(cutoff, t.Sent)))
	nacked := hdl.Let(m.Note("A NACK of the first copy is stale once a second has left."), "nacked",
		may.And(v.Cause.Nack, t.Due.Not(), v.Retx.Or(t.Resends.Is(0))))
	// A ROD packet that has yet to leave will be dropped unless the resends pass it, so it waits with them.
	prompt := v.Terms.Prompt
	rewound := hdl.Let(m, "rewound", inRun.And(v.Cause.Rewind, t.Settled.Not(), hdl.Mux(prompt, t.Pending, t.Due).Not()))
	timedOut, restarted := may.And(v.Cause.Timeout), may.And(v.Cause.Restart)
	called := hdl.Let(m.Note("The tracker may have passed to another packet while the turn came."), "called", inRun.And(v.Cause.Turn, t.Due, t.PDC.Eq(v.PDC)))
	wanted, ends := hdl.Let(m, "wanted", lost.Or(nacked, rewound)), inRun.And(v.Cause.resends().Not())
	resends := hdl.Let(m, "resends", wanted.And(prompt).Or(timedOut, restarted, called.And(able)))
	defers := hdl.Let(m, "defers", wanted.And(prompt.Not()))
	resumes := hdl.Let(m, "resumes", t.Due.And(rewound.Or(timedOut, restarted, called, ends)))
	inferred := hdl.Mux(called, t.Inferred, v.Hole)
	for _, c := range []struct {
		name string
		cond hdl.Bit
	}{{"resends", resends}, {"resends_loss", resends.And(inferred)},
		{"resends_nack", resends.And(inferred.Or(timedOut, restarted).Not())}, {"resends_timeout", timedOut}, {"resends_restart", restarted}} {
		arch.Count(m, c.name, c.cond)
	}

	next := t
	next.Pending = resends.Or(t.Pending.And(event.Stamp.Not()))
	next.Due, next.Inferred = defers.Or(t.Due.And(resumes.Not())), hdl.Mux(t.Due, t.Inferred, v.Hole)
	next.Resends = hdl.Mux(event.Stamp.And(event.Stamped.Resent, t.Resends.Top().Not()), t.Resends.Plus(1), t.Resends)
	next.Unreadable = t.Unreadable.Or(event.Stamp.And(event.Stamped.Unreadable))
	settles := hdl.Let(m, "settles", sampling.And(v.Note.Settles))
	next.Settled, next.Result = t.Settled.Or(settles), hdl.Mux(settles, vetted(v.Note, manner), t.Result)
	next.Sent, next.Entropy = hdl.Mux(event.Stamp, now, t.Sent), hdl.Mux(event.Stamp, event.Stamped.Entropy, t.Entropy)
	// The sample of a probe, or of a late ACK, names no tracker, and writes back what it read.
	table.Update(hdl.Mux(event.Create, created, next))

	again := hdl.NewFlow(resends, located{Packet{v.PDC, v.Terms.Context, table.Index, t.Offset, hdl.True, hdl.False, t.Piece}, t.Address}).Stage(m, "again")
	result := hdl.If(t.Unreadable, arch.ResultOf(abi.OutcomeDMA)).ElseIf(t.Settled, t.Result).Else(v.Failure)
	found := finding{Echoes: v.Terms.Echoes, Evident: certain, Lost: lost, TimedOut: timedOut.And(v.Terms.Silence, t.Due.Not()),
		Defers: defers, Resumes: resumes, Takes: v.Cause.Turn, Owner: cms.Candidate{Destination: v.Terms.Context, PDC: v.PDC}, Manner: manner,
		Payload: t.Piece.Payload(), Offset: t.Offset.Low(hdl.IndexBits(p.PDCWindow)), Age: now.Sub(t.Sent), Entropy: t.Entropy}
	findings := hdl.NewFlow(visiting.And(v.Terms.Echoes.Or(v.Hole, v.Cause.resends(), t.Due)), found).Stage(m, "finding")
	over := hdl.NewFlow(ends, ending{v.PDC, table.Index, t.Piece.Ticket, manner, t.Piece.Last,
		t.Result.Failed().And(t.Piece.Last.Not()), t.Pending, v.Failure.Failed(), result})
	if p.Push {
		express = hdl.In(m, "express", express)
	}
	first := hdl.NewFlow(packets.Valid.And(packets.Data.Void.Or(express).Not()), located{packets.Data.Packet, packets.Data.Address})
	fresh, freshRoom := cells.Queue(m, "fresh", first, 8, 4)
	resent, resentRoom := cells.Queue(m, "resent", again, 64, 6)
	ended, endedRoom := cells.Queue(m, "ended", over.Stage(m, "over"), min(32, p.Trackers), 6)
	hdl.Drive(room, hdl.Delay(m, "has_room", resentRoom.And(endedRoom, hdl.In(m, "may_find", mayFind))))

	left := hdl.NewFlow(table.Valid.And(event.Stamp), event.Stamped.Resent)
	lanes := []passage{{"fresh", first.Valid, left.Valid.And(left.Data.Or(event.Stamped.Express).Not())}, {"resent", again.Valid, left.If(left.Data).Valid}}
	if p.Push {
		lanes = append(lanes, passage{"express", express, left.If(event.Stamped.Express).Valid})
	}
	ended = fence(m, p, ended, lanes)
	ordered := hdl.Reg(m.Note("ROD packets in the lane of resends."), "ordered_inside", hdl.Zero(hdl.CountBits(p.Trackers)))
	ordered.Next(cells.Step(ordered.Q, again.Valid.And(again.Data.Packet.Piece.Manner.Is(abi.ModeROD)), left.Valid.And(left.Data, event.Stamped.Ordered)))
	return trackerOutputs{fresh: fresh.OutOf(m, "fresh"), resent: resent.OutOf(m, "resent"), ended: ended.OutOf(m, "ended"), findings: findings.OutOf(m, "finding"),
		room: hdl.Out(m, "room", freshRoom), rewinding: hdl.Out(m, "rewinding", hdl.Delay(m, "rewinding", ordered.Q.Any())),
		values: hdl.NewFlow(settles.And(v.Note.HasValue), trackedValue{table.Index, v.Note.Value}).OutOf(m, "value")}
}

// vetted is a packet's result. Success without the data that it asked for is none.
func vetted(n note, manner ses.Manner) arch.Result {
	lacking := manner.Read.And(n.Delivered.Not()).Or(manner.Fetch.And(n.HasValue.Not()))
	return hdl.Mux(lacking.And(n.Result.Outcome.Is(int(abi.OutcomeRefused)).Not()), refusal(hdl.Const(8, wire.RCUnsupportedSize)), n.Result)
}

// trackerEvents merges new packets, which cannot wait, stamps, which can wait a cycle, and visits.
func trackerEvents(m *hdl.Module, packets hdl.Flow[numbered], stamps hdl.Flow[stamp], visits hdl.Stream[visit]) hdl.Flow[trackerEvent] {
	offered := hdl.NewStream(m, "stamp_offered", stamps.Valid, stamps.Data)
	held := cells.Register(m, "stamping", offered)
	m.Assert(stamps.Valid.Not().Or(offered.Ready), "a stamp was lost")
	visit := trackerEvent{hdl.False, hdl.False, hdl.True, held.Data, visits.Data}
	create, stamped := visit, visit
	create.Create, create.Visit, create.Step.Tracker = hdl.True, hdl.False, packets.Data.Packet.Tracker
	stamped.Stamp, stamped.Visit, stamped.Step.Tracker = hdl.True, hdl.False, held.Data.Tracker
	return cells.Fill(m, "request", hdl.NewFlow(packets.Valid, create),
		cells.Priority(m, "other_event", hdl.Carry(held, stamped), hdl.Carry(visits, visit)))
}

// A passage is the packets that enter and leave a lane.
type passage struct {
	name           string
	enters, leaves hdl.Bit
}

// fence holds back the ending of a pending packet until all that had entered the lanes have left them.
// So the host never gets a buffer back while the card may still read it.
func fence(m *hdl.Module, p arch.Params, ended hdl.Stream[ending], lanes []passage) hdl.Stream[ending] {
	waiting := hdl.Reg(m, "fencing", hdl.False)
	starts := hdl.Let(m, "fence_starts", ended.Valid.And(ended.Data.Pending, waiting.Q.Not()))
	empty := hdl.True
	for _, lane := range lanes {
		zero := hdl.Zero(hdl.CountBits(p.Trackers))
		inside, ahead := hdl.Reg(m, lane.name+"_inside", zero), hdl.Reg(m, lane.name+"_ahead", zero)
		level := hdl.Let(m, lane.name+"_level", cells.Step(inside.Q, lane.enters, lane.leaves))
		inside.Next(level)
		ahead.When(starts, level).When(lane.leaves.And(ahead.Q.Any()), ahead.Q.Plus(-1))
		empty = empty.And(ahead.Q.Any().Not())
	}
	passed := hdl.Reg(m, "fence_passed", hdl.False)
	out := ended.Gate(m, "fenced", ended.Data.Pending.Not().Or(passed.Q))
	waiting.When(starts, hdl.True).When(out.Fire(), hdl.False)
	passed.When(out.Fire(), hdl.False).When(waiting.Q.And(empty), hdl.True)
	return out
}
