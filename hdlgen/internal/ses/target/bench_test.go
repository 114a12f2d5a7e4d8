package target_test

import (
	"maps"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

const (
	tableEndpoints = 8
	tableRegions   = 16
	tableSlots     = 8
)

// A guard is two checkers with the same inputs, one without atomics, and a copy of what their tables hold.
type guard struct {
	*hdltest.Bench
	tables
	t                         *testing.T
	stores, expected, packets *hdltest.Source
	verdicts, plain           *hdltest.Sink
}

func checkPorts(top *hdl.Module, p arch.Params) (hdl.Flow[arch.Store], hdl.Flow[arch.Expectation], hdl.Flow[target.Packet]) {
	return hdl.InputFlow(top, "store", arch.StoreShape()), hdl.InputFlow(top, "expected", p.ExpectationShape()),
		hdl.InputFlow(top, "packet", target.PacketShape(p))
}

func newGuard(t *testing.T) *guard {
	t.Helper()
	b := hdltest.New(t, func(top *hdl.Module) {
		p := arch.Default()
		p.Endpoints, p.Regions, p.WorkSlots, p.PDCs, p.Domains = tableEndpoints, tableRegions, tableSlots, 4, 4
		stores, expected, packets := checkPorts(top, p)
		hdl.OutputFlow(top, "verdict", target.Check(top, p, stores, expected, packets))
		p.Atomics = false
		m := top.Child("other", "other", "")
		verdict := target.Check(m, p, stores.Into(m, "store"), expected.Into(m, "expected"), packets.Into(m, "packet"))
		hdl.OutputFlow(top, "plain", verdict.OutOf(m, "verdict"))
	})
	g := &guard{Bench: b, t: t, stores: b.Source("store"), expected: b.Source("expected"), packets: b.Source("packet"),
		verdicts: b.Sink("verdict"), plain: b.Sink("plain")}
	g.packets.Gap = arch.PacketCycles
	return g
}

// encode joins records and plain bytes.
func encode(parts ...any) []byte {
	var all []byte
	for _, part := range parts {
		b, plain := part.([]byte)
		if !plain {
			b = make([]byte, layout.OfValue(part).Bytes)
			if err := layout.Encode(b, part); err != nil {
				panic(err)
			}
		}
		all = append(all, b...)
	}
	return all
}

// The next three take effect in the next cycle.

func (g *guard) storeEndpoint(i int, e abi.Endpoint) {
	g.endpoints[i] = e
	g.stores.Send(hdltest.Values{"table": abi.TableEndpoint, "index": i, "entry": encode(&e)})
}

func (g *guard) storeRegion(r abi.Region) {
	i := r.Key % tableRegions
	g.edition++
	g.regions[i], g.editions[i] = r, g.edition
	g.stores.Send(hdltest.Values{"table": abi.TableRegion, "index": i, "entry": encode(&r)})
}

func (g *guard) expect(slot int, r openRead) {
	g.reads[slot] = r
	g.expected.Send(hdltest.Values{"slot": slot, "open": r.open, "pdc": r.pdc, "first": r.first, "first_id": r.firstID,
		"length": r.length, "address": r.address})
}

func (g *guard) settle() {
	g.Until(100, "the stores", func() bool { return g.stores.Waiting()+g.expected.Waiting() == 0 })
}

// A packet is a target.Packet. Its bytes are zeros from the end of head up to length.
type packet struct {
	next        wire.NextHdr
	mode        abi.Mode
	mtu         int // the setting
	secure      bool
	domain, pdc int
	id          uint16
	head        []byte
	length      int
}

func (p packet) bytes() []byte {
	b := make([]byte, p.length)
	copy(b, p.head)
	return b
}

// send queues a packet, with junk after its end.
func (g *guard) send(p packet) {
	header := make([]byte, target.HeaderBytes)
	for i := copy(header, p.bytes()); i < len(header); i++ {
		header[i] = byte(g.Rand.Uint32())
	}
	g.packets.Send(hdltest.Values{"secure": p.secure, "domain": p.domain, "mtu": p.mtu, "mode": p.mode, "next_hdr": p.next,
		"pdc": p.pdc, "id": p.id, "length": p.length, "header": header})
}

// judge sends a packet and returns its verdict.
func (g *guard) judge(p packet) hdltest.Values {
	n := len(g.verdicts.Items)
	g.send(p)
	return g.verdicts.Await(n+1, 20)[n]
}

// differences lists the fields of want that got does not agree with.
func differences(got, want hdltest.Values) hdltest.Values {
	wrong := maps.Clone(want)
	maps.DeleteFunc(wrong, func(field string, _ any) bool { return got.Uint(field) == want.Uint(field) })
	for field := range wrong {
		wrong[field] = map[string]uint64{"got": got.Uint(field), "want": want.Uint(field)}
	}
	return wrong
}

// orZeros is want, with 0 for each field of got that it leaves out.
func orZeros(want, got hdltest.Values) hdltest.Values {
	all := hdltest.Values{}
	for field := range got {
		all[field] = 0
	}
	maps.Copy(all, want)
	return all
}

// inForm is the header of that form which says as much of h as it can.
func inForm(next wire.NextHdr, h wire.StandardRequest) any {
	switch next {
	case wire.NextSmallRequest:
		return &wire.SmallRequest{Opcode: h.Opcode, Ver: h.Ver, IE: h.IE, Rel: h.Rel, EOM: h.EOM, SOM: h.SOM, RequestLength: uint16(h.RequestLength),
			RIGeneration: h.RIGeneration, JobID: h.JobID, PIDOnFEP: h.PIDOnFEP, ResourceIndex: h.ResourceIndex, BufferOffset: h.BufferOffset}
	case wire.NextMediumRequest:
		return &wire.MediumRequest{Opcode: h.Opcode, Ver: h.Ver, IE: h.IE, Rel: h.Rel, HD: h.HD, EOM: h.EOM, SOM: h.SOM,
			RequestLength: uint16(h.RequestLength), RIGeneration: h.RIGeneration, JobID: h.JobID, PIDOnFEP: h.PIDOnFEP, ResourceIndex: h.ResourceIndex,
			BufferOffset: h.BufferOffset, HeaderData: h.HeaderData, Initiator: h.Initiator, MatchBits: h.MatchBits}
	default:
		return &h
	}
}
