package wire

// StandardRequest is the SES header of any packet of a message.
type StandardRequest struct {
	_             struct{} `bytes:"44" order:"big" doc:"The SES header of any packet of a message."`
	Opcode        Opcode   `bits:"2,6" doc:"The operation."`
	Ver           uint8    `bits:"8,2" doc:"0."`
	DC            bool     `bits:"10,1" doc:"Respond only once the data is visible in the target's memory."`
	IE            bool     `bits:"11,1" doc:"The initiator met an error; do not use this packet's data."`
	Rel           bool     `bits:"12,1" doc:"Relative addressing, not absolute."`
	HD            bool     `bits:"13,1" doc:"The header data is valid."`
	EOM           bool     `bits:"14,1" doc:"Last packet of the message."`
	SOM           bool     `bits:"15,1" doc:"First packet of the message."`
	MessageID     uint16   `bits:"16,16" doc:"The same in all packets of a message."`
	RIGeneration  uint8    `bits:"32,8" doc:"Generation of the resource index; 0 if unused."`
	JobID         uint32   `bits:"40,24" doc:"The job."`
	PIDOnFEP      uint16   `bits:"68,12" doc:"The target process."`
	ResourceIndex uint16   `bits:"84,12" doc:"The queue or table in that process."`
	BufferOffset  uint64   `bits:"96,64" doc:"Where the message starts in the target buffer."`
	Initiator     uint32   `bits:"160,32" doc:"The sender's identity, such as its rank."`
	MatchBits     uint64   `bits:"192,64" doc:"The tag, or the memory key."`
	HeaderData    uint64   `bits:"256,64" when:"SOM=1" doc:"Immediate data for the target's completion."`
	PayloadLength uint16   `bits:"274,14" when:"SOM=0" doc:"This packet's payload bytes."`
	MessageOffset uint32   `bits:"288,32" when:"SOM=0" doc:"Where this payload lies in the message."`
	RequestLength uint32   `bits:"320,32" doc:"The whole message's bytes, in every packet."`
}

// SmallRequest is the SES header of a one-packet message that needs no matching.
type SmallRequest struct {
	_             struct{} `bytes:"20" order:"big" doc:"The SES header of a one-packet message that needs no matching."`
	Opcode        Opcode   `bits:"2,6" doc:"The operation."`
	Ver           uint8    `bits:"8,2" doc:"0."`
	DC            bool     `bits:"10,1" doc:"Respond only once the data is visible in the target's memory."`
	IE            bool     `bits:"11,1" doc:"The initiator met an error; do not use this packet's data."`
	Rel           bool     `bits:"12,1" doc:"Relative addressing, not absolute."`
	EOM           bool     `bits:"14,1" doc:"Last packet of the message."`
	SOM           bool     `bits:"15,1" doc:"First packet of the message."`
	RequestLength uint16   `bits:"18,14" doc:"The message's bytes."`
	RIGeneration  uint8    `bits:"32,8" doc:"Generation of the resource index; 0 if unused."`
	JobID         uint32   `bits:"40,24" doc:"The job."`
	PIDOnFEP      uint16   `bits:"68,12" doc:"The target process."`
	ResourceIndex uint16   `bits:"84,12" doc:"The queue or table in that process."`
	BufferOffset  uint64   `bits:"96,64" doc:"Where the message starts in the target buffer."`
}

// MediumRequest is the SES header of a one-packet message with a tag or key.
type MediumRequest struct {
	_             struct{} `bytes:"32" order:"big" doc:"The SES header of a one-packet message with a tag or key."`
	Opcode        Opcode   `bits:"2,6" doc:"The operation."`
	Ver           uint8    `bits:"8,2" doc:"0."`
	DC            bool     `bits:"10,1" doc:"Respond only once the data is visible in the target's memory."`
	IE            bool     `bits:"11,1" doc:"The initiator met an error; do not use this packet's data."`
	Rel           bool     `bits:"12,1" doc:"Relative addressing, not absolute."`
	HD            bool     `bits:"13,1" doc:"The header data is valid."`
	EOM           bool     `bits:"14,1" doc:"Last packet of the message."`
	SOM           bool     `bits:"15,1" doc:"First packet of the message."`
	RequestLength uint16   `bits:"18,14" doc:"The message's bytes."`
	RIGeneration  uint8    `bits:"32,8" doc:"Generation of the resource index; 0 if unused."`
	JobID         uint32   `bits:"40,24" doc:"The job."`
	PIDOnFEP      uint16   `bits:"68,12" doc:"The target process."`
	ResourceIndex uint16   `bits:"84,12" doc:"The queue or table in that process."`
	BufferOffset  uint64   `bits:"96,64" when:"HD=0" doc:"Where the message starts in the target buffer."`
	HeaderData    uint64   `bits:"96,64" when:"HD=1" doc:"Immediate data for the target's completion."`
	Initiator     uint32   `bits:"160,32" doc:"The sender's identity, such as its rank."`
	MatchBits     uint64   `bits:"192,64" doc:"The tag, or the memory key."`
}

// AtomicExtension is the header that follows a request with an atomic opcode.
type AtomicExtension struct {
	_               struct{}       `bytes:"4" order:"big" doc:"The header that follows a request with an atomic opcode."`
	AtomicOpcode    AtomicOpcode   `bits:"0,8" doc:"The operation."`
	AtomicDatatype  AtomicDatatype `bits:"8,8" doc:"The type of each element."`
	SemanticControl uint8          `bits:"16,8" doc:"Sent as 0 and ignored."`
}

// RendezvousExtension is the header that follows a standard request with a rendezvous opcode.
type RendezvousExtension struct {
	_                 struct{} `bytes:"24" order:"big" doc:"The header that follows a standard request with a rendezvous opcode."`
	EagerLength       uint32   `bits:"0,32" doc:"The bytes pushed with this request."`
	ReadRIGeneration  uint8    `bits:"32,8" doc:"Generation for the read that pulls the rest."`
	ReadPIDOnFEP      uint16   `bits:"40,12" doc:"Process for that read."`
	ReadResourceIndex uint16   `bits:"52,12" doc:"Resource index for that read."`
	ReadOffset        uint64   `bits:"64,64" doc:"Buffer offset for that read."`
	ReadMemoryKey     uint64   `bits:"128,64" doc:"Memory key for that read."`
}

// Response is an SES response without data.
type Response struct {
	_              struct{}       `bytes:"12" order:"big" doc:"An SES response without data."`
	List           uint8          `bits:"0,2" doc:"0 for the expected buffer, 1 for an overflow buffer."`
	Opcode         ResponseOpcode `bits:"2,6" doc:"The kind of response."`
	Ver            uint8          `bits:"8,2" doc:"0."`
	ReturnCode     ReturnCode     `bits:"10,6" doc:"The outcome."`
	MessageID      uint16         `bits:"16,16" doc:"The request's message ID."`
	RIGeneration   uint8          `bits:"32,8" doc:"The current generation, after BAD_GENERATION."`
	JobID          uint32         `bits:"40,24" doc:"The request's job."`
	ModifiedLength uint32         `bits:"64,32" doc:"The bytes of the whole message that the target takes."`
}

// ResponseWithData is an SES response that data follows.
type ResponseWithData struct {
	_                    struct{}       `bytes:"20" order:"big" doc:"An SES response that data follows."`
	List                 uint8          `bits:"0,2" doc:"0 for the expected buffer, 1 for an overflow buffer."`
	Opcode               ResponseOpcode `bits:"2,6" doc:"The kind of response."`
	Ver                  uint8          `bits:"8,2" doc:"0."`
	ReturnCode           ReturnCode     `bits:"10,6" doc:"The outcome."`
	ResponseMessageID    uint16         `bits:"16,16" doc:"The responder's own number for this response."`
	JobID                uint32         `bits:"40,24" doc:"The request's job."`
	ReadRequestMessageID uint16         `bits:"64,16" doc:"The request's message ID."`
	PayloadLength        uint16         `bits:"82,14" doc:"This packet's data bytes."`
	ModifiedLength       uint32         `bits:"96,32" doc:"The bytes that the whole response carries."`
	MessageOffset        uint32         `bits:"128,32" doc:"Where this data lies in the message."`
}

// SmallResponseWithData is the answer, with data, to a small or medium request.
type SmallResponseWithData struct {
	_                  struct{}       `bytes:"12" order:"big" doc:"The answer, with data, to a small or medium request."`
	List               uint8          `bits:"0,2" doc:"0 for the expected buffer, 1 for an overflow buffer."`
	Opcode             ResponseOpcode `bits:"2,6" doc:"The kind of response."`
	Ver                uint8          `bits:"8,2" doc:"0."`
	ReturnCode         ReturnCode     `bits:"10,6" doc:"The outcome."`
	PayloadLength      uint16         `bits:"18,14" doc:"The data bytes."`
	JobID              uint32         `bits:"40,24" doc:"The request's job."`
	OriginalRequestPSN uint32         `bits:"64,32" doc:"Names the request."`
}
