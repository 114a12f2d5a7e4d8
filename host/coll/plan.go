package coll

import (
	"math"

	"github.com/uetnic/uetnic/host/coll/internal/flagged"
	"github.com/uetnic/uetnic/internal/shape"
)

// An Algorithm is a way to route a collective's data.
type Algorithm uint8

// The algorithms. AllToAll and Barrier are always Direct.
const (
	AutoAlgorithm Algorithm = iota // the quickest by the cost model
	Ring                           // the fewest bytes, in as many hops as there are ranks, or twice that
	Tree                           // up and down two binary trees, each with half of the data
	Direct                         // one hop, from each rank to each
)

// A Protocol is how a receiver learns that data has arrived.
type Protocol uint8

// The protocols.
const (
	AutoProtocol Protocol = iota // the quicker by the cost model
	LowLatency                   // by a flag in every byte of the data
	Bulk                         // by a notice for each slice of up to 32 KiB
)

// String gives the word that `uetnic coll --algo` takes.
func (a Algorithm) String() string { return name(a, "algorithm", "auto", "ring", "tree", "direct") }

// String gives the word that `uetnic coll --proto` takes.
func (p Protocol) String() string { return name(p, "protocol", "auto", "ll", "bulk") }

// A Plan is how a call is carried out.
type Plan struct {
	Algorithm Algorithm
	Protocol  Protocol
	Channels  int // the rings, or pairs of trees, that share the data
}

const (
	tracks       = 8       // slices that follow one another round a ring, so that its links never wait
	leastSlice   = 4 << 10 // a full packet
	leastStretch = 1 << 10 // less is not worth a lane's packets
	grain        = 64      // buffers are cut at multiples of this, which keeps elements and cache lines whole
)

func divideUp(a, b int) int { return (a + b - 1) / b }

// share is the size of each of so many shares of total, of which the last ones may be short or empty.
func share(total, ways, unit int) int { return divideUp(total, ways*unit) * unit }

// A cut is how a call's buffers are divided. They are a row of blocks. Each lane
// takes a stretch of every block, and moves that a slice at a time.
type cut struct {
	Plan
	block, lanes, stretch, slice int
}

func (l *layout) cut(c Collective, part int, p Plan) cut {
	k := cut{Plan: p, block: part, lanes: p.Channels}
	if p.Algorithm == Tree {
		k.lanes *= 2
	} else if p.Algorithm == Ring && c == AllReduce {
		k.block = share(part, l.size, grain)
	}
	k.stretch = max(share(k.block, k.lanes, grain), leastStretch)
	k.slice = l.room(p.Algorithm, p.Protocol)
	if p.Algorithm == Ring && c == Broadcast { // each hop of the chain holds the data back by a slice
		k.slice = min(k.slice, share(k.stretch, tracks*tracks, leastSlice))
	} else if p.Algorithm != Direct {
		k.slice = min(k.slice, share(k.stretch, tracks, leastSlice))
	}
	return k
}

// choose takes the cheapest plan that the configuration leaves open. All ranks get the same, since it uses only integers.
func (l *layout) choose(cfg *Config, c Collective, part int) (best cut) {
	want := cfg.Algorithm
	if c == AllToAll || c >= Barrier {
		want = Direct
	}
	if c >= Barrier {
		return cut{Plan: Plan{Direct, LowLatency, 1}}
	}
	least := math.MaxInt
	for a := Direct; a >= Ring; a-- {
		for p := LowLatency; p <= Bulk; p++ {
			if want != AutoAlgorithm && a != want || cfg.Protocol != AutoProtocol && p != cfg.Protocol {
				continue
			}
			k := l.cut(c, part, Plan{a, p, 1})
			if a != Direct {
				channels := cfg.Channels
				if channels == 0 {
					channels = min(max(k.stretch/bulkSlot, 1), l.channels)
				}
				k = l.cut(c, part, Plan{a, p, channels})
			}
			if p == LowLatency && cfg.Protocol == AutoProtocol && min(k.stretch, k.block) > k.slice {
				continue // its small slots would run out of credit
			}
			if cost := l.cost(c, k); cost < least {
				best, least = k, cost
			}
		}
	}
	return best
}

// The cost model, in nanoseconds, fitted to simulated cards at 100 Gb/s on one switch.
const (
	hopCost    = 3640 // from a post to the data's arrival
	noticeCost = 80   // and from then to its notice
	postCost   = 100  // of each peer that a rank writes to at once
	kibCost    = 85   // on one plane
	stageCost  = 250  // of each KiB in a slice's first packet, which the cards take whole at several stages
	codingCost = 40   // of a KiB with flags
	incastCost = 4    // of a KiB that meets those of other senders at the receiver's port
)

func (l *layout) cost(c Collective, k cut) int {
	n, hop, perKiB := l.size, hopCost+noticeCost, kibCost
	slice := min(k.slice, k.stretch, k.block)
	if k.Protocol == LowLatency {
		if perKiB, slice = kibCost+codingCost, flagged.Size(slice); l.planes == 1 { // on several, the host places flagged data
			hop = hopCost
		}
	}
	hop += min(slice, leastSlice) * stageCost / 1024
	if k.Algorithm == Direct && n > 2 && c != Broadcast {
		perKiB += incastCost
	}
	wire := func(bytes int) int { return bytes * perKiB / (1024 * l.planes) }
	switch {
	case k.Algorithm == Direct:
		return hop + (n-1)*(postCost+wire(k.block))
	case k.Algorithm == Tree:
		in, out := c.parts(n)
		return 2*shape.Depth(n)*(hop+wire(slice)) + wire(2*k.block*max(in, out))
	case c == Broadcast:
		return (n-1)*hop + (n-2)*wire(slice) + wire(k.block)
	}
	hops := n - 1
	if c == AllReduce {
		hops *= 2
	}
	return max(hops*(hop+wire(slice))+wire(k.block-slice), hop+hops*wire(k.block))
}
