package wire

// UDPPort is the UDP destination port of UET, in both directions.
const UDPPort = 4793

// Values of an EtherType field.
const (
	EtherTypeIPv4 = 0x0800
	EtherTypeVLAN = 0x8100
	EtherTypeIPv6 = 0x86dd
)

// ProtocolUDP is the IP protocol number of UDP.
const ProtocolUDP = 17

// Default DSCP values of the traffic classes. An operator may choose others.
const (
	DSCPNoTrim         = 0  // data that a switch must not trim
	DSCPTrimmable      = 8  // data that a switch may trim
	DSCPTrimmableRetx  = 8  // resent data
	DSCPTrimmed        = 16 // set by a switch that trims
	DSCPTrimmedLastHop = 32 // set by a last-hop switch that trims
	DSCPControl        = 46 // ACKs, NACKs and control packets
)

// Values of an ECN field.
const (
	ECNNotCapable = 0
	ECNCapable1   = 1 // ECT(1)
	ECNCapable    = 2 // ECT(0), with which data is sent
	ECNCongested  = 3 // CE
)

// Ethernet is the Ethernet II header.
type Ethernet struct {
	_         struct{} `bytes:"14" order:"big" doc:"The Ethernet II header."`
	Dst       [6]byte  `bits:"0,48" doc:"Destination MAC address."`
	Src       [6]byte  `bits:"48,48" doc:"Source MAC address."`
	EtherType uint16   `bits:"96,16" doc:"What follows."`
}

// VLAN is the 802.1Q tag that follows EtherType 0x8100.
type VLAN struct {
	_         struct{} `bytes:"4" order:"big" doc:"The 802.1Q tag that follows EtherType 0x8100."`
	PCP       uint8    `bits:"0,3" doc:"Priority."`
	DEI       bool     `bits:"3,1" doc:"May be dropped first."`
	VID       uint16   `bits:"4,12" doc:"VLAN number."`
	EtherType uint16   `bits:"16,16" doc:"What follows."`
}

// IPv4 is the IPv4 header, without options.
type IPv4 struct {
	_              struct{} `bytes:"20" order:"big" doc:"The IPv4 header, without options."`
	Version        uint8    `bits:"0,4" doc:"4."`
	IHL            uint8    `bits:"4,4" doc:"Header length in 32-bit words: 5."`
	DSCP           uint8    `bits:"8,6" doc:"Traffic class; the only sign of trimming."`
	ECN            uint8    `bits:"14,2" doc:"Congestion marks."`
	TotalLength    uint16   `bits:"16,16" doc:"Bytes from this header to the end of the CRC or ICV."`
	ID             uint16   `bits:"32,16" doc:"Unused, since UET never fragments."`
	DF             bool     `bits:"49,1" doc:"Do not fragment; always sent set."`
	MF             bool     `bits:"50,1" doc:"More fragments follow."`
	FragmentOffset uint16   `bits:"51,13" doc:"In units of 8 bytes."`
	TTL            uint8    `bits:"64,8" doc:"Hops left."`
	Protocol       uint8    `bits:"72,8" doc:"What follows."`
	Checksum       uint16   `bits:"80,16" doc:"Internet checksum of this header."`
	Src            [4]byte  `bits:"96,32" doc:"Source address."`
	Dst            [4]byte  `bits:"128,32" doc:"Destination address."`
}

// IPv6 is the fixed IPv6 header.
type IPv6 struct {
	_             struct{} `bytes:"40" order:"big" doc:"The fixed IPv6 header."`
	Version       uint8    `bits:"0,4" doc:"6."`
	DSCP          uint8    `bits:"4,6" doc:"Traffic class; the only sign of trimming."`
	ECN           uint8    `bits:"10,2" doc:"Congestion marks."`
	FlowLabel     uint32   `bits:"12,20" doc:"Flow label."`
	PayloadLength uint16   `bits:"32,16" doc:"Bytes from the next header to the end of the CRC or ICV."`
	NextHeader    uint8    `bits:"48,8" doc:"What follows."`
	HopLimit      uint8    `bits:"56,8" doc:"Hops left."`
	Src           [16]byte `bits:"64,128" doc:"Source address."`
	Dst           [16]byte `bits:"192,128" doc:"Destination address."`
}

// UDP is the UDP header.
type UDP struct {
	_        struct{} `bytes:"8" order:"big" doc:"The UDP header."`
	SrcPort  uint16   `bits:"0,16" doc:"The entropy value, which picks the path and identifies nothing."`
	DstPort  uint16   `bits:"16,16" doc:"4793 by default."`
	Length   uint16   `bits:"32,16" doc:"Bytes from this header to the end of the CRC or ICV, before any trimming."`
	Checksum uint16   `bits:"48,16" doc:"Sent as 0 and ignored."`
}

// Entropy is the header that takes the place of UDP where UET runs directly on IP.
type Entropy struct {
	_       struct{} `bytes:"4" order:"big" doc:"The header that takes the place of UDP where UET runs directly on IP."`
	Entropy uint16   `bits:"0,16" doc:"Picks the path."`
}
