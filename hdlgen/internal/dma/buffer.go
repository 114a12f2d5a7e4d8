package dma

import (
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The packets that a buffer can track, if it has as many beats.
const (
	bufferUndecided  = 128 // that wait for their placements to be issued
	bufferPlacements = 128 // in flight
)

// blockRAMDepth is the entries of a block RAM at its widest.
const blockRAMDepth = 512

// BufferSize sizes a [Buffer].
type BufferSize struct {
	Bytes   int // of the ring, a power of two; at 512 bits, 64 KiB is the depth of one block RAM
	Longest int // the bytes of the longest packet; less than half the ring
}

// Buffer keeps received packets until the receiver has decided where their payloads go, and writes them there.
//
// It keeps a packet if at its first beat there is room for the longest, and says whether it did in the
// cycle after the last. One that is longer still is dropped if it fills the ring. Each packet kept needs one
// decision, in order. Done follows in that order, after the write's status, and taking it frees the packet's space.
func Buffer[M any](c *Channel, name string, size BufferSize, in hdl.Flow[arch.Beat], decisions hdl.Stream[arch.Placement[M]]) (kept hdl.Flow[hdl.Bit], done hdl.Stream[arch.Placed[M]]) {
	hdl.Require(size.Bytes&(size.Bytes-1) == 0 && size.Longest > 0 && 2*size.Longest < size.Bytes,
		"a buffer of %d bytes is not a power of two above two packets of %d", size.Bytes, size.Longest)
	m := c.core.Child(name, "dma_buffer", "A receive buffer. Packets wait here, in whole beats of a ring, until they "+
		"have been checked. The shell's engine then copies each payload to its place in host memory, at any alignment.")
	engine := c.attachWriter(2*size.Bytes, c.port.rowBytes()).into(m, "dma")
	in, decisions = in.Into(m, "beats"), decisions.Into(m, "decision")
	beatBytes := c.p.BeatBytes()
	capacity, longest := size.Bytes/beatBytes, (size.Longest+beatBytes-1)/beatBytes
	bits := hdl.IndexBits(capacity)

	roomy := hdl.Reg(m.Note("A packet that starts now is kept."), "roomy", hdl.False)
	full := hdl.Reg(m.Note("No beat fits."), "full", hdl.False)
	inside := hdl.Reg(m, "in_packet", hdl.False)
	inside.When(in.Valid, in.Data.Last.Not())
	keeping := hdl.DataReg(m, "keeping", hdl.Bit{})
	keep := hdl.Let(m, "keep", hdl.Mux(inside.Q, keeping.Q.And(full.Q.Not()), roomy.Q))
	keeping.When(in.Valid, keep)
	kept = hdl.NewFlow(hdl.Delay(m, "packet_ended", in.Valid.And(in.Data.Last)), keeping.Q)

	head, tail := hdl.Reg(m, "next_beat", hdl.Zero(bits)), hdl.Reg(m, "oldest_beat", hdl.Zero(bits))
	store := hdl.Let(m, "store", in.Valid.And(keep))
	first := hdl.Capture(m.Note("Of the packet that is coming in."), "first_beat", inside.Q.Not(), head.Q)
	head.When(store, head.Q.Plus(1)).When(in.Valid.And(inside.Q), first)
	rows, style := size.Bytes/engine.rowBytes(), hdl.Block
	if rows > blockRAMDepth {
		style = c.p.BulkStyle()
	}
	storeBeats(m, engine, rows, style, hdl.NewFlow(store, in.Data.Data), engine.placeOf(head.Q, beatBytes))
	// Room is judged a cycle late, and a packet is listed a cycle after it ends, so both keep a margin.
	ends, listed := cells.Queue(m, "ends", hdl.NewFlow(kept.Valid.And(kept.Data), head.Q), min(bufferUndecided, capacity), 3)
	used := hdl.Let(m, "used_beats", head.Q.Sub(tail.Q))
	roomy.Next(listed.And(used.Lt(used.Lit(capacity - longest - 1))))
	full.Next(used.From(1).All().And(used.Bit(0).Or(store)))
	m.Assert(store.And(used.All()).Not(), "the ring of beats overflowed")

	type packet struct {
		Meta M
		End  hdl.UInt `doc:"The beat after its last."`
	}
	type decision struct {
		Transfer transfer[M]
		Skip     hdl.UInt
	}
	d := decisions.Data
	decided := cells.Hold(m, "decided", hdl.Carry(decisions, decision{newTransfer(d.Meta, d.Length, d.Address), d.Skip}))
	t := decided.Data.Transfer
	flights := newLedger(m, min(c.p.Backlog(bufferPlacements), capacity), hdl.Carry(decided, transfer[packet]{
		Meta: packet{t.Meta, ends.Data}, Empty: t.Empty, Length: t.Length, HostAddress: t.HostAddress}), engine.statuses)
	start := hdl.Reg(m.Note("The first beat of the oldest undecided packet."), "start_beat", hdl.Zero(bits))
	flights.issue(m, engine, ends.Valid, engine.behind(start.Q, beatBytes, decided.Data.Skip))
	ends.Accept(flights.issued)
	start.When(flights.issued, ends.Data)

	placed := flights.done.Data
	tail.When(flights.done.Fire(), placed.Meta.End)
	whole := hdl.Mux(inside.Q, first, head.Q).Sub(tail.Q)
	m.Assert(flights.done.Valid.And(placed.Meta.End.Sub(tail.Q).Gt(whole)).Not(), "beats were freed that no kept packet held")
	done = hdl.Carry(flights.done, arch.Placed[M]{Meta: placed.Meta.Meta, Failed: placed.Failed})
	return kept.OutOf(m, "kept"), done.OutOf(m, "done")
}

// storeBeats declares the RAM that takes beats and that the engine reads.
func storeBeats(m *hdl.Module, engine link, rows int, style hdl.Style, beats hdl.Flow[hdl.UInt], place beatPlace) {
	lanes := 8 * engine.segmentBytes / beats.Data.Width()
	word := hdl.Join(slices.Repeat([]hdl.UInt{beats.Data}, lanes))
	for i, read := range engine.reads {
		ram := hdl.NewRAM(m, numbered("segment", i), word, rows, style)
		if enable := beats.Valid.And(place.inSegment(i)); lanes == 1 {
			ram.Write(enable, place.row, word)
		} else {
			ram.WriteLanes(enable, place.row, word, cells.OneHot(place.column.Low(hdl.IndexBits(lanes)), lanes))
		}
		hdl.Drive(engine.readData[i], ram.Read(numbered("word", i), read.Valid, read.Data.Low(hdl.IndexBits(rows))))
	}
}
