package driver

import (
	"encoding/binary"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

// A push takes eight or more register writes, so a stream of them would carry an eighth of what the ring does.
const (
	// pushBurst is how many operations in a row are pushed, however fast they come.
	pushBurst = 8
	// pushPause ends such a row. By then the card has read most of what was on the ring.
	pushPause = 2 * time.Microsecond
)

// quiet reports whether the one operation that is staged should be pushed: few others are in flight, or few were posted lately.
func (q *Queue) quiet() bool {
	if q.InFlight() <= pushBurst {
		return true
	}
	now := q.card.bus.Now()
	if now-q.lastAsked >= pushPause {
		q.hurried = 0
	}
	q.lastAsked, q.hurried = now, min(q.hurried, pushBurst)+1
	return q.hurried <= pushBurst
}

// push copies the slot that was staged last to the card, and returns its number.
func (q *Queue) push() (slot uint16) {
	slot = binary.LittleEndian.Uint16(q.ring[q.position(q.posted-1)*ringEntryBytes:])
	var b [abi.SlotBytes]byte
	copy(b[:], q.slots[int(slot)*abi.SlotBytes:])
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(b[at:]) }

	var w abi.Work
	w.Get(b[:])
	for at := 0; at < 4*abi.PushWords; at += 4 {
		if word(at) != 0 { // as the first never is
			w.Pushed++
		}
	}
	w.Put(b[:])

	window := q.page() + abi.PushOffset + q.posted%abi.PushWindows*abi.SlotBytes
	for at := 0; at < 4*abi.PushWords; at += 4 {
		if word(at) != 0 {
			q.card.bus.Write32(window+uint32(at), word(at))
		}
	}
	const data = abi.SlotBytes - abi.InlineBytes
	for at := data; w.Inline && at < data+int(w.Length); at += 4 {
		q.card.bus.Write32(window+uint32(at), word(at))
	}
	return slot
}
