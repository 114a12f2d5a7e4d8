package abi

// Where the trace's registers are in the BAR.
const (
	TraceOffset = 0x00e0
	ClockOffset = 0x00e4
	// StagesOffset holds a StageTrace for each Stage.
	StagesOffset = 0x0300
)

// ClockBits is the width of the trace's times, which are cycles and wrap.
const ClockBits = 24

// Trace starts and stops the trace.
type Trace struct {
	_   struct{} `bytes:"4" order:"little" doc:"Starts and stops the trace of the stages. Write only."`
	Run bool     `bits:"0,1" doc:"Clear each StageTrace and start. Without it, stop and keep them."`
}

// Clock is the card's time.
type Clock struct {
	_   struct{} `bytes:"4" order:"little" doc:"The time by which the trace goes. Read only."`
	Now uint32   `bits:"0,24" doc:"The cycle in which the read reached the core. The answer leaves 4 cycles later."`
}

// StageTrace is what the trace has seen of one Stage.
type StageTrace struct {
	_      struct{} `bytes:"8" order:"little" doc:"What the trace has seen of a stage. One follows another, in the order of the list of stages. Read only."`
	At     uint32   `bits:"0,24" doc:"The cycle in which work first passed the stage's end."`
	Passed bool     `bits:"24,1" doc:"Some has."`
	Stalls uint32   `bits:"32,32" doc:"The cycles in which the stage kept work waiting. The count wraps."`
}

// A Stage is one step of a message's way from its doorbell to the far host's memory.
type Stage struct {
	Name, Doc string
}

// Stages lists them in that order, which is that of their registers. Those up to "link" are the sending card's.
func Stages() []Stage {
	return []Stage{
		{"doorbell", "PCIe, and the register writes up to the doorbell"},
		{"ring", "reading the ring entry, or accepting the push"},
		{"descriptor", "claiming the slot, reading it unless pushed, and checking it"},
		{"route", "finding the route and its PDC"},
		{"schedule", "waiting for window, rate and turn, and cutting the packet"},
		{"payload", "numbering the packet, and reading its payload unless pushed"},
		{"headers", "choosing the next packet, and making its headers"},
		{"seal", "the cipher or the CRC, and framing"},
		{"link", "the MACs and the network"},
		{"open", "parsing the frame, and the cipher or the CRC"},
		{"admit", "finding the PDC, and checking key, rights and bounds"},
		{"place", "the DMA write of the payload, until it has left the card"},
		{"event", "the DMA write of an event or a completion, likewise"},
	}
}
