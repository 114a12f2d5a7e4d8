package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/header"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

const (
	answerDepth = 64
	// queuedCredits is the most Credits among the answers, so that a stalled link makes the granter wait.
	queuedCredits = 4
	// mprPSNs is the unit in which an ACK gives the window.
	mprPSNs = 128
	// sackAlignBits of a SACK base are zero.
	sackAlignBits = 3
)

// A heading is what ACKs, NACKs and Credits all have.
type heading struct {
	Nack   hdl.Bit
	Credit hdl.Bit
	Code   hdl.UInt `doc:"Of a NACK."`
	Probe  hdl.Bit
	Number hdl.UInt `doc:"An ACK's CACK_PSN, or the payload of the others."`
	To     Sender
}

func (h heading) isAck() hdl.Bit { return h.Nack.Or(h.Credit).Not() }

// credit is h as a grant, with the fields that a Credit lacks left as they are.
func (h heading) credit(g rccc.Grant) heading {
	h.Nack, h.Credit, h.Number = hdl.False, hdl.True, g.Credit.AppendZeros(h.Number.Width()-arch.CreditBits)
	h.To.Known, h.To.Index = hdl.True, g.PDC
	e := &h.To.Envelope
	e.From, e.PeerPDC, e.Entropy, e.Mode = g.To.Peer, g.To.Remote, g.Entropy, hdl.Const(2, abi.ModeRUD)
	return h
}

// A draft is an answer before it takes its form on the wire.
type draft struct {
	Heading          heading
	Bare, Holding    hdl.Bit
	MayAsk           hdl.Bit  `doc:"It may ask for a close."`
	SackBase         hdl.UInt `doc:"The low 16 bits, less those that are always zero."`
	Sack, RcvdBytes  hdl.UInt
	Small            hdl.Bit
	MessageID, JobID hdl.UInt
	RequestLength    hdl.UInt
	Response         response
}

// answer takes NACKs only in cycles in which no turn starts.
func answer(parent *hdl.Module, p arch.Params, now hdl.UInt, t turn, r response, nacks hdl.Flow[Nack], grants hdl.Stream[rccc.Grant], scarce hdl.Bit,
	over hdl.Flow[hdl.UInt]) (answers hdl.Stream[arch.Short], dropped hdl.Bit) {
	m := parent.Child("answers", "pds_answers", "Queues ACKs as their packets' turns end, and NACKs at once. When the queue "+
		"is full, they are dropped. Credits take the cycles that those leave, and wait for room.\n\n"+
		"The packet that breaks a PDC gets a fatal NACK, and so does each later one in place of its ACK.")
	now, t, r = hdl.In(m, "now", now), t.into(m), hdl.In(m, "response", r)
	nacks = cells.Stage(m, "refusal", nacks.Into(m, "nack"))
	ack, seen, request, broken := t.packet.Ack, t.packet.Ack.Snapshot, t.packet.Summary, t.fate.broken()
	n, bare := nacks.Data, ack.Bare.Or(ack.Probe)

	due := hdl.Let(m, "due", t.acts().And(ack.Due.Or(t.fate.Breaks)))
	ofTurn := heading{Nack: broken, Credit: hdl.False, Code: hdl.Named("NackUnexpEvent", 8, wire.NackUnexpEvent), Probe: ack.Probe,
		Number: hdl.Only(broken.Not(), seen.Covered.Plus(-1)), To: t.packet.From}
	credits, leaves, full := hdl.False, hdl.Wire(m, "credit_leaves", hdl.Bit{}), hdl.Wire(m, "overflows", hdl.Bit{})
	if p.RCCC {
		grants = grants.Into(m, "grant")
		held := hdl.Reg(m.Note("The Credits in the queue."), "held_credits", hdl.Zero(hdl.CountBits(queuedCredits)))
		vacant := hdl.Let(m, "vacant", nacks.Valid.Or(t.ends, held.Q.Top()).Not())
		taken := grants.Accept(vacant.And(full.Not())).Valid
		held.When(taken.Or(leaves), cells.Step(held.Q, taken, leaves))
		credits, ofTurn = grants.Valid.And(vacant), hdl.Mux(t.ends, ofTurn, ofTurn.credit(grants.Data))
	}
	drafts := hdl.NewFlow(nacks.Valid.Or(due, credits), draft{
		Heading: hdl.Mux(nacks.Valid, heading{Nack: hdl.True, Credit: hdl.False, Code: n.Code, Probe: n.Probe, Number: n.Payload, To: n.To}, ofTurn),
		Bare:    bare, Holding: seen.Holding,
		MayAsk:   bare.Or(ack.Homeward, seen.Holding, t.packet.From.Envelope.is(abi.ModeRUDI)).Not(),
		SackBase: seen.GapFree.Low(16).From(sackAlignBits), Sack: seen.Sack, RcvdBytes: seen.RcvdBytes,
		Small: request.Small, MessageID: request.MessageID, JobID: request.JobID, RequestLength: request.RequestLength, Response: r,
	})
	audit(m, t, over, drafts)
	queued, dropped := cells.Lossy(m, "drafts", drafts, answerDepth)
	d := queued.Data
	hdl.Drive(full, dropped)
	hdl.Drive(leaves, queued.Fire().And(d.Heading.Credit))
	arch.Count(m, "credits_sent", leaves)
	arch.Count(m, "acks_sent", queued.Fire().And(d.Heading.isAck()))
	arch.Count(m, "nacks_sent", queued.Fire().And(d.Heading.Nack))

	wanted := hdl.Reg(m.Note("Someone lacked a PDC, and no initiator has been asked to close one since."), "wanted", hdl.False)
	asks := hdl.Let(m, "asks", wanted.Q.And(d.MayAsk, d.Heading.isAck()))
	wanted.When(hdl.In(m, "scarce", scarce), hdl.True).When(queued.Fire().And(asks), hdl.False)
	arch.Count(m, "closes_asked", queued.Fire().And(asks))

	return cells.Hold(m, "leaving", hdl.Carry(queued, d.format(m, now, asks))).OutOf(m, "answer"), hdl.Out(m, "dropped", dropped.And(credits.Not()))
}

// format is the draft as a packet that leaves now.
func (d draft) format(m *hdl.Module, now hdl.UInt, asksClose hdl.Bit) arch.Short {
	h, e, value := d.Heading, d.Heading.To.Envelope, d.Response.Fetched
	rudi := hdl.Let(m, "rudi", e.is(abi.ModeRUDI))
	number := hdl.Let(m, "number", hdl.Only(h.To.Known.And(rudi.Not()), arch.PDCNumber(h.To.Index)))
	waited := hdl.Let(m, "waited", now.Sub(e.Arrived)).From(hdl.IndexBits(arch.ServiceCycles))
	nextResponse := hdl.Named("PdsNextResponse", 4, wire.NextResponse)
	ack := hdl.Compose[wire.AckCC](m, "ack_header", hdl.Fields{
		"Type":    hdl.Named("PdsTypeAckCc", 5, wire.TypeAckCC),
		"NextHdr": hdl.If(d.Bare, hdl.Named("PdsNextNone", 4, wire.NextNone)).ElseIf(value.Present, header.DataNextHdr(d.Small)).Else(nextResponse),
		"M":       e.Marked, "Retx": e.Retx, "P": h.Probe,
		"Req":          hdl.Only(d.Holding, hdl.Named("AckReqClear", 2, wire.ReqClear)).Or(hdl.Only(asksClose, hdl.Named("AckReqClose", 2, wire.ReqClose))),
		"AckPSNOffset": hdl.Mux(h.Probe, e.PSN.Low(16), e.PSN.Low(16).Sub(h.Number.Low(16))),
		"CackPSN":      h.Number,
		"SPDCID":       number, "DPDCID": e.PeerPDC,
		"CCType":        hdl.Named("CcNscc", 4, wire.CCNSCC),
		"MPR":           hdl.Const(8, arch.WindowPSNs/mprPSNs),
		"SackPSNOffset": d.SackBase.AppendZeros(sackAlignBits).Sub(h.Number.Low(16)),
		"SackBitmap":    d.Sack,
		"ServiceTime":   hdl.Only(arch.InRange(waited, 1<<16), waited.Low(16)),
		"RcvdBytes":     d.RcvdBytes,
		"OOOCount":      hdl.Ones(16),
	})
	remote := hdl.Let(m, "remote", hdl.Only(rudi.Not(), e.PeerPDC))
	nack := hdl.Compose[wire.Nack](m, "nack_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeNack", 5, wire.TypeNack), "M": e.Marked, "Retx": e.Retx, "NT": rudi, "NackCode": h.Code,
		"NackPSN": hdl.Only(h.Probe.Not(), e.PSN), "SPDCID": number, "DPDCID": remote, "Payload": h.Number,
	})
	credit := hdl.Compose[wire.Control](m, "credit_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeControl", 5, wire.TypeControl), "CtlType": hdl.Named("PdsCtlCredit", 4, wire.CtlCredit),
		"SPDCID": number, "DPDCID": remote, "Payload": h.Number,
	})
	plain := d.plain(m)
	connectionless := hdl.Cat(plain, rudiHeader(m, nextResponse, e.Marked, e.Retx, e.PSN))

	bytes := hdl.Cat(overlay(value.Present.Not(), plain, d.withData(m)), ack)
	length := func(v hdl.UInt, more int) hdl.UInt { return hdl.Const(arch.LengthBits, v.Width()/8+more) }
	dataLength := func(more int) hdl.UInt {
		return header.DataHeaderBytes(d.Small, ack.Width()/8+more).Extend(arch.LengthBits)
	}
	return arch.Short{
		Departure: arch.Departure{To: e.From, Entropy: e.Entropy, Control: hdl.True, Resend: hdl.False,
			Length: hdl.If(h.isAck().Not(), length(nack, 0)).ElseIf(rudi, length(connectionless, 0)).ElseIf(d.Bare, length(ack, 0)).
				ElseIf(value.Present, hdl.Mux(value.Wide, dataLength(8), dataLength(4))).Else(length(ack, plain.Width()/8))},
		Bytes: overlay(h.isAck().Not(), hdl.Mux(h.Credit, credit, nack), overlay(rudi, connectionless, bytes)),
	}
}

// plain is the SES response without data.
func (d draft) plain(m *hdl.Module) hdl.UInt {
	s := d.Response.Status
	return hdl.Compose[wire.Response](m, "response_header", hdl.Fields{
		"Opcode":     hdl.Mux(s.Declined, hdl.Named("SesResponse", 6, wire.OpResponse), hdl.Named("SesDefaultResponse", 6, wire.OpDefaultResponse)),
		"ReturnCode": s.Code, "MessageID": d.MessageID, "JobID": d.JobID, "ModifiedLength": hdl.Only(s.Declined.Not(), d.RequestLength),
	})
}

// withData is the SES response to a fetch, with the old value behind it.
func (d draft) withData(m *hdl.Module) hdl.UInt {
	f := d.Response.Fetched
	size := hdl.Let(m, "value_bytes", hdl.Mux(f.Wide, hdl.Const(arch.LengthBits, 8), hdl.Const(arch.LengthBits, 4)))
	head := header.DataHeader(m, "data_header", arch.Response{Small: d.Small, JobID: d.JobID,
		Request: requestName(d.Small, d.MessageID, d.Heading.To.Envelope.PSN), Offset: hdl.Zero(32), Total: size.Extend(32)}, codeOK(), size)
	value := hdl.Let(m, "old_bytes", overlay(f.Wide.Not(), f.Old.Low(32).SwapBytes(), f.Old.SwapBytes()))
	return overlay(d.Small, hdl.Cat(value, head.Low(8*hdl.SizeOf[wire.SmallResponseWithData]())), hdl.Cat(value, head))
}

// overlay is long, but starts with short if cond holds.
func overlay(cond hdl.Bit, short, long hdl.UInt) hdl.UInt {
	return hdl.Cat(long.From(short.Width()), hdl.Mux(cond, short, long.Low(short.Width())))
}

// requestName is the Request of an [arch.Response].
func requestName(small hdl.Bit, messageID, psn hdl.UInt) hdl.UInt {
	return hdl.Mux(small, psn, messageID.Extend(psn.Width()))
}

func rudiHeader(m *hdl.Module, next hdl.UInt, marked, retx hdl.Bit, id hdl.UInt) hdl.UInt {
	return hdl.Compose[wire.RUDI](m, "rudi_header", hdl.Fields{
		"Type": hdl.Named("PdsTypeRudiResp", 5, wire.TypeRUDIResp), "NextHdr": next, "M": marked, "Retx": retx, "PktID": id})
}
