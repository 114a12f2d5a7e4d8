package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// lookupCycles is the time that it takes to find a packet's PDC.
const lookupCycles = 5

// startMix keeps the secure start PSNs apart from those that this card's sender draws from the same seed.
const startMix uint64 = 0xd1b54a32d192ed03

// A context is the identity of a PDC that a peer opened. With neither bit set, there is no such PDC.
type context struct {
	Open    hdl.Bit
	Pending hdl.Bit `doc:"It waits for a SYN with the start PSN that this card chose."`
	Owner   owner
	Start   hdl.UInt
}

// located is a packet with its PDC.
type located struct {
	Known  hdl.Bit `doc:"The packet belongs to the open PDC of this index."`
	Opens  hdl.Bit `doc:"It is the first to do so."`
	Index  hdl.UInt
	Start  hdl.UInt `doc:"The start PSN, if the packet opens the PDC or is told to use another; otherwise 0."`
	Nack   hdl.Bit
	Unsure hdl.Bit `doc:"The packet should have been sealed, so it earns its NACK only with a PSN in the window."`
	Code   hdl.UInt
	Packet packet
}

// evidence is how a packet compares with the context that it names.
type evidence struct {
	Open, Pending, Owned, SameStart hdl.Bit
}

func nackCode(name string, code wire.NackCode) hdl.UInt { return hdl.Named("Nack"+name, 8, code) }

func lookup(parent *hdl.Module, p arch.Params, settings arch.Settings, in hdl.Flow[packet], free hdl.Stream[hdl.UInt]) hdl.Flow[located] {
	m := parent.Child("lookup", "pds_lookup", "Finds each packet's PDC, opens new ones, and chooses the NACK for a "+
		"packet that can go no further.\n\nUnder TSS a first SYN only makes a pending PDC with a random start PSN, "+
		"and a SYN with that start opens it. So a recorded packet is never executed in a later PDC.")
	settings, in, free = hdl.In(m, "settings", settings), in.Into(m, "packet"), free.Into(m, "free_pdc")
	secure := hdl.Let(m, "secure", settings.Secure())
	pkt, after := follow(m, "held", in, lookupCycles-1)
	near := func(pkt packet) hdl.Bit { return arch.InRange(pkt.Offset, windowPSNs) }

	// Cycles 0 to 2: the PDC's index.
	listed := directory(m, p, hdl.NewFlow(in.Valid.And(in.Data.Syn), search{
		Create: in.Data.Kind.Request.And(in.Data.Admitted, near(in.Data)), Owner: ownerOf(in.Data.Envelope)}), free)
	target, exists := p.PDCIndex(pkt.Target)
	index := hdl.Let(m, "index", hdl.Mux(pkt.Syn, listed.Index, target))
	named := hdl.Capture(m, "named", after[2], match{Listed: hdl.Mux(pkt.Syn, listed.Listed, exists), Created: listed.Created, Index: index})
	claimed := hdl.Capture(m.Note("The start PSN, if this is a SYN."), "claimed", after[2], pkt.Envelope.PSN.Sub(pkt.Offset.Extend(32)))

	// Cycle 3: its context.
	sender := ownerOf(pkt.Envelope)
	contexts := hdl.NewRAM(m, "contexts", context{Owner: sender, Start: claimed}, p.PDCs, cells.StyleFor(p.PDCs))
	stored := contexts.Read("stored", after[2], index)
	is := hdl.Capture(m, "evidence", after[3], evidence{Open: named.Listed.And(stored.Open), Pending: named.Listed.And(stored.Pending),
		Owned: stored.Owner.is(sender), SameStart: stored.Start.Eq(claimed)})

	// Cycle 4: the decision.
	k := pkt.Kind
	request := hdl.Let(m, "request", k.Request.And(pkt.Admitted))
	control := hdl.Let(m, "control", k.Probe.Or(k.Clear))
	rightStart := hdl.Let(m, "right_start", is.SameStart.And(near(pkt)))
	challenges := hdl.Let(m, "challenges", named.Created.And(secure))
	opens := hdl.Let(m, "opens", named.Created.And(secure.Not()).Or(request.And(pkt.Syn, is.Pending, rightStart)))
	known := hdl.Let(m, "known", opens.Or(is.Open.And(is.Owned, k.Ordered.Not(), pkt.Syn.Not().Or(control, rightStart))))
	restart := hdl.Let(m, "restart", request.And(pkt.Syn, near(pkt), challenges.Or(is.Pending.And(is.SameStart.Not()))))
	stray := hdl.Let(m, "stray", pkt.Admitted.And(k.Request.Or(control), known.Not(), restart.Not()))

	random := cells.Random(m, "random", settings.Seed.Xor(hdl.Const(64, startMix)), settings.Enable.Not(), after[4].And(challenges))
	start := hdl.Let(m, "start", hdl.If(challenges, random).ElseIf(named.Created, claimed).Else(stored.Start))
	sweep := cells.Sweep(m, "sweep", p.PDCs)
	contexts.Write(sweep.Valid.Or(after[4].And(opens.Or(challenges))), hdl.Mux(sweep.Valid, sweep.Data, named.Index),
		context{Open: opens.And(sweep.Valid.Not()), Pending: challenges.And(sweep.Valid.Not()), Owner: sender, Start: start})

	arch.Count(m, "pdcs_accepted", after[4].And(opens))
	arch.Count(m, "rx_bad_pdc", after[4].And(stray))
	arch.Count(m, "rx_no_buffer", after[4].And(k.Request.Or(control), pkt.Admitted.Not()))

	// A probe with SYN may have overtaken the requests that open its PDC, so it earns no NACK.
	nack := k.Request.And(pkt.Admitted.Not().Or(known.Not())).Or(k.Ordered, k.Probe.And(stray, pkt.Syn.Not()),
		k.Trimmed.And(known.Or(secure.Not())))
	code := hdl.If(k.Trimmed, hdl.Mux(pkt.LastHop, nackCode("TrimmedLastHop", wire.NackTrimmedLastHop), nackCode("Trimmed", wire.NackTrimmed))).
		ElseIf(k.Ordered, nackCode("PdcModeMismatch", wire.NackPDCModeMismatch)).
		ElseIf(pkt.Admitted.Not(), nackCode("NoPktBuffer", wire.NackNoPktBuffer)).
		ElseIf(restart, nackCode("NewStartPsn", wire.NackNewStartPSN)).
		ElseIf(pkt.Syn.And(is.Open.Or(near(pkt).Not())), nackCode("InvalidSyn", wire.NackInvalidSyn)).
		ElseIf(pkt.Syn, nackCode("NoPdcAvail", wire.NackNoPDCAvail)).
		ElseIf(is.Open, nackCode("PdcHdrMismatch", wire.NackPDCHdrMismatch)).
		Else(nackCode("InvDpdcid", wire.NackInvDPDCID))
	return hdl.NewFlow(after[4], located{Known: known, Opens: opens, Index: named.Index, Start: only(opens.Or(restart), start),
		Nack: nack, Unsure: k.Trimmed.And(secure), Code: code, Packet: pkt}).Stage(m, "located").OutOf(m, "located")
}
