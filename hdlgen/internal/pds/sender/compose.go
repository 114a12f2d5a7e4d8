package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/header"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// entropy is a packet's UDP source port, from the dynamic range. ROD keeps to one path. Closes
// take a new one each time, so that a dead path cannot hold them all.
func entropy(m *hdl.Module, s arch.Settings, briefed hdl.Flow[brief], sprayed hdl.UInt) hdl.UInt {
	b := briefed.Data
	wander := hdl.Reg(m, "wander", hdl.Zero(arch.EntropyBits))
	wander.When(briefed.Valid.And(b.Order.Close), wander.Q.Plus(1))
	single := b.Parties.Mode.Is(int(abi.ModeROD)).Or(s.Spraying.Is(int(abi.SprayNone)))
	own := b.Order.Packet.PDC.Resize(arch.EntropyBits).Xor(s.Seed.Low(arch.EntropyBits))
	return hdl.Cat(hdl.Ones(16-arch.EntropyBits), hdl.If(single, own).ElseIf(b.Order.Close, wander.Q).Else(sprayed))
}

// compose makes a packet's headers.
func compose(m *hdl.Module, now hdl.UInt, credited hdl.Bit, b brief, entropy, length hdl.UInt) headed {
	o := b.Order
	local := hdl.Let(m, "spdcid", arch.PDCNumber(o.Packet.PDC))
	bytes, signal := dataHeaders(m, credited, b, local), controlHeader(m, now, b, local)
	bytes = hdl.Cat(bytes.From(signal.Width()), hdl.Mux(o.Control, signal, bytes.Low(signal.Width())))
	return headed{Payload: o.Control.Not(), Resent: o.Resent, Express: o.Express, Blank: o.Unreadable, Headroom: o.Packet.Piece.Manner.Headroom,
		Bytes: bytes.Extend(8 * arch.ShortBytes), Departure: arch.Departure{
			To:      arch.Peer{MAC: b.Parties.MAC, IP: b.Parties.IP, Domain: b.Parties.To.Origin.Domain},
			Entropy: entropy, Control: o.Control, Resend: o.Resent.And(o.Control.Not()), Length: length}}
}

// dataHeaders are the PDS and SES headers of a request or of read data. A message's ID is its work slot, which is
// unique while it lasts, plus one, since 0 is for datagrams.
func dataHeaders(m *hdl.Module, credited hdl.Bit, b brief, local hdl.UInt) hdl.UInt {
	o, packet, n := b.Order, b.Order.Packet, b.Naming
	piece, manner := packet.Piece, packet.Piece.Manner
	id := hdl.Mux(manner.Is(abi.ModeUUD), hdl.Zero(16), piece.Ticket.Slot.Extend(16).Plus(1))
	request := header.Request(m, b.Parties.To, b.Goal, header.Part{MessageID: id, Offset: piece.Offset(), Length: piece.Length, Last: piece.Last, Unreadable: o.Unreadable})
	code := hdl.If(packet.Revoked, hdl.Const(6, wire.RCBadMKey)).ElseIf(o.Unreadable, hdl.Const(6, wire.RCHostUnsuccessCmpl)).Else(hdl.Const(6, wire.RCOK))
	data := header.DataHeader(m, "data_header", b.Response, code, piece.Length)
	semantic := hdl.Let(m, "semantic", hdl.Mux(manner.Response, data.Extend(request.Width()), request))
	next := hdl.Let(m, "next_hdr", hdl.Mux(manner.Response, header.DataNextHdr(b.Response.Small), header.RequestNextHdr(b.Goal.Form)))

	// A resend may have been acknowledged while its payload was read; CLEAR_PSN must still lie below it.
	behind := hdl.Let(m, "clear_offset", b.Head.Low(16).Add(packet.Offset.Low(16).Not()))
	psn := hdl.Let(m, "psn", n.Start.Add(packet.Offset))
	ordered := manner.Is(abi.ModeROD)
	long := hdl.Compose[wire.RequestCC](m, "pds_header", hdl.Fields{
		"Type": hdl.Mux(credited, hdl.Mux(ordered, hdl.Named("PdsTypeRodCcReq", 5, wire.TypeRODCCReq), hdl.Named("PdsTypeRudCcReq", 5, wire.TypeRUDCCReq)),
			hdl.Mux(ordered, hdl.Named("PdsTypeRodReq", 5, wire.TypeRODReq), hdl.Named("PdsTypeRudReq", 5, wire.TypeRUDReq))),
		"CCCID": local.Low(8), "CreditTarget": b.Target,
		"NextHdr": next, "Retx": o.Resent, "AR": packet.AckNow, "Syn": n.Established.Not(),
		"ClearPSNOffset": hdl.Mux(behind.Top(), behind, hdl.Ones(16)), "PSN": psn, "SPDCID": local,
		"DPDCID": hdl.Mux(n.Established, n.Remote, packet.Offset.Low(12).Sub(n.Base.Low(12)).Extend(16)), // under SYN these bits are psn_offset
	})
	idempotent := hdl.Compose[wire.RUDI](m, "rudi_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeRudiReq", 5, wire.TypeRUDIReq), "NextHdr": next, "Retx": o.Resent, "PktID": arch.PacketID(packet.PDC, psn)})
	datagram := hdl.Compose[wire.UUD](m, "uud_header", hdl.Fields{"Type": hdl.Named("PdsTypeUudReq", 5, wire.TypeUUDReq), "NextHdr": next})
	before := func(pds hdl.UInt) hdl.UInt { return hdl.Cat(semantic, pds).Extend(8 * arch.RequestBytes) }
	return byMode(manner.Mode, hdl.Mux(credited, before(long), before(long.Low(8*hdl.SizeOf[wire.Request]()))), before(idempotent), before(datagram))
}

func controlHeader(m *hdl.Module, now hdl.UInt, b brief, local hdl.UInt) hdl.UInt {
	o, n := b.Order, b.Naming
	head := hdl.Let(m, "head_psn", n.Start.Add(b.Head))
	return hdl.Compose[wire.Control](m, "control_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeControl", 5, wire.TypeControl),
		"CtlType": hdl.If(o.Probe, hdl.Named("PdsCtlProbe", 4, wire.CtlProbe)).ElseIf(o.Close, hdl.Named("PdsCtlCloseCommand", 4, wire.CtlCloseCommand)).
			ElseIf(o.Begs, hdl.Named("PdsCtlCreditRequest", 4, wire.CtlCreditRequest)).Else(hdl.Named("PdsCtlClearCommand", 4, wire.CtlClearCommand)),
		"Retx": o.Resent, "AR": o.Probe.Or(o.Close), "ProbeOpaque": hdl.Mux(o.Probe, now.Field(probeTick, 16), hdl.Zero(16)),
		"PSN": hdl.Mux(o.Close, head, hdl.Zero(32)), "SPDCID": local, "DPDCID": n.Remote,
		"Payload": hdl.If(o.Close, hdl.Zero(32)).ElseIf(o.Begs, hdl.Cat(local.Low(8), b.Target)).Else(head.Sub(o.Probe.Not().UInt(32))),
	})
}

// expectation opens the buffer of the read whose request is about to leave.
func expectation(m *hdl.Module, mtu hdl.UInt, briefed hdl.Flow[brief]) hdl.Flow[arch.Expectation] {
	b := briefed.Data
	packet := b.Order.Packet
	first := hdl.Let(m, "first_request", packet.Offset.Low(16).Sub(packet.Piece.Position.ShrBy(mtu).Low(16)))
	return hdl.NewFlow(briefed.Valid.And(b.Order.Control.Not(), packet.Piece.Manner.Read), arch.Expectation{Slot: packet.Piece.Ticket.Slot, Open: hdl.True,
		PDC: packet.PDC, First: first, FirstID: first.Add(b.Naming.Start.Low(16)), Length: b.Goal.Length, Address: b.Goal.HeaderData}).Stage(m, "expected")
}
