package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/wire"
)

// pathBits is the bits of the entropy value that change from one packet to the next.
const pathBits = 6

type transmitInputs struct {
	now           hdl.UInt
	settings      arch.Settings
	openings      hdl.Flow[opening]
	goals         hdl.Flow[slotGoal]
	naming        hdl.Flow[pdcNaming]
	heads         hdl.Flow[pdcHead]
	controls      hdl.Flow[control]
	closes        hdl.Stream[farewell]
	answers       hdl.Stream[arch.Short]
	fresh, resent Lane
}

type transmitOutputs struct {
	packets arch.Outbound
	stamps  hdl.Flow[stamp]
}

// An order is a packet that is about to get its headers.
type order struct {
	Control, Probe, Close, Resent, Unreadable hdl.Bit
	Packet                                    Packet
}

// A brief is an order with all that the tables say of it.
type brief struct {
	Order   order
	Naming  naming
	Head    hdl.UInt
	Parties parties
	Goal    ses.Goal
}

func transmit(parent *hdl.Module, p arch.Params, in transmitInputs) transmitOutputs {
	m := parent.Child("transmitter", "transmitter", "Chooses the next packet as the link comes free: ACKs and NACKs, control packets, resends, then new data. "+
		"Headers are made only now, so they carry the current start PSN, PDC number and CLEAR_PSN.")
	now, s := hdl.In(m, "now", in.now), hdl.In(m, "settings", in.settings)
	fresh, resent, answers := in.fresh.into(m, "fresh"), in.resent.into(m, "resent"), in.answers.Into(m, "answer")

	controls, dropped := cells.Lossy(m, "controls", in.controls.Into(m, "control"), 64)
	arch.Count(m, "control_dropped", dropped)

	data := func(lane Lane, again hdl.Bit) hdl.Stream[order] {
		return hdl.Carry(lane.Packets, order{hdl.False, hdl.False, hdl.False, again, lane.Packets.Data.Failed, lane.Packets.Data.Meta})
	}
	signal := order{hdl.True, controls.Data.Probe, hdl.False, hdl.False, hdl.False, fresh.Packets.Data.Meta}
	signal.Packet.PDC = controls.Data.PDC
	closes := in.closes.Into(m, "close")
	closing := order{hdl.True, hdl.False, hdl.True, closes.Data.Again, hdl.False, signal.Packet}
	closing.Packet.PDC = closes.Data.PDC
	linkOpen := hdl.Wire(m, "link_open", hdl.Bit{})
	// A payload arrives faster than a frame leaves, so the link waits for a resend that has begun to arrive.
	yielding := data(fresh, hdl.False).Gate(m, "yielding", resent.Arriving.Not())
	next := cells.Priority(m, "next_order", hdl.Carry(controls, signal), hdl.Carry(closes, closing), data(resent, hdl.True), yielding)
	room := hdl.Wire(m, "room", hdl.Bit{})
	chosen := cells.Stage(m, "chosen", cells.Space(m, "spaced", next, arch.PacketCycles).Accept(hdl.Delay(m, "may_choose", room).And(linkOpen)))
	o := chosen.Data
	length := hdl.Mux(o.Control, o.Packet.Piece.Length.Lit(hdl.SizeOf[wire.Control]()), o.Packet.Piece.Length.Plus(arch.RequestBytes))
	hdl.Drive(linkOpen, cms.PaceLink(m, p, s, hdl.NewFlow(chosen.Valid, length), hdl.NewFlow(answers.Fire(), answers.Data.Departure.Length)))
	arch.Count(m, "requests_sent", chosen.Valid.And(o.Control.Or(o.Resent).Not()))
	arch.Count(m, "probes_sent", chosen.Valid.And(o.Probe))
	arch.Count(m, "clears_sent", chosen.Valid.And(o.Control, o.Probe.Or(o.Close).Not()))
	arch.Count(m, "closes_sent", chosen.Valid.And(o.Close))

	briefed := lookUp(m, p, in, chosen)
	requests, roomy := cells.Queue(m, "requests", hdl.NewFlow(briefed.Valid, compose(m, now, briefed, hdl.Capture(m, "length", chosen.Valid, length))), 4, 2)
	hdl.Drive(room, roomy)
	answer := headed{hdl.False, hdl.False, hdl.False, answers.Data.Departure, answers.Data.Bytes.Extend(8 * arch.RequestBytes)}
	packets := emit(m, p, cells.Priority(m, "next_packet", hdl.Carry(answers, answer), requests), fresh.Beats, resent.Beats)
	return transmitOutputs{
		packets: arch.Outbound{Departures: packets.Departures.OutOf(m, "departure"), Beats: packets.Beats.OutOf(m, "beat")},
		stamps:  hdl.NewFlow(chosen.Valid.And(o.Control.Not()), stamp{o.Packet.Tracker, o.Resent, o.Unreadable}).OutOf(m, "stamp"),
	}
}

// lookUp reads the transmitter's copies of what other blocks own, in two cycles. Orders are four cycles apart,
// so each is still in its register.
func lookUp(m *hdl.Module, p arch.Params, in transmitInputs, chosen hdl.Flow[order]) hdl.Flow[brief] {
	openings, goals := in.openings.Into(m, "opening"), in.goals.Into(m, "goal")
	namings, heads := in.naming.Into(m, "naming"), in.heads.Into(m, "head")
	o := chosen.Data
	pdc := hdl.NewFlow(chosen.Valid, o.Packet.PDC)
	b := brief{Order: o,
		Naming:  copyOf(m, "namings", p.PDCs, hdl.NewFlow(namings.Valid, namings.Data.PDC), namings.Data.Naming, pdc),
		Head:    copyOf(m, "heads", p.PDCs, hdl.NewFlow(heads.Valid, heads.Data.PDC), heads.Data.Head, pdc),
		Parties: copyOf(m, "parties", p.PDCs, hdl.NewFlow(openings.Valid, openings.Data.PDC), openings.Data.Parties, pdc),
		Goal: copyOf(m, "goals", p.WorkSlots, hdl.NewFlow(goals.Valid, goals.Data.Slot), goals.Data.Goal,
			hdl.NewFlow(chosen.Valid, o.Packet.Piece.Ticket.Slot)),
	}
	return cells.Stage(m, "brief", hdl.NewFlow(hdl.Delay(m, "looking", chosen.Valid), b))
}

func copyOf[T any](m *hdl.Module, name string, depth int, write hdl.Flow[hdl.UInt], v T, read hdl.Flow[hdl.UInt]) T {
	ram := hdl.NewRAM(m, name, v, depth, cells.StyleFor(depth))
	ram.Write(write.Valid, write.Data, v)
	return ram.Read(name+"_entry", read.Valid, read.Data)
}

// compose makes a packet's headers.
func compose(m *hdl.Module, now hdl.UInt, briefed hdl.Flow[brief], length hdl.UInt) headed {
	b := briefed.Data
	o, packet, n := b.Order, b.Order.Packet, b.Naming
	local := hdl.Let(m, "spdcid", arch.PDCNumber(packet.PDC))
	// A resend may have been acknowledged while its payload was read; CLEAR_PSN must still lie below it.
	behind := hdl.Let(m, "clear_offset", b.Head.Low(16).Add(packet.Offset.Low(16).Not()))
	request := hdl.Compose[wire.Request](m, "pds_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeRudReq", 5, wire.TypeRUDReq), "NextHdr": hdl.Named("PdsNextStandardRequest", 4, wire.NextStandardRequest),
		"Retx": o.Resent, "AR": packet.AckNow, "Syn": n.Established.Not(),
		"ClearPSNOffset": hdl.Mux(behind.Top(), behind, hdl.Ones(16)), "PSN": n.Start.Add(packet.Offset), "SPDCID": local,
		"DPDCID": hdl.Mux(n.Established, n.Remote, packet.Offset.Low(12).Sub(n.Base.Low(12)).Extend(16)), // under SYN these bits are psn_offset
	})
	head := hdl.Let(m, "head_psn", n.Start.Add(b.Head))
	signal := hdl.Compose[wire.Control](m, "control_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeControl", 5, wire.TypeControl),
		"CtlType": hdl.If(o.Probe, hdl.Named("PdsCtlProbe", 4, wire.CtlProbe)).ElseIf(o.Close, hdl.Named("PdsCtlCloseCommand", 4, wire.CtlCloseCommand)).
			Else(hdl.Named("PdsCtlClearCommand", 4, wire.CtlClearCommand)),
		"Retx": o.Resent, "AR": o.Probe.Or(o.Close), "ProbeOpaque": hdl.Mux(o.Probe, now.Field(probeTick, 16), hdl.Zero(16)),
		"PSN": hdl.Mux(o.Close, head, hdl.Zero(32)), "SPDCID": local, "DPDCID": n.Remote,
		"Payload": hdl.Mux(o.Close, hdl.Zero(32), head.Sub(o.Probe.Not().UInt(32))),
	})
	bytes := hdl.Cat(ses.RequestHeader(m, b.Parties.Origin, b.Parties.PID, b.Goal, packet.Piece, o.Unreadable), request)
	bytes = hdl.Cat(bytes.From(signal.Width()), hdl.Mux(o.Control, signal, bytes.Low(signal.Width())))

	// Packets are sprayed over paths without regard to feedback, from the dynamic range of UDP ports.
	path := hdl.Reg(m, "path", hdl.Zero(pathBits))
	path.When(briefed.Valid, path.Q.Plus(1))
	return headed{Payload: o.Control.Not(), Resent: o.Resent, Blank: o.Unreadable, Bytes: bytes, Departure: arch.Departure{
		To:      arch.Peer{MAC: b.Parties.MAC, IP: b.Parties.IP, Domain: b.Parties.Origin.Domain},
		Entropy: hdl.Cat(hdl.Ones(2), packet.PDC.Resize(14-pathBits), path.Q), Control: o.Control, Resend: o.Resent.And(o.Control.Not()), Length: length}}
}
