package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// AtomicsInFlight is the most atomics that have asked for their read and have no outcome yet.
	AtomicsInFlight = 32

	atomicCycles   = 4  // from one's start to the next, which may need its result
	atomicHalfBits = 32 // a narrow element, and half of a word
)

// An atomicJob is an atomic that has asked for its read.
type atomicJob struct {
	Atomic Atomic
	Ahead  hdl.UInt `doc:"The atomics that had no outcome then, so that the read may miss their writes."`
}

// An atomicResult is an atomic that has been executed.
type atomicResult struct {
	Outcome Outcome
	Wrote   hdl.Bit
}

// Atomics executes atomics on host memory in order, one in four cycles, whether on one word or on many.
//
// Each reads its element, and writes it back unless it is a READ, its comparison fails, or the read did.
// Read and written answer reads and writes in order, and writes must reach memory in order. An atomic whose
// write fails still counts for those that were in flight behind it.
func Atomics(parent *hdl.Module, in hdl.Stream[Atomic], read hdl.Stream[arch.Record[hdl.Bit]], written hdl.Stream[arch.Placed[hdl.Bit]]) (out hdl.Stream[Outcome], reads hdl.Stream[arch.Fetch[hdl.Bit]], writes hdl.Stream[arch.Note[hdl.Bit]]) {
	m := parent.Child("atomics", "atomics", "Executes atomics on host memory. Each asks for its element at once, is executed "+
		"in order when that has come, and ends after the status of its write.")
	read, written = read.Into(m, "read"), written.Into(m, "written")
	flying := hdl.Reg(m.Note("Atomics that have asked for their read and have no outcome yet."), "flying", hdl.Zero(hdl.CountBits(AtomicsInFlight)))
	cells.Busy(m, flying.Q.Any())

	held := cells.Hold(m, "held", in.Into(m, "atomic").Gate(m, "admitted", flying.Q.Top().Not()))
	a := held.Data
	m.Assert(held.Valid.And(a.Address.Low(2).Any().Or(a.Kind.Wide.And(a.Address.Bit(2)))).Not(), "an atomic is not aligned")
	reads = hdl.Carry(held, arch.Fetch[hdl.Bit]{Meta: hdl.False, Length: atomicBytes(a.Kind), Address: a.Address})
	jobs, _ := cells.Queue(m, "jobs", hdl.NewFlow(held.Fire(), atomicJob{a, flying.Q.Low(hdl.IndexBits(AtomicsInFlight))}), AtomicsInFlight, 1)

	room := hdl.Wire(m, "room", hdl.Bit{})
	start := cells.Space(m, "spaced", read, atomicCycles).Accept(jobs.Valid.And(room))
	jobs.Accept(start.Valid)
	executed, note := executeAtomic(m, start, jobs.Data)
	writes, fits := cells.Queue(m, "notes", hdl.NewFlow(executed.Valid.And(executed.Data.Wrote), note), 4, 2)
	hdl.Drive(room, fits)

	results, _ := cells.Queue(m, "results", executed, AtomicsInFlight, 1)
	r := results.Data
	ended := hdl.Carry(results.Gate(m, "ended", r.Wrote.Not().Or(written.Valid)),
		Outcome{Failed: r.Outcome.Failed.Or(r.Wrote.And(written.Data.Failed)), Old: r.Outcome.Old})
	written.Accept(results.Valid.And(r.Wrote, ended.Ready))
	flying.When(held.Fire().Or(ended.Fire()), cells.Step(flying.Q, held.Fire(), ended.Fire()))
	out = cells.Hold(m, "outcome", ended)
	arch.Count(m, "atomics_done", out.Fire().And(out.Data.Failed.Not()))
	return out.OutOf(m, "outcome"), reads.OutOf(m, "fetch"), writes.OutOf(m, "note")
}

func atomicBytes(kind AtomicKind) hdl.UInt {
	return hdl.Mux(kind.Wide, hdl.Const(4, 8), hdl.Const(4, 4))
}

// executeAtomic gives the result of a job, and its write if it has one, atomicCycles after its read is taken.
func executeAtomic(parent *hdl.Module, read hdl.Flow[arch.Record[hdl.Bit]], next atomicJob) (hdl.Flow[atomicResult], arch.Note[hdl.Bit]) {
	m := parent.Child("execute", "atomic_execute", "Executes one atomic at a time: looks for writes that its read may "+
		"have missed, chooses the old value, computes the new one, and records it.")
	read, next = read.Into(m, "read"), hdl.In(m, "job", next)
	job, record := hdl.Capture(m, "job", read.Valid, next), hdl.Capture(m, "record", read.Valid, read.Data)
	choosing := hdl.Delay(m, "choosing", hdl.Delay(m, "looking", read.Valid))
	computing := hdl.Delay(m, "computing", choosing)
	recording := hdl.Delay(m, "recording", computing)
	a, wide := job.Atomic, job.Atomic.Kind.Wide
	upper := a.Address.Bit(2)

	effect := hdl.Wire(m, "effect", atomicEffect{Value: a.Operand})
	wrote := hdl.Let(m, "wrote", effect.Writes.And(record.Failed.Not()))
	missed := recentWrites(m, hdl.NewFlow(read.Valid, next.Atomic.Address.From(3)), job, recording, []hdl.Flow[hdl.UInt]{
		hdl.NewFlow(wrote.And(upper.Not()), effect.Value.Low(atomicHalfBits)),
		hdl.NewFlow(wrote.And(upper.Or(wide)), hdl.Mux(wide, effect.Value.From(atomicHalfBits), effect.Value.Low(atomicHalfBits))),
	})
	newest := func(write hdl.Flow[hdl.UInt], read hdl.UInt) hdl.UInt { return hdl.Mux(write.Valid, write.Data, read) }
	fetched := record.Bytes.Split(atomicHalfBits)
	old := hdl.Capture(m.Note("Zero after a failed read, whose bytes may be another's."), "old", choosing, hdl.Mux(record.Failed, hdl.ZeroOf(a.Operand), hdl.Cat(
		hdl.Mux(wide, newest(missed[1], fetched[1]), hdl.Zero(atomicHalfBits)),
		hdl.Mux(upper, newest(missed[1], fetched[0]), newest(missed[0], fetched[0])))))
	hdl.Drive(effect, hdl.Capture(m, "computed", computing, effectOfAtomic(a, old)))

	result := hdl.NewFlow(recording, atomicResult{Outcome{Failed: record.Failed, Old: old}, wrote})
	note := arch.Note[hdl.Bit]{Meta: hdl.False, Length: atomicBytes(a.Kind), Address: a.Address, Bytes: effect.Value}
	return result.OutOf(m, "result"), hdl.Out(m, "note", note)
}
