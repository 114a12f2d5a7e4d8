package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// peer's PSNs wrap at its packet 11.
var peer = flow{host: 7, domain: domain, local: 9, start: 0xffff_fff5}

func TestAnySynOpensThePDC(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectCRC)
	r.dmaTime = 100
	r.equal("the ACK", r.ask(peer.write(12, marked, retx), placementOf(12)), answer{host: 7, entropy: 0xc00c,
		ack: wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponse, M: true, Retx: true, AckPSNOffset: 13, CackPSN: 0xffff_fff4,
			SPDCID: 1, DPDCID: 9, MPR: 8, SackPSNOffset: -4, SackBitmap: 1<<17 | 0x1f, ServiceTime: 3, RcvdBytes: 1, OOOCount: 0xffff},
		response: wire.Response{ReturnCode: wire.RCOK, MessageID: 12, JobID: job, ModifiedLength: 8}})
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1, "acks_sent": 1, "nacks_sent": 0})
}

func TestSynsFindTheirPDC(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectCRC)
	// Sixteen neighbours with the same forty PDC numbers; two SYNs of each come back to back, and one later.
	var first, later []packet
	for i := range 16 * 40 {
		f := flow{host: i % 16, local: uint16(1 + i/16), start: r.Rand.Uint32()}
		first, later = append(first, f.write(1), f.write(0)), append(later, f.write(2))
	}
	_, answers := r.run(append(first, later...)...)
	r.equal("answers", len(answers), 3*640)
	for i, a := range answers {
		want := 1 + i/2
		if i >= len(first) {
			want = 1 + i - len(first)
		}
		if int(a.ack.SPDCID) != want {
			t.Fatalf("answer %d is %+v; want an ACK from PDC %d", i, a, want)
		}
	}
	r.counted(map[string]int{"pdcs_accepted": 640, "requests_received": 3 * 640})
}

func TestStrayPackets(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.nack(peer.write(1024), wire.NackInvalidSyn, 0)
	r.ignore(peer.probe())
	r.ignore(peer.clear(0))
	f := r.open(peer)
	r.equal("the first PDC's number", f.remote, uint16(1))
	r.ask(peer.write(1023), placementOf(1023))
	r.nack(peer.write(1024), wire.NackInvalidSyn, 0)
	r.nack(flow{host: 7, local: 9, start: 5}.write(1), wire.NackNoPDCAvail, 0)
	r.covers(peer, 1)

	for _, number := range []uint16{0, 2, 5, 0x8001} {
		r.nack(f.write(1, func(p *packet) { p.request().DPDCID = number }), wire.NackInvDPDCID, 0)
	}
	r.nack(f.write(1, func(p *packet) { p.host++ }), wire.NackPDCHdrMismatch, 0)
	r.nack(f.write(1, func(p *packet) { p.request().SPDCID += 0x100 }), wire.NackPDCHdrMismatch, 0)
	r.equal("a stray probe's NACK", r.ask(flow{local: 9, remote: 2}.probe(), placement{}).nack.NackCode, wire.NackInvDPDCID)
	r.ignore(flow{host: 8, local: 9, remote: 1, start: f.start}.clear(5))
	r.covers(f, 1)
	r.ask(f.write(1, ar, func(p *packet) { p.domain = 0 }), placementOf(1)) // without TSS, domains mean nothing
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 3, "rx_bad_pdc": 13})
}

func TestNoPDCAvailable(t *testing.T) {
	t.Run("pool empty", func(t *testing.T) {
		r := newRig(t, small(128), abi.ProtectCRC)
		for i := range 4 {
			r.open(flow{host: 1, local: uint16(1 + i)})
		}
		r.nack(peer.write(0), wire.NackNoPDCAvail, 0)
		r.counted(map[string]int{"pdcs_accepted": 4, "requests_received": 4, "rx_bad_pdc": 1})
	})
	t.Run("set full", func(t *testing.T) {
		r := newRig(t, arch.Default(), abi.ProtectCRC)
		nth := func(i int) flow { return flow{host: 1, local: uint16(1 + 1024*i)} }
		for i := range 4 {
			r.open(nth(i))
		}
		r.nack(nth(4).write(0), wire.NackNoPDCAvail, 0)
		for i := range 4 {
			r.equal("the PDC found", int(r.ask(nth(i).write(1), placementOf(1)).ack.SPDCID), 1+i)
		}
		r.equal("the next PDC's number", r.open(peer).remote, uint16(5))
	})
}

func TestSecureStart(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectTSS)
	f := peer
	f.start = r.nack(peer.write(3), wire.NackNewStartPSN, 0)
	r.equal("the start told to a second SYN", r.nack(peer.write(0, retx), wire.NackNewStartPSN, 0), f.start)
	early := f
	early.remote = 1
	r.nack(early.write(0), wire.NackInvDPDCID, 0)
	r.ignore(f.probe())
	r.ignore(f.write(0, trimmed))
	r.nack(f.write(0, spilt), wire.NackNoPktBuffer, 0)
	r.counted(map[string]int{"rx_bad_pdc": 2, "rx_trimmed": 1, "rx_no_buffer": 1})

	a := r.ask(f.write(1), placementOf(1))
	r.equal("the ACK's domain, PDC and CACK_PSN", []any{a.domain, a.ack.SPDCID, a.ack.CackPSN}, []any{domain, uint16(1), f.start - 1})
	r.nack(peer.write(0), wire.NackNoPDCAvail, 0)
	f.remote = 1
	r.nack(f.write(0, func(p *packet) { p.domain = 1 }), wire.NackPDCHdrMismatch, 0)
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1, "rx_bad_pdc": 2})

	// The same name in another domain is another PDC, which cannot reach this domain's endpoint.
	other := peer
	other.domain = 1
	if other.start = r.nack(other.write(0), wire.NackNewStartPSN, 0); other.start == f.start {
		t.Errorf("two PDCs start at %#x", f.start)
	}
	r.equal("the return code", r.ask(other.write(0), placement{}).response.ReturnCode, wire.RCBadPID)

	// A reset forgets PDCs and regions, and with a new seed a recorded SYN opens nothing.
	r.Reset()
	r.lastBeat, r.lastArrival, r.free.Cycles, r.beats.Cycles, r.kept.Cycles = 0, 0, nil, nil, nil
	r.arrivals.Cycles, r.placed.Cycles, r.stores.Cycles = nil, nil, nil
	r.settings.Seed++
	r.enable()
	r.nack(f.write(1), wire.NackInvDPDCID, 0)
	f.remote = 0
	if r.nack(f.write(1), wire.NackNewStartPSN, 0) == f.start {
		t.Errorf("the start is %#x again", f.start)
	}
}

func TestTrimmedRequests(t *testing.T) {
	t.Run("plain", func(t *testing.T) {
		r := newRig(t, arch.Default(), abi.ProtectCRC)
		r.nack(peer.write(0, trimmed), wire.NackTrimmed, 0)
		r.counted(map[string]int{"rx_trimmed": 1})
		f := r.open(peer)
		r.nack(flow{host: 7, local: 9, start: 5}.write(1, trimmed), wire.NackTrimmed, 0)
		r.holdDMA = true
		r.run(f.write(2, ar))
		r.nack(f.write(1, retx, marked, trimmed, func(p *packet) { p.lastHop = true }), wire.NackTrimmedLastHop, 1)
		r.nack(f.write(3, f.clearing(2), trimmed, spilt), wire.NackTrimmed, 1)
		r.holdDMA = false
		r.run()
		r.ignore(f.clear(2).with(trimmed))
		r.ignore(packet{pds: &wire.Ack{Type: wire.TypeAck, SPDCID: 1}, trimmed: true})
		r.covers(f, 1)
		r.equal("replies", len(r.replies.Items), 0)
		r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 2, "rx_trimmed": 5})
	})
	t.Run("sealed", func(t *testing.T) {
		r := newRig(t, arch.Default(), abi.ProtectTSS)
		r.ignore(peer.write(0, trimmed))
		f := r.open(peer)
		r.nack(f.write(1, trimmed), wire.NackTrimmed, 1)
		r.nack(f.write(1024, trimmed), wire.NackTrimmed, 1)
		r.ignore(f.write(0, trimmed))
		r.ignore(f.write(1025, trimmed))
		r.ignore(f.write(1, trimmed, func(p *packet) { p.host++ }))
	})
}

func TestRepliesAndUnsupportedPackets(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	response := &wire.Response{ReturnCode: wire.RCOK, ModifiedLength: 0x01020304}
	replies := []packet{
		{pds: &wire.Ack{Type: wire.TypeAck, CackPSN: 1}},
		{pds: &wire.Ack{Type: wire.TypeAck, NextHdr: wire.NextResponse}, ses: response, spilt: true},
		{pds: &wire.AckCC{Type: wire.TypeAckCC, P: true, SackBitmap: 0xf00d}, host: 3},
		{pds: &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponse}, ses: response},
		{pds: &wire.Nack{Type: wire.TypeNack, Payload: 77}},
	}
	r.holdDMA = true
	placements, answers := r.run(replies...)
	r.equal("placements and answers", []any{placements, len(answers)}, []any{make([]placement, 4), 0})
	for i, p := range replies {
		got, want := r.replies.Await(5, 0)[i], r.encode(p.pds, p.ses)
		r.equal("the reply", got.Bytes("bytes")[:len(want)], want)
		r.equal("its source", got.Uint("from.ip"), hdltest.Values{"": ipOf(p.host)}.Uint(""))
		r.equal("its delay", r.replies.Cycles[i]-r.arrivals.Cycles[i], 2)
	}
	r.holdDMA = false
	r.counted(nil)

	for _, p := range append(replies, peer.write(0, sized(0)), peer.probe()) {
		p.spilt = false
		r.ignore(p.with(func(p *packet) { p.bad = true }))
		r.ignore(p.with(func(p *packet) { p.cut = 1 }))
	}
	r.ignore(peer.write(0, func(p *packet) { p.request().Type = wire.TypeRUDIReq }))
	r.ignore(peer.write(0, func(p *packet) { p.request().NextHdr = wire.NextSmallRequest }))
	r.ignore(peer.write(0, func(p *packet) { p.request().SPDCID = 0 }))
	r.ignore(peer.control(wire.CtlNoop, 0, 0))
	r.nack(peer.write(0, func(p *packet) { p.request().Type = wire.TypeRODReq }), wire.NackPDCModeMismatch, 0)
	r.equal("replies", len(r.replies.Items), 5)
	r.counted(map[string]int{"rx_unsupported": 12})
}
