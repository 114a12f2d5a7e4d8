package abi

// An endpoint's inbox is two rings in host memory. Each packet for the host takes an Event in one, and
// its payload, if it has one, the next whole units of the other. A payload does not wrap: it runs on
// into the spare bytes behind its ring, and the next starts where it would have if it had wrapped.
const (
	EventBytes        = 64
	PayloadUnit       = 64
	PayloadSpareBytes = MaxMTU + PayloadUnit
	// CreditOffset is where an endpoint's page holds its Credit.
	CreditOffset = 4
)

// Credit returns room in an inbox to the card.
type Credit struct {
	_      struct{} `bytes:"4" order:"little" doc:"The second word of an endpoint's page. It returns room in the inbox. Write only."`
	Events uint16   `bits:"0,16" doc:"Events consumed since the endpoint was stored, modulo 65,536."`
	Units  uint16   `bits:"16,16" doc:"64-byte units of payload consumed, likewise."`
}

// An EventKind says why the card wrote an Event.
type EventKind uint8

// The kinds of event. The last two have only PSN, Gap, PDC, Life and Payload.
const (
	// EventPacket is a packet of a send of any kind, or a ready-to-restart. Its payload is all that followed
	// the request header, an extension header too.
	EventPacket EventKind = iota
	// EventPlaced is the first packet of a message that goes straight to a region: a write with header data,
	// or a restarted send. The message is whole once the gap-free PSN has passed its last packet.
	EventPlaced
	// EventProgress says that the gap-free PSN has moved.
	EventProgress
	// EventFailed says that the packet with this PSN was refused or could not be written, so its message is incomplete.
	EventFailed
)

// Event tells the host of a packet.
type Event struct {
	_             struct{}  `bytes:"64" order:"little" doc:"Tells the host of a packet, once its data is in host memory. The card writes it with one DMA. Events come in the order of arrival; those of a PDC whose PSNs lie below the gap-free PSN can be put in the order sent."`
	Source        [16]byte  `bits:"0,128" doc:"The sending card. An IPv4 address is followed by zeros."`
	MatchBits     uint64    `bits:"128,64" doc:"The tag, key or restart tokens."`
	HeaderData    uint64    `bits:"192,64" doc:"In a message's first packet, its immediate data; in the others, their message_offset."`
	BufferOffset  uint64    `bits:"256,64" doc:"The request's buffer_offset."`
	Initiator     uint32    `bits:"320,32" doc:"The sender's identity, such as its rank."`
	RequestLength uint32    `bits:"352,32" doc:"The whole message's bytes."`
	PSN           uint32    `bits:"384,32" doc:"The packet's."`
	Gap           int16     `bits:"416,16" doc:"The gap-free PSN, which is the PDC's first that has not arrived, less the packet's."`
	PDC           uint16    `bits:"432,16" doc:"The index of the PDC on this card."`
	Life          uint16    `bits:"448,16" doc:"Changes when the index passes to another PDC."`
	MessageID     uint16    `bits:"464,16" doc:"The request's message_id."`
	Payload       uint16    `bits:"480,14" doc:"The bytes that it has in the payload ring."`
	Kind          EventKind `bits:"494,2" doc:"0 a packet, 1 the start of a message placed in a region, 2 progress, 3 a packet that failed."`
	Opcode        uint8     `bits:"496,6" doc:"The SES opcode."`
	First         bool      `bits:"502,1" doc:"The first packet of its message."`
	Last          bool      `bits:"503,1" doc:"The last."`
	HasData       bool      `bits:"504,1" doc:"The header data is valid."`
	Datagram      bool      `bits:"505,1" doc:"It came by UUD, so it has no PDC, PSN or order."`
	Deferred      bool      `bits:"506,1" doc:"A deferrable send of more than a packet, of which the card kept only this header. Its sender waits for a ready-to-restart."`
	Phase         bool      `bits:"511,1" doc:"1 on the first lap of the ring, 0 on the second, and so on."`
}
