package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	dutyDepth = 16
	// dutySlack is a turn's duty, and an end as that turn starts.
	dutySlack = 2
	// ordinalBits numbers far more packets than can pass while an end waits.
	ordinalBits = 24
)

// An ending is a PDC that is over.
type ending struct {
	Index hdl.UInt
	After hdl.UInt `doc:"The packets that had been kept by then."`
}

// dataResponse is what the data for a read request says of it.
func (p Pending) dataResponse() arch.Response {
	s := p.Summary
	return arch.Response{Small: s.Small, JobID: s.JobID, Request: requestName(s.Small, s.MessageID, p.From.Envelope.PSN),
		Offset: s.HeaderData.Low(32), Total: s.RequestLength}
}

// assign gives the send half its duties. Fits says that a turn may start, and over names each PDC as its end is queued.
func assign(parent *hdl.Module, p arch.Params, t turn, kept hdl.Bit, ended hdl.Flow[hdl.UInt]) (duties hdl.Stream[arch.Duty], fits hdl.Bit, over hdl.Flow[hdl.UInt]) {
	m := parent.Child("duties", "pds_duties", "Passes reads on PDCs to the send half, even on a broken PDC, since each holds "+
		"a credit. The end of a PDC follows them, once every packet that was kept before it has had its turn.")
	t, ended = t.into(m), cells.Stage(m, "ending", ended.Into(m, "ended"))
	count := func(name string, step hdl.Bit) hdl.UInt {
		r := hdl.Reg(m, name, hdl.Zero(ordinalBits))
		return r.When(step, r.Q.Plus(1)).Q
	}
	endings, _ := cells.Queue(m, "endings", hdl.NewFlow(ended.Valid, ending{Index: ended.Data, After: count("kept", hdl.In(m, "kept", kept))}), p.PDCs, 1)
	ripe := hdl.Reg(m.Note("The oldest ending has no packets before it."), "ripe", hdl.False)
	ripe.Next(endings.Valid.And(endings.Ready.Not(), cells.Reached(count("handled", t.ends), endings.Data.After)))
	room := hdl.Wire(m, "room", hdl.Bit{})
	endings.Accept(ripe.Q.And(room, t.ends.Not()))

	packet, e := t.packet, t.packet.From.Envelope
	reads := hdl.Let(m, "reads", t.acts().And(packet.Action.Reads, e.is(abi.ModeRUDI).Not()))
	duties, roomy := cells.Queue(m, "queue", hdl.NewFlow(reads.Or(endings.Ready), arch.Duty{
		Ends: t.ends.Not(), PDC: hdl.Mux(t.ends, packet.From.Index, endings.Data.Index), Ordered: e.is(abi.ModeROD), Peer: e.From, Remote: e.PeerPDC,
		Start: packet.Start, Length: packet.Length, Address: packet.Address, Permit: packet.Permit, Response: packet.dataResponse(),
	}), dutyDepth, dutySlack)
	hdl.Drive(room, roomy)
	return duties.OutOf(m, "duty"), hdl.Out(m, "fits", roomy), hdl.NewFlow(endings.Ready, endings.Data.Index).OutOf(m, "over")
}

// deliver tells the send half of read data. Settled follows each turn, and any delivery of it.
func deliver(parent *hdl.Module, t turn) (deliveries hdl.Flow[arch.Delivery], settled hdl.Bit) {
	m := parent.Child("deliveries", "pds_deliveries", "Tells the send half that the data for one of its read requests is in host memory, or never will be.")
	t = t.into(m)
	packet := t.packet
	refused := arch.ResultOf(abi.OutcomeRefused)
	refused.Code = packet.Code.Extend(refused.Code.Width())
	deliveries = cells.Stage(m, "delivery", hdl.NewFlow(t.acts().And(packet.Action.Delivers), arch.Delivery{
		PDC: packet.From.Index, Request: packet.Summary.MessageID,
		Result: hdl.If(packet.Action.Writes.Not(), refused).ElseIf(t.fate.Failed, arch.ResultOf(abi.OutcomeDMA)).Else(arch.ResultOf(abi.OutcomeOK)),
	}))
	return deliveries.OutOf(m, "delivery"), hdl.Out(m, "settled", hdl.Delay(m, "settled", hdl.Delay(m, "handled", t.ends)))
}
