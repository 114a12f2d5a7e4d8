package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Traffic is a change in what one PDC has in flight. With no bit set, bytes have left the network.
type Traffic struct {
	Owner    Candidate
	Sent     hdl.Bit `doc:"A turn has charged the window with these bytes."`
	Restored hdl.Bit `doc:"Bytes that were given up for lost count again."`
	Drained  hdl.Bit `doc:"The PDC has nothing in flight any more."`
	Bytes    hdl.UInt
}

type share struct {
	Active hdl.Bit `doc:"The PDC has sent since it last drained."`
	Bytes  hdl.UInt
}

type flightChange struct {
	Destination, Before, After hdl.UInt
}

// Account turns traffic, and the corrections that resends make to it, into releases. While room holds, slack more events fit.
func Account(parent *hdl.Module, p arch.Params, traffic hdl.Flow[Traffic], corrections hdl.Stream[Traffic], slack int) (releases hdl.Stream[Release], room hdl.Bit) {
	m := parent.Child("flight", "flight", "Counts each PDC's share of its window. A peer's report never releases more than that, "+
		"and a PDC that drains or fails gives all of it back, so no miscount, ours or the peer's, outlasts the traffic.")
	room = hdl.Wire(m, "has_room", hdl.Bit{})
	in := cells.Fill(m, "request", traffic.Into(m, "traffic"), corrections.Into(m, "correction").Gate(m, "admitted", room))
	table := cells.NewTable(m, "shares", share{Bytes: hdl.Bits(FlightBits)}, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Owner.PDC))
	event, held := cells.Beside(m, "event", in).Data, table.State.Bytes
	grown := hdl.Let(m, "grown", held.Add(event.Bytes))
	active := hdl.Let(m, "active", event.Sent.Or(table.State.Active).And(event.Drained.Not()))
	after := table.Update(share{active, hdl.Only(active,
		hdl.If(event.Sent.Or(event.Restored), grown).ElseIf(event.Bytes.Ge(held), held.Lit(0)).Else(held.Sub(event.Bytes)))})

	// A packet cut just as its PDC fails is sent and drained in one event.
	change := hdl.NewFlow(table.Valid, flightChange{event.Owner.Destination, hdl.Mux(event.Sent, grown, held), after.Bytes}).Stage(m, "change")
	c := change.Data
	releases, fits := cells.Queue(m, "releases",
		hdl.NewFlow(change.Valid.And(c.Before.Ne(c.After)), Release{c.Destination, c.Before.Sub(c.After)}), 32, slack+4)
	hdl.Drive(room, fits)
	return releases.OutOf(m, "release"), hdl.Out(m, "room", room)
}
