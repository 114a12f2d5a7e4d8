package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// A casualty is a PDC of a peer's on which a write has failed. It stands for all, and only assertions read it.
type casualty struct {
	Followed hdl.Bit
	PDC      hdl.UInt
}

// audit asserts that each ACK among the drafts says what admission decided, and that none covers a write that failed.
func audit(m *hdl.Module, t turn, over hdl.Flow[hdl.UInt], drafts hdl.Flow[draft]) {
	packet, from, seen, d := t.packet, t.packet.From, t.packet.Ack.Snapshot, drafts.Data
	acks := drafts.Valid.And(d.Heading.isAck())
	faithful := hdl.Pack(d.Heading.To).Eq(hdl.Pack(from)).And(d.Heading.Number.Plus(1).Eq(seen.Covered), d.Sack.Eq(seen.Sack),
		d.SackBase.Eq(seen.GapFree.Field(sackAlignBits, d.SackBase.Width())))
	m.Assert(acks.Not().Or(t.acts().And(packet.Ack.Due, faithful)), "an ACK is not the one that its packet earned")

	lost := hdl.Reg(m.Note("For assertions: a PDC on which a write has failed."), "lost", casualty{hdl.False, hdl.ZeroOf(from.Index)})
	peers := t.acts().And(from.Known, from.Envelope.is(abi.ModeRUD).Or(from.Envelope.is(abi.ModeROD)), packet.Ack.Homeward.Not(), packet.Action.Delivers.Not())
	fails := peers.And(t.result.Failed, packet.Action.Fetches.Not())
	there := peers.And(lost.Q.Followed, from.Index.Eq(lost.Q.PDC))
	ends := there.And(packet.Opens).Or(hdl.Observe(m, over.Valid).And(hdl.Observe(m, over.Data).Eq(lost.Q.PDC)))
	lost.When(fails.And(hdl.Any(m, "audits_pdc", hdl.True)), casualty{hdl.True, from.Index}).When(ends, casualty{hdl.False, lost.Q.PDC})
	m.Assert(acks.And(fails.Or(there.And(packet.Opens.Not()))).Not(), "an ACK covers a write that failed")

	m.Cover(acks.And(there), "a PDC that was broken opens again, with an ACK")
	m.Cover(there.And(packet.Ack.Due, packet.Opens.Not(), fails.Not()), "a sound packet earns an ACK on a broken PDC")
}
