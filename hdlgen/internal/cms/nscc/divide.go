package nscc

import (
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The multiplier is two DSP slices side by side.
const (
	factorBits = 26
	amountBits = 34
)

// factors are what the multiplier multiplies.
type factors struct{ Factor, Amount hdl.UInt }

func times(factor, amount hdl.UInt) factors {
	return factors{factor.Extend(factorBits), amount.Extend(amountBits)}
}

const (
	// mantissaBits of the divisor choose its reciprocal, which is within 0.13%.
	mantissaBits = 9
	// A divisor has a bit more than a window, and some of its fraction.
	divisorFraction = 4
	divisorBits     = wholeBits + 1 + divisorFraction
)

type division struct{ Dividend, Divisor hdl.UInt }

// divide turns a division into factors, which are there two cycles later. Their product is 64 times the
// quotient, with changeFraction bits of fraction; past any window, it is only known to be so.
func divide(parent *hdl.Module, in hdl.Flow[division]) factors {
	m := parent.Child("divide", "nscc_divide", "Turns a division into a multiplication: shifts both numbers until the divisor "+
		"lies between 1 and 2, and looks up its reciprocal.")
	in = in.Into(m, "in")
	d := in.Data
	bits := d.Divisor.From(divisorFraction).Extend(32).Split(1)
	slices.Reverse(bits)
	top := hdl.NewFlow(in.Valid, cells.FirstSet(hdl.Join(bits)).Not()).Stage(m.Note("The divisor's highest bit."), "top")
	mantissa := hdl.Capture(m, "mantissa", top.Valid, d.Divisor.AppendZeros(mantissaBits-divisorFraction).ShrBy(top.Data).Low(mantissaBits))
	shifted := hdl.Capture(m, "shifted", top.Valid, squeeze(d.Dividend.AppendZeros(gatheredShift+fractionBits).ShrBy(top.Data), amountBits))

	table := make([]uint64, 1<<mantissaBits)
	for i := range table {
		middle := uint64(2*(len(table)+i) + 1) // of the divisors that share the entry
		table[i] = (1<<(gainFraction+mantissaBits+1) + middle/2) / middle
	}
	reciprocal := hdl.NewROM(m.Note("With 12 bits of fraction."), "reciprocals", gainFraction, table).At(mantissa)
	return times(hdl.Out(m, "reciprocal", reciprocal), hdl.Out(m, "shifted", shifted))
}
