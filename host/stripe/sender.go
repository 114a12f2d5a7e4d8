package stripe

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// The sizes of direct pieces. A write no longer than the least takes one plane.
const leastCut, mostCut = 8 << 10, 32 << 10

// An operation is a write or a send that has not ended.
type operation struct {
	Write  // of a send, the Offset is the tag
	form   form
	inline [uet.MaxInline]byte
	cut    int // the size of its pieces
	issued int // the bytes that are in pieces
	err    error
}

// A piece is part of an operation. It is kept until the target has had it and no card still reads it.
type piece struct {
	header
	op       *operation
	at, size int
	plane    *plane // that it was last given to; nil while it waits for one
	inCards  int
	sent     bool
}

// sender is the half of a pair that sends.
type sender struct {
	pending int                    // operations that have not ended
	uncut   fifo.Queue[*operation] // those that are not yet all in pieces
	pieces  fifo.Queue[piece]
	first   uint32             // the number of the oldest
	had     int                // how many of them the target has had
	waiting fifo.Queue[uint32] // the numbers of those that wait for a plane
	resent  planeSet           // the planes whose pieces have been taken back
	keys    map[keyName]uet.Key
}

// A keyName is a region on one plane, for a key that is newer than the caller's.
type keyName struct {
	id    uint32
	plane int
}

func (g *Group) queueWrite(w *Write) error {
	if w.Flags&(Notify|Unwatched) == 0 {
		return g.queue(w, formCarried, MaxMessage)
	}
	share := len(w.Data) / max(1, g.live(g.pairs[w.To]))
	return g.queue(w, formDirect, min(max((share+MaxMessage-1)&^(MaxMessage-1), leastCut), mostCut))
}

func (g *Group) queueSend(s *Send) error {
	return g.queue(&Write{To: s.To, Data: s.Data, Offset: s.Tag, Flags: s.Flags, Context: s.Context}, formMessage, MaxMessage)
}

func (g *Group) queue(w *Write, f form, cut int) error {
	q := g.pairs[w.To]
	switch {
	case q.left:
		return fmt.Errorf("the group of rank %d is %w", q.rank, uet.ErrClosed)
	case q.pending >= g.planes[0].Endpoint.Depth() || g.ready.Len() >= maxReady:
		return uet.ErrAgain
	case len(g.spare) == 0:
		g.spare = append(g.spare, new(operation))
	}
	op := g.spare[len(g.spare)-1]
	g.spare = g.spare[:len(g.spare)-1]
	op.Write, op.form, op.cut = *w, f, cut
	if len(w.Data) <= uet.MaxInline {
		op.Data, op.From = op.inline[:copy(op.inline[:], w.Data)], nil
	} else if op.From != nil {
		op.From.uses++
	}
	q.pending++
	q.uncut.Push(op)
	g.lastNews = g.Now()
	if g.pump(q) {
		g.wake(q)
	}
	return g.err
}

// piece returns the piece with that number, or nil if the target has had it.
func (s *sender) piece(number uint32) *piece {
	if i := ahead(number, s.first); i >= s.had && i < s.pieces.Len() {
		return s.pieces.At(i)
	}
	return nil
}

// cutPiece makes the next piece, and reports whether there was one to make and room for it.
func (s *sender) cutPiece() bool {
	if s.uncut.Len() == 0 || s.pieces.Len() == window {
		return false
	}
	op := *s.uncut.At(0)
	c := piece{op: op, at: op.issued, size: min(op.cut, len(op.Data)-op.issued)}
	op.issued += c.size
	c.header = header{form: op.form, last: op.issued == len(op.Data), number: s.first + uint32(s.pieces.Len()), word: op.Key.id}
	if c.last {
		s.uncut.Pop()
		if op.Flags&Notify != 0 {
			c.form, c.word = formNoticed, op.Notice
		}
	}
	s.pieces.Push(c)
	s.waiting.Push(c.number)
	return true
}

// pump gives pieces to the planes as they have room, and reports whether one is left waiting.
func (g *Group) pump(q *pair) (blocked bool) {
	for full := q.stopped; q.waiting.Len() > 0 || q.cutPiece(); {
		c := q.piece(*q.waiting.At(0))
		if c == nil {
			q.waiting.Pop()
			continue
		}
		switch p := g.choose(q, full); {
		case p == nil || g.err != nil:
			return true
		case g.postPiece(q, p, c):
			q.waiting.Pop()
		default:
			full.add(p)
		}
	}
	return false
}

// choose returns the plane that has least in flight toward q, or nil if all have enough to keep their
// links busy. As a plane gets more only when it has delivered, a slow one gets less.
func (g *Group) choose(q *pair, not planeSet) (best *plane) {
	for _, p := range g.planes {
		load := q.lanes[p.index].load
		if not.has(p) || load >= p.enough {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(load, q.lanes[best.index].load), cmp.Compare(p.load, best.load)) < 0 {
			best = p
		}
	}
	return best
}

func (g *Group) postPiece(q *pair, p *plane, c *piece) bool {
	op, peer, t := c.op, p.Peers[q.rank], ticket{rank: q.rank, number: uint16(c.number), size: uint16(c.size)}
	data, offset := op.Data[c.at:][:c.size], op.Offset+uint64(c.at)
	var err error
	if c.form.direct() {
		key := cmp.Or(q.keys[keyName{op.Key.id, p.index}], op.Key.keys[p.index])
		_, err = p.Endpoint.Write(uet.Write{To: peer, Data: data, From: op.From.on(p), Key: key, Offset: offset, Immediate: c.pack(), Flags: uet.WithImmediate, Context: t.pack()})
	} else {
		_, err = p.Endpoint.Send(uet.Send{To: peer, Data: data, From: op.From.on(p), Tag: offset, Immediate: c.pack(), Flags: uet.Tagged | uet.WithImmediate, Context: t.pack()})
	}
	if !g.charge(q, p, t, err) {
		return false
	}
	if g.stats.Bytes[p.index] += uint64(c.size); c.sent {
		g.stats.Resent++
	}
	if c.plane, c.sent = p, true; op.From == nil && c.size > uet.MaxInline {
		g.again = true // memory that cannot be mapped has failed already
	}
	c.inCards++
	return true
}

// worked takes a card's completion of a piece or a control message.
func (g *Group) worked(p *plane, done *uet.Completion) {
	t := ticketOf(done.Context)
	q := g.pairs[t.rank]
	q.lanes[p.index].load -= t.load()
	p.load -= t.load()
	g.wake(q)
	var c *piece
	if !t.control {
		i := int(t.number - uint16(q.first))
		q.pieces.At(i).inCards--
		c = q.piece(q.first + uint32(i))
	}
	switch err := done.Err; {
	case err == nil || q.stopped.has(p) || errors.Is(err, uet.ErrLost):
	case t.control || !ownFault(err):
		g.stop(p, err, q)
	case c == nil || c.plane != p:
	case refusal(err) == wire.RCBadMKey:
		q.lanes[p.index].controls.Push(control{header: header{form: formAsk, number: c.number, word: c.op.Key.id}})
	default:
		q.void(c, err)
	}
}

// answered takes the key that a piece should have had.
func (g *Group) answered(q *pair, p *plane, number uint32, key uet.Key) {
	c := q.piece(number)
	if c == nil || c.plane != p || q.stopped.has(p) {
		return
	}
	name := keyName{c.op.Key.id, p.index}
	if key == 0 {
		delete(q.keys, name)
		q.void(c, fmt.Errorf("write to rank %d: %w: check the key, and that its region is still registered", q.rank, uet.ErrRefused))
		return
	}
	if q.keys == nil {
		q.keys = map[keyName]uet.Key{}
	}
	q.keys[name] = key
	q.resend(c)
}

// void fails c's operation. The stream must go on, so c is sent again as nothing.
func (s *sender) void(c *piece, err error) {
	c.op.err = cmp.Or(c.op.err, err)
	c.form, c.size = formVoid, 0
	s.resend(c)
}

func (s *sender) resend(c *piece) {
	c.plane = nil
	s.waiting.Push(c.number)
}

// retire ends the operations that the target has had and that the cards have let go of.
func (g *Group) retire(q *pair) {
	for q.had > 0 && q.pieces.At(0).inCards == 0 {
		c := q.pieces.Pop()
		if q.first, q.had = q.first+1, q.had-1; !c.last {
			continue
		}
		op, kind := c.op, KindWrite
		if op.form == formMessage {
			kind = KindSend
		}
		if op.Flags&Silent == 0 || op.err != nil {
			g.ready.Push(Completion{Kind: kind, Context: op.Context, Err: op.err})
		}
		if op.From != nil {
			op.From.uses--
		}
		*op = operation{}
		g.spare = append(g.spare, op)
		q.pending--
	}
}
