package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A claim is what a packet says of itself, in the same terms for every form of header. None of it is checked.
type claim struct {
	Secure                 hdl.Bit
	Domain, MTU, Mode      hdl.UInt
	Request                hdl.Bit `doc:"It is no read data."`
	Legible                hdl.Bit `doc:"The card knows its form and version."`
	Keyless                hdl.Bit `doc:"The header is small."`
	Aborted, Relative      hdl.Bit
	Immediate              hdl.Bit `doc:"It has hd set, even if it is not the first packet."`
	PID, Index, Generation hdl.UInt
	Region                 hdl.UInt `doc:"The entry that holds its region, if it has one."`
	Skip, Payload          hdl.UInt `doc:"The bytes of its header, and those after it."`
	Announced              hdl.UInt `doc:"The payload_length of read data, or of a request that is not the first."`
	Offset                 hdl.UInt `doc:"In its message."`
	Summary                Summary  `doc:"Zeros for read data."`
	Reply                  replyClaim
	Tail                   hdl.UInt `doc:"What follows a request's header. Only here may bytes past the packet's end appear."`
}

// A replyClaim is what only read data says.
type replyClaim struct {
	PDC, ID, Slot, Code hdl.UInt
}

// is reports whether the opcode is one of those given.
func (c claim) is(opcodes ...wire.Opcode) hdl.Bit {
	return among("SesOp", c.Summary.Opcode, opcodes...)
}

func (c claim) deferrable() hdl.Bit { return c.is(wire.OpDeferrableSend, wire.OpDeferrableTSend) }
func (c claim) rendezvous() hdl.Bit { return c.is(wire.OpRendezvousSend, wire.OpRendezvousTSend) }
func (c claim) atomic() hdl.Bit     { return c.is(wire.OpAtomic, wire.OpFetchingAtomic) }

func (c claim) in(mode abi.Mode) hdl.Bit { return c.Mode.Is(int(mode)) }

// whole reports whether the packet is all of its message.
func (c claim) whole() hdl.Bit { return c.Summary.First.And(c.Summary.Last) }

// token is the target's restart token in a deferrable send.
func (c claim) token() hdl.UInt { return c.Summary.BufferOffset.Low(32) }

// takeApart reads a packet's header. It takes no cycle.
func takeApart(m *hdl.Module, p arch.Params, in Packet) claim {
	form := func(name string, next wire.NextHdr) hdl.Bit {
		return hdl.Let(m, name, among("PdsNext", in.NextHdr, next))
	}
	small, medium := form("is_small", wire.NextSmallRequest), form("is_medium", wire.NextMediumRequest)
	standard, data := form("is_standard", wire.NextStandardRequest), form("is_data", wire.NextResponseWithData)
	compact := hdl.Let(m, "is_compact", small.Or(medium))
	request := hdl.Let(m, "is_request", compact.Or(standard))

	// The three requests agree on the place of every field that they share, but for request_length and header_data.
	h := hdl.Parse[wire.StandardRequest](m, "ses", in.Header)
	brief := hdl.Parse[wire.MediumRequest](m, "compact", in.Header)
	reply := hdl.Parse[wire.ResponseWithData](m, "reply", in.Header)
	first, immediate := h.Flag("SOM"), hdl.Let(m, "immediate", h.Flag("HD").And(small.Not()))
	later := hdl.Let(m, "later", standard.And(first.Not()))

	sizes := []int{hdl.SizeOf[wire.SmallRequest](), hdl.SizeOf[wire.MediumRequest](), hdl.SizeOf[wire.StandardRequest]()}
	byForm := func(build func(bytes int) hdl.UInt) hdl.UInt {
		return hdl.If(small, build(sizes[0])).ElseIf(medium, build(sizes[1])).Else(build(sizes[2]))
	}
	size := func(bytes int) hdl.UInt { return hdl.Const(arch.HeaderBits, bytes) }
	skip := hdl.Let(m, "skip", hdl.If(request, byForm(size)).
		ElseIf(data, size(hdl.SizeOf[wire.ResponseWithData]())).Else(size(hdl.SizeOf[wire.SmallResponseWithData]())))

	c := claim{
		Secure: in.Secure, Domain: in.Domain, MTU: in.MTU, Mode: in.Mode,
		Request: request, Legible: h.Get("Ver").Is(0).And(request.Or(data)), Keyless: small,
		Aborted: h.Flag("IE"), Relative: h.Flag("Rel"), Immediate: immediate,
		PID: h.Get("PIDOnFEP"), Index: h.Get("ResourceIndex"), Generation: h.Get("RIGeneration"),
		Skip: skip, Payload: in.Length.Sub(skip.Extend(arch.LengthBits)),
		Announced: hdl.Mux(data, reply.Get("PayloadLength"), hdl.Only(later, h.Get("PayloadLength"))),
		Offset:    hdl.Mux(data, reply.Get("MessageOffset"), hdl.Only(later, h.Get("MessageOffset"))),
		Summary: hdl.Only(request, Summary{
			Opcode: h.Get("Opcode"), First: first, Last: h.Flag("EOM"), HasData: immediate.And(first), Small: compact,
			MessageID:     hdl.Only(standard, h.Get("MessageID")),
			JobID:         h.Get("JobID"),
			Initiator:     hdl.Only(small.Not(), h.Get("Initiator")),
			RequestLength: hdl.Mux(standard, h.Get("RequestLength"), brief.Get("RequestLength").Extend(32)),
			BufferOffset:  hdl.Only(medium.And(immediate).Not(), h.Get("BufferOffset")),
			MatchBits:     hdl.Only(small.Not(), h.Get("MatchBits")),
			HeaderData: hdl.Mux(later, h.Get("MessageOffset").Extend(64),
				hdl.Only(immediate, hdl.Mux(standard, h.Get("HeaderData"), brief.Get("HeaderData")))),
		}),
		Reply: replyClaim{PDC: in.PDC, ID: in.ID, Slot: reply.Get("ReadRequestMessageID").Plus(-1), Code: reply.Get("ReturnCode")},
		Tail:  byForm(func(bytes int) hdl.UInt { return in.Header.Field(8*bytes, 8*(HeaderBytes-sizes[2])) }),
	}
	bits := hdl.IndexBits(p.Regions)
	c.Region = hdl.If(c.deferrable(), c.token().Low(bits)).ElseIf(small, c.Index.Resize(bits)).Else(h.Get("MatchBits").Low(bits))
	return c
}
