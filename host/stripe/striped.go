package stripe

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/internal/fifo"
	"github.com/uetnic/uetnic/host/uet"
)

// striped is the state of a group with several planes.
type striped struct {
	pairs  []*pair // by rank; nil for its own
	active []*pair // those that may have something to do
	spare  []*operation
	losses []Loss // yet to be reported
	again  bool   // an endpoint may have completions of which no write to memory tells

	lively             *plane // the last to have news
	lastNews, nextLook time.Duration

	mailbox
}

// A pair is this rank's dealings with one other.
type pair struct {
	rank   int
	lanes  []lane // by plane
	active bool
	status      // this rank's
	left   bool // the other has closed its group

	sender
	receiver
}

// A lane is a pair's way over one plane.
type lane struct {
	load       int  // of its work in the card
	owesStatus bool // one newer than the last that it sent
	controls   fifo.Queue[control]
	cause      error // of its loss
}

// A control is an ask or an answer that has yet to be posted.
type control struct {
	header
	tag uint64
}

func (g *Group) startStriping() error {
	g.pairs = make([]*pair, g.Size())
	for rank := range g.pairs {
		if rank != g.rank {
			g.pairs[rank] = &pair{rank: rank, lanes: make([]lane, len(g.planes))}
		}
	}
	g.lively, g.lastNews = g.planes[0], g.Now()
	for _, p := range g.planes {
		p.enough = 2*p.card.Timing().Window() + mostCut
		p.buffers = slices.Collect(slices.Chunk(make([]byte, len(g.scratch)*MaxMessage), MaxMessage))
		for i := range p.buffers {
			if err := p.offer(uint64(i)); err != nil {
				return fmt.Errorf("plane %d: %w", p.index, err)
			}
		}
	}
	return nil
}

// offer posts one of the plane's buffers, for any message.
func (p *plane) offer(buffer uint64) error {
	_, err := p.Endpoint.Receive(uet.Receive{Data: p.buffers[buffer], Ignore: ^uint64(0), Flags: uet.Tagged, Context: buffer})
	return err
}

func (g *Group) wake(q *pair) {
	if !q.active {
		q.active = true
		g.active = append(g.active, q)
	}
}

// pollPlanes takes the news of all planes, and then acts on it. No status goes out before the fences that it tells of stand.
func (g *Group) pollPlanes() {
	for g.again = true; g.again && g.err == nil; {
		g.again = false
		for _, p := range g.planes {
			g.drain(p)
		}
		g.lookAtLinks()
		g.raiseFences()
		if g.again || g.err != nil {
			continue
		}
		g.reportLosses()
		for _, q := range g.active {
			g.serve(q)
		}
		g.active = slices.DeleteFunc(g.active, func(q *pair) bool { return !q.active })
	}
}

func (g *Group) drain(p *plane) {
	for !p.gone && g.err == nil {
		n, err := p.Endpoint.Poll(g.scratch)
		if err != nil {
			g.loseCard(p, err)
			return
		}
		if n == 0 {
			return
		}
		g.lively, g.lastNews = p, g.Now()
		for i := range n {
			if c := &g.scratch[i]; c.Kind == uet.KindReceive || c.Kind == uet.KindRemoteWrite {
				g.arrived(p, c)
			} else {
				g.worked(p, c)
			}
		}
	}
}

// serve does all that q can do now.
func (g *Group) serve(q *pair) {
	if g.err != nil {
		return
	}
	stalled := g.deliver(q)
	g.retire(q)
	owes := g.tell(q)
	blocked := g.pump(q)
	q.active = stalled || owes || blocked
}

// announce has q's status sent on every plane that it has left, so that the quickest brings it, and one that is failing does not matter.
func (g *Group) announce(q *pair) {
	for i := range q.lanes {
		q.lanes[i].owesStatus = true
	}
	g.wake(q)
}

// tell posts q's control messages, and reports whether any must wait for room.
func (g *Group) tell(q *pair) (owes bool) {
	for _, p := range g.planes {
		l := &q.lanes[p.index]
		if q.stopped.has(p) || q.left {
			continue
		}
		if l.owesStatus {
			l.owesStatus = !g.postControl(q, p, control{header: header{form: formStatus, number: q.next, word: q.word()}})
		}
		for l.controls.Len() > 0 && g.postControl(q, p, *l.controls.At(0)) {
			l.controls.Pop()
		}
		owes = owes || l.owesStatus || l.controls.Len() > 0
	}
	return owes
}

func (g *Group) postControl(q *pair, p *plane, c control) bool {
	t := ticket{rank: q.rank, control: true}
	_, err := p.Endpoint.Send(uet.Send{To: p.Peers[q.rank], Tag: c.tag, Immediate: c.pack(), Flags: uet.Tagged | uet.WithImmediate, Context: t.pack()})
	return g.charge(q, p, t, err)
}

// charge reports whether a card has taken work, given the error of posting it.
func (g *Group) charge(q *pair, p *plane, t ticket, err error) bool {
	switch {
	case err == nil:
		q.lanes[p.index].load += t.load()
		p.load += t.load()
	case errors.Is(err, uet.ErrLost):
		g.again = true
	case !errors.Is(err, uet.ErrAgain):
		g.end(fmt.Errorf("plane %d: %w", p.index, err))
	}
	return err == nil
}

// settled reports whether nothing of this rank's is pending, and every other rank's card has its latest status.
func (g *Group) settled() bool {
	return !slices.ContainsFunc(g.pairs, func(q *pair) bool { return q != nil && (q.pending > 0 || !g.told(q)) })
}

func (g *Group) told(q *pair) bool {
	return q.left || g.live(q) == 0 || slices.ContainsFunc(g.planes, func(p *plane) bool {
		l := &q.lanes[p.index]
		return !q.stopped.has(p) && !l.owesStatus && l.load == 0
	})
}

// leave tells the other ranks that this one is closing.
func (g *Group) leave() {
	for _, q := range g.pairs {
		if q != nil {
			q.leaving = true
			g.announce(q)
		}
	}
	untold := func(q *pair) bool { return q != nil && !g.told(q) }
	for deadline := g.after(g.planes[0].card.Timing().StaleTime()); ; g.nap(deadline) {
		if g.pollPlanes(); g.err != nil || g.Now() >= deadline || !slices.ContainsFunc(g.pairs, untold) {
			return
		}
	}
}
