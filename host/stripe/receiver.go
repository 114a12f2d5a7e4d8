package stripe

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/uet"
)

// receiver is the half of a pair that receives.
type receiver struct {
	next   uint32           // the number of the first piece that has not taken effect
	slots  fifo.Queue[slot] // from that on
	broken bool             // a piece of the present operation was void
}

// A slot is a piece that has come, or the gap for one.
type slot struct {
	header
	plane *plane // by which it came; nil in a gap
	tag   uint64
	data  []byte // of a message
}

// arrived takes what another rank has sent.
func (g *Group) arrived(p *plane, c *uet.Completion) {
	var data []byte
	if c.Kind == uet.KindReceive {
		data = p.buffers[c.Context][:c.Length]
		defer g.offerAgain(p, c.Context)
	}
	if !c.Source.IsValid() || errors.Is(c.Err, uet.ErrIncomplete) {
		return // it was cancelled, or its sender has seen it fail and will act
	}
	if !g.vouch(p, c) {
		return
	}
	q, h := g.pairs[c.Rank], unpack(c.Immediate)
	g.wake(q)
	switch {
	case c.Err != nil:
		g.stop(p, c.Err, q)
	case h.form == formStatus:
		g.heard(q, h.number, statusOf(h.word))
	case q.fenced.has(p):
	case h.form == formAsk:
		var key uet.Key
		if r := g.regions[h.word]; r != nil {
			key = r.key.keys[p.index]
		}
		q.answer(p, h.number, key)
	case h.form == formAnswer:
		g.answered(q, p, h.number, uet.Key(c.Tag))
	default:
		g.take(q, slot{header: h, plane: p, tag: c.Tag}, data)
	}
}

// vouch reports whether c comes from the card of the rank that it names. If not, it ends the group.
func (g *Group) vouch(p *plane, c *uet.Completion) bool {
	if rank := int(c.Rank); g.checkRank(rank) == nil && p.Peers[rank].Address().IP == c.Source {
		return true
	}
	g.end(fmt.Errorf("plane %d: the card at %v sends as rank %d, which it is not: open each endpoint with its rank in the group", p.index, c.Source, c.Rank))
	return false
}

func (g *Group) offerAgain(p *plane, buffer uint64) {
	if err := p.offer(buffer); err != nil && !errors.Is(err, uet.ErrLost) {
		g.end(fmt.Errorf("plane %d: %w", p.index, err))
	}
}

func (q *pair) answer(p *plane, number uint32, key uet.Key) {
	q.lanes[p.index].controls.Push(control{header{form: formAnswer, number: number}, uint64(key)})
}

// take notes a piece, unless it has come before. A carried piece becomes visible in the same
// step as it is noted, so that no loss can come between the two.
func (g *Group) take(q *pair, s slot, data []byte) {
	i := ahead(s.number, q.next)
	if i >= window || g.err != nil {
		return
	}
	for q.slots.Len() <= i {
		q.slots.Push(slot{})
	}
	if q.slots.At(i).plane != nil {
		return
	}
	switch s.form {
	case formMessage:
		s.data = bytes.Clone(data)
	case formCarried:
		r := g.regions[s.word]
		if r == nil || s.tag > r.key.length || uint64(len(data)) > r.key.length-s.tag {
			q.answer(s.plane, s.number, 0)
			return
		}
		copy(r.mem[s.tag:], data)
	}
	*q.slots.At(i) = s
}

// deliver lets q's pieces take effect in the order sent, and reports whether the next must wait for room.
func (g *Group) deliver(q *pair) (stalled bool) {
	for q.slots.Len() > 0 && q.slots.At(0).plane != nil {
		s := q.slots.At(0)
		switch {
		case g.ready.Len() >= maxReady:
			return true
		case s.form == formMessage && !g.match(letter{q.rank, s.tag}, s.data):
			return true
		case s.form == formNoticed && !q.broken:
			g.ready.Push(Completion{Kind: KindNotice, Rank: q.rank, Notice: s.word})
		}
		q.broken = !s.last && (q.broken || s.form == formVoid)
		if q.next++; s.last || q.next%(window/4) == 0 {
			g.announce(q)
		}
		q.slots.Pop()
	}
	return false
}
