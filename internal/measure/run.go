package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
)

// A run is one measurement.
type run struct {
	cfg       Config
	ends      [2]*uet.Endpoint
	flows     []*flow
	latencies histogram
	rotator   *rotator
	stock     stock
	baseline  [2]driver.Counters
	done      [2][]uet.Completion // scratch space
	polled    int64               // completions
	resumes   time.Duration       // when a flow that pauses goes on

	bulk       *bulk // nil if there is none
	traces     traces
	inStepWith time.Duration // unless 0, see fallInStep
}

// A step does what it can without waiting.
type step func() (finished bool, err error)

// Run is perf.Run.
func Run(ctx context.Context, a, b *uet.Endpoint, cfg Config) (Result, error) {
	if err := cfg.ValidateOn(a.Card().Protection(), a.Card().Timing()); err != nil {
		return Result{}, err
	}
	if a.InFlight() > 0 || b.InFlight() > 0 {
		return Result{}, errors.New("the endpoints must have nothing in flight")
	}
	r := newRun([2]*uet.Endpoint{a, b}, cfg)
	result, err := r.run(ctx)
	if err == nil && cfg.Breakdown {
		if result.Stages, err = r.breakDown(ctx, result.Elapsed); err != nil {
			result.Verified, result.Received = false, nil
		}
	}
	return result, err
}

func newRun(ends [2]*uet.Endpoint, cfg Config) *run {
	return &run{cfg: cfg.plan(min(ends[0].Depth(), ends[1].Depth()), ends[0].Card().Timing().LinkGbps), ends: ends,
		rotator: newRotator(ends, cfg.Rotate), resumes: never}
}

func (r *run) run(ctx context.Context) (Result, error) {
	card := r.ends[0].Card()
	result := Result{Size: r.cfg.Size, Depth: r.cfg.Depth, CeilingGbps: r.cfg.ceilingOn(card) * card.Timing().LinkGbps}
	err := r.prepare(ctx)
	if err == nil {
		err = r.measure(ctx, &result)
	}
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	counters, countErr := r.counters()
	result.Counters = counters
	if err = cmp.Or(err, countErr); err == nil {
		err = r.finish()
	}
	if result.Verified = err == nil; result.Verified {
		result.Received = r.flows[0].received
	}
	return result, err
}

func (r *run) prepare(ctx context.Context) (err error) {
	for direction, from := range r.ends {
		r.done[direction] = make([]uet.Completion, 2*r.cfg.Depth) // a send has its receive
		if direction < r.cfg.directions() {
			err = r.addFlow(ctx, direction)
		} else {
			_, err = r.stock.connect(ctx, r.cfg, from, r.ends[0].Address(), 1) // for the other card's key
		}
		if err != nil {
			return err
		}
	}
	if r.cfg.Bulk {
		if r.bulk, err = openBulk(ctx, r.ends, r.cfg.Seed); err != nil {
			return fmt.Errorf("open the bulk flow: %w", err)
		}
	}
	if err := r.warmUp(ctx); err != nil {
		return err
	}
	if err := settle(r.ends[0].Card()); err != nil {
		return err
	}
	r.baseline, err = r.counters()
	return err
}

// begin starts what runs beside the flows.
func (r *run) begin(ctx context.Context) (err error) {
	if r.bulk != nil {
		if err := r.bulk.start(ctx); err != nil {
			return fmt.Errorf("start the bulk flow: %w", err)
		}
	}
	if !r.cfg.Breakdown {
		return nil
	}
	if r.startTraces(); r.bulk == nil {
		err = settle(r.ends[0].Card()) // or the first doorbell would wait behind that
	}
	if err == nil && r.inStepWith != 0 {
		err = r.fallInStep()
	}
	return err
}

// end stops it.
func (r *run) end(ctx context.Context) error {
	if r.cfg.Breakdown {
		if err := r.stopTraces(); err != nil {
			return err
		}
	}
	if err := r.rotator.stop(); err != nil || r.bulk == nil {
		return err
	}
	if err := r.bulk.stop(ctx); err != nil {
		return fmt.Errorf("end the bulk flow: %w", err)
	}
	return nil
}

func (r *run) addFlow(ctx context.Context, direction int) (err error) {
	f := newFlow(r.cfg, direction, r.ends, &r.latencies)
	if f.peers, err = r.stock.connect(ctx, r.cfg, f.from, f.to.Address(), r.cfg.PDCs); err != nil {
		return err
	}
	if r.cfg.Op == Atomic {
		f.op, err = newCounter(f, &r.stock)
	} else {
		f.op, err = newTransfer(f, &r.stock, r.cfg.buffersInFlight())
	}
	r.flows = append(r.flows, f)
	return err
}

func (r *run) measure(ctx context.Context, result *Result) error {
	if err := r.begin(ctx); err != nil {
		return err
	}
	var steps []step
	for _, f := range r.flows {
		steps = append(steps, f.step)
	}
	var bulkBefore int64
	if r.bulk != nil {
		steps, bulkBefore = []step{r.pausing(r.flows[0]), r.bulk.step}, r.bulk.flow.arrivedBytes
	}
	if r.cfg.Rotate > 0 {
		steps = append(steps, r.rotator.step)
	}
	if r.cfg.Progress != nil {
		steps = append(steps, r.reportProgress)
	}
	call(r.cfg.Started)
	start := r.now()
	r.rotator.start()
	err := r.drive(ctx, steps, r.complete)
	call(r.cfg.Stopped)
	result.Rotations = r.rotator.done

	slower := slices.MaxFunc(r.flows, func(a, b *flow) int { return cmp.Compare(a.end, b.end) })
	result.Messages, result.Bytes, result.Latency = slower.completed, slower.bytes, r.latencies.latency()
	if err != nil {
		result.Elapsed = r.now() - start
		return err
	}
	result.Elapsed = slower.end - start
	result.setRates()
	if r.bulk != nil {
		result.BulkGbps = 8 * float64(r.bulk.flow.arrivedBytes-bulkBefore) / float64(max(result.Elapsed.Nanoseconds(), 1))
	}
	if err := r.end(ctx); err != nil {
		return err
	}
	return settle(r.ends[0].Card())
}

// complete gives a completion from one end to its flow.
func (r *run) complete(end int, c uet.Completion) error {
	if c.Kind == uet.KindReceive {
		end = 1 - end
	}
	if end >= len(r.flows) {
		return fmt.Errorf("%w: a %v completed that was never posted", ErrCorrupt, c.Kind)
	}
	return r.flows[end].complete(c, r.now())
}

func call(hook func()) {
	if hook != nil {
		hook()
	}
}

func (r *run) reportProgress() (bool, error) {
	var arrived, total int64
	for _, f := range r.flows {
		a, t := f.progress()
		arrived, total = arrived+a, total+t
	}
	r.cfg.Progress(arrived, total)
	return true, nil
}

func (r *run) now() time.Duration { return r.ends[0].Card().Now() }

// counters returns what each card has counted since the baseline, if there is one.
func (r *run) counters() (counts [2]driver.Counters, err error) {
	for i, e := range r.ends {
		now, err := e.Card().Counters()
		if err != nil {
			return counts, err
		}
		counts[i] = now.Since(r.baseline[i])
	}
	return counts, nil
}

// finish verifies the memory once nothing can write it any more.
func (r *run) finish() error {
	if err := r.stock.withdraw(); err != nil {
		return err
	}
	for _, f := range r.flows {
		if err := f.op.verifyAll(); err != nil {
			return fmt.Errorf("%w: %v, after the run: %w", ErrCorrupt, f, err)
		}
	}
	return nil
}
