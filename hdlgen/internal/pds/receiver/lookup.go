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

// A context is the identity of a PDC that a peer opened. It has meaning only while the reaper holds the PDC alive.
type context struct {
	Open  hdl.Bit `doc:"If not, it is pending: it waits for a SYN with the start PSN that this card chose."`
	Owner owner
	Start hdl.UInt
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

type lookupInputs struct {
	now      hdl.UInt
	settings arch.Settings
	packets  hdl.Flow[packet]
	free     hdl.Stream[hdl.UInt]
	closed   hdl.Flow[hdl.UInt] // PDCs whose Close was in order
}

type lookupOutputs struct {
	located hdl.Flow[located]
	freed   hdl.Flow[hdl.UInt]
	refused hdl.Bit // a SYN found no PDC free
	alarm   hdl.Flow[hdl.UInt]
}

func lookup(parent *hdl.Module, p arch.Params, outer lookupInputs) lookupOutputs {
	m := parent.Child("lookup", "pds_lookup", "Finds each packet's PDC, opens new ones, and chooses the NACK for a "+
		"packet that can go no further.\n\nUnder TSS a first SYN only makes a pending PDC with a random start PSN, "+
		"and a SYN with that start opens it. So a recorded packet is never executed in a later PDC.")
	settings, in, free := hdl.In(m, "settings", outer.settings), outer.packets.Into(m, "packet"), outer.free.Into(m, "free_pdc")
	secure := hdl.Let(m, "secure", settings.Secure())
	pkt, after := follow(m, "held", in, lookupCycles-1)
	near := func(pkt packet) hdl.Bit { return arch.InRange(pkt.Offset, windowPSNs) }

	// Cycles 0 to 2: the PDC's index.
	removals := hdl.StreamWire(m, "removal", removalShape(p))
	listed, freed := directory(m, p, hdl.NewFlow(in.Valid.And(in.Data.Syn), search{
		Create: in.Data.Kind.Request.And(in.Data.Admitted, near(in.Data)), Owner: ownerOf(in.Data.Envelope)}), free, removals)
	target, exists := p.PDCIndex(pkt.Target)
	index := hdl.Let(m, "index", hdl.Mux(pkt.Syn, listed.Index, target))
	named := hdl.Capture(m, "named", after[2], match{Listed: hdl.Mux(pkt.Syn, listed.Listed, exists), Created: listed.Created, Index: index, Seat: listed.Seat})
	claimed := hdl.Capture(m.Note("The start PSN, if this is a SYN."), "claimed", after[2], pkt.Envelope.PSN.Sub(pkt.Offset.Extend(32)))

	// Cycle 3: its context.
	sender := ownerOf(pkt.Envelope)
	contexts := hdl.NewRAM(m, "contexts", context{Owner: sender, Start: claimed}, p.PDCs, cells.StyleFor(p.PDCs))
	stored := contexts.Read("stored", after[2], index)
	is := hdl.Capture(m, "evidence", after[3], evidence{Open: named.Listed.And(stored.Open), Pending: named.Listed.And(stored.Open.Not()),
		Owned: stored.Owner.is(sender), SameStart: stored.Start.Eq(claimed)})
	told := hdl.Wire(m, "sign", sign{Seat: named.Seat})
	reaper := reap(m, p, reaperInputs{now: hdl.In(m, "now", outer.now), settings: settings, named: hdl.NewFlow(after[2], index),
		sign: told, closed: outer.closed.Into(m, "closed")})
	removals.Drive(reaper.removals)

	// Cycle 4: the decision.
	is.Open, is.Pending = is.Open.And(reaper.alive), is.Pending.And(reaper.alive)
	k := pkt.Kind
	request := hdl.Let(m, "request", k.Request.And(pkt.Admitted))
	control := hdl.Let(m, "control", k.Probe.Or(k.Clear, k.Close))
	rightStart := hdl.Let(m, "right_start", is.SameStart.And(near(pkt)))
	challenges := hdl.Let(m, "challenges", named.Created.And(secure))
	opens := hdl.Let(m, "opens", named.Created.And(secure.Not()).Or(request.And(pkt.Syn, is.Pending, rightStart)))
	known := hdl.Let(m, "known", opens.Or(is.Open.And(is.Owned, k.Ordered.Not(), pkt.Syn.Not().Or(control, rightStart))))
	restart := hdl.Let(m, "restart", request.And(pkt.Syn, near(pkt), challenges.Or(is.Pending.And(is.SameStart.Not()))))
	stray := hdl.Let(m, "stray", pkt.Admitted.And(k.Request.Or(control), known.Not(), restart.Not()))

	random := cells.Random(m, "random", settings.Seed.Xor(hdl.Const(64, startMix)), settings.Enable.Not(), after[4].And(challenges))
	start := hdl.Let(m, "start", hdl.If(challenges, random).ElseIf(named.Created, claimed).Else(stored.Start))
	contexts.Write(after[4].And(opens.Or(challenges)), named.Index, context{Open: opens, Owner: sender, Start: start})

	// A SYN with another start is from an initiator that has restarted or given up, or else a late one. It is told to wait,
	// until the open PDC has been silent for longer than a packet lives. Under TSS it may be a replay, so it hastens nothing.
	wants := hdl.Let(m, "wants_pdc", request.And(pkt.Syn, near(pkt)))
	hdl.Drive(told, sign{Created: named.Created, Renews: known.And(k.Request.Or(control)).Or(restart), Pending: restart,
		Rival: wants.And(is.Open, is.SameStart.Not(), secure.Not()), Seat: named.Seat})
	refused := hdl.Delay(m, "refused", after[4].And(wants, named.Listed.Or(named.Created).Not()))

	arch.Count(m, "pdcs_accepted", after[4].And(opens))
	arch.Count(m, "rx_bad_pdc", after[4].And(stray))
	arch.Count(m, "rx_no_buffer", after[4].And(k.Request.Or(control), pkt.Admitted.Not()))

	// A probe with SYN may have overtaken the requests that open its PDC, so it earns no NACK.
	nack := k.Request.And(pkt.Admitted.Not().Or(known.Not())).Or(k.Ordered, k.Probe.Or(k.Close).And(stray, pkt.Syn.Not()),
		k.Trimmed.And(known.Or(secure.Not())))
	code := hdl.If(k.Trimmed, hdl.Mux(pkt.LastHop, nackCode("TrimmedLastHop", wire.NackTrimmedLastHop), nackCode("Trimmed", wire.NackTrimmed))).
		ElseIf(k.Ordered, nackCode("PdcModeMismatch", wire.NackPDCModeMismatch)).
		ElseIf(pkt.Admitted.Not(), nackCode("NoPktBuffer", wire.NackNoPktBuffer)).
		ElseIf(restart, nackCode("NewStartPsn", wire.NackNewStartPSN)).
		ElseIf(pkt.Syn.And(near(pkt).Not()), nackCode("InvalidSyn", wire.NackInvalidSyn)).
		ElseIf(pkt.Syn, nackCode("NoPdcAvail", wire.NackNoPDCAvail)).
		ElseIf(is.Open, nackCode("PdcHdrMismatch", wire.NackPDCHdrMismatch)).
		Else(nackCode("InvDpdcid", wire.NackInvDPDCID))
	found := hdl.NewFlow(after[4], located{Known: known, Opens: opens, Index: named.Index, Start: only(opens.Or(restart), start),
		Nack: nack, Unsure: k.Trimmed.And(secure), Code: code, Packet: pkt}).Stage(m, "located")
	return lookupOutputs{found.OutOf(m, "located"), freed.OutOf(m, "freed"), hdl.Out(m, "refused", refused), reaper.alarm.OutOf(m, "alarm")}
}
