// Package collbench times collectives and checks their results, as `uetnic coll` does.
package collbench

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/uet"
)

// A Comm is what a sweep needs of a [coll.Comm].
type Comm interface {
	Rank() int
	Size() int
	Plan(coll.Call) coll.Plan
	Do(context.Context, coll.Call) error
	Barrier(context.Context) error
	AllGather(ctx context.Context, out, in []byte, t coll.Type) error
}

// A Clock is what it needs of the Comm's group, between calls.
type Clock interface {
	Now() time.Duration
	Watch(deadline time.Duration) error
}

// Config is a sweep, which must be the same on all ranks.
type Config struct {
	Collective    coll.Collective
	Sizes         []int // of the larger buffer, before it is rounded down
	Types         []coll.Type
	Ops           []coll.Op
	Root          int
	Iters, Warmup int
	InPlace       []bool // the placements to run
	Seed          uint64 // rank 0's counts
}

// A Row is one size, type and operation.
type Row struct {
	Case
	coll.Plan
	Bytes int
	Runs  []Run // one for each placement
}

// A Run is the calls of a row in one placement.
type Run struct {
	InPlace bool
	Time    time.Duration // of a call: the mean on the slowest rank
	Wrong   int64         // elements, over all ranks and calls, the warm-up included; of a barrier, the ranks that left early
}

// BusFactor is the bus bandwidth over the algorithm's: what each link must carry, in buffers.
func BusFactor(c coll.Collective, ranks int) float64 {
	switch others := float64(ranks-1) / float64(ranks); c {
	case coll.AllReduce:
		return 2 * others
	case coll.Broadcast:
		return 1
	default:
		return others
	}
}

// Rows returns the sweep's rows, without plans or runs.
func (c Config) Rows(ranks int) (rows []Row) {
	const partUnit = 16
	parts, ops := max(Parts(c.Collective, ranks)), c.Ops
	if !c.Collective.Reduces() {
		ops = []coll.Op{0}
	}
	if c.Collective == coll.Barrier {
		c.Types, c.Sizes = c.Types[:1], []int{0}
	}
	for _, t := range c.Types {
		for _, op := range ops {
			for _, size := range c.Sizes {
				if c.Collective != coll.AllReduce && c.Collective != coll.Broadcast {
					size = size / parts &^ (partUnit - 1)
				}
				count := size / t.Size()
				rows = append(rows, Row{Case: Case{Collective: c.Collective, Type: t, Op: op, Root: c.Root, Count: count}, Bytes: count * t.Size() * parts})
			}
		}
	}
	return rows
}

// Sweep is one rank's part in a sweep, timed by clock. It hands each row to done, and all ranks get the same rows.
func Sweep(ctx context.Context, comm Comm, clock Clock, cfg Config, done func(Row)) error {
	b := bench{comm: comm, clock: clock, Config: cfg}
	seeds, err := b.gather(ctx, int64(cfg.Seed))
	if err != nil {
		return err
	}
	b.Seed = uint64(seeds[0])
	for _, row := range cfg.Rows(comm.Size()) {
		for _, inPlace := range cfg.InPlace {
			c := row.Case
			c.InPlace = inPlace
			trial := NewTrial(c, comm.Rank(), comm.Size())
			run, err := b.run(ctx, trial)
			if err != nil {
				return fmt.Errorf("at %d bytes: %w", row.Bytes, err)
			}
			row.Plan, row.Runs = comm.Plan(trial.Call), append(row.Runs, run)
		}
		done(row)
	}
	return nil
}

type bench struct {
	Config
	comm  Comm
	clock Clock
}

// run times each call by itself, so that its result can be checked off the clock.
// The barrier lines the ranks up, and opens again any PDC that has closed meanwhile.
func (b *bench) run(ctx context.Context, t *Trial) (Run, error) {
	var spent time.Duration
	var wrong int64
	for i := -b.Warmup; i < b.Iters; i++ {
		b.Seed++
		t.Prepare(b.Seed)
		if err := b.comm.Barrier(ctx); err != nil {
			return Run{}, err
		}
		start := b.clock.Now()
		if err := b.comm.Do(ctx, t.Call); err != nil {
			return Run{}, err
		}
		if i >= 0 {
			spent += b.clock.Now() - start
		}
		wrong += t.Wrong()
	}
	gathering := b.clock.Now()
	times, err := b.gather(ctx, int64(spent))
	if err != nil {
		return Run{}, err
	}
	run := Run{InPlace: t.inPlace, Time: time.Duration(slices.Max(times)) / time.Duration(b.Iters), Wrong: wrong}
	if b.Collective == coll.Barrier {
		if run.Wrong, err = b.leavesEarly(ctx, t.Call, gathering, run.Time); err != nil {
			return Run{}, err
		}
	}
	wrongs, err := b.gather(ctx, run.Wrong)
	for rank, n := range wrongs {
		if rank != b.comm.Rank() { // its own count does not pass through the code under test
			run.Wrong += n
		}
	}
	return run, err
}

// leavesEarly runs a barrier to which one rank comes late, and gives 1 if this rank does not wait for it.
// That rank's delay begins after a gather, and so after every rank has entered it: the clocks need not agree.
func (b *bench) leavesEarly(ctx context.Context, barrier coll.Call, gathering, usual time.Duration) (int64, error) {
	delay := 10 * max(usual, 5*time.Microsecond)
	if b.Seed%uint64(b.comm.Size()) == uint64(b.comm.Rank()) {
		var err error
		for until := b.clock.Now() + delay; err == nil; {
			err = b.clock.Watch(until)
		}
		if !errors.Is(err, uet.ErrDeadline) {
			return 0, err
		}
	}
	if err := b.comm.Do(ctx, barrier); err != nil || b.clock.Now()-gathering >= delay/2 {
		return 0, err
	}
	return 1, nil
}

// gather returns each rank's number.
func (b *bench) gather(ctx context.Context, mine int64) ([]int64, error) {
	all := make([]int64, b.comm.Size())
	out := make([]byte, binary.Size(all))
	if err := b.comm.AllGather(ctx, out, binary.LittleEndian.AppendUint64(nil, uint64(mine)), coll.Int32); err != nil {
		return nil, err
	}
	_, err := binary.Decode(out, binary.LittleEndian, all)
	return all, err
}
