package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// ErrDeadline is a run that has outlasted its deadline, or has stopped moving.
var ErrDeadline = errors.New("deadline exceeded")

// progress is what a network knows of its run.
type progress struct {
	Delivered int64 // bytes of payload placed so far

	zero       Time
	before     []func(context.Context) error
	atStart    []func()
	unfinished int  // messages
	lastSign   Time // when one was last posted to an idle network, had a packet placed or completed
	patience   Time
	finished   bool
	err        error

	watcher func() Time
	watchAt Time
}

// BeforeStart has [Network.BringUp] call f, for work that a run needs and a check of its configuration does not.
// An error fails the run.
func (n *Network) BeforeStart(f func(context.Context) error) { n.before = append(n.before, f) }

// BringUp does the work that comes before the clock starts, which on a large fabric takes seconds.
func (n *Network) BringUp(ctx context.Context) {
	for _, f := range n.before {
		if err := f(ctx); err != nil {
			n.Fail(err)
		}
	}
	n.before = nil
}

// Prepare lets a model run before the clock starts, as a subnet manager must, until it calls [Network.Finish].
// Loss and BitErrors do not act meanwhile.
func (n *Network) Prepare(ctx context.Context, limit Time) error {
	loss, bitErrors := n.Loss, n.BitErrors
	n.Loss, n.BitErrors = 0, 0
	err := n.run(ctx, n.now+limit, nil)
	n.Loss, n.BitErrors, n.finished = loss, bitErrors, false
	return err
}

// Start makes now time 0 of the results and of the links' changes, and forgets the ports' counts so far.
// It brings the network up first, unless that is done.
func (n *Network) Start() {
	n.BringUp(context.Background())
	n.zero, n.Counts = n.now, Counts{}
	for i := range n.Ports {
		n.Ports[i].Counts = PortCounts{}
	}
	for _, f := range n.atStart {
		f()
	}
	n.atStart = nil
}

// Watch has f called after so long, and again after each time that it returns. It takes no event, so the run is the same without it.
func (n *Network) Watch(after Time, f func() Time) { n.watchAt, n.watcher = n.now+after, f }

// Follow fires all events up to and including time t, even past a failure, for a network that keeps to another's clock.
func (n *Network) Follow(t Time) {
	for {
		stop := n.watch(t)
		if n.Run(stop, math.MaxInt) && stop == t {
			return
		}
	}
}

// watch calls the watcher if that is due, and returns how far toward t events may fire before it is again.
func (n *Network) watch(t Time) Time {
	if n.watcher == nil {
		return t
	}
	if n.now >= n.watchAt {
		n.watchAt += n.watcher()
	}
	return min(t, n.watchAt)
}

// Elapsed returns the time since Start.
func (n *Network) Elapsed() Time { return n.now - n.zero }

// Finish ends the run well, after this event.
func (n *Network) Finish() {
	n.finished = true
	n.Stop()
}

// Fail ends the run with an error, unless it already has one.
func (n *Network) Fail(err error) {
	if n.err == nil {
		n.err = err
	}
	n.Stop()
}

// Err returns the error given to Fail.
func (n *Network) Err() error { return n.err }

func (n *Network) opened(patience Time) {
	if n.unfinished++; n.unfinished == 1 {
		n.lastSign = n.now
	}
	n.patience = max(n.patience, patience)
}

// RunToEnd fires events until Finish or Fail, a deadline from Start, or until messages stand still for longer than their
// transport's patience. It calls tick, if given, every few milliseconds of real time.
func (n *Network) RunToEnd(ctx context.Context, deadline Time, tick func()) error {
	if deadline != Never {
		deadline += n.zero
	}
	return n.run(ctx, deadline, tick)
}

func (n *Network) run(ctx context.Context, deadline Time, tick func()) error {
	const batch, leastPatience = 1 << 16, 10 * Millisecond
	for !n.finished && n.err == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		patience, stop := max(n.patience, leastPatience), n.watch(deadline)
		switch next := n.Next(); {
		case next == Never:
			return fmt.Errorf("%w: nothing is left to happen, with %d messages unfinished", ErrDeadline, n.unfinished)
		case next > deadline && stop == deadline:
			n.reach(deadline)
			return fmt.Errorf("%w: the run reached its deadline of %v", ErrDeadline, (deadline - n.zero).Duration())
		case n.unfinished > 0 && next > n.lastSign+patience:
			return fmt.Errorf("%w: nothing has arrived for %v, with %d messages unfinished", ErrDeadline, patience.Duration(), n.unfinished)
		case n.unfinished > 0:
			n.Run(min(stop, n.lastSign+patience), batch)
		default:
			n.Run(min(stop, next+patience), batch)
		}
		if tick != nil {
			tick()
		}
	}
	return n.err
}
