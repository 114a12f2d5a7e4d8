package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	placementDepth = 256
	// placementSlack exceeds the packets between admission and the queue.
	placementSlack = 8
	// backlogBits counts more packets than any receive buffer holds.
	backlogBits = 16
)

// A run is a placement and the discards that come before it.
type run struct {
	Skips     hdl.Bit `doc:"There are discards."`
	Discards  hdl.UInt
	Placement placement
}

// discardIf turns a placement into one that writes and answers nothing.
func discardIf(cond hdl.Bit, p placement) placement {
	p.Length, p.Meta.Live = hdl.Only(cond.Not(), p.Length), p.Meta.Live.And(cond.Not())
	return p
}

func queuePlacements(parent *hdl.Module, p arch.Params, in hdl.Flow[ruling]) (out hdl.Stream[placement], room hdl.Bit) {
	m := parent.Child("placements", "pds_placements", "Queues placements for the receive buffer. A packet that the "+
		"buffer kept needs one even if this queue was full, so such packets are counted, and the next entry says how many to discard first.")
	in = in.Into(m, "ruling")
	owed := hdl.Reg(m.Note("Discards not yet in the queue."), "owed", hdl.Zero(backlogBits))
	owing := hdl.Reg(m, "owing", hdl.False)
	flush := hdl.Wire(m.Note("The last of them becomes an entry of its own."), "flush", hdl.Bit{})
	push := hdl.Let(m, "push", in.Valid.And(in.Data.Admitted).Or(flush))
	discards := hdl.Let(m, "discards", hdl.Mux(in.Valid, owed.Q, owed.Q.Plus(-1)))
	runs, room := cells.Queue(m, "runs", hdl.NewFlow(push, run{Skips: discards.Any(), Discards: discards,
		Placement: discardIf(in.Valid.Not(), in.Data.Placement)}), p.Backlog(placementDepth), placementSlack)
	hdl.Drive(flush, owing.Q.And(room, in.Valid.Not()))
	skipped := hdl.Let(m, "skipped", in.Valid.And(in.Data.Kept, in.Data.Admitted.Not()))
	owed.When(push, owed.Q.Lit(0)).When(skipped, owed.Q.Plus(1))
	owing.When(push, hdl.False).When(skipped, hdl.True)
	m.Assert(skipped.And(owed.Q.All()).Not(), "the receive buffer holds more packets than can be counted")
	cells.Busy(m, owing.Q)

	nth := hdl.Reg(m.Note("Which of the oldest run's discards is next."), "nth", hdl.Const(backlogBits, 1))
	through := hdl.Reg(m.Note("They are all done."), "through", hdl.False)
	discarding := hdl.Let(m, "discarding", runs.Data.Skips.And(through.Q.Not()))
	out = hdl.NewStream(m, "next", runs.Valid, discardIf(discarding, runs.Data.Placement))
	runs.Accept(out.Ready.And(discarding.Not()))
	nth.When(out.Fire(), hdl.Mux(discarding, nth.Q.Plus(1), nth.Q.Lit(1)))
	through.When(out.Fire(), discarding.And(nth.Q.Eq(runs.Data.Discards)))
	return out.OutOf(m, "placement"), hdl.Out(m, "room", room)
}
