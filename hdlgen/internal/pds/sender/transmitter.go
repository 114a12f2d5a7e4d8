package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/spray"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/header"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// volleySize is the probes, or Credit requests, that a timeout sends.
const volleySize = 4

type transmitInputs struct {
	now           hdl.UInt
	feedback      hdl.Flow[spray.Feedback]
	targets       hdl.Flow[cms.Grant]
	begs          hdl.Flow[control]
	settings      arch.Settings
	openings      hdl.Flow[opening]
	goals         hdl.Flow[slotGoal]
	owed          hdl.Flow[slotResponse]
	rewinding     hdl.Bit
	naming        hdl.Flow[pdcNaming]
	heads         hdl.Flow[pdcHead]
	controls      hdl.Flow[control]
	closes        hdl.Stream[farewell]
	answers       hdl.Stream[arch.Short]
	fresh, resent Lane
	express       Lane // only if the core takes pushed work
}

type transmitOutputs struct {
	packets   arch.Outbound
	stamps    hdl.Flow[stamp]
	expected  hdl.Flow[arch.Expectation]
	datagrams hdl.Flow[arch.Delivery] // that have left
}

// An order is a packet that is about to get its headers.
type order struct {
	Control, Probe, Close, Begs, Resent, Express, Unreadable hdl.Bit
	Packet                                                   Packet
}

// A brief is an order with all that the tables say of it.
type brief struct {
	Order    order
	Naming   naming
	Head     hdl.UInt
	Target   hdl.UInt `doc:"The credit that its PDC asks for."`
	Parties  parties
	Goal     header.Goal
	Response arch.Response
}

func transmit(parent *hdl.Module, p arch.Params, in transmitInputs) transmitOutputs {
	m := parent.Child("transmitter", "transmitter", "Chooses the next packet as the link comes free: ACKs and NACKs, control packets, resends, pushed data, then other new data. "+
		"Headers are made only now, so they carry the current start PSN, PDC number and CLEAR_PSN.")
	now, s := hdl.In(m, "now", in.now), hdl.In(m, "settings", in.settings)
	fresh, resent, answers := in.fresh.into(m, "fresh"), in.resent.into(m, "resent"), in.answers.Into(m, "answer")

	controls, dropped := cells.Lossy(m, "controls", in.controls.Into(m, "control"), 64)
	begs, unasked := cells.Lossy(m, "begs", in.begs.Into(m, "beg"), 64)
	arch.Count(m, "control_dropped", dropped.Or(unasked))
	controls, begs = volleys(m, "control", controls), volleys(m, "beg", begs)

	data := func(lane Lane, again, express hdl.Bit) hdl.Stream[order] {
		return hdl.Carry(lane.Packets, order{hdl.False, hdl.False, hdl.False, hdl.False, again, express, lane.Packets.Data.Failed, lane.Packets.Data.Meta})
	}
	signal := order{hdl.True, controls.Data.Probe, hdl.False, hdl.False, hdl.False, hdl.False, hdl.False, fresh.Packets.Data.Meta}
	signal.Packet.PDC, signal.Packet.Context = controls.Data.PDC, controls.Data.Context
	closes := in.closes.Into(m, "close")
	closing := order{hdl.True, hdl.False, hdl.True, hdl.False, closes.Data.Again, hdl.False, hdl.False, signal.Packet}
	closing.Packet.PDC = closes.Data.PDC
	begging := order{hdl.True, hdl.False, hdl.False, hdl.True, hdl.False, hdl.False, hdl.False, signal.Packet}
	begging.Packet.PDC, begging.Packet.Context = begs.Data.PDC, begs.Data.Context
	linkOpen := hdl.Wire(m, "link_open", hdl.Bit{})
	// A payload arrives faster than a frame leaves, so the link waits for a resend that has begun to arrive.
	// And a ROD packet that passed the resends would only be dropped.
	rewinding := hdl.In(m, "rewinding", in.rewinding)
	behind := func(l Lane) hdl.Bit { return rewinding.And(l.Packets.Data.Meta.Piece.Manner.Is(abi.ModeROD)) }
	yielding := data(fresh, hdl.False, hdl.False).Gate(m, "yielding", resent.Arriving.Or(behind(fresh)).Not())
	var express Lane
	if p.Push {
		// A later packet of its PDC may be ready in the other lane, and must not pass it.
		express = in.express.into(m, "express")
		yielding = cells.Select(m, "new_data", express.Arriving, data(express, hdl.False, hdl.True).Gate(m, "pushed", behind(express).Not()), yielding)
	}
	next := cells.Priority(m, "next_order", hdl.Carry(controls, signal), hdl.Carry(begs, begging), hdl.Carry(closes, closing), data(resent, hdl.True, hdl.False), yielding)
	room := hdl.Wire(m, "room", hdl.Bit{})
	choice := cells.Space(m, "spaced", next, arch.PacketCycles).Accept(hdl.Delay(m, "may_choose", room).And(linkOpen))
	chosen := cells.Stage(m, "chosen", choice)
	arch.Stalls(m, "headers", arch.Waits(next).And(linkOpen))
	arch.Stalls(m, "link", next.Valid.And(linkOpen.Not()))
	c := choice.Data
	paths := spray.New(m, p, spray.Inputs{Settings: s, Resend: c.Resent, Safe: c.Control.And(hdl.Mux(c.Begs, begs.Data.Volley, controls.Data.Volley).Not()),
		Feedback: in.feedback.Into(m, "feedback"),
		Picks:    hdl.NewFlow(choice.Valid.And(hdl.Mux(c.Control, c.Close, c.Packet.Piece.Manner.Is(abi.ModeROD)).Not()), c.Packet.Context)})
	arch.Count(m, "paths_moved", paths.Moved)
	o := chosen.Data
	piece, sends := o.Packet.Piece, hdl.Let(m, "sends_data", chosen.Valid.And(o.Control.Not()))
	length := hdl.Mux(o.Control, piece.Length.Lit(hdl.SizeOf[wire.Control]()), piece.Payload().Add(piece.Manner.Headroom.Extend(arch.LengthBits)))
	hdl.Drive(linkOpen, cms.PaceLink(m, p, s, hdl.NewFlow(chosen.Valid, length), hdl.NewFlow(answers.Fire(), answers.Data.Departure.Length)))
	arch.Count(m, "requests_sent", sends.And(o.Resent.Or(piece.Manner.Response).Not()))
	arch.Count(m, "responses_sent", sends.And(o.Resent.Not(), piece.Manner.Response))
	arch.Count(m, "responses_revoked", sends.And(o.Packet.Revoked))
	arch.Count(m, "probes_sent", chosen.Valid.And(o.Probe))
	arch.Count(m, "clears_sent", chosen.Valid.And(o.Control, o.Probe.Or(o.Close, o.Begs).Not()))
	arch.Count(m, "credit_requests_sent", chosen.Valid.And(o.Begs))
	arch.Count(m, "closes_sent", chosen.Valid.And(o.Close))

	briefed := lookUp(m, p, in, chosen, answers.Taken())
	made := compose(m, now, s.Credited(p), briefed.Data, entropy(m, s, briefed, paths.Value), hdl.Capture(m, "length", chosen.Valid, length))
	requests, roomy := cells.Queue(m, "requests", hdl.NewFlow(briefed.Valid, made), 4, 2)
	hdl.Drive(room, roomy)
	answer := headed{hdl.False, hdl.False, hdl.False, hdl.False, requests.Data.Headroom, answers.Data.Departure, answers.Data.Bytes}
	packets := emit(m, p, cells.Priority(m, "next_packet", hdl.Carry(answers, answer), requests), fresh.Beats, resent.Beats, express.Beats)
	return transmitOutputs{
		packets:  arch.Outbound{Departures: packets.Departures.OutOf(m, "departure"), Beats: packets.Beats.OutOf(m, "beat")},
		stamps:   hdl.NewFlow(briefed.Valid.And(o.Control.Not()), stamp{o.Packet.Tracker, paths.Value, o.Resent, o.Express, piece.Manner.Is(abi.ModeROD), o.Unreadable}).OutOf(m, "stamp"),
		expected: expectation(m, s.MTU, briefed).OutOf(m, "expected"),
		datagrams: hdl.NewFlow(sends.And(piece.Manner.Is(abi.ModeUUD)),
			arch.Delivery{PDC: o.Packet.PDC, Request: o.Packet.Offset.Low(16), Result: arch.ResultOf(abi.OutcomeOK)}).OutOf(m, "datagram"),
	}
}

// volleys repeats the control packets that ask for it.
func volleys(m *hdl.Module, name string, in hdl.Stream[control]) hdl.Stream[control] {
	sent := hdl.Reg(m, name+"_copies", hdl.Zero(hdl.IndexBits(volleySize)))
	out := hdl.NewStream(m, name+"_copy", in.Valid, in.Data)
	in.Accept(out.Ready.And(in.Data.Volley.Not().Or(sent.Q.All())))
	sent.When(out.Fire().And(in.Data.Volley), sent.Q.Plus(1))
	return cells.Hold(m, name+"_ready", out)
}

// lookUp reads the transmitter's copies of what other blocks own, in two cycles. Orders are four cycles apart,
// so each is still in its register.
func lookUp(m *hdl.Module, p arch.Params, in transmitInputs, chosen hdl.Flow[order], answers hdl.Flow[arch.Short]) hdl.Flow[brief] {
	openings, goals, owed := in.openings.Into(m, "opening"), in.goals.Into(m, "goal"), in.owed.Into(m, "owed")
	namings, heads := in.naming.Into(m, "naming"), in.heads.Into(m, "head")
	o := chosen.Data
	pdc := hdl.NewFlow(chosen.Valid, o.Packet.PDC)
	b := brief{Order: o,
		Naming:  copyOf(m, "namings", p.PDCs, hdl.NewFlow(namings.Valid, namings.Data.PDC), namings.Data.Naming, pdc),
		Head:    copyOf(m, "heads", p.PDCs, hdl.NewFlow(heads.Valid, heads.Data.PDC), heads.Data.Head, pdc),
		Parties: copyOf(m, "parties", p.PDCs, hdl.NewFlow(openings.Valid, openings.Data.PDC), openings.Data.Parties, pdc),
		Goal: copyOf(m, "goals", p.WorkSlots, hdl.NewFlow(goals.Valid, goals.Data.Slot), goals.Data.Goal,
			hdl.NewFlow(chosen.Valid, o.Packet.Piece.Ticket.Slot)),
		Response: copyOf(m, "responses", p.ResponseSlots(), hdl.NewFlow(owed.Valid, owed.Data.Slot), owed.Data.Response,
			hdl.NewFlow(chosen.Valid, o.Packet.Piece.Ticket.Slot.Low(owed.Data.Slot.Width()))),
	}
	if b.Target = hdl.Zero(arch.CreditBits); p.RCCC {
		targets := in.targets.Into(m, "target")
		b.Target = copyOf(m, "targets", p.PDCs, hdl.NewFlow(targets.Valid, targets.Data.PDC), targets.Data.Credit, pdc)
	}
	b.Parties.MAC = hdl.Mux(b.Parties.Lent, lastHop(m, p, openings, answers, pdc), b.Parties.MAC)
	return cells.Stage(m, "brief", hdl.NewFlow(hdl.Delay(m, "looking", chosen.Valid), b))
}

// lastHop is where a PDC's latest ACK went. Read data goes there too: no CRC or ICV covers a frame's
// source address, and a router may fail over, so no one frame may decide that for the PDC's life.
func lastHop(m *hdl.Module, p arch.Params, openings hdl.Flow[opening], answers hdl.Flow[arch.Short], pdc hdl.Flow[hdl.UInt]) hdl.UInt {
	ack := hdl.Parse[wire.AckCC](m, "answer_header", answers.Data.Bytes)
	index, _ := p.PDCIndex(ack.Get("SPDCID"))
	acks := answers.Valid.And(ack.Get("Type").Is(int(wire.TypeAckCC)))
	return copyOf(m, "last_hops", p.PDCs, hdl.NewFlow(openings.Valid.Or(acks), hdl.Mux(openings.Valid, openings.Data.PDC, index)),
		hdl.Mux(openings.Valid, openings.Data.Parties.MAC, answers.Data.Departure.To.MAC), pdc)
}

func copyOf[T any](m *hdl.Module, name string, depth int, write hdl.Flow[hdl.UInt], v T, read hdl.Flow[hdl.UInt]) T {
	ram := hdl.NewRAM(m, name, v, depth, cells.StyleFor(depth))
	ram.Write(write.Valid, write.Data, v)
	return ram.Read(name+"_entry", read.Valid, read.Data)
}
