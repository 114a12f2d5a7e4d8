package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// An outline is a packet's first bytes and its length.
type outline struct {
	prologue hdl.Record
	words    hdl.UInt // bit i: it has more than i whole words
}

// Every header is made of words of 4 bytes, and no check needs more than 15.
const wordBytes, outlineWords = 4, 16

func outlineOf(m *hdl.Module, prologue hdl.Record, length hdl.UInt) outline {
	words := length.From(hdl.IndexBits(wordBytes))
	return outline{prologue, hdl.Let(m.Note("Bit i: the packet has more than i whole words of 4 bytes."), "words",
		hdl.Mux(arch.InRange(words, outlineWords), cells.Below(words.Low(hdl.IndexBits(outlineWords)), outlineWords), hdl.Ones(outlineWords)))}
}

func (o outline) is(name string, t wire.PDSType) hdl.Bit {
	return o.prologue.Get("Type").Eq(hdl.Named("PdsType"+name, 5, t))
}

func (o outline) next(name string, h wire.NextHdr) hdl.Bit {
	return o.prologue.Get("NextHdr").Eq(hdl.Named("PdsNext"+name, 4, h))
}

func (o outline) holds(bytes int) hdl.Bit {
	hdl.Require(bytes%wordBytes == 0, "%d bytes are not whole words", bytes)
	return o.words.Bit(bytes/wordBytes - 1)
}

// hasRequest reports whether a whole SES request follows a PDS header of so many bytes; the next two do likewise.
func (o outline) hasRequest(pds int) hdl.Bit {
	return o.next("SmallRequest", wire.NextSmallRequest).And(o.holds(pds+hdl.SizeOf[wire.SmallRequest]())).Or(
		o.next("MediumRequest", wire.NextMediumRequest).And(o.holds(pds+hdl.SizeOf[wire.MediumRequest]())),
		o.next("StandardRequest", wire.NextStandardRequest).And(o.holds(pds+hdl.SizeOf[wire.StandardRequest]())))
}

func (o outline) hasResponse(pds int) hdl.Bit {
	return o.next("Response", wire.NextResponse).And(o.holds(pds + hdl.SizeOf[wire.Response]()))
}

func (o outline) hasData(pds int) hdl.Bit {
	return o.nextData().And(o.holds(pds + hdl.SizeOf[wire.ResponseWithData]())).Or(
		o.nextSmallData().And(o.holds(pds + hdl.SizeOf[wire.SmallResponseWithData]())))
}

func (o outline) nextData() hdl.Bit { return o.next("ResponseWithData", wire.NextResponseWithData) }

func (o outline) nextSmallData() hdl.Bit {
	return o.next("SmallResponseWithData", wire.NextSmallResponseWithData)
}

// isReply reports whether a packet is an [arch.Reply] other than a Credit.
func isReply(m *hdl.Module, o outline, bytes hdl.UInt) hdl.Bit {
	plain := func(pds int) hdl.Bit { return o.next("None", wire.NextNone).And(o.holds(pds)).Or(o.hasResponse(pds)) }
	// The sender reads no more than 8 bytes of data.
	valued := func(headers int, response hdl.Record) hdl.Bit {
		n := response.Get("PayloadLength")
		return o.holds(headers+8).Or(o.holds(headers+4).And(n.Is(4)), o.holds(headers).And(n.Is(0)))
	}
	ack := func(name string, pds int) hdl.Bit {
		full, small := hdl.Parse[wire.ResponseWithData](m, name, bytes.From(8*pds)), hdl.Parse[wire.SmallResponseWithData](m, name+"_small", bytes.From(8*pds))
		return plain(pds).Or(o.nextData().And(valued(pds+hdl.SizeOf[wire.ResponseWithData](), full)),
			o.nextSmallData().And(valued(pds+hdl.SizeOf[wire.SmallResponseWithData](), small)))
	}
	return o.is("Ack", wire.TypeAck).And(ack("ack_data", hdl.SizeOf[wire.Ack]())).Or(
		o.is("AckCc", wire.TypeAckCC).And(ack("ack_cc_data", hdl.SizeOf[wire.AckCC]())),
		o.is("Nack", wire.TypeNack).And(plain(hdl.SizeOf[wire.Nack]())),
		o.is("RudiResp", wire.TypeRUDIResp).And(o.hasResponse(hdl.SizeOf[wire.RUDI]())))
}
