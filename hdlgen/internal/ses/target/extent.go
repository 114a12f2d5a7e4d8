package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// An extent is the part of a message that a packet with some offset must cover.
type extent struct {
	Inside hdl.Bit  `doc:"A packet of the message starts at the offset. If not, only Before has meaning."`
	Last   hdl.Bit  `doc:"It is the last."`
	Bytes  hdl.UInt `doc:"Its length."`
	Before hdl.UInt `doc:"The packets before it."`
	Others hdl.UInt `doc:"The packets of a message that is not empty, less one."`
}

// locate finds a packet's extent in the second step. Read data is part of a message of readLength bytes.
func locate(parent *hdl.Module, at steps, c claim, readLength hdl.UInt) extent {
	m := parent.Child("extent", "ses_extent", "Finds which part of its message a packet must cover. Messages are cut "+
		"at multiples of the MTU, and an empty one is one empty packet.")
	at, c, readLength = hdl.In(m, "at", at), hdl.In(m, "claim", c), hdl.In(m, "read_length", readLength)
	eager := hdl.Parse[wire.RendezvousExtension](m, "rendezvous", c.Tail).Get("EagerLength")
	total := hdl.Let(m, "total", hdl.If(c.Request.Not(), readLength).ElseIf(c.rendezvous(), eager).Else(c.Summary.RequestLength))

	rest := hdl.Capture(m.Note("From the offset to the message's end; the top bit is the sign."), "rest", at.First,
		total.Extend(33).Sub(c.Offset.Extend(33)))
	lastByte := hdl.Capture(m, "last_byte", at.First, total.Plus(-1))

	packets := func(bytes hdl.UInt) hdl.UInt {
		return arch.ByMTU(c.MTU, func(full int) hdl.UInt { return bytes.From(hdl.IndexBits(full)).Extend(CountBits) })
	}
	aligned := arch.ByMTU(c.MTU, func(full int) hdl.Bit { return c.Offset.Low(hdl.IndexBits(full)).Any().Not() })
	last := hdl.Let(m, "last", exceedsMTU(c.MTU, rest).Not())
	return hdl.Out(m, "extent", hdl.Capture(m, "extent", at.Second, extent{
		Inside: c.Offset.Any().Not().Or(aligned.And(rest.Top().Not(), rest.Any())),
		Last:   last,
		Bytes:  hdl.Mux(last, rest.Low(arch.LengthBits), arch.FullPayload(c.MTU)),
		Before: packets(c.Offset), Others: packets(lastByte),
	}))
}

// sizeFaults is what may be wrong with the lengths and the offset of a request that is no atomic on a region.
type sizeFaults struct {
	OtherMTU     hdl.Bit `doc:"The sender cuts messages to another size, or the payload cannot be one of this operation."`
	Inconsistent hdl.Bit `doc:"The packet is not the part of its message that it says."`
}

// checkSizes compares a request with its extent in the third step.
//
// A packet that ends its message early is at fault, so that such a message never looks whole.
func checkSizes(parent *hdl.Module, at steps, c claim, i intent, e extent) sizeFaults {
	m := parent.Child("sizes", "ses_sizes", "Checks a request's payload, offset and flags against the part of its "+
		"message that it must cover. A packet that causes nothing may have any size.")
	at, c, i, e = hdl.In(m, "at", at), hdl.In(m, "claim", c), hdl.In(m, "intent", i), hdl.In(m, "extent", e)
	first, last, reads := c.Summary.First, c.Summary.Last, i.Action.Reads
	hasData := i.Action.Writes.Or(i.Action.Carries, i.Action.Defers)

	misplaced := e.Inside.Not().Or(first.Not().And(c.Offset.Any().Not()))
	miscut := hdl.Mux(last, exceedsMTU(c.MTU, i.Data), i.Data.Ne(arch.FullPayload(c.MTU)))
	wrongEnd := last.Xor(e.Last)
	wrongLength := hdl.Mux(i.Loose, last.Not().And(e.Last), wrongEnd.Or(i.Data.Ne(e.Bytes), first.Not().And(i.Data.Ne(c.Announced))))
	return hdl.Out(m, "faults", hdl.Capture(m, "faults", at.Third, sizeFaults{
		OtherMTU:     hasData.And(miscut).Or(reads.And(c.Payload.Any().Or(e.Inside.And(wrongEnd)))),
		Inconsistent: hasData.Or(reads).And(misplaced).Or(hasData.And(wrongLength)),
	}))
}
