package fabric

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/gopacket/gopacket"
)

// The traffic classes of a link that is given no others.
const (
	DSCPTrimmable      = 8  // data that a switch may trim
	DSCPTrimmed        = 16 // set by the switch that trims
	DSCPTrimmedLastHop = 32 // set instead where a Clos trims toward a host
	DSCPControl        = 46 // ACKs, NACKs and control packets
)

// Classes are the DSCPs by which a link tells frames apart.
type Classes struct {
	Data, Resend   uint8 // may be trimmed
	Trimmed        uint8
	TrimmedLastHop uint8
	Control        uint8 // every other IP frame counts as data
}

func (c Classes) orDefault() Classes {
	return cmp.Or(c, Classes{Data: DSCPTrimmable, Resend: DSCPTrimmable, Control: DSCPControl,
		Trimmed: DSCPTrimmed, TrimmedLastHop: DSCPTrimmedLastHop})
}

func (c Classes) trimmable(dscp uint8) bool { return dscp == c.Data || dscp == c.Resend }

// urgent reports whether a class overtakes data in a Clos.
func (c Classes) urgent(dscp uint8) bool {
	return dscp == c.Control || dscp == c.Trimmed || dscp == c.TrimmedLastHop
}

// Validate refuses classes that a link could not tell apart. The zero value stands for the defaults.
func (c Classes) Validate() error {
	switch c = c.orDefault(); {
	case max(c.Data, c.Resend, c.Trimmed, c.TrimmedLastHop, c.Control) > 0x3f:
		return fmt.Errorf("the classes are %+v; a DSCP must be from 0 to 63", c)
	case c.trimmable(c.Control):
		return fmt.Errorf("control and data share class %d, so the link could not tell ACKs from data", c.Control)
	}
	return nil
}

const (
	trimmedPayload = 64 // bytes of IP payload that trimming keeps
	minFrame       = 60

	etherTypeOffset = 12
	etherTypeIPv4   = 0x0800
	etherTypeIPv6   = 0x86dd
	etherTypeVLAN   = 0x8100
	ipv4MinHeader   = 20
	ipv6Header      = 40
)

var be = binary.BigEndian

// An ipHeader is the IPv4 or IPv6 header within a frame.
type ipHeader struct {
	bytes []byte
	end   int // where in the frame the payload starts
	v6    bool
}

// ip finds the IP header, behind any VLAN tags.
func (f *Frame) ip() (h ipHeader, ok bool) {
	at := etherTypeOffset
	for at+2 <= len(f.Bytes) && be.Uint16(f.Bytes[at:]) == etherTypeVLAN {
		at += 4
	}
	start := at + 2
	if start >= len(f.Bytes) {
		return h, false
	}
	var size int
	switch be.Uint16(f.Bytes[at:]) {
	case etherTypeIPv4:
		size = 4 * int(f.Bytes[start]&0xf)
	case etherTypeIPv6:
		size, h.v6 = ipv6Header, true
	}
	if h.end = start + size; size < ipv4MinHeader || h.end > len(f.Bytes) {
		return h, false
	}
	h.bytes = f.Bytes[start:h.end]
	return h, true
}

// dscpShift is where the DSCP lies in the header's first 16 bits.
func (h ipHeader) dscpShift() int {
	if h.v6 {
		return 6
	}
	return 2
}

func (h ipHeader) dscp() uint8 { return uint8(be.Uint16(h.bytes) >> h.dscpShift() & 0x3f) }

func (h ipHeader) ecn() uint8 { return uint8(be.Uint16(h.bytes) >> (h.dscpShift() - 2) & 3) }

// setClass rewrites the DSCP and the ECN bits, and then the checksum of all the header.
func (h ipHeader) setClass(dscp, ecn uint8) {
	shift := h.dscpShift() - 2
	be.PutUint16(h.bytes, be.Uint16(h.bytes)&^(0xff<<shift)|uint16(dscp<<2|ecn)<<shift)
	if !h.v6 {
		be.PutUint16(h.bytes[10:], 0)
		be.PutUint16(h.bytes[10:], gopacket.FoldChecksum(gopacket.ComputeChecksum(h.bytes, 0)))
	}
}

// mark sets congestion experienced in a frame that is ECN-capable and unmarked, and reports whether this was one.
func (f *Frame) mark() bool {
	const notCapable, experienced = 0, 3
	h, ok := f.ip()
	if !ok || h.ecn() == notCapable || h.ecn() == experienced {
		return false
	}
	h.setClass(h.dscp(), experienced)
	return true
}

// DSCP returns the frame's traffic class, if it holds an IPv4 or IPv6 packet.
func (f *Frame) DSCP() (dscp uint8, ok bool) {
	h, ok := f.ip()
	if !ok {
		return 0, false
	}
	return h.dscp(), true
}

// trim does what a congested switch does to a trimmable frame, and reports
// whether this was one. The UDP length and the ECN bits stay as they were.
func (f *Frame) trim(c Classes) bool {
	h, ok := f.ip()
	if !ok || !c.trimmable(h.dscp()) {
		return false
	}
	length, counted := h.bytes[2:], len(h.bytes) // IPv4's length counts its header
	if h.v6 {
		length, counted = h.bytes[4:], 0
	}
	kept := max(0, min(trimmedPayload, int(be.Uint16(length))-counted, len(f.Bytes)-h.end))
	be.PutUint16(length, uint16(counted+kept))
	h.setClass(c.Trimmed, h.ecn())
	f.Bytes = f.Bytes[:h.end+kept]
	for len(f.Bytes) < minFrame {
		f.Bytes = append(f.Bytes, 0)
	}
	return true
}
