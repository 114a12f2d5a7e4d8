package nscc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// engine takes signals through their turns. t comes with the settings filled in.
func engine(m *hdl.Module, t turn, now hdl.UInt, starts, flights hdl.Flow[Window], signals hdl.Stream[Signal]) Outputs {
	starts = cells.Stage(m, "starting", starts)
	step := hdl.Reg(m, "step", stepIdle.code())
	operands := hdl.DataReg(m, "factors", factors{hdl.Bits(factorBits), hdl.Bits(amountBits)})
	t.step, t.signal = step.Q, hdl.Capture(m, "signal", signals.Fire(), signals.Data)
	working := hdl.Let(m, "working", t.at(stepIdle).Not())
	t.product = hdl.Capture(m, "product", working, operands.Q.product())
	cells.Busy(m, working)

	var blocked hdl.Bit
	t.history, blocked = newHistory(m, t, now, starts, flights)
	whole := hdl.Bits(wholeBits)
	before, window, greatest := hdl.Wire(m, "whole_before", whole), hdl.Wire(m, "whole_window", whole), hdl.Wire(m, "greatest", whole)
	d := newDelays(m, t)
	v, achieved := quickAdapt(m, t, d, before, greatest)
	r := newRules(m, t, d, window, v.Stops)
	w := newWindows(m, t, v, achieved, r.plan)
	hdl.Drive(before, w.before)
	hdl.Drive(window, w.now.From(fractionBits))
	hdl.Drive(greatest, w.greatest)
	multiply(m, t, operands, d, r, w)

	out := announce(m, t, starts, w.changed, window)
	rests := hdl.Let(m, "rests", t.at(stepIdle).Or(t.at(stepCommit).And(out.Valid.Not())))
	signals.Accept(rests)
	step.When(rests, hdl.Mux(signals.Valid, stepRead.code(), stepIdle.code())).
		When(t.at(stepApplied).And(r.plan.Decreases.Not()).Or(t.at(stepDecreased)), hdl.Mux(r.plan.Fulfils, stepFulfil.code(), stepCommit.code())).
		When(t.at(stepCommit).Or(t.at(stepRead).And(blocked)).Not(), step.Q.Plus(1))
	return Outputs{Windows: out, Decreased: hdl.Delay(m, "decreased", t.at(stepDecrease)), Adapted: hdl.Delay(m, "adapted", t.at(stepReact).And(v.Fires))}
}

// announce offers the window at the end of a turn, unless its context has started afresh meanwhile.
func announce(m *hdl.Module, t turn, starts hdl.Flow[Window], changed hdl.Bit, window hdl.UInt) hdl.Stream[Window] {
	overtaken := hdl.Let(m, "overtaken", starts.Valid.And(starts.Data.Context.Eq(t.signal.Context)))
	stale := hdl.Reg(m, "stale", hdl.False)
	stale.When(t.at(stepRead), hdl.False).When(overtaken, hdl.True)

	offered, offer := hdl.Reg(m, "offered", hdl.False), hdl.DataReg(m, "offer", starts.Data)
	commits := hdl.Let(m, "commits", t.at(stepCommit).And(offered.Q.Not()))
	offer.When(commits, Window{t.signal.Context, window}).
		When(starts.Valid.And(starts.Data.Context.Eq(offer.Q.Context)), Window{offer.Q.Context, starts.Data.Bytes})
	out := hdl.NewStream(m, "offer", offered.Q, offer.Q)
	offered.When(commits, changed.And(stale.Q.Not(), overtaken.Not())).When(out.Ready, hdl.False)
	cells.Busy(m, offered.Q)
	return out
}
