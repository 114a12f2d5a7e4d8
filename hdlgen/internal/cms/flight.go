package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Traffic is a change in what one PDC has in flight.
type Traffic struct {
	Owner   Candidate
	Sent    hdl.Bit `doc:"Bytes were sent; otherwise the peer reports them received."`
	Drained hdl.Bit `doc:"The PDC has nothing in flight any more."`
	Bytes   hdl.UInt
}

type flightChange struct {
	Destination, Before, After hdl.UInt
}

// Account turns the peers' reports into releases. While room holds, slack more events fit.
func Account(parent *hdl.Module, p arch.Params, in hdl.Flow[Traffic], slack int) (releases hdl.Stream[Release], room hdl.Bit) {
	m := parent.Child("flight", "flight", "Counts each PDC's share of its window. A peer's report never releases more than that, "+
		"and a PDC that drains or fails gives all of it back, so no miscount, ours or the peer's, outlasts the traffic.")
	in = in.Into(m, "traffic")
	table := cells.NewTable(m, "shares", hdl.Bits(FlightBits), p.PDCs, hdl.NewFlow(in.Valid, in.Data.Owner.PDC))
	event, share := cells.Beside(m, "event", in).Data, table.State
	grown := hdl.Let(m, "grown", share.Add(event.Bytes))
	after := table.Update(hdl.If(event.Drained, share.Lit(0)).ElseIf(event.Sent, grown).
		ElseIf(event.Bytes.Ge(share), share.Lit(0)).Else(share.Sub(event.Bytes)))

	// A packet cut just as its PDC fails is sent and drained in one event.
	change := hdl.NewFlow(table.Valid, flightChange{event.Owner.Destination, hdl.Mux(event.Sent, grown, share), after}).Stage(m, "change")
	c := change.Data
	releases, room = cells.Queue(m, "releases",
		hdl.NewFlow(change.Valid.And(c.Before.Ne(c.After)), Release{c.Destination, c.Before.Sub(c.After)}), 32, slack+4)
	return releases.OutOf(m, "release"), hdl.Out(m, "room", room)
}
