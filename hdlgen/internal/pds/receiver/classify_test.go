package receiver_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestRepliesGoToTheSender(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	response := &wire.Response{ReturnCode: wire.RCOK, ModifiedLength: 0x01020304}
	value := &wire.UUD{Type: 0x15, NextHdr: 0xa} // any four bytes
	replies := []packet{
		{pds: &wire.Ack{Type: wire.TypeAck, CackPSN: 1}},
		{pds: &wire.Ack{Type: wire.TypeAck, NextHdr: wire.NextResponse}, ses: response, spilt: true},
		{pds: &wire.AckCC{Type: wire.TypeAckCC, P: true, SackBitmap: 0xf00d}, host: 3},
		{pds: &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponse}, ses: response},
		{pds: &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextResponseWithData}, ses: &wire.ResponseWithData{PayloadLength: 8}, extension: value, payload: 4},
		{pds: &wire.AckCC{Type: wire.TypeAckCC, NextHdr: wire.NextSmallResponseWithData}, ses: &wire.SmallResponseWithData{PayloadLength: 4}, extension: value},
		{pds: &wire.Ack{Type: wire.TypeAck, NextHdr: wire.NextResponseWithData}, ses: &wire.ResponseWithData{ReturnCode: wire.RCBadMKey}},
		{pds: &wire.Nack{Type: wire.TypeNack, Payload: 77}},
		{pds: &wire.Control{Type: wire.TypeControl, CtlType: wire.CtlCredit, SPDCID: 3, DPDCID: 5, Payload: 0xabcdef00}},
		{pds: &wire.RUDI{Type: wire.TypeRUDIResp, NextHdr: wire.NextResponse, PktID: 5}, ses: response},
	}
	rulings, nacks := r.run(replies...)
	r.equal("rulings and NACKs", []any{rulings, len(nacks)}, []any{make([]ruling, len(replies)-1), 0})
	for i, p := range replies {
		got, want := r.replies.Await(len(replies), 0)[i], r.encode(p.pds, p.ses, p.extension)
		r.equal("the reply", got.Bytes("bytes")[:len(want)], want)
		r.equal("its source", got.Uint("from.ip"), hdltest.Values{"": ipOf(p.host)}.Uint(""))
		r.equal("its delay", r.replies.Cycles[i]-r.arrivals.Cycles[i], 2)
	}
	r.counted(nil)

	for _, p := range replies {
		p.spilt = false
		r.ignore(p.with(func(p *packet) { p.bad = true }))
		r.ignore(p.with(func(p *packet) { p.cut = 1 }))
	}
	r.equal("replies", len(r.replies.Items), len(replies))
	r.counted(map[string]int{"rx_unsupported": len(replies)})
}

func smallHeader(p *packet) {
	p.request().NextHdr = wire.NextSmallRequest
	p.ses = &wire.SmallRequest{Opcode: wire.OpSend, Rel: true, SOM: true, EOM: true, JobID: job, PIDOnFEP: pid, RequestLength: uint16(p.payload)}
}

func mediumHeader(p *packet) {
	p.request().NextHdr = wire.NextMediumRequest
	p.ses = &wire.MediumRequest{Opcode: wire.OpWrite, Rel: true, SOM: true, EOM: true, JobID: job, PIDOnFEP: pid, MatchBits: key,
		RequestLength: uint16(p.payload)}
}

func TestPayloadsFollowHeadersOfEverySize(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	r.ask(peer.write(0, smallHeader), placement{payloadsOf(pid), 12 + 20, 8})
	r.ask(peer.write(1, mediumHeader), placement{regionAddress, 12 + 32, 8})
	r.ask(peer.write(2, mediumHeader, rudi), placement{regionAddress, 8 + 32, 8})
	r.equal("a datagram's placement", r.one(peer.write(3, datagram)).placement, placement{payloadsOf(pid) + 64, 4 + 44, 8})
}

func TestUnsupportedPacketsAreCounted(t *testing.T) {
	r := newRig(t, small(128), abi.ProtectCRC)
	empty := func(p *packet) { p.payload = 0 }
	short := []packet{peer.write(0), peer.write(0, smallHeader), peer.write(0, mediumHeader), peer.write(0, rudi), peer.write(0, datagram),
		r.home(peer, 0).data(0), r.home(peer.in(abi.ModeRUDI), 1).data(0), peer.probe()}
	for _, p := range short {
		r.ignore(p.with(func(p *packet) { p.bad = true }))
		r.ignore(p.with(empty, func(p *packet) { p.cut = 1 }))
	}
	r.ignore(peer.control(wire.CtlCreditRequest, 0, 0, 0)) // with SYN
	r.ignore(peer.write(0, func(p *packet) { p.request().NextHdr = wire.NextResponse }))
	r.ignore(peer.write(0, func(p *packet) { p.request().NextHdr = wire.NextResponseWithData }, rudi))
	r.ignore(peer.write(0, func(p *packet) { p.request().SPDCID = 0 }))
	r.ignore(peer.control(wire.CtlNoop, 0, 0, 0))
	r.counted(map[string]int{"rx_unsupported": len(short) + 5})
}

func TestEveryConfigurationElaborates(t *testing.T) {
	p := small(2048)
	p.PDCs, p.WorkSlots, p.TSS, p.Atomics, p.RCCC = 4, 4, false, false, false
	if _, err := hdl.Elaborate("bench", "top", "", generate(p)); err != nil {
		t.Error(err)
	}
}
