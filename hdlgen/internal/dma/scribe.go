package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Scribe writes notes of up to 64 bytes to host memory, in order, and has up to count in flight. It takes
// one every other cycle. The result follows in that order, after each write's status.
func Scribe[M any](c *Channel, name string, count int, in hdl.Stream[arch.Note[M]]) hdl.Stream[arch.Placed[M]] {
	hdl.Require(in.Data.Bytes.Width()%8 == 0, "a note of %d bits is not whole bytes", in.Data.Bytes.Width())
	return writeNotes(c.core, name, c.attachWriter(c.port.reachOf(count), in.Data.Bytes.Width()/8), count, in)
}

func writeNotes[M any](parent *hdl.Module, name string, engine link, count int, in hdl.Stream[arch.Note[M]]) hdl.Stream[arch.Placed[M]] {
	requireRecord(in.Data.Bytes.Width() / 8)
	m := parent.Child(name, "dma_scribe", "Puts each short record at the start of a row of RAM, and has the engine copy it to host memory.")
	engine = engine.into(m, "dma")
	held := cells.Hold(m, "held", in.Into(m, "note"))
	note := held.Data
	flights := newLedger(m, count, hdl.Carry(held, transfer[M]{Meta: note.Meta, Empty: hdl.False, Length: note.Length, HostAddress: note.Address}), engine.statuses)
	flights.issue(m, engine, hdl.True, engine.address(flights.index, engine.rowBytes()))

	for i, read := range engine.reads {
		part := note.Bytes.Field(8*i*engine.segmentBytes, engine.readData[i].Width())
		ram := hdl.NewRAM(m, numbered("segment", i), part, count, cells.StyleFor(count))
		ram.Write(flights.issued, flights.index, part)
		hdl.Drive(engine.readData[i], ram.Read(numbered("word", i), read.Valid, read.Data.Low(flights.index.Width())))
	}
	return hdl.Carry(flights.done, arch.Placed[M](flights.done.Data)).OutOf(m, "done")
}
