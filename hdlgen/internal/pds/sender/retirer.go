package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

type retirerOutputs struct {
	freed              hdl.Flow[hdl.UInt] // trackers
	freedFrom          hdl.UInt           // their PDCs, for assertions only
	served             hdl.Flow[hdl.UInt] // response slots
	retirements        hdl.Stream[ses.Retirement]
	completions, reads hdl.Stream[arch.Completion]
}

type finished struct {
	Read       hdl.Bit
	Completion arch.Completion
}

func retire(parent *hdl.Module, p arch.Params, ended hdl.Stream[ending], values hdl.Flow[trackedValue]) retirerOutputs {
	m := parent.Child("retirer", "retirer", "Frees what an ended packet held, and completes a message with its last. "+
		"A PDC's packets end in order and its messages do not interleave, so one result for each PDC keeps a message's first error.")
	room := hdl.Wire(m, "room", hdl.Bit{})
	in := ended.Into(m, "ended").Accept(room)
	table := cells.NewTable(m, "errors", in.Data.Result, p.PDCs, hdl.NewFlow(in.Valid, in.Data.PDC))
	early := in.Stage(m, "early")
	event := early.Stage(m, "event")
	e := event.Data
	result := hdl.Let(m, "result", hdl.Mux(table.State.Failed(), table.State, e.Result))
	table.Update(hdl.Mux(e.Last, hdl.ZeroOf(result), result))

	value := hdl.Zero(64)
	if p.Atomics {
		values = values.Into(m, "value")
		found := copyOf(m, "values", p.Trackers, hdl.NewFlow(values.Valid, values.Data.Tracker), values.Data.Value, hdl.NewFlow(early.Valid, early.Data.Tracker))
		value = hdl.Mux(e.Manner.Fetch.And(result.Failed().Not()), found, value)
	}

	retirements, retireRoom := cells.Queue(m, "retirements", hdl.NewFlow(event.Valid,
		ses.Retirement{PDC: e.PDC, Failed: e.Failed, Last: e.Last, Unwanted: e.Unwanted, Slot: e.Ticket.Slot}), 8, 3)
	done, completeRoom := cells.Queue(m, "completions", hdl.NewFlow(event.Valid.And(e.Last, e.Manner.Response.Not()),
		finished{e.Manner.Read, arch.Completion{Ticket: e.Ticket, Result: result, Value: value}}), 8, 3)
	hdl.Drive(room, retireRoom.And(completeRoom))
	reads, completions := cells.Route(m, "done", hdl.Carry(done, done.Data.Completion), done.Data.Read)
	served := hdl.NewFlow(event.Valid.And(e.Manner.Response), e.Ticket.Slot.Low(hdl.IndexBits(p.ResponseSlots())))
	return retirerOutputs{hdl.NewFlow(event.Valid, e.Tracker).OutOf(m, "freed"), hdl.Observe(parent, hdl.Let(m, "freed_from", e.PDC)), served.OutOf(m, "served"),
		retirements.OutOf(m, "retirement"), completions.OutOf(m, "completion"), reads.OutOf(m, "read")}
}
