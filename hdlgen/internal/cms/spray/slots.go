package spray

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A cursor is a context's place among its slots.
type cursor struct {
	Lapped hdl.Bit `doc:"Every slot has had a turn, and so has a generation."`
	Slot   hdl.UInt
}

// slots gives the route whose turn it is, two cycles after a pick. If passed holds then, the slot keeps its turn.
// No move may come three cycles after a pick.
//
// A move stores the generation after that of the packet concerned, without reading the slot. So all the
// packets that were on their way when a path went bad move its slot only once.
func slots(parent *hdl.Module, p arch.Params, picks hdl.Flow[hdl.UInt], passed hdl.Bit, moves hdl.Flow[route]) hdl.Flow[route] {
	m := parent.Child("slots", "spray_slots", "The generation of each slot of each context, and whose turn it is. "+
		"Clearing all slots after reset would take too long, so each is cleared in its first turn.")
	picks = picks.Into(m, "pick")
	passed = hdl.In(m, "passed", passed)
	moves = moves.Into(m, "move")

	first := cursor{hdl.False, hdl.Zero(slotBits)}
	cursors := hdl.NewRAM(m, "cursors", first, p.Contexts(), cells.StyleFor(p.Contexts()))
	generations := hdl.NewRAM(m, "generations", hdl.Bits(generationBits), p.Contexts()<<slotBits, hdl.Block)

	found := cursors.Read("found", picks.Valid, picks.Data)
	reading := picks.Stage(m, "reading")
	stored := generations.Read("stored", reading.Valid, hdl.Cat(reading.Data, found.Slot))
	at := hdl.Capture(m, "at", reading.Valid, found)
	turn := reading.Stage(m, "turn")

	sweep := cells.Sweep(m, "sweep", p.Contexts())
	next := cursor{at.Lapped.Or(at.Slot.All()), at.Slot.Plus(1)}
	cursors.Write(sweep.Valid.Or(turn.Valid.And(passed.Not())), hdl.Mux(sweep.Valid, sweep.Data, turn.Data), hdl.Mux(sweep.Valid, first, next))

	// The turn's context and cursor stay in their registers until the next pick's come.
	clears := hdl.Delay(m, "clears", turn.Valid.And(at.Lapped.Not()))
	m.Assert(clears.And(moves.Valid).Not(), "a move came in a pick's cycle")
	generations.Write(clears.Or(moves.Valid), hdl.Mux(clears, hdl.Cat(turn.Data, at.Slot), hdl.Cat(moves.Data.Context, moves.Data.Path.Slot)),
		hdl.Only(clears.Not(), moves.Data.Path.Generation.Plus(1)))
	return hdl.NewFlow(turn.Valid, route{turn.Data, path{hdl.Only(at.Lapped, stored), at.Slot}}).OutOf(m, "route")
}
