package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// recordBytes is the longest record: a row of the narrowest RAM.
const recordBytes = 64

func requireRecord(bytes int) {
	hdl.Require(bytes >= 1 && bytes <= recordBytes, "a record has 1 to %d bytes, not %d", recordBytes, bytes)
}

// Records has up to count fetches in flight, none longer than 64 bytes, and returns so many of the first
// bytes of each, in order. Bytes past a fetch's length hold anything. It takes a fetch every other cycle.
func Records[M any](c *Channel, name string, count, bytes int, in hdl.Stream[arch.Fetch[M]]) hdl.Stream[arch.Record[M]] {
	return readRecords(c.core, name, c.attachReader(c.port.reachOf(count)), count, bytes, in)
}

func readRecords[M any](parent *hdl.Module, name string, engine link, count, bytes int, in hdl.Stream[arch.Fetch[M]]) hdl.Stream[arch.Record[M]] {
	requireRecord(bytes)
	m := parent.Child(name, "dma_records", "Reads short records from host memory, each into a row of its own, and returns them in order.")
	engine, in = engine.into(m, "dma"), in.Into(m, "fetch")
	fetch := cells.Hold(m, "held", hdl.Carry(in, newTransfer(in.Data.Meta, in.Data.Length, in.Data.Address)))
	flights := newLedger(m, count, fetch, engine.statuses)
	flights.issue(m, engine, hdl.True, engine.address(flights.index, engine.rowBytes()))

	row := hdl.Reg(m, "oldest_row", hdl.ZeroOf(flights.index))
	row.When(flights.done.Fire(), row.Q.Plus(1))
	var words []hdl.UInt
	for i, ram := range engine.landingRAM(m, count, bytes) {
		words = append(words, ram.Read(numbered("word", i), flights.done.Fire(), row.Q))
	}
	shown := cells.Register(m, "shown", flights.done)
	return hdl.Carry(shown, arch.Record[M]{Meta: shown.Data.Meta, Failed: shown.Data.Failed, Bytes: hdl.Join(words).Low(8 * bytes)}).OutOf(m, "record")
}
