package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

const (
	// probeTick is the low bits of the time that a probe's 16-bit tag leaves out, so that it spans 16 ms.
	probeTick = 6
	jobDepth  = 32
)

// A visit is one step of a job. With Sample and Hole clear, it is a packet of the run.
type visit struct {
	Sample              hdl.Bit `doc:"Note when this packet, or the probe, was sent."`
	Hole                hdl.Bit `doc:"Resend this packet if it was sent long enough before the sample."`
	Cause               cause
	Terms               terms
	Probe, Retx, Doubts hdl.Bit
	Failure             arch.Result
	Note                note `doc:"For the sample."`
	PDC                 hdl.UInt
	Tracker             hdl.UInt
	ProbeSent           hdl.UInt
}

// walk turns jobs, and the turns of resends, into visits to trackers. While room holds, ledgerDepth more jobs fit.
func walk(parent *hdl.Module, p arch.Params, now hdl.UInt, packets hdl.Flow[numbered], in hdl.Flow[job], takes hdl.Stream[ses.Arrear]) (visits hdl.Stream[visit], room hdl.Bit) {
	m := parent.Child("walker", "walker", "Takes a job apart, a packet a cycle, and finds each packet's tracker by its PDC and offset.")
	now, packets = hdl.In(m, "now", now), packets.Into(m, "numbered")
	in, takes = in.Into(m, "job"), takes.Into(m, "take")
	take := in.Data
	take.PDC, take.From, take.Count, take.Holes = takes.Data.Owner.PDC, takes.Data.Offset, take.Count.Lit(1), take.Holes.Lit(0)
	take.Cause, take.Terms, take.Note.Settles = hdl.ZeroOf(take.Cause), hdl.ZeroOf(take.Terms), hdl.False
	take.Cause.Turn, take.Terms.Context = hdl.True, takes.Data.Owner.Destination
	room = hdl.Wire(m, "has_room", hdl.Bit{})
	// Only a proof has so few trackers that the queue shrinks.
	jobs, fits := cells.Queue(m, "jobs", cells.Fill(m, "next_job", in, hdl.Carry(takes, take).Gate(m, "admitted", room)), min(jobDepth, 2*p.Trackers), ledgerDepth+2)
	hdl.Drive(room, fits)

	current := hdl.DataReg(m, "current", jobs.Data)
	j := current.Q
	sampling, running, scanning := hdl.Reg(m, "sampling", hdl.False), hdl.Reg(m, "running", hdl.False), hdl.Reg(m, "scanning", hdl.False)
	active := hdl.Let(m, "active", sampling.Q.Or(running.Q, scanning.Q))
	load := jobs.Accept(active.Not()).Valid
	inRun := hdl.Let(m, "in_run", sampling.Q.Not().And(running.Q))
	inHoles := hdl.Let(m, "in_holes", sampling.Q.Or(running.Q).Not())
	// Tracker and ProbeSent hold the base offset and the probe's age until the next steps.
	age := now.Field(probeTick, 16).Sub(j.Opaque)
	steps := hdl.NewStream(m, "step", active, visit{sampling.Q, inHoles, j.Cause, j.Terms, j.Probe, j.Retx, j.Doubts, j.Failure, j.Note, j.PDC,
		hdl.If(sampling.Q, j.Named).ElseIf(running.Q, j.From).Else(j.HoleBase), age})

	rest := hdl.Let(m, "later_holes", j.Holes.And(j.Holes.Plus(-1)))
	stepped := j
	stepped.From, stepped.Count = hdl.Mux(inRun, j.From.Plus(1), j.From), hdl.Mux(inRun, j.Count.Plus(-1), j.Count)
	stepped.Holes = hdl.Mux(inHoles, rest, j.Holes)
	stepped.Terms.Echoes = hdl.False
	current.When(load, jobs.Data).When(steps.Fire(), stepped)
	// An echo goes with the first visit, which must be to the named packet.
	detours := jobs.Data.Terms.Echoes.And(jobs.Data.Count.Any().And(jobs.Data.From.Eq(jobs.Data.Named)).Not())
	sampling.When(load, jobs.Data.Holes.Any().Or(jobs.Data.Note.Settles, detours)).When(steps.Fire(), hdl.False)
	running.When(load, jobs.Data.Count.Any()).When(steps.Fire().And(inRun), j.Count.Is(1).Not())
	scanning.When(load, jobs.Data.Holes.Any()).When(steps.Fire().And(inHoles), rest.Any())
	cells.Busy(m, active)

	finding := cells.Register(m, "finding", steps)
	hole := hdl.Capture(m, "hole", steps.Fire(), hdl.Mux(inHoles, cells.FirstSet(j.Holes), hdl.Zero(hdl.IndexBits(sackBits))))
	then := hdl.Capture(m, "then", steps.Fire(), now.Field(probeTick, 32-probeTick))
	v := finding.Data
	v.Tracker = v.Tracker.Add(hole.Resize(v.Tracker.Width()))
	v.ProbeSent = then.Sub(v.ProbeSent.Extend(32 - probeTick)).AppendZeros(probeTick)
	found := cells.Register(m, "found", hdl.Carry(finding, v))

	n := packets.Data.Packet
	depth := p.PDCs * p.PDCWindow
	index := hdl.NewRAM(m.Note("The tracker of each packet in flight, by PDC and offset."), "index", n.Tracker, depth, cells.StyleFor(depth))
	index.Write(packets.Valid, hdl.Cat(n.PDC, n.Offset.Low(v.Tracker.Width())), n.Tracker)
	reading := cells.Register(m, "reading", found)
	v = reading.Data
	v.Tracker = index.Read("tracker", found.Fire(), hdl.Cat(found.Data.PDC, found.Data.Tracker))
	return cells.Skid(m, "visit", hdl.Carry(reading, v)).OutOf(m, "visit"), hdl.Out(m, "room", room)
}
