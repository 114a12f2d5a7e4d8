package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Priority merges streams, earlier ones first. It is combinational, and its choice may change until
// an item is taken, so follow it with a register before a module's port.
func Priority[T any](m *hdl.Module, name string, ins ...hdl.Stream[T]) hdl.Stream[T] {
	last := len(ins) - 1
	valid, choice := ins[last].Valid, hdl.Choice[T]{}
	for _, in := range ins[:last] {
		valid, choice = valid.Or(in.Valid), choice.ElseIf(in.Valid, in.Data)
	}
	out := hdl.NewStream(m, name, hdl.Let(m, name+"_valid", valid), hdl.Let(m, name, choice.Else(ins[last].Data)))
	free := out.Ready
	for _, in := range ins {
		in.Accept(free)
		free = free.And(in.Valid.Not())
	}
	return out
}

// Alternate merges two streams fairly. Like [Priority], it is combinational.
func Alternate[T any](m *hdl.Module, name string, a, b hdl.Stream[T]) hdl.Stream[T] {
	turnOfB := hdl.Reg(m, name+"_second", hdl.False)
	out := Priority(m, name, a.Gate(m, name+"_first", turnOfB.Q.And(b.Valid).Not()), b)
	turnOfB.When(out.Fire(), a.Fire())
	return out
}

// Fill puts a stream's items into the cycles that a flow leaves empty.
func Fill[T any](m *hdl.Module, name string, first hdl.Flow[T], rest hdl.Stream[T]) hdl.Flow[T] {
	rest.Accept(first.Valid.Not())
	return hdl.NewFlow(first.Valid.Or(rest.Valid), hdl.Let(m, name, hdl.Mux(first.Valid, first.Data, rest.Data)))
}

// Route sends each item to the first result if cond holds for it, and otherwise to the second.
func Route[T any](m *hdl.Module, name string, in hdl.Stream[T], cond hdl.Bit) (yes, no hdl.Stream[T]) {
	yes = hdl.NewStream(m, name+"_yes", in.Valid.And(cond), in.Data)
	no = hdl.NewStream(m, name+"_no", in.Valid.And(cond.Not()), in.Data)
	in.Accept(hdl.Mux(cond, yes.Ready, no.Ready))
	return yes, no
}
