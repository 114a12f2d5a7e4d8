package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// A task is work that needs a PDC.
type task struct {
	Waited  hdl.Bit  `doc:"It comes from the lobby."`
	Since   hdl.UInt `doc:"The count of patrols when it first came."`
	Route   hdl.UInt
	Origin  arch.Origin
	Message ses.Message
}

type lobbyInputs struct {
	parked  hdl.Flow[task]
	settled hdl.Bit // a task that had waited has been posted or refused
	pdcFree hdl.Bit
	patrols hdl.Bit
}

type lobbyOutputs struct {
	retries  hdl.Stream[task]
	occupied hdl.Bit
	clock    hdl.UInt // counts patrols
}

func lobby(parent *hdl.Module, p arch.Params, in lobbyInputs) lobbyOutputs {
	m := parent.Child("lobby", "lobby", "Holds work that found no PDC. It has a place for every work slot, so it never holds up a ring. "+
		"When a PDC comes free, and on each patrol, all of it tries again, oldest first.")
	parked, settled := in.parked.Into(m, "parked"), hdl.In(m, "settled", in.settled)
	pdcFree, patrols := hdl.In(m, "pdc_free", in.pdcFree), hdl.In(m, "patrols", in.patrols)
	clock := hdl.Reg(m, "clock", hdl.ZeroOf(parked.Data.Since))
	clock.When(patrols, clock.Q.Plus(1))

	// Tasks lie still between laps, so this is a ring of its own and not a queue, which would report itself busy.
	bits := hdl.IndexBits(p.WorkSlots)
	write, read := hdl.Reg(m, "write", hdl.Zero(bits+1)), hdl.Reg(m, "read", hdl.Zero(bits+1))
	ring := hdl.NewRAM(m, "tasks", parked.Data, p.WorkSlots, cells.StyleFor(p.WorkSlots))
	ring.Write(parked.Valid, write.Q.Low(bits), parked.Data)
	write.When(parked.Valid, write.Q.Plus(1))
	lapEnd := hdl.Reg(m, "lap_end", hdl.Zero(bits+1))
	lap := hdl.NewStream(m, "lap", hdl.Let(m, "lapping", read.Q.Ne(lapEnd.Q)), hdl.False)
	reading := cells.Hold(m, "reading", lap)
	oldest := ring.Read("oldest", lap.Fire(), read.Q.Low(bits))
	read.When(lap.Fire(), read.Q.Plus(1))

	arrives := hdl.Let(m, "arrives", parked.Valid.And(parked.Data.Waited.Not()))
	count := hdl.Reg(m.Note("Tasks in the ring or on a retry."), "count", hdl.Zero(bits+1))
	count.When(arrives.Or(settled), cells.Step(count.Q, arrives, settled))
	occupied := hdl.Delay(m, "occupied", count.Q.Any())
	due := hdl.Reg(m, "due", hdl.False)
	starts := hdl.Let(m, "starts", lap.Valid.Not().And(due.Q.Or(pdcFree.And(occupied))))
	due.When(patrols, hdl.True).When(starts, hdl.False)
	lapEnd.When(starts, write.Q)
	cells.Busy(m, lap.Valid.Or(starts))
	arch.Count(m, "work_waited", arrives)

	oldest.Waited = hdl.True
	return lobbyOutputs{cells.Hold(m, "retry", hdl.Carry(reading, oldest)).OutOf(m, "retry"), hdl.Out(m, "occupied", occupied), hdl.Out(m, "clock", clock.Q)}
}
