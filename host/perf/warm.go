package perf

import (
	"cmp"
	"context"
	"fmt"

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
		noOps := make([]uet.NoOp, len(f.peers))
		for i, p := range f.peers {
			noOps[i].To = p
		}
		owed += len(noOps)
		steps = append(steps, func() (bool, error) {
			n, err := f.from.NoOp(noOps...)
			noOps = noOps[n:]
			return true, unlessAgain(err)
		})
		if r.cfg.rendezvous() { // the target reads on a PDC of its own
			size := r.cfg.eagerLimit() + 1
			if _, err := f.to.Receive(uet.Receive{Data: make([]byte, size)}); err != nil {
				return err
			}
			if _, err := f.from.Send(uet.Send{To: f.peers[0], Data: make([]byte, size)}); err != nil {
				return err
			}
			owed += 2
		}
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

// rendezvous reports whether the run's messages are sends that their target reads.
func (c Config) rendezvous() bool { return c.Op == Send && c.Size > c.eagerLimit() }

func (c Config) eagerLimit() int {
	return max(cmp.Or(c.EagerLimit, uet.DefaultEagerLimit), uet.MaxInline)
}
