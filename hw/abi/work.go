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

// An Op is what a Work asks for.
type Op uint8

// OpWrite copies local bytes into a peer's region.
const OpWrite Op = 1

// Work is one operation, at the start of its slot.
type Work struct {
	_            struct{} `bytes:"64" order:"little" doc:"One operation, at the start of a 128-byte slot. The slot and the data are the card's until the completion."`
	Op           Op       `bits:"0,8" doc:"1 for a write."`
	Inline       bool     `bits:"8,1" doc:"The data, 64 bytes at most, is the second half of the slot."`
	Route        uint16   `bits:"16,16" doc:"Where to."`
	Length       uint32   `bits:"32,32" doc:"The bytes to move."`
	Address      uint64   `bits:"64,64" doc:"Where they are, unless inline."`
	RemoteOffset uint64   `bits:"128,64" doc:"Where they go in the peer's region."`
	RemoteKey    uint64   `bits:"192,64" doc:"That region's key."`
}

// An Outcome is how an operation ended.
type Outcome uint8

// The outcomes. After Timeout and Rejected the route's PDC has failed, and it is unknown how much arrived.
const (
	OutcomeOK       Outcome = iota
	OutcomeRefused          // the target refused it; Code is the SES return code
	OutcomeTimeout          // the retries ran out
	OutcomeRejected         // the target closed the PDC or had none to give; Code is the NACK code
	OutcomeDMA              // the card could not read the slot or the data
	OutcomeBadOp            // an unknown Op, or too much inline data
	OutcomeBadRoute         // no such route, or another endpoint's
	OutcomeNoPDC            // none of this card's PDCs came free in time
)

// Completion ends one operation.
type Completion struct {
	_       struct{} `bytes:"16" order:"little" doc:"Ends one operation and frees its slot. The card writes it with one DMA."`
	Slot    uint16   `bits:"0,16" doc:"The endpoint's slot."`
	Outcome Outcome  `bits:"16,4" doc:"0 done, 1 refused by the target, 2 timed out, 3 PDC rejected, 4 DMA failed, 5 bad operation, 6 bad route, 7 no PDC left."`
	Code    uint8    `bits:"24,8" doc:"With 1, the SES return code; with 3, the NACK code."`
	Phase   bool     `bits:"127,1" doc:"1 on the first lap of the queue, 0 on the second, and so on."`
}
