// Package hollow lets the switches of the fabric models stand in for those of a fabric.Clos, whose hosts' links stay as they are.
// Times are in picoseconds.
package hollow

// A Frame is one that a leaf has accepted from a host, with what switches read in it.
type Frame struct {
	Bytes    []byte
	From, To int // hosts
	Hash     uint64
	Urgent   bool // control or trimmed
	Data     bool // it may be trimmed and marked
}

// An Interior is the switches.
type Interior interface {
	// Carry takes a frame that its leaf has all of at a later time. It must copy the bytes.
	Carry(f Frame, stored int64)
	// StartAt is called by the Clos's own.
	StartAt(t int64)
}

// Fate is what the switches did to a frame.
type Fate struct{ Marked, Trimmed, LastHop bool }

// Deliver sends a frame down a host's link, so that its last byte leaves at a time. It may change the bytes.
type Deliver func(host int, frame []byte, fate Fate, left int64)

// Out hollows out a *fabric.Clos, and returns its *fabric.Scheduler. Package fabric sets it.
var Out func(clos any, in Interior) (scheduler any, deliver Deliver)
