package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/wire"
)

// Where the parts of a frame start, in bytes.
var (
	ipAt  = hdl.SizeOf[wire.Ethernet]()
	udpAt = ipAt + hdl.SizeOf[wire.IPv4]()
	// plainAt is the packet, or the TSS header.
	plainAt  = udpAt + hdl.SizeOf[wire.UDP]()
	sealedAt = plainAt + tss.HeaderBytes
)

// The fixed fields of the IP header.
const (
	ipVersion = 4
	ipWords   = 5
	ipHops    = 64
)

func etherTypeIPv4() hdl.UInt { return hdl.Named("EtherTypeIpv4", 16, wire.EtherTypeIPv4) }
func protocolUDP() hdl.UInt   { return hdl.Named("ProtocolUdp", 8, wire.ProtocolUDP) }

// A station is the card's own addresses.
type station struct{ MAC, IP, UDPPort hdl.UInt }

func stationOf(s arch.Settings) station { return station{MAC: s.MAC, IP: s.IP, UDPPort: s.UDPPort} }

// longestHeader is the most bytes that precede a packet.
func longestHeader(p arch.Params) int {
	if p.TSS {
		return sealedAt
	}
	return plainAt
}

// longestTrailer is the most bytes that follow a packet.
func longestTrailer(p arch.Params) int {
	if p.TSS {
		return wire.ICVBytes
	}
	return wire.CRCBytes
}

// byHeader builds a value for each number of bytes that may precede a packet, and picks the one in force.
// Choosing among a few fixed shifts costs far less than a shifter.
func byHeader[T any](p arch.Params, mode protection, build func(headerBytes int) T) T {
	if !p.TSS {
		return build(plainAt)
	}
	return hdl.Mux(mode.Sealed, build(sealedAt), build(plainAt))
}

// overhead is the bytes that precede and follow a packet, from byte start of its frame on.
func overhead(p arch.Params, mode protection, start int) hdl.UInt {
	plain := hdl.Mux(mode.Checked, hdl.Const(16, plainAt+wire.CRCBytes-start), hdl.Const(16, plainAt-start))
	if !p.TSS {
		return plain
	}
	return hdl.Mux(mode.Sealed, hdl.Const(16, sealedAt+wire.ICVBytes-start), plain)
}

// laneBits is the width of a byte's place in its beat.
func laneBits(p arch.Params) int { return hdl.IndexBits(p.BeatBytes()) }

// beatIndex is the number of a beat in its frame, as a constant.
func beatIndex(p arch.Params, n int) hdl.UInt { return hdl.Const(arch.LengthBits-laneBits(p), n) }

// firstPacketBeat is the number of the frame's beat in which the header ends and the packet starts.
func firstPacketBeat(p arch.Params, mode protection) hdl.UInt {
	return byHeader(p, mode, func(headerBytes int) hdl.UInt { return beatIndex(p, headerBytes/p.BeatBytes()) })
}

// A place is where a byte lies in its frame.
type place struct{ Beat, Lane hdl.UInt }

func placeOf(p arch.Params, offset hdl.UInt) place {
	return place{Beat: offset.Low(arch.LengthBits).From(laneBits(p)), Lane: offset.Low(laneBits(p))}
}

// outerBytes is what a CRC or ICV covers of the IP and UDP headers.
func outerBytes(m *hdl.Module, source, destination, entropy, port, udpLength hdl.UInt) hdl.UInt {
	return hdl.Cat(udpHeader(m, entropy, port, udpLength), destination, source)
}

func udpHeader(m *hdl.Module, entropy, port, length hdl.UInt) hdl.UInt {
	return hdl.Compose[wire.UDP](m, "udp", hdl.Fields{"SrcPort": entropy, "DstPort": port, "Length": length})
}

// sumBits holds the sum of an IP header's words.
const sumBits = 20

// halfSums is the first of the two cycles that it takes to add up an IP header's 16-bit words.
type halfSums struct{ First, Second hdl.UInt }

func sumHalves(header hdl.UInt) halfSums {
	sums := [2]hdl.UInt{hdl.Zero(sumBits), hdl.Zero(sumBits)}
	for i, word := range header.Split(16) {
		sums[i%2] = sums[i%2].Add(word.SwapBytes().Extend(sumBits))
	}
	return halfSums{First: sums[0], Second: sums[1]}
}

func (h halfSums) total() hdl.UInt { return h.First.Add(h.Second) }
