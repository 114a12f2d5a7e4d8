package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Select is the stream yes while cond holds, and otherwise no. The other one waits. It undoes [Route].
func Select[T any](m *hdl.Module, name string, cond hdl.Bit, yes, no hdl.Stream[T]) hdl.Stream[T] {
	out := hdl.NewStream(m, name, hdl.Mux(cond, yes.Valid, no.Valid), hdl.Mux(cond, yes.Data, no.Data))
	yes.Accept(out.Ready.And(cond))
	no.Accept(out.Ready.And(cond.Not()))
	return out
}
