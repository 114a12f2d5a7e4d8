package arch

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// Read data flows back on the PDC of its request, so a read joins the two halves of each card.
// At the target, the receive half gives the send half a Duty. At the initiator, the send half gives the receive
// half a Homing and an Expectation, and gets a Delivery.

// A Duty is a read request that was accepted, or the end of a PDC that a peer opened.
// The send half takes one every few cycles, whatever the link does.
type Duty struct {
	Ends     hdl.Bit `doc:"The PDC is over, and has no later duties; only its index has meaning. The send half frees it."`
	PDC      hdl.UInt
	Ordered  hdl.Bit `doc:"The PDC is ROD."`
	Peer     Peer
	Remote   hdl.UInt `doc:"The peer's number for the PDC."`
	Start    hdl.UInt `doc:"Its start PSN."`
	Length   hdl.UInt `doc:"The bytes of this packet."`
	Address  hdl.UInt
	Permit   Permit
	Response Response
}

// A Permit is the right under which a read was accepted.
type Permit struct {
	Region, Edition hdl.UInt
}

// PermitShape is the shape of a Permit.
func (p Params) PermitShape() Permit {
	return Permit{Region: Index(p.Regions), Edition: hdl.Bits(EditionBits)}
}

// A Response is what the header before read data says, but for its length and return code.
type Response struct {
	Small   hdl.Bit  `doc:"The request had a small or medium header."`
	JobID   hdl.UInt `doc:"The request's."`
	Request hdl.UInt `doc:"Its message ID, or if small its PSN."`
	Offset  hdl.UInt `doc:"In the message."`
	Total   hdl.UInt `doc:"The message's bytes."`
}

// ResponseShape is the shape of a Response.
func ResponseShape() Response {
	return Response{JobID: hdl.Bits(24), Request: hdl.Bits(32), Offset: hdl.Bits(32), Total: hdl.Bits(32)}
}

// DutyShape is the shape of a Duty.
func (p Params) DutyShape() Duty {
	return Duty{PDC: Index(p.PDCs), Peer: p.PeerShape(), Remote: hdl.Bits(16), Start: hdl.Bits(32), Length: hdl.Bits(LengthBits),
		Address: hdl.Bits(64), Permit: p.PermitShape(), Response: ResponseShape()}
}

// A Homing says who may send read data on a PDC of this card's own. One comes when the PDC opens, takes
// another start PSN or is freed, and each begins its window afresh. They may come in consecutive cycles.
type Homing struct {
	PDC        hdl.UInt
	Open       hdl.Bit
	Mode       hdl.UInt `doc:"An abi.Mode. For RUDI the PDC exists only in this card."`
	IP, Domain hdl.UInt
	Start      hdl.UInt
}

// HomingShape is the shape of a Homing.
func (p Params) HomingShape() Homing {
	return Homing{PDC: Index(p.PDCs), Mode: hdl.Bits(2), IP: hdl.Bits(IPBits), Domain: Index(p.Domains), Start: hdl.Bits(32)}
}

// An Expectation opens a read's buffer to data, or closes it. It comes again with each of the read's requests.
// Its message ID is its slot plus one.
type Expectation struct {
	Slot    hdl.UInt
	Open    hdl.Bit
	PDC     hdl.UInt
	First   hdl.UInt `doc:"The sender's name for the read's first request; the next has one more."`
	FirstID hdl.UInt `doc:"For RUDI, the low 16 bits of that request's pkt_id; the next has one more."`
	Length  hdl.UInt
	Address hdl.UInt
}

// ExpectationShape is the shape of an Expectation.
func (p Params) ExpectationShape() Expectation {
	return Expectation{Slot: Index(p.WorkSlots), PDC: Index(p.PDCs), First: hdl.Bits(16), FirstID: hdl.Bits(16), Length: hdl.Bits(32), Address: hdl.Bits(64)}
}

// A Delivery says that the data for one read request is in host memory, or will never be. At most one comes in two cycles.
type Delivery struct {
	PDC     hdl.UInt
	Request hdl.UInt `doc:"The Expectation's First, plus the packets before this one."`
	Result  Result   `doc:"Refused with the response's code, or DMA if the write failed."`
}

// DeliveryShape is the shape of a Delivery.
func (p Params) DeliveryShape() Delivery {
	return Delivery{PDC: Index(p.PDCs), Request: hdl.Bits(16), Result: Result{Outcome: hdl.Bits(4), Code: hdl.Bits(8)}}
}

// PacketID is the pkt_id of a RUDI request: its PDC's index above the low 16 bits of its PSN.
func PacketID(pdc, psn hdl.UInt) hdl.UInt { return hdl.Cat(pdc.Extend(16), psn.Low(16)) }

// PacketPDC is the index in a pkt_id, and whether it is one of p's.
func (p Params) PacketPDC(id hdl.UInt) (index hdl.UInt, exists hdl.Bit) {
	return id.Field(16, hdl.IndexBits(p.PDCs)), InRange(id.From(16), p.PDCs)
}
