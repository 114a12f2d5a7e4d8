package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Traffic is a change in what one PDC has in flight.
type Traffic struct {
	Owner   Candidate
	Sent    hdl.Bit `doc:"A turn has charged the window with the bytes; otherwise they have left the network."`
	Drained hdl.Bit `doc:"The PDC has nothing in flight any more."`
	Stalled hdl.Bit `doc:"What it has in flight is to count no longer. Resends that wait will."`
	Bytes   hdl.UInt
	Defers  hdl.Bit `doc:"A packet of this size begins to wait for its resend; otherwise it waits no more."`
	Size    hdl.UInt
}

type share struct {
	Unheard hdl.UInt `doc:"Bytes sent, and not reported received."`
	Waiting hdl.UInt `doc:"Those of them that are lost, and so out of the window."`
}

type flightChange struct {
	Destination, Charged hdl.UInt
	Before, After        share
}

// Account turns traffic, and the corrections that resends make to it, into releases. While room holds, slack more events fit.
func Account(parent *hdl.Module, p arch.Params, traffic hdl.Flow[Traffic], corrections hdl.Stream[Traffic], slack int) (releases hdl.Stream[Release], room hdl.Bit) {
	m := parent.Child("flight", "flight", "Counts each PDC's share of its window. A peer's report never releases more than that, "+
		"and a PDC that drains or fails gives all of it back, so no miscount, ours or the peer's, outlasts the traffic.")
	room = hdl.Wire(m, "has_room", hdl.Bit{})
	in := cells.Fill(m, "request", traffic.Into(m, "traffic"), corrections.Into(m, "correction").Gate(m, "admitted", room))
	table := cells.NewTable(m, "shares", share{hdl.Bits(FlightBits), hdl.Bits(FlightBits)}, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Owner.PDC))
	event, s := cells.Beside(m, "event", in).Data, table.State
	less := func(a, b hdl.UInt) hdl.UInt { return hdl.Only(b.Lt(a), a.Sub(b)) }
	size := event.Size.Extend(FlightBits)
	after := table.Update(hdl.Only(event.Drained.Not(), share{
		hdl.If(event.Stalled, s.Waiting).ElseIf(event.Sent, s.Unheard.Add(event.Bytes)).Else(less(s.Unheard, event.Bytes)),
		hdl.Mux(event.Defers, s.Waiting.Add(size), less(s.Waiting, size))}))

	// The scheduler has counted what a turn charged, even if the PDC drains in the same event.
	change := hdl.NewFlow(table.Valid, flightChange{event.Owner.Destination, hdl.Only(event.Sent, event.Bytes), s, after}).Stage(m, "change")
	c := change.Data
	held := hdl.Capture(m, "held", change.Valid, less(c.After.Unheard, c.After.Waiting))
	counted := cells.Stage(m, "counted", hdl.NewFlow(change.Valid, Release{c.Destination, less(c.Before.Unheard, c.Before.Waiting).Add(c.Charged)}))
	r := counted.Data
	releases, fits := cells.Queue(m, "releases", hdl.NewFlow(counted.Valid.And(r.Bytes.Ne(held)), Release{r.Destination, r.Bytes.Sub(held)}), 32, slack+5)
	hdl.Drive(room, fits)
	return releases.OutOf(m, "release"), hdl.Out(m, "room", room)
}
