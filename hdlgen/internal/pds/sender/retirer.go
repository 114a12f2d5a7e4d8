package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

type retirerOutputs struct {
	freed       hdl.Flow[hdl.UInt] // trackers
	retirements hdl.Stream[ses.Retirement]
	completions hdl.Stream[arch.Completion]
}

func retire(parent *hdl.Module, p arch.Params, ended hdl.Stream[ending]) retirerOutputs {
	m := parent.Child("retirer", "retirer", "Frees what an ended packet held, and completes a message with its last. "+
		"A PDC's packets end in order and its messages do not interleave, so one result for each PDC keeps a message's first error.")
	room := hdl.Wire(m, "room", hdl.Bit{})
	in := ended.Into(m, "ended").Accept(room)
	table := cells.NewTable(m, "errors", in.Data.Result, p.PDCs, hdl.NewFlow(in.Valid, in.Data.PDC))
	event := cells.Beside(m, "event", in)
	e := event.Data
	result := hdl.Let(m, "result", hdl.Mux(table.State.Failed(), table.State, e.Result))
	table.Update(hdl.Mux(e.Last, hdl.ZeroOf(result), result))

	retirements, retireRoom := cells.Queue(m, "retirements", hdl.NewFlow(event.Valid, ses.Retirement{PDC: e.PDC, Failed: e.Failed, Last: e.Last}), 8, 3)
	completions, completeRoom := cells.Queue(m, "completions",
		hdl.NewFlow(event.Valid.And(e.Last), arch.Completion{Ticket: e.Ticket, Result: result}), 8, 3)
	hdl.Drive(room, retireRoom.And(completeRoom))
	return retirerOutputs{hdl.NewFlow(event.Valid, e.Tracker).OutOf(m, "freed"),
		retirements.OutOf(m, "retirement"), completions.OutOf(m, "completion")}
}
