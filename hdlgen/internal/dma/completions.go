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
		},
		Address: offsetFrom(queue.Entry.Base, position, hdl.SizeOf[abi.Completion]()),
	}), 8, 3)
	hdl.Drive(room, fits)
	writeReports(m, engine, reports)
	return hdl.NewFlow(early.Valid.And(early.Data.Restarting.Not()), ticket.Slot).OutOf(m, "released")
}

// writeReports puts each report at the start of a row of RAM, and has the engine copy it from there.
func writeReports(m *hdl.Module, engine link, reports hdl.Stream[addressedReport]) {
	held := cells.Hold(m, "report", reports)
	size := hdl.SizeOf[abi.Completion]()
	flights := newLedger(m, completionWrites, hdl.Carry(held, transfer[hdl.Bit]{Meta: held.Data.Report.Result.Failed(),
		Empty: hdl.False, Length: hdl.Const(lengthBits, size), HostAddress: held.Data.Address}), engine.statuses)
	flights.issue(m, engine, hdl.True, engine.address(flights.index, engine.rowBytes()))

	ram := hdl.NewRAM(m, "rows", held.Data.Report, completionWrites, cells.StyleFor(completionWrites))
	ram.Write(flights.issued, flights.index, held.Data.Report)
	read := engine.reads[0]
	row := ram.Read("row", read.Valid, read.Data.Low(flights.index.Width()))
	hdl.Drive(engine.readData[0], hdl.Compose[abi.Completion](m, "entry", hdl.Fields{
		"Slot": row.Slot, "Outcome": row.Result.Outcome, "Code": row.Result.Code, "Phase": row.Phase}))
	hdl.Drive(engine.readData[1], hdl.ZeroOf(engine.readData[1]))

	written := flights.done.Accept(hdl.True).If(flights.done.Data.Failed.Not())
	arch.Count(m, "completions", written.Valid)
	arch.Count(m, "error_completions", written.Valid.And(written.Data.Meta))
}
