package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// watchCycles is longer than the core takes to show another destination or domain.
const watchCycles = 8

// Watch is abi.Watch, straight from its register. Its numbers may be out of range.
type Watch struct {
	Destination, Domain hdl.UInt
}

// Watched is what the core shows of them.
type Watched struct {
	Window  hdl.UInt `doc:"Of the destination."`
	KeyLeft hdl.UInt `doc:"The packets that the domain may still seal."`
}

// watch serves Watch, Watched and KeyUse.
func (c *Card) watch() (watch Watch, answer hdl.UInt) {
	m := c.child("watch", "watch_registers", "Shows the host the window of the destination that it names, and what is left of a domain's key.")
	write, read := c.host.writes.Into(m, "write"), c.host.reads.Into(m, "read")
	named := hdl.Let(m, "named", write.Valid.And(write.Data.Address.Eq(offset("Watch", abi.WatchOffset))))
	fields := hdl.Parse[abi.Watch](m, "wanted", write.Data.Value)
	wanted := Watch{Destination: fields.Get("Destination"), Domain: fields.Get("Domain")}
	watch = hdl.Reg(m, "watch", hdl.ZeroOf(wanted)).When(named, wanted).Q

	settle := hdl.Reg(m.Note("Covers the time that the new values take to come here."), "settle", hdl.Zero(hdl.CountBits(watchCycles)))
	stale := hdl.Let(m, "stale", settle.Q.Any())
	settle.When(named, settle.Q.Lit(watchCycles)).When(stale, settle.Q.Plus(-1))
	cells.Busy(m, stale)

	shown := hdl.In(m, "shown", c.watched)
	watched := hdl.Compose[abi.Watched](m, "watched", hdl.Fields{"Window": shown.Window, "Stale": stale})
	use := hdl.Compose[abi.KeyUse](m, "key_use", hdl.Fields{"Left": shown.KeyLeft})
	return hdl.Out(m, "watch", watch), answerRead(m, read, wordAt(read.Data, "Watched", abi.WatchedOffset, []hdl.UInt{watched}).
		Or(wordAt(read.Data, "KeyUse", abi.KeyUseOffset, []hdl.UInt{use})))
}
