package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A docket says which responses a PDC keeps.
type docket struct {
	Base hdl.UInt `doc:"The highest CLEAR_PSN heard, plus 1."`
	Mask hdl.UInt `doc:"Bit i: the response to the base plus i is kept."`
}

// A distance is how far a PSN lies above a base.
type distance struct {
	Within hdl.Bit `doc:"The mask reaches it."`
	Low    hdl.UInt
}

func distanceOf(difference hdl.UInt) distance {
	return distance{Within: arch.InRange(difference, arch.StoredResponses), Low: difference.Low(hdl.IndexBits(arch.StoredResponses))}
}

// A clearance is a packet's CLEAR_PSN measured against the docket and the window.
type clearance struct {
	Forward  hdl.Bit  `doc:"There is one, and it does not go back."`
	Received hdl.Bit  `doc:"The gap-free PSN is above it."`
	More     hdl.Bit  `doc:"And above the PSN after it."`
	Advance  distance `doc:"Of the base."`
}

// A guarantee is what the docket means for a packet.
type guarantee struct {
	Fits     hdl.Bit `doc:"Its response could be kept."`
	Kept     hdl.Bit `doc:"It is kept already."`
	Uncovers hdl.Bit `doc:"Its CLEAR_PSN lets CACK_PSN move beyond that PSN."`
}

// A holding is the oldest response that a PDC keeps after a packet.
type holding struct {
	Any hdl.Bit
	PSN hdl.UInt
}

// guarantees gives a packet's guarantee in cycle 3, and the holding in cycles 6 to 9. It keeps the response if stores holds in cycle 4.
func guarantees(parent *hdl.Module, p arch.Params, in hdl.Flow[visit], at frontier, stores hdl.Bit) (guarantee, holding) {
	m := parent.Child("guarantees", "pds_guarantees", "Knows which responses each PDC keeps until CLEAR_PSN passes them. "+
		"A CLEAR_PSN that goes back, or that covers a PSN not yet received, is ignored.")
	in, at, stores = in.Into(m, "visit"), hdl.In(m, "frontier", at), hdl.In(m, "stores", stores)
	v, after := hdl.Capture(m, "held", in.Valid, in.Data), pace(m, "held", in.Valid, 5)
	fresh := docket{Base: v.Start, Mask: hdl.Zero(arch.StoredResponses)}
	table := cells.NewTable(m, "dockets", fresh, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	old := hdl.Let(m, "old", hdl.Mux(v.Fresh, fresh, table.State))
	base := hdl.Capture(m, "claimed_base", after[1], v.Clear.Plus(1))

	advance := hdl.Let(m, "advance", base.Sub(old.Base))
	c := hdl.Capture(m, "clearance", after[2], clearance{Forward: v.Clears.And(v.Fresh.Not(), arch.InRange(advance, 1<<30)),
		Received: at.passed(v.Clear), More: at.passed(base), Advance: distanceOf(advance)})
	fromOld := hdl.Capture(m, "from_old", after[2], distanceOf(v.PSN.Sub(old.Base)))
	fromClaimed := hdl.Capture(m, "from_claimed", after[2], distanceOf(v.PSN.Sub(base)))

	heard := hdl.Let(m, "heard", c.Forward.And(c.Received))
	left := hdl.Let(m, "left", hdl.Only(c.Advance.Within, old.Mask.ShrBy(c.Advance.Low)))
	freed := hdl.Let(m, "freed", old.Mask.And(hdl.Only(c.Advance.Within, hdl.Ones(arch.StoredResponses).ShlBy(c.Advance.Low)).Not()))
	own := hdl.Let(m, "own", hdl.Mux(heard, fromClaimed, fromOld))
	g := guarantee{Fits: own.Within, Kept: fromOld.Within.And(old.Mask.At(fromOld.Low)), Uncovers: heard.And(freed.Any(), c.More, left.Bit(0).Not())}

	next := hdl.Mux(heard, docket{Base: base, Mask: left}, old)
	next.Mask = next.Mask.Or(hdl.Only(stores, cells.OneHot(own.Low, arch.StoredResponses)))
	next = hdl.Let(m, "next", next)
	table.Write(after[4].And(v.Known), table.Index, next)
	settled := hdl.Capture(m, "settled", after[4], next)
	oldest := holding{Any: settled.Mask.Any(), PSN: settled.Base.Add(cells.FirstSet(settled.Mask).Extend(32))}
	return hdl.Out(m, "guarantee", g), hdl.Out(m, "holding", hdl.Capture(m, "holding", after[5], oldest))
}
