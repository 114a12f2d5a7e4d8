package abi

// Where the interrupt's registers are in the BAR.
const (
	InterruptOffset = 0x00a0
	ArmOffset       = 0x00ac
)

// Interrupt is the message with which the card wakes the host.
type Interrupt struct {
	_       struct{} `bytes:"12" order:"little" doc:"The message that an interrupt writes by DMA: copy it from a vector of the MSI-X table. Write only. That vector's mask has no effect."`
	Address uint64   `bits:"0,64" doc:"Where it goes. A multiple of 4."`
	Data    uint32   `bits:"64,32" doc:"What it holds."`
}

// Arm asks for one interrupt.
type Arm struct {
	_     struct{} `bytes:"4" order:"little" doc:"Asks for one interrupt, or withdraws the request. Write only."`
	Armed bool     `bits:"0,1" doc:"Interrupt once any DMA write has ended since the last interrupt, even if it ended before this request."`
	Now   bool     `bits:"1,1" doc:"With Armed, interrupt without such a write."`
}
