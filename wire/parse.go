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

// Errors that Parse and Open wrap.
var (
	ErrNotUET    = errors.New("not a UET frame")
	ErrMalformed = errors.New("malformed frame")
	ErrCRC       = errors.New("wrong CRC")
	ErrICV       = errors.New("wrong ICV")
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
	f := &Frame{}
	frame = bytes.Clone(frame)
	r := reader{frame: f, rest: frame}
	var at offsets

	etherType, err := r.link()
	if err != nil {
		return nil, err
	}
	at.ip = len(frame) - len(r.rest)
	protocol, dscp, err := r.network(etherType)
	if err != nil {
		return nil, err
	}
	packet := frame[:len(frame)-len(f.Padding)]
	at.udp = len(packet) - len(r.rest)
	f.Trimmed = p.trimmed(dscp)
	if err := p.transport(&r, protocol); err != nil {
		return nil, err
	}

	var first Prologue
	if err := r.peek(&first); err != nil {
		return nil, err
	}
	if first.Type == TypeTSS {
		err = r.security()
	} else if err = p.trailer(&r, packet, at); err == nil {
		err = r.inner()
	}
	if err != nil {
		return nil, err
	}
	return f, nil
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
		f.Entropy = &Entropy{}
		return r.take(f.Entropy)
	}
	length := len(r.rest)
	f.UDP = &UDP{}
	if err := r.take(f.UDP); err != nil {
		return err
	}
	if f.UDP.DstPort != cmp.Or(p.Port, UDPPort) {
		return fmt.Errorf("%w: UDP port %d", ErrNotUET, f.UDP.DstPort)
	}
	if !f.Trimmed && int(f.UDP.Length) != length {
		return fmt.Errorf("%w: UDP length is %d, but IP carries %d bytes", ErrMalformed, f.UDP.Length, length)
	}
	return nil
}

// trailer checks and removes the CRC, if packet should have one.
func (p Parser) trailer(r *reader, packet []byte, at offsets) error {
	if p.NoCRC || r.frame.Trimmed {
		return nil
	}
	if len(r.rest) < CRCBytes {
		return fmt.Errorf("%w: no room for a CRC", ErrMalformed)
	}
	end := len(packet) - CRCBytes
	got, want := binary.BigEndian.Uint32(packet[end:]), checksum(r.frame.covered(packet[:end], at))
	if got != want {
		return fmt.Errorf("%w: the frame has %08x, but its bytes give %08x", ErrCRC, got, want)
	}
	r.frame.CRC = true
	r.rest = r.rest[:len(r.rest)-CRCBytes]
	return nil
}

// A reader moves headers from rest into frame.
type reader struct {
	frame *Frame
	rest  []byte
}

func (r *reader) peek(header any) error {
	if err := layout.Decode(r.rest, header); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return nil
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
	f.VLAN = &VLAN{}
	err = r.take(f.VLAN)
	return f.VLAN.EtherType, err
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
			return 0, 0, fmt.Errorf("%w: wrong IPv4 checksum", ErrMalformed)
		case ip.MF || ip.FragmentOffset != 0:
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
	if payload < 0 || payload > len(r.rest) {
		return 0, 0, fmt.Errorf("%w: IP claims %d payload bytes, but the frame has %d", ErrMalformed, payload, len(r.rest))
	}
	r.rest, f.Padding = r.rest[:payload], orNilBytes(r.rest[payload:])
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
	if !r.frame.Trimmed && len(r.rest) < ICVBytes {
		return fmt.Errorf("%w: no room for an ICV", ErrMalformed)
	}
	r.frame.TSS, r.frame.Payload = h, orNilBytes(r.rest)
	return nil
}

// inner reads the PDS header and all that follows it.
func (r *reader) inner() error {
	f := r.frame
	var first Prologue
	if err := r.peek(&first); err != nil {
		return err
	}
	if f.PDS = newPDS(first.Type); f.PDS == nil {
		return fmt.Errorf("%w: unknown PDS type %v", ErrMalformed, first.Type)
	}
	if err := r.take(f.PDS); err != nil {
		return err
	}
	if first.Type != TypeControl && first.NextHdr != NextNone {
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
	if header == nil || r.frame.Trimmed && len(r.rest) < size(header) {
		return nil
	}
	*slot = header
	return r.take(header)
}

func newPDS(t PDSType) any {
	switch t {
	case TypeRUDReq, TypeRODReq:
		return &Request{}
	case TypeRUDCCReq, TypeRODCCReq:
		return &RequestCC{}
	case TypeRUDIReq, TypeRUDIResp:
		return &RUDI{}
	case TypeUUDReq:
		return &UUD{}
	case TypeAck:
		return &Ack{}
	case TypeAckCC:
		return &AckCC{}
	case TypeAckCCX:
		return &AckCCX{}
	case TypeNack:
		return &Nack{}
	case TypeNackCCX:
		return &NackCCX{}
	case TypeControl:
		return &Control{}
	default:
		return nil
	}
}

func newSES(n NextHdr) any {
	switch n {
	case NextSmallRequest:
		return &SmallRequest{}
	case NextMediumRequest:
		return &MediumRequest{}
	case NextStandardRequest:
		return &StandardRequest{}
	case NextResponse:
		return &Response{}
	case NextResponseWithData:
		return &ResponseWithData{}
	case NextSmallResponseWithData:
		return &SmallResponseWithData{}
	default:
		return nil
	}
}

func newExtension(ses any) any {
	var op Opcode
	switch h := ses.(type) {
	case *SmallRequest:
		op = h.Opcode
	case *MediumRequest:
		op = h.Opcode
	case *StandardRequest:
		if op = h.Opcode; op == OpRendezvousSend || op == OpRendezvousTSend {
			return &RendezvousExtension{}
		}
	}
	switch op {
	case OpAtomic, OpFetchingAtomic, OpTSendAtomic, OpTSendFetchAtomic:
		return &AtomicExtension{}
	default:
		return nil
	}
}

// orNilBytes returns b without spare capacity, or nil if it is empty.
func orNilBytes(b []byte) []byte {
	if len(b) == 0 {
		return nil
	}
	return slices.Clip(b)
}
