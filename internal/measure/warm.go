package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/uetnic/uetnic/host/uet"
)

// warmUp opens every PDC that the run will use. RUDI has none.
func (r *run) warmUp(ctx context.Context) error {
	if r.cfg.Mode == uet.RUDI {
		return nil
	}
	owed := 0
	steps := []step{func() (bool, error) { return owed == 0, nil }}
	for _, f := range r.flows {
		post, n, err := f.warm()
		if err != nil {
			return err
		}
		steps, owed = append(steps, post), owed+n
	}
	err := r.drive(ctx, steps, func(_ int, c uet.Completion) error {
		owed--
		return c.Err
	})
	if err != nil {
		return fmt.Errorf("open the PDCs: %w", err)
	}
	return nil
}

// chore is the context of operations that are not a run's messages.
const chore = math.MaxUint64

// warm starts to open the flow's PDCs. It returns the step that posts the rest, and how many completions will come.
func (f *flow) warm() (post step, owed int, err error) {
	noOps := make([]uet.NoOp, len(f.peers))
	for i, p := range f.peers {
		noOps[i] = uet.NoOp{To: p, Context: chore}
	}
	post = func() (bool, error) {
		if f.from == nil {
			return true, nil
		}
		n, err := f.from.NoOp(noOps...)
		noOps = noOps[n:]
		return true, unlessAgain(err)
	}
	owed = len(noOps)
	if !f.cfg.rendezvous() {
		return post, owed, nil
	}
	size := f.cfg.eagerLimit() + 1 // the target reads on a PDC of its own
	if f.to != nil {
		owed++
		_, err = f.to.Receive(uet.Receive{Data: make([]byte, size), Context: chore})
	}
	if f.from != nil && err == nil {
		owed++
		_, err = f.from.Send(uet.Send{To: f.peers[0], Data: make([]byte, size), Context: chore})
	}
	return post, owed, err
}

// rendezvous reports whether the run's messages are sends that their target reads.
func (c Config) rendezvous() bool { return c.Op == Send && c.Size > c.eagerLimit() }

func (c Config) eagerLimit() int {
	return max(cmp.Or(c.EagerLimit, uet.DefaultEagerLimit), uet.MaxInline)
}
