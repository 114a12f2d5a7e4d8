package nscc

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// The multiplier is two DSP slices side by side.
const (
	factorBits = 26
	amountBits = 34
	// changeFraction is the bits of fraction in a product that is a change of the window.
	changeFraction = gainFraction + bytesFraction
	bytesFraction  = amountBits - wholeBits
	// shareBits is the bits of the fraction of its window that a decrease takes.
	shareBits = 18
)

// factors are what the multiplier multiplies.
type factors struct{ Factor, Amount hdl.UInt }

func times(factor, amount hdl.UInt) factors {
	return factors{factor.Extend(factorBits), amount.Extend(amountBits)}
}

// product is split by hand, since synthesis would split both factors and use four slices.
func (f factors) product() hdl.UInt {
	const half = amountBits / 2
	low, high := f.Factor.Mul(f.Amount.Low(half)), f.Factor.Mul(f.Amount.From(half))
	return hdl.Cat(high.Add(low.From(half).Extend(high.Width())), low.Low(half))
}

// multiply gives the multiplier and the divider their work in each step.
func multiply(m *hdl.Module, t turn, operands *hdl.Register[factors], d delays, r rules, w windows) {
	// A decrease takes 0.8 x (average - target) / average of the window, and at most half.
	const dropped = fractionBits - divisorFraction
	average := d.average.From(dropped).Extend(divisorBits)
	excess := d.average.Sub(t.tuning.TargetTime.AppendZeros(fractionBits))
	divides := t.at(stepReact).Or(t.at(stepFulfil))
	quotient := divide(m, hdl.NewFlow(divides, hdl.Mux(t.at(stepReact),
		division{excess.Extend(gatheredBits), average.Add(average.Shr(2))},
		division{r.gathered, w.now.From(dropped).Extend(divisorBits)})).Stage(m, "division"))
	share := t.product.Field(changeFraction+gatheredShift+fractionBits-shareBits, shareBits)
	share = hdl.Mux(share.Top(), share.Lit(1<<(shareBits-1)), share)

	operands.When(t.at(stepCompare), times(t.tuning.WindowGain, d.base.Extend(wholeBits+1).Add(t.tuning.CardTime.Extend(wholeBits+1)))).
		When(t.at(stepChoose), times(t.tuning.Alpha, d.headroom)).
		When(t.at(stepBound), times(hdl.Const(factorBits, averageGain), d.distance)).
		When(t.at(stepWeigh), times(r.gain, t.signal.Bytes.AppendZeros(bytesFraction))).
		When(t.at(stepRatio).Or(t.at(stepQuotient)), quotient).
		When(t.at(stepShare), times(share, w.now.From(shareBits+fractionBits-changeFraction))).
		When(t.at(stepFulfil), times(t.tuning.Eta, hdl.Const(amountBits, 1<<changeFraction)))
}
