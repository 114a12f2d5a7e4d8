package wire

import (
	"bytes"
	"cmp"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/internal/layout"
)

// Errors that Parse, Inspect and Open wrap.
var (
	ErrNotUET    = errors.New("not a UET frame")
	ErrMalformed = errors.New("malformed frame")
	ErrCRC       = errors.New("wrong CRC")
	ErrICV       = errors.New("wrong ICV")
	ErrCut       = errors.New("cut short by the capture")
)

// A Parser holds the settings of a fabric that no header announces.
// The zero value has the defaults.
type Parser struct {
	Port         uint16  // UDP destination port; 0 means UDPPort
	Protocol     uint8   // IP protocol number of UET without UDP; 0 means none
	NoCRC        bool    // frames without TSS have no CRC either
	TrimmedDSCPs []uint8 // nil means DSCPTrimmed and DSCPTrimmedLastHop
}

// Parse reads a frame with the default settings.
func Parse(frame []byte) (*Frame, error) { return Parser{}.Parse(frame) }

// Parse reads an Ethernet frame without FCS. It checks lengths, the IPv4
// checksum and the CRC, but not whether the fields make sense. It leaves a
// sealed frame sealed. The result shares no memory with frame.
func (p Parser) Parse(frame []byte) (*Frame, error) {
	f, faults := p.Inspect(frame, len(frame))
	if len(faults) > 0 {
		return nil, faults[0]
	}
	return f, nil
}

// Inspect is Parse for tools that show damaged frames too. It is given the
// captured start of a frame of length bytes. It reads as many whole headers as
// it can, and lists the faults in the order met. The result has CRC set only if
// the CRC passed. After any fault, its fields are not to be acted on.
func (p Parser) Inspect(captured []byte, length int) (*Frame, []error) {
	r := reader{frame: &Frame{}, rest: bytes.Clone(captured), missing: max(0, length-len(captured))}
	err := p.read(&r)
	if err == nil && r.cut {
		err = ErrCut
	}
	if errors.Is(err, ErrCut) {
		if length <= len(captured) {
			return r.frame, r.faults // the frame itself is too short, and a fault says so
		}
		err = fmt.Errorf("%w: %d of %d bytes were kept", ErrCut, len(captured), length)
	}
	if err != nil {
		r.faults = append(r.faults, err)
	}
	return r.frame, r.faults
}

// read returns the fault that stops it, and leaves any earlier ones in r.
func (p Parser) read(r *reader) error {
	f, frame := r.frame, r.rest
	var at offsets

	etherType, err := r.link()
	if err != nil {
		return err
	}
	at.ip = len(frame) - len(r.rest)
	protocol, dscp, err := r.network(etherType)
	if err != nil {
		return err
	}
	packet := frame[:len(frame)-len(f.Padding)]
	at.udp = len(packet) - len(r.rest)
	f.Trimmed = p.trimmed(dscp)
	if err := p.transport(r, protocol); err != nil {
		return err
	}

	var first Prologue
	if err := r.peek(&first); err != nil {
		return err
	}
	if first.Type == TypeTSS {
		return r.security()
	}
	if err := p.trailer(r, packet, at); err != nil {
		return err
	}
	return r.inner()
}

func (p Parser) trimmed(dscp uint8) bool {
	if p.TrimmedDSCPs == nil {
		return dscp == DSCPTrimmed || dscp == DSCPTrimmedLastHop
	}
	return slices.Contains(p.TrimmedDSCPs, dscp)
}

func (p Parser) transport(r *reader, protocol uint8) error {
	f := r.frame
	if protocol != ProtocolUDP {
		if p.Protocol == 0 || protocol != p.Protocol {
			return fmt.Errorf("%w: IP protocol %d", ErrNotUET, protocol)
		}
		return takeNew(r, &f.Entropy)
	}
	length := r.left()
	if err := takeNew(r, &f.UDP); err != nil {
		return err
	}
	if f.UDP.DstPort != cmp.Or(p.Port, UDPPort) {
		return fmt.Errorf("%w: UDP port %d", ErrNotUET, f.UDP.DstPort)
	}
	if !f.Trimmed && int(f.UDP.Length) != length {
		r.fault("%w: UDP length is %d, but IP carries %d bytes", ErrMalformed, f.UDP.Length, length)
	}
	return nil
}

// trailer checks and removes the CRC, if packet should have one.
func (p Parser) trailer(r *reader, packet []byte, at offsets) error {
	if p.NoCRC || r.frame.Trimmed {
		return nil
	}
	if r.left() < CRCBytes {
		return fmt.Errorf("%w: no room for a CRC", ErrMalformed)
	}
	if !r.cut {
		end := len(packet) - CRCBytes
		got, want := binary.BigEndian.Uint32(packet[end:]), checksum(r.frame.covered(packet[:end], at))
		if r.frame.CRC = got == want; !r.frame.CRC {
			r.fault("%w: the frame has %08x, but its bytes give %08x", ErrCRC, got, want)
		}
	}
	r.limit(r.left() - CRCBytes)
	return nil
}

// A reader moves headers from rest into frame.
type reader struct {
	frame   *Frame
	rest    []byte
	missing int     // bytes that should follow rest, but are not at hand
	cut     bool    // some of the IP packet is not at hand
	faults  []error // those that reading can go on after
}

func (r *reader) fault(format string, args ...any) {
	r.faults = append(r.faults, fmt.Errorf(format, args...))
}

// left counts the unread bytes, at hand or not.
func (r *reader) left() int { return len(r.rest) + r.missing }

// limit leaves just n bytes to read, and returns those that followed them.
func (r *reader) limit(n int) []byte {
	kept := min(n, len(r.rest))
	after := r.rest[kept:]
	r.rest, r.missing = r.rest[:kept], n-kept
	return after
}

func (r *reader) peek(header any) error {
	if layout.Decode(r.rest, header) == nil {
		return nil
	}
	record := layout.OfValue(header)
	if record.Bytes <= r.left() {
		return ErrCut
	}
	return fmt.Errorf("%w: %s needs %d bytes, but there are only %d", ErrMalformed, record.Name, record.Bytes, r.left())
}

// takeNew reads a header, and puts it in slot if it is whole.
func takeNew[T any](r *reader, slot **T) error {
	header := new(T)
	err := r.take(header)
	if err == nil {
		*slot = header
	}
	return err
}

func (r *reader) take(header any) error { return r.takeAs(header, header) }

// takeAs reads form, and files its reserved bits under header.
func (r *reader) takeAs(header, form any) error {
	if err := r.peek(form); err != nil {
		return err
	}
	b := make([]byte, size(form))
	if err := layout.Encode(b, form); err != nil {
		return err
	}
	if !bytes.HasPrefix(r.rest, b) {
		subtle.XORBytes(b, b, r.rest)
		if r.frame.reserved == nil {
			r.frame.reserved = map[any][]byte{}
		}
		r.frame.reserved[header] = b
	}
	r.rest = r.rest[len(b):]
	return nil
}

func (r *reader) link() (etherType uint16, err error) {
	f := r.frame
	if err := r.take(&f.Ethernet); err != nil || f.Ethernet.EtherType != EtherTypeVLAN {
		return f.Ethernet.EtherType, err
	}
	if err := takeNew(r, &f.VLAN); err != nil {
		return 0, err
	}
	return f.VLAN.EtherType, nil
}

// network reads the IP header, and leaves just the IP payload in rest.
func (r *reader) network(etherType uint16) (protocol, dscp uint8, err error) {
	f, start := r.frame, r.rest
	var payload int
	switch etherType {
	case EtherTypeIPv4:
		ip := &IPv4{}
		if err := r.take(ip); err != nil {
			return 0, 0, err
		}
		header := start[:size(ip)]
		switch {
		case ip.Version != 4 || 4*int(ip.IHL) < len(header):
			return 0, 0, fmt.Errorf("%w: IPv4 header with version %d and %d words", ErrMalformed, ip.Version, ip.IHL)
		case 4*int(ip.IHL) > len(header):
			return 0, 0, fmt.Errorf("%w: IPv4 options", ErrNotUET)
		case internetChecksum(header) != 0:
			r.fault("%w: wrong IPv4 checksum", ErrMalformed)
		}
		if ip.MF || ip.FragmentOffset != 0 {
			return 0, 0, fmt.Errorf("%w: IPv4 fragment", ErrNotUET)
		}
		f.IPv4, protocol, dscp, payload = ip, ip.Protocol, ip.DSCP, int(ip.TotalLength)-len(header)
	case EtherTypeIPv6:
		ip := &IPv6{}
		if err := r.take(ip); err != nil {
			return 0, 0, err
		}
		if ip.Version != 6 {
			return 0, 0, fmt.Errorf("%w: IPv6 header with version %d", ErrMalformed, ip.Version)
		}
		f.IPv6, protocol, dscp, payload = ip, ip.NextHeader, ip.DSCP, int(ip.PayloadLength)
	default:
		return 0, 0, fmt.Errorf("%w: EtherType %#04x", ErrNotUET, etherType)
	}
	if payload < 0 || payload > r.left() {
		r.fault("%w: IP claims %d payload bytes, but the frame has %d", ErrMalformed, payload, r.left())
	}
	if payload < 0 {
		payload = r.left()
	}
	f.Padding = orNilBytes(r.limit(payload))
	r.cut = r.missing > 0
	return protocol, dscp, nil
}

func (r *reader) security() error {
	var short TSS
	if err := r.peek(&short); err != nil {
		return err
	}
	h := &TSSWithSSI{Type: short.Type, AN: short.AN, SDI: short.SDI, Epoch: short.Epoch, Counter: short.Counter}
	var form any = &short
	if short.SP {
		form = h
	}
	if err := r.takeAs(h, form); err != nil {
		return err
	}
	r.frame.TSS, r.frame.Payload = h, orNilBytes(r.rest)
	if !r.frame.Trimmed && r.left() < ICVBytes {
		return fmt.Errorf("%w: no room for an ICV", ErrMalformed)
	}
	return nil
}

// inner reads the PDS header and all that follows it.
func (r *reader) inner() error {
	f := r.frame
	var first Prologue
	if err := r.peek(&first); err != nil {
		return err
	}
	pds := newPDS(first.Type)
	if pds == nil {
		return fmt.Errorf("%w: unknown PDS type %v", ErrMalformed, first.Type)
	}
	if err := r.take(pds); err != nil {
		return err
	}
	f.PDS = pds
	if first.announcesSES() {
		ses := newSES(first.NextHdr)
		if ses == nil {
			return fmt.Errorf("%w: unknown next header %v", ErrMalformed, first.NextHdr)
		}
		if err := r.unlessTrimmed(&f.SES, ses); err != nil {
			return err
		}
		if err := r.unlessTrimmed(&f.Extension, newExtension(f.SES)); err != nil {
			return err
		}
	}
	f.Payload = orNilBytes(r.rest)
	return nil
}

// unlessTrimmed reads header into slot, unless it is nil or trimming has cut into it.
func (r *reader) unlessTrimmed(slot *any, header any) error {
	if header == nil || r.frame.Trimmed && r.left() < size(header) {
		return nil
	}
	err := r.take(header)
	if err == nil {
		*slot = header
	}
	return err
}

// orNilBytes returns b without spare capacity, or nil if it is empty.
func orNilBytes(b []byte) []byte {
	if len(b) == 0 {
		return nil
	}
	return slices.Clip(b)
}
