package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// watchCycles is longer than the core takes to show the window of another destination.
const watchCycles = 8

// watch serves Watch and Watched, and gives the index of the destination whose window the host wants.
func (c *Card) watch() (index, answer hdl.UInt) {
	m := c.child("watch", "watch_registers", "Shows the host the window of the destination that it names.")
	write, read := c.host.writes.Into(m, "write"), c.host.reads.Into(m, "read")
	named := hdl.Let(m, "named", write.Valid.And(write.Data.Address.Eq(offset("Watch", abi.WatchOffset))))
	wanted := hdl.Parse[abi.Watch](m, "watch", write.Data.Value).Get("Destination")
	destination := hdl.Reg(m, "destination", hdl.Zero(wanted.Width())).When(named, wanted)

	settle := hdl.Reg(m.Note("Covers the time that the new window takes to come here."), "settle", hdl.Zero(hdl.CountBits(watchCycles)))
	stale := hdl.Let(m, "stale", settle.Q.Any())
	settle.When(named, settle.Q.Lit(watchCycles)).When(stale, settle.Q.Plus(-1))
	cells.Busy(m, stale)

	watched := hdl.Compose[abi.Watched](m, "watched", hdl.Fields{"Window": hdl.In(m, "window", c.window), "Stale": stale})
	return hdl.Out(m, "destination", destination.Q), answerRead(m, read, wordAt(read.Data, "Watched", abi.WatchedOffset, []hdl.UInt{watched}))
}
