package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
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
	Placement arch.Placement[Pending]
}

// discardIf turns a placement into one that writes and answers nothing.
func discardIf(cond hdl.Bit, p arch.Placement[Pending]) arch.Placement[Pending] {
	p.Length, p.Meta.Live = only(cond.Not(), p.Length), p.Meta.Live.And(cond.Not())
	return p
}

func queuePlacements(parent *hdl.Module, in hdl.Flow[ruling]) (out hdl.Stream[arch.Placement[Pending]], room hdl.Bit) {
	m := parent.Child("placements", "pds_placements", "Queues placements for the receive buffer. A packet that the "+
		"buffer kept needs one even if this queue was full, so such packets are counted, and the next entry says how many to discard first.")
	in = in.Into(m, "ruling")
	owed := hdl.Reg(m.Note("Discards not yet in the queue."), "owed", hdl.Zero(backlogBits))
	owing := hdl.Reg(m, "owing", hdl.False)
	flush := hdl.Wire(m.Note("The last of them becomes an entry of its own."), "flush", hdl.Bit{})
	push := hdl.Let(m, "push", in.Valid.And(in.Data.Admitted).Or(flush))
	discards := hdl.Let(m, "discards", hdl.Mux(in.Valid, owed.Q, owed.Q.Plus(-1)))
	runs, room := cells.Queue(m, "runs", hdl.NewFlow(push, run{Skips: discards.Any(), Discards: discards,
		Placement: discardIf(in.Valid.Not(), in.Data.Placement)}), placementDepth, placementSlack)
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

// fence makes a store to a region or an endpoint wait for every packet that SES may have judged by the old entry.
func fence(parent *hdl.Module, stores hdl.Flow[arch.Store], kept, placed hdl.Bit) {
	m := parent.Child("fence", "pds_fence", "After a store to a region or an endpoint, reports loading until every "+
		"packet then in the receive buffer has been placed. Later packets are judged by the new entry.")
	table := hdl.NewFlow(stores.Valid, stores.Data.Table).Into(m, "store_table")
	kept, placed = hdl.Delay(m, "kept", hdl.In(m, "kept", kept)), hdl.Delay(m, "placed", hdl.In(m, "placed", placed))
	store := hdl.Let(m, "store", table.Valid.And(table.Data.Is(int(abi.TableRegion)).Or(table.Data.Is(int(abi.TableEndpoint)))))
	stored := hdl.Delay(m, "stored", store)

	backlog := hdl.Reg(m.Note("Packets kept and not yet placed."), "backlog", hdl.Zero(backlogBits))
	next := hdl.Let(m, "next_backlog", cells.Step(backlog.Q, kept, placed))
	backlog.When(kept.Or(placed), next)
	older := hdl.Reg(m.Note("Those of them that came before the store."), "older", hdl.Zero(backlogBits))
	waiting := hdl.Let(m, "waiting", older.Q.Any())
	older.When(stored, next).When(placed.And(waiting), older.Q.Plus(-1))
	cells.Loading(m, store.Or(stored, waiting))
}
