package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The packets that one PDC may have in flight while trackers are Low and Scarce.
const (
	lowShare    = 32
	scarceShare = 4
)

// Supply is how few trackers are free. Each bit implies those before it.
type Supply struct {
	Low      hdl.Bit `doc:"Under half."`
	Scarce   hdl.Bit `doc:"Under a quarter."`
	Meagre   hdl.Bit `doc:"Under an eighth: a PDC may have only one."`
	Reserved hdl.Bit `doc:"The rest are for read data, or two cards could each hold all theirs with reads of the other."`
}

// Ration counts the free trackers.
func Ration(parent *hdl.Module, p arch.Params, taken, freed hdl.Bit) Supply {
	m := parent.Child("ration", "ration", "Counts the free trackers. The fewer there are, the fewer a PDC may hold, "+
		"so PDCs whose peers have stalled or died leave some for the others.")
	const leastReserve = 4 // more than the turns that are under way
	free := hdl.Reg(m, "free", hdl.Const(hdl.CountBits(p.Trackers), p.Trackers))
	free.Next(cells.Step(free.Q, hdl.In(m, "freed", freed), hdl.In(m, "taken", taken)))
	under := func(n int) hdl.Bit { return arch.InRange(free.Q, max(n, leastReserve)) }
	return hdl.Out(m, "supply", hdl.Delay(m, "supply", Supply{under(p.Trackers / 2), under(p.Trackers / 4), under(p.Trackers / 8), under(p.Trackers / 16)}))
}

// allows reports whether a PDC with so many packets in flight may cut one more in that manner.
func (s Supply) allows(inFlight hdl.UInt, manner Manner) hdl.Bit {
	within := func(applies hdl.Bit, n int) hdl.Bit { return applies.Not().Or(arch.InRange(inFlight, n)) }
	return within(manner.Awaits(), AnswerSpan).And(within(manner.Fetch, arch.StoredResponses),
		within(s.Low, lowShare), within(s.Scarce, scarceShare), s.Meagre.And(inFlight.Any()).Not())
}
