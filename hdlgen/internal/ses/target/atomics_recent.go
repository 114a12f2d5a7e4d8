package target

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// recentWrites gives, for each half of an 8-byte word, the latest write to it that a job's read may have missed.
//
// Word is the address without its low bits. The job holds from the next cycle, and the answer from the one
// after that. Then recording adds the job, with what it writes to each half, no later than the next word.
//
// A write counts only for atomics that were in flight with it. Later ones believe their own read, so peers
// that spin on a word without pause still see a store by the host.
func recentWrites(parent *hdl.Module, word hdl.Flow[hdl.UInt], job atomicJob, recording hdl.Bit, halves []hdl.Flow[hdl.UInt]) (missed []hdl.Flow[hdl.UInt]) {
	m := parent.Child("recent", "atomic_recent", "The addresses and writes of the latest atomics, in a ring that is searched "+
		"all at once. Each half of a word is tracked apart, so that elements of both sizes may overlap.")
	word, recording = word.Into(m, "word"), hdl.In(m, "recording", recording)
	own, ahead := hdl.In(m, "own_word", job.Atomic.Address.From(3)), hdl.In(m, "ahead", job.Ahead)
	looking := hdl.Delay(m, "looking", word.Valid)
	slot := hdl.Reg(m.Note("The job's, and until then the oldest's."), "slot", hdl.ZeroOf(ahead))
	slot.When(recording, slot.Q.Plus(1))

	var equal []hdl.Bit
	for i := range AtomicsInFlight {
		equal = append(equal, hdl.Capture(m, fmt.Sprint("word", i), looking.And(slot.Q.Is(i)), own).Eq(word.Data))
	}
	same := hdl.Capture(m.Note("The slots of the job's word."), "same", word.Valid, hdl.Join(equal))
	mine := cells.OneHot(slot.Q, AtomicsInFlight)

	for i, name := range []string{"low", "high"} {
		write := halves[i].Into(m, name+"_write")
		latest := hdl.Reg(m.Note("The slots that hold the last write to this half of their word."), name+"_latest", hdl.Zero(AtomicsInFlight))
		latest.When(recording, hdl.Mux(write.Valid, latest.Q.And(same.Not()).Or(mine), latest.Q.And(mine.Not())))
		values := hdl.NewRAM(m, name+"_values", write.Data, AtomicsInFlight, hdl.Distributed)
		values.Write(recording, slot.Q, write.Data)

		hit := same.And(latest.Q)
		found, source := hdl.Capture(m, name+"_found", looking, hit.Any()), hdl.Capture(m, name+"_source", looking, onlySetBit(hit))
		between := hdl.Let(m.Note("The atomics after that write and before the job."), name+"_between", slot.Q.Add(source.Not()))
		missed = append(missed, hdl.NewFlow(found.And(between.Lt(ahead)), values.Peek(name+"_value", source)).OutOf(m, name+"_missed"))
	}
	return missed
}

// onlySetBit is the position of the one set bit of a vector.
func onlySetBit(v hdl.UInt) hdl.UInt {
	position := make([]hdl.Bit, hdl.IndexBits(v.Width()))
	for bit := range position {
		var mask uint64
		for i := range v.Width() {
			mask |= uint64(i>>bit&1) << i
		}
		position[bit] = v.And(hdl.Const(v.Width(), mask)).Any()
	}
	return hdl.Join(position)
}
