package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"net/netip"

	"github.com/uetnic/uetnic/internal/layout"
)

// CRCBytes is the size of the CRC-32C trailer.
const CRCBytes = 4

// A Frame is a UET packet in an Ethernet frame, without the FCS.
// Headers that it lacks are nil.
type Frame struct {
	Ethernet Ethernet
	VLAN     *VLAN
	IPv4     *IPv4 // this or IPv6
	IPv6     *IPv6
	UDP      *UDP // this or Entropy
	Entropy  *Entropy

	// TSS is set in a sealed frame. Its SSI is on the wire only if SP is set.
	// The headers below are then nil, and Payload holds the ciphertext and ICV.
	TSS *TSSWithSSI

	PDS       any // *Request, *RequestCC, *Ack, *AckCC, *AckCCX, *Nack, *NackCCX, *Control, *RUDI or *UUD
	SES       any // *StandardRequest, *MediumRequest, *SmallRequest, *Response, *ResponseWithData or *SmallResponseWithData
	Extension any // *AtomicExtension or *RendezvousExtension
	Payload   []byte

	CRC     bool   // a CRC-32C follows the payload
	Trimmed bool   // a switch cut the packet; Payload holds all that follows the last whole header
	Padding []byte // what follows the IP packet

	reserved map[any][]byte // the reserved bits that Parse found set, by header
}

// A Path is what the outer headers of a frame say.
type Path struct {
	SrcMAC, DstMAC [6]byte
	Src, Dst       netip.Addr // both IPv4 or both IPv6
	Entropy        uint16
	DSCP, ECN      uint8
}

// NewFrame returns a frame with Ethernet, IP and UDP headers and a CRC.
// The caller adds the rest.
func NewFrame(p Path) (*Frame, error) {
	const hops = 64
	f := &Frame{
		Ethernet: Ethernet{Dst: p.DstMAC, Src: p.SrcMAC},
		UDP:      &UDP{SrcPort: p.Entropy, DstPort: UDPPort},
		CRC:      true,
	}
	switch {
	case p.Src.Is4() && p.Dst.Is4():
		f.Ethernet.EtherType = EtherTypeIPv4
		f.IPv4 = &IPv4{
			Version: 4, IHL: 5, DSCP: p.DSCP, ECN: p.ECN, DF: true, TTL: hops,
			Protocol: ProtocolUDP, Src: p.Src.As4(), Dst: p.Dst.As4(),
		}
	case p.Src.Is6() && p.Dst.Is6():
		f.Ethernet.EtherType = EtherTypeIPv6
		f.IPv6 = &IPv6{
			Version: 6, DSCP: p.DSCP, ECN: p.ECN, HopLimit: hops,
			NextHeader: ProtocolUDP, Src: p.Src.As16(), Dst: p.Dst.As16(),
		}
	default:
		return nil, fmt.Errorf("addresses %v and %v are not both IPv4 or both IPv6", p.Src, p.Dst)
	}
	return f, nil
}

// Source returns the IP source address.
func (f *Frame) Source() netip.Addr {
	switch {
	case f.IPv4 != nil:
		return netip.AddrFrom4(f.IPv4.Src)
	case f.IPv6 != nil:
		return netip.AddrFrom16(f.IPv6.Src)
	default:
		return netip.Addr{}
	}
}

// Marshal returns the frame's bytes. It works out the IP and UDP lengths, the
// IPv4 checksum and the CRC. It writes every other field as given, so that a
// test can make a frame that contradicts itself. A parsed frame comes out as it
// went in, reserved bits included.
func (f *Frame) Marshal() ([]byte, error) {
	b, at, err := f.marshal()
	if err != nil {
		return nil, err
	}
	if f.CRC {
		end := len(b) - CRCBytes
		binary.BigEndian.PutUint32(b[end:], checksum(f.covered(b[:end], at)))
	}
	return append(b, f.Padding...), nil
}

// offsets says where a frame's parts start.
type offsets struct {
	ip, udp int
	inner   int // the PDS header, or the ciphertext
}

// marshal writes up to the end of the IP packet, with zeros for the CRC.
func (f *Frame) marshal() ([]byte, offsets, error) {
	var at offsets
	if (f.IPv4 == nil) == (f.IPv6 == nil) || (f.UDP == nil) == (f.Entropy == nil) {
		return nil, at, errors.New("a frame needs one of IPv4 and IPv6, and one of UDP and Entropy")
	}
	w := writer{frame: f}
	w.put(&f.Ethernet)
	w.put(orNil(f.VLAN))
	at.ip = len(w.bytes)
	w.put(orNil(f.IPv4))
	w.put(orNil(f.IPv6))
	at.udp = len(w.bytes)
	w.put(orNil(f.UDP))
	w.put(orNil(f.Entropy))
	if h := f.TSS; h != nil && !h.SP {
		w.putAs(h, &TSS{Type: h.Type, AN: h.AN, SDI: h.SDI, Epoch: h.Epoch, Counter: h.Counter})
	} else {
		w.put(orNil(h))
	}
	at.inner = len(w.bytes)
	w.put(f.PDS)
	w.put(f.SES)
	w.put(f.Extension)
	if w.err != nil {
		return nil, at, w.err
	}
	w.bytes = append(w.bytes, f.Payload...)
	if f.CRC {
		w.bytes = append(w.bytes, make([]byte, CRCBytes)...)
	}
	return w.bytes, at, f.setLengths(w.bytes, at)
}

func (f *Frame) setLengths(b []byte, at offsets) error {
	ipLength := len(b) - at.udp
	if f.IPv4 != nil {
		ipLength = len(b) - at.ip
	}
	if ipLength > math.MaxUint16 {
		return fmt.Errorf("an IP packet cannot hold %d bytes", ipLength)
	}
	if f.UDP != nil && !f.Trimmed {
		udp := *f.UDP
		udp.Length = uint16(len(b) - at.udp)
		if err := layout.Update(b[at.udp:], udp); err != nil {
			return err
		}
	}
	if f.IPv6 != nil {
		ip := *f.IPv6
		ip.PayloadLength = uint16(ipLength)
		return layout.Update(b[at.ip:], ip)
	}
	ip, header := *f.IPv4, b[at.ip:at.udp]
	ip.TotalLength = uint16(ipLength)
	// A checksum that is right stays, since 0 has two forms.
	if err := layout.Update(header, ip); err != nil || internetChecksum(header) == 0 {
		return err
	}
	ip.Checksum = 0
	if err := layout.Update(header, ip); err != nil {
		return err
	}
	ip.Checksum = internetChecksum(header)
	return layout.Update(header, ip)
}

// covered returns the bytes of b that a CRC or ICV protects: all from the IP
// source address on, with the UDP checksum as 0.
func (f *Frame) covered(b []byte, at offsets) []byte {
	addresses := 2 * len(f.Source().AsSlice()) // they end both IP headers
	out := bytes.Clone(b[at.udp-addresses:])
	if f.UDP != nil {
		field, _ := layout.Of[UDP]().Field("Checksum")
		binary.BigEndian.PutUint16(out[addresses+field.Bit/8:], 0)
	}
	return out
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(b []byte) uint32 { return crc32.Checksum(b, castagnoli) }

// internetChecksum is that of RFC 1071, for an even number of bytes.
func internetChecksum(b []byte) uint16 {
	var sum uint32
	for ; len(b) >= 2; b = b[2:] {
		sum += uint32(binary.BigEndian.Uint16(b))
	}
	for sum > math.MaxUint16 {
		sum = sum>>16 + sum&math.MaxUint16
	}
	return ^uint16(sum)
}

// A writer appends headers and keeps the first error.
type writer struct {
	frame *Frame
	bytes []byte
	err   error
}

func (w *writer) put(header any) { w.putAs(header, header) }

// putAs writes form, with the reserved bits that were read with header.
func (w *writer) putAs(header, form any) {
	if header == nil || w.err != nil {
		return
	}
	if !isHeader(form) {
		w.err = fmt.Errorf("%T is not a pointer to a header of package wire", form)
		return
	}
	b := make([]byte, size(form))
	copy(b, w.frame.reserved[header])
	w.err = layout.Update(b, form)
	w.bytes = append(w.bytes, b...)
}

func isHeader(h any) bool {
	switch h.(type) {
	case *Ethernet, *VLAN, *IPv4, *IPv6, *UDP, *Entropy, *TSS, *TSSWithSSI,
		*Prologue, *Request, *RequestCC, *Ack, *AckCC, *AckCCX, *Nack, *NackCCX, *Control, *RUDI, *UUD,
		*StandardRequest, *MediumRequest, *SmallRequest, *AtomicExtension, *RendezvousExtension,
		*Response, *ResponseWithData, *SmallResponseWithData:
		return true
	default:
		return false
	}
}

func size(header any) int { return layout.OfValue(header).Bytes }

// orNil turns a nil pointer into a nil interface.
func orNil[T any](p *T) any {
	if p == nil {
		return nil
	}
	return p
}
