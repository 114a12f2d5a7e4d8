package sender_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/sender"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

type values = hdltest.Values

const (
	readCycles = 150 // from a fetch to its data
	remotePDC  = 700 // added to a PDC's number to give the peer's
)

var peerIP = [16]byte{10, 0, 0, 2}

// A packet is one that the sender sent.
type packet struct {
	cycle   int
	pds     wire.Request
	ses     wire.StandardRequest
	control *wire.Control
	payload []byte
	bytes   []byte
	entropy int
	target  int // the credit that it asks for
}

// A rig is the send half, between a model of host memory and whatever peer the test plays.
type rig struct {
	*hdltest.Bench
	t                                         *testing.T
	work, stores, replies, duties, deliveries *hdltest.Source
	pocketWords, pocketed, released           *hdltest.Source
	completions                               *hdltest.Sink
	sent                                      []packet
	onPacket                                  func(packet)
	failRead                                  func(address uint64) bool
	now                                       int
	later                                     map[int][]func()
}

func build(m *hdl.Module) {
	p := arch.Default()
	p.Routes = 2 * p.PDCs
	sender.Bench(m, p)
}

// newRig starts a sender whose routes 0 to routes-1 share one wide window.
func newRig(t *testing.T, routes int, adjust func(*abi.Settings)) *rig {
	b := hdltest.New(t, build)
	r := &rig{Bench: b, t: t, work: b.Source("work"), stores: b.Source("store"), replies: b.Source("reply"),
		duties: b.Source("duty"), deliveries: b.Source("delivery"), completions: b.Sink("completion"), later: map[int][]func(){}}
	r.pocketWords, r.pocketed, r.released = b.Source("pocket_word"), b.Source("pocketed"), b.Source("released_slot")
	r.stores.Gap, r.replies.Gap, r.deliveries.Gap = 16, arch.PacketCycles, 2
	b.Set("kept", values{"": 0})
	b.Set("settled", values{"": 0})
	b.Each(func() {
		r.now++
		b.Set("now", values{"": r.now})
		for _, f := range r.later[r.now] {
			f()
		}
		delete(r.later, r.now)
	})
	r.memory("fresh")
	r.memory("resent")
	r.port()

	s := abi.DefaultSettings()
	s.WindowGain, s.ShortageTime = math.MaxUint16, 1000 // most peers here report no bytes
	if adjust != nil {
		adjust(&s)
	}
	for _, s.Enable = range []bool{false, true} {
		b.Set("settings", values{"": r.encode(&s)})
		b.Step(4)
	}
	r.store(abi.TableDestination, 0, &abi.Destination{Window: 1 << 23})
	for i := range routes {
		r.store(abi.TableRoute, i, &abi.Route{IP: peerIP, PID: 3, Valid: true})
	}
	return r
}

func (r *rig) encode(records ...any) (all []byte) {
	for _, record := range records {
		b := make([]byte, layout.OfValue(record).Bytes)
		if err := layout.Encode(b, record); err != nil {
			r.t.Fatal(err)
		}
		all = append(all, b...)
	}
	return all
}

func (r *rig) decode(b []byte, record any) {
	if err := layout.Decode(b, record); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) store(table abi.Table, index int, entry any) {
	r.stores.Send(values{"table": table, "index": index, "entry": r.encode(entry)})
	r.Step(17)
}

func (r *rig) after(cycles int, f func()) { r.later[r.now+cycles] = append(r.later[r.now+cycles], f) }

// hostBytes is what the model of host memory holds.
func hostBytes(address uint64, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte((address + uint64(i)) % 251)
	}
	return b
}

// memory serves a lane's fetches, of which it takes about 32 KiB ahead.
func (r *rig) memory(lane string) {
	fetches, done, beats := r.Sink(lane+"_fetch"), r.Source(lane+"_done"), r.Source(lane+"_beat")
	reading := 0
	r.Each(func() { fetches.Stall = float64(min(1, (reading+beats.Waiting())/512)) })
	fetches.OnItem = func(fetch values) {
		address := fetch.Uint("address")
		data := append(bytes.Repeat([]byte{0xee}, fetch.Int("headroom")), hostBytes(address, fetch.Int("length"))...)
		delete(fetch, "address")
		delete(fetch, "length")
		delete(fetch, "headroom")
		fetch["failed"] = r.failRead != nil && r.failRead(address)
		reading += (len(data) + 63) / 64
		r.after(readCycles, func() {
			done.Send(fetch)
			for ; len(data) > 0; data, reading = data[min(64, len(data)):], reading-1 {
				beats.Send(values{"data": data[:min(64, len(data))], "last": len(data) <= 64})
			}
		})
	}
}

func (r *rig) port() {
	departures := r.Sink("departure")
	var data []byte
	r.Sink("beat").OnItem = func(beat values) {
		if data = append(data, beat.Bytes("data")...); !beat.Bool("last") {
			return
		}
		departure := departures.Items[len(r.sent)]
		p := packet{cycle: r.now, bytes: data[:departure.Int("length")], entropy: departure.Int("entropy")}
		if r.decode(data, &p.pds); departure.Bool("control") {
			p.control = &wire.Control{}
			if r.decode(data, p.control); len(p.bytes) != 16 {
				r.t.Errorf("%+v has %d bytes; a control packet has 16", p.control, len(p.bytes))
			}
		} else if p.pds.NextHdr == wire.NextStandardRequest && p.pds.Type <= wire.TypeRODReq {
			r.decode(data[12:], &p.ses)
			p.payload = data[12+44 : departure.Int("length")]
		} else if p.pds.NextHdr == wire.NextStandardRequest && p.pds.Type == wire.TypeRUDCCReq {
			var long wire.RequestCC
			r.decode(data, &long)
			r.decode(data[16:], &p.ses)
			p.target, p.payload = int(long.CreditTarget), data[16+44:departure.Int("length")]
		}
		r.sent, data = append(r.sent, p), nil
		if r.onPacket != nil {
			r.onPacket(p)
		}
	}
}

func (r *rig) post(slot, route, length int) { r.postOp(abi.OpWrite, slot, route, length) }

func (r *rig) postOp(op abi.Op, slot, route, length int) {
	r.work.Send(values{"opcode": op, "ticket.slot": slot, "route": route, "length": length, "address": slot << 24,
		"origin.job_id": 7, "remote_offset": 0x1000, "remote_key": 0xcafe})
}

func (r *rig) reply(headers ...any) {
	r.replies.Send(values{"from.ip": peerIP[:], "bytes": r.encode(headers...)})
}

// ack answers p with everything up to cack acknowledged, and sack from the PSN after that.
func (r *rig) ack(p packet, cack uint32, sack uint64, code wire.ReturnCode) {
	a := &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponse, Retx: p.pds.Retx, AckPSNOffset: int16(p.pds.PSN - cack),
		CackPSN: cack, SPDCID: p.pds.SPDCID + remotePDC, DPDCID: p.pds.SPDCID, SackPSNOffset: 1, SackBitmap: sack}
	if p.control != nil {
		a.P, a.NextHdr, a.AckPSNOffset = true, wire.NextNone, int16(p.control.ProbeOpaque)
	}
	if code != wire.RCOK {
		a.Req = wire.ReqClear
	}
	r.reply(a, &wire.Response{ReturnCode: code})
}

func (r *rig) nack(p packet, code wire.NackCode, payload uint32) {
	r.reply(&wire.Nack{Type: wire.TypeNack, Retx: p.pds.Retx, NackCode: code, NackPSN: p.pds.PSN, DPDCID: p.pds.SPDCID, Payload: payload})
}

// ackAll plays a peer that acknowledges each packet after a round trip.
func (r *rig) ackAll(roundTrip int) {
	r.onPacket = func(p packet) { r.after(roundTrip, func() { r.ack(p, p.pds.PSN, 0, wire.RCOK) }) }
}

// await runs until n packets have been sent in all, and returns the last of them.
func (r *rig) await(n, limit int) packet {
	r.t.Helper()
	r.Until(limit, "packets", func() bool { return len(r.sent) >= n })
	return r.sent[n-1]
}

// expect waits for the next completions, which must be these slots in order, with one outcome and code.
func (r *rig) expect(limit int, outcome abi.Outcome, code int, slots ...int) {
	r.t.Helper()
	for i, c := range r.completions.Await(len(slots), limit) {
		if i >= len(slots) || c.Int("ticket.slot") != slots[i] || c.Int("result.outcome") != int(outcome) || c.Int("result.code") != code {
			r.t.Fatalf("completion %d is %v; want slots %v with outcome %d and code %d", i, c, slots, outcome, code)
		}
	}
	r.completions.Items = nil
}
