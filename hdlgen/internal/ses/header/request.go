package header

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A Goal is what every packet of a message says of the whole.
type Goal struct {
	Opcode, Form            hdl.UInt
	HasData                 hdl.Bit
	Length                  hdl.UInt `doc:"The request_length."`
	RemoteOffset, RemoteKey hdl.UInt
	HeaderData              hdl.UInt `doc:"Of a read, which has none: where its data goes."`
}

// An Addressee is the process that a request is for, and who sends it.
type Addressee struct {
	Origin   arch.Origin
	Absolute hdl.Bit
	PID      hdl.UInt
}

// A Part is what sets one packet of a message apart.
type Part struct {
	MessageID, Offset, Length hdl.UInt
	Last                      hdl.Bit
	Unreadable                hdl.Bit // the target must ignore the data
}

// Request is the SES header of one packet. A compact one has zeros behind it.
func Request(m *hdl.Module, to Addressee, goal Goal, part Part) hdl.UInt {
	first := hdl.Let(m, "first_piece", part.Offset.Any().Not())
	hasData := hdl.Let(m, "has_data", goal.HasData.And(first))
	with := func(own hdl.Fields) hdl.Fields {
		own["Opcode"], own["DC"], own["IE"], own["Rel"] = goal.Opcode.Extend(6), hdl.True, part.Unreadable, to.Absolute.Not()
		own["EOM"], own["SOM"], own["JobID"], own["PIDOnFEP"] = part.Last, first, to.Origin.JobID, to.PID
		return own
	}
	// A later packet has its length and offset where the first has the header data.
	later := hdl.Cat(part.Length.Extend(32), part.Offset)
	standard := hdl.Compose[wire.StandardRequest](m, "ses_header", with(hdl.Fields{
		"HD": hasData, "MessageID": part.MessageID, "Initiator": to.Origin.Initiator,
		"BufferOffset": goal.RemoteOffset, "MatchBits": goal.RemoteKey, "RequestLength": goal.Length,
		"HeaderData": hdl.If(hasData, goal.HeaderData).ElseIf(first, hdl.Zero(64)).Else(later),
	}))
	length := goal.Length.Low(arch.LengthBits)
	medium := hdl.Compose[wire.MediumRequest](m, "ses_medium_header", with(hdl.Fields{
		"HD": goal.HasData, "RequestLength": length, "Initiator": to.Origin.Initiator, "MatchBits": goal.RemoteKey,
		"BufferOffset": hdl.Mux(goal.HasData, goal.HeaderData, goal.RemoteOffset),
	}))
	small := hdl.Compose[wire.SmallRequest](m, "ses_small_header", with(hdl.Fields{
		"RequestLength": length, "ResourceIndex": goal.RemoteKey.Low(12), "BufferOffset": goal.RemoteOffset,
	}))
	return byForm(goal.Form, standard, medium.Extend(standard.Width()), small.Extend(standard.Width()))
}

// RequestNextHdr is the next_hdr that announces a [Request].
func RequestNextHdr(form hdl.UInt) hdl.UInt {
	return byForm(form, hdl.Named("PdsNextStandardRequest", 4, wire.NextStandardRequest),
		hdl.Named("PdsNextMediumRequest", 4, wire.NextMediumRequest), hdl.Named("PdsNextSmallRequest", 4, wire.NextSmallRequest))
}

// RequestBytes is the length of a [Request].
func RequestBytes(form hdl.UInt) hdl.UInt {
	bytes := func(n int) hdl.UInt { return hdl.Const(arch.HeaderBits, n) }
	return byForm(form, bytes(hdl.SizeOf[wire.StandardRequest]()), bytes(hdl.SizeOf[wire.MediumRequest]()), bytes(hdl.SizeOf[wire.SmallRequest]()))
}

func byForm(form, standard, medium, small hdl.UInt) hdl.UInt {
	return hdl.If(form.Is(int(abi.FormMedium)), medium).ElseIf(form.Is(int(abi.FormSmall)), small).Else(standard)
}
