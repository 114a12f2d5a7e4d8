package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A station is a host in a run.
type station struct {
	*Node
	endpoint *uet.Endpoint
	peers    map[int]*uet.Peer // the first to each other host

	sources, targets arena
	source, target   *uet.Region

	waiting []int // flows, or in the warm-up PDCs, that have yet to be posted
	sending []int // flows that have started and not ended
	stirred bool  // it may have completions, or has something to post
}

// A pdc is a connection that flows use.
type pdc struct {
	ends way
	peer *uet.Peer
}

// connect opens an endpoint on each card, registers its buffers, and loads the keys of just those cards that it talks to.
func (r *run) connect(ctx context.Context) error {
	for _, s := range r.slots {
		from, to := r.byHost[s.from], r.byHost[s.to]
		from.sources.slots, to.targets.slots = append(from.sources.slots, s), append(to.targets.slots, s)
	}
	for _, s := range r.stations {
		if err := cmp.Or(ctx.Err(), s.open()); err != nil {
			return fmt.Errorf("host %d: %w", s.Host, err)
		}
		s.Bus.OnWrite = func(addr uint64, length int, at time.Duration) { r.written(s, addr, length, at) }
	}
	var options []uet.Option
	if r.RateGbps != 0 {
		options = append(options, uet.RateLimit(r.RateGbps))
	}
	join := func(from, to int) (*uet.Peer, error) {
		s := r.byHost[from]
		peer, err := s.endpoint.Connect(r.byHost[to].endpoint.Address(), options...)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("host %d: %w", from, err)
		}
		s.peers[to] = cmp.Or(s.peers[to], peer)
		return peer, nil
	}
	var err error
	for _, c := range r.pdcs {
		if c.peer, err = join(c.ends.from, c.ends.to); err != nil {
			return err
		}
	}
	for _, c := range r.pdcs {
		if err == nil && r.byHost[c.ends.to].peers[c.ends.from] == nil {
			_, err = join(c.ends.to, c.ends.from)
		}
	}
	return err
}

func (s *station) open() (err error) {
	const usualDepth = 64
	depth := min(max(usualDepth, 2*len(s.sources.slots)), int(s.Info().WorkSlots))
	if s.endpoint, err = s.OpenEndpoint(uet.EndpointConfig{JobID: job, Rank: uint32(s.Host), Depth: depth}); err != nil {
		return err
	}
	if len(s.sources.slots) > 0 {
		s.sources.allocate(sourceGuard, placeSource)
		s.source, err = s.endpoint.Register(s.sources.mem, uet.Source)
	}
	if len(s.targets.slots) > 0 && err == nil {
		s.targets.allocate(targetGuard, placeTarget)
		s.target, err = s.endpoint.Register(s.targets.mem, uet.RemoteWrite)
	}
	return err
}

// warmUp opens every PDC with a no-op.
func (r *run) warmUp(ctx context.Context) error {
	for i, c := range r.pdcs {
		r.byHost[c.ends.from].enqueue(i)
	}
	owed := len(r.pdcs)
	post := func(s *station, i int) (int, error) {
		return s.endpoint.NoOp(uet.NoOp{To: r.pdcs[i].peer, Context: uint64(i)})
	}
	complete := func(c uet.Completion) error {
		owed--
		if ends := r.pdcs[c.Context].ends; c.Err != nil {
			return fmt.Errorf("open a PDC from host %d to %d: %w", ends.from, ends.to, c.Err)
		}
		r.lastSign = r.Sim.Now()
		return nil
	}
	for r.lastSign = r.Sim.Now(); ; {
		if err := r.serve(post, complete); err != nil {
			return err
		}
		switch {
		case owed == 0:
			return r.settle()
		case r.Sim.Now() >= r.lastSign+r.patience:
			return fmt.Errorf("%w: %d PDCs did not open within %v", uet.ErrDeadline, owed, r.patience)
		}
		if err := r.wait(ctx, r.lastSign+r.patience); err != nil {
			return err
		}
	}
}

// settle lets what is still in the fabric arrive.
func (r *run) settle() error { return r.Sim.Sleep(2 * r.cfg.Timing.BaseRoundTrip()) }

func (s *station) enqueue(i int) { s.waiting, s.stirred = append(s.waiting, i), true }

// serve has each station that is stirred take its completions and post what waits, until none is.
func (r *run) serve(post func(*station, int) (int, error), complete func(uet.Completion) error) error {
	for {
		i := slices.IndexFunc(r.stations, func(s *station) bool { return s.stirred })
		if i < 0 {
			return nil
		}
		s := r.stations[i]
		n, err := s.endpoint.Poll(r.done[:])
		if err != nil {
			return fmt.Errorf("host %d: %w", s.Host, err)
		}
		s.stirred = n == len(r.done)
		for _, c := range r.done[:n] {
			if err := complete(c); err != nil {
				return err
			}
		}
		for ; len(s.waiting) > 0; s.waiting = s.waiting[1:] {
			if _, err := post(s, s.waiting[0]); errors.Is(err, uet.ErrAgain) {
				break
			} else if err != nil {
				return fmt.Errorf("host %d: %w", s.Host, err)
			}
		}
	}
}

// wait lets time pass until a card writes host memory, or up to a time. It stops now and then to look at ctx.
func (r *run) wait(ctx context.Context, until time.Duration) error {
	const longest = 20 * time.Microsecond
	return cmp.Or(ctx.Err(), r.Sim.WaitAny(min(until, r.Sim.Now()+longest)))
}
