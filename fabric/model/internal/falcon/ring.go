package falcon

import (
	"math/bits"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

type state uint8

const (
	flying state = iota
	lost         // and waits to be sent again
	arrived
)

// A record is what a sender keeps of a packet.
type record struct {
	message *engine.Message
	sent    engine.Time // last
	index   int32
	flow    uint8
	state   state
	resent  bool
}

func (r *record) isLast() bool { return int(r.index) == r.message.Packets()-1 }

// A ring is the records of the PSNs from base up to next. It holds memory only while there are some.
type ring struct {
	base, next int64
	records    []record // a power of two
}

// spareRings are empty records, by the logarithm of their number.
type spareRings [9][][]record

func (g *ring) at(psn int64) *record { return &g.records[psn&int64(len(g.records)-1)] }

func (g *ring) push(spare *spareRings, r record) {
	if int(g.next-g.base) == len(g.records) {
		old := *g
		g.records = spare.take(max(4, 2*len(old.records)))
		for psn := g.base; psn < g.next; psn++ {
			*g.at(psn) = *old.at(psn)
		}
		spare.give(old.records)
	}
	*g.at(g.next) = r
	g.next++
}

func (g *ring) pop(spare *spareRings) record {
	r := *g.at(g.base)
	if g.base++; g.base == g.next {
		spare.give(g.records)
		g.records = nil
	}
	return r
}

func (s *spareRings) take(size int) []record {
	stack := &s[bits.TrailingZeros(uint(size))]
	last := len(*stack) - 1
	if last < 0 {
		return make([]record, size)
	}
	records := (*stack)[last]
	*stack = (*stack)[:last]
	return records
}

func (s *spareRings) give(records []record) {
	if clear(records); records != nil {
		stack := &s[bits.TrailingZeros(uint(len(records)))]
		*stack = append(*stack, records)
	}
}
