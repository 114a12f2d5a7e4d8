package arch

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// A packet is what the transport sends and receives: the bytes from the PDS header to the end of the
// payload, in clear. It starts at byte 0 of its first beat. Framing and protection belong to the port.

// A Beat is one cycle's part of a packet. Bytes past the packet's end hold anything.
type Beat struct {
	Last hdl.Bit
	Data hdl.UInt
}

// BeatShape is the shape of a Beat.
func (p Params) BeatShape() Beat { return Beat{Data: hdl.Bits(p.Width)} }

// A Peer is the far end of a packet.
type Peer struct {
	MAC    hdl.UInt `doc:"The next or last hop."`
	IP     hdl.UInt
	Domain hdl.UInt `doc:"Under TSS, the index of the secure domain; otherwise without meaning."`
}

// PeerShape is the shape of a Peer.
func (p Params) PeerShape() Peer {
	return Peer{MAC: hdl.Bits(48), IP: hdl.Bits(IPBits), Domain: Index(p.Domains)}
}

// A Departure tells the port where the next packet goes. Data is ECN-capable, and control is not.
type Departure struct {
	To      Peer
	Entropy hdl.UInt `doc:"The UDP source port."`
	Control hdl.Bit  `doc:"An ACK, NACK or control packet."`
	Resend  hdl.Bit
	Length  hdl.UInt
}

// DepartureShape is the shape of a Departure.
func (p Params) DepartureShape() Departure {
	return Departure{To: p.PeerShape(), Entropy: hdl.Bits(16), Length: hdl.Bits(LengthBits)}
}

// Outbound is packets on their way to the port. Departures and beats come in the same order, and a
// departure comes no later than its first beat. Once that beat is valid, the rest follow without a gap.
type Outbound struct {
	Departures hdl.Stream[Departure]
	Beats      hdl.Stream[Beat]
}

// An Arrival is the port's verdict on a packet.
type Arrival struct {
	Good           hdl.Bit `doc:"It passed every check; or it is trimmed, passed the FCS and has its first 12 bytes. If not, the port has counted it."`
	Trimmed        hdl.Bit `doc:"A switch cut it short, so nothing vouches for it."`
	TrimmedLastHop hdl.Bit
	Marked         hdl.Bit `doc:"It carried a congestion mark."`
	From           Peer
	Entropy        hdl.UInt
	Length         hdl.UInt
}

// ArrivalShape is the shape of an Arrival.
func (p Params) ArrivalShape() Arrival {
	return Arrival{From: p.PeerShape(), Entropy: hdl.Bits(16), Length: hdl.Bits(LengthBits)}
}

// Inbound is packets from the port, which never waits. Each has at least one beat and no more than
// MaxPacketBytes need, perhaps with gaps, and then one arrival, in the same order. An arrival comes 1 to 32 cycles after
// its packet's last beat, so later packets' beats may come first. Last beats are at least
// PacketCycles apart, and so are arrivals. Nothing may be believed before a good arrival.
type Inbound struct {
	Beats    hdl.Flow[Beat]
	Arrivals hdl.Flow[Arrival]
}

// A Short is a whole packet without payload.
type Short struct {
	Departure Departure
	Bytes     hdl.UInt
}

// ShortShape is the shape of a Short.
func (p Params) ShortShape() Short {
	return Short{Departure: p.DepartureShape(), Bytes: hdl.Bits(8 * ShortBytes)}
}

// A Reply is a good, untrimmed ACK, ACK_CC, NACK or Credit, or a RUDI response without data. It is long enough for the headers
// that it announces, and an ACK for the 4 or 8 bytes of data that its response announces.
type Reply struct {
	From    Peer
	Entropy hdl.UInt `doc:"Its UDP source port. An ACK or NACK has that of the packet which it answers."`
	Bytes   hdl.UInt
}

// ReplyShape is the shape of a Reply.
func (p Params) ReplyShape() Reply {
	return Reply{From: p.PeerShape(), Entropy: hdl.Bits(16), Bytes: hdl.Bits(8 * ShortBytes)}
}
