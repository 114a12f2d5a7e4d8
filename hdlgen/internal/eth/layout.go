package eth

import (
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/wire"
)

// The sizes of headers, in bytes.
var (
	ethernetBytes, tagBytes = hdl.SizeOf[wire.Ethernet](), hdl.SizeOf[wire.VLAN]()
	ipv4Bytes, ipv6Bytes    = hdl.SizeOf[wire.IPv4](), hdl.SizeOf[wire.IPv6]()
	udpBytes                = hdl.SizeOf[wire.UDP]()
)

// A form is one value of a format. Its methods say where the parts of a frame start, in bytes.
type form struct{ ipv6, sealed, tagged bool }

func pick(cond bool, a, b int) int {
	if cond {
		return a
	}
	return b
}

func (f form) ipAt() int  { return ethernetBytes + pick(f.tagged, tagBytes, 0) }
func (f form) udpAt() int { return f.ipAt() + pick(f.ipv6, ipv6Bytes, ipv4Bytes) }

// countedAt is the first byte that the IP header's length counts.
func (f form) countedAt() int { return pick(f.ipv6, f.udpAt(), f.ipAt()) }

// innerAt is the TSS header, or the packet if there is none.
func (f form) innerAt() int { return f.udpAt() + udpBytes }

func (f form) packetAt() int {
	return f.innerAt() + pick(f.sealed, pick(f.ipv6, tss.LongHeaderBytes, tss.HeaderBytes), 0)
}

// forms lists those that the port has. Bits 2, 1 and 0 of the index say IPv6, sealed and tagged.
func forms(p arch.Params) (all []form) {
	for i := range 8 {
		all = append(all, form{ipv6: i&4 != 0, sealed: i&2 != 0 && p.TSS, tagged: i&1 != 0})
	}
	return all
}

// byForm builds a value for each number that the forms give, and picks the one in force.
// Choosing among a few fixed shifts costs far less than a shifter.
func byForm[T any](p arch.Params, mode format, number func(form) int, build func(int) T) T {
	var numbers []int
	for _, f := range forms(p) {
		numbers = append(numbers, number(f))
	}
	return choose([]hdl.Bit{mode.IPv6, mode.Sealed, mode.Tagged}, numbers, build)
}

func choose[T any](bits []hdl.Bit, numbers []int, build func(int) T) T {
	if len(bits) == 0 {
		return build(numbers[0])
	}
	low, high := numbers[:len(numbers)/2], numbers[len(numbers)/2:]
	if slices.Equal(low, high) {
		return choose(bits[1:], low, build)
	}
	return hdl.Mux(bits[0], choose(bits[1:], high, build), choose(bits[1:], low, build))
}

// plus is x and the number that the form in force gives.
func plus(p arch.Params, mode format, x hdl.UInt, number func(form) int) hdl.UInt {
	return x.Add(byForm(p, mode, number, x.Lit))
}

// The fixed fields of the IP header.
const (
	ipWords = 5
	ipHops  = 64
)

func etherTypeIP(mode format) hdl.UInt {
	return hdl.Mux(mode.IPv6, hdl.Named("EtherTypeIpv6", 16, wire.EtherTypeIPv6), hdl.Named("EtherTypeIpv4", 16, wire.EtherTypeIPv4))
}
func etherTypeVLAN() hdl.UInt { return hdl.Named("EtherTypeVlan", 16, wire.EtherTypeVLAN) }
func protocolUDP() hdl.UInt   { return hdl.Named("ProtocolUdp", 8, wire.ProtocolUDP) }

// A station is the card's own addresses.
type station struct{ VLAN, Priority, MAC, UDPPort, IP hdl.UInt }

func stationOf(s arch.Settings) station {
	return station{VLAN: s.VLAN, Priority: s.Priority, MAC: s.MAC, UDPPort: s.UDPPort, IP: s.IP}
}

// longestTrailer is the most bytes that follow a packet.
func longestTrailer(p arch.Params) int {
	if p.TSS {
		return wire.ICVBytes
	}
	return wire.CRCBytes
}

// overhead is the bytes that precede and follow a packet, from byte start of its frame on.
func overhead(p arch.Params, mode format, start func(form) int) hdl.UInt {
	return byForm(p, mode, func(f form) int { return f.packetAt() - start(f) }, func(headers int) hdl.UInt {
		plain := hdl.Mux(mode.Checked, hdl.Const(16, headers+wire.CRCBytes), hdl.Const(16, headers))
		if !p.TSS {
			return plain
		}
		return hdl.Mux(mode.Sealed, hdl.Const(16, headers+wire.ICVBytes), plain)
	})
}

// laneBits is the width of a byte's place in its beat.
func laneBits(p arch.Params) int { return hdl.IndexBits(p.BeatBytes()) }

// beatIndex is the number of a beat in its frame, as a constant.
func beatIndex(p arch.Params, n int) hdl.UInt { return hdl.Const(arch.LengthBits-laneBits(p), n) }

// firstPacketBeat is the number of the frame's beat in which the header ends and the packet starts.
func firstPacketBeat(p arch.Params, mode format) hdl.UInt {
	return byForm(p, mode, func(f form) int { return f.packetAt() / p.BeatBytes() }, func(n int) hdl.UInt { return beatIndex(p, n) })
}

// A place is where a byte lies in its frame.
type place struct{ Beat, Lane hdl.UInt }

func placeOf(p arch.Params, offset hdl.UInt) place {
	return place{Beat: offset.Low(arch.LengthBits).From(laneBits(p)), Lane: offset.Low(laneBits(p))}
}

// coveredBytes is a pair of addresses and what follows them, as a CRC or ICV covers them. Over IPv4 all moves
// down, and the bytes left at the top have no meaning.
func coveredBytes(mode format, source, destination, rest hdl.UInt) hdl.UInt {
	long, short := hdl.Cat(rest, destination, source), hdl.Cat(rest, destination.Low(32), source.Low(32))
	return hdl.Cat(long.From(short.Width()), hdl.Mux(mode.IPv6, long.Low(short.Width()), short))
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
