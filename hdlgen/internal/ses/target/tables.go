package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// An endpointEntry is the part of an abi.Endpoint that guards it from peers.
type endpointEntry struct {
	Valid, Replayable, Service hdl.Bit
	Domain, JobID              hdl.UInt
}

// A regionEntry is an abi.Region, and the edition of its store.
type regionEntry struct {
	Valid, RemoteWrite, RemoteRead          hdl.Bit
	Idempotent, Optimized, UseOnce, Restart hdl.Bit
	Edition, Endpoint, Key, Length, Address hdl.UInt
}

// A readEntry is an [arch.Expectation] in its slot.
type readEntry struct {
	Open                                 hdl.Bit
	PDC, First, FirstID, Length, Address hdl.UInt
}

// findEndpoint is the endpoint that the low bits of the last pid_on_fep named.
func findEndpoint(m *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], pid hdl.Flow[hdl.UInt]) endpointEntry {
	at, e := arch.StoresTo[abi.Endpoint](m, "endpoint", stores, abi.TableEndpoint, p.Endpoints)
	return lookUp(m, "endpoint", p.Endpoints, at, pid, endpointEntry{
		Valid: e.Flag("Valid"), Replayable: e.Flag("Replayable"), Service: e.Flag("Service"),
		Domain: e.Get("Domain"), JobID: e.Get("JobID"),
	})
}

// findRegion is the region that the last index named.
func findRegion(m *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], index hdl.Flow[hdl.UInt]) regionEntry {
	at, e := arch.StoresTo[abi.Region](m, "region", stores, abi.TableRegion, p.Regions)
	return lookUp(m, "region", p.Regions, at, index, regionEntry{
		Valid: e.Flag("Valid"), RemoteWrite: e.Flag("RemoteWrite"), RemoteRead: e.Flag("RemoteRead"),
		Idempotent: e.Flag("Idempotent"), Optimized: e.Flag("Optimized"), UseOnce: e.Flag("UseOnce"), Restart: e.Flag("Restart"),
		Edition: arch.Edition(m, stores), Endpoint: e.Get("Endpoint"), Key: e.Get("Key"), Length: e.Get("Length"), Address: e.Get("Address"),
	})
}

// findRead is the read that the low bits of the last slot named.
func findRead(m *hdl.Module, p arch.Params, expected hdl.Flow[arch.Expectation], slot hdl.Flow[hdl.UInt]) readEntry {
	e := expected.Data
	return lookUp(m, "read", p.WorkSlots, hdl.NewFlow(expected.Valid, e.Slot), slot,
		readEntry{Open: e.Open, PDC: e.PDC, First: e.First, FirstID: e.FirstID, Length: e.Length, Address: e.Address})
}

// lookUp is a table that packets only read, and that reset clears. An entry comes a cycle after its index, and holds.
func lookUp[E any](m *hdl.Module, name string, depth int, store, read hdl.Flow[hdl.UInt], entry E) E {
	sweep := cells.Sweep(m, name+"_sweep", depth)
	ram := hdl.NewRAM(m, name+"s", entry, depth, cells.StyleFor(depth))
	ram.Write(sweep.Valid.Or(store.Valid), hdl.Mux(sweep.Valid, sweep.Data, store.Data), hdl.Only(sweep.Valid.Not(), entry))
	return ram.Read(name, read.Valid, read.Data.Resize(hdl.IndexBits(depth)))
}
