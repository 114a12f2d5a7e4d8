package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// A Sleeper is an item and the time at which it wakes.
type Sleeper[T any] struct {
	Item T
	At   hdl.UInt
}

// Alarm keeps up to size items, each until its time. earliest is the next time at which one may wake.
//
// The items lie in a ring in RAM. When the earliest time comes, one lap of the ring, at an item a
// cycle, lets out those that are due and finds the next earliest. So waiting costs nothing, and
// an item is late by at most the number that wait with it.
func Alarm[T any](parent *hdl.Module, name string, now hdl.UInt, in hdl.Flow[Sleeper[T]], size int) (due hdl.Stream[T], earliest hdl.Flow[hdl.UInt]) {
	m := parent.Child(name, "alarm", "Keeps items in a ring, each until its time. When the earliest time comes, "+
		"one lap lets out those that are due and puts the others back.")
	now, in = hdl.In(m, "now", now), in.Into(m, "in")
	bits := hdl.IndexBits(size)
	write, read := hdl.Reg(m, "write", hdl.Zero(bits+1)), hdl.Reg(m, "read", hdl.Zero(bits+1))
	lapEnd := hdl.Reg(m, "lap_end", hdl.Zero(bits+1))
	ring := hdl.NewRAM(m, "ring", in.Data, size, StyleFor(size))

	lap := hdl.NewStream(m, "lap", hdl.Let(m, "lapping", read.Q.Ne(lapEnd.Q)), hdl.False)
	reading := Register(m, "reading", lap)
	stored := ring.Read("stored", lap.Fire(), read.Q.Low(bits))
	read.When(lap.Fire(), read.Q.Plus(1))
	visited := Register(m, "visited", hdl.Carry(reading, stored))
	awake, asleep := Route(m, "visited", visited, hdl.Capture(m, "is_due", reading.Fire(), now.Ge(stored.At)))

	added := Stage(m, "added", Fill(m, "adding", in, asleep))
	ring.Write(added.Valid, write.Q.Low(bits), added.Data)
	write.When(added.Valid, write.Q.Plus(1))
	AssertFits(m, "sleepers", size, added.Valid, lap.Fire())

	armed, next := hdl.Reg(m, "armed", hdl.False), hdl.DataReg(m, "earliest", now)
	start := hdl.Let(m, "start", armed.Q.And(now.Ge(next.Q), lap.Valid.Or(reading.Valid, visited.Valid).Not()))
	lapEnd.When(start, write.Q)
	next.When(added.Valid.And(start.Or(armed.Q.Not(), added.Data.At.Lt(next.Q))), added.Data.At)
	armed.When(added.Valid, hdl.True).When(start, hdl.False)

	return Hold(m, "due", hdl.Carry(awake, awake.Data.Item)).OutOf(m, "due"), hdl.NewFlow(armed.Q, next.Q).OutOf(m, "earliest")
}

// Earlier is the earlier of two alarm times, a cycle later.
func Earlier(m *hdl.Module, name string, a, b hdl.Flow[hdl.UInt]) hdl.Flow[hdl.UInt] {
	first := a.Valid.And(b.Valid.Not().Or(a.Data.Lt(b.Data)))
	return hdl.NewFlow(a.Valid.Or(b.Valid), hdl.Mux(first, a.Data, b.Data)).Stage(m, name)
}
