package tss

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// shortestPeriodBits is the low bits of the time that no period tells apart.
const shortestPeriodBits = 8

// horizonCycles is the latency of horizon.
const horizonCycles = 2

// A Clock cuts time into the periods of the replay horizon.
type Clock struct {
	Now    hdl.UInt
	Period hdl.UInt `doc:"A period is 256 << n cycles."`
}

// A sighting is what the horizon needs of a packet.
type sighting struct {
	Index   hdl.UInt `doc:"Its key's place in the table."`
	Counter hdl.UInt
}

// A level is a counter, or else none. As a number, none is below every counter.
type level struct {
	Some    hdl.Bit
	Counter hdl.UInt
}

func (l level) above(other level) hdl.Bit { return hdl.Pack(l).Gt(hdl.Pack(other)) }

// A history is the highest counters that have been accepted under a key.
type history struct {
	Period  hdl.UInt `doc:"The start of the period of its last packet, in units of the shortest. It is whole, so that it never comes round."`
	Highest level    `doc:"Of all."`
	Mark    level    `doc:"Before that period."`
	Floor   level    `doc:"Before the one before."`
}

// horizon says, horizonCycles after each packet, whether it is stale. A packet moves the horizon if accepted holds in the
// cycle after that; the next may come only then. Renewed names a key that has been stored, while no packet is here.
// Moved, which is only for assertions, says that a packet changes a history.
func horizon(parent *hdl.Module, keys int, clock Clock, packets hdl.Flow[sighting], accepted hdl.Bit,
	renewed hdl.Flow[hdl.UInt]) (_ hdl.Flow[hdl.Bit], moved hdl.Bit) {
	m := parent.Child("horizon", "tss_horizon", "Turns away replays. A packet is stale unless its counter is above all that its key "+
		"accepted before the previous period, so a recording soon becomes useless, while packets may still overtake one another. "+
		"Storing a key clears its history, and a key must be stored to be found, so reset need not.")
	clock, packets = hdl.In(m, "clock", clock), packets.Into(m, "packet")
	accepted, renewed = hdl.In(m, "accepted", accepted), renewed.Into(m, "renewed")

	time, none := clock.Now.From(shortestPeriodBits), level{Counter: packets.Data.Counter}
	ram := hdl.NewRAM(m, "histories", history{time, none, none, none}, keys, cells.StyleFor(keys))
	old := ram.Read("history", packets.Valid, packets.Data.Index)
	back := hdl.Let(m.Note("Minus one period, and so also the mask of a period's start."), "back", hdl.Ones(time.Width()).ShlBy(clock.Period))
	period := hdl.Capture(m, "period", packets.Valid, time.And(back))
	previous := hdl.Capture(m, "previous", packets.Valid, time.And(back).Add(back))
	reading := cells.Stage(m, "packet", packets)
	own := level{Some: hdl.True, Counter: reading.Data.Counter}

	same := hdl.Let(m, "same_period", old.Period.Eq(period))
	mark := hdl.Capture(m, "mark", reading.Valid, hdl.Mux(same, old.Mark, old.Highest))
	floor := hdl.Capture(m, "floor", reading.Valid, hdl.If(same, old.Floor).ElseIf(old.Period.Eq(previous), old.Mark).Else(old.Highest))
	judging := hdl.Delay(m, "judging", reading.Valid)
	stale := hdl.Let(m, "stale", own.above(floor).Not())
	rises := hdl.Capture(m, "rises", judging, own.above(old.Highest))

	waiting := hdl.Delay(m, "waiting", judging)
	next := history{Period: period, Highest: hdl.Mux(rises, own, old.Highest), Mark: mark, Floor: floor}
	for _, l := range []*level{&next.Highest, &next.Mark, &next.Floor} {
		l.Some = l.Some.And(renewed.Valid.Not())
	}
	writes := hdl.Let(m, "writes", waiting.And(accepted).Or(renewed.Valid))
	ram.Write(writes, hdl.Mux(renewed.Valid, renewed.Data, reading.Data.Index), next)

	inside := hdl.Let(m, "occupied", reading.Valid.Or(judging, waiting))
	m.Assert(packets.Valid.And(inside).Not(), "a packet came before the last had left the horizon")
	m.Assert(renewed.Valid.And(packets.Valid.Or(inside)).Not(), "a key was renewed while a packet was at the horizon")
	m.Cover(renewed.Valid.And(hdl.Reg(m, "visited", hdl.False).When(waiting, hdl.True).Q), "a key is renewed after a packet")
	answers := hdl.NewFlow(judging, stale)
	assertHorizon(m, clock, packets, answers, accepted, renewed)
	return answers.OutOf(m, "stale"), hdl.Observe(parent, writes.And(renewed.Valid.Not()))
}
