package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A deed is what lookup does for a packet in its cycle 4, besides the reaper's part.
type deed struct {
	creates  hdl.Bit // it has taken a free PDC
	rewrites hdl.Bit // it writes the PDC's context
	drawn    hdl.UInt
}

// A pact is a PDC's start, and whether a SYN has shown it. Only assertions read it.
type pact struct {
	Open  hdl.Bit
	Start hdl.UInt
}

// auditLookup asserts which packets may open, use and end a PDC of a peer's.
func auditLookup(m *hdl.Module, p arch.Params, arriving hdl.Flow[packet], found hdl.Flow[located], d deed) {
	m.Assert(arriving.Valid.Not().Or(arriving.Data.consistent()), "a packet was classified inconsistently")
	expectCleared(m, arriving.Valid, "reaper/tenancies/sweep_q")

	l, pkt, k := found.Data, found.Data.Packet, found.Data.Packet.Kind
	shown := pkt.Envelope.PSN.Sub(pkt.Offset.Extend(32))
	opens, joins := l.Homeward.Not().And(l.Fresh), l.Homeward.Not().And(l.Known, l.Fresh.Not())
	pacts := hdl.NewRAM(m.Note("For assertions."), "pacts", pact{Start: shown}, p.PDCs, hdl.Distributed)
	agreed := pacts.Peek("pact", l.Index)
	pacts.Write(found.Valid.And(d.creates.Or(opens)), l.Index, pact{Open: opens, Start: hdl.Mux(opens, shown, d.drawn)})

	before, after := hdl.Find[tenancy](m, "reaper/tenancies/state_q"), hdl.Find[tenancy](m, "reaper/tenancies_next")
	untouched := same(before, after).And(d.creates.Or(d.rewrites, opens).Not())
	sealed, syn, right := found.Valid.And(pkt.Sealed), pkt.Syn.And(k.Request, pkt.Admitted), shown.Eq(agreed.Start)
	m.Assert(sealed.And(opens).Not().Or(syn.And(d.creates.Not(), before.Alive, agreed.Open.Not(), right, l.Start.Eq(shown))),
		"a secure PDC opened without the start that was drawn for it")
	m.Assert(found.Valid.And(joins).Not().Or(before.Alive.And(agreed.Open, right.Or(pkt.Syn.Not(), k.control()))),
		"a packet joined a PDC that is not open, or that has another start")

	open := sealed.And(before.Alive, agreed.Open, d.creates.Not())
	proven := syn.And(shown.Sub(agreed.Start).Eq(hdl.Const(32, uint32(1<<31))))
	rival := open.And(pkt.Syn, k.Request, right.Not())
	m.Assert(open.And(after.Alive.Not()).Or(rival.And(untouched.Not())).Not().Or(proven), "a packet without the challenge ended or disturbed a secure PDC")

	whole := k.Request.Or(k.Data, k.Loose, k.control())
	m.Assert(found.Valid.Not().Or(whole, untouched.And(l.Restart.Not())), "a packet that is not whole changed a PDC")

	m.Cover(sealed.And(opens), "a secure PDC opens")
	m.Cover(sealed.And(joins, syn), "a second SYN joins a secure PDC")
	m.Cover(rival.And(l.Restart), "a rival is challenged")
	m.Cover(rival.And(after.Alive.Not()), "a rival ends a secure PDC")
	m.Cover(sealed.And(k.Trimmed, pkt.Syn, before.Alive, agreed.Open.Not(), right), "a trimmed SYN has a pending PDC's start")
}

// auditHomes asserts that a PDC of the card's own is fresh from a Homing until a whole packet is admitted there, and at no other time.
// A packet sees the Homings that came before it, and is found in its cycle 2.
func auditHomes(m *hdl.Module, homings hdl.Flow[arch.Homing], in hdl.Flow[packet], found hdl.Flow[homecoming]) {
	expectCleared(m, homings.Valid.Or(in.Valid), "sweep_q")
	followed, news := hdl.Reg(m.Note("For assertions: a PDC is followed."), "followed", hdl.False), hdl.Reg(m.Note("No packet has named it since its Homing."), "news", hdl.False)
	pdc := hdl.DataReg(m, "followed_pdc", homings.Data.PDC)
	turns := homings.Valid.And(homings.Data.PDC.Eq(pdc.Q).Or(hdl.Any(m, "audits_home", homings.Data.Open)))
	looks := in.Valid.And(followed.Q, in.Data.Index.Eq(pdc.Q))
	followed.When(turns, hdl.True)
	pdc.When(turns, homings.Data.PDC)
	news.When(turns, hdl.True).When(looks, hdl.False)

	watched := found.Valid.And(found.Data.Known, hdl.Capture(m, "watched", in.Valid, looks))
	unused := hdl.DataReg(m.Note("No packet that has seen the Homing has been admitted."), "unused", hdl.Bit{})
	unused.When(looks.And(news.Q), hdl.True).When(watched.And(in.Data.Admitted, in.Data.Kind.Trimmed.Not()), hdl.False)
	m.Assert(watched.Not().Or(same(found.Data.Fresh, unused.Q)), "a PDC of the card's own began afresh at the wrong packet")
	m.Cover(watched.And(found.Data.Fresh, news.Q), "a Homing comes while a first packet is on its way")
	m.Cover(watched.And(found.Data.Fresh.Not()), "a later packet comes home")
}
