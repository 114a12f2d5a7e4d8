package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// sackBits is the PSNs that one ACK's bitmap covers.
const sackBits = 64

// A verdict is what an ACK, NACK or RUDI response means, whatever its numbers.
type verdict struct {
	Ack        hdl.Bit `doc:"An ACK of any kind."`
	Probe      hdl.Bit `doc:"It answers a probe, and names no packet."`
	Answered   hdl.Bit `doc:"It holds the named packet's response."`
	Settles    hdl.Bit `doc:"The named packet has its result, for which no CACK_PSN could stand."`
	Direct     hdl.Bit `doc:"Only the low 16 bits name the packet: this is for RUDI, or is a delivery."`
	Delivered  hdl.Bit `doc:"No reply: the packet's read data is in, or its datagram has left."`
	HasValue   hdl.Bit `doc:"An atomic's old value stands in place of the SACK bitmap."`
	WantsClear hdl.Bit
	HasSack    hdl.Bit
	HasBytes   hdl.Bit
	Retx       hdl.Bit `doc:"The named packet was a resend."`
	Resend     hdl.Bit `doc:"A NACK: send the packet again at once."`
	Rewind     hdl.Bit `doc:"A NACK: send all again, from the first that is not covered."`
	Shortage   hdl.Bit `doc:"A NACK: send it again after a while."`
	NoPDC      hdl.Bit `doc:"That shortage is of PDCs."`
	Restart    hdl.Bit `doc:"A NACK: use another start PSN."`
	Fatal      hdl.Bit `doc:"A NACK: the PDC is dead."`
	Gone       hdl.Bit `doc:"A NACK: the target does not know the PDC."`
	WantsClose hdl.Bit
	Grant      hdl.Bit     `doc:"A Credit packet, with its count in place of rcvd_bytes."`
	Trimmed    hdl.Bit     `doc:"That resend is for a packet that a switch trimmed."`
	Frees      hdl.Bit     `doc:"No reply, but the mark behind a PDC's last: clear its account."`
	Lent       hdl.Bit     `doc:"That PDC was a peer's."`
	Result     arch.Result `doc:"Of a packet that it settles, or of a PDC that it fails."`
}

// signs are what a reply says of congestion.
type signs struct {
	Marked, Trimmed, LastHop, Restore hdl.Bit
	Penalty, Service, Entropy         hdl.UInt
}

// A report is an ACK or NACK. Its numbers are PSNs until the PDC is identified, and offsets from its start after.
type report struct {
	PDC      hdl.UInt
	Verdict  verdict
	Named    hdl.UInt `doc:"The packet that caused it."`
	Covered  hdl.UInt `doc:"The first packet that CACK_PSN does not cover, or that a ROD target expects."`
	SackBase hdl.UInt
	Opaque   hdl.UInt `doc:"A probe's tag."`
	Received hdl.UInt `doc:"rcvd_bytes."`
	Sack     hdl.UInt
	Signs    signs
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
	isRUDI := hdl.Let(m, "is_rudi", ack.Get("Type").Eq(hdl.Named("PdsTypeRudiResp", 5, wire.TypeRUDIResp)))
	after := func(header int) hdl.UInt {
		return reply.Bytes.Field(8*header, 8*(arch.ShortBytes-hdl.SizeOf[wire.AckCC]()))
	}
	response := readResponse(m, ack.Get("NextHdr"), hdl.Let(m, "response_bytes",
		hdl.If(isCC, after(hdl.SizeOf[wire.AckCC]())).ElseIf(isRUDI, after(hdl.SizeOf[wire.RUDI]())).Else(after(hdl.SizeOf[wire.Ack]()))))
	code := nack.Get("NackCode")
	among := func(codes ...wire.NackCode) hdl.Bit {
		found := hdl.False
		for _, c := range codes {
			found = found.Or(code.Is(int(c)))
		}
		return isNack.And(found)
	}

	isGrant := hdl.Let(m, "is_credit", ack.Get("Type").Eq(hdl.Named("PdsTypeControl", 5, wire.TypeControl)))
	isAck := isNack.Or(isRUDI, isGrant).Not()
	v := verdict{Ack: isAck, Grant: isGrant, Trimmed: among(wire.NackTrimmed, wire.NackTrimmedLastHop),
		Probe: isAck.And(ack.Flag("P")), Retx: ack.Flag("Retx"), HasSack: isCC,
		WantsClear: isAck.And(ack.Get("Req").Is(int(wire.ReqClear))),
		HasBytes:   isCC.And(ack.Get("CCType").Is(int(wire.CCNSCC))),
		Resend: among(wire.NackTrimmed, wire.NackTrimmedLastHop, wire.NackTrimmedAck, wire.NackPSNOORWindow,
			wire.NackPktNotRcvd, wire.NackAckWithData, wire.NackRcvrInferLoss, wire.NackExpNormal, wire.NackExpError),
		Rewind:  among(wire.NackRODOOO),
		Direct:  isRUDI.Or(isNack.And(nack.Flag("NT"))),
		NoPDC:   among(wire.NackNoPDCAvail, wire.NackNoCCCAvail, wire.NackNoBitmap),
		Restart: among(wire.NackNewStartPSN),
		Fatal: among(wire.NackClosing, wire.NackClosingInErr, wire.NackGtdRespUnavail,
			wire.NackInvalidSyn, wire.NackPDCModeMismatch, wire.NackUnexpEvent, wire.NackExpFatal),
		Gone:       among(wire.NackInvDPDCID, wire.NackPDCHdrMismatch),
		WantsClose: isAck.And(ack.Get("Req").Is(int(wire.ReqClose))), Frees: hdl.False, Lent: hdl.False, Delivered: hdl.False,
		Result: hdl.Mux(isNack, arch.Result{Outcome: hdl.Const(4, abi.OutcomeRejected), Code: code}, response.Result),
	}
	// If a resend finds the PDC gone, an earlier copy may have been executed.
	v.Fatal = v.Fatal.Or(v.Gone.And(v.Retx))
	v.Shortage = v.NoPDC.Or(among(wire.NackNoPktBuffer, wire.NackNoGtdDelAvail, wire.NackNoSESMsgAvail, wire.NackNoResource))
	v.Answered = hdl.Let(m, "answered", isAck.And(v.Probe.Not(), response.Present))
	v.HasValue = v.Answered.And(response.HasValue)
	v.Settles = hdl.Mux(isRUDI, response.Present, v.Answered.And(response.HasValue.Or(response.Result.Failed())))

	// A NACK has its PSN, and a RUDI response its pkt_id, where an ACK has CACK_PSN. A Credit has its payload where a NACK has.
	index, exists := p.PDCIndex(ack.Get("DPDCID"))
	cack := ack.Get("CackPSN")
	rudiIndex, rudiExists := p.PacketPDC(cack)
	r := report{PDC: hdl.Mux(v.Direct, rudiIndex, index), Verdict: v, Opaque: ack.Get("AckPSNOffset"),
		Covered:  hdl.Mux(isNack, nack.Get("Payload"), cack.Plus(1)),
		Named:    hdl.Mux(isAck, cack.Add(ack.Get("AckPSNOffset").SignExtend(32)), cack),
		SackBase: cack.Low(16).Add(ack.Get("SackPSNOffset")), Received: hdl.Mux(isGrant, nack.Get("Payload").From(8), ack.Get("RcvdBytes")),
		Signs: signs{Marked: ack.Flag("M"), Trimmed: v.Trimmed, LastHop: code.Is(int(wire.NackTrimmedLastHop)), Restore: v.HasBytes.And(ack.Flag("RestoreCwnd")),
			Penalty: hdl.Only(v.HasBytes, ack.Get("RcvCwndPend")), Service: hdl.Only(v.HasBytes, ack.Get("ServiceTime")), Entropy: reply.Entropy.Low(arch.EntropyBits)},
		Sack: hdl.Mux(response.HasValue, response.Value, ack.Get("SackBitmap"))}
	remote := hdl.Mux(v.Direct, hdl.Zero(16), ack.Get("SPDCID"))
	return claim{reply.From.IP, reply.From.Domain, remote, nack.Get("Payload"), r}, hdl.Mux(v.Direct, rudiExists, exists)
}

// A response is what SES says in a reply.
type response struct {
	Present, HasValue hdl.Bit
	Result            arch.Result
	Value             hdl.UInt
}

func readResponse(m *hdl.Module, nextHdr, bytes hdl.UInt) response {
	plain := hdl.Parse[wire.Response](m, "response", bytes)
	full, small := hdl.Parse[wire.ResponseWithData](m, "data", bytes), hdl.Parse[wire.SmallResponseWithData](m, "small_data", bytes)
	isPlain, isSmall := nextHdr.Is(int(wire.NextResponse)), nextHdr.Is(int(wire.NextSmallResponseWithData))
	hasValue := hdl.Let(m, "has_value", isSmall.Or(nextHdr.Is(int(wire.NextResponseWithData))))
	data := hdl.Let(m, "value_bytes", hdl.Mux(isSmall, bytes.Field(8*hdl.SizeOf[wire.SmallResponseWithData](), 64), bytes.Field(8*hdl.SizeOf[wire.ResponseWithData](), 64)))
	wide := hdl.Mux(isSmall, small.Get("PayloadLength"), full.Get("PayloadLength")).Is(8)

	opcode, returned := plain.Get("Opcode"), plain.Get("ReturnCode")
	refused := returned.Gt(returned.Lit(int(wire.RCOK))) // NULL also means success
	deferred := isPlain.And(opcode.Is(int(wire.OpResponse)), plain.Get("ModifiedLength").Any().Not())
	return response{Present: hasValue.Or(isPlain.And(opcode.Is(int(wire.OpNoResponse)).Not())), HasValue: hasValue,
		Result: hdl.If(refused, refusal(returned.Extend(8))).ElseIf(deferred, arch.ResultOf(abi.OutcomeDeferred)).Else(arch.ResultOf(abi.OutcomeOK)),
		Value:  hdl.Mux(wide, data.SwapBytes(), data.Low(32).SwapBytes().Extend(64))}
}

func refusal(code hdl.UInt) arch.Result {
	return arch.Result{Outcome: hdl.Const(4, abi.OutcomeRefused), Code: code}
}
