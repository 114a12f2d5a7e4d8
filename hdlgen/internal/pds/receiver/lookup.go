package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// lookupCycles is the time that it takes to find a packet's PDC.
const lookupCycles = 5

// startMix keeps the secure start PSNs apart from those that this card's sender draws from the same seed.
const startMix uint64 = 0xd1b54a32d192ed03

// challengeFor is the start that the rival of a secure PDC must show. No PSN of that PDC gets so far.
func challengeFor(start hdl.UInt) hdl.UInt { return start.Xor(hdl.Const(32, uint32(1<<31))) }

// A context is the identity of a PDC that a peer opened. It has meaning only while the reaper holds the PDC alive.
type context struct {
	Open    hdl.Bit `doc:"If not, it is pending: it waits for a SYN with the start PSN that this card chose."`
	Ordered hdl.Bit `doc:"It is ROD."`
	Owner   owner
	Start   hdl.UInt
	Life    hdl.UInt `doc:"The PDCs that peers opened before it."`
}

// located is a packet with its PDC.
type located struct {
	Known    hdl.Bit `doc:"The packet belongs to the open PDC of this index."`
	Fresh    hdl.Bit `doc:"No packet has been admitted there before."`
	Homeward hdl.Bit `doc:"The PDC is one of this card's own."`
	Index    hdl.UInt
	Start    hdl.UInt `doc:"The PDC's start PSN, or the one that the packet is told to use."`
	Life     hdl.UInt
	Restart  hdl.Bit `doc:"Its NACK gives the start."`
	Nack     hdl.Bit
	Unsure   hdl.Bit `doc:"The packet should have been sealed, so it earns its NACK only with a PSN that the window lacks."`
	Code     hdl.UInt
	Packet   packet
}

// evidence is how a packet compares with the context that it names.
type evidence struct {
	Open, Pending, Owned, SameStart hdl.Bit
	SameMode                        hdl.Bit `doc:"Or the packet has none."`
	Proven                          hdl.Bit `doc:"Its start is the challenge."`
	Apart                           hdl.Bit `doc:"Its PSN is outside the PDC's first window, so the PDC's initiator would ignore its NACK."`
}

func nackCode(name string, code wire.NackCode) hdl.UInt { return hdl.Named("Nack"+name, 8, code) }

type lookupInputs struct {
	now      hdl.UInt
	settings arch.Settings
	packets  hdl.Flow[packet]
	free     hdl.Stream[hdl.UInt]
	closed   hdl.Flow[hdl.UInt] // PDCs whose Close was in order
	homings  hdl.Flow[arch.Homing]
}

type lookupOutputs struct {
	located hdl.Flow[located]
	freed   hdl.Flow[hdl.UInt]
	refused hdl.Bit // a SYN found no PDC free
	alarm   hdl.Flow[hdl.UInt]
	lapses  hdl.Flow[hdl.UInt] // with RCCC: PDCs that are freed or rehomed for all packets that come in later cycles
}

// lookup gives each packet again after lookupCycles. A packet must hold until the next, as the result does.
func lookup(parent *hdl.Module, p arch.Params, outer lookupInputs) lookupOutputs {
	m := parent.Child("lookup", "pds_lookup", "Finds each packet's PDC, opens new ones, and chooses the NACK for a "+
		"packet that can go no further.\n\nUnder TSS a first SYN only makes a pending PDC with a random start PSN, "+
		"and a SYN with that start opens it. So a recorded packet is never executed in a later PDC.")
	settings, in, free := hdl.In(m, "settings", outer.settings), outer.packets.Into(m, "packet"), outer.free.Into(m, "free_pdc")
	pkt, after := follow(m, "held", in, lookupCycles-1)
	secure, k := pkt.Sealed, pkt.Kind
	near := func(pkt packet) hdl.Bit { return arch.InRange(pkt.Offset, arch.WindowPSNs) }
	homings := outer.homings.Into(m, "homing")
	ours := homes(m, p, homings, in)

	// Cycles 0 to 2: the PDC's index.
	removals := hdl.StreamWire(m, "removal", removalShape(p))
	listed, freed := directory(m, p, hdl.NewFlow(in.Valid.And(in.Data.Syn), search{
		Create: in.Data.Kind.Request.And(in.Data.Admitted, near(in.Data)), Owner: ownerOf(in.Data.Envelope)}), free, removals)
	index := hdl.Let(m, "index", hdl.Mux(pkt.Syn, listed.Index, pkt.Index))
	named := hdl.Capture(m, "named", after[2], match{Listed: hdl.Mux(pkt.Syn, listed.Listed, pkt.Names.And(pkt.Returns.Not())),
		Created: listed.Created, Index: index, Seat: listed.Seat})
	claimed := hdl.Capture(m.Note("The start PSN, if this is a SYN."), "claimed", after[2], pkt.Envelope.PSN.Sub(pkt.Offset.Extend(32)))

	// Cycle 3: its context.
	sender := ownerOf(pkt.Envelope)
	opened := hdl.Reg(m.Note("The PDCs that peers have opened."), "opened", hdl.Zero(16))
	contexts := hdl.NewRAM(m, "contexts", context{Owner: sender, Start: claimed, Life: opened.Q}, p.PDCs, cells.StyleFor(p.PDCs))
	stored := contexts.Read("stored", after[2], index)
	is := hdl.Capture(m, "evidence", after[3], evidence{Open: named.Listed.And(stored.Open), Pending: named.Listed.And(stored.Open.Not()),
		Owned: stored.Owner.is(sender), SameStart: stored.Start.Eq(claimed), Proven: challengeFor(stored.Start).Eq(claimed),
		Apart:    arch.InRange(pkt.Envelope.PSN.Sub(stored.Start), arch.WindowPSNs).Not(),
		SameMode: k.control().Or(stored.Ordered.Xor(pkt.in(abi.ModeROD)).Not())})
	told := hdl.Wire(m, "sign", sign{Seat: named.Seat})
	reaper := reap(m, p, reaperInputs{now: hdl.In(m, "now", outer.now), settings: settings, named: hdl.NewFlow(after[2], index),
		sign: told, closed: outer.closed.Into(m, "closed")})
	var lapses hdl.Flow[hdl.UInt]
	if p.RCCC {
		// A removal gives way to a Homing, so that one flow can carry both.
		reaper.removals = reaper.removals.Gate(m, "unopposed", homings.Valid.Not())
		rehomed := hdl.NewFlow(homings.Valid, homings.Data.PDC).Stage(m, "rehomed")
		lapses = hdl.NewFlow(rehomed.Valid.Or(freed.Valid), hdl.Mux(rehomed.Valid, rehomed.Data, freed.Data)).OutOf(m, "lapse")
	}
	removals.Drive(reaper.removals)

	// Cycle 4: the decision.
	is.Open, is.Pending = is.Open.And(reaper.alive), is.Pending.And(reaper.alive)
	request := hdl.Let(m, "request", k.Request.And(pkt.Admitted))
	control := hdl.Let(m, "control", k.control())
	rightStart := hdl.Let(m, "right_start", is.SameStart.And(near(pkt)))
	challenges := hdl.Let(m, "challenges", named.Created.And(secure))
	opens := hdl.Let(m, "opens", named.Created.And(secure.Not()).Or(request.And(pkt.Syn, is.Pending, rightStart)))
	owned := hdl.Let(m, "owned", is.Open.And(is.Owned, pkt.Syn.Not().Or(control, rightStart)))
	theirs := hdl.Let(m.Note("It belongs to a PDC that its sender opened."), "theirs", opens.Or(owned.And(is.SameMode)))
	known := hdl.Let(m, "known", theirs.Or(ours.Known))
	wants := hdl.Let(m, "wants_pdc", request.And(pkt.Syn, near(pkt)))
	pends := hdl.Let(m, "pends", wants.And(challenges.Or(is.Pending.And(is.SameStart.Not()))))
	// A SYN with another start is from an initiator that has restarted or given up, or else a late one. In clear it waits until
	// the open PDC has been silent for longer than a packet lives. Under TSS it may be a replay, so it is told to use the challenge.
	// Only an initiator that is done with the open PDC does that. Its SYN ends that PDC, and is not executed.
	rival := hdl.Let(m, "rival", wants.And(is.Open, is.SameStart.Not()))
	restart := hdl.Let(m, "restart", pends.Or(rival.And(secure, is.Apart, is.Proven.Not())))
	numbered := hdl.Let(m.Note("It has a PSN of a PDC's."), "numbered", k.Request.Or(k.Data.And(pkt.in(abi.ModeRUDI).Not())))
	stray := hdl.Let(m, "stray", pkt.Admitted.And(numbered.Or(control), known.Not(), restart.Not()))

	random := cells.Random(m, "random", settings.Seed.Xor(hdl.Const(64, startMix)), settings.Enable.Not(), after[4].And(challenges))
	start := hdl.Let(m, "start", hdl.If(challenges, random).ElseIf(named.Created, claimed).Else(stored.Start))
	rewrites := hdl.Let(m, "rewrites", after[4].And(opens.Or(challenges)))
	contexts.Write(rewrites, named.Index,
		context{Open: opens, Ordered: pkt.in(abi.ModeROD), Owner: sender, Start: start, Life: opened.Q})
	opened.When(after[4].And(opens), opened.Q.Plus(1))

	hdl.Drive(told, sign{Created: named.Created, Renews: theirs.And(k.Request.Or(control)).Or(pends), Pending: pends,
		Rival: rival.And(secure.Not()), Ousts: rival.And(secure, is.Proven), Seat: named.Seat})
	refused := hdl.Delay(m, "refused", after[4].And(wants, named.Listed.Or(named.Created).Not()))

	arch.Count(m, "pdcs_accepted", after[4].And(named.Created))
	arch.Count(m, "rx_bad_pdc", after[4].And(stray))
	arch.Count(m, "rx_no_buffer", after[4].And(k.Request.Or(k.Data, k.Loose, control), pkt.Admitted.Not()))

	// A probe with SYN may have overtaken the requests that open its PDC, so it earns no NACK.
	nack := numbered.And(pkt.Admitted.Not().Or(known.Not())).Or(k.Loose.And(pkt.in(abi.ModeRUDI), pkt.Admitted.Not()),
		k.Probe.Or(k.Close, k.Credit).And(stray, pkt.Syn.Not()), k.Trimmed.And(known.Or(secure.Not())))
	code := hdl.If(k.Trimmed, hdl.Mux(pkt.LastHop, nackCode("TrimmedLastHop", wire.NackTrimmedLastHop), nackCode("Trimmed", wire.NackTrimmed))).
		ElseIf(pkt.Admitted.Not(), nackCode("NoPktBuffer", wire.NackNoPktBuffer)).
		ElseIf(restart, nackCode("NewStartPsn", wire.NackNewStartPSN)).
		ElseIf(owned, nackCode("PdcModeMismatch", wire.NackPDCModeMismatch)).
		ElseIf(pkt.Syn.And(near(pkt).Not()), nackCode("InvalidSyn", wire.NackInvalidSyn)).
		ElseIf(pkt.Syn, nackCode("NoPdcAvail", wire.NackNoPDCAvail)).
		ElseIf(is.Open, nackCode("PdcHdrMismatch", wire.NackPDCHdrMismatch)).
		Else(nackCode("InvDpdcid", wire.NackInvDPDCID))
	found := hdl.NewFlow(after[4], located{Known: known, Fresh: opens.Or(ours.Known.And(ours.Fresh)), Homeward: ours.Known, Index: named.Index,
		Start: hdl.If(ours.Known, ours.Start).ElseIf(rival, challengeFor(start)).Else(start), Life: hdl.Mux(opens, opened.Q, stored.Life), Restart: restart,
		Nack: nack, Unsure: k.Trimmed.And(secure), Code: code, Packet: pkt})
	auditLookup(m, p, in, found, deed{creates: named.Created, rewrites: rewrites, drawn: random})
	return lookupOutputs{found.Stage(m, "located").OutOf(m, "located"), freed.OutOf(m, "freed"), hdl.Out(m, "refused", refused), reaper.alarm.OutOf(m, "alarm"), lapses}
}
