package measure

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A rotator rotates the keys of a run's domains. Each call to a card blocks for
// microseconds, so it makes one at a time, and the run posts and polls between them.
type rotator struct {
	calls []func() error // of one rotation
	next  int
	done  int // rotations

	card  *uet.Card
	every time.Duration
	due   time.Duration // of the rotation that is under way, or else of the next
}

const never = time.Duration(math.MaxInt64)

func newRotator(ends [2]*uet.Endpoint, every time.Duration) *rotator {
	r := &rotator{card: ends[0].Card(), every: every, due: never}
	domains := slices.Compact([]*uet.Domain{ends[0].Domain(), ends[1].Domain()})
	for _, d := range domains {
		r.calls = append(r.calls, d.Prepare)
	}
	for _, d := range domains {
		r.calls = append(r.calls, d.Switch)
	}
	return r
}

func (r *rotator) start() {
	if r.every > 0 {
		now := r.card.Now()
		r.due = now + min(r.every, never-now)
	}
}

// step makes the next call, if it is due. It never holds the run up.
func (r *rotator) step() (finished bool, err error) {
	if r.card.Now() < r.due {
		return true, nil
	}
	return true, r.call()
}

func (r *rotator) call() error {
	if err := r.calls[r.next](); err != nil {
		return fmt.Errorf("rotate the keys: %w", err)
	}
	if r.next = (r.next + 1) % len(r.calls); r.next == 0 {
		r.done++
		// The next Prepare wipes the previous generation, whose last packets must have arrived.
		r.due = max(r.due+r.every, r.card.Now()+r.card.Timing().BaseRoundTrip())
	}
	return nil
}

// stop ends any rotation that is under way, so that both cards are left in one generation.
func (r *rotator) stop() (err error) {
	for err == nil && r.next > 0 {
		err = r.call()
	}
	r.due = never
	return err
}

// checkKeys ends a run as soon as a card may seal no more. Its operations would take long to time out.
func (r *run) checkKeys() error {
	for i, e := range r.ends {
		if d := e.Domain(); d.Spent() {
			return fmt.Errorf("card %c, generation %d: %w: raise the limit, or rotate the keys sooner", 'A'+i, d.Generation(), uet.ErrKeySpent)
		}
	}
	return nil
}
