package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// deepestDistributed is the most entries for which LUT RAM is the better choice.
const deepestDistributed = 64

// StyleFor is the kind of RAM that suits a depth.
func StyleFor(depth int) hdl.Style {
	if depth <= deepestDistributed {
		return hdl.Distributed
	}
	return hdl.Block
}

// FIFO queues at least depth items, a power of two, at full rate, and cuts every path.
// An item takes two cycles to pass, or three if the depth calls for block RAM.
func FIFO[T any](m *hdl.Module, name string, in hdl.Stream[T], depth int) hdl.Stream[T] {
	out, room := Queue(m, name, in.Taken(), depth, 1)
	in.Accept(room)
	return out
}

// Queue is a FIFO at the end of a pipeline that cannot stall. While room holds, slack more items fit,
// counting any that arrives in that cycle. Overflow fails an assertion.
func Queue[T any](parent *hdl.Module, name string, in hdl.Flow[T], depth, slack int) (out hdl.Stream[T], room hdl.Bit) {
	return QueueIn(StyleFor(depth), parent, name, in, depth, slack)
}

// QueueIn is a [Queue] in that kind of RAM.
func QueueIn[T any](style hdl.Style, parent *hdl.Module, name string, in hdl.Flow[T], depth, slack int) (out hdl.Stream[T], room hdl.Bit) {
	hdl.Require(slack >= 1 && slack <= depth, "a queue of %d cannot promise room for %d", depth, slack)
	m := parent.Child(name, "fifo", "A first-in, first-out queue. Every output comes from a register.")
	in = in.Into(m, "in")
	bits := hdl.IndexBits(depth)
	write, read := hdl.Reg(m, "write", hdl.Zero(bits)), hdl.Reg(m, "read", hdl.Zero(bits))
	level := hdl.Reg(m.Note("Items in the RAM."), "level", hdl.Zero(bits+1))
	stored := hdl.Reg(m, "stored", hdl.False)
	ram := hdl.NewRAM(m, "items", in.Data, depth, style)
	ram.Write(in.Valid, write.Q, in.Data)

	oldest := hdl.NewStream(m, "oldest", stored.Q, in.Data)
	valid := hdl.Reg(m, "head_valid", hdl.False)
	out = hdl.NewStream(m, "head", valid.Q, ram.Read("head", oldest.Fire(), read.Q))
	oldest.Accept(valid.Q.Not().Or(out.Ready))
	valid.When(oldest.Ready, oldest.Valid)
	if style != hdl.Distributed {
		out = Register(m, "out", out)
	}

	grows := hdl.Let(m, "grows", in.Valid.And(oldest.Fire().Not()))
	shrinks := hdl.Let(m, "shrinks", oldest.Fire().And(in.Valid.Not()))
	write.When(in.Valid, write.Q.Plus(1))
	read.When(oldest.Fire(), read.Q.Plus(1))
	level.When(grows, level.Q.Plus(1)).When(shrinks, level.Q.Plus(-1))
	stored.When(grows, hdl.True).When(shrinks, level.Q.Is(1).Not())
	roomy := hdl.Reg(m, "room", hdl.True)
	roomy.When(grows.And(level.Q.Is(depth-slack)), hdl.False).When(shrinks.And(level.Q.Is(depth-slack+1)), hdl.True)

	m.Assert(in.Valid.And(level.Q.Top()).Not(), "the queue overflowed")
	m.Lemma(level.Q.Le(level.Q.Lit(depth)).And(write.Q.Eq(read.Q.Add(level.Q.Low(bits))), stored.Q.Xor(level.Q.Is(0)),
		roomy.Q.Xor(level.Q.Gt(level.Q.Lit(depth-slack)))), "the queue's flags and pointers follow its level")
	m.Lemma(valid.Q.Or(level.Q.Le(level.Q.Lit(1))), "items gather only behind a head")
	hdl.Let(m.Note("For proofs of the queue's users."), "slack", level.Q.Lit(slack))
	m.Cover(level.Q.Top(), "the queue is full")
	Busy(m, stored.Q.Or(valid.Q))
	return out.OutOf(m, "out"), hdl.Out(m, "room", roomy.Q)
}

// AssertFits is the overflow assertion of a queue that is not a [Queue], but a ring of size places with pointers of its own.
// A place may be written in the cycle in which it is read.
func AssertFits(m *hdl.Module, name string, size int, enters, leaves hdl.Bit) {
	level := hdl.Reg(m, name+"_level", hdl.Zero(hdl.CountBits(size)))
	level.When(enters.Xor(leaves), Step(level.Q, enters, leaves))
	m.Assert(enters.And(leaves.Not(), level.Q.Ge(level.Q.Lit(size))).Not(), "the ring of "+name+" overflowed")
}
