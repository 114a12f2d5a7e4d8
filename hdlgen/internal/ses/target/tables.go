package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// targetEndpoint is the part of an abi.Endpoint that guards it from peers.
type targetEndpoint struct {
	Valid         hdl.Bit
	Domain, JobID hdl.UInt
}

// targetRegion is an abi.Region.
type targetRegion struct {
	Valid, RemoteWrite             hdl.Bit
	Endpoint, Key, Length, Address hdl.UInt
}

// targetEndpoints is the endpoint that the low bits of a pid_on_fep named a cycle ago.
func targetEndpoints(m *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], pid hdl.Flow[hdl.UInt]) targetEndpoint {
	at, e := arch.StoresTo[abi.Endpoint](m, "endpoint", stores, abi.TableEndpoint, p.Endpoints)
	entry := targetEndpoint{Valid: e.Flag("Valid"), Domain: e.Get("Domain"), JobID: e.Get("JobID")}
	return targetTable(m, "endpoint", p.Endpoints, at, entry, pid)
}

// targetRegions is the region that the low bits of a key named a cycle ago.
func targetRegions(m *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], key hdl.Flow[hdl.UInt]) targetRegion {
	at, e := arch.StoresTo[abi.Region](m, "region", stores, abi.TableRegion, p.Regions)
	entry := targetRegion{Valid: e.Flag("Valid"), RemoteWrite: e.Flag("RemoteWrite"), Endpoint: e.Get("Endpoint"),
		Key: e.Get("Key"), Length: e.Get("Length"), Address: e.Get("Address")}
	return targetTable(m, "region", p.Regions, at, entry, key)
}

// targetTable is a table that only the host writes, and that reset clears.
func targetTable[E any](m *hdl.Module, name string, depth int, store hdl.Flow[hdl.UInt], entry E, read hdl.Flow[hdl.UInt]) E {
	sweep := cells.Sweep(m, name+"_sweep", depth)
	ram := hdl.NewRAM(m, name+"s", entry, depth, cells.StyleFor(depth))
	ram.Write(sweep.Valid.Or(store.Valid), hdl.Mux(sweep.Valid, sweep.Data, store.Data), hdl.Mux(sweep.Valid, hdl.ZeroOf(entry), entry))
	return ram.Read(name, read.Valid, read.Data.Resize(hdl.IndexBits(depth)))
}
