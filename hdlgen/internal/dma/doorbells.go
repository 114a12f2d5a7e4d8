package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// queueAlignment divides the address of every ring and completion queue.
const queueAlignment = 64

// A batch is consecutive entries of one ring.
type batch struct {
	Endpoint hdl.UInt
	Entries  hdl.UInt
}

// A ringVisit is a reason to update a ring's counters: a doorbell, a turn, or else a store.
type ringVisit struct {
	Rung, Turn       hdl.Bit
	Endpoint, Posted hdl.UInt
}

type ringState struct {
	Queued          hdl.Bit `doc:"The endpoint is waiting for its turn."`
	Posted, Fetched hdl.UInt
}

type ringEntry struct{ DepthLog2, Base hdl.UInt }

// answerDoorbells asks for the ring entries that doorbells announce. Read says that the oldest batch has been passed on.
func (r rings) answerDoorbells(doorbells hdl.Flow[Doorbell], read hdl.Bit) hdl.Stream[arch.Fetch[batch]] {
	m := r.m.Child("doorbells", "ring_doorbells", "Turns doorbells into reads of ring entries. Endpoints with entries "+
		"to fetch take turns, and a turn reads up to the end of an aligned group, so never past the end of the ring. "+
		"When nobody waits, a doorbell for one group is served at once.")
	enable, stores := hdl.In(m, "enable", r.enable), r.endpointStores(m)
	doorbells = doorbells.Into(m, "doorbell")
	bell, zero := doorbells.Data, hdl.Zero(counterBits)

	requeued := hdl.FlowWire(m, "requeued", bell.Endpoint)
	waiting, _ := cells.Queue(m, "waiting", cells.Stage(m, "requeued", requeued), r.p.Endpoints, 1)
	vacant := hdl.Wire(m.Note("No batch is on offer, and no turn is on its way to make one."), "vacant", hdl.Bit{})
	turns, restarts := waiting.Gate(m, "turn", enable.And(vacant)), cells.Latch(m, "restart", stores.indices)
	request := cells.Fill(m, "request", hdl.NewFlow(doorbells.Valid, ringVisit{hdl.True, hdl.False, bell.Endpoint, bell.Posted}),
		cells.Priority(m, "chore",
			hdl.Carry(restarts, ringVisit{hdl.False, hdl.False, restarts.Data, bell.Posted}),
			hdl.Carry(turns, ringVisit{hdl.False, hdl.True, turns.Data, bell.Posted})))

	table := cells.NewTable(m, "counters", ringState{hdl.False, zero, zero}, r.p.Endpoints, hdl.NewFlow(request.Valid, request.Data.Endpoint))
	early := request.Stage(m, "early")
	ring := lookUp(stores, ringEntry{stores.entry.Get("DepthLog2"), stores.base("Ring", queueAlignment)},
		hdl.NewFlow(early.Valid, early.Data.Endpoint))
	visit, state := early.Stage(m, "visit").Data, table.State
	rung, turn := hdl.Let(m, "rung", table.Valid.And(visit.Rung)), hdl.Let(m, "in_turn", table.Valid.And(visit.Turn))
	offered := hdl.Reg(m, "batch_valid", hdl.False)
	hdl.Drive(vacant, offered.Q.Or(turn, early.Valid.And(early.Data.Turn)).Not())

	mask := hdl.Let(m, "ring_mask", cells.Below(ring.Entry.DepthLog2, counterBits))
	groupBits := hdl.IndexBits(batchEntries)
	span := hdl.Let(m.Note("Entries up to the end of the group."), "span",
		state.Fetched.Low(groupBits).Not().And(mask.Low(groupBits)).Extend(groupBits+1).Plus(1))
	inSpan := func(n hdl.UInt) hdl.Bit { return n.From(groupBits + 1).Any().Not().And(n.Low(groupBits + 1).Le(span)) }
	ahead, behind := hdl.Let(m, "announced", visit.Posted.Sub(state.Fetched)), hdl.Let(m, "unfetched", state.Posted.Sub(state.Fetched))

	believed := hdl.Let(m, "believed", rung.And(ring.Valid, ahead.Le(cells.OneHot(ring.Entry.DepthLog2, counterBits))))
	unhindered := hdl.Let(m, "unhindered", rung.And(ring.Valid, enable, vacant, state.Queued.Or(waiting.Valid).Not()))
	pushed, batches := hdl.False, hdl.FlowWire(m, "batch_taken", bell.Endpoint)
	if r.p.Push {
		whole := hdl.Delay(m, "whole", hdl.Delay(m, "whole_early", hdl.In(m, "whole", r.push.whole)))
		reading := cells.Roster(m, "reading", r.p.Endpoints, rosterBits, batches, hdl.Delay(m, "batch_read", hdl.In(m, "batch_read", read)), hdl.NewFlow(doorbells.Valid, bell.Endpoint))
		earlier := state.Queued.Or(reading, offered.Q.And(batches.Data.Eq(visit.Endpoint)))
		pushed = hdl.Let(m, "pushed", whole.And(ring.Valid, enable, earlier.Not(), visit.Posted.Eq(state.Fetched.Plus(1))))
		hdl.Drive(r.fate.next, hdl.Out(m, "pushed", pushed))
	}
	atOnce := hdl.Let(m, "at_once", unhindered.And(inSpan(ahead)).Or(pushed))
	lastTurn := hdl.Let(m, "last_turn", inSpan(behind))
	requeued.Drive(hdl.NewFlow(hdl.Mux(turn, lastTurn.Not(), believed.And(state.Queued.Or(atOnce).Not())), visit.Endpoint))
	table.Update(hdl.If(visit.Rung, ringState{
		Queued: state.Queued.Or(believed.And(atOnce.Not())),
		Posted: hdl.Mux(believed, visit.Posted, state.Posted), Fetched: hdl.Mux(atOnce, visit.Posted, state.Fetched),
	}).ElseIf(visit.Turn, ringState{
		Queued: lastTurn.Not(),
		Posted: state.Posted, Fetched: hdl.Mux(lastTurn, state.Posted, state.Fetched.Add(span.Extend(counterBits))),
	}).Else(ringState{state.Queued, zero, zero}))
	arch.Count(m, "bad_doorbells", rung.And(believed.Not()))

	entries := hdl.Let(m, "entries", hdl.If(visit.Rung, ahead.Low(groupBits+1)).ElseIf(lastTurn, behind.Low(groupBits+1)).Else(span))
	out := hdl.NewStream(m, "batch", offered.Q, hdl.Capture(m, "batch", unhindered.Or(turn), arch.Fetch[batch]{
		Meta:    batch{visit.Endpoint, entries},
		Length:  entries.AppendZeros(hdl.IndexBits(entryBytes)),
		Address: offsetFrom(ring.Entry.Base, state.Fetched.And(mask), entryBytes),
	}))
	offered.Next(hdl.If(offered.Q, out.Ready.Not()).
		ElseIf(turn, ring.Valid.And(state.Posted.Ne(state.Fetched))).Else(atOnce.And(pushed.Not(), visit.Posted.Ne(state.Fetched))))
	batches.Drive(hdl.NewFlow(out.Fire(), out.Data.Meta.Endpoint))
	cells.Busy(m, offered.Q)
	return out.OutOf(m, "batch")
}
