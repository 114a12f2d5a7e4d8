package wire

// The costs of Ethernet that a capture does not show.
const (
	// LinkOverheadBytes is what the preamble, FCS and gap add to each frame.
	LinkOverheadBytes = 24
	// MinFrameBytes is the size, without FCS, to which a MAC pads a frame.
	MinFrameBytes = 60
)

// Protection says what guards packets. It is the same across a fabric.
type Protection uint8

// The kinds of protection.
const (
	ProtectCRC  Protection = iota // a CRC-32C trailer
	ProtectTSS                    // AES-256-GCM, with an SSI only over IPv6
	ProtectNone                   // only the Ethernet FCS
)

// An Encapsulation says what surrounds the PDS header and payload.
// The zero value is IPv4 and UDP with a CRC.
type Encapsulation struct {
	VLAN, IPv6 bool
	Protection Protection
}

// FrameBytes returns the size, without FCS or padding, of a frame that carries
// payload bytes after the given PDS and SES headers, as in
//
//	e.FrameBytes(4096, Request{}, StandardRequest{})
func (e Encapsulation) FrameBytes(payload int, headers ...any) int {
	ip, tss := size(IPv4{}), size(TSS{})
	if e.IPv6 {
		ip, tss = size(IPv6{}), size(TSSWithSSI{})
	}
	n := size(Ethernet{}) + ip + size(UDP{}) + payload
	if e.VLAN {
		n += size(VLAN{})
	}
	switch e.Protection {
	case ProtectCRC:
		n += CRCBytes
	case ProtectTSS:
		n += tss + ICVBytes
	}
	for _, h := range headers {
		n += size(h)
	}
	return n
}

// LinkBytes returns the link time that such a frame takes, in bytes.
func (e Encapsulation) LinkBytes(payload int, headers ...any) int {
	return max(e.FrameBytes(payload, headers...), MinFrameBytes) + LinkOverheadBytes
}

// Ceiling returns the goodput, in the unit of linkRate, of a link full of
// messages of one size. They are cut into packets of at most mtu payload bytes,
// each with the given headers.
func (e Encapsulation) Ceiling(linkRate float64, message, mtu int, headers ...any) float64 {
	if message <= 0 || mtu <= 0 {
		return 0
	}
	link := message / mtu * e.LinkBytes(mtu, headers...)
	if tail := message % mtu; tail > 0 {
		link += e.LinkBytes(tail, headers...)
	}
	return linkRate * float64(message) / float64(link)
}
