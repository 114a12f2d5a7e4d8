package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// ReaderSize sizes a [Reader].
type ReaderSize struct {
	Bytes   int // of the ring buffer, a power of two; every fetch must fit it
	Fetches int // in flight, a power of two
}

// Reader fetches host memory into a ring buffer, and plays it out as beats, in the order asked.
//
// Every fetch, failed or empty too, yields the beats that its headroom and data fill, and at least one.
// The first is valid within four cycles of done, taken or not, if earlier beats are gone; the rest
// follow without a gap. It takes a fetch every other cycle, or an empty one every third.
// Arriving says that data has reached the buffer since done was last taken, so another done is near.
func Reader[M any](c *Channel, name string, size ReaderSize, in hdl.Stream[arch.Load[M]]) (done hdl.Stream[arch.Fetched[M]], beats hdl.Stream[arch.Beat], arriving hdl.Bit) {
	m := c.core.Child(name, "dma_reader", "Fetches host memory into a ring buffer, and plays it out in order. Each "+
		"fetch has whole beats of the buffer, and the shell's engine aligns the data behind room for the headers.")
	engine := c.attachReader(2*size.Bytes).into(m, "dma")
	beatBytes := c.p.BeatBytes()
	capacity := size.Bytes / beatBytes
	bits := hdl.IndexBits(capacity)

	type sizedFetch struct {
		Transfer transfer[M]
		Headroom hdl.UInt
		Further  hdl.UInt `doc:"Its beats after the first."`
	}
	in = in.Into(m, "fetch")
	fetch := cells.Hold(m, "held", hdl.Carry(in, sizedFetch{
		Transfer: newTransfer(in.Data.Meta, in.Data.Length, in.Data.Address),
		Headroom: in.Data.Headroom,
		Further:  lastByte(in.Data.Headroom, in.Data.Length, size).From(hdl.IndexBits(beatBytes)),
	}))
	m.Assert(fetch.Valid.Not().Or(arch.InRange(fetch.Data.Further, capacity)), "a fetch is longer than the buffer")
	further := fetch.Data.Further.Low(bits)
	flights := newLedger(m, size.Fetches, hdl.Carry(fetch, fetch.Data.Transfer), engine.statuses)

	first := hdl.Reg(m.Note("Where the next fetch starts."), "first_beat", hdl.Zero(bits))
	last := hdl.Let(m, "last_beat", first.Q.Add(further))
	first.When(flights.issued, last.Plus(1))
	lasts, listed := cells.Queue(m, "last_beats", hdl.NewFlow(flights.issued, last), size.Fetches, 1)
	beats, freed := playOut(m, engine, c.p, size, lasts, flights.ended)

	free := hdl.Reg(m, "free_beats", hdl.Const(bits+1, capacity))
	free.Next(free.Q.Add(hdl.Mux(flights.issued, further.Extend(bits+1).Not(), hdl.Zero(bits+1))).Add(freed.UInt(bits + 1)))
	m.Assert(free.Q.Le(free.Q.Lit(capacity)), "the ring of beats overflowed")
	flights.issue(m, engine, listed.And(free.Q.Gt(further.Extend(bits+1))), engine.behind(first.Q, beatBytes, fetch.Data.Headroom))

	written := hdl.Reg(m, "written", hdl.False)
	written.When(flights.done.Fire(), hdl.False).When(engine.writes[0].Valid.Or(engine.writes[1].Valid), hdl.True)

	return hdl.Carry(flights.done, arch.Fetched[M](flights.done.Data)).OutOf(m, "done"), beats.OutOf(m, "beats"), hdl.Out(m, "arriving", written.Q)
}

// lastByte is the offset of a fetch's last byte in its beats, or 0 if it has none.
func lastByte(headroom, length hdl.UInt, size ReaderSize) hdl.UInt {
	bits := max(length.Width(), headroom.Width(), hdl.IndexBits(size.Bytes)) + 1
	before := headroom.Extend(headroom.Width() + 1).Plus(-1).SignExtend(bits)
	return hdl.Mux(length.Any().Or(headroom.Any()), length.Extend(bits).Add(before), hdl.Zero(bits))
}

// playOut reads the beats of the fetches that have ended. Lasts has the last beat of each fetch;
// freed says that a beat left the RAM.
func playOut(m *hdl.Module, engine link, p arch.Params, size ReaderSize, lasts hdl.Stream[hdl.UInt], ended hdl.Bit) (beats hdl.Stream[arch.Beat], freed hdl.Bit) {
	type reading struct {
		Last   hdl.Bit
		Column hdl.UInt
	}
	landed := hdl.Reg(m.Note("Fetches that have ended and still have beats in the RAM."), "landed", hdl.Zero(hdl.IndexBits(size.Fetches)+2))
	beat := hdl.Reg(m, "next_beat", hdl.ZeroOf(lasts.Data))
	place := engine.placeOf(beat.Q, p.BeatBytes())
	read := hdl.NewStream(m, "read", hdl.Let(m, "readable", lasts.Valid.And(landed.Q.Any())),
		reading{Last: hdl.Let(m, "at_last", beat.Q.Eq(lasts.Data)), Column: place.column})
	lasts.Accept(read.Fire().And(read.Data.Last))
	landed.Next(cells.Step(landed.Q, ended, lasts.Ready))
	beat.When(read.Fire(), beat.Q.Plus(1))

	var columns []hdl.UInt
	for i, ram := range engine.landingRAM(m, size.Bytes/engine.rowBytes(), engine.rowBytes()) {
		word := ram.Read(numbered("word", i), read.Fire().And(place.inSegment(i)), place.row)
		columns = append(columns, word.Split(p.Width)...)
	}
	shown := cells.Register(m, "shown", read)
	beats = cells.Register(m, "beat", hdl.Carry(shown, arch.Beat{Last: shown.Data.Last, Data: hdl.Pick(shown.Data.Column, columns)}))
	return beats, hdl.Delay(m, "freed", read.Fire())
}
