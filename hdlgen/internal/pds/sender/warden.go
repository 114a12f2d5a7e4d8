package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// guard turns a lane's packets into loads. left is the packets that have been read and taken from the lane.
func guard(parent *hdl.Module, p arch.Params, name string, stores hdl.Flow[arch.Store], owed hdl.Flow[slotResponse], in hdl.Stream[located], left hdl.Flow[Packet]) hdl.Stream[arch.Load[Packet]] {
	m := parent.Child(name+"_warden", "warden", "Lets read data be fetched, for a resend too, only while its region is the one that the request "+
		"was checked against. After a store to a region it reports loading until the fetches that it had let through are over.")
	stores, owed, in = stores.Into(m, "store"), owed.Into(m, "owed"), in.Into(m, "packet")
	leaves := hdl.Delay(m, "leaves", hdl.In(m, "response_left", left.Valid.And(left.Data.Piece.Manner.Response)))
	stored, _ := arch.StoresTo[abi.Region](m, "region", stores, abi.TableRegion, p.Regions)

	named := cells.Register(m, "named", in)
	isResponse := func(s hdl.Stream[located]) hdl.Bit { return s.Fire().And(s.Data.Packet.Piece.Manner.Response) }
	permit := copyOf(m, "permits", p.ResponseSlots(), hdl.NewFlow(owed.Valid, owed.Data.Slot), owed.Data.Permit,
		hdl.NewFlow(isResponse(in), in.Data.Packet.Piece.Ticket.Slot.Low(owed.Data.Slot.Width())))
	checking := cells.Hold(m, "checking", named)
	enters := hdl.Let(m, "enters", isResponse(named))
	current := copyOf(m, "editions", p.Regions, stored, arch.Edition(m, stores), hdl.NewFlow(enters, permit.Region))
	packet := checking.Data.Packet
	packet.Revoked = hdl.Let(m, "revoked", packet.Piece.Manner.Response.And(current.Ne(hdl.Capture(m, "permitted", enters, permit.Edition))))
	checked := cells.Hold(m, "checked", hdl.Carry(checking, located{packet, checking.Data.Address}))

	inside := hdl.Reg(m.Note("Read data that has been checked, and is still in the lane."), "inside", hdl.Zero(hdl.CountBits(p.Trackers)))
	level := hdl.Let(m, "level", cells.Step(inside.Q, hdl.Delay(m, "entered", enters), leaves))
	inside.Next(level)
	starts := hdl.Delay(m, "fence_starts", stored.Valid)
	ahead := hdl.Reg(m.Note("That of it which was checked before the store."), "ahead", inside.Q.Lit(0))
	ahead.When(starts, level).When(leaves.And(ahead.Q.Any()), ahead.Q.Plus(-1))
	cells.Loading(m, starts.Or(ahead.Q.Any()))

	packet = checked.Data.Packet
	packet.Piece.Length = hdl.Mux(packet.Revoked, packet.Piece.Length.Lit(0), packet.Piece.Length)
	return hdl.Carry(checked, arch.Load[Packet]{Meta: packet, Headroom: packet.Piece.Manner.Headroom,
		Length: packet.Piece.Payload(), Address: checked.Data.Address}).OutOf(m, "load")
}
