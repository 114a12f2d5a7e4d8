package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

func outcomeCode(name string, o abi.Outcome) hdl.UInt {
	return hdl.Named("Outcome"+name, arch.ResultOf(o).Outcome.Width(), o)
}

// A checkedSlot is a work slot, with the outcome of its checks.
type checkedSlot struct {
	Outcome hdl.UInt
	Work    arch.Work `doc:"Without its origin."`
}

// checkWork turns each slot into work, or into the completion that refuses it.
func (r rings) checkWork(slots hdl.Stream[arch.Record[claim]]) (hdl.Stream[arch.Work], hdl.Stream[arch.Completion]) {
	m := r.m.Child("checks", "ring_checks", "Checks each work slot, and adds who sends it from the endpoint's entry. "+
		"A slot that fails gets an error completion.")
	stores := r.endpointStores(m)
	slots = slots.Into(m, "slot")
	s, shape := slots.Data, r.p.WorkShape()
	arch.Count(m, "work_fetched", slots.Fire().And(s.Failed.Not()))

	w := hdl.Parse[abi.Work](m, "slot", s.Bytes.Extend(8*hdl.SizeOf[abi.Work]()))
	badOp := hdl.Let(m, "bad_op", r.illFormed(w))
	badRoute := outcomeCode("BadRoute", abi.OutcomeBadRoute)
	checked := cells.Hold(m, "checked", hdl.Carry(slots, checkedSlot{
		Outcome: hdl.If(s.Failed, outcomeCode("Dma", abi.OutcomeDMA)).ElseIf(badOp, outcomeCode("BadOp", abi.OutcomeBadOp)).
			ElseIf(arch.InRange(w.Get("Route"), r.p.Routes).Not(), badRoute).Else(hdl.ZeroOf(badRoute)),
		Work: arch.Work{
			Ticket: s.Meta.Ticket, Origin: hdl.ZeroOf(shape.Origin), Route: w.Get("Route").Low(shape.Route.Width()),
			Opcode: w.Get("Op").Low(shape.Opcode.Width()), Form: w.Get("Form"), HasData: w.Flag("HasData"),
			Length: w.Get("Length"), RequestLength: w.Get("RequestLength"),
			Address:      hdl.Mux(w.Flag("Inline"), s.Meta.address(abi.SlotBytes-abi.InlineBytes), w.Get("Address")),
			RemoteOffset: w.Get("RemoteOffset"), RemoteKey: w.Get("RemoteKey"), HeaderData: w.Get("HeaderData"),
		},
	}))
	sender := lookUp(stores, arch.Origin{JobID: stores.entry.Get("JobID"), Initiator: stores.entry.Get("Initiator"),
		Domain: stores.entry.Get("Domain").Low(shape.Origin.Domain.Width())}, hdl.NewFlow(slots.Fire(), s.Meta.Ticket.Endpoint))

	c := checked.Data
	good, bad := cells.Route(m, "good", checked, hdl.Let(m, "good", sender.Valid.And(c.Outcome.Any().Not())))
	work := c.Work
	work.Origin = sender.Entry
	// An endpoint that was closed meanwhile has no routes. Its completion only releases the slot.
	result := arch.ResultOf(abi.OutcomeOK)
	result.Outcome = hdl.Mux(sender.Valid, c.Outcome, badRoute)
	refusal := arch.Completion{Ticket: work.Ticket, Result: result, Value: hdl.ZeroOf(r.p.CompletionShape().Value)}
	return hdl.Carry(good, work).OutOf(m, "work"), hdl.Carry(bad, refusal).OutOf(m, "refusal")
}

// illFormed reports whether an abi.Work is wrong whatever its route.
func (r rings) illFormed(w hdl.Record) hdl.Bit {
	op, form, length := w.Get("Op"), w.Get("Form"), w.Get("Length")
	code := func(name string, o abi.Op) hdl.UInt { return hdl.Named("WorkOp"+name, op.Width(), o) }
	known := op.Any().And(op.Le(code("TaggedFetchAtomic", abi.OpTaggedFetchAtomic))).Or(op.Eq(code("None", abi.OpNone)))
	if !r.p.Atomics {
		known = known.And(op.Ne(code("Atomic", abi.OpAtomic)), op.Ne(code("FetchAtomic", abi.OpFetchAtomic)))
	}
	badInline := length.Gt(length.Lit(abi.InlineBytes)).Or(op.Eq(code("Read", abi.OpRead)))
	return known.Not().Or(form.Gt(form.Lit(int(abi.FormSmall))), w.Flag("Inline").And(badInline))
}
