package driver

import (
	"fmt"

	"github.com/uetnic/uetnic/hw/abi"
)

// An Event tells of a packet that is for the host.
type Event = abi.Event

// The kinds of event, as package abi describes them.
const (
	EventPacket   = abi.EventPacket
	EventPlaced   = abi.EventPlaced
	EventProgress = abi.EventProgress
	EventFailed   = abi.EventFailed
)

// The sizes of an inbox. Credit counts modulo 65,536, so neither ring may have more than half as many places.
const (
	DefaultInboxEvents = 1024
	DefaultInboxBytes  = 1 << 20

	minInboxEvents, maxInboxEvents = 4, 1 << 15
	minInboxBytes, maxInboxBytes   = abi.PayloadUnit << 8, abi.PayloadUnit << 15
)

// An inbox is the host's side of the two rings that package abi describes.
type inbox struct {
	events, payloads []byte // the second with its spare bytes
	read, units      uint32 // consumed; free-running
	credited         uint32 // read, when the card was last told
}

func checkInbox(cfg QueueConfig) error {
	for _, size := range []struct {
		name           string
		n, least, most int
	}{{"events", cfg.InboxEvents, minInboxEvents, maxInboxEvents}, {"bytes", cfg.InboxBytes, minInboxBytes, maxInboxBytes}} {
		if size.n < size.least || size.n > size.most || size.n&(size.n-1) != 0 {
			return fmt.Errorf("the inbox has %d %s; it needs a power of two from %d to %d", size.n, size.name, size.least, size.most)
		}
	}
	return nil
}

// NextEvent takes the next event from the inbox, if there is one. Its payload
// stays valid until ReturnRoom. It does not wait, and reads no register.
func (q *Queue) NextEvent(e *Event) (payload []byte, ok bool) {
	if q.Err() != nil {
		return nil, false
	}
	in := &q.inbox
	b := record(in.events, abi.EventBytes, in.read)
	if b == nil {
		return nil, false
	}
	if e.Get(b); e.Payload > abi.PayloadSpareBytes {
		_ = q.card.lose(fmt.Errorf("it reported a payload of %d bytes to endpoint %d", e.Payload, q.index)) // Err tells
		return nil, false
	}
	at := int(in.units) * abi.PayloadUnit & (len(in.payloads) - abi.PayloadSpareBytes - 1)
	in.read++
	in.units += (uint32(e.Payload) + abi.PayloadUnit - 1) / abi.PayloadUnit
	return in.payloads[at:][:e.Payload:e.Payload], true
}

// ReturnRoom gives the card back the room of all the events taken, and of their payloads.
func (q *Queue) ReturnRoom() {
	if in := &q.inbox; in.credited != in.read && q.Err() == nil {
		in.credited = in.read
		q.card.bus.Write32(q.page()+abi.CreditOffset, in.units<<16|uint32(uint16(in.read)))
	}
}
