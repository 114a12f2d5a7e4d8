package coll_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/internal/collbench"
)

var (
	algorithms = []coll.Algorithm{coll.Ring, coll.Tree, coll.Direct}
	protocols  = []coll.Protocol{coll.LowLatency, coll.Bulk}
	withData   = []coll.Collective{coll.AllReduce, coll.ReduceScatter, coll.AllGather, coll.Broadcast, coll.AllToAll}
)

// onStandIn opens a Comm on each rank, runs body, and closes it.
func onStandIn(ctx context.Context, net *coll.StandIn, cfg coll.Config, body func(c *coll.Comm) error) []error {
	if cfg.Timeout == 0 {
		cfg.Timeout = 50 * time.Millisecond
	}
	return net.Run(func(rank int) error {
		c, err := net.Open(ctx, rank, cfg)
		if err != nil {
			return err
		}
		return errors.Join(body(c), c.Close(ctx))
	})
}

// try makes one call, and checks its result.
func try(ctx context.Context, c *coll.Comm, what collbench.Case, seed uint64) error {
	trial := collbench.NewTrial(what, c.Rank(), c.Size())
	trial.Prepare(seed)
	if err := c.Do(ctx, trial.Call); err != nil {
		return fmt.Errorf("%+v: %w", what, err)
	}
	if wrong := trial.Wrong(); wrong > 0 {
		return fmt.Errorf("%+v by %+v: %d wrong on rank %d", what, c.Plan(trial.Call), wrong, c.Rank())
	}
	return nil
}

func drawCase(random *rand.Rand, c coll.Collective, ranks, most int) collbench.Case {
	return collbench.Case{
		Collective: c, Type: coll.Type(random.IntN(4)), Op: coll.Op(random.IntN(5)), Root: random.IntN(ranks),
		Count: random.IntN(most) >> random.IntN(14), InPlace: random.IntN(2) == 0, Misalign: random.IntN(8),
	}
}

func seats(ranks, perHost int) (s []coll.Seat) {
	for rank := range ranks {
		s = append(s, coll.Seat{Host: fmt.Sprint(rank / perHost), LocalRank: rank % perHost})
	}
	return s
}

// Calls follow each other with no barrier, and now and then a rank is slow to make one.
func TestEveryCollectiveByEveryPlan(t *testing.T) {
	var seed uint64
	for _, ranks := range []int{1, 2, 3, 4, 5, 6, 7, 8, 11, 17} {
		for algorithm := coll.AutoAlgorithm; algorithm <= coll.Direct; algorithm++ {
			for _, protocol := range protocols {
				seed++
				cfg := coll.Config{Algorithm: algorithm, Protocol: protocol, Channels: int(seed % 5), Seats: seats(ranks, 1+int(seed%3))}
				net := coll.NewStandIn(ranks, seed)
				errs := onStandIn(t.Context(), net, cfg, func(c *coll.Comm) error {
					random := rand.New(rand.NewPCG(seed, 1))
					for i := range 30 {
						if random.IntN(3*ranks) == c.Rank() {
							net.Sleep(c.Rank(), time.Millisecond)
						}
						if err := try(t.Context(), c, drawCase(random, withData[i%len(withData)], ranks, 60_000/ranks), random.Uint64()); err != nil {
							return err
						}
						if net.Needed(c.Rank()) {
							return fmt.Errorf("rank %d left call %d with writes in flight", c.Rank(), i)
						}
					}
					return nil
				})
				if err := errors.Join(errs...); err != nil {
					t.Fatalf("seed %d, %d ranks: %v", seed, ranks, err)
				}
			}
		}
	}
}

// Each of these has over twice the slices that a pipe has slots, and ends in a ragged lap.
func TestLongCallsAreHeldToTheirCredit(t *testing.T) {
	const ranks = 3
	for i, algorithm := range algorithms {
		for j, protocol := range protocols {
			seed := uint64(2*i + j)
			count := map[coll.Protocol]int{coll.LowLatency: 70_001, coll.Bulk: 600_001}[protocol]
			errs := onStandIn(t.Context(), coll.NewStandIn(ranks, seed), coll.Config{Algorithm: algorithm, Protocol: protocol}, func(c *coll.Comm) (err error) {
				for _, collective := range withData {
					what := collbench.Case{Collective: collective, Type: coll.Int32, Root: 1, Count: count, InPlace: true}
					if collective == coll.AllReduce {
						what.Count *= ranks
					}
					err = errors.Join(err, try(t.Context(), c, what, seed))
				}
				return err
			})
			if err := errors.Join(errs...); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
	}
}

// So many ranks have direct pipes of the fewest slots.
func TestManyRanks(t *testing.T) {
	const ranks = 34
	errs := onStandIn(t.Context(), coll.NewStandIn(ranks, 2), coll.Config{Protocol: coll.LowLatency}, func(c *coll.Comm) error {
		return errors.Join(
			try(t.Context(), c, collbench.Case{Collective: coll.AllReduce, Type: coll.BFloat16, Op: coll.Avg, Count: 2000}, 1),
			try(t.Context(), c, collbench.Case{Collective: coll.AllToAll, Count: 4500, InPlace: true}, 1))
	})
	if err := errors.Join(errs...); err != nil {
		t.Error(err)
	}
}

// Here, unlike in the other tests, sums are rounded, so their order matters.
func TestAllRanksGetTheSameBits(t *testing.T) {
	const ranks, size = 7, 40_000
	for _, algorithm := range algorithms {
		for _, typ := range []coll.Type{coll.Float32, coll.Float16, coll.BFloat16} {
			var results [ranks][]byte
			errs := onStandIn(t.Context(), coll.NewStandIn(ranks, 1), coll.Config{Algorithm: algorithm, Channels: 2}, func(c *coll.Comm) error {
				data := make([]byte, size)
				_, _ = rand.NewChaCha8([32]byte{byte(c.Rank())}).Read(data)
				results[c.Rank()] = data
				return c.AllReduce(t.Context(), data, data, typ, coll.Avg)
			})
			if err := errors.Join(errs...); err != nil || len(slices.CompactFunc(results[:], bytes.Equal)) != 1 {
				t.Errorf("%v of %v: the ranks' results differ, or %v", algorithm, typ, err)
			}
		}
	}
}

func TestNoRankLeavesABarrierBeforeTheLastEnters(t *testing.T) {
	for _, ranks := range []int{2, 16, 17, 35} {
		net, entered := coll.NewStandIn(ranks, 1), make([]int, ranks)
		errs := onStandIn(t.Context(), net, coll.Config{}, func(c *coll.Comm) error {
			for late := range ranks {
				if late == c.Rank() {
					net.Sleep(late, time.Millisecond)
				}
				entered[late]++
				if err := c.Barrier(t.Context()); err != nil || entered[late] != ranks {
					return errors.Join(err, fmt.Errorf("rank %d left when %d of %d had entered", c.Rank(), entered[late], ranks))
				}
			}
			return nil
		})
		if err := errors.Join(errs...); err != nil {
			t.Error(err)
		}
	}
}

// A call takes the hops of its data and that of the last completion. The agreement adds none.
func TestHopsOfASmallCall(t *testing.T) {
	for algorithm, want := range map[coll.Algorithm]time.Duration{coll.Direct: 1 + 1, coll.Tree: 6 + 1, coll.Ring: 14 + 1} {
		net := coll.NewStandIn(8, 2)
		net.Fixed = true
		var longest time.Duration
		errs := onStandIn(t.Context(), net, coll.Config{Algorithm: algorithm}, func(c *coll.Comm) error {
			start := net.Now()
			err := try(t.Context(), c, collbench.Case{Collective: coll.AllReduce, Count: 2}, 1)
			longest = max(longest, net.Now()-start)
			return err
		})
		if err := errors.Join(errs...); err != nil || longest/net.Late != want {
			t.Errorf("%v takes %d hops, want %d; %v", algorithm, longest/net.Late, want, err)
		}
	}
}

func TestRingsCrossBetweenHostsOnEveryRailAndNeverOffOne(t *testing.T) {
	const hosts, rails, count = 3, 4, 1 << 19
	net := coll.NewStandIn(hosts*rails, 2)
	errs := onStandIn(t.Context(), net, coll.Config{Algorithm: coll.Ring, Seats: seats(hosts*rails, rails)}, func(c *coll.Comm) error {
		data := make([]int32, count)
		return c.AllReduce(t.Context(), coll.Bytes(data), coll.Bytes(data), coll.Int32, coll.Sum)
	})
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	for from := range hosts * rails {
		for to := range hosts * rails {
			const letters = 1000
			onRail := to == (from+rails)%(hosts*rails)
			if sent := net.Sent(from, to); from/rails != to/rails && sent > letters != onRail {
				t.Errorf("rank %d sent %d bytes to rank %d", from, sent, to)
			}
		}
	}
}

func TestTheChoiceFollowsSizeAndRanks(t *testing.T) {
	for _, c := range []struct {
		ranks, bytes int
		coll.Collective
		coll.Config
		want coll.Plan
	}{
		{8, 8, coll.AllReduce, coll.Config{}, coll.Plan{Algorithm: coll.Direct, Protocol: coll.LowLatency, Channels: 1}},
		{8, 16 << 20, coll.AllReduce, coll.Config{}, coll.Plan{Algorithm: coll.Ring, Protocol: coll.Bulk, Channels: 1}},
		{8, 16 << 20, coll.AllReduce, coll.Config{Seats: seats(8, 4)}, coll.Plan{Algorithm: coll.Ring, Protocol: coll.Bulk, Channels: 4}},
		{64, 1 << 20, coll.AllReduce, coll.Config{}, coll.Plan{Algorithm: coll.Tree, Protocol: coll.Bulk, Channels: 1}},
		{8, 16 << 20, coll.Broadcast, coll.Config{}, coll.Plan{Algorithm: coll.Ring, Protocol: coll.Bulk, Channels: 1}},
		{8, 8, coll.AllReduce, coll.Config{Algorithm: coll.Ring, Protocol: coll.Bulk, Channels: 3}, coll.Plan{Algorithm: coll.Ring, Protocol: coll.Bulk, Channels: 3}},
		{8, 16 << 20, coll.AllToAll, coll.Config{Algorithm: coll.Tree}, coll.Plan{Algorithm: coll.Direct, Protocol: coll.Bulk, Channels: 1}},
	} {
		call := coll.Call{Collective: c.Collective, Out: make([]byte, c.bytes)}
		errs := onStandIn(t.Context(), coll.NewStandIn(c.ranks, 2), c.Config, func(comm *coll.Comm) error {
			if got := comm.Plan(call); got != c.want && comm.Rank() == 0 {
				t.Errorf("%v of %d bytes among %d is by %v, want %v", c.Collective, c.bytes, c.ranks, got, c.want)
			}
			return nil
		})
		if err := errors.Join(errs...); err != nil {
			t.Error(err)
		}
	}
}
