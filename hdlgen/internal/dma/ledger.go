package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A transfer is a copy to or from host memory, with what its user wants back afterwards.
type transfer[M any] struct {
	Meta        M
	Empty       hdl.Bit `doc:"The length is 0, so the engine must not see it."`
	Length      hdl.UInt
	HostAddress hdl.UInt
}

func newTransfer[M any](meta M, length, address hdl.UInt) transfer[M] {
	return transfer[M]{Meta: meta, Empty: length.Any().Not(), Length: length, HostAddress: address}
}

// An outcome says that the oldest transfer has ended.
type outcome[M any] struct {
	Meta   M
	Failed hdl.Bit
}

// A ledger is the transfers of one user that are in flight.
type ledger[M any] struct {
	index  hdl.UInt // of the next transfer, among those in flight
	issued hdl.Bit  // the cycle after a transfer was taken; index moves on after it
	ended  hdl.Bit  // the oldest transfer that had not ended has; done follows
	done   hdl.Stream[outcome[M]]

	room hdl.Bit
	tag  hdl.UInt
	in   hdl.Stream[transfer[M]]
}

// newLedger keeps up to size transfers in flight, until done is taken. [ledger.issue] must follow.
//
// In must come from a cells.Hold, whose data outlasts each item by a cycle. That cycle, in which issued
// holds, is when the ledger and its user do their books, which keeps them off the path to the port.
func newLedger[M any](parent *hdl.Module, size int, in hdl.Stream[transfer[M]], statuses hdl.Flow[status]) *ledger[M] {
	bits := hdl.IndexBits(size)
	hdl.Require(size == 1<<bits && bits < userTagBits,
		"%d transfers in flight is not a power of two from 2 to %d", size, 1<<(userTagBits-1))
	l := &ledger[M]{in: in, issued: hdl.Delay(parent, "issued", in.Fire())}
	m := parent.Child("ledger", "dma_ledger", "Transfers in flight. Statuses come in any order, and transfers leave in "+
		"the order of issue. A tag is an index and a lap bit; a status marks its index with its lap, so marks need no erasing.")
	opened := hdl.NewFlow(l.issued, in.Data.Meta).Into(m, "opened")
	empty := hdl.In(m, "opened_empty", in.Data.Empty)
	statuses = statuses.Into(m, "status")

	next, oldest := hdl.Reg(m, "next_tag", hdl.Zero(bits+1)), hdl.Reg(m, "oldest_tag", hdl.Zero(bits+1))
	next.When(opened.Valid, next.Q.Plus(1))

	owed := hdl.Reg(m.Note("An empty transfer ends itself, in a cycle without a status."), "owed", hdl.False)
	owed.When(opened.Valid.And(empty), hdl.True).When(statuses.Valid.Not(), hdl.False)
	ending := hdl.Let(m, "ending", hdl.Mux(statuses.Valid,
		status{Failed: statuses.Data.Failed, Tag: statuses.Data.Tag.Low(bits + 1)},
		status{Failed: hdl.False, Tag: hdl.Capture(m, "owed_tag", opened.Valid, next.Q)}))

	type mark struct{ Lap, Failed hdl.Bit }
	sweep := cells.Sweep(m, "sweep", size)
	marks := hdl.NewRAM(m, "marks", mark{}, size, hdl.Distributed)
	marks.Write(sweep.Valid.Or(statuses.Valid, owed.Q), hdl.Mux(sweep.Valid, sweep.Data, ending.Tag.Low(bits)),
		mark{Lap: sweep.Valid.Or(ending.Tag.Top()), Failed: ending.Failed})

	found := marks.Peek("oldest_mark", oldest.Q.Low(bits))
	ended := hdl.NewStream(m, "ended", found.Lap.Xor(oldest.Q.Top()).Or(sweep.Valid).Not(), found.Failed)
	oldest.When(ended.Fire(), oldest.Q.Plus(1))
	failures := cells.Skid(m, "failed", ended)

	metas, _ := cells.Queue(m, "metas", opened, size, 1)
	done := hdl.NewStream(m, "done", failures.Valid.And(metas.Valid), outcome[M]{metas.Data, failures.Data})
	failures.Accept(done.Ready.And(metas.Valid))
	metas.Accept(done.Ready.And(failures.Valid))
	held := hdl.Reg(m, "held", hdl.Zero(bits+1))
	held.Next(cells.Step(held.Q, opened.Valid, done.Fire()))

	l.room = hdl.Out(m, "room", held.Q.Top().Or(owed.Q, sweep.Valid).Not())
	l.tag, l.ended, l.done = hdl.Out(m, "tag", next.Q), hdl.Out(m, "ended", ended.Fire()), done.OutOf(m, "done")
	l.index = l.tag.Low(bits)
	return l
}

// issue sends each transfer to the engine once fits holds, which may fall only after issued.
func (l *ledger[M]) issue(m *hdl.Module, to link, fits hdl.Bit, ramAddress hdl.UInt) {
	t := l.in.Data
	allowed := hdl.Let(m, "may_issue", fits.And(l.room))
	offer := hdl.NewStream(m, "offer", l.in.Valid.And(allowed, t.Empty.Not()), descriptor{
		Tag: l.tag.Extend(userTagBits), Length: t.Length.Extend(lengthBits), RAMAddress: ramAddress, HostAddress: t.HostAddress})
	to.descriptors.Drive(offer)
	l.in.Accept(allowed.And(t.Empty.Or(offer.Ready)))
}
