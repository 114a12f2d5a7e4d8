package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

// parkingCycles exceeds the time from a look at a route to the parking of its task.
const parkingCycles = 8

// A task is work that needs a PDC.
type task struct {
	Waited  hdl.Bit  `doc:"It comes from the lobby."`
	Since   hdl.UInt `doc:"The count of patrols when it first came."`
	Number  hdl.UInt `doc:"Its place among its route's tasks in the lobby."`
	Route   hdl.UInt
	Suits   suitability
	Origin  arch.Origin
	Message ses.Message
}

// lobbySigns are the reasons to try the tasks again.
type lobbySigns struct {
	Settled hdl.Bit `doc:"A task that had waited has been posted or refused."`
	Needy   hdl.Bit `doc:"A task has been parked for lack of a PDC."`
	Stirred hdl.Bit `doc:"A route or a PDC has changed."`
}

type lobbyInputs struct {
	parked  hdl.Flow[task]
	signs   lobbySigns
	pdcFree hdl.Bit
	patrols hdl.Bit
}

type lobbyOutputs struct {
	retries  hdl.Stream[task]
	occupied hdl.Bit
	clock    hdl.UInt // counts patrols
}

func lobby(parent *hdl.Module, p arch.Params, in lobbyInputs) lobbyOutputs {
	m := parent.Child("lobby", "lobby", "Holds work that found no PDC, and its route's later work. It has a place for every work slot, so it never holds up a ring. "+
		"Whenever some of it may be able to go, and on each patrol, all of it tries again.")
	parked, signs := in.parked.Into(m, "parked"), hdl.In(m, "signs", in.signs)
	settled := signs.Settled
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
	cells.AssertFits(m, "tasks", p.WorkSlots, parked.Valid, lap.Fire())

	arrives := hdl.Let(m, "arrives", parked.Valid.And(parked.Data.Waited.Not()))
	count := hdl.Reg(m.Note("Tasks in the ring or on a retry."), "count", hdl.Zero(bits+1))
	count.When(arrives.Or(settled), cells.Step(count.Q, arrives, settled))
	occupied := hdl.Delay(m, "occupied", count.Q.Any())
	due := hdl.Reg(m, "due", hdl.False)
	wanting := hdl.Reg(m, "wanting", hdl.False)
	starts := hdl.Let(m, "starts", lap.Valid.Not().And(due.Q.Or(pdcFree.And(wanting.Q))))
	// A task that missed the change is on its way to the ring, and the next lap must not start without it.
	changed := hdl.Reg(m, "changed", hdl.Zero(parkingCycles))
	changed.Next(hdl.Cat(changed.Q.Low(parkingCycles-1), settled.Or(signs.Stirred)))
	due.When(patrols.Or(changed.Q.Top()), hdl.True).When(starts, hdl.False)
	wanting.When(signs.Needy, hdl.True).When(starts, hdl.False)
	lapEnd.When(starts, write.Q)
	cells.Busy(m, lap.Valid.Or(starts, changed.Q.Any()))
	arch.Count(m, "work_waited", arrives)

	oldest.Waited = hdl.True
	return lobbyOutputs{cells.Hold(m, "retry", hdl.Carry(reading, oldest)).OutOf(m, "retry"), hdl.Out(m, "occupied", occupied), hdl.Out(m, "clock", clock.Q)}
}
