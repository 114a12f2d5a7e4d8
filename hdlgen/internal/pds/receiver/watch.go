package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
)

// watchBits of their difference order any PSN of a message and any in the window.
const watchBits = target.CountBits + 2

// A post is the event that a packet would raise.
type post struct {
	First    hdl.Bit `doc:"The packet is its message's first."`
	After    hdl.UInt
	Endpoint hdl.UInt
}

// A vigil is what a PDC remembers of the highest PSN that raised an event.
type vigil struct {
	Active  hdl.Bit `doc:"The gap-free PSN had not passed the last one when a packet last looked."`
	Watcher hdl.UInt
	Poster  hdl.UInt `doc:"That PSN."`
	Last    hdl.UInt `doc:"The last PSN for which its event waits."`
}

// A sighting is a packet measured against its PDC's vigil.
type sighting struct {
	Watched  hdl.Bit
	Own      hdl.Bit `doc:"Its endpoint is the watcher."`
	Later    hdl.Bit `doc:"Its PSN is above the poster's."`
	Ends     hdl.Bit `doc:"It is the last PSN."`
	Beyond   hdl.Bit `doc:"It is that or a later one."`
	Outlasts hdl.Bit `doc:"Its own event waits for that or a later one."`
}

// watch gives the watcher in cycles 2 to 5, and the sighting in cycle 3. The fate comes in cycle 4.
func watch(parent *hdl.Module, p arch.Params, in hdl.Flow[visit], event post, at frontier, f fate) (watcher hdl.UInt, seen sighting) {
	m := parent.Child("watch", "pds_watch", "The host holds an event until the gap-free PSN has passed its message. A PDC is watched "+
		"until that is so for the highest PSN that raised one, or until that message is refused, after which its sender may cut it short.")
	in, at, f = in.Into(m, "visit"), hdl.In(m, "frontier", at), hdl.In(m, "fate", f)
	v, after := follow(m, "held", in, 4)
	event = hdl.Capture(m, "post", in.Valid, hdl.In(m, "post", event))
	psn := v.PSN.Low(watchBits)
	own := vigil{Active: hdl.True, Watcher: event.Endpoint, Poster: psn,
		Last: hdl.Capture(m, "own_last", after[1], psn.Add(hdl.Only(event.First, event.After).Extend(watchBits)))}
	table := cells.NewTable(m, "vigils", own, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	old := table.State

	s := hdl.Capture(m, "sighting", after[2], sighting{Watched: v.Known.And(v.Fresh.Not(), old.Active, at.passed(old.Last).Not()),
		Own: old.Watcher.Eq(event.Endpoint), Later: cells.Reached(psn, old.Poster), Ends: psn.Eq(old.Last), Beyond: cells.Reached(psn, old.Last),
		Outlasts: cells.Reached(own.Last, old.Last)})

	kept := old
	kept.Last = hdl.Mux(f.Posts.And(s.Own, s.Outlasts), own.Last, old.Last) // a first packet that comes late
	own.Last = hdl.Mux(s.Watched.And(event.First.Or(s.Beyond).Not()), old.Last, own.Last)
	kept.Active = s.Watched.And(f.Refused.And(f.Next, s.Later, event.First.Not()).Not())
	table.Write(after[4].And(v.Known), table.Index, hdl.Mux(f.Posts.And(s.Watched.Not().Or(s.Later)), own, kept))
	return hdl.Out(m, "watcher", old.Watcher), hdl.Out(m, "sighting", s)
}
