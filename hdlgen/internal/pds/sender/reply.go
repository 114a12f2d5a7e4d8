package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// sackBits is the PSNs that one ACK's bitmap covers.
const sackBits = 64

// A verdict is what an ACK or NACK means, whatever its numbers.
type verdict struct {
	Ack        hdl.Bit `doc:"An ACK of any kind."`
	Probe      hdl.Bit `doc:"It answers a probe, and names no packet."`
	Answered   hdl.Bit `doc:"It holds the named packet's response."`
	Refused    hdl.Bit `doc:"That response is an error."`
	WantsClear hdl.Bit
	HasSack    hdl.Bit
	HasBytes   hdl.Bit
	Retx       hdl.Bit `doc:"The named packet was a resend."`
	Resend     hdl.Bit `doc:"A NACK: send the packet again at once."`
	Shortage   hdl.Bit `doc:"A NACK: send it again after a while."`
	NoPDC      hdl.Bit `doc:"That shortage is of PDCs."`
	Restart    hdl.Bit `doc:"A NACK: use another start PSN."`
	Fatal      hdl.Bit `doc:"A NACK: the PDC is dead."`
	Gone       hdl.Bit `doc:"A NACK: the target does not know the PDC."`
	WantsClose hdl.Bit
	Frees      hdl.Bit `doc:"No reply, but the mark behind a PDC's last: clear its account."`
	Code       hdl.UInt
}

// A report is an ACK or NACK. Its numbers are PSNs until the PDC is identified, and offsets from its start after.
type report struct {
	PDC      hdl.UInt
	Verdict  verdict
	Named    hdl.UInt `doc:"The packet that caused it."`
	Covered  hdl.UInt `doc:"The first packet that CACK_PSN does not cover."`
	SackBase hdl.UInt
	Opaque   hdl.UInt `doc:"A probe's tag."`
	Received hdl.UInt `doc:"rcvd_bytes."`
	Sack     hdl.UInt
}

// A claim is a report with who says so.
type claim struct {
	IP, Domain hdl.UInt
	Remote     hdl.UInt `doc:"Its sender's PDC number."`
	NewStart   hdl.UInt
	Report     report
}

// readReply decodes a reply. known is false if it is about no PDC that this card could have.
func readReply(m *hdl.Module, p arch.Params, reply arch.Reply) (c claim, known hdl.Bit) {
	ack, nack := hdl.Parse[wire.AckCC](m, "ack", reply.Bytes), hdl.Parse[wire.Nack](m, "nack", reply.Bytes)
	isNack := hdl.Let(m, "is_nack", ack.Get("Type").Eq(hdl.Named("PdsTypeNack", 5, wire.TypeNack)))
	isCC := hdl.Let(m, "is_ack_cc", ack.Get("Type").Eq(hdl.Named("PdsTypeAckCc", 5, wire.TypeAckCC)))
	after := func(header int) hdl.UInt { return reply.Bytes.Field(8*header, 8*hdl.SizeOf[wire.Response]()) }
	response := hdl.Parse[wire.Response](m, "response",
		hdl.Let(m, "response_bytes", hdl.Mux(isCC, after(hdl.SizeOf[wire.AckCC]()), after(hdl.SizeOf[wire.Ack]()))))
	code, returned := nack.Get("NackCode"), response.Get("ReturnCode")
	among := func(codes ...wire.NackCode) hdl.Bit {
		found := hdl.False
		for _, c := range codes {
			found = found.Or(code.Is(int(c)))
		}
		return isNack.And(found)
	}

	isAck := isNack.Not()
	v := verdict{Ack: isAck, Probe: isAck.And(ack.Flag("P")), Retx: ack.Flag("Retx"), HasSack: isCC,
		WantsClear: isAck.And(ack.Get("Req").Is(int(wire.ReqClear))),
		HasBytes:   isCC.And(ack.Get("CCType").Is(int(wire.CCNSCC))),
		Resend: among(wire.NackTrimmed, wire.NackTrimmedLastHop, wire.NackTrimmedAck, wire.NackPSNOORWindow, wire.NackRODOOO,
			wire.NackPktNotRcvd, wire.NackAckWithData, wire.NackRcvrInferLoss, wire.NackExpNormal, wire.NackExpError),
		NoPDC:   among(wire.NackNoPDCAvail, wire.NackNoCCCAvail, wire.NackNoBitmap),
		Restart: among(wire.NackNewStartPSN),
		Fatal: among(wire.NackClosing, wire.NackClosingInErr, wire.NackGtdRespUnavail,
			wire.NackInvalidSyn, wire.NackPDCModeMismatch, wire.NackUnexpEvent, wire.NackExpFatal),
		Gone:       among(wire.NackInvDPDCID, wire.NackPDCHdrMismatch),
		WantsClose: isAck.And(ack.Get("Req").Is(int(wire.ReqClose))), Frees: hdl.False,
		Code: hdl.Mux(isNack, code, returned.Extend(8)),
	}
	// If a resend finds the PDC gone, an earlier copy may have been executed.
	v.Fatal = v.Fatal.Or(v.Gone.And(v.Retx))
	v.Shortage = v.NoPDC.Or(among(wire.NackNoPktBuffer, wire.NackNoGtdDelAvail, wire.NackNoSESMsgAvail, wire.NackNoResource))
	v.Answered = hdl.Let(m, "answered", isAck.And(v.Probe.Not(), ack.Get("NextHdr").Is(int(wire.NextResponse)),
		response.Get("Opcode").Is(int(wire.OpNoResponse)).Not()))
	v.Refused = v.Answered.And(returned.Gt(returned.Lit(int(wire.RCOK)))) // NULL also means success

	index, exists := p.PDCIndex(ack.Get("DPDCID"))
	cack := ack.Get("CackPSN")
	r := report{PDC: index, Verdict: v, Covered: cack.Plus(1), Opaque: ack.Get("AckPSNOffset"),
		Named:    hdl.Mux(isNack, nack.Get("NackPSN"), cack.Add(ack.Get("AckPSNOffset").SignExtend(32))),
		SackBase: cack.Low(16).Add(ack.Get("SackPSNOffset")), Received: ack.Get("RcvdBytes"), Sack: ack.Get("SackBitmap")}
	return claim{reply.From.IP, reply.From.Domain, ack.Get("SPDCID"), nack.Get("Payload"), r}, exists.And(isNack.And(nack.Flag("NT")).Not())
}
