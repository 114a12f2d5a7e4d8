package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/responder"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A kind has at most one bit set. With none, the packet is only to be discarded.
type kind struct {
	Request hdl.Bit `doc:"A whole RUD or ROD request, but not read data."`
	Data    hdl.Bit `doc:"Whole read data, in any mode."`
	Loose   hdl.Bit `doc:"A whole RUDI or UUD request."`
	Trimmed hdl.Bit `doc:"A trimmed RUD, ROD or RUDI request."`
	Probe   hdl.Bit
	Clear   hdl.Bit `doc:"A Clear command."`
	Close   hdl.Bit `doc:"A Close command."`
	Credit  hdl.Bit `doc:"A Credit request."`
}

func (k kind) control() hdl.Bit { return k.Probe.Or(k.Clear, k.Close, k.Credit) }

// A packet is what PDS needs of any arrival.
type packet struct {
	Kind     kind
	Kept     hdl.Bit `doc:"It is in the receive buffer, so it needs a placement."`
	Admitted hdl.Bit `doc:"It is kept, and its placement has room. If not, it must change nothing."`
	Sealed   hdl.Bit `doc:"The card is under TSS."`
	LastHop  hdl.Bit
	AR, Syn  hdl.Bit
	Returns  hdl.Bit `doc:"It is read data, whole or trimmed. Its SYN counts as clear, and as naming no PDC."`
	Names    hdl.Bit `doc:"It has no SYN, and its dpdcid or pkt_id names this index."`
	Index    hdl.UInt
	Offset   hdl.UInt `doc:"From the start PSN, with SYN."`
	Clears   hdl.Bit  `doc:"It carries this CLEAR_PSN."`
	Clear    hdl.UInt
	Demands  hdl.Bit  `doc:"It is a whole request or read data that asks for credit."`
	Target   hdl.UInt `doc:"The credit_target of that, or of a Credit request."`
	Skip     hdl.UInt `doc:"The bytes of its PDS header."`
	Nominal  hdl.UInt `doc:"The bytes that it counts for."`
	Envelope responder.Envelope
}

func (p packet) in(mode abi.Mode) hdl.Bit { return p.Envelope.Mode.Is(int(mode)) }

// classified is where headers go, a cycle later. Each item holds until the next.
type classified struct {
	packets  hdl.Flow[packet]
	semantic hdl.Flow[target.Packet]
	replies  hdl.Flow[arch.Reply]
}

func classify(parent *hdl.Module, p arch.Params, settings arch.Settings, now hdl.UInt, room hdl.Bit, in hdl.Flow[header]) classified {
	m := parent.Child("classify", "pds_classify", "Reads the PDS header. Answers go to the sender at once. "+
		"Every packet also goes on down the pipeline, if only to be discarded from the receive buffer in its turn.")
	settings, now, room, in = hdl.In(m, "settings", settings), hdl.In(m, "now", now), hdl.In(m, "room", room), in.Into(m, "header")
	arrival, bytes := in.Data.Arrival, in.Data.Bytes
	request, control := hdl.Parse[wire.Request](m, "req", bytes), hdl.Parse[wire.Control](m, "ctl", bytes)
	id := hdl.Parse[wire.RUDI](m, "rudi", bytes).Get("PktID")
	o := outlineOf(m, request, arrival.Length)
	requestBytes, ccBytes, rudiBytes, uudBytes := hdl.SizeOf[wire.Request](), hdl.SizeOf[wire.RequestCC](), hdl.SizeOf[wire.RUDI](), hdl.SizeOf[wire.UUD]()

	whole := hdl.Let(m, "whole", arrival.Good.And(arrival.Trimmed.Not()))
	trimmed := hdl.Let(m, "trimmed", arrival.Good.And(arrival.Trimmed))
	named := hdl.Let(m.Note("PDC number 0 is reserved."), "named", request.Get("SPDCID").Any())
	withRCCC := func(b hdl.Bit) hdl.Bit {
		if p.RCCC {
			return b
		}
		return hdl.False
	}
	rodCC := withRCCC(o.is("RodCcReq", wire.TypeRODCCReq))
	cc := hdl.Let(m, "is_cc", withRCCC(rodCC.Or(o.is("RudCcReq", wire.TypeRUDCCReq))))
	rod, uud := hdl.Let(m, "is_rod", rodCC.Or(o.is("RodReq", wire.TypeRODReq))), hdl.Let(m, "is_uud", o.is("UudReq", wire.TypeUUDReq))
	rudiRequest, rudiResponse := o.is("RudiReq", wire.TypeRUDIReq), o.is("RudiResp", wire.TypeRUDIResp)
	rudi := hdl.Let(m, "is_rudi", rudiRequest.Or(rudiResponse))
	reliable := hdl.Let(m, "reliable", named.And(rod.Or(cc, o.is("RudReq", wire.TypeRUDReq))))
	isControl := hdl.Let(m, "is_control", o.is("Control", wire.TypeControl))
	command := func(name string, c wire.CtlType) hdl.Bit {
		return whole.And(named, isControl, o.holds(hdl.SizeOf[wire.Control]()), control.Get("CtlType").Eq(hdl.Named("PdsCtl"+name, 4, c)))
	}
	syn := request.Flag("Syn")
	k := hdl.Let(m, "kind", kind{
		Request: whole.And(reliable, hdl.Mux(cc, o.hasRequest(ccBytes), o.hasRequest(requestBytes))),
		Data:    whole.And(reliable.And(hdl.Mux(cc, o.hasData(ccBytes), o.hasData(requestBytes))).Or(rudiResponse.And(o.nextData(), o.hasData(rudiBytes)))),
		Loose:   whole.And(rudiRequest.And(o.hasRequest(rudiBytes)).Or(uud.And(o.hasRequest(uudBytes)))),
		Trimmed: trimmed.And(reliable.Or(rudiRequest), settings.IgnoreTrimmed.Not()),
		Probe:   command("Probe", wire.CtlProbe),
		Clear:   command("ClearCommand", wire.CtlClearCommand),
		Close:   command("CloseCommand", wire.CtlCloseCommand).And(syn.Not()),
		Credit:  withRCCC(command("CreditRequest", wire.CtlCreditRequest).And(syn.Not())),
	})
	semantic := hdl.Let(m, "is_semantic", k.Request.Or(k.Data, k.Loose))
	reply := hdl.Let(m, "is_reply", whole.And(isReply(m, o, bytes)).Or(withRCCC(command("Credit", wire.CtlCredit).And(syn.Not()))))
	arch.Count(m, "rx_trimmed", in.Valid.And(trimmed))
	arch.Count(m, "credit_requests_received", in.Valid.And(k.Credit))
	arch.Count(m, "rx_unsupported", in.Valid.And(whole, semantic.Or(k.control(), reply).Not()))

	from := arrival.From
	from.Domain = hdl.Only(settings.Secure(), from.Domain)
	from = hdl.Let(m, "peer", from)
	hasPDC := hdl.Let(m, "has_pdc", rudi.Or(uud).Not())
	returns := hdl.Let(m, "returns", isControl.Not().And(o.nextData().Or(o.nextSmallData())))
	byNumber, numbered := p.PDCIndex(request.Get("DPDCID"))
	byID, identified := p.PacketPDC(id)
	index := hdl.Let(m, "index", hdl.Mux(rudi, byID, byNumber))
	modeOf := func(mode abi.Mode) hdl.UInt { return hdl.Const(2, mode) }
	mode := hdl.Let(m, "mode", hdl.If(rudi, modeOf(abi.ModeRUDI)).ElseIf(uud, modeOf(abi.ModeUUD)).ElseIf(rod, modeOf(abi.ModeROD)).Else(modeOf(abi.ModeRUD)))
	form := hdl.Let(m.Note("The words of its PDS header, less one."), "form", hdl.Cat(hasPDC, rudi.Or(cc)))
	byHeader := func(of func(bytes int) hdl.UInt) hdl.UInt {
		longest := requestBytes
		if p.RCCC {
			longest = ccBytes
		}
		return hdl.Pick(form, []hdl.UInt{of(uudBytes), of(rudiBytes), of(requestBytes), of(longest)})
	}
	psn, back := request.Get("PSN"), request.Get("ClearPSNOffset")
	return classified{
		packets: cells.Stage(m, "packet", hdl.NewFlow(in.Valid, packet{
			Kind: k, Kept: in.Data.Kept, Admitted: in.Data.Kept.And(room), Sealed: settings.Secure(), LastHop: arrival.TrimmedLastHop,
			AR: request.Flag("AR"), Syn: syn.And(hasPDC, returns.Not()), Returns: returns,
			Names: hdl.Mux(hasPDC, syn.Not().And(numbered), rudiResponse.And(identified)), Index: index, Offset: request.Get("PSNOffset"),
			Clears:  k.Clear.Or(k.Request.And(back.Top())),
			Clear:   hdl.Mux(isControl, control.Get("Payload"), psn.Add(back.SignExtend(32))),
			Demands: cc.And(semantic), Target: hdl.Parse[wire.RequestCC](m, "cc", bytes).Get("CreditTarget"),
			Skip:    byHeader(func(n int) hdl.UInt { return hdl.Const(arch.HeaderBits, n) }),
			Nominal: settings.NominalBytes(arrival.Length),
			Envelope: responder.Envelope{From: from, Mode: mode, Entropy: arrival.Entropy, PeerPDC: hdl.Only(hasPDC, request.Get("SPDCID")),
				Marked: arrival.Marked, Retx: request.Flag("Retx").And(uud.Not()), Arrived: now,
				PSN: hdl.If(k.Probe, control.Get("ProbeOpaque").Extend(32)).ElseIf(k.Clear, control.Get("Payload")).
					ElseIf(rudi, id).Else(hdl.Only(uud.Not(), psn))},
		})).OutOf(m, "packet"),
		semantic: hdl.NewFlow(in.Valid.And(semantic), target.Packet{Secure: settings.Secure(), Domain: from.Domain, MTU: settings.MTU,
			Mode: mode, NextHdr: request.Get("NextHdr"), PDC: index, ID: id.Low(16),
			Length: byHeader(func(n int) hdl.UInt { return arrival.Length.Plus(-n) }),
			Header: byHeader(func(n int) hdl.UInt { return bytes.Field(8*n, 8*target.HeaderBytes) }),
		}).Stage(m, "semantic").OutOf(m, "semantic"),
		replies: hdl.NewFlow(in.Valid.And(reply), arch.Reply{From: from, Entropy: arrival.Entropy, Bytes: bytes.Low(8 * arch.ShortBytes)}).
			Stage(m, "reply").OutOf(m, "reply"),
	}
}
