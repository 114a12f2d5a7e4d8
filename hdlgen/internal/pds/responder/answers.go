package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/wire"
)

const (
	answerDepth = 64
	// stampBits of the time cover 67 ms, eight times the longest service time.
	stampBits = 24
	// serviceCycles is the unit of a service time: 128 ns.
	serviceCycles = 128 * arch.ClockMHz / 1000
	// mprPSNs is the unit in which an ACK gives the window.
	mprPSNs = 128
)

// An answer is an ACK or NACK before it takes its form on the wire.
type answer struct {
	Nack         hdl.Bit
	Code         hdl.UInt `doc:"Of a NACK."`
	Probe, Close hdl.Bit  `doc:"What it answers, if not a request."`
	Known        hdl.Bit  `doc:"The packet has a PDC, of this index."`
	Index        hdl.UInt
	RcvdBytes    hdl.UInt
	Envelope     envelope
	Response     ses.TargetResponse
	Coverage     coverage `doc:"A NACK has its payload in place of the next PSN."`
}

func answerShape(p arch.Params) answer {
	return answer{Code: hdl.Bits(8), Index: arch.Index(p.PDCs), RcvdBytes: hdl.Bits(24),
		Envelope: envelope{From: p.PeerShape(), Entropy: hdl.Bits(16), PeerPDC: hdl.Bits(16), Arrived: hdl.Bits(stampBits), PSN: hdl.Bits(32)},
		Response: ses.TargetResponseShape(), Coverage: coverage{Next: hdl.Bits(32), Sack: hdl.Bits(wordPSNs)}}
}

func answers(parent *hdl.Module, p arch.Params, now hdl.UInt, placed hdl.Stream[arch.Placed[Pending]], nacks hdl.Flow[answer], short hdl.Bit) hdl.Stream[arch.Short] {
	m := parent.Child("answers", "pds_answers", "Queues ACKs as their placements end, and NACKs at once. When the queue "+
		"is full, they are dropped.\n\nA write that failed is already marked as received. So that no ACK ever covers "+
		"it, its PDC is broken from then on, and that packet and all later ACKs become fatal NACKs.")
	now, placed, nacks = hdl.In(m, "now", now), placed.Into(m, "placed"), nacks.Into(m, "nack")
	ended := cells.Hold(m, "ended", placed)
	pending, failed := ended.Data.Meta, ended.Data.Failed
	a := pending.Answer

	flags := hdl.NewRAM(m.Note("Whether each PDC is broken. Its first packet clears the flag."), "broken_pdcs", hdl.Bit{}, p.PDCs, hdl.Distributed)
	broken := hdl.Let(m, "broken", failed.Or(flags.Peek("was_broken", a.Index).And(pending.Opens.Not())))
	flags.Write(ended.Fire().And(pending.Live), a.Index, broken)
	a.Nack, a.Code, a.Coverage.Next = broken, nackCode("UnexpEvent", wire.NackUnexpEvent), only(broken.Not(), a.Coverage.Next)

	ended.Accept(nacks.Valid.Not())
	due := hdl.Let(m, "due", ended.Valid.And(pending.Live, pending.Due.Or(failed)))
	merged := hdl.NewFlow(nacks.Valid.Or(due), hdl.Mux(nacks.Valid, nacks.Data, a)).Stage(m, "merged")
	fits := hdl.Wire(m, "fits", hdl.Bit{})
	queued, room := cells.Queue(m, "queue", merged.If(fits), answerDepth, 1)
	hdl.Drive(fits, room)
	arch.Count(m, "answers_dropped", merged.Valid.And(fits.Not()))
	arch.Count(m, "acks_sent", queued.Fire().And(queued.Data.Nack.Not()))
	arch.Count(m, "nacks_sent", queued.Fire().And(queued.Data.Nack))

	wanted := hdl.Reg(m.Note("Someone lacked a PDC, and no initiator has been asked to close one since."), "wanted", hdl.False)
	q := queued.Data
	asks := hdl.Let(m, "asks", wanted.Q.And(q.Nack.Or(q.Probe, q.Close, q.Response.Refused).Not()))
	wanted.When(hdl.In(m, "scarce", short), hdl.True).When(queued.Fire().And(asks), hdl.False)
	arch.Count(m, "closes_asked", queued.Fire().And(asks))

	return cells.Hold(m, "leaving", hdl.Carry(queued, format(m, q, now, asks))).OutOf(m, "answer")
}

// format is an answer as a packet that leaves now.
func format(m *hdl.Module, a answer, now hdl.UInt, asksClose hdl.Bit) arch.Short {
	bare := hdl.Let(m, "bare", a.Probe.Or(a.Close))
	e, next := a.Envelope, a.Coverage.Next
	number := hdl.Let(m, "number", only(a.Known, arch.PDCNumber(a.Index)))
	waited := hdl.Let(m, "waited", now.Sub(e.Arrived)).From(hdl.IndexBits(serviceCycles))
	ack := hdl.Compose[wire.AckCC](m, "ack_header", hdl.Fields{
		"Type":    pdsType("AckCc", wire.TypeAckCC),
		"NextHdr": hdl.Mux(bare, nextHeader("None", wire.NextNone), nextHeader("Response", wire.NextResponse)),
		"M":       e.Marked, "Retx": e.Retx, "P": a.Probe,
		"Req":          only(a.Response.Refused, hdl.Named("AckReqClear", 2, wire.ReqClear)).Or(only(asksClose, hdl.Named("AckReqClose", 2, wire.ReqClose))),
		"AckPSNOffset": hdl.Mux(a.Probe, e.PSN.Low(16), e.PSN.Low(16).Sub(next.Low(16)).Plus(1)),
		"CackPSN":      next.Plus(-1),
		"SPDCID":       number, "DPDCID": e.PeerPDC,
		"CCType":        hdl.Named("CcNscc", 4, wire.CCNSCC),
		"MPR":           hdl.Const(8, windowPSNs/mprPSNs),
		"SackPSNOffset": hdl.Const(4, 1).Sub(next.Low(3).Extend(4)).SignExtend(16),
		"SackBitmap":    a.Coverage.Sack,
		"ServiceTime":   only(arch.InRange(waited, 1<<16), waited.Low(16)),
		"RcvdBytes":     a.RcvdBytes,
		"OOOCount":      hdl.Ones(16),
	})
	nack := hdl.Compose[wire.Nack](m, "nack_header", hdl.Fields{
		"Type": pdsType("Nack", wire.TypeNack), "M": e.Marked, "Retx": e.Retx,
		"NackCode": a.Code, "NackPSN": only(a.Probe.Not(), e.PSN), "SPDCID": number, "DPDCID": e.PeerPDC, "Payload": next,
	})
	length := func(bytes int) hdl.UInt { return hdl.Const(arch.LengthBits, bytes) }
	bytes := hdl.Cat(a.Response.Bytes(m, "response"), ack)
	return arch.Short{
		Departure: arch.Departure{To: e.From, Entropy: e.Entropy, Control: hdl.True, Resend: hdl.False,
			Length: hdl.If(a.Nack, length(hdl.SizeOf[wire.Nack]())).ElseIf(bare, length(hdl.SizeOf[wire.AckCC]())).Else(length(arch.ShortBytes))},
		Bytes: hdl.Cat(bytes.From(nack.Width()), hdl.Mux(a.Nack, nack, bytes.Low(nack.Width()))),
	}
}
