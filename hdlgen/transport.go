package hdlgen

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/csr"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/receiver"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/responder"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/sender"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
)

// eventWrites is the number of events on their way to the host.
const eventWrites = 64

// transport joins the blocks between the port and host memory. It gives the packets to send, when a block next wakes by itself,
// and the window that the host watches.
func transport(card *csr.Card, p arch.Params, ctrl, data *dma.Channel, packets arch.Inbound) (arch.Outbound, hdl.Flow[hdl.UInt], hdl.UInt) {
	m, s, stores := card.Core, card.Settings, card.Stores
	freed, freedLent := hdl.FlowWire(m, "freed_pdc", arch.Index(p.PDCs)), hdl.Wire(m, "freed_lent", hdl.Bit{})
	over := hdl.Wire(m, "pdc_over", hdl.Bit{})
	forSender, forReceiver := sharePDCs(m, p, freed, freedLent, over)
	completions := hdl.StreamWire(m, "completion", p.CompletionShape())
	posting := dma.RingInputs{Settings: s, Stores: stores, Doorbells: card.Doorbells, Completions: completions, Pushes: card.Pushes}
	if p.Push {
		posting.Pockets = hdl.Wire(m, "pockets", hdl.Bits(arch.Pockets))
	}
	work, pushed := dma.Rings(ctrl, posting)

	admitting := receiver.Inputs{Now: card.Now, Settings: s, Stores: stores, Credits: card.Credits, Packets: packets, FreePDCs: forReceiver,
		Kept: hdl.FlowWire(m, "kept", hdl.Bit{}), Homings: hdl.FlowWire(m, "homing", p.HomingShape()),
		Expectations: hdl.FlowWire(m, "expectation", p.ExpectationShape()), Served: hdl.Wire(m, "served", hdl.Bit{})}
	rx := receiver.New(m, p, admitting)
	kept, placed := dma.Buffer(data, "receive_buffer", dma.BufferSize{Bytes: 128 * max(p.Width, 512), Longest: arch.MaxPacketBytes}, packets.Beats, rx.Placements)
	admitting.Kept.Drive(kept)

	workWaits := hdl.Wire(m, "work_waits", hdl.Bit{})
	answering := responder.Inputs{Now: card.Now, Stores: stores, Kept: kept.Valid.And(kept.Data), Placed: placed,
		Nacks: rx.Nacks, Ended: rx.Ended, Scarce: rx.PeerWaits.Or(workWaits), Noted: hdl.StreamWire(m, "noted", arch.Placed[hdl.Bit]{}),
		Loaded: hdl.StreamWire(m, "parcel", arch.Fetched[responder.Parcel]{Meta: responder.ParcelShape(p)}), Beats: hdl.StreamWire(m, "parcel_beat", p.BeatShape())}
	if p.Atomics {
		answering.Outcomes = hdl.StreamWire(m, "outcome", target.OutcomeShape())
	}
	rxAlarm := rx.Alarm
	if p.RCCC {
		grants, alarm := rccc.New(m, p, rccc.Inputs{Now: card.Now, Settings: s, Demands: rx.Demands, Lapses: rx.Lapses})
		answering.Grants, rxAlarm = grants, cells.Earlier(m, "receive_alarm", alarm, rx.Alarm)
	}
	answered := responder.New(m, p, answering)
	hdl.Drive(over, answered.Over)
	answering.Noted.Drive(dma.Scribe(ctrl, "event_writer", eventWrites, answered.Events))
	if p.Atomics {
		answering.Outcomes.Drive(atomics(m, ctrl, answered.Atomics))
	} else {
		arch.Count(m, "atomics_done", hdl.False)
	}

	fresh, resent := sender.LaneWire(m, "fresh", p), sender.LaneWire(m, "resent", p)
	tx := sender.New(m, p, sender.Inputs{Now: card.Now, Settings: s, Stores: stores, Watched: card.Watch.Destination, Work: work, Pushed: pushed, Duties: answered.Duties,
		Deliveries: answered.Deliveries, Kept: answering.Kept, Settled: answered.Settled, FreePDCs: forSender, PeerWaits: rx.PeerWaits,
		Replies: rx.Replies, Answers: answered.Answers, Fresh: fresh, Resent: resent})
	completions.Drive(tx.Completions)
	if p.Push {
		hdl.Drive(posting.Pockets, tx.Pockets)
	}
	freed.Drive(tx.FreedPDCs)
	admitting.Homings.Drive(tx.Homings)
	admitting.Expectations.Drive(tx.Expectations)
	hdl.Drive(admitting.Served, tx.Served)
	hdl.Drive(freedLent, tx.FreedLent)
	hdl.Drive(workWaits, tx.WorkWaits)

	// A lane must cover the latency of a read at full rate: about three full packets at 512 bits.
	laneBytes := 64 * max(p.Width, 512)
	resent.Drive(dma.Reader(data, "resent_payload", dma.ReaderSize{Bytes: laneBytes / 2, Fetches: 16}, tx.Resent))
	fresh.Drive(dma.Reader(data, "fresh_payload", dma.ReaderSize{Bytes: laneBytes, Fetches: 128}, tx.Fresh))
	parcels, beats, _ := dma.Reader(data, "rudi_payload", dma.ReaderSize{Bytes: laneBytes, Fetches: 32}, answered.Loads)
	answering.Loaded.Drive(parcels)
	answering.Beats.Drive(beats)
	out := arch.Merge(m, tx.Packets, answered.Packets)

	arch.Stalls(m, "payload", arch.Waits(tx.Fresh))
	arch.Passes(m, "headers", out.Beats.Valid)
	arch.Stalls(m, "seal", arch.Waits(out.Beats))
	arch.Passes(m, "open", packets.Arrivals.Valid)
	arch.Passes(m, "admit", rx.Placements.Valid)
	arch.Stalls(m, "place", arch.Waits(rx.Placements))
	arch.Passes(m, "place", data.Written())
	arch.Stalls(m, "event", arch.Waits(answered.Events))
	arch.Passes(m, "event", ctrl.Written())
	return out, cells.Earlier(m, "alarm", tx.Alarm, rxAlarm), tx.Window
}

// atomics joins the atomic unit to host memory.
func atomics(m *hdl.Module, ctrl *dma.Channel, in hdl.Stream[target.Atomic]) hdl.Stream[target.Outcome] {
	const wordBytes = 8
	read := hdl.StreamWire(m, "atomic_word", arch.Record[hdl.Bit]{Bytes: hdl.Bits(8 * wordBytes)})
	written := hdl.StreamWire(m, "atomic_written", arch.Placed[hdl.Bit]{})
	outcomes, reads, writes := target.Atomics(m, in, read, written)
	read.Drive(dma.Records(ctrl, "atomic_reader", target.AtomicsInFlight, wordBytes, reads))
	written.Drive(dma.Scribe(ctrl, "atomic_writer", target.AtomicsInFlight, writes))
	return outcomes
}

// sharePDCs deals free PDCs to the two halves. All come back through the send half, since a peer's PDC may have carried read data.
// Over says that one has left the receive half.
func sharePDCs(parent *hdl.Module, p arch.Params, freed hdl.Flow[hdl.UInt], lent, over hdl.Bit) (forSender, forReceiver hdl.Stream[hdl.UInt]) {
	m := parent.Child("pdcs", "pdc_dealer", "Deals free PDCs to the two halves, each of which keeps one ready. Neither may have them all, "+
		"or two cards could each wait for the other to take a PDC.")
	freed, lent = freed.Into(m, "freed"), hdl.In(m, "freed_lent", lent)
	fromSender, fromReceiver := freed.If(lent.Not()), freed.If(lent)
	free := cells.Pool(m, "free_pdcs", p.PDCs, freed)
	holds := func(name string, takes, gives hdl.Bit) hdl.UInt {
		held := hdl.Reg(m, name, hdl.Zero(hdl.IndexBits(p.PDCs)))
		return held.When(takes.Or(gives), cells.Step(held.Q, takes, gives)).Q
	}
	senderWants, receiverMay := hdl.Wire(m, "sender_wants", hdl.Bit{}), hdl.Wire(m, "receiver_may", hdl.Bit{})
	toSender, rest := cells.Route(m, "free_pdc", free, senderWants)
	toReceiver := rest.Gate(m, "allowed", receiverMay)
	stocked := hdl.Reg(m, "stocked", hdl.False)
	forSender = hdl.NewStream(m, "spare_pdc", stocked.Q, hdl.Capture(m, "spare_pdc", toSender.Accept(hdl.True).Valid, toSender.Data))
	stocked.When(toSender.Valid, hdl.True).When(forSender.Ready, hdl.False)
	// The receiver keeps its own spare, so the offer to it may pass to the sender instead.
	forReceiver = hdl.NewStream(parent, "receiver_pdc", hdl.Out(m, "receiver_pdc_valid", toReceiver.Valid), hdl.Out(m, "receiver_pdc", toReceiver.Data))
	asked, sending := hdl.In(m, "receiver_pdc_ready", forReceiver.Ready), holds("sender_holds", toSender.Fire(), fromSender.Valid)
	toReceiver.Accept(asked)
	// The sender goes first until it holds half, so that overload both ways starves neither.
	hdl.Drive(senderWants, forSender.Valid.Not().And(sending.All().Not(), sending.Top().And(asked).Not()))
	receiving := hdl.Reg(m.Note("PDCs in the receive half, whose queues of ends have a place for each, whatever the send half frees."),
		"receiving", hdl.Zero(hdl.CountBits(p.PDCs)))
	cells.Tally(receiving, toReceiver.Fire(), hdl.Delay(m, "over", hdl.In(m, "over", over)))
	hdl.Drive(receiverMay, holds("receiver_holds", toReceiver.Fire(), fromReceiver.Valid).All().Or(receiving.Q.Top()).Not())
	return forSender.OutOf(m, "sender_pdc"), forReceiver
}
