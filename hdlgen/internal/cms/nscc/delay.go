package nscc

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// The average moves by an 80th of its distance from each sample: averageGain / 2^averageShift.
const (
	averageShift = 22
	averageGain  = (1<<averageShift + 40) / 80
)

type delayState struct {
	Base    hdl.UInt `doc:"The least round trip seen."`
	Average hdl.UInt `doc:"Of the queueing delay, with 8 bits of fraction."`
}

// A delayClass says where a signal's queueing delay lies. A signal without a round trip has the average.
type delayClass struct {
	Calm  hdl.Bit `doc:"It counts as none."`
	Under hdl.Bit `doc:"Below the target."`
	Over  hdl.Bit `doc:"Above the target."`
	Late  hdl.Bit `doc:"Enough for quick adapt."`
}

// delays are known after the steps named.
type delays struct {
	base     hdl.UInt   // stepMeasure
	class    delayClass // stepCompare
	headroom hdl.UInt   // stepCompare: the target less the delay
	distance hdl.UInt   // stepChoose: to be multiplied by averageGain in stepBound
	average  hdl.UInt   // stepJudge
}

func newDelays(parent *hdl.Module, t turn) delays {
	m := parent.Child("delay", "nscc_delay", "Follows each context's base round trip and average queueing delay.")
	t = t.into(m)
	const width = wholeBits + fractionBits
	s, tuning := t.signal, t.tuning
	old, keep := recall(m, t, delayState{tuning.BaseTime, hdl.Zero(width)})

	beyond := s.RoundTrip.Extend(wholeBits + 1).Sub(old.Base.Extend(wholeBits + 1))
	base := hdl.Capture(m, "base", t.at(stepMeasure), hdl.Mux(s.Timed.And(beyond.Top()), s.RoundTrip, old.Base))
	halves := hdl.Capture(m.Note("The queueing delay, above a bit that stands for any fraction."), "delay", t.at(stepMeasure),
		hdl.Mux(s.Timed, hdl.Only(beyond.Top().Not(), beyond.Low(wholeBits)).AppendZeros(1),
			hdl.Cat(old.Average.From(fractionBits), old.Average.Low(fractionBits).Any())))
	delay := halves.From(1)
	class := hdl.Capture(m, "level", t.at(stepCompare), delayClass{
		Calm: delay.Lt(tuning.CalmTime.Extend(wholeBits)), Under: delay.Lt(tuning.TargetTime),
		Over: halves.Gt(tuning.TargetTime.AppendZeros(1)), Late: halves.Gt(tuning.QuickTime.AppendZeros(1)),
	})
	headroom := hdl.Capture(m, "headroom", t.at(stepCompare), tuning.TargetTime.Sub(delay))

	// A long delay without a mark is one slow path, and counts as a quarter of the base.
	sample := hdl.If(s.Trim, tuning.BaseTime.AppendZeros(2)).ElseIf(class.Over.And(s.Marked.Not()), base.Extend(wholeBits+2)).Else(delay.AppendZeros(2))
	signed := hdl.Only(s.Trim.Or(s.Timed), sample.AppendZeros(fractionBits-2).Extend(width+1).Sub(old.Average.Extend(width+1)))
	distance := hdl.Capture(m.Note("From the average to the sample, plus 2^32 to make it positive."), "distance", t.at(stepChoose),
		hdl.Cat(signed.Top().Not(), signed.Low(width)))
	rounded := hdl.Cat(old.Average.Plus(-averageGain<<(width-averageShift)), hdl.True).Add(t.product.Field(averageShift-1, width+1))
	average := hdl.DataReg(m.Note("A decrease answers the excess so far. Kept, that would go on cutting after the queue has gone."), "average", old.Average)
	average.When(t.at(stepJudge), rounded.From(1)).When(t.at(stepDecrease), tuning.TargetTime.AppendZeros(fractionBits))

	keep(delayState{base, average.Q})
	return delays{hdl.Out(m, "base", base), hdl.Out(m, "level", class), hdl.Out(m, "headroom", headroom),
		hdl.Out(m, "distance", distance), hdl.Out(m, "average", average.Q)}
}
