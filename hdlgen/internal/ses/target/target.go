// Package target is the semantic sublayer for packets that arrive: it checks requests and read data, finds where
// their bytes go, and executes atomics.
package target

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// Cycles is the time from a packet to its verdict.
	Cycles = 5
	// HeaderBytes is the most that a verdict depends on: a standard header, the atomic extension and two operands.
	HeaderBytes = 44 + 4 + 32
	// CountBits counts the packets of a message.
	CountBits = 22
)

// A Packet is the SES part of a request or of read data. Packets are at least [arch.PacketCycles] apart.
type Packet struct {
	Secure  hdl.Bit `doc:"It was sealed, so its domain counts."`
	Domain  hdl.UInt
	MTU     hdl.UInt `doc:"The setting."`
	Mode    hdl.UInt `doc:"An abi.Mode."`
	NextHdr hdl.UInt `doc:"A small, medium or standard request, or a response with data."`
	PDC     hdl.UInt `doc:"Of read data: the index that its dpdcid or pkt_id names."`
	ID      hdl.UInt `doc:"Of RUDI read data: the low 16 bits of its pkt_id."`
	Length  hdl.UInt `doc:"From the SES header to the packet's end; no less than that header."`
	Header  hdl.UInt `doc:"Bytes past the packet's end hold anything."`
}

// PacketShape is the shape of a Packet.
func PacketShape(p arch.Params) Packet {
	return Packet{Domain: arch.Index(p.Domains), MTU: hdl.Bits(2), Mode: hdl.Bits(2), NextHdr: hdl.Bits(4), PDC: arch.Index(p.PDCs),
		ID: hdl.Bits(16), Length: hdl.Bits(arch.LengthBits), Header: hdl.Bits(8 * HeaderBytes)}
}

// An Action is what a packet that is accepted causes. With no bit set, it causes nothing.
type Action struct {
	Writes   hdl.Bit `doc:"Its payload goes to the address."`
	Carries  hdl.Bit `doc:"Its payload goes to the endpoint's inbox. It posts too."`
	Posts    hdl.Bit `doc:"The endpoint gets an event."`
	Defers   hdl.Bit `doc:"It starts a deferrable send that is put off. It posts too."`
	Reads    hdl.Bit `doc:"The bytes at the address go back."`
	Atomic   hdl.Bit `doc:"The word at the address changes."`
	Fetches  hdl.Bit `doc:"And its old value goes back."`
	Delivers hdl.Bit `doc:"It answers a read of this card's. It writes too, unless it reports an error."`
}

// A Summary is a request's header, in the terms of a standard one.
type Summary struct {
	Opcode                   hdl.UInt
	First, Last, HasData     hdl.Bit
	Small                    hdl.Bit  `doc:"The header was small or medium."`
	MessageID                hdl.UInt `doc:"Of read data: the Request of its Delivery."`
	JobID                    hdl.UInt
	Initiator, RequestLength hdl.UInt
	BufferOffset             hdl.UInt
	MatchBits                hdl.UInt `doc:"Of an atomic on a region: the value to compare with."`
	HeaderData               hdl.UInt `doc:"Of an atomic on a region: the operand. Of a read: its message_offset, as of any packet that is not the first."`
}

// An AtomicKind is an operation and a type that the card serves.
type AtomicKind struct {
	Opcode       hdl.UInt `doc:"The low five bits of the atomic opcode."`
	Wide, Signed hdl.Bit
}

// A Verdict says what may be done with a packet.
type Verdict struct {
	Refused  hdl.Bit  `doc:"The request is to be answered with the code. It has no action."`
	Stray    hdl.Bit  `doc:"It is read data that no open read expects. It has no action."`
	Code     hdl.UInt `doc:"If refused, the return code. Of read data that does not write: the error that it reports."`
	Action   Action
	Endpoint hdl.UInt
	Skip     hdl.UInt `doc:"The bytes of its SES header."`
	Length   hdl.UInt `doc:"The bytes to write, carry or read."`
	Address  hdl.UInt
	Permit   arch.Permit
	UseOnce  hdl.Bit  `doc:"The region that it reaches serves only one message."`
	Before   hdl.UInt `doc:"The packets of its message that were sent before it."`
	After    hdl.UInt `doc:"If it posts and is the first: the packets for which its event must wait."`
	Atomic   AtomicKind
	Summary  Summary
}

// VerdictShape is the shape of a Verdict.
func VerdictShape(p arch.Params) Verdict {
	return Verdict{Code: hdl.Bits(6), Endpoint: arch.Index(p.Endpoints), Skip: hdl.Bits(arch.HeaderBits), Length: hdl.Bits(arch.LengthBits),
		Address: hdl.Bits(64), Permit: p.PermitShape(), Before: hdl.Bits(CountBits), After: hdl.Bits(CountBits),
		Atomic: AtomicKind{Opcode: hdl.Bits(5)}, Summary: SummaryShape()}
}

// SummaryShape is the shape of a Summary.
func SummaryShape() Summary {
	return Summary{Opcode: hdl.Bits(6), MessageID: hdl.Bits(16), JobID: hdl.Bits(24), Initiator: hdl.Bits(32), RequestLength: hdl.Bits(32),
		BufferOffset: hdl.Bits(64), MatchBits: hdl.Bits(64), HeaderData: hdl.Bits(64)}
}

// An Atomic is one operation on an aligned word. Values are numbers, and those of 32 bits have zeros above.
type Atomic struct {
	Kind                      AtomicKind
	Address, Compare, Operand hdl.UInt
}

// AtomicShape is the shape of an Atomic.
func AtomicShape() Atomic {
	return Atomic{Kind: AtomicKind{Opcode: hdl.Bits(5)}, Address: hdl.Bits(64), Compare: hdl.Bits(64), Operand: hdl.Bits(64)}
}

// An Outcome ends the oldest Atomic, after the status of its write.
type Outcome struct {
	Failed hdl.Bit `doc:"A DMA failed."`
	Old    hdl.UInt
}

// OutcomeShape is the shape of an Outcome.
func OutcomeShape() Outcome { return Outcome{Old: hdl.Bits(64)} }
