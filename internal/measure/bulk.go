package measure

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	// bulkDepth messages of bulkSize keep the link full.
	bulkSize, bulkDepth = 256 * units.KiB, 4
	// longestPause comes between the messages that are timed. It spans several of the bulk flow's ACKs.
	longestPause = 4 * time.Microsecond
)

// A bulk is writes at line rate between two other endpoints of a run's cards. They are verified like any.
type bulk struct {
	*run
	flow *flow
}

// openBulk opens the endpoints and their PDC.
func openBulk(ctx context.Context, beside [2]*uet.Endpoint, seed uint64) (b *bulk, err error) {
	var ends [2]*uet.Endpoint
	for i, e := range beside {
		if ends[i], err = e.Card().OpenEndpoint(uet.EndpointConfig{Domain: e.Domain(), Depth: bulkDepth}); err != nil {
			return nil, err
		}
	}
	b = &bulk{run: newRun(ends, Config{Size: bulkSize, Iters: math.MaxInt32, Depth: bulkDepth, Seed: ^seed})}
	if err := b.prepare(ctx); err != nil {
		return nil, err
	}
	b.flow = b.flows[0]
	return b, nil
}

// start returns once the first message is through, and the window and queues are as they will stay.
func (b *bulk) start(ctx context.Context) error {
	return b.drive(ctx, []step{func() (bool, error) {
		_, err := b.flow.step()
		return b.flow.completed > 0, err
	}}, b.complete)
}

// step keeps the flow going. It never holds a run up.
func (b *bulk) step() (finished bool, err error) {
	if err = b.poll(b.complete); err == nil {
		_, err = b.flow.step()
	}
	if err != nil {
		err = fmt.Errorf("the bulk flow: %w", err)
	}
	return true, err
}

// stop lets the messages in flight end, verifies the memory, and closes the endpoints.
func (b *bulk) stop(ctx context.Context) error {
	b.flow.limit = b.flow.next
	if err := b.drive(ctx, []step{b.flow.step}, b.complete); err != nil {
		return err
	}
	if err := settle(b.ends[0].Card()); err != nil {
		return err
	}
	return errors.Join(b.finish(), b.ends[0].Close(), b.ends[1].Close())
}

// pausing is a flow's step with a random pause before each message. Without one, each would start at
// the ACK of the last, and so always meet the bulk flow in the same phase.
func (r *run) pausing(f *flow) step {
	random, completed, until := rand.New(rand.NewPCG(r.cfg.Seed, 0)), -1, time.Duration(0)
	return func() (bool, error) {
		if f.completed != completed {
			completed, until = f.completed, r.now()+time.Duration(random.Int64N(int64(longestPause)))
		}
		if r.resumes = until; r.now() < until && f.completed < f.limit {
			return false, nil
		}
		r.resumes = never
		return f.step()
	}
}
