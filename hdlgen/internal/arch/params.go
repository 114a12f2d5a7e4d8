// Package arch is what the blocks of the core agree on: its sizes, and the values that pass between them.
//
// Byte strings (addresses, headers, data) have their first byte in the low bits.
// Each shape function returns the widths of its type.
package arch

import (
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// Fixed sizes.
const (
	ClockMHz = 250
	// TimeBits is the width of the time, in cycles: nine years' worth.
	TimeBits = 56
	// LengthBits holds the length of any frame.
	LengthBits = 14
	// IPBits holds an IPv6 address, or an IPv4 address followed by zeros.
	IPBits = 128
	// RequestBytes is the longest PDS and SES headers that the card puts before a payload.
	RequestBytes = 16 + 44
	// MaxPacketBytes is the longest packet, from its PDS header to the end of its payload: one of a rendezvous.
	MaxPacketBytes = RequestBytes + 24 + abi.MaxMTU
	// ShortBytes is the longest packet that needs no DMA: an ACK_CC with a response and an atomic's old value.
	ShortBytes = 32 + 20 + 8
	// HeaderBits holds the length of a packet's PDS and SES headers.
	HeaderBits = 6
	// WindowPSNs is the PSNs above the gap-free one that a target tracks.
	WindowPSNs = 1024
	// StoredResponses is how many PSNs above CLEAR_PSN may have a response that the target must keep.
	StoredResponses = 16
	// ServiceCycles is the unit of an ACK's service time: 128 ns.
	ServiceCycles = 128 * ClockMHz / 1000
	// CreditBits is the width of a count of receiver credit, which wraps.
	CreditBits = 24
	// CreditUnit is the nominal bytes in which credit counts.
	CreditUnit = 256
	// EntropyBits of a UDP source port vary; those above are ones.
	EntropyBits = 14
	// PacketCycles is the most that any block may spend on a small packet.
	PacketCycles = 4
)

// Params are the generator's options. Every count is a power of two.
type Params struct {
	Width        int // bits in a beat
	TSS          bool
	Atomics      bool
	RCCC         bool
	Push         bool
	PDCs         int
	Trackers     int
	PDCWindow    int
	Keys         int
	Regions      int
	Endpoints    int
	WorkSlots    int
	Routes       int
	Destinations int
	Domains      int
}

// Default is the 100 Gb/s core.
func Default() Params {
	return Params{Width: 512, TSS: true, Atomics: true, RCCC: true, Push: true, PDCs: 1024, Trackers: 2048, PDCWindow: 256, Keys: 2048, Regions: 1024,
		Endpoints: 16, WorkSlots: 4096, Routes: 1024, Destinations: 1024, Domains: 16}
}

// ResponseSlots is the packets of read data that the card can owe its peers at one time.
func (p Params) ResponseSlots() int { return min(p.Trackers, p.WorkSlots) }

// Contexts is the size of the table of congestion contexts. Its lower half holds the host's destinations, and its
// upper half one for the read data of each PDC.
func (p Params) Contexts() int { return 2 * max(p.Destinations, p.PDCs) }

// Narrow reports whether the core is the 25 Gb/s one. That is meant for small parts, where it must use
// LUTs, block RAM and UltraRAM evenly.
func (p Params) Narrow() bool { return p.Width <= 128 }

// BulkStyle is the kind of RAM for the deepest buffers and queues.
func (p Params) BulkStyle() hdl.Style {
	if p.Narrow() {
		return hdl.Ultra
	}
	return hdl.Block
}

// Backlog scales a count of packets that the default core needs to one for this core's rate.
func (p Params) Backlog(packets int) int {
	const narrowest = 64 // the depth of LUT RAM
	if p.Narrow() {
		return min(packets, narrowest)
	}
	return packets
}

// BeatBytes is the bytes in a beat.
func (p Params) BeatBytes() int { return p.Width / 8 }

// Index is the shape of an index into a table of n entries.
func Index(n int) hdl.UInt { return hdl.Bits(hdl.IndexBits(n)) }

// InRange reports whether a number from the host or the wire is an index into a table of n entries.
func InRange(number hdl.UInt, n int) hdl.Bit {
	if bits := hdl.IndexBits(n); number.Width() > bits {
		return number.From(bits).Any().Not()
	}
	return hdl.True
}

// PDCNumber is a PDC's name on the wire, where 0 is reserved: its index plus one.
func PDCNumber(index hdl.UInt) hdl.UInt { return index.Extend(16).Plus(1) }

// PDCIndex undoes PDCNumber, and reports whether the number names one of p's PDCs.
func (p Params) PDCIndex(number hdl.UInt) (index hdl.UInt, exists hdl.Bit) {
	return number.Low(hdl.IndexBits(p.PDCs)).Plus(-1), number.Any().And(number.Le(number.Lit(p.PDCs)))
}

// Count adds one to the counter of that name in each cycle in which cond holds. One place counts each.
func Count(m *hdl.Module, counter string, cond hdl.Bit) { m.Pulse(counter, cond) }
