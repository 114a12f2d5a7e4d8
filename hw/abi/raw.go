package abi

// The raw queue carries the frames that are not UET. Each direction has a ring of frames, which start at multiples
// of RawUnit bytes, and a ring of RawReport. A received frame does not wrap: it runs on into MaxRawReceive spare
// bytes behind its ring, and the next starts where it would have if it had wrapped.
const (
	RawUnit        = 64
	RawReportBytes = 4
	// RawPosts is the most frames that may lack their reports, and the entries in the ring of those reports.
	RawPosts = 256

	// MinRawSend is an Ethernet header. The card pads a frame to Ethernet's minimum.
	MinRawSend = 14
	// MaxRawSend is the longest frame that the shell sends.
	MaxRawSend = 9214
	// MaxRawReceive is the usual limit of a jumbo frame.
	MaxRawReceive = 9216
)

// Where the raw queue's registers are in the BAR.
const (
	RawPostOffset   = 0x0090
	RawCreditOffset = 0x0094
)

// TableRaw has one entry, a RawQueue.
const TableRaw Table = 6

// RawQueue opens or closes the raw queue.
type RawQueue struct {
	_               struct{} `bytes:"36" order:"little" doc:"The raw queue, at index 0. Any store closes a queue that is open; Loading then lasts until the frames posted have been sent and all DMA has ended. Opening restarts its rings."`
	Sends           uint64   `bits:"0,64" doc:"The address from which the places of frames to send count. A multiple of 64."`
	SendReports     uint64   `bits:"64,64" doc:"The address of a ring of 256 reports, one for each frame posted. A multiple of 64."`
	Receives        uint64   `bits:"128,64" doc:"The address of the ring of received frames, which 9,216 spare bytes follow. A multiple of 64."`
	ReceivedReports uint64   `bits:"192,64" doc:"The address of the ring of their reports. A multiple of 64."`
	UnitsLog2       uint8    `bits:"256,4" doc:"Those two rings have 2^n units of 64 bytes, and 2^n reports; n is at least 8."`
	Valid           bool     `bits:"264,1" doc:"The queue is open."`
}

// RawPost sends a frame.
type RawPost struct {
	_      struct{} `bytes:"4" order:"little" doc:"Sends a frame from the raw queue. Write only. The card counts and ignores it if the queue is closed, or 256 frames lack their reports."`
	Unit   uint16   `bits:"0,16" doc:"Where the frame starts, in units of 64 bytes from Sends."`
	Length uint16   `bits:"16,16" doc:"Its bytes, without the FCS: 14 to 9,214. Any other length is refused."`
}

// RawCredit returns room for received frames to the card.
type RawCredit struct {
	_     struct{} `bytes:"4" order:"little" doc:"Returns room in the raw queue's ring of received frames. Write only."`
	Units uint16   `bits:"0,16" doc:"64-byte units consumed since the queue was opened, modulo 65,536."`
}

// RawReport tells the host of one frame.
type RawReport struct {
	_       struct{} `bytes:"4" order:"little" doc:"Says that a raw frame is in host memory, or that the card has finished with one that was posted. Each ring has them in order, and must start as zeros."`
	Length  uint16   `bits:"0,14" doc:"The bytes of a received frame."`
	Failed  bool     `bits:"16,1" doc:"The frame's DMA failed. One that was posted has not been sent; one that was received takes its room but holds anything."`
	Refused bool     `bits:"17,1" doc:"The length posted is not allowed, and nothing was sent."`
	Phase   bool     `bits:"31,1" doc:"1 on the first lap of the ring, 0 on the second, and so on."`
}
