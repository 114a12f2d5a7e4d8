package serve

import (
	"encoding/binary"
	"maps"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// Traffic is what one card has done, over all its claims.
type Traffic struct {
	Claims int

	// The bytes of frames, without FCS, are counted at its port of the switch, before faults. Cards count no bytes.
	SentBytes, ReceivedBytes uint64

	// Counters are the card's own, by the names in [abi.Counters], if [Config.Count] is set.
	Counters map[string]uint64
}

// Traffic returns each card's. Call it after Close.
func (r *Rack) Traffic() (all []Traffic) {
	for _, b := range r.berths {
		t := b.traffic
		t.Counters = maps.Clone(t.Counters)
		all = append(all, t)
	}
	return all
}

// A tally keeps a card's counts, which a reset or the loss of power would wipe.
type tally struct {
	traffic Traffic
	used    bool // the card has been written to since its counters were last read
	unread  int  // reads that have yet to be answered
}

func isReset(a access) bool {
	var control abi.Control
	return a.offset == abi.ControlOffset && decodeWord(a.value, &control) && control.Reset
}

func decodeWord[T any](word uint32, into *T) bool {
	return layout.Decode(binary.LittleEndian.AppendUint32(nil, word), into) == nil
}

// noteWrite goes before each write to the card.
func (b *berth) noteWrite(a access) {
	if isReset(a) {
		b.readCounters()
	} else {
		b.used = true
	}
}

// readCounters queues reads that add the card's counts to its totals. The low halves
// will do, since a simulated card would have to work for weeks to fill one.
func (b *berth) readCounters() {
	if !b.used || b.traffic.Counters == nil {
		return
	}
	b.used = false
	var status abi.Status // a card in reset may still show counts that have been read
	b.bay.Read32(abi.StatusOffset, func(word uint32) { decodeWord(word, &status) })
	slot := b.powered
	for i, counter := range abi.Counters() {
		b.unread++
		b.bay.Read32(abi.CountersOffset+8*uint32(i), func(count uint32) {
			if b.powered == slot {
				b.unread--
			}
			if status.Ready {
				b.traffic.Counters[counter.Name] += uint64(count)
			}
		})
	}
}
