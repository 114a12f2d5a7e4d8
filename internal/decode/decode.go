// Package decode reads captures, checks and decrypts their UET frames, and
// prints them. It holds one frame at a time.
package decode

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/gopacket/gopacket/layers"

	"github.com/uetnic/uetnic/wire"
)

// A Status says how far a frame could be read.
type Status string

const (
	Whole     Status = "whole"
	NotUET    Status = "not_uet"
	Cut       Status = "cut" // by the snap length
	Malformed Status = "malformed"
)

// A Check is the outcome of a frame's CRC or ICV.
type Check string

const (
	CRCPassed Check = "crc_passed"
	CRCFailed Check = "crc_failed"
	ICVPassed Check = "icv_passed"
	ICVFailed Check = "icv_failed"
	NoKey     Check = "no_key"    // the key log has none for the frame's source and AN
	Unchecked Check = "unchecked" // there is no trailer, or no key log
)

// A Frame is all that is known of one packet.
type Frame struct {
	Number           int // from 1
	Time             time.Time
	Length, Captured int
	Src, Dst         netip.Addr // invalid without an IP header

	Status    Status
	Check     Check
	Causes    []string // of all that is not whole, or not verified
	Trimmed   bool
	Encrypted bool // the PDS and all after it could not be decrypted

	Headers []Header
	// PayloadBytes counts what followed the headers on the wire, less the CRC or
	// ICV. It is -1 if the headers could not all be read.
	PayloadBytes int
	Payload      []byte // as much of that as was captured; nil if it is encrypted
}

// Verified reports whether the frame is sound and passed its CRC or ICV.
func (f *Frame) Verified() bool {
	return f.Status == Whole && (f.Check == CRCPassed || f.Check == ICVPassed)
}

func (f *Frame) note(format string, args ...any) {
	f.Causes = append(f.Causes, fmt.Sprintf(format, args...))
}

// A Decoder decodes the packets of one capture, in order.
type Decoder struct {
	parser wire.Parser
	keys   keyring // nil without a key log
	frames int
}

// NewDecoder returns a decoder that leaves frames sealed if log is empty.
func NewDecoder(parser wire.Parser, log wire.KeyLog) *Decoder {
	return &Decoder{parser: parser, keys: newKeyring(log)}
}

// Decode makes what it can of any packet.
func (d *Decoder) Decode(p Packet) *Frame {
	d.frames++
	f := &Frame{
		Number: d.frames, Time: p.Time, Length: p.Length, Captured: len(p.Bytes),
		Status: Whole, Check: Unchecked, PayloadBytes: -1,
	}
	if p.Link != layers.LinkTypeEthernet {
		f.Status = NotUET
		f.note("%v: %s", wire.ErrNotUET, linkName(p.Link))
		return f
	}
	parsed, faults := d.parser.Inspect(p.Bytes, p.Length)
	if len(p.Bytes) < FormatOf(&parsed.Ethernet).Bytes {
		f.record(faults)
		return f
	}
	f.Headers = appendHeader(outerHeaders(parsed), LayerTSS, securityHeader(parsed.TSS))
	end := f.readIP(parsed)
	// Faults in other protocols' frames are not ours to report.
	if n := len(faults); n > 0 && errors.Is(faults[n-1], wire.ErrNotUET) {
		f.Status = NotUET
		f.note("%v", faults[n-1])
		return f
	}
	f.record(faults)
	if f.Trimmed = parsed.Trimmed; f.Trimmed {
		f.note("trimmed by a switch")
	}

	cut, trailer := end > len(p.Bytes), 0
	switch {
	case parsed.TSS != nil:
		trailer = wire.ICVBytes
	case !d.parser.NoCRC:
		trailer = wire.CRCBytes
	}
	if !f.Trimmed {
		end -= trailer
	}
	if parsed.CRC {
		f.Check = CRCPassed
	}
	if parsed.TSS != nil {
		text := end - sizeOf(f.Headers)
		if parsed = d.open(f, parsed, text, cut); parsed == nil {
			if f.Encrypted = f.Check != ICVPassed; f.Encrypted && text >= 0 {
				f.PayloadBytes = text
			}
			return f
		}
	}
	f.Headers = append(f.Headers, innerHeaders(parsed)...)
	if rest := end - sizeOf(f.Headers); parsed.PDS != nil && (parsed.HasAllHeaders() || f.Trimmed && !cut && f.Status == Whole) {
		f.PayloadBytes, f.Payload = max(rest, -1), parsed.Payload
	}
	return f
}

// readIP notes the addresses, and returns where the IP packet claims to end.
func (f *Frame) readIP(parsed *wire.Frame) (end int) {
	end = FormatOf(&parsed.Ethernet).Bytes
	if parsed.VLAN != nil {
		end += FormatOf(parsed.VLAN).Bytes
	}
	f.Src = parsed.Source()
	if ip := parsed.IPv4; ip != nil {
		f.Dst = netip.AddrFrom4(ip.Dst)
		end += int(ip.TotalLength)
	} else if ip := parsed.IPv6; ip != nil {
		f.Dst = netip.AddrFrom16(ip.Dst)
		end += FormatOf(ip).Bytes + int(ip.PayloadLength)
	}
	return end
}

func (f *Frame) record(faults []error) {
	for _, err := range faults {
		f.note("%v", err)
		switch {
		case errors.Is(err, wire.ErrCRC):
			f.Check = CRCFailed
		case errors.Is(err, wire.ErrICV):
			f.Check = ICVFailed
		case !errors.Is(err, wire.ErrCut):
			f.Status = Malformed
		case f.Status == Whole:
			f.Status = Cut
		}
	}
}

// open decrypts a frame with text bytes of ciphertext, or says in f why not and returns nil.
func (d *Decoder) open(f *Frame, sealed *wire.Frame, text int, cut bool) *wire.Frame {
	keys := d.keys[sender{sealed.Source(), sealed.TSS.AN}]
	switch {
	case f.Status == Malformed:
		return nil
	case d.keys == nil:
		f.note("no key log")
		return nil
	case keys == nil:
		f.Check = NoKey
		f.note("the key log has no key for %v with AN %d", sealed.Source(), sealed.TSS.AN)
		return nil
	case cut || sealed.Trimmed:
		start := *sealed
		start.Trimmed, start.Payload = true, slices.Clip(sealed.Payload[:min(text, len(sealed.Payload))])
		plain, err := keys.openUnchecked(&start)
		if err != nil {
			f.note("%v", err)
		} else {
			f.note("decrypted without authentication")
		}
		return plain
	}
	plain, err := keys.open(sealed)
	f.Check = ICVPassed
	if err != nil {
		f.record([]error{err})
	}
	return plain
}
