// Package bay lets package serve swap the cards of a running simulation, and give
// each the memory of another process. Package cosim exports no way to do either.
package bay

import "time"

// Memory is what a card reaches by DMA. Each access lies within one page, and
// false means that the IOMMU refused it.
type Memory interface {
	ReadDMA(iova uint64, p []byte) bool
	WriteDMA(iova uint64, p []byte) bool
}

// A Bay is a slot and a cable. None of its calls lets simulated time pass.
type Bay interface {
	// Insert powers up a new card in an empty bay.
	Insert(Memory) error
	// Eject destroys the card, if there is one, with its DMA and register accesses in flight.
	Eject() error

	// The others need a card.

	Write32(offset, value uint32)
	// Read32 calls done when the value has reached the host.
	Read32(offset uint32, done func(uint32))
	// Backlog counts the accesses that the core has yet to be offered.
	Backlog() int
	// Err returns the fault that stopped this card. The simulation's others go on.
	Err() error
}

// RegisterSpace bounds the offsets of registers, which are multiples of 4.
const RegisterSpace = 1 << 24

// Package cosim sets these when it is loaded.
var (
	// Of makes an empty bay in the place of a *cosim.Card that has been attached to a switch.
	Of func(card any) (Bay, error)
	// NextWork returns when a *cosim.Sim next has something to simulate, if the host does nothing.
	NextWork func(sim any) time.Duration
)
