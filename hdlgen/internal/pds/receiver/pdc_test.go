package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestAnySynOpensThePDC(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.equal("the ruling", r.one(peer.write(12, marked, retx)), ruling{placement: placementOf(12), opens: true, action: "writes",
		start: 0xffff_fff5, gapFree: 0xffff_fff5, to: envelope{host: 7, entropy: 0xc00c, pdc: 1, peerPDC: 9, psn: 1, marked: true, retx: true},
		ack: ack{due: true, covered: 0xffff_fff5, rcvdBytes: 1, sack: 1<<17 | 0x1f}})
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 1})
}

func TestSynsFindTheirPDC(t *testing.T) {
	r := newRig(t, arch.Default(), abi.ProtectCRC)
	// Sixteen neighbours with the same forty PDC numbers; two SYNs of each come back to back, and one later.
	var first, later []packet
	for i := range 16 * 40 {
		f := flow{host: i % 16, local: uint16(1 + i/16), start: r.Rand.Uint32()}
		first, later = append(first, f.write(1), f.write(0)), append(later, f.write(2))
	}
	rulings, _ := r.run(append(first, later...)...)
	r.equal("rulings", len(rulings), 3*640)
	for i, g := range rulings {
		want := 1 + i/2
		if i >= len(first) {
			want = 1 + i - len(first)
		}
		if int(g.to.pdc) != want {
			t.Fatalf("ruling %d is %+v; want PDC %d", i, g, want)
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

	for _, number := range []uint16{0, 2, 9, 0x8001} {
		r.nack(f.write(1, func(p *packet) { p.request().DPDCID = number }), wire.NackInvDPDCID, 0)
	}
	r.nack(f.write(1, func(p *packet) { p.host++ }), wire.NackPDCHdrMismatch, 0)
	r.nack(f.write(1, func(p *packet) { p.request().SPDCID += 0x100 }), wire.NackPDCHdrMismatch, 0)
	r.nack(flow{local: 9, remote: 2}.probe(), wire.NackInvDPDCID, 0)
	r.nack(f.in(abi.ModeROD).write(1), wire.NackPDCModeMismatch, 0)
	r.nack(peer.in(abi.ModeROD).write(1), wire.NackPDCModeMismatch, 0)
	r.ignore(flow{host: 8, local: 9, remote: 1, start: f.start}.clear(5))
	r.covers(f, 1)
	r.ask(f.write(1, ar, func(p *packet) { p.domain = 0 }), placementOf(1)) // without TSS, domains mean nothing
	r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 3, "rx_bad_pdc": 15})
}

func TestNoPDCAvailable(t *testing.T) {
	t.Run("pool empty", func(t *testing.T) {
		r := newRig(t, small(128), abi.ProtectCRC)
		for i := range 4 {
			r.open(flow{host: 1, local: uint16(1 + i)})
		}
		waits := r.Count("peer_waits")
		r.nack(peer.write(0), wire.NackNoPDCAvail, 0)
		r.equal("peers that wait", *waits, 1)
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
			r.equal("the PDC found", int(r.ask(nth(i).write(1), placementOf(1)).to.pdc), 1+i)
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
	r.counted(map[string]int{"pdcs_accepted": 1, "rx_bad_pdc": 2, "rx_trimmed": 1, "rx_no_buffer": 1})

	a := r.ask(f.write(1), placementOf(1))
	r.equal("the ACK's domain, PDC, coverage and start", []any{a.to.domain, a.to.pdc, a.ack.covered, a.start}, []any{domain, uint16(1), f.start, f.start})
	r.equal("the challenge to the first SYN", r.nack(peer.write(0), wire.NackNewStartPSN, 0), f.start+1<<31)
	f.remote = 1
	r.nack(f.write(0, func(p *packet) { p.domain = 1 }), wire.NackPDCHdrMismatch, 0)
	r.counted(map[string]int{"requests_received": 1, "rx_bad_pdc": 1})

	// The same name in another domain is another PDC, which cannot reach this domain's endpoint.
	other := peer
	other.domain = 1
	if other.start = r.nack(other.write(0), wire.NackNewStartPSN, 0); other.start == f.start {
		t.Errorf("two PDCs start at %#x", f.start)
	}
	r.equal("the return code", r.ask(other.write(0), placement{}).ack.code, wire.RCBadPID)

	// A reset forgets PDCs and regions, and with a new seed a recorded SYN opens nothing.
	r.Reset()
	r.lastBeat, r.lastArrival, r.free.Cycles, r.beats.Cycles, r.kept.Cycles = 0, 0, nil, nil, nil
	r.arrivals.Cycles, r.stores.Cycles = nil, nil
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
		r.run(f.write(2, ar))
		r.nack(f.write(1, retx, marked, trimmed, func(p *packet) { p.lastHop = true }), wire.NackTrimmedLastHop, 1)
		r.nack(f.write(3, f.clearing(2), trimmed, spilt), wire.NackTrimmed, 1)
		r.nack(f.write(1, rudi, trimmed), wire.NackTrimmed, 0)
		r.ignore(f.write(1, datagram, trimmed))
		r.ignore(f.clear(2).with(trimmed))
		r.ignore(packet{pds: &wire.Ack{Type: wire.TypeAck, SPDCID: 1}, trimmed: true})
		r.covers(f, 1)
		r.equal("replies", len(r.replies.Items), 0)
		r.counted(map[string]int{"pdcs_accepted": 1, "requests_received": 2, "rx_trimmed": 7})
	})
	t.Run("sealed", func(t *testing.T) {
		r := newRig(t, arch.Default(), abi.ProtectTSS)
		r.ignore(peer.write(0, trimmed))
		f := r.open(peer)
		r.nack(f.write(1, trimmed), wire.NackTrimmed, 1)
		r.nack(f.write(1024, trimmed), wire.NackTrimmed, 1)
		r.ignore(f.write(1, rudi, trimmed))
		r.ignore(f.write(0, trimmed))
		r.ignore(f.write(1025, trimmed))
		r.ignore(f.write(1, trimmed, func(p *packet) { p.host++ }))
		r.run(f.write(2))
		r.ignore(f.write(2, trimmed))
		r.nack(f.write(1, trimmed), wire.NackTrimmed, 1)
		r.settings.IgnoreTrimmed = true
		r.enable()
		r.ignore(f.write(1, trimmed))
	})
}
