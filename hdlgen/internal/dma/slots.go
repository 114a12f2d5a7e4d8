package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// A claim is a work slot that the card has marked as in use.
type claim struct {
	Ticket arch.Ticket
	Base   hdl.UInt `doc:"The slot's address, without its low bits."`
}

func (c claim) address(offset int) hdl.UInt {
	return hdl.Cat(c.Base, hdl.Const(hdl.IndexBits(abi.SlotBytes), offset))
}

// A postedSlot is one ring entry.
type postedSlot struct {
	Unread         hdl.Bit
	Endpoint, Slot hdl.UInt
}

// A slotVisit marks a slot as in use, or releases it.
type slotVisit struct {
	Releasing hdl.Bit
	Sound     hdl.Bit `doc:"The entry was read, and names a slot that its endpoint and the card have."`
	Claim     claim
}

type slotsEntry struct{ DepthLog2, FirstSlot, Base hdl.UInt }

// claimSlots asks for the work slot of each good ring entry, and marks it as in use until it is released.
func (r rings) claimSlots(batches hdl.Stream[record[batch]], released hdl.Flow[hdl.UInt]) hdl.Stream[arch.Fetch[claim]] {
	m := r.m.Child("claims", "ring_claims", "Checks each ring entry, and marks the slot that it names as in use. "+
		"No slot is fetched again before its completion, so whatever the host posts, later blocks can index their tables by slot.")
	enable, stores := hdl.In(m, "enable", r.enable), r.endpointStores(m)
	released = released.Into(m, "released")

	next := splitBatches(m, batches.Into(m, "batch"))
	posted := cells.Hold(m, "posted", next)
	owner := lookUp(stores, slotsEntry{stores.entry.Get("DepthLog2"), stores.entry.Get("FirstSlot"), stores.base("Slots", abi.SlotBytes)},
		hdl.NewFlow(next.Fire(), next.Data.Endpoint))
	slot := posted.Data.Slot
	cardSlot := hdl.Let(m, "card_slot", owner.Entry.FirstSlot.Extend(counterBits+1).Add(slot.Extend(counterBits+1)))
	beyond := slot.And(cells.Below(owner.Entry.DepthLog2, counterBits).Not()).Any()
	wanted := slotVisit{
		Releasing: hdl.False,
		Sound:     owner.Valid.And(posted.Data.Unread.Or(beyond).Not(), arch.InRange(cardSlot, r.p.WorkSlots)),
		Claim: claim{
			Ticket: arch.Ticket{Endpoint: posted.Data.Endpoint, Slot: cardSlot.Low(released.Data.Width())},
			Base:   offsetFrom(owner.Entry.Base, slot, abi.SlotBytes).From(hdl.IndexBits(abi.SlotBytes)),
		},
	}
	release := wanted
	release.Releasing, release.Claim.Ticket.Slot = hdl.True, released.Data

	room := hdl.Wire(m, "room", hdl.Bit{})
	request := cells.Fill(m, "request", hdl.NewFlow(released.Valid, release), hdl.Carry(posted, wanted).Gate(m, "wanted", enable.And(room)))
	table := cells.NewTable(m, "in_use", hdl.Bit{}, r.p.WorkSlots, hdl.NewFlow(request.Valid, request.Data.Claim.Ticket.Slot))
	visit := cells.Beside(m, "visit", request).Data
	table.Update(visit.Releasing.Not().And(table.State.Or(visit.Sound)))
	asked, granted := table.Valid.And(visit.Releasing.Not()), hdl.Let(m, "granted", visit.Sound.And(table.State.Not()))
	arch.Count(m, "bad_slots", asked.And(granted.Not()))

	claims, fits := cells.Queue(m, "claims", hdl.NewFlow(asked.And(granted), visit.Claim), 8, 3)
	hdl.Drive(room, fits)
	size := hdl.SizeOf[abi.Work]()
	fetch := arch.Fetch[claim]{Meta: claims.Data, Length: hdl.Const(hdl.CountBits(size), size), Address: claims.Data.address(0)}
	return hdl.Carry(claims, fetch).OutOf(m, "fetch")
}

// splitBatches gives the entries of each batch in turn.
func splitBatches(m *hdl.Module, batches hdl.Stream[record[batch]]) hdl.Stream[postedSlot] {
	b := batches.Data
	position := hdl.Reg(m, "position", hdl.Zero(hdl.IndexBits(batchEntries)))
	out := hdl.NewStream(m, "entry", batches.Valid, postedSlot{
		Unread: b.Failed, Endpoint: b.Meta.Endpoint, Slot: hdl.Pick(position.Q, b.Bytes.Split(8*entryBytes))})
	last := hdl.Let(m, "last_entry", position.Q.Plus(1).Eq(b.Meta.Entries.Low(position.Q.Width())))
	batches.Accept(out.Ready.And(last))
	position.When(out.Fire(), hdl.Mux(last, hdl.ZeroOf(position.Q), position.Q.Plus(1)))
	return out
}

func outcomeCode(name string, o abi.Outcome) hdl.UInt {
	return hdl.Named("Outcome"+name, arch.ResultOf(o).Outcome.Width(), o)
}

// A checkedSlot is a work slot, with the outcome of its checks.
type checkedSlot struct {
	Ticket                           arch.Ticket
	Outcome, Route, Length           hdl.UInt
	Address, RemoteOffset, RemoteKey hdl.UInt
}

// checkWork turns each slot into work, or into the completion that refuses it.
func (r rings) checkWork(slots hdl.Stream[record[claim]]) (hdl.Stream[arch.Work], hdl.Stream[arch.Completion]) {
	m := r.m.Child("checks", "ring_checks", "Checks each work slot, and adds who sends it from the endpoint's entry. "+
		"A slot that fails gets an error completion.")
	stores := r.endpointStores(m)
	slots = slots.Into(m, "slot")
	s, shape := slots.Data, r.p.WorkShape()
	arch.Count(m, "work_fetched", slots.Fire().And(s.Failed.Not()))

	w := hdl.Parse[abi.Work](m, "slot", s.Bytes.Extend(8*hdl.SizeOf[abi.Work]()))
	op, length := w.Get("Op"), w.Get("Length")
	badOp := hdl.Let(m, "bad_op", op.Ne(hdl.Named("WorkOpWrite", op.Width(), abi.OpWrite)).
		Or(w.Flag("Inline").And(length.Gt(length.Lit(abi.InlineBytes)))))
	badRoute := outcomeCode("BadRoute", abi.OutcomeBadRoute)
	checked := cells.Hold(m, "checked", hdl.Carry(slots, checkedSlot{
		Ticket: s.Meta.Ticket,
		Outcome: hdl.If(s.Failed, outcomeCode("Dma", abi.OutcomeDMA)).ElseIf(badOp, outcomeCode("BadOp", abi.OutcomeBadOp)).
			ElseIf(arch.InRange(w.Get("Route"), r.p.Routes).Not(), badRoute).Else(hdl.ZeroOf(badRoute)),
		Route: w.Get("Route").Low(shape.Route.Width()), Length: length,
		Address:      hdl.Mux(w.Flag("Inline"), s.Meta.address(abi.SlotBytes-abi.InlineBytes), w.Get("Address")),
		RemoteOffset: w.Get("RemoteOffset"), RemoteKey: w.Get("RemoteKey"),
	}))
	sender := lookUp(stores, arch.Origin{JobID: stores.entry.Get("JobID"), Initiator: stores.entry.Get("Initiator"),
		Domain: stores.entry.Get("Domain").Low(shape.Origin.Domain.Width())}, hdl.NewFlow(slots.Fire(), s.Meta.Ticket.Endpoint))

	c := checked.Data
	good, bad := cells.Route(m, "good", checked, hdl.Let(m, "good", sender.Valid.And(c.Outcome.Any().Not())))
	work := arch.Work{Ticket: c.Ticket, Origin: sender.Entry, Route: c.Route, Length: c.Length,
		Address: c.Address, RemoteOffset: c.RemoteOffset, RemoteKey: c.RemoteKey}
	// An endpoint that was closed meanwhile has no routes. Its completion only releases the slot.
	result := arch.ResultOf(abi.OutcomeOK)
	result.Outcome = hdl.Mux(sender.Valid, c.Outcome, badRoute)
	return hdl.Carry(good, work).OutOf(m, "work"), hdl.Carry(bad, arch.Completion{Ticket: c.Ticket, Result: result}).OutOf(m, "refusal")
}
