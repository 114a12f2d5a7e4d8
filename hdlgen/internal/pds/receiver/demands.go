package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// demandCycles is the time from a packet's look for its PDC until its demand leaves.
const demandCycles = lookupCycles + 4

// demandOf is a packet's demand, in admission's cycle 4. It counts whatever the packet's fate, unless its PSN is so far from
// the window that it must belong to an earlier PDC of the same numbers.
func demandOf(comes hdl.Bit, l located, near hdl.Bit) hdl.Flow[rccc.Demand] {
	pkt, e := l.Packet, l.Packet.Envelope
	return hdl.NewFlow(comes.And(l.Known, pkt.Kind.Credit.Or(pkt.Demands.And(near))), rccc.Demand{PDC: l.Index, Target: pkt.Target,
		Request: pkt.Kind.Credit, Urgent: pkt.AR.Or(e.Retx), From: rccc.Address{Peer: e.From, Remote: e.PeerPDC}})
}

// trail delays the lapses of PDCs until the packets that still found them have given their demands.
func trail(parent *hdl.Module, lapses hdl.Flow[hdl.UInt]) hdl.Flow[hdl.UInt] {
	m := parent.Child("trail", "pds_trail", "Delays the news that a PDC has ended or been rehomed, so that it keeps its place among the demands.")
	lapses = lapses.Into(m, "lapse")
	bits := lapses.Data.Width()
	valid, pdcs := hdl.Reg(m, "valid", hdl.Zero(demandCycles)), hdl.DataReg(m, "pdcs", hdl.Bits(demandCycles*bits))
	moves := hdl.Let(m, "moves", lapses.Valid.Or(valid.Q.Any()))
	valid.When(moves, hdl.Cat(valid.Q.Low(demandCycles-1), lapses.Valid))
	pdcs.When(moves, hdl.Cat(pdcs.Q.Low((demandCycles-1)*bits), lapses.Data))
	cells.Busy(m, valid.Q.Any())
	return hdl.NewFlow(valid.Q.Top(), pdcs.Q.From((demandCycles-1)*bits)).OutOf(m, "late")
}
