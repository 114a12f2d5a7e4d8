package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// completionWrites is the number of completions on their way to the host.
const completionWrites = 64

// A queueVisit adds a completion to its endpoint's queue, or restarts the queue.
type queueVisit struct {
	Restarting hdl.Bit
	Completion arch.Completion
}

type queueEntry struct{ DepthLog2, FirstSlot, Base hdl.UInt }

// A report is the fields of an abi.Completion.
type report struct {
	Phase  hdl.Bit
	Slot   hdl.UInt
	Result arch.Result
	Value  hdl.UInt
}

type addressedReport struct {
	Report  report
	Address hdl.UInt
}

// writeCompletions writes both streams to the host. It releases each slot before it asks for the write.
func (r rings) writeCompletions(engine link, completions, refusals hdl.Stream[arch.Completion]) (released hdl.Flow[hdl.UInt]) {
	m := r.m.Child("completions", "ring_completions", "Writes each completion to the next entry of its endpoint's queue, "+
		"which has as many entries as the endpoint has slots. The slot is released first. A closed endpoint's completions are dropped.")
	engine = engine.into(m, "dma")
	stores := r.endpointStores(m)
	room := hdl.Wire(m, "room", hdl.Bit{})
	merged := cells.Alternate(m, "merged", cells.Hold(m, "held_completion", completions.Into(m, "completion")),
		cells.Hold(m, "held_refusal", refusals.Into(m, "refusal"))).Gate(m, "admitted", room)

	restarts := cells.Latch(m, "restart", stores.indices)
	restart := merged.Data
	restart.Ticket.Endpoint = restarts.Data
	request := cells.Priority(m, "request",
		hdl.Carry(restarts, queueVisit{hdl.True, restart}), hdl.Carry(merged, queueVisit{hdl.False, merged.Data})).Accept(hdl.True)
	table := cells.NewTable(m, "written", hdl.Bits(counterBits), r.p.Endpoints, hdl.NewFlow(request.Valid, request.Data.Completion.Ticket.Endpoint))
	early := request.Stage(m, "early")
	ticket := early.Data.Completion.Ticket
	queue := lookUp(stores, queueEntry{stores.entry.Get("DepthLog2"), stores.entry.Get("FirstSlot"), stores.base("Completions", queueAlignment)},
		hdl.NewFlow(early.Valid, ticket.Endpoint))
	visit, written := early.Stage(m, "visit").Data, table.State
	table.Update(hdl.Mux(visit.Restarting, hdl.Zero(counterBits), written.Plus(1)))

	position := hdl.Let(m, "position", written.And(cells.Below(queue.Entry.DepthLog2, counterBits)))
	reports, fits := cells.Queue(m, "reports", hdl.NewFlow(table.Valid.And(visit.Restarting.Not(), queue.Valid), addressedReport{
		Report: report{
			Phase:  written.At(queue.Entry.DepthLog2).Not(),
			Slot:   visit.Completion.Ticket.Slot.Extend(counterBits).Sub(queue.Entry.FirstSlot),
			Result: visit.Completion.Result,
			Value:  visit.Completion.Value,
		},
		Address: offsetFrom(queue.Entry.Base, position, hdl.SizeOf[abi.Completion]()),
	}), 8, 3)
	hdl.Drive(room, fits)
	writeReports(m, engine, reports)
	return hdl.NewFlow(early.Valid.And(early.Data.Restarting.Not()), ticket.Slot).OutOf(m, "released")
}

// writeReports writes each report as an abi.Completion, and counts it once it is there.
func writeReports(m *hdl.Module, engine link, reports hdl.Stream[addressedReport]) {
	r, size := reports.Data.Report, hdl.SizeOf[abi.Completion]()
	done := writeNotes(m, "scribe", engine, completionWrites, hdl.Carry(reports, arch.Note[hdl.Bit]{
		Meta:   r.Result.Failed().And(r.Result.Outcome.Ne(outcomeCode("Deferred", abi.OutcomeDeferred))),
		Length: hdl.Const(hdl.CountBits(size), size), Address: reports.Data.Address,
		Bytes: hdl.Compose[abi.Completion](m, "entry", hdl.Fields{
			"Slot": r.Slot, "Outcome": r.Result.Outcome, "Code": r.Result.Code, "Value": r.Value, "Phase": r.Phase}),
	}))
	written := done.Accept(hdl.True).If(done.Data.Failed.Not())
	arch.Count(m, "completions", written.Valid)
	arch.Count(m, "error_completions", written.Valid.And(written.Data.Meta))
}
