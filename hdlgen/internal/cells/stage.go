package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Stage is one step of a pipeline that never stalls. Unlike [hdl.Flow.Stage], it reports itself busy.
func Stage[T any](m *hdl.Module, name string, in hdl.Flow[T]) hdl.Flow[T] {
	out := in.Stage(m, name)
	Busy(m, out.Valid)
	return out
}

// Register is one step of a pipeline that can stall, at full rate. It cuts the paths of valid and data, but not of ready.
// A RAM read with enable in.Fire() stays in step with it.
func Register[T any](m *hdl.Module, name string, in hdl.Stream[T]) hdl.Stream[T] {
	out := Keep(m, name, in)
	Busy(m, out.Valid)
	return out
}

// Keep is a Register for an item that may wait for ever, such as a spare from a [Pool]: it is never busy.
func Keep[T any](m *hdl.Module, name string, in hdl.Stream[T]) hdl.Stream[T] {
	valid := hdl.Reg(m, name+"_valid", hdl.False)
	out := hdl.NewStream(m, name, valid.Q, hdl.Capture(m, name, in.Fire(), in.Data))
	in.Accept(valid.Q.Not().Or(out.Ready))
	valid.When(in.Ready, in.Valid)
	return out
}

// Hold is a Register that cuts the path of ready too, and so passes an item every other cycle at most.
func Hold[T any](m *hdl.Module, name string, in hdl.Stream[T]) hdl.Stream[T] {
	valid := hdl.Reg(m, name+"_valid", hdl.False)
	out := hdl.NewStream(m, name, valid.Q, hdl.Capture(m, name, in.Fire(), in.Data))
	in.Accept(valid.Q.Not())
	valid.Next(hdl.Mux(valid.Q, out.Ready.Not(), in.Valid))
	Busy(m, valid.Q)
	return out
}

// Skid cuts every path at full rate, with one cycle of latency and room for two items.
func Skid[T any](m *hdl.Module, name string, in hdl.Stream[T]) hdl.Stream[T] {
	full := hdl.Reg(m, name+"_spare_valid", hdl.False)
	spare := hdl.DataReg(m, name+"_spare", in.Data)
	in.Accept(full.Q.Not())
	oldest := hdl.NewStream(m, name+"_oldest", full.Q.Or(in.Valid), hdl.Mux(full.Q, spare.Q, in.Data))
	out := Register(m, name, oldest)
	full.Next(oldest.Valid.And(oldest.Ready.Not()))
	spare.When(in.Fire().And(oldest.Ready.Not()), in.Data)
	m.Lemma(full.Q.Not().Or(out.Valid), name+" has a spare only behind an item")
	return out
}

// Latch holds a rare item, such as a table write, until its receiver has a free cycle, and reports
// [Loading] meanwhile. An item that comes while another waits replaces it.
func Latch[T any](m *hdl.Module, name string, in hdl.Flow[T]) hdl.Stream[T] {
	valid := hdl.Reg(m, name+"_valid", hdl.False)
	out := hdl.NewStream(m, name, valid.Q, hdl.Capture(m, name, in.Valid, in.Data))
	valid.When(in.Valid, hdl.True).When(out.Ready, hdl.False)
	Loading(m, valid.Q)
	return out
}

// Space lets an item through only when the last one left at least gap cycles ago.
func Space[T any](m *hdl.Module, name string, in hdl.Stream[T], gap int) hdl.Stream[T] {
	recent := hdl.Reg(m, name+"_recent", hdl.Zero(gap-1))
	out := in.Gate(m, name, recent.Q.Bit(0).Not())
	recent.When(out.Fire(), hdl.Ones(gap-1)).Next(recent.Q.Shr(1))
	m.Lemma(recent.Q.And(recent.Q.Plus(1)).Is(0), name+" counts down one gap at a time")
	return out
}

// Step is n, plus one if up holds and minus one if down does.
func Step(n hdl.UInt, up, down hdl.Bit) hdl.UInt {
	return hdl.Mux(up.Xor(down), hdl.Mux(up, n.Plus(1), n.Plus(-1)), n)
}

// Tally makes a register count as [Step] does, with one adder. Up may come late in its cycle, since it is only part of the enable.
func Tally(n *hdl.Register[hdl.UInt], up, down hdl.Bit) {
	n.When(up.Xor(down), n.Q.Add(hdl.Mux(down, hdl.Ones(n.Q.Width()), n.Q.Lit(1))))
}
