package torture

import (
	"encoding/binary"
	"math/bits"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/sim"
)

const (
	rogueJob    = 99
	rogueDepth  = 256
	rogueRoutes = 16 // each mode to another rogue, to itself, to an endpoint of another job, and to nobody
	regionBytes = 16 << 10
	eventsLog2  = 6
	unitsLog2   = 8
)

// A rogue is an endpoint made through the bare Bus, in the last entries of the tables, where the driver has not come.
type rogue struct {
	*bench
	*sim.Node
	other *sim.Node

	// The block holds the rest, between guards. The memory around it is not mapped.
	block, ring, slots, completions, events, payloads, region, buffer []byte

	endpoint, firstRoute uint16
	key                  uint64
	posted, polled       uint16
	outcomes             tally
}

func (b *bench) newRogue(node, other int) *rogue {
	const blockBytes, margin = 40 * driver.PageSize, 2 * regionBytes
	r := &rogue{bench: b, Node: b.Nodes[node], other: b.Nodes[other], outcomes: tally{}}
	info := r.Info()
	r.endpoint, r.firstRoute, r.key = uint16(info.Endpoints-1), uint16(info.Routes-rogueRoutes), 0x5eed<<16|uint64(info.Regions-1)
	r.block = b.pages(blockBytes + 2*margin)[margin:][:blockBytes]
	rest := r.block
	carve := func(n int) (part []byte) {
		part, rest = rest[abi.SlotBytes:][:n], rest[abi.SlotBytes+(n+abi.SlotBytes-1)&-abi.SlotBytes:]
		return part
	}
	r.ring, r.slots, r.completions = carve(2*rogueDepth), carve(abi.SlotBytes*rogueDepth), carve(16*rogueDepth)
	r.events, r.payloads = carve(abi.EventBytes<<eventsLog2), carve(abi.PayloadUnit<<unitsLog2+abi.PayloadSpareBytes)
	r.region, r.buffer = carve(regionBytes), rest[abi.SlotBytes:]
	clear(r.completions)
	_, err := r.Bus.Map(addressOf(r.block), blockBytes, driver.DeviceRead|driver.DeviceWrite)
	b.must(err)
	r.command(abi.Command{Table: abi.TableEndpoint, Index: r.endpoint}, abi.Endpoint{
		Ring: addressOf(r.ring), Slots: addressOf(r.slots), Completions: addressOf(r.completions), JobID: rogueJob,
		FirstSlot: uint16(info.WorkSlots - rogueDepth), DepthLog2: uint8(bits.TrailingZeros(rogueDepth)), Valid: true, Replayable: true,
		EventsLog2: eventsLog2, UnitsLog2: unitsLog2, Events: addressOf(r.events), Payloads: addressOf(r.payloads),
	})
	r.command(abi.Command{Table: abi.TableRegion, Index: uint16(info.Regions - 1)}, abi.Region{
		Address: addressOf(r.region), Length: regionBytes, Key: r.key, Endpoint: r.endpoint,
		Valid: true, RemoteWrite: true, RemoteRead: true, Idempotent: true, Optimized: true,
	})
	r.command(abi.Command{Table: abi.TableDestination, Index: uint16(info.Destinations - 1)}, abi.Destination{Window: 1 << 18})
	r.storeRoutes()
	return r
}

func (r *rogue) page() uint32 { return abi.DoorbellsOffset + abi.DoorbellPageBytes*uint32(r.endpoint) }

// storeRoutes also cancels their work.
func (r *rogue) storeRoutes() {
	for i := range uint16(rogueRoutes) {
		route := abi.Route{MAC: r.other.MAC, PID: r.endpoint, Endpoint: r.endpoint, Destination: uint16(r.Info().Destinations - 1), Valid: true, Mode: abi.Mode(i % 4)}
		copy(route.IP[:], r.other.IP.AsSlice())
		switch i / 4 {
		case 1:
			route.MAC = r.MAC
			copy(route.IP[:], r.IP.AsSlice())
		case 2:
			route.PID = 0
		case 3:
			route.MAC[5], route.IP[3] = 0xfe, 0xfe // the simulated switch has no such port
		}
		r.command(abi.Command{Table: abi.TableRoute, Index: r.firstRoute + i}, route)
	}
}

// command stages an entry, if there is one, and waits until the command has taken effect.
func (r *rogue) command(c abi.Command, entry any) {
	if entry != nil {
		r.write(abi.EntryOffset, entry)
	}
	r.write(abi.CommandOffset, c)
	for deadline := r.Sim.Now() + 1000*us; ; {
		var status abi.Status
		r.must(layout.Decode(binary.LittleEndian.AppendUint32(nil, r.Bus.Read32(abi.StatusOffset)), &status))
		if status.Ready && !status.Loading {
			return
		}
		if r.must(r.Sim.Err()); r.Sim.Now() > deadline {
			r.fail("%+v does not take effect: %+v", c, status)
		}
	}
}

func (r *rogue) write(offset uint32, record any) {
	b := make([]byte, layout.OfValue(record).Bytes)
	r.must(layout.Encode(b, record))
	for i := 0; i < len(b); i += 4 {
		r.Bus.Write32(offset+uint32(i), binary.LittleEndian.Uint32(b[i:]))
	}
}

// push copies a slot to the window of the last ring entry, and rings. The words go in any order, and now and then one
// is missing, comes twice or follows junk. None of that may make the card run anything but what the slot holds.
func (r *rogue) push(entry uint16) {
	slot, window := r.slots[entry%rogueDepth*abi.SlotBytes:][:abi.SlotBytes], r.page()+abi.PushOffset+uint32(r.posted%abi.PushWindows)*abi.SlotBytes
	missing := pick(r.bench, -1, -1, -1, r.IntN(abi.SlotBytes/4))
	r.Bus.Write32(window^abi.SlotBytes, r.Uint32()) // ends whatever junk has gathered in this window
	for _, i := range r.Perm(abi.SlotBytes / 4) {
		word := binary.LittleEndian.Uint32(slot[4*i:])
		if i == 0 {
			word = word&^0xf000 | abi.PushWords<<12
		}
		switch r.IntN(200) {
		case 0:
			r.Bus.Write32(r.page()-abi.DoorbellPageBytes*r.Uint32N(2)+abi.PushOffset+4*r.Uint32N(abi.SlotBytes/4)+(window+abi.SlotBytes)%abi.PushOffset, r.Uint32())
		case 1:
			r.Bus.Write32(window+4*uint32(i), r.Uint32())
			missing = -1
		}
		if i != missing {
			r.Bus.Write32(window+4*uint32(i), word)
		}
	}
	r.write(r.page(), abi.Doorbell{Posted: r.posted, Pushed: true, Slot: min(entry, 1<<15-1)})
}

func (r *rogue) poll() (c abi.Completion, ok bool) {
	c.Get(r.completions[16*(r.polled%rogueDepth):])
	if ok = c.Phase == (r.polled/rogueDepth%2 == 0); ok {
		r.polled++
	}
	return c, ok
}

func (r *rogue) close() {
	for i := range uint16(rogueRoutes) {
		r.command(abi.Command{Table: abi.TableRoute, Index: r.firstRoute + i}, nil)
	}
	r.command(abi.Command{Table: abi.TableRegion, Index: uint16(r.Info().Regions - 1)}, nil)
	r.command(abi.Command{Table: abi.TableEndpoint, Index: r.endpoint}, nil)
	r.must(r.Bus.Unmap(addressOf(r.block), len(r.block)))
}
