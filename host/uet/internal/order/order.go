// Package order puts the events of an inbox, which come as their packets did, in the order sent.
//
// Each event has its PDC's gap-free PSN. An event is held until that has passed it,
// or for a message placed in a region, until it has passed the whole message.
// The card's PSN window bounds what is held.
package order

import (
	"bytes"
	"slices"
	"sort"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/fifo"
)

// An Item is an event whose turn has come. Progress is never one.
type Item struct {
	driver.Event
	Data   []byte // its payload
	Broken bool   // of an EventPlaced: part of the message is missing for good
	Lapsed bool   // not an event: the PDC has broken, or its index has passed to another, so no more will come of it

	borrowed bool // Data is the caller's
}

// brokenGap marks the failures of a PDC that could not write host memory, and takes no more packets.
const brokenGap = -1024

// A Sorter sorts the events of one inbox. Set MTU before use.
type Sorter struct {
	MTU int

	pdcs  map[uint16]*pdc
	ready fifo.Queue[Item]
}

type pdc struct {
	life uint16
	held []Item // by PSN
}

// Add takes the next event. It may go on referring to payload until the item is popped, or until Keep.
func (s *Sorter) Add(e *driver.Event, payload []byte) {
	item := Item{Event: *e, Data: payload, borrowed: true}
	if e.Datagram {
		if e.Kind == driver.EventPacket {
			s.ready.Push(item)
		}
		return
	}
	p, gap := s.pdc(e), e.PSN+uint32(e.Gap)
	switch {
	case e.Kind == driver.EventFailed && e.Gap <= brokenGap:
		s.lapse(e.PDC, p)
	case e.Kind == driver.EventProgress:
	case len(p.held) == 0 && before(s.last(e), gap):
		s.ready.Push(item)
	default:
		item.Data, item.borrowed = bytes.Clone(payload), false
		at := sort.Search(len(p.held), func(i int) bool { return before(e.PSN, p.held[i].PSN) })
		p.held = slices.Insert(p.held, at, item)
	}
	s.release(p, gap)
}

func (s *Sorter) pdc(e *driver.Event) *pdc {
	p := s.pdcs[e.PDC]
	if p != nil && p.life == e.Life {
		return p
	}
	if p != nil {
		s.lapse(e.PDC, p)
	} else if s.pdcs == nil {
		s.pdcs = map[uint16]*pdc{}
	}
	p = &pdc{life: e.Life}
	s.pdcs[e.PDC] = p
	return p
}

// lapse gives up all that a PDC holds.
func (s *Sorter) lapse(index uint16, p *pdc) {
	for _, item := range p.held {
		if item.Broken = true; item.Kind == driver.EventPlaced {
			s.ready.Push(item)
		}
	}
	p.held = nil
	s.ready.Push(Item{Event: driver.Event{PDC: index}, Lapsed: true})
}

func (s *Sorter) release(p *pdc, gap uint32) {
	for len(p.held) > 0 && before(p.held[0].PSN, gap) {
		item := p.held[0]
		last := s.last(&item.Event)
		// Any other event among a message's PSNs is its failure, or came after the sender cut it short.
		item.Broken = item.Kind == driver.EventPlaced && len(p.held) > 1 && !before(last, p.held[1].PSN)
		if !item.Broken && !before(last, gap) {
			return
		}
		s.ready.Push(item)
		p.held[0] = Item{}
		p.held = p.held[1:]
	}
}

// last is the PSN that the gap-free one must pass.
func (s *Sorter) last(e *driver.Event) uint32 {
	if e.Kind != driver.EventPlaced || e.RequestLength == 0 {
		return e.PSN
	}
	return e.PSN + (e.RequestLength-1)/uint32(s.MTU)
}

func before(a, b uint32) bool { return int32(a-b) < 0 }

// Next returns the item whose turn it is, or nil. It is valid until the next Add or Pop.
func (s *Sorter) Next() *Item {
	if s.ready.Len() == 0 {
		return nil
	}
	return s.ready.At(0)
}

// Pop removes the item that Next returned.
func (s *Sorter) Pop() { s.ready.Pop() }

// Keep copies the payloads that are still the caller's.
func (s *Sorter) Keep() {
	for i := range s.ready.Len() {
		if item := s.ready.At(i); item.borrowed {
			item.Data, item.borrowed = bytes.Clone(item.Data), false
		}
	}
}
