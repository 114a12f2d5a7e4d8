package nscc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// roundFraction is the bits of fraction in an increase for each round trip, which saturates at 16 MiB.
	roundFraction = factorBits - wholeBits
	// gatheredShift is the low bits that the sum of such increases, each times its bytes, does without.
	gatheredShift = 6
	gatheredBits  = 2*wholeBits - gatheredShift + 1
	// batchBits holds the 8 full packets after which increases are fulfilled.
	batchBits = arch.LengthBits + 3
)

type rulesState struct {
	Gathered      hdl.UInt `doc:"The increases not yet fulfilled: bytes a round trip, times bytes acknowledged, over 64."`
	Received      hdl.UInt `doc:"Bytes acknowledged since they last were."`
	Calm          hdl.UInt `doc:"A tally of the bytes acknowledged since the last delay."`
	Fast          hdl.Bit
	SinceEta      hdl.UInt `doc:"A tally of cycles."`
	SinceDecrease hdl.UInt `doc:"A tally of cycles."`
}

type ripeness struct {
	Fast, Batch, Eta, Decrease hdl.Bit
}

// A choice is the case that an ACK falls under, unless quick adapt stops it.
type choice struct {
	Calms   hdl.Bit `doc:"It counts toward fast increase."`
	Stirs   hdl.Bit `doc:"It ends fast increase."`
	Fast    hdl.Bit
	Gathers hdl.Bit `doc:"Proportional or fair increase."`
	Brakes  hdl.Bit `doc:"Marked, and not below the target."`
}

// A plan is what is to be done to the window.
type plan struct {
	Fast, Decreases, Fulfils, Eta hdl.Bit
}

// rules are known after the steps named.
type rules struct {
	gain     hdl.UInt // in stepWeigh only: what the signal's bytes are to be multiplied by
	plan     plan     // stepReact
	gathered hdl.UInt // stepReact, until stepFulfil
}

func newRules(parent *hdl.Module, t turn, d delays, window hdl.UInt, stops hdl.Bit) rules {
	m := parent.Child("rules", "nscc_rules", "Chooses among fast, proportional and fair increase, no change and multiplicative decrease, "+
		"and gathers increases until 8 full packets or a period have passed.")
	t = t.into(m)
	base, class, average := hdl.In(m, "base", d.base), hdl.In(m, "level", d.class), hdl.In(m, "average", d.average)
	window, stops = hdl.In(m, "window", window), hdl.In(m, "stops", stops)
	s, tuning, count := t.signal, t.tuning, hdl.Bits(wholeBits+1)
	old, keep := recall(m, t, hdl.ZeroOf(rulesState{Gathered: hdl.Bits(wholeBits + batchBits - gatheredShift), Received: hdl.Bits(batchBits),
		Calm: count, SinceEta: count, SinceDecrease: count}))

	received := hdl.DataReg(m, "received", hdl.Bits(batchBits+1))
	sinceEta, sinceDecrease := hdl.DataReg(m, "since_eta", count), hdl.DataReg(m, "since_decrease", count)
	calmer := hdl.Capture(m, "calmer", t.at(stepMeasure), tally(old.Calm, s.Bytes))
	ripe := hdl.Capture(m, "ripe", t.at(stepCompare), ripeness{
		Fast: old.Fast.Or(calmer.Gt(window.Extend(wholeBits + 1))), Batch: received.Q.Gt(t.fullPacket.AppendZeros(3).Extend(batchBits + 1)),
		Eta: sinceEta.Q.Gt(tuning.BaseTime.Extend(wholeBits + 1)), Decrease: sinceDecrease.Q.Gt(base.Extend(wholeBits + 1)),
	})

	rises, brakes := s.Ack.And(s.Marked.Not(), s.Penalty.Any().Not()), s.Marked.And(class.Under.Not())
	calms := rises.And(class.Under, class.Calm)
	c := hdl.Capture(m, "choice", t.at(stepChoose), choice{Calms: calms, Stirs: brakes.Or(rises.And(class.Under, class.Calm.Not())),
		Fast: calms.And(ripe.Fast), Gathers: rises.And(calms.And(ripe.Fast).Not()), Brakes: brakes})
	gain := hdl.If(c.Fast, tuning.FastGain.Extend(factorBits)).
		ElseIf(c.Gathers.And(class.Under), saturate(t.product.From(gainFraction-roundFraction), factorBits)).
		ElseIf(c.Gathers, tuning.FairGain.AppendZeros(roundFraction)).
		Else(hdl.Cat(s.Ack.Not(), s.Penalty).AppendZeros(gainFraction - s.Penalty.Width()).Extend(factorBits))

	goes := stops.Not()
	p := hdl.Capture(m, "plan", t.at(stepReact), plan{Fast: c.Fast.And(goes), Fulfils: s.Ack.And(goes, ripe.Batch.Or(ripe.Eta)), Eta: ripe.Eta,
		Decreases: c.Brakes.And(goes, ripe.Decrease, average.Gt(tuning.TargetTime.AppendZeros(fractionBits)))})
	stirs := c.Stirs.And(goes)
	calm := hdl.Capture(m, "calm", t.at(stepReact), hdl.Only(stirs.Not(), hdl.Mux(c.Calms.And(goes), calmer, old.Calm)))
	fast := hdl.Capture(m, "fast", t.at(stepReact), old.Fast.Or(c.Fast.And(goes)).And(stirs.Not()))

	clears := t.at(stepFulfil).Or(t.at(stepReact).And(stops))
	gathered := hdl.DataReg(m, "gathered", hdl.Bits(gatheredBits))
	weighed := t.product.Field(roundFraction+bytesFraction+gatheredShift, gatheredBits-1)
	gathered.When(clears, hdl.Zero(gatheredBits)).
		When(t.at(stepReact), old.Gathered.Extend(gatheredBits).Add(hdl.Only(c.Gathers, weighed).Extend(gatheredBits)))
	received.When(clears, hdl.ZeroOf(received.Q)).When(t.at(stepMeasure), tally(old.Received.Extend(batchBits+1), t.acknowledged()))
	sinceEta.When(t.at(stepFulfil).And(p.Eta), hdl.ZeroOf(count)).When(t.at(stepMeasure), tally(old.SinceEta, t.elapsed))
	sinceDecrease.When(t.at(stepDecrease), hdl.ZeroOf(count)).When(t.at(stepMeasure), tally(old.SinceDecrease, t.elapsed))

	keep(rulesState{gathered.Q.Low(old.Gathered.Width()), received.Q.Low(batchBits), calm, fast, sinceEta.Q, sinceDecrease.Q})
	return rules{hdl.Out(m, "gain", gain), hdl.Out(m, "plan", p), hdl.Out(m, "gathered", gathered.Q)}
}
