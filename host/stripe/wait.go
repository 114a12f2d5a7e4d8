package stripe

import (
	"errors"
	"math"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

const (
	// maxReady bounds the completions that wait to be polled, and so holds senders off.
	maxReady = 1 << 16

	shortestNap, longestNap = 2 * time.Microsecond, 2 * time.Millisecond
)

// Poll does the host's share of the work, fills done with the completions that are ready, and
// reports how many. It does not wait for the network. done may be nil.
//
// Its error comes after the last completion, and means that the group has ended, with all that
// was pending: it was closed, the hook failed, or the error wraps [ErrNoPlane]. The buffers of that
// work are the caller's again, unless [Group.Close] returns an error.
func (g *Group) Poll(done []Completion) (int, error) {
	g.progress()
	n := min(len(done), g.ready.Len())
	if n == 0 {
		return 0, g.err
	}
	for i := range n {
		done[i] = g.ready.Pop()
	}
	return n, nil
}

// Wait is Poll, but waits for at least one completion. After timeout it returns [uet.ErrDeadline].
func (g *Group) Wait(done []Completion, timeout time.Duration) (int, error) {
	if len(done) == 0 {
		return 0, errors.New("a wait needs room for at least one completion")
	}
	for deadline := g.after(timeout); ; g.nap(deadline) {
		late := g.Now() >= deadline
		if n, err := g.Poll(done); n > 0 || err != nil {
			return n, err
		}
		if late {
			return 0, uet.ErrDeadline
		}
	}
}

// Watch waits until a write may have landed or a completion come, and then does what Poll(nil) does.
// It may return early, so a target that looks for a flag in its memory calls it in a loop.
// It returns [uet.ErrDeadline] if Now had reached deadline when it was called.
func (g *Group) Watch(deadline time.Duration) error {
	late := g.Now() >= deadline
	g.nap(deadline)
	if _, err := g.Poll(nil); err != nil || !late {
		return err
	}
	return uet.ErrDeadline
}

// Flush waits until all writes and sends have ended, silent ones too, and the other ranks have been
// told of what came from them. Completions stay to be polled. After timeout it returns [uet.ErrDeadline].
func (g *Group) Flush(timeout time.Duration) error {
	for deadline := g.after(timeout); ; g.nap(deadline) {
		late := g.Now() >= deadline
		if _, err := g.Poll(nil); err != nil || g.flushed() {
			return err
		}
		if late {
			return uet.ErrDeadline
		}
	}
}

func (g *Group) flushed() bool {
	if g.pairs == nil {
		return g.planes[0].Endpoint.InFlight() == 0
	}
	return g.settled()
}

func (g *Group) after(timeout time.Duration) time.Duration {
	now := g.Now()
	return now + min(timeout, math.MaxInt64-now)
}

func (g *Group) progress() {
	if g.err == nil && g.cfg.Hook != nil {
		if err := g.cfg.Hook(); err != nil {
			g.end(err)
		}
	}
	if g.pairs == nil {
		g.pollSingly()
	} else {
		g.pollPlanes()
	}
}

// nap waits for a card to write host memory. A card can be waited for only alone, so of several it
// takes the one that last had news, and looks at all after a quarter of the time that they have been quiet.
// A card that is lost ends the nap at once, and the next poll finds it.
func (g *Group) nap(deadline time.Duration) {
	if g.err != nil || g.again {
		return
	}
	now, p, length := g.Now(), g.planes[0], longestNap
	if g.pairs != nil {
		p, length = g.lively, min(max((now-g.lastNews)/4, shortestNap), longestNap)
	}
	if deadline > now {
		_ = p.card.Wait(p.card.Now() + min(length, deadline-now))
	}
}
