package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// A Goal is what every packet of a write says of the whole.
type Goal struct {
	Length, RemoteOffset, RemoteKey hdl.UInt
}

// RequestHeader is the SES header of one piece of a write to the process pid. If unreadable holds,
// it tells the target to ignore the data. A message's ID is its work slot, which is unique while it lasts,
// plus one, since 0 is for packets that belong to no message.
func RequestHeader(m *hdl.Module, origin arch.Origin, pid hdl.UInt, goal Goal, piece Piece, unreadable hdl.Bit) hdl.UInt {
	first := hdl.Let(m, "first_piece", piece.Position.Any().Not())
	return hdl.Compose[wire.StandardRequest](m, "ses_header", hdl.Fields{
		"Opcode": hdl.Named("SesOpWrite", 6, wire.OpWrite), "DC": hdl.True, "IE": unreadable, "Rel": hdl.True,
		"EOM": piece.Last, "SOM": first, "MessageID": piece.Ticket.Slot.Extend(16).Plus(1),
		"JobID": origin.JobID, "PIDOnFEP": pid, "Initiator": origin.Initiator,
		"BufferOffset": goal.RemoteOffset, "MatchBits": goal.RemoteKey, "RequestLength": goal.Length,
		"PayloadLength": hdl.Mux(first, piece.Length.Lit(0), piece.Length),
		"MessageOffset": piece.Position.AppendZeros(positionShift),
	})
}
