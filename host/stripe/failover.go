package stripe

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A pair gives up a plane in three steps, in each direction:
//
//  1. The sender stops: it cancels its work there, and says so in its status.
//  2. The target, on hearing that, fences: it gives its regions new keys on that plane, forgets the direct
//     pieces from there that have not taken effect, and says so, with the number of the first that has not.
//  3. The sender, on hearing that, sends the later pieces that it had given to the plane again.
//
// The fence comes after the stop, so every key that the sender ever used there is dead, however late its
// packets come. No piece that has taken effect is written again. Every stop sends the status again on all
// the planes that are left, so a second loss only repeats the steps.

// linkInterval is the least time between looks at the links, each of which may read registers.
const linkInterval = 50 * time.Microsecond

var errLinkDown = errors.New("the link is down")

// live counts the planes that q has left.
func (g *Group) live(q *pair) int { return len(g.planes) - bits.OnesCount8(uint8(q.stopped)) }

// stop is the first step, for each of pairs that has not taken it.
func (g *Group) stop(p *plane, cause error, pairs ...*pair) {
	loss := Loss{Plane: p.index, Cause: cause}
	for _, q := range pairs {
		if q == nil || q.stopped.has(p) {
			continue
		}
		// A card that is lost sends nothing that matters: the keys that it has will be fenced.
		if err := p.Peers[q.rank].Close(); err != nil && !errors.Is(err, uet.ErrLost) {
			g.end(fmt.Errorf("give up plane %d: %w", p.index, err))
		}
		q.stopped.add(p)
		q.lanes[p.index].cause = cause
		loss.Ranks = append(loss.Ranks, q.rank)
		g.announce(q)
		g.again = true
	}
	if loss.Ranks != nil {
		g.losses = append(g.losses, loss)
	}
}

// heard takes q's status, and the number of the first piece that has not taken effect there.
func (g *Group) heard(q *pair, next uint32, s status) {
	if n := ahead(next, q.first); n <= q.pieces.Len() {
		q.had = max(q.had, n)
	}
	for _, p := range g.planes {
		if s.stopped.has(p) && !q.fenced.has(p) {
			g.stop(p, fmt.Errorf("rank %d has given it up", q.rank), q)
			g.fence(q, p)
		}
		for i := q.had; s.fenced.has(p) && !q.resent.has(p) && i < q.pieces.Len(); i++ {
			if c := q.pieces.At(i); c.plane == p {
				q.resend(c)
			}
		}
	}
	q.resent |= s.fenced
	if q.left = q.left || s.leaving; s.leaving && !q.leaving && (q.had < q.pieces.Len() || q.uncut.Len() > 0) {
		g.end(fmt.Errorf("the group of rank %d was %w before it had all that was sent to it", q.rank, uet.ErrClosed))
	}
}

// fence is the second step, but for the keys, which change once for all the pairs of a poll.
func (g *Group) fence(q *pair, p *plane) {
	q.fenced.add(p)
	p.unfenced = true
	for i := range q.slots.Len() {
		// Its notice would free the buffer while the second copy is on its way.
		if s := q.slots.At(i); s.plane == p && s.form.direct() {
			*s = slot{}
		}
	}
	g.announce(q)
}

func (g *Group) raiseFences() {
	for _, p := range g.planes {
		if p.unfenced && g.err == nil {
			p.unfenced = false
			if err := g.rekey(p); err != nil {
				g.end(err)
			}
		}
	}
}

func (g *Group) lookAtLinks() {
	now := g.Now()
	if now < g.nextLook || g.err != nil {
		return
	}
	g.nextLook = now + linkInterval
	for _, p := range g.planes {
		if !p.down && !p.card.LinkUp() {
			p.down = true
			g.stop(p, errLinkDown, g.pairs...)
		}
	}
}

// loseCard takes the error that follows an endpoint's last completion. A lost card that still reaches memory cannot be fenced.
func (g *Group) loseCard(p *plane, err error) {
	p.down, p.gone = true, true
	left := slices.IndexFunc(g.planes, func(p *plane) bool { return !p.gone })
	if !errors.Is(err, uet.ErrLost) || p.card.Exposed() != nil || left < 0 && g.Size() == 1 {
		g.end(fmt.Errorf("plane %d: %w", p.index, err))
		return
	}
	g.lively = g.planes[max(left, 0)]
	g.stop(p, err, g.pairs...)
}

// excuse returns the error of a call to p's card, or nil if the card is lost and the group goes on without it.
func (g *Group) excuse(p *plane, err error) error {
	if !errors.Is(err, uet.ErrLost) {
		return err
	}
	if g.pairs == nil {
		return g.posted(err)
	}
	_, _ = p.Endpoint.Poll(nil) // which cuts it off from memory
	p.down, g.again = true, true
	return p.card.Exposed()
}

// reportLosses waits until all news is in, as that may tell that a rank which does not answer has left.
func (g *Group) reportLosses() {
	for _, loss := range g.losses {
		loss.Ranks = slices.DeleteFunc(loss.Ranks, func(rank int) bool { return g.pairs[rank].left || g.pairs[rank].leaving })
		g.report(loss)
		for _, rank := range loss.Ranks {
			if q := g.pairs[rank]; g.live(q) == 0 {
				var causes []error
				for _, l := range q.lanes {
					causes = append(causes, l.cause)
				}
				g.end(g.cutOff([]int{rank}, causes))
			}
		}
	}
	g.losses = nil
}
