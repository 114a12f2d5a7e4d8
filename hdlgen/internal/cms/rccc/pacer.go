package rccc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// rateCycles is the time for which a rate gives the bytes.
	rateCycles = 256
	// The pacer makes up for a delay of less than the beats of so many bytes, which is no more than the smallest whole turn.
	slackBytes = 4 << 10
	// quickSteps are enough for a division by any rate of 32 Gb/s or more.
	quickSteps = 11
)

// A lateness compares the time with that at which the next turn is due.
type lateness struct {
	Early hdl.Bit
	Idle  hdl.Bit `doc:"If not early: it is too late to catch up."`
}

// pace says when a turn may start. The units that it grants must follow each start. Due is the time that the pacer sleeps until.
func pace(parent *hdl.Module, p arch.Params, now, rate hdl.UInt, starts hdl.Bit, units hdl.Flow[hdl.UInt]) (paid hdl.Bit, due hdl.Flow[hdl.UInt]) {
	m := parent.Child("pacer", "rccc_pacer", "Waits out each turn's bytes at the rate of credit. The wait counts from when the turn was due, "+
		"so that short delays cost nothing; after a pause it counts from the turn's start, so that nothing is saved up.")
	now, rate, starts = hdl.In(m, "now", now), hdl.In(m, "rate", rate), hdl.In(m, "starts", starts)
	rate = hdl.Delay(m, "last_rate", rate)
	waits := divide(m, units.Into(m, "units"), hdl.Capture(m, "turn_rate", starts, rate))

	next := hdl.Reg(m, "due", hdl.ZeroOf(now))
	past := hdl.Let(m, "past", now.Sub(next.Q))
	late := hdl.Delay(m, "lateness", lateness{Early: past.Top(), Idle: arch.InRange(past, slackBytes/p.BeatBytes()).Not()})
	next.When(starts.And(late.Idle), now).When(waits.Valid, next.Q.Add(waits.Data.Extend(now.Width())))

	turning := hdl.Reg(m.Note("A turn has started, and the lateness does not reflect it yet."), "turning", hdl.False)
	turning.When(starts, hdl.True).When(hdl.Delay(m, "settles", waits.Valid), hdl.False)
	cells.Busy(m, turning.Q)
	running := hdl.Let(m, "running", turning.Q.Not().And(rate.Any()))
	return hdl.Out(m, "paid", running.And(late.Early.Not())), hdl.NewFlow(running, next.Q).OutOf(m, "due")
}

// divide gives the cycles that units take at a rate, which must hold meanwhile and not be 0.
func divide(parent *hdl.Module, units hdl.Flow[hdl.UInt], rate hdl.UInt) hdl.Flow[hdl.UInt] {
	m := parent.Child("divider", "rccc_divider", "Turns units of credit into cycles by long division, a bit in each cycle. "+
		"The remainder goes into the next division, so no fraction is lost.")
	units, rate = units.Into(m, "units"), hdl.In(m, "rate", rate)
	scale := hdl.IndexBits(arch.CreditUnit * rateCycles)
	bits := turnBits + scale
	rest := hdl.Reg(m, "remainder", hdl.ZeroOf(rate))
	digits := hdl.DataReg(m.Note("The dividend leaves at the top as the quotient enters."), "digits", hdl.Bits(bits))
	steps := hdl.Reg(m, "steps", hdl.Zero(hdl.CountBits(bits)))

	dividend := hdl.Let(m, "dividend", hdl.Cat(units.Data.Add(rest.Q.From(scale).Extend(turnBits)), rest.Q.Low(scale)))
	quick := hdl.Let(m.Note("The quotient's high bits are zeros."), "quick", rate.From(bits-quickSteps).Any())
	shifted := hdl.Let(m, "shifted", hdl.Cat(rest.Q, digits.Q.Top()))
	trial := hdl.Let(m, "trial", shifted.Sub(rate.Extend(shifted.Width())))
	stepping := hdl.Let(m, "stepping", steps.Q.Any())
	rest.When(units.Valid, hdl.Only(quick, dividend.From(quickSteps)).Extend(rate.Width())).
		When(stepping, hdl.Mux(trial.Top(), shifted, trial).Low(rate.Width()))
	digits.When(units.Valid, hdl.Mux(quick, dividend.Shl(bits-quickSteps), dividend)).When(stepping, hdl.Cat(digits.Q.Low(bits-1), trial.Top().Not()))
	steps.When(units.Valid, hdl.Mux(quick, steps.Q.Lit(quickSteps), steps.Q.Lit(bits))).When(stepping, steps.Q.Plus(-1))
	return hdl.NewFlow(hdl.Delay(m, "done", steps.Q.Is(1)), digits.Q).OutOf(m, "cycles")
}
