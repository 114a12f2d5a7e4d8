package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Gauge is a congestion context's window and what is in flight, after any change.
type Gauge struct {
	Destination, Window, InFlight hdl.UInt
	Roomy                         hdl.Bit `doc:"It is within its window, and has no rate limit and no rival for the link, so a lost packet may take its own place again at once."`
}

type contextChange struct {
	Destination     hdl.UInt
	Limits          limits
	InFlight        hdl.UInt
	Turn, Ran, Runs hdl.Bit
}

func gauge(parent *hdl.Module, p arch.Params, changed hdl.Flow[contextChange], fullPacket hdl.UInt) hdl.Flow[Gauge] {
	m := parent.Child("gauge", "scheduler_gauge", "Reports each change of a context. It counts as within its window if it is over by no more than "+
		"a quarter, or three packets. That much is still inside the card, where a resend overtakes it.")
	seen, full := changed.Into(m, "change").Stage(m, "seen"), hdl.In(m, "full_packet", fullPacket).Extend(FlightBits)
	c := seen.Data
	running := hdl.Reg(m.Note("The contexts that have work."), "running", hdl.Zero(hdl.CountBits(p.Contexts())))
	running.When(seen.Valid, cells.Step(running.Q, c.Runs, c.Ran))

	threshold, reports := c.Limits.Threshold.Extend(FlightBits), seen.Valid.And(c.Turn.Not())
	most := hdl.Capture(m, "most_within", reports, threshold.Add(threshold.Shr(2)).Add(full))
	gauged := hdl.NewFlow(reports, Gauge{c.Destination, threshold.Add(full).Low(c.Limits.Threshold.Width()), c.InFlight,
		c.Limits.ByteTime.Any().Not().And(c.InFlight.Le(threshold.Add(full.Shl(2))))}).Stage(m, "gauged")
	g := &gauged.Data
	g.Roomy = g.Roomy.And(running.Q.From(1).Any().Not(), g.InFlight.Le(most))
	return gauged.OutOf(m, "gauge")
}
