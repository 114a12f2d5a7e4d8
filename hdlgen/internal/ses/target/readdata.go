package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// An answer is read data, as the read that it names sees it.
type answer struct {
	Expected hdl.Bit  `doc:"It answers a request of that read. If not, the rest has no meaning."`
	Code     hdl.UInt `doc:"0 if its payload is to be written."`
	Request  hdl.UInt
	Address  hdl.UInt
}

// checkReadData compares read data with its read in the third step.
func checkReadData(parent *hdl.Module, p arch.Params, at steps, c claim, r readEntry, e extent) answer {
	m := parent.Child("read_data", "ses_read_data", "Checks that read data answers one request of a read that is open "+
		"on its PDC, with exactly the bytes asked for, and finds their address.")
	at, c, r, e = hdl.In(m, "at", at), hdl.In(m, "claim", c), hdl.In(m, "read", r), hdl.In(m, "extent", e)
	reply, before := c.Reply, e.Before.Low(16)

	open := c.Legible.And(arch.InRange(reply.Slot, p.WorkSlots), r.Open, r.PDC.Eq(reply.PDC), c.in(abi.ModeUUD).Not())
	nth := hdl.Capture(m.Note("Under RUDI, which of the read's requests the pkt_id names."), "nth", at.Second, reply.ID.Sub(r.FirstID))
	exact := c.Payload.Eq(e.Bytes).And(c.Announced.Eq(e.Bytes))
	return hdl.Out(m, "answer", hdl.Capture(m, "answer", at.Third.And(c.Request.Not()), answer{
		Expected: open.And(e.Inside, c.in(abi.ModeRUDI).Not().Or(nth.Eq(before))),
		Code:     hdl.Mux(among("Rc", reply.Code, wire.RCOK, wire.RCNull), hdl.Only(exact.Not(), returnCode(wire.RCUnsupportedSize)), reply.Code),
		Request:  r.First.Add(before),
		Address:  r.Address.Add(c.Offset.Extend(64)),
	}))
}
