// Package header makes the SES headers of packets that the card sends.
package header

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// DataHeader is the SES header before length bytes of data that answer a request. A small one has zeros behind it.
func DataHeader(m *hdl.Module, name string, r arch.Response, code, length hdl.UInt) hdl.UInt {
	opcode := hdl.Named("SesResponseWithData", 6, wire.OpResponseWithData)
	id := r.Request.Low(16)
	full := hdl.Compose[wire.ResponseWithData](m, name, hdl.Fields{"Opcode": opcode, "ReturnCode": code, "JobID": r.JobID,
		"ResponseMessageID": id, "ReadRequestMessageID": id, "PayloadLength": length, "ModifiedLength": r.Total, "MessageOffset": r.Offset})
	small := hdl.Compose[wire.SmallResponseWithData](m, name+"_small", hdl.Fields{"Opcode": opcode, "ReturnCode": code, "JobID": r.JobID,
		"PayloadLength": length, "OriginalRequestPSN": r.Request})
	return hdl.Mux(r.Small, small.Extend(full.Width()), full)
}

// DataNextHdr is the next_hdr that announces a [DataHeader].
func DataNextHdr(small hdl.Bit) hdl.UInt {
	return hdl.Mux(small, hdl.Named("PdsNextSmallResponseWithData", 4, wire.NextSmallResponseWithData),
		hdl.Named("PdsNextResponseWithData", 4, wire.NextResponseWithData))
}

// DataHeaderBytes is the length of a [DataHeader] and of the pds bytes before it.
func DataHeaderBytes(small hdl.Bit, pds int) hdl.UInt {
	return hdl.Mux(small, hdl.Const(arch.HeaderBits, pds+hdl.SizeOf[wire.SmallResponseWithData]()),
		hdl.Const(arch.HeaderBits, pds+hdl.SizeOf[wire.ResponseWithData]()))
}
