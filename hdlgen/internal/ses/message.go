// Package ses is the semantic sublayer of the send half: it queues messages and cuts them into packets.
package ses

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// AnswerSpan is how far above a PDC's oldest packet one may lie that awaits an answer of its own.
const AnswerSpan = 64

// positionShift turns a packet's position in its message into a byte offset.
var positionShift = hdl.IndexBits(abi.MinMTU)

// A Manner is how a message's packets are sent and answered.
type Manner struct {
	Mode     hdl.UInt `doc:"An abi.Mode."`
	Response hdl.Bit  `doc:"It is read data for a peer, and its slot is a response slot."`
	Read     hdl.Bit  `doc:"Its packets ask for their bytes, and carry none."`
	Fetch    hdl.Bit  `doc:"Its answer holds a value."`
	Headroom hdl.UInt `doc:"The bytes of each packet's headers."`
}

// Is reports whether the mode is that one.
func (m Manner) Is(mode abi.Mode) hdl.Bit { return m.Mode.Is(int(mode)) }

// Unconnected reports whether the target has no PDC for the message.
func (m Manner) Unconnected() hdl.Bit { return m.Is(abi.ModeRUDI).Or(m.Is(abi.ModeUUD)) }

// Awaits reports whether each packet needs an answer of its own, for which CACK_PSN cannot stand.
// A read's answer is its data, and a datagram's is that it has left.
func (m Manner) Awaits() hdl.Bit { return m.Read.Or(m.Fetch, m.Unconnected()) }

// A Message is the data of one operation.
type Message struct {
	Ticket          arch.Ticket
	Manner          Manner
	Length, Address hdl.UInt
}

// A Piece is one packet's part of a message.
type Piece struct {
	Ticket   arch.Ticket
	Manner   Manner
	Position hdl.UInt `doc:"Its offset in the message, in units of the least MTU."`
	Last     hdl.Bit
	Length   hdl.UInt
}

// PieceShape is the shape of a Piece.
func PieceShape(p arch.Params) Piece {
	return Piece{Ticket: p.TicketShape(), Manner: Manner{Mode: hdl.Bits(2), Headroom: hdl.Bits(arch.HeaderBits)},
		Position: hdl.Bits(32 - positionShift), Length: hdl.Bits(arch.LengthBits)}
}

// Offset is where the piece lies in its message.
func (p Piece) Offset() hdl.UInt { return p.Position.AppendZeros(positionShift) }

// Payload is the bytes that follow the packet's headers.
func (p Piece) Payload() hdl.UInt { return hdl.Mux(p.Manner.Read, p.Length.Lit(0), p.Length) }

// Fits reports whether so many bytes are one packet under the setting mtu.
func Fits(mtu, length hdl.UInt) hdl.Bit {
	return arch.ByMTU(mtu, func(bytes int) hdl.Bit {
		n := hdl.IndexBits(bytes)
		return length.From(n + 1).Any().Not().And(length.Bit(n).And(length.Low(n).Any()).Not())
	})
}
