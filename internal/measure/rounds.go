package measure

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A trial is the state of one of a host's runs.
type trial struct {
	plan    Config
	out, in *flow   // that this host starts, and that the other does; nil if there is none
	halves  []*half // of those, unless they are atomics
	target  *half   // that of in

	latencies histogram
	rounds    int
	elapsed   time.Duration
	resends   uint64
}

// measure makes a run, and verifies what came to this host.
func (h *Host) measure(ctx context.Context, cfg Config) error {
	perRound, err := h.prepare(ctx, cfg)
	for first := 0; err == nil && first < h.plan.Iters; first += perRound {
		if first > 0 {
			err = h.verify(ctx)
		}
		if err == nil {
			err = h.round(ctx, first, min(perRound, h.plan.Iters-first))
		}
	}
	if err == nil {
		err = h.passing.withdraw()
	}
	if err == nil {
		err = h.verify(ctx)
	}
	if err != nil {
		return err
	}
	if h.plan.Op == Atomic && h.in != nil {
		err = corrupt(h.in, h.in.op.verifyAll())
	}
	return cmp.Or(err, h.passing.free())
}

func corrupt(f *flow, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %v: %w", ErrCorrupt, f, err)
}

// planAcross is plan for two hosts. It also says how many messages a round has.
func (c Config) planAcross(t terms, roundBytes int) (plan Config, perRound int) {
	const (
		longer       = 64
		mostPerRound = 1 << 15 // all their receives are posted at once
	)
	c.Depth = min(cmp.Or(c.Depth, t.Depth), t.Depth)
	if c.Iters == 0 {
		if c.Iters = c.defaultIters(t.LinkGbps); !t.Simulated {
			c.Iters *= longer
		}
	}
	perRound = c.Iters
	if c.Op != Atomic {
		perRound = max(1, min(c.Iters, mostPerRound, roundBytes/strideOf(c.Size)))
	}
	c.Depth = min(c.Depth, perRound)
	return c, perRound
}

func (h *Host) prepare(ctx context.Context, cfg Config) (perRound int, err error) {
	h.trial = trial{}
	h.plan, perRound = cfg.planAcross(h.terms, h.roundBytes)
	h.latencies.reserve(time.Second)
	if cfg = h.plan; h.side.PingPong {
		cfg.Depth = h.terms.Depth // an answer may overtake the ACK of what it answers
	}
	here, ends := 1, [2]*uet.Endpoint{}
	if h.side.Client {
		here = 0
	}
	ends[here] = h.endpoint
	var key uet.Key
	for direction := range ends {
		if direction == 1 && !h.bothStart() {
			break
		}
		f := newFlow(cfg, direction, ends, &h.latencies)
		if err := h.equip(f, perRound); err != nil {
			return 0, err
		}
		if direction == here {
			h.out, f.peers = f, h.peers
		} else {
			h.in, key = f, f.key
		}
	}
	if key, err = swap(ctx, h, "key", key); h.out != nil {
		h.out.key = key
	}
	return perRound, err
}

// equip gives a flow its operation and buffers.
func (h *Host) equip(f *flow, buffers int) (err error) {
	if f.cfg.Op == Atomic {
		f.op, err = newCounter(f, &h.passing)
		return err
	}
	t, err := newTransfer(f, &h.passing, buffers)
	if err != nil {
		return err
	}
	part := &half{transfer: t, pingPong: h.side.PingPong}
	if f.op, h.halves = part, append(h.halves, part); f.to != nil {
		h.target = part
	}
	return nil
}

// round moves count messages each way, and returns once the other host's have completed too.
func (h *Host) round(ctx context.Context, first, count int) error {
	for _, part := range h.halves {
		part.first, part.count, part.arrived = first, count, 0
		for i := range count {
			if err := cmp.Or(part.load(i), h.listen(ctx, false)); err != nil {
				return err
			}
		}
	}
	if _, err := swap(ctx, h, "ready", first); err != nil {
		return err
	}
	if err := h.warmUp(ctx); err != nil {
		return fmt.Errorf("open the PDCs: %w", err)
	}
	before, err := h.card.Counter("resends")
	if err == nil {
		err = h.meet(ctx)
	}
	if err == nil {
		err = h.time(ctx, first, count)
	}
	if err == nil && h.plan.rendezvous() {
		err = h.meet(ctx) // the last sends need this host's notices
	}
	if err == nil {
		_, err = swap(ctx, h, "done", first)
	}
	if err != nil {
		return err
	}
	after, err := h.card.Counter("resends")
	h.rounds, h.resends = h.rounds+1, h.resends+after-before
	if h.plan.Progress != nil {
		h.plan.Progress(int64(first+count), int64(h.plan.Iters))
	}
	return cmp.Or(err, settle(h.card))
}

// warmUp opens the PDCs, which the card may have closed since the last round.
func (h *Host) warmUp(ctx context.Context) error {
	if h.plan.Mode == uet.RUDI {
		return nil
	}
	if h.in != nil {
		_, owed, err := h.in.warm()
		if h.chores += owed; err != nil {
			return err
		}
	}
	out := cmp.Or(h.out, &flow{from: h.endpoint, peers: h.peers}) // a mere target still writes the beacon
	post, owed, err := out.warm()
	if h.chores += owed; err != nil {
		return err
	}
	return h.drive(ctx, func() (bool, error) {
		_, err := post()
		return h.chores == 0, err
	})
}

// time is the timed part of a round. The target of plain writes, reads and atomics has none.
func (h *Host) time(ctx context.Context, first, count int) error {
	call(h.plan.Started)
	defer call(h.plan.Stopped)
	start := h.card.Now()
	end := start
	var err error
	if h.side.PingPong {
		err = h.drive(ctx, h.pingPong(first, count, &end))
	} else {
		if h.out != nil {
			h.out.limit = first + count
		}
		err = h.drive(ctx, h.stream)
		if h.out != nil {
			end = max(start, h.out.end)
		}
	}
	h.elapsed += end - start
	return err
}

func (h *Host) stream() (finished bool, err error) {
	if finished = true; h.out != nil {
		finished, err = h.out.step()
	}
	return finished && (h.plan.Op != Send || h.target == nil || h.target.arrived == h.target.count), err
}

// pingPong returns the step that starts a message whenever one has come. It keeps the time of the last in end.
func (h *Host) pingPong(first, count int, end *time.Duration) step {
	answered, served, ahead := 0, *end, 0
	if h.side.Client {
		ahead = 1
	}
	return func() (bool, error) {
		if h.target.spot(); h.target.arrived > answered {
			*end = h.card.Now()
			h.latencies.add((*end - served) / 2)
			answered, served = h.target.arrived, *end
		}
		h.out.limit = first + min(answered+ahead, count)
		finished, err := h.out.step()
		return finished && answered == count, err
	}
}

// verify compares all that has come to this host with what the other sent.
func (h *Host) verify(ctx context.Context) error {
	for _, part := range h.halves {
		if part.target.mem == nil {
			continue
		}
		for i := range part.buffers {
			if err := cmp.Or(corrupt(part.flow, part.verify(i)), h.listen(ctx, false)); err != nil {
				return err
			}
		}
		if err := part.target.checkEnds(len(part.buffers)); err != nil {
			return corrupt(part.flow, err)
		}
	}
	return nil
}
