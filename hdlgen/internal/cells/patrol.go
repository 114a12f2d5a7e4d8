package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// A Round is what a [Patrol] gives.
type Round struct {
	Visits hdl.Stream[hdl.UInt] // the entries, in order
	Starts hdl.Bit
	Alarm  hdl.Flow[hdl.UInt] // when the next round starts
}

// Patrol visits a table's entries in rounds, so that they can count their age. Two visits to one
// entry are at least period apart. used names an entry that is in use, as it is filled and after each visit.
// Rounds go as far as the highest such entry, and stop once none is named.
func Patrol(parent *hdl.Module, name string, now, period hdl.UInt, used hdl.Flow[hdl.UInt]) Round {
	m := parent.Child(name, "patrol", "Visits a table's entries in rounds, with a pause after each, for as long as any is in use.")
	now, period, used = hdl.In(m, "now", now), hdl.In(m, "period", period), used.Into(m, "used").Stage(m, "seen")
	wanted, walking := hdl.Reg(m, "wanted", hdl.False), hdl.Reg(m, "walking", hdl.False)
	at, highest := hdl.Reg(m, "at", hdl.ZeroOf(used.Data)), hdl.Reg(m, "highest", hdl.ZeroOf(used.Data))
	highest.When(used.Valid.And(used.Data.Gt(highest.Q)), used.Data)
	next := hdl.Capture(m, "next_round", walking.Q.Or(used.Valid.And(wanted.Q.Not())), now.Add(period.Extend(now.Width())))

	pausing := hdl.Let(m, "pausing", wanted.Q.And(walking.Q.Not()))
	starts := hdl.Let(m, "starts", pausing.And(now.Ge(next)))
	visits := hdl.NewStream(m, "visit", walking.Q, at.Q)
	wanted.When(used.Valid, hdl.True).When(starts, hdl.False)
	walking.When(starts, hdl.True).When(visits.Fire().And(at.Q.Eq(highest.Q)), hdl.False)
	at.When(walking.Q.Not(), at.Q.Lit(0)).When(visits.Fire(), at.Q.Plus(1))
	m.Lemma(walking.Q.Not().Or(at.Q.Le(highest.Q)), "a round ends at the highest entry")
	Busy(m, walking.Q.Or(used.Valid))
	return Round{visits.OutOf(m, "visit"), hdl.Out(m, "started", hdl.Delay(m, "started", starts)), hdl.NewFlow(pausing, next).OutOf(m, "alarm")}
}

// Lossy is a Queue that drops what finds it full, for hints whose loss a timer makes good.
func Lossy[T any](m *hdl.Module, name string, in hdl.Flow[T], depth int) (out hdl.Stream[T], dropped hdl.Bit) {
	return LossyIn(StyleFor(depth), m, name, in, depth)
}

// LossyIn is a [Lossy] queue in that kind of RAM.
func LossyIn[T any](style hdl.Style, m *hdl.Module, name string, in hdl.Flow[T], depth int) (out hdl.Stream[T], dropped hdl.Bit) {
	fits := hdl.Wire(m, name+"_fits", hdl.Bit{})
	out, room := QueueIn(style, m, name, in.If(fits), depth, 1)
	hdl.Drive(fits, room)
	return out, in.Valid.And(fits.Not())
}
