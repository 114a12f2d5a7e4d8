package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A record is a few bytes read from host memory.
type record[M any] struct {
	Meta   M
	Failed hdl.Bit `doc:"The DMA failed, and the bytes hold anything."`
	Bytes  hdl.UInt
}

// readRecords has up to count fetches in flight, none longer than a row of RAM, and returns so many of
// the first bytes of each, in order.
func readRecords[M any](parent *hdl.Module, name string, engine link, count, bytes int, in hdl.Stream[arch.Fetch[M]]) hdl.Stream[record[M]] {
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
	return hdl.Carry(shown, record[M]{Meta: shown.Data.Meta, Failed: shown.Data.Failed, Bytes: hdl.Join(words)}).OutOf(m, "record")
}
