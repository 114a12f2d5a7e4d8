package csr

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// commands turns the staged entry and a Command into a store, and gives Status.Loading.
func (c *Card) commands() (stores hdl.Flow[arch.Store], loading hdl.Bit) {
	m := c.child("commands", "table_commands", "Stages an entry and stores it in a table. It refuses a Command for "+
		"an entry that does not exist, or while the last is loading. Any Command clears the entry, which may be a key.")
	write := c.host.writes.Into(m, "write")
	issued := hdl.Let(m, "issued", write.Valid.And(write.Data.Address.Eq(offset("Command", abi.CommandOffset))))
	command := hdl.Parse[abi.Command](m, "command", write.Data.Value)
	table, index := command.Get("Table"), command.Get("Index")

	settle := hdl.Reg(m.Note("Covers the time that a block's loading flag takes to come here."), "settle", hdl.Zero(hdl.CountBits(settleCycles)))
	raised := hdl.In(m, "tables_loading", c.loading)
	loading = hdl.Let(m, "loading", raised.Or(settle.Q.Any()))
	accepted := hdl.Let(m, "accepted", issued.And(loading.Not(), hdl.Let(m, "exists", entryExists(c.p, table, index))))
	settle.When(accepted.Or(raised), settle.Q.Lit(settleCycles)).When(loading, settle.Q.Plus(-1))
	cells.Busy(m, loading)
	arch.Count(m, "bad_commands", issued.And(accepted.Not()).Or(hdl.In(m, "refused", c.host.refused)))

	store := arch.Store{
		Table: hdl.Capture(m, "table", accepted, table),
		Index: hdl.Capture(m, "index", accepted, index),
		Entry: stageEntry(m, write, hdl.Delay(m, "used", issued)),
	}
	return hdl.NewFlow(hdl.Delay(m, "store_valid", accepted), store).OutOf(m, "store"), hdl.Out(m, "loading", loading)
}

func entryExists(p arch.Params, table, index hdl.UInt) hdl.Bit {
	in := func(name string, t abi.Table, entries int) hdl.Bit {
		return table.Eq(hdl.Named("Table"+name, table.Width(), t)).And(arch.InRange(index, entries))
	}
	exists := in("Endpoint", abi.TableEndpoint, p.Endpoints).Or(in("Route", abi.TableRoute, p.Routes),
		in("Destination", abi.TableDestination, p.Destinations), in("Region", abi.TableRegion, p.Regions),
		table.Eq(hdl.Named("TableRaw", table.Width(), abi.TableRaw)).And(index.Is(0)))
	if p.TSS {
		exists = exists.Or(in("Domain", abi.TableDomain, p.Domains), in("Key", abi.TableKey, p.Keys))
	}
	return exists
}

// stageEntry is the bytes written at abi.EntryOffset since used last held.
func stageEntry(m *hdl.Module, write hdl.Flow[RegisterWrite], used hdl.Bit) hdl.UInt {
	words := make([]hdl.UInt, abi.EntryBytes/wordBytes)
	inside, word := locate(write.Data.Address, "Entry", abi.EntryOffset, len(words))
	staging := hdl.Let(m, "staging", write.Valid.And(inside))
	wipe := hdl.Let(m, "wipe", m.Resetting().Or(used))
	for i := range words {
		words[i] = hdl.DataReg(m, fmt.Sprint("entry_", i), write.Data.Value).
			When(wipe, hdl.Zero(wordBits)).When(staging.And(word.Is(i)), write.Data.Value).Q
	}
	return hdl.Join(words)
}
