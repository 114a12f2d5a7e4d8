package abi

// Sizes of work in host memory, in bytes.
const (
	// SlotBytes is a work slot: a Work, then its inline data.
	SlotBytes   = 128
	InlineBytes = 64
	// MinMTU and MaxMTU bound the payload of a full packet, which Settings chooses.
	MinMTU = 1024
	MaxMTU = 8192
)

// An Op is what a Work asks for. Its low four bits are the SES opcode.
type Op uint8

// The operations.
//
// The atomic and rendezvous operations and OpRestart are one packet. Their data is all that follows the
// request header, the extension header too, and their request_length is the Work's RequestLength.
const (
	OpWrite             Op = 0x01
	OpRead              Op = 0x02 // Address is where the data goes
	OpAtomic            Op = 0x03
	OpFetchAtomic       Op = 0x04 // the old value comes in the Completion
	OpSend              Op = 0x05
	OpRendezvous        Op = 0x06
	OpDatagram          Op = 0x07 // one packet, on a UUD route
	OpDeferrable        Op = 0x08
	OpTaggedSend        Op = 0x09
	OpTaggedRendezvous  Op = 0x0a
	OpTaggedDeferrable  Op = 0x0b
	OpRestart           Op = 0x0c // ready to restart
	OpTaggedAtomic      Op = 0x0d
	OpTaggedFetchAtomic Op = 0x0e
	OpNone              Op = 0x10 // NO_OP; not 0, so that a blank slot is an error
)

// A Form is the size of a request's SES header.
type Form uint8

// The forms. The last two are for messages of one packet, other than reads.
const (
	FormStandard Form = iota
	FormMedium        // with header data it has no offset
	FormSmall         // it has no tag, initiator or header data, and only the low 12 bits of an optimized key
)

// Work is one operation, at the start of its slot.
type Work struct {
	_             struct{} `bytes:"64" order:"little" doc:"One operation, at the start of a 128-byte slot. The slot and the data are the card's until the completion."`
	Op            Op       `bits:"0,8" doc:"The SES opcode, 1 to 14, or 16 for NO_OP."`
	Inline        bool     `bits:"8,1" doc:"The data, 64 bytes at most, is the second half of the slot. Not for reads."`
	HasData       bool     `bits:"9,1" doc:"The header data is valid."`
	Form          Form     `bits:"10,2" doc:"The SES header: 0 standard, 1 medium, 2 small."`
	Pushed        uint8    `bits:"12,4" doc:"In a push, how many of the descriptor's words are written. Those left out are zero."`
	Route         uint16   `bits:"16,16" doc:"Where to."`
	Length        uint32   `bits:"32,32" doc:"The bytes to move."`
	Address       uint64   `bits:"64,64" doc:"Where they are, unless inline; for a read, where they go."`
	RemoteOffset  uint64   `bits:"128,64" doc:"The request's buffer_offset."`
	RemoteKey     uint64   `bits:"192,64" doc:"Its match_bits: a region's key, or a tag."`
	HeaderData    uint64   `bits:"256,64" doc:"Immediate data for the target's event."`
	RequestLength uint32   `bits:"320,32" doc:"The request_length of an atomic, a rendezvous or a ready-to-restart, whose data starts with its extension header."`
}

// An Outcome is how an operation ended.
type Outcome uint8

// The outcomes. After Timeout, Rejected, Cancelled and NoCredit the route's PDC has failed, and it is unknown how much arrived.
const (
	OutcomeOK        Outcome = iota
	OutcomeRefused           // the target refused it; Code is the SES return code
	OutcomeTimeout           // the retries ran out
	OutcomeRejected          // the target closed the PDC or had none to give; Code is the NACK code
	OutcomeDMA               // the card could not read the slot, or reach the data
	OutcomeBadOp             // an unknown Op, or one that its length, its form or its route's mode rules out
	OutcomeBadRoute          // no such route, or another endpoint's
	OutcomeNoPDC             // none of this card's PDCs came free in time
	OutcomeCancelled         // its route was stored again
	OutcomeDeferred          // the target took none of it; of a deferrable send, it will ask for what it wants
	OutcomeNoCredit          // the receiver granted no credit within the time of the retries
)

// Completion ends one operation.
type Completion struct {
	_       struct{} `bytes:"16" order:"little" doc:"Ends one operation and frees its slot. The card writes it with one DMA."`
	Slot    uint16   `bits:"0,16" doc:"The endpoint's slot."`
	Outcome Outcome  `bits:"16,4" doc:"0 done, 1 refused by the target, 2 timed out, 3 PDC rejected, 4 DMA failed, 5 bad operation, 6 bad route, 7 no PDC left, 8 cancelled, 9 deferred, 10 no credit granted."`
	Code    uint8    `bits:"24,8" doc:"With 1, the SES return code; with 3, the NACK code."`
	Value   uint64   `bits:"32,64" doc:"What a fetching atomic found, extended with zeros; otherwise 0."`
	Phase   bool     `bits:"127,1" doc:"1 on the first lap of the queue, 0 on the second, and so on."`
}
