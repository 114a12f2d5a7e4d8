package rccc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// Laps are at least the beats of so many bytes apart: the first if a PDC is urgent, and the second if none is.
	// At 512 bits that is 256 ns, and the 1.28 us that a whole turn takes on the link.
	urgentLapBytes, calmLapBytes = 4 << 10, 20 << 10
	// lapBits of the time date a lap. When they have wrapped, the next may wait as if the last were recent.
	lapBits = 24
)

type rotaOutputs struct {
	starts  hdl.Bit
	turns   hdl.Stream[hdl.UInt] // from the next cycle; the PDC holds until the next start
	waiting hdl.Bit              // some PDC is listed
}

// rota starts a turn only while free holds, which it must not for three cycles after.
func rota(parent *hdl.Module, p arch.Params, now hdl.UInt, free hdl.Bit, outcomes hdl.Flow[outcome]) rotaOutputs {
	m := parent.Child("rota", "rccc_rota", "Lists the PDCs that wait for a turn, each at most once, in a ring. A lap serves those that "+
		"were listed as it began.\n\nWhile no PDC is owed a whole turn, the next lap waits for demand to gather, or every packet would draw a Credit. "+
		"As with ACKs, a sender that is about to stop cuts the wait short.")
	now, free, outcomes = hdl.In(m, "now", now.Low(lapBits)), hdl.In(m, "free", free), outcomes.Into(m, "outcome")
	o, bits := outcomes.Data, hdl.IndexBits(p.PDCs)
	write, read, lapEnd := hdl.Reg(m, "write", hdl.Zero(bits+1)), hdl.Reg(m, "read", hdl.Zero(bits+1)), hdl.Reg(m, "lap_end", hdl.Zero(bits+1))
	ring := hdl.NewRAM(m, "ring", o.PDC, p.PDCs, cells.StyleFor(p.PDCs))
	lists := hdl.Let(m, "lists", outcomes.Valid.And(o.Lists))
	ring.Write(lists, write.Q.Low(bits), o.PDC)
	write.When(lists, write.Q.Plus(1))

	waiting, lapping := hdl.Delay(m, "waiting", read.Q.Ne(write.Q)), hdl.Delay(m, "lapping", read.Q.Ne(lapEnd.Q))
	ripe, urgent, began := hdl.Reg(m, "ripe", hdl.False), hdl.Reg(m, "urgent", hdl.False), hdl.Reg(m, "lap_began", hdl.Zero(lapBits))
	age := hdl.Let(m, "lap_age", now.Sub(began.Q))
	after := func(bytes int) hdl.Bit { return age.Ge(age.Lit(bytes/p.BeatBytes() - 1)) }
	gathered := hdl.Delay(m, "gathered", ripe.Q.Or(urgent.Q.And(after(urgentLapBytes)), after(calmLapBytes)))
	starts := hdl.Let(m, "starts", free.And(waiting, lapping.Or(gathered)))
	laps := hdl.Let(m, "laps", starts.And(lapping.Not()))
	lapEnd.When(laps, write.Q)
	began.When(laps, now)
	ripe.When(outcomes.Valid.And(o.Ripe), hdl.True).When(laps, hdl.False)
	urgent.When(outcomes.Valid.And(o.Urgent), hdl.True).When(laps, hdl.False)

	read.When(starts, read.Q.Plus(1))
	cells.AssertFits(m, "pdcs", p.PDCs, lists, starts)
	offered := hdl.Reg(m, "offered", hdl.False)
	turns := hdl.NewStream(m, "oldest", offered.Q, ring.Read("oldest", starts, read.Q.Low(bits)))
	offered.When(starts, hdl.True).When(turns.Ready, hdl.False)
	return rotaOutputs{hdl.Out(m, "starts", starts), turns.OutOf(m, "turn"), hdl.Out(m, "waiting", waiting)}
}
