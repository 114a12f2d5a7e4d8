package nscc

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

type windowState struct {
	Window hdl.UInt `doc:"In bytes, with 8 bits of fraction."`
	Saving hdl.Bit  `doc:"The receiver has given a penalty, and not yet restored the window."`
	Saved  hdl.UInt `doc:"The window before that."`
}

// windows are known after the steps named.
type windows struct {
	before   hdl.UInt // stepLoad: whole bytes
	now      hdl.UInt // stepMeasure, and with each change
	greatest hdl.UInt // stepWeigh
	changed  hdl.Bit  // in stepCommit: the whole bytes are not what they were
}

func newWindows(parent *hdl.Module, t turn, v verdict, achieved hdl.UInt, p plan) windows {
	m := parent.Child("window", "nscc_window", "Holds the window. Every change is a product, which takes one cycle to add and one to clamp.")
	t = t.into(m)
	v, achieved, p = hdl.In(m, "verdict", v), hdl.In(m, "achieved", achieved), hdl.In(m, "plan", p)
	const width = wholeBits + fractionBits
	s, least := t.signal, t.fullPacket.Extend(wholeBits)
	old, keep := recall(m, t, windowState{t.ceiling.AppendZeros(fractionBits), hdl.False, hdl.Zero(wholeBits)})
	before, penalised := old.Window.From(fractionBits), s.Penalty.Any()

	scaled := squeeze(t.product.From(4), wholeBits+1)
	allowed := hdl.Capture(m.Note("What the base round trip allows, as a tally."), "allowed", t.at(stepBound), hdl.Max(scaled, least.Extend(wholeBits+1)))
	greatest := hdl.Capture(m, "greatest", t.at(stepWeigh), hdl.Mux(allowed.Lt(t.ceiling.Extend(wholeBits+1)), allowed.Low(wholeBits), t.ceiling))
	pinned := hdl.Capture(m.Note("The ceiling is below a full packet."), "pinned", t.at(stepWeigh), t.ceiling.Lt(least))

	applies, decreases := t.at(stepApply), t.at(stepDecrease)
	adds := hdl.Let(m, "adds", applies.Or(decreases, t.at(stepEta), t.at(stepIncrease)))
	down := hdl.Let(m, "down", decreases.Or(applies.And(p.Fast.Not())))
	counts := hdl.Let(m, "counts", hdl.If(applies, p.Fast.Or(v.Cuts, penalised.And(v.Fires.Not()))).ElseIf(t.at(stepEta), p.Eta).Else(hdl.True))
	window := hdl.DataReg(m, "window", old.Window)
	change := hdl.Only(counts, squeeze(t.product.From(changeFraction-fractionBits), width+1)).Extend(width + 3)
	sum := hdl.Capture(m.Note("Signed."), "sum", adds,
		hdl.Cat(window.Q.Extend(width+3), down).Add(hdl.Cat(change.Xor(down.Repeat(width+3)), down)).From(1))

	whole := sum.Field(fractionBits, wholeBits+2)
	under := sum.Top().Or(whole.Lt(least.Extend(wholeBits + 2)))
	over := pinned.Or(sum.Top().Not().And(whole.Ge(greatest.Extend(wholeBits + 2))))
	opening := hdl.If(penalised.And(t.inflight.Le(before)), t.inflight.AppendZeros(fractionBits)).
		ElseIf(s.Restore.And(penalised.Not(), old.Saving), old.Saved.AppendZeros(fractionBits)).Else(old.Window)
	window.When(hdl.Delay(m, "clamps", adds), hdl.If(over, greatest.AppendZeros(fractionBits)).ElseIf(under, least.AppendZeros(fractionBits)).Else(sum.Low(width))).
		When(t.at(stepMeasure), opening).
		When(t.at(stepReact).And(v.Fires), achieved.Extend(wholeBits).AppendZeros(fractionBits))

	keep(windowState{window.Q, penalised.Or(old.Saving.And(s.Restore.Not())), hdl.Mux(old.Saving, old.Saved, before)})
	return windows{hdl.Out(m, "before", before), hdl.Out(m, "window", window.Q), hdl.Out(m, "greatest", greatest), hdl.Out(m, "changed", window.Q.From(fractionBits).Ne(before))}
}
