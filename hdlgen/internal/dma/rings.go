package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// The sizes of the rings' pipeline.
const (
	counterBits  = 16  // of ring and completion counters, and of slot numbers
	entryBytes   = 2   // a ring entry
	batchEntries = 8   // the most that an endpoint fetches in one turn
	batchReads   = 32  // in flight
	slotReads    = 128 // in flight: a slot every four cycles for two microseconds
)

// A Doorbell says how many ring entries an endpoint has written. At most one comes in two cycles.
type Doorbell struct {
	Endpoint hdl.UInt `doc:"In range."`
	Posted   hdl.UInt `doc:"Modulo 65,536."`
	Pushed   hdl.Bit  `doc:"The last entry names this slot, which has just been pushed."`
	Slot     hdl.UInt
}

// DoorbellShape is the shape of a Doorbell.
func DoorbellShape(p arch.Params) Doorbell {
	return Doorbell{Endpoint: arch.Index(p.Endpoints), Posted: hdl.Bits(counterBits), Slot: hdl.Bits(counterBits - 1)}
}

// RingInputs are what [Rings] takes from the rest of the core.
type RingInputs struct {
	Settings    arch.Settings
	Stores      hdl.Flow[arch.Store]
	Doorbells   hdl.Flow[Doorbell]
	Completions hdl.Stream[arch.Completion]

	// Only if the core takes pushed work.
	Pushes  hdl.Flow[PushWord]
	Pockets hdl.UInt // a bit for each that is in use
}

// Rings turns doorbells into well-formed work, and writes completions, its own for work that is not
// well formed among them. It is two readers and a writer.
func Rings(c *Channel, in RingInputs) (hdl.Stream[arch.Work], arch.Pushed) {
	m := c.core.Child("rings", "rings", "The endpoints' queues in host memory. A doorbell leads to reads of ring entries, "+
		"each entry to a read of the work slot that it names, and each slot to work or an error. Every slot that is read "+
		"stays in use until its one completion. A push takes the same steps without the reads, as far as it passes no earlier work of its endpoint.")
	slotEngine := c.attachReader(c.port.reachOf(slotReads)).into(m, "slot_dma")
	ringEngine := c.attachReader(c.port.reachOf(batchReads)).into(m, "ring_dma")
	completionEngine := c.attachWriter(c.port.reachOf(completionWrites), hdl.SizeOf[abi.Completion]()).into(m, "completion_dma")
	r := rings{m: m, p: c.p, enable: hdl.In(m, "enable", in.Settings.Enable), stores: in.Stores.Into(m, "store")}
	doorbells := in.Doorbells.Into(m, "doorbell")
	if c.p.Push {
		r.fate = r.pushFateWires()
		r.push = r.takePushes(in.Pushes.Into(m, "push"), doorbells, hdl.In(m, "pockets", in.Pockets), r.fate)
	} else {
		arch.Count(m, "work_pushed", hdl.False)
	}

	batchRead, slotRead := hdl.Wire(m, "batch_read", hdl.Bit{}), hdl.Wire(m, "slot_read", hdl.Bit{})
	batches := r.answerDoorbells(doorbells, batchRead)
	entries := readRecords(m, "entry_reader", ringEngine, batchReads, batchEntries*entryBytes, batches)
	released := hdl.FlowWire(m, "released", arch.Index(c.p.WorkSlots))
	claims := r.claimSlots(entries, released, slotRead)
	slots := readRecords(m, "slot_reader", slotEngine, slotReads, usedBytes[abi.Work](), claims)
	hdl.Drive(batchRead, entries.Fire())
	hdl.Drive(slotRead, slots.Fire())
	var pushed arch.Pushed
	if c.p.Push {
		slots, pushed = cells.Priority(m, "next_slot", r.push.slots, slots), r.push.data
		pushed.Released = released
		pushed = pushed.OutOf(m)
	}
	work, refusals := r.checkWork(slots)
	released.Drive(r.writeCompletions(completionEngine, in.Completions.Into(m, "completion"), refusals))

	arch.Passes(m, "doorbell", doorbells.Valid)
	arch.Stalls(m, "ring", arch.Waits(batches))
	arch.Stalls(m, "descriptor", arch.Waits(claims))
	arch.Passes(m, "descriptor", work.Valid)
	return work.OutOf(m, "work"), pushed
}

// usedBytes is the length of the record T without the reserved bytes at its end.
func usedBytes[T any]() int {
	bits := 0
	for _, f := range layout.Of[T]().Fields {
		bits = max(bits, f.Bit+f.Width)
	}
	return (bits + 7) / 8
}

// rings is what the steps of [Rings] share. Each step is a child of m.
type rings struct {
	m      *hdl.Module
	p      arch.Params
	enable hdl.Bit
	stores hdl.Flow[arch.Store]

	// Only if the core takes pushed work.
	push push
	fate pushFate
}

// endpointStores is the host's stores to the table of endpoints, inside one step.
type endpointStores struct {
	m       *hdl.Module
	p       arch.Params
	indices hdl.Flow[hdl.UInt]
	entry   hdl.Record
}

func (r rings) endpointStores(m *hdl.Module) endpointStores {
	indices, entry := arch.StoresTo[abi.Endpoint](m, "stored", r.stores.Into(m, "store"), abi.TableEndpoint, r.p.Endpoints)
	return endpointStores{m, r.p, indices, entry}
}

// base is an address of the entry without its low bits, which the host must leave zero.
func (s endpointStores) base(field string, alignment int) hdl.UInt {
	return s.entry.Get(field).From(hdl.IndexBits(alignment))
}

// offsetFrom is the address of an item in the array at a base.
func offsetFrom(base, index hdl.UInt, itemBytes int) hdl.UInt {
	itemBits := hdl.IndexBits(itemBytes)
	first := base.AppendZeros(hostAddressBits - itemBits - base.Width())
	return first.Add(index.Extend(first.Width())).AppendZeros(itemBits)
}

// An endpoint is the part of an abi.Endpoint that one step needs.
type endpoint[T any] struct {
	Valid hdl.Bit
	Entry T
}

// lookUp keeps a step's own copy of some fields of each endpoint, and reads it in one cycle.
func lookUp[T any](s endpointStores, fields T, request hdl.Flow[hdl.UInt]) endpoint[T] {
	sweep := cells.Sweep(s.m, "sweep", s.p.Endpoints)
	stored := endpoint[T]{Entry: fields,
		Valid: s.entry.Flag("Valid").And(arch.InRange(s.entry.Get("Domain"), s.p.Domains), sweep.Valid.Not())}
	ram := hdl.NewRAM(s.m, "endpoints", stored, s.p.Endpoints, cells.StyleFor(s.p.Endpoints))
	ram.Write(sweep.Valid.Or(s.indices.Valid), hdl.Mux(sweep.Valid, sweep.Data, s.indices.Data), stored)
	return ram.Read("endpoint", request.Valid, request.Data)
}
