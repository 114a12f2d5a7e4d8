package ib

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A lid is an address in the subnet. 0 is none.
type lid uint16

const (
	maxLID       = 0xBFFF
	maxPorts     = 254 // of a switch
	blockEntries = 64
)

// Ports are numbered from 1, downlinks first.
func portOf(node *engine.Node, number int) *engine.Port {
	if number <= len(node.Downlinks) {
		return node.Downlinks[number-1]
	}
	return node.Uplinks[number-1-len(node.Downlinks)]
}

func numberOf(o *engine.Port) uint8 { return uint8(o.Number + 1) }

func portCount(node *engine.Node) int { return len(node.Downlinks) + len(node.Uplinks) }

// An entry is where a switch sends a LID: to the port of that number, or to the best of a group.
type entry uint16

const (
	noRoute    entry = 0
	firstGroup entry = 256
	maxGroups        = 1<<16 - int(firstGroup)
)

// A block is as much of a table as one SMP writes.
type block [blockEntries]entry

func blocksFor(lids int) int { return lids/blockEntries + 1 }

// A portSet has a bit for each port's number.
type portSet [4]uint64

// A table is a linear forwarding table, with the groups of ports among which a switch may adapt.
type table struct {
	blocks []block
	groups []portSet
}

func (t *table) lookUp(l lid) entry {
	if int(l/blockEntries) >= len(t.blocks) {
		return noRoute
	}
	return t.blocks[l/blockEntries][l%blockEntries]
}

// grown returns s with at least so many elements.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(0, length-len(s)))...) }
