package sender_test

import (
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func TestEachResponseGivesItsOutcome(t *testing.T) {
	r := newRig(t, 1, patient)
	var send packet
	r.onPacket = func(p packet) {
		if p.control == nil {
			send = p
		}
	}
	for slot, c := range []struct {
		response wire.Response
		outcome  abi.Outcome
		code     wire.ReturnCode
	}{
		{wire.Response{Opcode: wire.OpDefaultResponse, ReturnCode: wire.RCOK}, abi.OutcomeOK, 0},
		{wire.Response{Opcode: wire.OpDefaultResponse, ReturnCode: wire.RCNull}, abi.OutcomeOK, 0},
		{wire.Response{Opcode: wire.OpResponse, ReturnCode: wire.RCOK, ModifiedLength: 256}, abi.OutcomeOK, 0},
		{wire.Response{Opcode: wire.OpResponse, ReturnCode: wire.RCOK, ModifiedLength: 1}, abi.OutcomeOK, 0},
		{wire.Response{Opcode: wire.OpResponse, ReturnCode: wire.RCOK}, abi.OutcomeDeferred, 0},
		{wire.Response{Opcode: wire.OpResponse, ReturnCode: wire.RCBadPID}, abi.OutcomeRefused, wire.RCBadPID},
		{wire.Response{Opcode: wire.OpNoResponse, ReturnCode: wire.RCBadPID}, abi.OutcomeOK, 0},
	} {
		for _, kind := range []wire.PDSType{wire.TypeAck, wire.TypeAckCC} {
			r.postOp(abi.OpSend, slot, 0, 256)
			r.Step(2 * readCycles)
			var ack any = &wire.Ack{Type: kind, NextHdr: wire.NextResponse, CackPSN: send.pds.PSN, SPDCID: 1 + remotePDC, DPDCID: 1}
			if kind == wire.TypeAckCC {
				ack = &wire.AckCC{Type: kind, NextHdr: wire.NextResponse, CackPSN: send.pds.PSN, SPDCID: 1 + remotePDC, DPDCID: 1}
			}
			r.reply(ack, &c.response)
			r.expect(200, c.outcome, int(c.code), slot)
		}
	}
}
