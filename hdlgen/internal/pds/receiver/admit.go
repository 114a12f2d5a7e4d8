package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/responder"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/wire"
)

// A visit is a packet's business with the tables of its PDC.
type visit struct {
	Known      hdl.Bit `doc:"If not, it only looks."`
	Fresh      hdl.Bit `doc:"The PDC begins afresh, at the start PSN."`
	Index      hdl.UInt
	Start, PSN hdl.UInt
	Clears     hdl.Bit `doc:"Its CLEAR_PSN may count."`
	Clear      hdl.UInt
}

// A candidate is a packet with all that is known of it before the tables have their say.
type candidate struct {
	Verdict target.Verdict
	Located located
	Watcher hdl.UInt
}

// A ruling is a candidate on its way to a placement.
type ruling struct {
	Kept, Admitted hdl.Bit
	Placement      placement
}

type admitInputs struct {
	ackBytes hdl.UInt
	located  hdl.Flow[located] // each holds for four cycles
	verdict  target.Verdict    // with it
	stores   hdl.Flow[arch.Store]
	credits  hdl.Flow[arch.Credit]
	served   hdl.Bit
}

type admitOutputs struct {
	rulings hdl.Flow[ruling]
	nacks   hdl.Flow[responder.Nack]
	closed  hdl.Flow[hdl.UInt]
	demands hdl.Flow[rccc.Demand] // with RCCC
}

func admit(parent *hdl.Module, p arch.Params, outer admitInputs) admitOutputs {
	m := parent.Child("admit", "pds_admit", "Decides each packet's fate, and what its answer will say. All tables work in step. A "+
		"packet comes in cycle 0, its entries in cycle 2, and what they mean for it in cycle 3, when it is judged. Its fate updates them "+
		"in cycles 4 and 5, in time for a packet that came in cycle 4. Its placement leaves in cycle 7.")
	in, v := outer.located.Into(m, "located"), hdl.In(m, "verdict", outer.verdict)
	l, pkt, after := in.Data, in.Data.Packet, pace(m, "packet", in.Valid, 7)
	f := hdl.Wire(m, "fate", fateShape())

	visits := hdl.NewFlow(in.Valid, hdl.Let(m, "visit", visit{Known: l.Known, Fresh: l.Fresh, Index: l.Index, Start: l.Start,
		PSN: pkt.Envelope.PSN, Clears: pkt.Clears.And(pkt.Admitted), Clear: pkt.Clear}))
	w := window(m, p, visits, f.Marks)
	guaranteed, held := guarantees(m, p, visits, w.frontier, f.Stores)
	watcher, seen := watch(m, p, visits, post{First: v.Summary.First, After: v.After, Endpoint: v.Endpoint}, w.frontier, f)
	room, inboxAddress := inboxes(m, p, inboxInputs{stores: outer.stores.Into(m, "store"), credits: outer.credits.Into(m, "credit"),
		parcels: hdl.NewFlow(in.Valid, parcel{Endpoint: v.Endpoint, Length: v.Length}), watcher: watcher, fate: f})
	reach := use{Once: v.UseOnce, Permit: v.Permit, Life: l.Life, Before: v.Before}
	hdl.Drive(f, judge(m, hdl.NewFlow(after[3], hdl.Capture(m, "plea", after[2], pleaOf(l, v))), findings{
		Standing: w.standing, Guarantee: guaranteed, Sighting: seen, Vacancy: room, Spent: useOnce(m, p, visits, reach, f.Acts),
		Slot: responseSlots(m, p, after[4].And(f.Owes), hdl.In(m, "served", outer.served)), News: gaps(m, p, visits, f)}))

	c := hdl.Capture(m, "candidate", after[3], candidate{Verdict: v, Located: l, Watcher: watcher})
	l, pkt, v = c.Located, c.Located.Packet, c.Verdict
	opens := hdl.Let(m, "opens", l.Fresh.And(pkt.Admitted, pkt.Kind.Trimmed.Not()))
	tallied := hdl.Let(m, "tallied", f.Marks.Or(f.Urgent, opens))
	told := coalesce(m, p, hdl.In(m, "ack_bytes", outer.ackBytes), hdl.NewFlow(after[4].And(tallied), receipt{Index: l.Index, Opens: opens,
		Marks: f.Marks, Urgent: f.Urgent, Highest: f.Marks.And(f.Highest), AR: pkt.AR, Bytes: hdl.Only(f.Marks, pkt.Nominal)}))

	from := responder.Sender{Known: l.Known, Index: l.Index, Envelope: pkt.Envelope}
	gapFree := w.coverage.GapFree
	writes := hdl.Let(m, "writes", f.Carries.Or(f.Acts.And(v.Action.Writes)))
	pending := responder.Pending{
		Live: tallied.Or(f.Acts, f.Echoes), Opens: opens, Action: hdl.Only(f.Acts, v.Action),
		Code:  hdl.Mux(f.Refused.And(v.Refused.Not()), hdl.Named("RcBadMkey", 6, wire.RCBadMKey), v.Code),
		Tells: f.Tells, Watcher: c.Watcher, Endpoint: v.Endpoint, Life: l.Life,
		Start: l.Start, Length: v.Length, Address: v.Address, Permit: v.Permit, Atomic: v.Atomic, Summary: v.Summary, From: from,
		Ack: responder.Ack{Due: f.Echoes.Or(tallied.And(told.Due)), Probe: pkt.Kind.Probe, Bare: pkt.Kind.control().Or(pkt.Kind.Data),
			Homeward: l.Homeward, Stores: f.Stores, Replays: f.Replays, Refused: f.Refused,
			Snapshot: responder.Snapshot{Covered: hdl.Mux(held.Any.And(cells.Reached(gapFree, held.PSN)), held.PSN, gapFree), Holding: held.Any,
				GapFree: gapFree, RcvdBytes: told.RcvdBytes, Sack: w.coverage.Sack}},
	}
	nack := hdl.Capture(m, "nack", after[6], f.Nack.Or(l.Nack.And(l.Unsure.Not().Or(f.Missing))))
	var demands hdl.Flow[rccc.Demand]
	if p.RCCC {
		demands = demandOf(after[4], l, hdl.Capture(m, "near", after[3], w.standing.InWindow.Or(w.standing.Received))).OutOf(m, "demand")
	}
	placed := placement{Meta: pending, Skip: hdl.Only(writes, pkt.Skip.Add(v.Skip)), Length: hdl.Only(writes, v.Length),
		Address: hdl.Mux(f.Carries, inboxAddress, v.Address)}
	audit(m, in, hdl.NewFlow(after[7], record{packet: pkt, fresh: l.Fresh, marks: f.Marks, placed: placed}))
	return admitOutputs{
		demands: demands,
		rulings: hdl.NewFlow(after[7], ruling{Kept: pkt.Kept, Admitted: pkt.Admitted, Placement: placed}).OutOf(m, "ruling"),
		nacks: hdl.NewFlow(after[7].And(nack), responder.Nack{Code: hdl.Mux(f.Nack, f.Code, l.Code),
			Payload: hdl.Mux(f.Early, gapFree, hdl.Only(l.Restart, l.Start)), Probe: pkt.Kind.Probe.Or(pkt.Kind.Credit), To: from}).OutOf(m, "nack"),
		closed: hdl.NewFlow(after[4].And(f.Closes), l.Index).Stage(m, "closed").OutOf(m, "closed"),
	}
}

// responseSlots reports whether the send half has room for one more packet of read data.
func responseSlots(parent *hdl.Module, p arch.Params, taken, served hdl.Bit) (free hdl.Bit) {
	m := parent.Child("slots", "pds_response_slots", "Counts the packets of read data that the card owes its peers.")
	taken, served = hdl.In(m, "taken", taken), hdl.In(m, "served", served)
	owed := hdl.Reg(m, "owed", hdl.Zero(hdl.CountBits(p.ResponseSlots())))
	owed.When(taken.Or(served), cells.Step(owed.Q, taken, served))
	m.Assert(served.Not().Or(owed.Q.Any()), "a response slot was returned that had not been taken")
	return hdl.Out(m, "free", owed.Q.Top().Not())
}
