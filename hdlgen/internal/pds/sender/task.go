package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/header"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// suitability is the modes that may carry an operation.
type suitability struct {
	Connected, Idempotent, Datagram hdl.Bit
}

func (s suitability) of(mode hdl.UInt) hdl.Bit {
	return byMode(mode, s.Connected, s.Idempotent, s.Datagram)
}

// byMode chooses between what suits RUD and ROD, RUDI, and UUD.
func byMode[T any](mode hdl.UInt, connected, idempotent, datagram T) T {
	return hdl.If(mode.Is(int(abi.ModeRUDI)), idempotent).ElseIf(mode.Is(int(abi.ModeUUD)), datagram).Else(connected)
}

// pdsBytes is the length of the PDS header of a mode's requests.
func pdsBytes(mode hdl.UInt, credited hdl.Bit) hdl.UInt {
	bytes := func(n int) hdl.UInt { return hdl.Const(arch.HeaderBits, n) }
	return byMode(mode, hdl.Mux(credited, bytes(hdl.SizeOf[wire.RequestCC]()), bytes(hdl.SizeOf[wire.Request]())), bytes(hdl.SizeOf[wire.RUDI]()), bytes(hdl.SizeOf[wire.UUD]()))
}

// readWork is what work asks for. The message lacks its route's mode, and its headroom the PDS header.
func readWork(m *hdl.Module, mtu hdl.UInt, w arch.Work) (ses.Message, suitability, header.Goal) {
	is := func(ops ...abi.Op) hdl.Bit {
		found := hdl.False
		for _, op := range ops {
			found = found.Or(w.Opcode.Is(int(op) % (1 << w.Opcode.Width())))
		}
		return found
	}
	read, datagram, compact := hdl.Let(m, "is_read", is(abi.OpRead)), is(abi.OpDatagram), w.Form.Is(int(abi.FormStandard)).Not()
	extended := hdl.Let(m, "is_extended", is(abi.OpAtomic, abi.OpFetchAtomic, abi.OpTaggedAtomic, abi.OpTaggedFetchAtomic,
		abi.OpRendezvous, abi.OpTaggedRendezvous, abi.OpRestart))
	unsound := extended.Or(datagram, compact).And(ses.Fits(mtu, w.Length).Not()).Or(read.And(compact.Or(w.HasData)),
		w.HasData.And(w.Form.Is(int(abi.FormSmall))), compact.And(extended, arch.InRange(w.RequestLength, 1<<arch.LengthBits).Not()))
	sound := hdl.Let(m, "sound", unsound.Not())

	manner := ses.Manner{Mode: hdl.Zero(2), Response: hdl.False, Read: read, Fetch: is(abi.OpFetchAtomic), Headroom: header.RequestBytes(w.Form)}
	return ses.Message{Ticket: w.Ticket, Manner: manner, Length: w.Length, Address: w.Address},
		suitability{sound.And(datagram.Not()), sound.And(read.Or(is(abi.OpWrite)), w.HasData.Not()), sound.And(datagram)},
		header.Goal{Opcode: w.Opcode, Form: w.Form, HasData: w.HasData, Length: hdl.Mux(extended, w.RequestLength, w.Length),
			RemoteOffset: w.RemoteOffset, RemoteKey: w.RemoteKey, HeaderData: hdl.Mux(read, w.Address, w.HeaderData)}
}

// dutyMessage is the read data that a duty owes, in a response slot.
func dutyMessage(p arch.Params, d arch.Duty, slot hdl.UInt, credited hdl.Bit) ses.Message {
	ticket := hdl.ZeroOf(p.TicketShape())
	ticket.Slot = slot.Extend(ticket.Slot.Width())
	return ses.Message{Ticket: ticket, Length: d.Length.Extend(32), Address: d.Address, Manner: ses.Manner{
		Mode:     hdl.Mux(d.Ordered, hdl.Const(2, abi.ModeROD), hdl.Const(2, abi.ModeRUD)),
		Response: hdl.True, Read: hdl.False, Fetch: hdl.False, Headroom: hdl.Mux(credited,
			header.DataHeaderBytes(d.Response.Small, hdl.SizeOf[wire.RequestCC]()), header.DataHeaderBytes(d.Response.Small, hdl.SizeOf[wire.Request]()))}}
}
