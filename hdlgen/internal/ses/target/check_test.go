package target_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

type (
	header = wire.StandardRequest
	fields = hdltest.Values
)

// The keys of the regions of furnish. Each region has 0x10000 bytes, at its key's last digit times 0x100000.
const (
	keyPlain      = 0xabcd_0000_1231
	keyReadOnly   = 0xabcd_0000_1232
	keyWriteOnly  = 0xabcd_0000_1233
	keyIdempotent = 1<<63 | 0xabcd_0000_1234
	keyOptimized  = 1<<62 | 0xabcd_0000_1235
	keyUseOnce    = 1<<63 | 0xabcd_0000_1236
	keyRestart    = 0xabcd_0000_1237
	keyUneven     = 0xabcd_0000_1238 // it starts 4 bytes later
)

// furnish opens endpoint 1 and the service 2, both of job 77, the regions of endpoint 1, and two reads.
func furnish(t *testing.T) *guard {
	g := newGuard(t)
	g.storeEndpoint(1, abi.Endpoint{Valid: true, JobID: 77, Domain: 2})
	g.storeEndpoint(2, abi.Endpoint{Valid: true, JobID: 77, Domain: 2, Service: true, Replayable: true})
	for _, key := range []uint64{keyPlain, keyReadOnly, keyWriteOnly, keyIdempotent, keyOptimized, keyUseOnce, keyRestart, keyUneven} {
		r := abi.Region{Valid: true, Endpoint: 1, Key: key % (1 << 48), Address: key % 16 << 20, Length: 0x10000,
			RemoteWrite: key != keyReadOnly, RemoteRead: key != keyWriteOnly, Idempotent: key&abi.KeyIdempotent != 0,
			Optimized: key == keyOptimized, UseOnce: key == keyUseOnce, Restart: key == keyRestart}
		if key == keyUneven {
			r.Address += 4
		}
		g.storeRegion(r)
	}
	g.expect(4, openRead{open: true, pdc: 3, first: 0xffff, firstID: 500, length: 2500, address: 0x9000})
	g.expect(5, openRead{open: true, pdc: 3, first: 9, address: 0xa000})
	g.settle()
	return g
}

// ask is a standard request with a 1,024-byte MTU. What h leaves out suits endpoint 1, and a message of one
// packet unless it has SOM or an offset. The extension and payload follow, and then as many zeros.
func ask(h header, zeros int, tail ...any) packet {
	return askIn(wire.NextStandardRequest, h, zeros, tail...)
}

func askIn(next wire.NextHdr, h header, zeros int, tail ...any) packet {
	if !h.SOM && h.MessageOffset == 0 {
		h.SOM, h.EOM = true, true
	}
	h.JobID, h.PIDOnFEP = cmp.Or(h.JobID, 77), cmp.Or(h.PIDOnFEP, 1)
	head := encode(inForm(next, h), encode(tail...))
	return packet{next: next, domain: 2, head: head, length: len(head) + zeros}
}

func (p packet) by(mode abi.Mode) packet { p.mode = mode; return p }
func (p packet) sealed() packet          { p.secure = true; return p }

func refused(code wire.ReturnCode) fields { return fields{"refused": true, "code": code} }

// A ruling is a packet, and its verdict. Flags, code, length, address and after are 0 unless it says otherwise.
type ruling struct {
	name string
	packet
	want fields
}

func (g *guard) expectRulings(rulings []ruling) {
	g.t.Helper()
	for _, r := range rulings {
		got := g.judge(r.packet)
		want := orZeros(r.want, fields{"refused": 0, "stray": 0, "code": 0, "length": 0, "address": 0, "after": 0, "use_once": 0,
			"action.writes": 0, "action.carries": 0, "action.posts": 0, "action.defers": 0, "action.reads": 0, "action.atomic": 0,
			"action.fetches": 0, "action.delivers": 0})
		if wrong := differences(got, want); len(wrong) > 0 {
			g.t.Errorf("%s: %v", r.name, wrong)
		}
	}
}

func TestStoresApplyToLaterPacketsOnly(t *testing.T) {
	g := furnish(t)
	write := ask(header{Opcode: wire.OpWrite, MatchBits: keyPlain}, 0)
	data := reply(wire.ResponseWithData{ReadRequestMessageID: 6}, 0)
	region, read := g.regions[1], g.reads[5]

	g.storeRegion(abi.Region{Key: keyPlain})
	if v := g.judge(write); v.Bool("refused") || v.Int("permit.edition") != 1 {
		t.Errorf("a write in the cycle of its region's end got %v", v)
	}
	g.expect(5, openRead{})
	if v := g.judge(data); v.Bool("stray") {
		t.Errorf("data in the cycle of its read's end got %v", v)
	}
	g.expectRulings([]ruling{{"a region that ended", write, refused(wire.RCBadMKey)}, {"a read that ended", data, fields{"stray": true}}})

	g.storeRegion(region)
	g.Step(1)
	if v := g.judge(write); v.Bool("refused") || v.Int("permit.edition") != 10 || v.Int("permit.region") != 1 {
		t.Errorf("a write a cycle after the tenth store got %v", v)
	}
	g.expect(5, read)
	g.Step(1)
	if v := g.judge(data); v.Bool("stray") {
		t.Errorf("data a cycle after its read opened got %v", v)
	}

	g.Reset()
	g.packets.Cycles, g.stores.Cycles, g.expected.Cycles = nil, nil, nil
	g.expectRulings([]ruling{{"an endpoint from before the reset", write, refused(wire.RCBadPID)}, {"a read from before it", data, fields{"stray": true}}})
	g.storeEndpoint(1, g.endpoints[1])
	g.settle()
	g.expectRulings([]ruling{{"a region from before it", write, refused(wire.RCBadMKey)}})
}

func TestVerdictsComeOnTimeAndHold(t *testing.T) {
	g := furnish(t)
	var held []int
	g.Each(func() { held = append(held, g.Get("verdict").Int("length")) })
	start := g.Cycle
	for n := range 3 {
		g.send(ask(header{Opcode: wire.OpSend, RequestLength: uint32(n + 1)}, n+1))
	}
	g.Step(20)
	if want := []int{start + 5, start + 9, start + 13}; !slices.Equal(g.verdicts.Cycles, want) {
		t.Errorf("verdicts came in cycles %v, not %v", g.verdicts.Cycles, want)
	}
	if got, want := held[target.Cycles:], []int{1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3}; !slices.Equal(got, want) {
		t.Errorf("the verdict's length was %v, not %v", got, want)
	}
}

func TestCheckElaboratesAtEverySize(t *testing.T) {
	for _, n := range []int{4, 256, 1 << 16} {
		p := arch.Default()
		p.Endpoints, p.Regions, p.WorkSlots, p.PDCs, p.Domains = min(n, 4096), n, n, n, min(n, 256)
		if _, err := hdl.Elaborate("bench", "top", "", func(top *hdl.Module) {
			stores, expected, packets := checkPorts(top, p)
			hdl.OutputFlow(top, "verdict", target.Check(top, p, stores, expected, packets))
			top.Taps()
		}); err != nil {
			t.Errorf("tables of %d: %v", n, err)
		}
	}
}
