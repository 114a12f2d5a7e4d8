// Package tss seals and opens packets with AES-256-GCM, a beat in every cycle, and holds their keys.
//
// [Seal] and [Open] each take a stream of requests and a stream of beats, in the same order. Byte 0 of
// a packet's first beat is the first byte after the TSS header. A packet has at least one beat and ends
// with the one marked Last, whatever its Length: every beat comes out again, with the bytes past Length
// zero, and a packet that ends early gets a useless tag. Beats may have gaps.
//
// Only the inputs wait. A packet's first beat is taken 4 cycles after its request at the earliest, and
// from then on a beat is taken in every cycle that offers one. What comes out cannot be refused, so a
// caller short of room holds back the request. The next request may be taken while a packet's beats pass.
//
// At 512 bits and more, a packet occupies two cycles beside its beats. Last beats are always at least
// arch.PacketCycles apart. Storing a key holds the inputs for about a dozen cycles, between two packets.
//
// Storing a zero entry over a key, and reset, leave nothing of the key, its mask or its powers of H in any RAM or register.
package tss

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Sizes in bytes, over IPv4.
const (
	// OuterBytes is the start of the AAD: the IP source and destination, and the UDP header with checksum 0.
	OuterBytes = 4 + 4 + 8
	// HeaderBytes is the size of wire.TSS.
	HeaderBytes = 12
	// AADBytes is all that is authenticated but not encrypted.
	AADBytes = OuterBytes + HeaderBytes
)

// The same over IPv6, where the header has an SSI. Fields are this wide, and IPv4 uses their low bytes.
const (
	LongOuterBytes  = 16 + 16 + 8
	LongHeaderBytes = 16
	LongAADBytes    = LongOuterBytes + LongHeaderBytes
)

// Latency is the cycles from a beat being taken until it comes out.
const Latency = 16

// TagDelay is the cycles from a packet's last beat coming out until its tag does.
func TagDelay(p arch.Params) int {
	if p.Width == 128 {
		return 4
	}
	return 3
}

// A SealRequest announces a packet to be sealed.
type SealRequest[M any] struct {
	Meta   M `doc:"Comes back unchanged."`
	IPv6   hdl.Bit
	Domain hdl.UInt // arch.Index(p.Domains)
	Length hdl.UInt `doc:"The bytes to encrypt."`                                    // arch.LengthBits
	Outer  hdl.UInt `doc:"The IP addresses and UDP header; the source comes first."` // LongOuterBytes
}

// A Header is what goes in front of a sealed packet.
type Header[M any] struct {
	Meta  M
	Keyed hdl.Bit  `doc:"If not, the packet has been counted and must be dropped; its beats and tag are zero."`
	TSS   hdl.UInt `doc:"The bytes of the TSS header."` // LongHeaderBytes
}

// Sealed is the result of [Seal].
type Sealed[M any] struct {
	Headers hdl.Flow[Header[M]] // with the first beat; the data holds until the next packet's
	Beats   hdl.Flow[arch.Beat]
	Tags    hdl.Flow[hdl.UInt] // the 16 bytes of the ICV, TagDelay after the last beat, for that cycle only
	Left    hdl.UInt           // abi.KeyUse.Left of the domain that was watched a cycle ago
}

// An OpenRequest announces a packet to be opened.
type OpenRequest[M any] struct {
	Meta   M `doc:"Comes back unchanged."`
	IPv6   hdl.Bit
	Length hdl.UInt `doc:"The bytes to decrypt, without the ICV."`               // arch.LengthBits
	AAD    hdl.UInt `doc:"The IP addresses, the UDP header and the TSS header."` // LongAADBytes
}

// A Verdict ends an opened packet. The caller keeps the ICV until then, and compares it with Tag.
type Verdict[M any] struct {
	Meta   M
	Keyed  hdl.Bit  `doc:"If not, the packet has been counted and must be dropped; its beats are zero."`
	Stale  hdl.Bit  `doc:"It is keyed, but behind the replay horizon, and must be dropped."`
	Domain hdl.UInt `doc:"The index of the key's secure domain."`
	Tag    hdl.UInt `doc:"What the ICV must be."`
}

// Opened is the result of [Open].
type Opened[M any] struct {
	Beats    hdl.Flow[arch.Beat]
	Verdicts hdl.Flow[Verdict[M]] // TagDelay after the last beat, for that cycle only
	Misses   hdl.Flow[hdl.UInt]   // the bytes of an abi.KeyMiss, for each packet without a key
	// Accepted is a wire that the caller drives: in the cycle after a verdict, that the packet is keyed, fresh and authentic.
	Accepted hdl.Bit
	Moved    hdl.Bit // only for assertions: a packet moves the replay horizon
}
