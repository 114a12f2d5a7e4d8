package target_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A dice makes tables, and packets that suit them or nearly do.
type dice struct{ *rand.Rand }

func pick[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// size is a length of up to so many bits, most often small or near a multiple of an MTU.
func (d dice) size(bits int) uint64 {
	return pick(d, d.Uint64N(40), d.Uint64N(3000), d.Uint64N(20)<<10+d.Uint64N(3)-1, d.Uint64N(40000), d.Uint64()>>(64-bits), 1<<bits-1) % (1 << bits)
}

// area is the start of one of 64 areas of memory that no region or read can cross.
func (d dice) area(n uint64) uint64 { return n<<58 | d.Uint64()>>8&^pick[uint64](d, 7, 7, 3, 0) }

func (d dice) endpoint() abi.Endpoint {
	return abi.Endpoint{Valid: !d.oneIn(12), JobID: d.Uint32() >> 8, Domain: pick[uint8](d, 0, 1, 2, 3, 0, 1, 2, 3, 4), Replayable: !d.oneIn(3), Service: d.oneIn(3)}
}

func (d dice) region(i uint64) abi.Region {
	return abi.Region{Valid: !d.oneIn(12), Key: d.Uint64()>>16/tableRegions*tableRegions + i, Address: d.area(i), Length: d.size(48),
		Endpoint: uint16(d.IntN(tableEndpoints)), RemoteWrite: !d.oneIn(6), RemoteRead: !d.oneIn(6), Idempotent: d.oneIn(2),
		Optimized: d.oneIn(2), UseOnce: d.oneIn(5), Restart: d.oneIn(6)}
}

func (d dice) read(slot int) openRead {
	return openRead{open: !d.oneIn(6), pdc: d.IntN(4), first: uint16(d.Uint32()), firstID: uint16(d.Uint32()),
		length: uint32(d.size(32)), address: d.area(uint64(63 - slot))}
}

// part picks a packet of a message: the first, the last, any, or seldom one too many.
func (d dice) part(total, mtu uint64) (offset, bytes uint64) {
	last := (max(total, 1) - 1) / mtu
	offset = mtu * pick(d, 0, 0, 0, last, last, d.Uint64N(last+1), d.Uint64N(last+2))
	return offset, min(mtu, total-min(offset, total))
}

func (d dice) readData(t *tables) packet {
	slot, setting := d.IntN(tableSlots), d.IntN(4)
	r, mtu := t.reads[slot], uint64(abi.MinMTU)<<setting
	offset, bytes := d.part(uint64(r.length), mtu)
	return packet{next: wire.NextResponseWithData, mode: pick(d, abi.ModeRUD, abi.ModeROD, abi.ModeRUDI), mtu: setting, pdc: r.pdc,
		id: r.firstID + uint16(offset/mtu), length: 20 + int(bytes),
		head: encode(&wire.ResponseWithData{Opcode: wire.OpResponseWithData, ReturnCode: pick(d, wire.RCOK, wire.RCOK, wire.RCNull, wire.RCBadMKey),
			ReadRequestMessageID: uint16(slot + 1), PayloadLength: uint16(bytes), ModifiedLength: r.length, MessageOffset: uint32(offset)})}
}

func (d dice) request(t *tables) packet {
	r := t.regions[d.IntN(tableRegions)]
	e := t.endpoints[r.Endpoint]
	p := packet{next: wire.NextStandardRequest, mode: pick(d, abi.ModeRUD, abi.ModeROD), mtu: d.IntN(4), secure: d.oneIn(2), domain: int(e.Domain % 4)}
	mtu, total := uint64(abi.MinMTU)<<p.mtu, min(d.size(32), r.Length+pick[uint64](d, 0, 0, 0, 1))
	h := wire.StandardRequest{Opcode: wire.Opcode(d.IntN(pick(d, 5, 16))), Rel: d.oneIn(2), HD: d.oneIn(6), MessageID: uint16(d.Uint32()),
		JobID: e.JobID, PIDOnFEP: r.Endpoint, Initiator: d.Uint32(), MatchBits: wireKey(r), HeaderData: d.Uint64()}
	if r.Restart && !d.oneIn(4) {
		h.Opcode = pick(d, wire.OpDeferrableSend, wire.OpDeferrableTSend)
	}
	offset, bytes := d.part(total, mtu)
	span, extension := total, []byte(nil)
	switch h.Opcode {
	case wire.OpWrite, wire.OpRead:
		p.mode = pick(d, p.mode, p.mode, abi.ModeRUDI)
	case wire.OpDatagramSend:
		p.mode = abi.ModeUUD
	case wire.OpAtomic, wire.OpFetchingAtomic, wire.OpTSendAtomic, wire.OpTSendFetchAtomic:
		x := wire.AtomicExtension{AtomicOpcode: wire.AtomicOpcode(pick(d, d.IntN(15), 0x0b, 0x0d, 2)), AtomicDatatype: wire.AtomicDatatype(4 + d.IntN(pick(d, 4, 4, 8)))}
		span, extension = 4<<(x.AtomicDatatype/2%2), encode(&x)
		offset, total, bytes = 0, span, span
		switch x.AtomicOpcode {
		case wire.AtomicCSwap:
			total, bytes = 32, 32
		case wire.AtomicRead:
			total, bytes = pick(d, span, span, 0), pick(d, span, 0)
		default:
		}
	case wire.OpRendezvousSend, wire.OpRendezvousTSend:
		extension = encode(&wire.RendezvousExtension{EagerLength: uint32(total)})
	default:
	}
	h.SOM, h.EOM, h.RequestLength = offset == 0, offset+bytes >= total, uint32(total)
	h.MessageOffset, h.PayloadLength = uint32(offset), uint16(bytes)
	room := r.Length - min(span, r.Length)
	h.BufferOffset = pick(d, 0, room, room&^7, d.Uint64N(room+1)&^3, d.Uint64N(room+1)&^7, room+1, -span, 1<<48-span)
	switch h.Opcode {
	case wire.OpRead:
		bytes = 0
	case wire.OpDeferrableSend, wire.OpDeferrableTSend:
		h.BufferOffset = d.Uint64()<<32 | pick(d, 0, r.Key%(1<<32))
	case wire.OpRendezvousSend, wire.OpRendezvousTSend:
		h.RequestLength = d.Uint32()
	default:
	}
	if h.RequestLength < 1<<14 && (h.SOM && h.EOM || d.oneIn(20)) {
		p.next = pick(d, wire.NextStandardRequest, wire.NextMediumRequest, wire.NextSmallRequest)
	}
	if h.Opcode >= wire.OpWrite && h.Opcode <= wire.OpFetchingAtomic && (p.next == wire.NextSmallRequest || r.Optimized && d.oneIn(2)) || d.oneIn(30) {
		h.ResourceIndex = uint16(r.Key % 4096)
	}
	p.head = encode(inForm(p.next, h), extension)
	p.length = len(p.head) + int(bytes)
	for range 32 {
		p.head = append(p.head, byte(d.Uint32()))
	}
	return p
}

// mutate changes one thing in a packet, but leaves it as long as its header.
func (d dice) mutate(p packet) packet {
	p.head = slices.Clone(p.head)
	switch d.IntN(12) {
	case 0:
		p.mode, p.mtu = abi.Mode(d.IntN(4)), pick(d, p.mtu, d.IntN(4))
	case 1:
		p.domain, p.pdc, p.id = d.IntN(4), pick(d, p.pdc, d.IntN(4)), p.id^1<<d.IntN(16)
	case 2:
		p.length = pick(d, p.length-1, p.length+1, 0, 20+d.IntN(64), int(d.size(14)))
	case 3:
		p.next = pick[wire.NextHdr](d, 1, 2, 3, 5, 6)
	case 4:
		p.head[d.IntN(2)] ^= 1 << d.IntN(8)
	default:
		p.head[d.IntN(min(len(p.head), 48))] ^= 1 << d.IntN(8)
	}
	p.length = min(max(p.length, map[wire.NextHdr]int{1: 20, 2: 32, 3: 44, 5: 20, 6: 12}[p.next]), 1<<14-1)
	return p
}

func within(v hdltest.Values, address, length uint64) bool {
	start := v.Uint("address") - address
	return start <= length && v.Uint("length") <= length-start
}

// trespass says how a verdict reaches memory that it must not. It does not rely on the model.
func (t *tables) trespass(p packet, v hdltest.Values) string {
	writes, carries := v.Bool("action.writes"), v.Bool("action.carries")
	changes, reveals := writes || v.Bool("action.atomic"), v.Bool("action.reads") || v.Bool("action.fetches")
	switch {
	case (writes || carries) && v.Int("skip")+v.Int("length") != p.length:
		return "it takes other bytes than the payload"
	case v.Int("length") > abi.MinMTU<<p.mtu+24*v.Int("action.carries"):
		return "it is longer than a packet"
	case !changes && !reveals:
		return ""
	case v.Bool("action.delivers"):
		if !slices.ContainsFunc(t.reads[:], func(r openRead) bool { return r.open && r.pdc == p.pdc && within(v, r.address, uint64(r.length)) }) {
			return "it is outside every open read of its PDC"
		}
		return ""
	}
	switch r := t.regions[v.Int("permit.region")]; {
	case !r.Valid || !within(v, r.Address, r.Length) || int(r.Endpoint) != v.Int("endpoint"):
		return "it is outside its region"
	case changes && !r.RemoteWrite && !r.Restart, reveals && (!r.RemoteRead || r.Restart):
		return "its region lacks the right"
	}
	return ""
}

// outcome names what a verdict says, for seeing that every kind occurs.
func outcome(v hdltest.Values) string {
	if v.Bool("refused") {
		return wire.ReturnCode(v.Int("code")).String()
	}
	if v.Bool("stray") {
		return "stray"
	}
	name := "does"
	for _, action := range []string{"writes", "carries", "defers", "posts", "reads", "atomic", "fetches", "delivers"} {
		if v.Bool("action." + action) {
			name += " " + action
		}
	}
	return name
}

func TestNoVerdictReachesOutsideItsMemory(t *testing.T) {
	g := newGuard(t)
	d, seen := dice{g.Rand}, map[string]int{}
	for round := range 400 {
		for i := range tableRegions {
			if round == 0 || d.oneIn(4) {
				g.storeRegion(d.region(uint64(i)))
				g.storeEndpoint(i%tableEndpoints, d.endpoint())
				g.expect(i%tableSlots, d.read(i%tableSlots))
			}
		}
		g.settle()
		packets := make([]packet, 100)
		for i := range packets {
			packets[i] = pick(d, d.request, d.request, d.request, d.request, d.readData)(&g.tables)
			for range pick(d, 0, 0, 1, 1, 2) {
				packets[i] = d.mutate(packets[i])
			}
			g.send(packets[i])
		}
		g.packets.Idle, g.verdicts.Items, g.plain.Items = pick(d, 0, 0.3), nil, nil
		for i, v := range g.verdicts.Await(len(packets), 20*len(packets)) {
			p := packets[i]
			describe := func() string { return fmt.Sprintf("round %d: %+v\n%x", round, p, p.head) }
			if how := g.trespass(p, v); how != "" {
				t.Fatalf("%s\nis accepted, but %s: %v", describe(), how, v)
			}
			for atomics, v := range map[bool]hdltest.Values{true: v, false: g.plain.Items[i]} {
				if wrong := differences(v, orZeros(g.verdict(p, atomics), v)); len(wrong) > 0 {
					t.Fatalf("%s\nwith atomics %v: %v", describe(), atomics, wrong)
				}
			}
			seen[outcome(v)]++
		}
	}
	// 14 return codes, 11 sets of actions, and strays.
	if len(seen) != 26 {
		t.Errorf("%d kinds of verdict occurred, not 26", len(seen))
	}
	t.Log(seen)
}
