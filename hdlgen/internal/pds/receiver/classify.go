package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/wire"
)

// An envelope is the part of a packet that its answer needs.
type envelope struct {
	From         arch.Peer `doc:"Without TSS, the domain is 0."`
	Entropy      hdl.UInt
	PeerPDC      hdl.UInt `doc:"The packet's spdcid."`
	Marked, Retx hdl.Bit
	Arrived      hdl.UInt `doc:"The low bits of the time."`
	PSN          hdl.UInt `doc:"Of a probe: its tag."`
}

// A kind has at most one bit set. With none, the packet is only to be discarded.
type kind struct {
	Request hdl.Bit `doc:"A whole RUD request."`
	Trimmed hdl.Bit `doc:"A trimmed RUD request."`
	Ordered hdl.Bit `doc:"A ROD request."`
	Probe   hdl.Bit
	Clear   hdl.Bit `doc:"A Clear command."`
	Close   hdl.Bit `doc:"A Close command."`
}

// A packet is what PDS needs of any arrival.
type packet struct {
	Kind     kind
	Kept     hdl.Bit `doc:"It is in the receive buffer, so it needs a placement."`
	Admitted hdl.Bit `doc:"It is kept, and its placement has room. If not, it must change nothing."`
	LastHop  hdl.Bit
	AR, Syn  hdl.Bit
	Target   hdl.UInt `doc:"The dpdcid, without SYN."`
	Offset   hdl.UInt `doc:"From the start PSN, with SYN."`
	Clears   hdl.Bit  `doc:"It carries a CLEAR_PSN."`
	Cleared  hdl.UInt `doc:"CLEAR_PSN + 1."`
	Nominal  hdl.UInt `doc:"The bytes that it counts for."`
	Envelope envelope
}

// classified is where headers go. Packets and requests are combinational, and replies a cycle later.
type classified struct {
	packets  hdl.Flow[packet]
	requests hdl.Flow[ses.TargetRequest]
	replies  hdl.Flow[arch.Reply]
}

func pdsType(name string, t wire.PDSType) hdl.UInt    { return hdl.Named("PdsType"+name, 5, t) }
func nextHeader(name string, h wire.NextHdr) hdl.UInt { return hdl.Named("PdsNext"+name, 4, h) }

func classify(parent *hdl.Module, settings arch.Settings, now hdl.UInt, room hdl.Bit, in hdl.Flow[header]) classified {
	m := parent.Child("classify", "pds_classify", "Reads the PDS header. ACKs and NACKs go to the sender at once. "+
		"Every packet also goes on down the pipeline, if only to be discarded from the receive buffer in its turn.")
	settings, now, room, in = hdl.In(m, "settings", settings), hdl.In(m, "now", now), hdl.In(m, "room", room), in.Into(m, "header")
	arrival, bytes := in.Data.Arrival, in.Data.Bytes
	request, control := hdl.Parse[wire.Request](m, "req", bytes), hdl.Parse[wire.Control](m, "ctl", bytes)
	is := request.Get("Type").Eq
	holds := func(n int) hdl.Bit { return arrival.Length.Ge(arrival.Length.Lit(n)) }

	whole := hdl.Let(m, "whole", arrival.Good.And(arrival.Trimmed.Not()))
	trimmed := hdl.Let(m, "trimmed", arrival.Good.And(arrival.Trimmed))
	named := hdl.Let(m.Note("PDC number 0 is reserved."), "named", request.Get("SPDCID").Any())
	rud := hdl.Let(m, "rud", named.And(is(pdsType("RudReq", wire.TypeRUDReq))))
	isControl := hdl.Let(m, "is_control", is(pdsType("Control", wire.TypeControl)))
	command := hdl.Let(m, "command", whole.And(named, isControl, holds(hdl.SizeOf[wire.Control]())))
	k := hdl.Let(m, "kind", kind{
		Request: whole.And(rud, request.Get("NextHdr").Eq(nextHeader("StandardRequest", wire.NextStandardRequest)), holds(arch.RequestBytes)),
		Trimmed: trimmed.And(rud),
		Ordered: whole.And(named, is(pdsType("RodReq", wire.TypeRODReq)), holds(hdl.SizeOf[wire.Request]())),
		Probe:   command.And(control.Get("CtlType").Eq(hdl.Named("PdsCtlProbe", 4, wire.CtlProbe))),
		Clear:   command.And(control.Get("CtlType").Eq(hdl.Named("PdsCtlClearCommand", 4, wire.CtlClearCommand))),
		Close:   command.And(request.Flag("Syn").Not(), control.Get("CtlType").Eq(hdl.Named("PdsCtlCloseCommand", 4, wire.CtlCloseCommand))),
	})
	reply := hdl.Let(m, "is_reply", whole.And(isReply(request, holds)))
	arch.Count(m, "rx_trimmed", in.Valid.And(trimmed))
	arch.Count(m, "rx_unsupported", in.Valid.And(whole, k.Request.Or(k.Probe, k.Clear, k.Close, reply).Not()))

	from := arrival.From
	from.Domain = only(settings.Secure(), from.Domain)
	from = hdl.Let(m, "peer", from)
	psn, back := request.Get("PSN"), request.Get("ClearPSNOffset")
	return classified{
		packets: hdl.NewFlow(in.Valid, packet{
			Kind: k, Kept: in.Data.Kept, Admitted: in.Data.Kept.And(room), LastHop: arrival.TrimmedLastHop,
			AR: request.Flag("AR"), Syn: request.Flag("Syn"), Target: request.Get("DPDCID"), Offset: request.Get("PSNOffset"),
			Clears:  k.Clear.Or(k.Request.And(back.Top())),
			Cleared: hdl.Mux(isControl, control.Get("Payload"), psn.Add(back.SignExtend(32))).Plus(1),
			Nominal: settings.NominalBytes(arrival.Length),
			Envelope: envelope{From: from, Entropy: arrival.Entropy, PeerPDC: request.Get("SPDCID"), Marked: arrival.Marked,
				Retx: request.Flag("Retx"), Arrived: now, PSN: hdl.Mux(k.Probe, control.Get("ProbeOpaque").Extend(32), psn)},
		}).OutOf(m, "packet"),
		requests: hdl.NewFlow(in.Valid.And(k.Request), ses.TargetRequest{Secure: settings.Secure(), Domain: from.Domain, MTU: settings.MTU,
			Payload: arrival.Length.Plus(-arch.RequestBytes), Header: bytes.From(8 * hdl.SizeOf[wire.Request]()),
		}).OutOf(m, "request"),
		replies: hdl.NewFlow(in.Valid.And(reply), arch.Reply{From: from, Bytes: bytes.Low(8 * arch.ShortBytes)}).
			Stage(m, "reply").OutOf(m, "reply"),
	}
}

// isReply reports whether a packet is an ACK or NACK that holds the headers that it announces.
func isReply(prologue hdl.Record, holds func(bytes int) hdl.Bit) hdl.Bit {
	is, next := prologue.Get("Type").Eq, prologue.Get("NextHdr").Eq
	complete := func(pds int) hdl.Bit {
		return next(nextHeader("None", wire.NextNone)).And(holds(pds)).Or(
			next(nextHeader("Response", wire.NextResponse)).And(holds(pds + hdl.SizeOf[wire.Response]())))
	}
	return is(pdsType("Ack", wire.TypeAck)).And(complete(hdl.SizeOf[wire.Ack]())).Or(
		is(pdsType("AckCc", wire.TypeAckCC)).And(complete(hdl.SizeOf[wire.AckCC]())),
		is(pdsType("Nack", wire.TypeNack)).And(complete(hdl.SizeOf[wire.Nack]())))
}
