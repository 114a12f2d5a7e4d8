package nscc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// backlog is the signals that can wait without merging.
const backlog = 64

// intake queues signals for the engine. credited says that receiver credit is on.
func intake(parent *hdl.Module, in hdl.Flow[Signal], credited hdl.Bit) (out hdl.Stream[Signal], dropped hdl.Bit) {
	m := parent.Child("intake", "nscc_intake", "Queues signals. While others wait, a run of like signals for one context "+
		"becomes one, with all their bytes and the latest round trip. What finds the queue full is dropped.")
	in = in.Into(m, "in")
	s := in.Data
	s.Marked, s.Restore, s.Penalty = s.Marked.And(s.Ack), s.Restore.And(s.Ack), hdl.Only(s.Ack, s.Penalty)
	s.Timed, s.LastHop = s.Timed.And(s.Ack.Or(s.Trim)), s.LastHop.And(s.Trim, hdl.In(m, "credited", credited))
	fresh := cells.Stage(m.Note("Without the fields that mean nothing for its kind."), "fresh", hdl.NewFlow(in.Valid, s))

	held, holding := hdl.DataReg(m.Note("The latest run."), "held", s), hdl.Reg(m, "holding", hdl.False)
	leaves := hdl.Wire(m, "leaves", hdl.Bit{})
	out, dropped = cells.Lossy(m, "waiting", hdl.NewFlow(leaves, held.Q), backlog)
	fits := held.Q.Bytes.Top().Or(fresh.Data.Bytes.Top()).Not()
	merges := hdl.Let(m, "merges", fresh.Valid.And(holding.Q, out.Valid, fits, kind(fresh.Data).Eq(kind(held.Q))))
	hdl.Drive(leaves, holding.Q.And(merges.Not(), fresh.Valid.Or(out.Valid.Not())))

	run := fresh.Data
	run.Bytes = run.Bytes.Add(hdl.Only(merges, held.Q.Bytes))
	run.RoundTrip = hdl.Mux(run.Timed, run.RoundTrip, held.Q.RoundTrip)
	run.Timed = run.Timed.Or(merges.And(held.Q.Timed))
	held.When(fresh.Valid, run)
	holding.When(fresh.Valid, hdl.True).When(leaves, hdl.False)
	cells.Busy(m, holding.Q)
	return out.OutOf(m, "out"), hdl.Out(m, "dropped", hdl.Delay(m, "dropped", dropped))
}

// kind is all that two signals must share to merge.
func kind(s Signal) hdl.UInt {
	return hdl.Cat(s.Context, s.Ack, s.Trim, s.Loss, s.Timeout, s.Marked, s.LastHop, s.Penalty, s.Restore)
}
