package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

type messageLink struct {
	From hdl.UInt
	To   Message
}

// chain keeps the message behind each queued one, and gives that behind the head two cycles after it is asked for.
func chain(m *hdl.Module, p arch.Params, linked hdl.Flow[messageLink], head hdl.Flow[Message]) Message {
	links := func(name string, slots int, holds hdl.Bit) Message {
		bits := hdl.IndexBits(slots)
		ram := hdl.NewRAM(m.Note("For a queued message's slot, the message behind it."), name+"_links", head.Data, slots, cells.StyleFor(slots))
		ram.Write(linked.Valid.And(holds), linked.Data.From.Low(bits), linked.Data.To)
		return ram.Read("behind_"+name, head.Valid, head.Data.Ticket.Slot.Low(bits))
	}
	response := linked.Data.To.Manner.Response
	read := hdl.NewFlow(head.Valid, head.Data.Manner.Response).Stage(m, "link_read")
	return hdl.Capture(m, "next_message", read.Valid,
		hdl.Mux(read.Data, links("response", p.ResponseSlots(), response), links("work", p.WorkSlots, response.Not())))
}
