package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// A round is the ports that a tracker passes on its way from the pool and back, in order.
type round struct {
	drawn       hdl.Flow[hdl.UInt]
	cuts        hdl.Flow[ses.Cut]
	tracker     hdl.UInt // for the cut
	numbered    hdl.Flow[numbered]
	jobs        hdl.Flow[job]
	visits      hdl.Stream[visit]
	ended       hdl.Stream[ending]
	freed       hdl.Flow[hdl.UInt]
	freedFrom   hdl.UInt // the PDC
	retirements hdl.Stream[ses.Retirement]
	posts       hdl.Bit            // a message enters the cutter
	clears      hdl.Flow[hdl.UInt] // a PDC's numbers start anew
}

// A mark is the packet that the audit follows.
type mark struct {
	Valid           hdl.Bit
	Number, Tracker hdl.UInt
}

// ends reports whether the visit ends its packet.
func (v visit) ends() hdl.Bit { return v.Sample.Or(v.Hole, v.Cause.resends()).Not() }

// audit asserts that a PDC's packets pass each port once and in order, and that each gives back the tracker that it took.
// It counts the packets of one PDC, and follows one of them at a time. None of this is in the circuit.
func audit(m *hdl.Module, p arch.Params, r round) {
	auditSupply(m, p, r)
	pdc := hdl.Chosen(m, "audited_pdc", hdl.ZeroOf(r.clears.Data))
	clears := r.clears.Valid.And(r.clears.Data.Eq(pdc))
	zero := hdl.Zero(hdl.CountBits(p.PDCWindow))
	count := func(name string, passes hdl.Bit, packets hdl.UInt) hdl.UInt {
		n := hdl.Reg(m, "audited_"+name, zero)
		return n.When(clears, zero).When(passes, n.Q.Add(packets)).Q
	}
	followed := hdl.Reg(m, "followed", mark{hdl.False, zero, hdl.ZeroOf(r.tracker)})
	isFollowed := func(number hdl.UInt) hdl.Bit { return followed.Q.Valid.And(followed.Q.Number.Eq(number)) }
	// port counts the packets that leave a block, given the count of those that entered it.
	port := func(name, block string, entered hdl.UInt, offered, taken hdl.Bit, tracker hdl.UInt) hdl.UInt {
		left := count(name, offered.And(taken), zero.Lit(1))
		m.Assert(offered.And(left.Eq(entered)).Not(), "the "+block+" passed on a packet twice")
		m.Assert(offered.And(isFollowed(left), tracker.Ne(followed.Q.Tracker)).Not(), "the "+block+" gave a packet another's tracker")
		return left
	}

	cuts := r.cuts.Valid.And(r.cuts.Data.Owner.PDC.Eq(pdc))
	cut := count("cuts", cuts, zero.Lit(1))
	packet := r.numbered.Data.Packet
	numbers := r.numbered.Valid.And(packet.PDC.Eq(pdc))
	numbered := port("numbers", "ledger", cut, numbers, hdl.True, packet.Tracker)
	m.Assert(numbers.And(packet.Offset.Low(zero.Width()).Ne(numbered)).Not(), "the ledger skipped or repeated an offset")

	j := r.jobs.Data
	closes := r.jobs.Valid.And(j.PDC.Eq(pdc), j.Cause.resends().Not(), j.Count.Any())
	closed := count("runs", closes, j.Count)
	m.Assert(closes.Not().Or(j.From.Eq(closed.Low(j.From.Width())).And(j.Count.Le(numbered.Sub(closed)))),
		"the ledger ended packets that were not the oldest in flight")

	v, e := r.visits.Data, r.ended.Data
	visited := port("visits", "walker", closed, r.visits.Valid.And(v.PDC.Eq(pdc), v.ends()), r.visits.Ready, v.Tracker)
	ended := port("endings", "tracker table", visited, r.ended.Valid.And(e.PDC.Eq(pdc)), r.ended.Ready, e.Tracker)
	frees := r.freed.Valid.And(r.freedFrom.Eq(pdc))
	freed := port("returns", "retirer", ended, frees, hdl.True, r.freed.Data)
	retires := r.retirements.Valid.And(r.retirements.Data.PDC.Eq(pdc))
	retired := count("retirements", retires.And(r.retirements.Ready), zero.Lit(1))
	m.Assert(retires.And(retired.Eq(freed)).Not(), "the retirer told of a packet whose tracker is out")
	m.Assert(cuts.And(cut.Sub(retired).Top()).Not(), "the cutter overran a PDC's window")
	m.Assert(clears.And(cuts.Or(cut.Ne(retired))).Not(), "a PDC was freed while it had packets")

	followed.When(frees.And(isFollowed(freed)), hdl.ZeroOf(followed.Q)).
		When(cuts.And(followed.Q.Valid.Not(), hdl.Any(m, "follows", hdl.True)), mark{hdl.True, cut, r.tracker})

	counts, held := []hdl.UInt{cut, numbered, closed, visited, ended, freed, retired}, hdl.Zero(zero.Width()+3)
	for i, left := range counts[1:] {
		held = held.Add(counts[i].Sub(left).Extend(held.Width()))
	}
	m.Lemma(held.Le(held.Lit(p.PDCWindow)), "the audit's counts lie within a window")
	m.Lemma(followed.Q.Valid.Not().Or(followed.Q.Number.Sub(freed).Lt(cut.Sub(freed))), "the audit's packet has its tracker")
}

// auditSupply asserts, for all PDCs, that each tracker from the pool goes to one packet, and is back when its message ends.
func auditSupply(m *hdl.Module, p arch.Params, r round) {
	recent := hdl.Reg(m, "recent_cuts", hdl.Zero(arch.PacketCycles-1))
	recent.Next(hdl.Cat(recent.Q.Low(arch.PacketCycles-2), r.cuts.Valid))
	m.Assert(r.cuts.Valid.And(recent.Q.Any()).Not(), "cuts came too close together")

	unused := hdl.Reg(m, "drawn", hdl.ZeroOf(r.drawn))
	unused.When(r.drawn.Valid.Or(r.cuts.Valid), r.drawn)
	m.Assert(hdl.Mux(r.cuts.Valid, unused.Q.Valid.And(unused.Q.Data.Eq(r.tracker)), r.drawn.Valid.And(unused.Q.Valid).Not()),
		"a tracker from the pool did not go to exactly one packet")

	level := func(name string, most int, up, down hdl.Bit) hdl.UInt {
		n := hdl.Reg(m, name, hdl.Zero(hdl.CountBits(most)))
		return n.When(up.Xor(down), hdl.Mux(up, n.Q.Plus(1), n.Q.Plus(-1))).Q
	}
	messages := level("open_messages", p.WorkSlots+p.ResponseSlots(), r.posts, r.retirements.Fire().And(r.retirements.Data.Last))
	m.Assert(messages.Any().Or(level("trackers_out", p.Trackers, r.cuts.Valid, r.freed.Valid).Is(0)), "a tracker outlived all messages")
}
