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
	Unread, Pushed hdl.Bit
	Endpoint, Slot hdl.UInt
}

// A slotVisit marks a slot as in use, or releases it.
type slotVisit struct {
	Releasing, Pushed hdl.Bit
	Sound             hdl.Bit `doc:"The entry was read, and names a slot that its endpoint and the card have."`
	Claim             claim
}

type slotsEntry struct{ DepthLog2, FirstSlot, Base hdl.UInt }

// claimSlots asks for the work slot of each good ring entry, and marks it as in use until it is released.
// Read says that the oldest slot asked for has been passed on.
func (r rings) claimSlots(batches hdl.Stream[arch.Record[batch]], released hdl.Flow[hdl.UInt], read hdl.Bit) hdl.Stream[arch.Fetch[claim]] {
	m := r.m.Child("claims", "ring_claims", "Checks each ring entry, and marks the slot that it names as in use. "+
		"No slot is fetched again before its completion, so whatever the host posts, later blocks can index their tables by slot.")
	enable, stores := hdl.In(m, "enable", r.enable), r.endpointStores(m)
	released = released.Into(m, "released")

	next := splitBatches(m, batches.Into(m, "batch"))
	if r.p.Push {
		next = cells.Priority(m, "next_entry", r.push.entries.Into(m, "push"), next)
	}
	arch.Passes(m, "ring", next.Valid)
	posted := cells.Hold(m, "posted", next)
	owner := lookUp(stores, slotsEntry{stores.entry.Get("DepthLog2"), stores.entry.Get("FirstSlot"), stores.base("Slots", abi.SlotBytes)},
		hdl.NewFlow(next.Fire(), next.Data.Endpoint))
	slot := posted.Data.Slot
	cardSlot := hdl.Let(m, "card_slot", owner.Entry.FirstSlot.Extend(counterBits+1).Add(slot.Extend(counterBits+1)))
	beyond := slot.And(cells.Below(owner.Entry.DepthLog2, counterBits).Not()).Any()
	wanted := slotVisit{
		Releasing: hdl.False,
		Pushed:    posted.Data.Pushed,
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

	reads := asked.And(granted)
	if r.p.Push {
		direct := hdl.Wire(m, "direct", hdl.Bit{})
		reads = reads.And(direct.Not())
		reading := cells.Roster(m, "reading", r.p.Endpoints, rosterBits, hdl.NewFlow(reads, visit.Claim.Ticket.Endpoint),
			hdl.Delay(m, "slot_read", hdl.In(m, "slot_read", read)), hdl.NewFlow(request.Valid, request.Data.Claim.Ticket.Endpoint))
		hdl.Drive(direct, asked.And(granted, visit.Pushed, reading.Not()))
		hdl.Drive(r.fate.claimed, hdl.Out(m, "push_claimed", direct))
		hdl.Drive(r.fate.fetched, hdl.Out(m, "push_fetched", asked.And(visit.Pushed, direct.Not())))
		hdl.Drive(r.fate.claim, hdl.Out(m, "push_claim", visit.Claim))
	}
	claims, fits := cells.Queue(m, "claims", hdl.NewFlow(reads, visit.Claim), 8, 3)
	hdl.Drive(room, fits)
	size := hdl.SizeOf[abi.Work]()
	fetch := arch.Fetch[claim]{Meta: claims.Data, Length: hdl.Const(hdl.CountBits(size), size), Address: claims.Data.address(0)}
	return hdl.Carry(claims, fetch).OutOf(m, "fetch")
}

// splitBatches gives the entries of each batch in turn.
func splitBatches(m *hdl.Module, batches hdl.Stream[arch.Record[batch]]) hdl.Stream[postedSlot] {
	b := batches.Data
	position := hdl.Reg(m, "position", hdl.Zero(hdl.IndexBits(batchEntries)))
	out := hdl.NewStream(m, "entry", batches.Valid, postedSlot{
		Unread: b.Failed, Pushed: hdl.False, Endpoint: b.Meta.Endpoint, Slot: hdl.Pick(position.Q, b.Bytes.Split(8*entryBytes))})
	last := hdl.Let(m, "last_entry", position.Q.Plus(1).Eq(b.Meta.Entries.Low(position.Q.Width())))
	batches.Accept(out.Ready.And(last))
	position.When(out.Fire(), hdl.Mux(last, hdl.ZeroOf(position.Q), position.Q.Plus(1)))
	return out
}
