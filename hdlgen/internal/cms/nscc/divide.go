package nscc

import (
	"math"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// A divisor has a bit more than a window, and some of its fraction.
	divisorFraction = 4
	divisorBits     = wholeBits + 1 + divisorFraction

	// Below its highest bit, segmentBits choose a straight line and offsetBits a point on it: its reciprocal, within
	// 30 parts in a million. Trims can take a window down a thousandfold, and leave an earlier error as great as it was.
	segmentBits        = 7
	offsetBits         = 10
	reciprocalFraction = 17
	slopeBits          = reciprocalFraction - segmentBits
)

type division struct{ Dividend, Divisor hdl.UInt }

// divide turns a division into factors, which are there three cycles later. The division must stay for one more
// cycle. The product is 64 times the quotient, with changeFraction bits of fraction; past any window, it is only known to be so.
func divide(parent *hdl.Module, in hdl.Flow[division]) factors {
	m := parent.Child("divide", "nscc_divide", "Turns a division into a multiplication: shifts both numbers until the divisor "+
		"lies between 1 and 2, and interpolates its reciprocal.")
	in = in.Into(m, "in")
	d := in.Data
	bits := d.Divisor.From(divisorFraction).Extend(32).Split(1)
	slices.Reverse(bits)
	top := hdl.NewFlow(in.Valid, cells.FirstSet(hdl.Join(bits)).Not()).Stage(m.Note("The divisor's highest bit."), "top")
	const mantissaBits = segmentBits + offsetBits
	mantissa := hdl.NewFlow(top.Valid, d.Divisor.AppendZeros(mantissaBits-divisorFraction).ShrBy(top.Data).Low(mantissaBits)).Stage(m, "mantissa")
	shifted := hdl.Capture(m, "shifted", top.Valid,
		squeeze(d.Dividend.AppendZeros(gatheredShift+changeFraction-reciprocalFraction).ShrBy(top.Data), amountBits))

	starts, slopes := make([]uint64, 1<<segmentBits), make([]uint64, 1<<segmentBits)
	at := func(segment float64) float64 { return (1 << reciprocalFraction) / (1 + segment/(1<<segmentBits)) }
	for i := range starts {
		left, middle, right := at(float64(i)), at(float64(i)+0.5), at(float64(i)+1)
		sag := (left+right)/2 - middle
		starts[i], slopes[i] = uint64(left-sag/2), uint64(math.Round(left-right))
	}
	segment, offset := mantissa.Data.From(offsetBits), mantissa.Data.Low(offsetBits)
	start := hdl.Capture(m, "line_start", mantissa.Valid, hdl.NewROM(m, "starts", reciprocalFraction, starts).At(segment))
	fall := hdl.Capture(m, "fall", mantissa.Valid, hdl.NewROM(m, "slopes", slopeBits, slopes).At(segment).Mul(offset).From(offsetBits))
	return times(hdl.Out(m, "reciprocal", start.Sub(fall.Extend(reciprocalFraction))), hdl.Out(m, "shifted", shifted))
}
