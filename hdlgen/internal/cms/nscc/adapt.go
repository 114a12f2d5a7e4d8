package nscc

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

type adaptState struct {
	Achieved hdl.UInt `doc:"A tally of the bytes acknowledged in this period."`
	Ignored  hdl.UInt `doc:"What is still to be heard of the bytes that were in flight when quick adapt last fired."`
	Rest     hdl.UInt `doc:"Cycles until the period is over. The top bit says that it is."`
	Running  hdl.Bit  `doc:"A period has begun, and the flow has not paused since."`
	Pressed  hdl.Bit  `doc:"All through the period the flow had enough in flight to test the network."`
	Armed    hdl.Bit
}

// A verdict is what quick adapt makes of a signal.
type verdict struct {
	Fires hdl.Bit
	Stops hdl.Bit `doc:"It fires, or the signal is of congestion that it has already answered."`
	Cuts  hdl.Bit `doc:"The signal's bytes come off the window."`
}

// quickAdapt gives its verdict after stepJudge. If it fires, achieved is the new window in stepReact.
func quickAdapt(parent *hdl.Module, t turn, d delays, window, greatest hdl.UInt) (v verdict, achieved hdl.UInt) {
	m := parent.Child("adapt", "nscc_adapt", "Quick adapt: after a trim or a very long delay, a period that delivered less than a set part "+
		"of the greatest window sets the window to what it delivered. A period in which the flow paused, or had in flight "+
		"less than both half its window and a quarter of the greatest, says nothing of the network and never fires.")
	t = t.into(m)
	base, class := hdl.In(m, "base", d.base), hdl.In(m, "level", d.class)
	window, greatest = hdl.In(m, "window", window), hdl.In(m, "greatest", greatest)
	s := t.signal
	old, keep := recall(m, t, hdl.ZeroOf(adaptState{Achieved: hdl.Bits(wholeBits + 1), Ignored: s.Bytes, Rest: t.elapsed}))

	delivered, ignored, rest := hdl.DataReg(m, "achieved", old.Achieved), hdl.DataReg(m, "ignored", old.Ignored), hdl.DataReg(m, "rest", old.Rest)
	running := hdl.Capture(m, "running", t.at(stepMeasure), old.Running.And(t.drained.Not()))
	offered := hdl.Capture(m.Note("In flight before this signal."), "offered", t.at(stepMeasure), t.inflight.Extend(wholeBits+1).Add(s.Bytes.Extend(wholeBits+1)))
	congested := s.Trim.And(s.LastHop.Not()).Or(s.Loss.And(class.Over))
	ignores := hdl.Capture(m, "ignores", t.at(stepChoose), congested.Or(s.Marked).And(ignored.Q.Any()))
	armed := hdl.Capture(m, "armed", t.at(stepChoose), old.Armed.And(running).Or(congested))
	ends := hdl.Capture(m, "ends", t.at(stepBound), s.Ack.Or(congested).And(ignores.Not(), rest.Q.Top().Or(running.Not())))

	pressed := offered.AppendZeros(1).Ge(window.Extend(wholeBits + 2)).Or(offered.AppendZeros(2).Ge(greatest.Extend(wholeBits + 3)))
	scaled := hdl.Capture(m, "scaled", t.at(stepCompare), squeeze(delivered.Q.Extend(wholeBits+4).ShlBy(t.tuning.QuickGate), wholeBits+1))
	starved := scaled.Lt(greatest.Extend(wholeBits + 1))
	fires := ends.And(running, old.Pressed, pressed, armed.Or(s.Ack.And(class.Late)), starved)
	stops := fires.Or(ignores)
	v = hdl.Capture(m, "verdict", t.at(stepJudge), verdict{fires, stops, s.Timeout.Or(congested.And(stops.Not()))})
	stillPressed := hdl.Capture(m, "pressed", t.at(stepJudge), pressed.And(old.Pressed.Or(ends)))

	const low = elapsedBits - 1
	left := old.Rest.Low(low).Extend(elapsedBits).Sub(t.elapsed.Low(low).Extend(elapsedBits))
	unheard := old.Ignored.Extend(wholeBits + 1).Sub(s.Bytes.Extend(wholeBits + 1))
	restarts := t.at(stepReact).And(ends)
	delivered.When(restarts, hdl.ZeroOf(old.Achieved)).When(t.at(stepMeasure), tally(old.Achieved, t.acknowledged()))
	rest.When(restarts, base.Extend(elapsedBits).Add(t.tuning.TargetTime.Extend(elapsedBits))).
		When(t.at(stepMeasure), hdl.Cat(left.Top().Or(old.Rest.Top(), t.elapsed.Top()), left.Low(low)))
	ignored.When(t.at(stepReact).And(v.Fires), t.inflight).When(t.at(stepMeasure), hdl.Only(unheard.Top().Not(), unheard.Low(wholeBits)))

	keep(adaptState{delivered.Q, ignored.Q, rest.Q, running.Or(ends).And(t.inflight.Any()), stillPressed, armed.And(v.Fires.Not())})
	return hdl.Out(m, "verdict", v), hdl.Out(m, "achieved", delivered.Q.Low(wholeBits))
}
