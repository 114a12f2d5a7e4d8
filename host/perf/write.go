package perf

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

// lookEvery is the longest wait before a run looks at its context again.
const lookEvery = 10 * time.Microsecond

// A run is one measurement.
type run struct {
	cfg       Config
	ends      [2]*uet.Endpoint
	flows     []*flow
	latencies histogram
	cleanUp   []func() error
	baseline  [2]driver.Counters
}

// Write sends messages from a to b, and under Bidir from b to a too. It connects
// the endpoints and opens their PDCs with empty writes before it starts the clock.
//
// The endpoints must be of one job and have nothing in flight. After an error
// the result holds what is known, and the caller should close the cards.
func Write(ctx context.Context, a, b *uet.Endpoint, cfg Config) (Result, error) {
	if err := cfg.Validate(); err != nil {
		return Result{}, err
	}
	if a.InFlight() > 0 || b.InFlight() > 0 {
		return Result{}, errors.New("the endpoints must have no writes in flight")
	}
	r := &run{cfg: cfg.plan(min(a.Depth(), b.Depth()), a.Card().Timing().LinkGbps), ends: [2]*uet.Endpoint{a, b}}
	result := Result{Size: r.cfg.Size, Depth: r.cfg.Depth, CeilingGbps: ceiling(a.Card(), r.cfg.Size)}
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
	var warmers []func() (bool, error)
	for direction, from := range r.ends {
		to := r.ends[1-direction]
		if direction >= r.cfg.directions() {
			if _, err := r.connect(ctx, from, to, 1); err != nil { // for the sender's key
				return err
			}
			break
		}
		f := newFlow(r.cfg, direction, from, &r.latencies)
		if f.peers, err = r.connect(ctx, from, to, r.cfg.PDCs); err != nil {
			return err
		}
		if f.sourceRegion, err = r.register(from, f.source, uet.Source); err != nil {
			return err
		}
		if f.targetRegion, err = r.register(to, f.target, uet.RemoteWrite); err != nil {
			return err
		}
		r.flows, warmers = append(r.flows, f), append(warmers, f.warmer())
	}
	if err := r.drive(ctx, warmers); err != nil {
		return fmt.Errorf("open the PDCs: %w", err)
	}
	if err := r.settle(); err != nil {
		return err
	}
	r.baseline, err = r.counters()
	return err
}

func (r *run) connect(ctx context.Context, from, to *uet.Endpoint, n int) (peers []*uet.Peer, err error) {
	var limits []uet.Option
	if r.cfg.RateGbps != 0 {
		limits = append(limits, uet.RateLimit(r.cfg.RateGbps))
	}
	for len(peers) < n && ctx.Err() == nil {
		p, err := from.Connect(to.Address(), limits...)
		if err != nil {
			return nil, err
		}
		peers, r.cleanUp = append(peers, p), append(r.cleanUp, p.Close)
	}
	return peers, ctx.Err()
}

func (r *run) register(e *uet.Endpoint, a *arena, access uet.Access) (*uet.Region, error) {
	region, err := e.Register(a.mem, access)
	if err == nil {
		r.cleanUp = append(r.cleanUp, region.Deregister)
	}
	return region, err
}

func (r *run) measure(ctx context.Context, result *Result) error {
	var steps []func() (bool, error)
	for _, f := range r.flows {
		steps = append(steps, func() (bool, error) { return f.step(r.now()) })
	}
	if r.cfg.Progress != nil {
		steps = append(steps, r.reportProgress)
	}
	call(r.cfg.Started)
	start := r.now()
	err := r.drive(ctx, steps)
	call(r.cfg.Stopped)

	slower := slices.MaxFunc(r.flows, func(a, b *flow) int { return cmp.Compare(a.end, b.end) })
	result.Messages, result.Bytes, result.Latency = slower.completed, slower.bytes, r.latencies.latency()
	if err != nil {
		result.Elapsed = r.now() - start
		return err
	}
	result.Elapsed = slower.end - start
	ns := float64(max(result.Elapsed.Nanoseconds(), 1))
	result.GoodputGbps, result.MmsgPerSec = 8*float64(result.Bytes)/ns, 1e3*float64(result.Messages)/ns
	return r.settle()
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

// drive calls every step whenever memory may have changed, until all say that they have finished.
//
// A card ends all its work by itself, if only with an error. In case it does
// not, the run fails once nothing has moved for twice as long as that should take.
func (r *run) drive(ctx context.Context, steps []func() (finished bool, err error)) error {
	card := r.ends[0].Card()
	patience := 2 * card.Timing().GiveUpTime()
	if r.cfg.RateGbps > 0 {
		patience += time.Duration(2 * 8 * float64(card.Network().MTU) / r.cfg.RateGbps)
	}
	moved, deadline := r.moved(), r.now()+patience
	var sent uint64
	for {
		all := true
		for _, step := range steps {
			finished, err := step()
			if err != nil {
				return err
			}
			all = all && finished
		}
		if all || ctx.Err() != nil {
			return ctx.Err()
		}
		if m := r.moved(); m != moved {
			moved, deadline = m, r.now()+patience
		} else if r.now() >= deadline {
			before := sent
			var err error
			if sent, err = r.requestsSent(); err != nil {
				return err
			}
			if sent == before {
				return fmt.Errorf("the cards have stalled with %d and %d writes in flight: nothing new was sent, placed or completed for %v",
					r.ends[0].InFlight(), r.ends[1].InFlight(), patience)
			}
			deadline = r.now() + patience
			continue // reading registers took time
		}
		if err := card.Wait(r.now() + lookEvery); err != nil {
			return err
		}
	}
}

// moved rises whenever the host sees a message advance.
func (r *run) moved() (n int64) {
	for _, f := range r.flows {
		n += f.arrivedBytes + int64(f.completed)
	}
	return n
}

func (r *run) requestsSent() (sum uint64, err error) {
	for _, e := range r.ends {
		n, err := e.Card().Counter("requests_sent")
		if err != nil {
			return 0, err
		}
		sum += n
	}
	return sum, nil
}

// settle lets late copies of packets, and the answers to them, leave the network.
func (r *run) settle() error {
	card := r.ends[0].Card()
	for until := r.now() + 3*card.Timing().BaseRoundTrip(); r.now() < until; {
		if err := card.Wait(until); err != nil {
			return err
		}
	}
	return nil
}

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
	for _, undo := range slices.Backward(r.cleanUp) {
		if err := undo(); err != nil {
			return err
		}
	}
	for _, f := range r.flows {
		if err := f.verifyAll(); err != nil {
			return err
		}
	}
	return nil
}
