package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
)

// StampBits of the time cover 67 ms, eight times the longest service time.
const StampBits = 24

// An Envelope is the part of a packet that its answer needs.
type Envelope struct {
	From         arch.Peer `doc:"Without TSS, the domain is 0."`
	Mode         hdl.UInt  `doc:"An abi.Mode."`
	Entropy      hdl.UInt
	PeerPDC      hdl.UInt `doc:"The packet's spdcid."`
	Marked, Retx hdl.Bit
	Arrived      hdl.UInt `doc:"The low bits of the time."`
	PSN          hdl.UInt `doc:"Of a probe: its tag. Of RUDI: its pkt_id."`
}

// A Sender is where a packet came from.
type Sender struct {
	Known    hdl.Bit `doc:"The packet has a PDC, of this index."`
	Index    hdl.UInt
	Envelope Envelope
}

// A Nack refuses a packet. It acknowledges nothing, so it need not wait.
type Nack struct {
	Code, Payload hdl.UInt
	Probe         hdl.Bit `doc:"It answers a probe or a Credit request, and so names no PSN."`
	To            Sender
}

// A Snapshot is a PDC's window as a packet left it.
type Snapshot struct {
	Covered   hdl.UInt `doc:"CACK_PSN + 1: the gap-free PSN, or the oldest whose stored response is not cleared."`
	Holding   hdl.Bit  `doc:"The PDC has stored responses, so the ACK asks for a clear."`
	GapFree   hdl.UInt `doc:"The first PSN that has not arrived."`
	RcvdBytes hdl.UInt
	Sack      hdl.UInt `doc:"From the gap-free PSN, rounded down to a multiple of 8."`
}

// An Ack is the answer that a packet earns: an ACK, or a RUDI response.
type Ack struct {
	Due      hdl.Bit `doc:"It is to be sent. Not for a RUDI read that is accepted, whose data is its answer."`
	Probe    hdl.Bit `doc:"It answers a probe."`
	Bare     hdl.Bit `doc:"It has no response: it answers a probe, a Close, a Clear or read data."`
	Homeward hdl.Bit `doc:"The PDC is one of this card's own, so the ACK cannot ask for a close."`
	Stores   hdl.Bit `doc:"The response is guaranteed, and is to be kept under the PDC and the low bits of the PSN."`
	Replays  hdl.Bit `doc:"The packet is a duplicate, and gets the response that was kept."`
	Refused  hdl.Bit `doc:"The response is an error, with the Pending's code."`
	Snapshot Snapshot
}

// Pending is what waits for a placement to end.
type Pending struct {
	Live   hdl.Bit       `doc:"The packet has an action, news or an answer. If not, the rest has no meaning."`
	Opens  hdl.Bit       `doc:"It is the first of its PDC."`
	Action target.Action `doc:"No bit is set unless the packet is new and accepted."`
	Code   hdl.UInt      `doc:"As in the verdict."`

	Tells    hdl.Bit  `doc:"The watcher gets an event of progress, or of failure if the packet is refused."`
	Watcher  hdl.UInt `doc:"An endpoint."`
	Endpoint hdl.UInt `doc:"The one that the packet posts to."`
	Life     hdl.UInt `doc:"As in an abi.Event."`

	Start   hdl.UInt `doc:"The PDC's start PSN."`
	Length  hdl.UInt `doc:"As in the verdict, like the rest."`
	Address hdl.UInt
	Permit  arch.Permit
	Atomic  target.AtomicKind
	Summary target.Summary

	From Sender
	Ack  Ack
}

// SenderShape is the shape of a Sender.
func SenderShape(p arch.Params) Sender {
	return Sender{Index: arch.Index(p.PDCs), Envelope: Envelope{From: p.PeerShape(), Mode: hdl.Bits(2), Entropy: hdl.Bits(16),
		PeerPDC: hdl.Bits(16), Arrived: hdl.Bits(StampBits), PSN: hdl.Bits(32)}}
}

// NackShape is the shape of a Nack.
func NackShape(p arch.Params) Nack {
	return Nack{Code: hdl.Bits(8), Payload: hdl.Bits(32), To: SenderShape(p)}
}

// PendingShape is the shape of a Pending.
func PendingShape(p arch.Params) Pending {
	v := target.VerdictShape(p)
	return Pending{Code: v.Code, Watcher: v.Endpoint, Endpoint: v.Endpoint, Life: hdl.Bits(16), Start: hdl.Bits(32), Length: v.Length,
		Address: v.Address, Permit: v.Permit, Atomic: v.Atomic, Summary: v.Summary, From: SenderShape(p),
		Ack: Ack{Snapshot: Snapshot{Covered: hdl.Bits(32), GapFree: hdl.Bits(32), RcvdBytes: hdl.Bits(24), Sack: hdl.Bits(64)}}}
}
