package arch

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// mergeLead is how many packets a [Merge] may have announced and not yet sent.
const mergeLead = 4

// Merge shares the port between two sources, which take turns of a whole packet when both wait.
// A departure takes a cycle to pass. Beats pass through one level of logic, from the cycle after their departure was taken.
func Merge(parent *hdl.Module, a, b Outbound) Outbound {
	m := parent.Child("merge", "packet_merge", "Shares the port between two sources. Their departures take turns, "+
		"and their beats follow in the same order.")
	a, b = a.Into(m, "a"), b.Into(m, "b")
	owed := hdl.Reg(m.Note("A bit for each packet whose beats have yet to pass, the oldest lowest."), "owed", hdl.Zero(mergeLead))
	owners := hdl.Reg(m.Note("Which of those are b's."), "owners", hdl.Zero(mergeLead))
	cells.Busy(m, owed.Q.Bit(0))

	chosen := cells.Alternate(m, "chosen", a.Departures, b.Departures).Gate(m, "listed", owed.Q.Top().Not())
	departures := cells.Register(m, "departure", chosen)

	open, second := owed.Q.Bit(0), owners.Q.Bit(0)
	beats := hdl.NewStream(m, "passing", open.And(hdl.Mux(second, b.Beats.Valid, a.Beats.Valid)), hdl.Mux(second, b.Beats.Data, a.Beats.Data))
	a.Beats.Accept(beats.Ready.And(open, second.Not()))
	b.Beats.Accept(beats.Ready.And(second))

	ends := hdl.Let(m, "ends", beats.Fire().And(beats.Data.Last))
	left := hdl.Let(m, "left", hdl.Mux(ends, owed.Q.Shr(1), owed.Q))
	grown := hdl.Let(m, "grown", hdl.Cat(left.Low(mergeLead-1), hdl.True))
	owed.Next(hdl.Mux(chosen.Fire(), grown, left))
	owners.Next(hdl.Mux(ends, owners.Q.Shr(1), owners.Q).Or(grown.Xor(left).And(b.Departures.Fire().Repeat(mergeLead))))
	return Outbound{Departures: departures, Beats: beats}.OutOf(m, "out")
}

// Into passes packets of m's parent into m.
func (o Outbound) Into(m *hdl.Module, name string) Outbound {
	return Outbound{Departures: o.Departures.Into(m, name+"_departure"), Beats: o.Beats.Into(m, name+"_beat")}
}

// OutOf passes packets of m to its parent.
func (o Outbound) OutOf(m *hdl.Module, name string) Outbound {
	return Outbound{Departures: o.Departures.OutOf(m, name+"_departure"), Beats: o.Beats.OutOf(m, name+"_beat")}
}
