package wire

// Prologue is the start of every PDS header.
type Prologue struct {
	_       struct{} `bytes:"2" order:"big" doc:"The start of every PDS header."`
	Type    PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr NextHdr  `bits:"5,4" doc:"The SES header that follows; the control type in a control packet."`
	Flags   uint8    `bits:"9,7" doc:"Their meaning depends on the type."`
}

// Request is a RUD or ROD request.
type Request struct {
	_              struct{} `bytes:"12" order:"big" doc:"A RUD or ROD request."`
	Type           PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr        NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	Retx           bool     `bits:"11,1" doc:"This is a resend."`
	AR             bool     `bits:"12,1" doc:"Acknowledge this packet now."`
	Syn            bool     `bits:"13,1" doc:"The PDC is being set up."`
	ClearPSNOffset int16    `bits:"16,16" doc:"CLEAR_PSN less this PSN, so negative."`
	PSN            uint32   `bits:"32,32" doc:"Packet sequence number."`
	SPDCID         uint16   `bits:"64,16" doc:"The sender's PDC number; never 0."`
	DPDCID         uint16   `bits:"80,16" when:"Syn=0" doc:"The receiver's PDC number."`
	PDCInfo        uint8    `bits:"80,4" when:"Syn=1" doc:"Sent as 0 and ignored."`
	PSNOffset      uint16   `bits:"84,12" when:"Syn=1" doc:"This PSN less the start PSN."`
}

// RequestCC is a RUD or ROD request that asks for receiver credit.
type RequestCC struct {
	_              struct{} `bytes:"16" order:"big" doc:"A RUD or ROD request that asks for receiver credit."`
	Type           PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr        NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	Retx           bool     `bits:"11,1" doc:"This is a resend."`
	AR             bool     `bits:"12,1" doc:"Acknowledge this packet now."`
	Syn            bool     `bits:"13,1" doc:"The PDC is being set up."`
	ClearPSNOffset int16    `bits:"16,16" doc:"CLEAR_PSN less this PSN, so negative."`
	PSN            uint32   `bits:"32,32" doc:"Packet sequence number."`
	SPDCID         uint16   `bits:"64,16" doc:"The sender's PDC number; never 0."`
	DPDCID         uint16   `bits:"80,16" when:"Syn=0" doc:"The receiver's PDC number."`
	PDCInfo        uint8    `bits:"80,4" when:"Syn=1" doc:"Sent as 0 and ignored."`
	PSNOffset      uint16   `bits:"84,12" when:"Syn=1" doc:"This PSN less the start PSN."`
	CCCID          uint8    `bits:"96,8" doc:"The sender's congestion context."`
	CreditTarget   uint32   `bits:"104,24" doc:"The credit that the sender wants."`
}

// Ack is an acknowledgement without congestion state.
type Ack struct {
	_            struct{} `bytes:"12" order:"big" doc:"An acknowledgement without congestion state."`
	Type         PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr      NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	M            bool     `bits:"10,1" doc:"The packet answered arrived with a congestion mark."`
	Retx         bool     `bits:"11,1" doc:"The packet answered was a resend."`
	P            bool     `bits:"12,1" doc:"This answers a probe."`
	Req          AckReq   `bits:"13,2" doc:"What the receiver asks of the sender."`
	AckPSNOffset int16    `bits:"16,16" doc:"The answered PSN less cack_psn, or a probe's tag."`
	CackPSN      uint32   `bits:"32,32" doc:"Every PSN up to and including this one is acknowledged."`
	SPDCID       uint16   `bits:"64,16" doc:"The PDC number of this ACK's sender."`
	DPDCID       uint16   `bits:"80,16" doc:"The request's spdcid."`
}

// AckCC is an acknowledgement with a SACK bitmap and congestion state.
type AckCC struct {
	_             struct{} `bytes:"32" order:"big" doc:"An acknowledgement with a SACK bitmap and congestion state."`
	Type          PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr       NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	M             bool     `bits:"10,1" doc:"The packet answered arrived with a congestion mark."`
	Retx          bool     `bits:"11,1" doc:"The packet answered was a resend."`
	P             bool     `bits:"12,1" doc:"This answers a probe."`
	Req           AckReq   `bits:"13,2" doc:"What the receiver asks of the sender."`
	AckPSNOffset  int16    `bits:"16,16" doc:"The answered PSN less cack_psn, or a probe's tag."`
	CackPSN       uint32   `bits:"32,32" doc:"Every PSN up to and including this one is acknowledged."`
	SPDCID        uint16   `bits:"64,16" doc:"The PDC number of this ACK's sender."`
	DPDCID        uint16   `bits:"80,16" doc:"The request's spdcid."`
	CCType        CCType   `bits:"96,4" doc:"Which congestion state follows."`
	CCFlags       uint8    `bits:"100,4" doc:"Sent as 0."`
	MPR           uint8    `bits:"104,8" doc:"The receiver's PSN window, in units of 128 packets."`
	SackPSNOffset int16    `bits:"112,16" doc:"The SACK base less cack_psn."`
	SackBitmap    uint64   `bits:"128,64" doc:"The bit of value 2^i stands for the SACK base plus i."`
	ServiceTime   uint16   `bits:"192,16" when:"CCType=0" doc:"From the packet's arrival to this ACK's departure, in units of 128 ns; 0 if not valid."`
	RestoreCwnd   bool     `bits:"208,1" when:"CCType=0" doc:"Undo the receiver's penalty."`
	RcvCwndPend   uint8    `bits:"209,7" when:"CCType=0" doc:"The receiver's penalty on the window; 0 for none."`
	RcvdBytes     uint32   `bits:"216,24" when:"CCType=0" doc:"Bytes received so far, in units of 256; wraps."`
	Credit        uint32   `bits:"192,24" when:"CCType=1" doc:"Credit granted so far, in units of 256 bytes; wraps."`
	OOOCount      uint16   `bits:"240,16" doc:"Packets received out of order; 0xffff if not counted."`
}

// AckCCX is an acknowledgement with the state of a congestion control extension.
type AckCCX struct {
	_             struct{} `bytes:"40" order:"big" doc:"An acknowledgement with the state of a congestion control extension."`
	Type          PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr       NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	M             bool     `bits:"10,1" doc:"The packet answered arrived with a congestion mark."`
	Retx          bool     `bits:"11,1" doc:"The packet answered was a resend."`
	P             bool     `bits:"12,1" doc:"This answers a probe."`
	Req           AckReq   `bits:"13,2" doc:"What the receiver asks of the sender."`
	AckPSNOffset  int16    `bits:"16,16" doc:"The answered PSN less cack_psn, or a probe's tag."`
	CackPSN       uint32   `bits:"32,32" doc:"Every PSN up to and including this one is acknowledged."`
	SPDCID        uint16   `bits:"64,16" doc:"The PDC number of this ACK's sender."`
	DPDCID        uint16   `bits:"80,16" doc:"The request's spdcid."`
	CCXType       uint8    `bits:"96,4" doc:"Which extension."`
	CCFlags       uint8    `bits:"100,4" doc:"Sent as 0."`
	MPR           uint8    `bits:"104,8" doc:"The receiver's PSN window, in units of 128 packets."`
	SackPSNOffset int16    `bits:"112,16" doc:"The SACK base less cack_psn."`
	SackBitmap    uint64   `bits:"128,64" doc:"The bit of value 2^i stands for the SACK base plus i."`
	State         [16]byte `bits:"192,128" doc:"Opaque."`
}

// Nack is the refusal of one packet.
type Nack struct {
	_          struct{} `bytes:"16" order:"big" doc:"The refusal of one packet."`
	Type       PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr    NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	M          bool     `bits:"10,1" doc:"The packet answered arrived with a congestion mark."`
	Retx       bool     `bits:"11,1" doc:"The packet answered was a resend."`
	NT         bool     `bits:"12,1" doc:"The refused packet was RUDI, and both PDC numbers are 0."`
	NackCode   NackCode `bits:"16,8" doc:"Why the packet was refused."`
	VendorCode uint8    `bits:"24,8" doc:"Sent as 0."`
	NackPSN    uint32   `bits:"32,32" doc:"The refused PSN, or RUDI packet ID."`
	SPDCID     uint16   `bits:"64,16" doc:"The PDC number of this NACK's sender, or 0 if it has none."`
	DPDCID     uint16   `bits:"80,16" doc:"The request's spdcid."`
	Payload    uint32   `bits:"96,32" doc:"The PSN expected, for ROD_OOO and NEW_START_PSN; else 0."`
}

// NackCCX is a refusal with the state of a congestion control extension.
type NackCCX struct {
	_          struct{} `bytes:"32" order:"big" doc:"A refusal with the state of a congestion control extension."`
	Type       PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr    NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	M          bool     `bits:"10,1" doc:"The packet answered arrived with a congestion mark."`
	Retx       bool     `bits:"11,1" doc:"The packet answered was a resend."`
	NT         bool     `bits:"12,1" doc:"The refused packet was RUDI, and both PDC numbers are 0."`
	NackCode   NackCode `bits:"16,8" doc:"Why the packet was refused."`
	VendorCode uint8    `bits:"24,8" doc:"Sent as 0."`
	NackPSN    uint32   `bits:"32,32" doc:"The refused PSN, or RUDI packet ID."`
	SPDCID     uint16   `bits:"64,16" doc:"The PDC number of this NACK's sender, or 0 if it has none."`
	DPDCID     uint16   `bits:"80,16" doc:"The request's spdcid."`
	Payload    uint32   `bits:"96,32" doc:"The PSN expected, for ROD_OOO and NEW_START_PSN; else 0."`
	NCCXType   uint8    `bits:"128,4" doc:"Which extension."`
	StateHigh  uint64   `bits:"132,60" doc:"The first 60 bits of the opaque state."`
	StateLow   uint64   `bits:"192,64" doc:"The rest of it."`
}

// Control is a control packet.
type Control struct {
	_           struct{} `bytes:"16" order:"big" doc:"A control packet."`
	Type        PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	CtlType     CtlType  `bits:"5,4" doc:"Which control packet this is."`
	IsROD       bool     `bits:"10,1" doc:"The PDC being opened is ROD."`
	Retx        bool     `bits:"11,1" doc:"This is a resend."`
	AR          bool     `bits:"12,1" doc:"Acknowledge this packet now."`
	Syn         bool     `bits:"13,1" doc:"The PDC is being set up."`
	ProbeOpaque uint16   `bits:"16,16" doc:"A probe's tag; else 0."`
	PSN         uint32   `bits:"32,32" doc:"A new PSN, the one asked about, or 0, by control type."`
	SPDCID      uint16   `bits:"64,16" doc:"The sender's PDC number; never 0."`
	DPDCID      uint16   `bits:"80,16" when:"Syn=0" doc:"The receiver's PDC number."`
	PDCInfo     uint8    `bits:"80,4" when:"Syn=1" doc:"Sent as 0 and ignored."`
	PSNOffset   uint16   `bits:"84,12" when:"Syn=1" doc:"This PSN less the start PSN."`
	Payload     uint32   `bits:"96,32" doc:"Its meaning depends on the control type."`
}

// RUDI is a request or response of the reliable mode for idempotent operations.
type RUDI struct {
	_       struct{} `bytes:"8" order:"big" doc:"A request or response of the reliable mode for idempotent operations."`
	Type    PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr NextHdr  `bits:"5,4" doc:"The SES header that follows."`
	M       bool     `bits:"10,1" doc:"In a response: the request arrived with a congestion mark."`
	Retx    bool     `bits:"11,1" doc:"This is, or answers, a resend."`
	PktID   uint32   `bits:"32,32" doc:"Unique among the sender's open requests; a response echoes it."`
}

// UUD is an unreliable datagram.
type UUD struct {
	_       struct{} `bytes:"4" order:"big" doc:"An unreliable datagram."`
	Type    PDSType  `bits:"0,5" doc:"Which PDS header this is."`
	NextHdr NextHdr  `bits:"5,4" doc:"The SES header that follows."`
}
