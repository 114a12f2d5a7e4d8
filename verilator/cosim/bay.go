package cosim

import (
	"slices"
	"time"

	"github.com/uetnic/uetnic/internal/bay"
)

func init() {
	bay.Of = func(card any) (bay.Bay, error) {
		c := card.(*Card)
		c.bay = &cardBay{first: c, card: c}
		return c.bay, c.bay.Eject()
	}
	bay.NextWork = func(sim any) time.Duration {
		s := sim.(*Sim)
		return min(s.host.Next(), s.nextWork()).Duration()
	}
}

// A cardBay implements bay.Bay.
type cardBay struct {
	first *Card // the one that the network knows
	card  *Card // nil while the bay is empty
}

func (b *cardBay) Insert(memory bay.Memory) error {
	s := b.first.sim
	c, err := newCard(s, b.first.library, b.first.index)
	if err != nil {
		return err
	}
	c.bay, c.memory = b, memory
	c.plug(b.first.tx.channel)
	b.card, s.cards = c, append(s.cards, c)
	return nil
}

func (b *cardBay) Eject() error {
	c := b.card
	if c == nil {
		return nil
	}
	b.card, c.memory = nil, &c.own // which has no mappings, for the packets that are still on the link
	c.sim.cards = slices.DeleteFunc(c.sim.cards, func(other *Card) bool { return other == c })
	return c.close()
}

func (b *cardBay) Write32(offset, value uint32) { b.card.Write32(offset, value) }

func (b *cardBay) Read32(offset uint32, done func(uint32)) {
	if b.card.checkOffset(offset) {
		b.card.send(access{offset: offset, answer: &registerAnswer{done: done}}, 0)
	}
}

func (b *cardBay) Backlog() int { return b.card.regs.queue.len() }

func (b *cardBay) Err() error { return b.card.err }
