package coll_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/collbench"
)

func wantError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(err.Error(), w) }) {
		t.Errorf("got %v, want an error of the kind %v that says %q", err, kind, words)
	}
}

func TestRanksThatDisagreeAllSaySoAndKeepTheirBuffers(t *testing.T) {
	type both struct {
		collbench.Case
		coll.Config
	}
	var seed uint64
	for _, c := range []struct {
		coll.Collective
		says   string
		differ func(*both)
	}{
		{coll.AllReduce, "count of 20001", func(b *both) { b.Count++ }},
		{coll.AllReduce, "count of 0", func(b *both) { b.Count = 0 }},
		{coll.AllGather, "count of 1,", func(b *both) { b.Count = 1 }},
		{coll.AllToAll, "int32", func(b *both) { b.Type = coll.Int32 }},
		{coll.ReduceScatter, "max", func(b *both) { b.Op = coll.Max }},
		{coll.Broadcast, "root 1", func(b *both) { b.Root = 1 }},
		{coll.Broadcast, "count of 20001", func(b *both) { b.Count++ }},
		{coll.Broadcast, "barrier", func(b *both) { b.Collective = coll.Barrier }},
		{coll.AllReduce, "all_reduce", func(b *both) { b.Algorithm = b.Algorithm%coll.Direct + 1 }},
		{coll.AllReduce, ", ll,", func(b *both) { b.Protocol = coll.LowLatency }},
	} {
		for _, algorithm := range algorithms {
			seed++
			ranks := []int{2, 5, 5, 18}[seed%4]
			net := coll.NewStandIn(ranks, seed)
			errs := net.Run(func(rank int) error {
				mine := both{collbench.Case{Collective: c.Collective, Count: 20_000, InPlace: seed%2 == 0}, coll.Config{Algorithm: algorithm, Timeout: time.Second}}
				if rank == 1 {
					c.differ(&mine)
				}
				comm, err := net.Open(t.Context(), rank, mine.Config)
				if err != nil {
					return err
				}
				trial := collbench.NewTrial(mine.Case, rank, ranks)
				if trial.Call.Collective == coll.Broadcast {
					trial.Prepare(seed)
				}
				before := bytes.Clone(trial.Call.Out)
				if err = comm.Do(t.Context(), trial.Call); !bytes.Equal(before, trial.Call.Out) {
					t.Errorf("seed %d: the output of rank %d changed", seed, rank)
				}
				wantError(t, comm.Barrier(t.Context()), coll.ErrMismatch, "unusable")
				return errors.Join(err, comm.Close(t.Context()))
			})
			for _, err := range errs {
				wantError(t, err, coll.ErrMismatch, "rank 1 called", c.says)
			}
			if t.Failed() {
				t.Fatalf("seed %d", seed)
			}
		}
	}
}

func TestRanksWithDifferentChannelsOrSeatsDoNotOpen(t *testing.T) {
	for _, odd := range []coll.Config{{Channels: 2}, {Seats: seats(3, 3)}} {
		net := coll.NewStandIn(3, 1)
		for _, err := range net.Run(func(rank int) error {
			_, err := net.Open(t.Context(), rank, []coll.Config{{}, {}, odd}[rank])
			return err
		}) {
			wantError(t, err, coll.ErrMismatch, "rank 2 called New")
		}
	}
}

func TestARankThatClosesEarlyIsNamed(t *testing.T) {
	for _, err := range onStandIn(t.Context(), coll.NewStandIn(3, 1), coll.Config{}, func(c *coll.Comm) error {
		if c.Rank() == 2 {
			return nil
		}
		return c.Barrier(t.Context())
	}) {
		wantError(t, err, coll.ErrMismatch, "rank 2 called Close")
	}
}

func TestACallEndsAtItsDeadlineAndNamesTheAbsentRank(t *testing.T) {
	const timeout = 35 * time.Millisecond
	net := coll.NewStandIn(3, 1)
	errs := onStandIn(t.Context(), net, coll.Config{Timeout: timeout}, func(c *coll.Comm) error {
		if c.Rank() == 2 {
			net.Sleep(2, 2*timeout)
			return nil
		}
		start := net.Now()
		err := try(t.Context(), c, collbench.Case{Count: 1000}, 1)
		if took := net.Now() - start; took < timeout || took > timeout+time.Millisecond {
			t.Errorf("the call took %v", took)
		}
		return err
	})
	wantError(t, errs[0], uet.ErrDeadline, "rank 0 waited for rank 2 to make the call")
}

func TestACallEndsWithItsContext(t *testing.T) {
	net, cause := coll.NewStandIn(2, 1), errors.New("the user lost patience")
	ctx, cancel := context.WithCancelCause(t.Context())
	errs := onStandIn(ctx, net, coll.Config{Timeout: time.Hour}, func(c *coll.Comm) error {
		if c.Rank() == 0 {
			return c.Barrier(ctx)
		}
		net.Sleep(1, time.Millisecond)
		cancel(cause)
		net.Sleep(1, time.Second)
		return nil
	})
	wantError(t, errs[0], cause)
}

func TestAFailedWriteFailsTheCall(t *testing.T) {
	net := coll.NewStandIn(3, 1)
	errs := onStandIn(t.Context(), net, coll.Config{Algorithm: coll.Ring}, func(c *coll.Comm) error {
		net.Fail = func(from, to int) bool { return from == 0 && net.Sent(from, to) > 100_000 }
		return try(t.Context(), c, collbench.Case{Count: 100_000}, 1)
	})
	wantError(t, errs[0], coll.ErrStandIn)
	wantError(t, errs[1], nil)
	wantError(t, errs[2], nil)
}

func TestBadArgumentsAreRefusedAndChangeNothing(t *testing.T) {
	b := make([]byte, 64)
	errs := onStandIn(t.Context(), coll.NewStandIn(2, 1), coll.Config{}, func(c *coll.Comm) error {
		for says, call := range map[string]coll.Call{
			"no collective 6":     {Collective: 6},
			"no type 4":           {Type: 4},
			"no operation 5":      {Op: 5},
			"the root is 2":       {Collective: coll.Broadcast, Root: 2},
			"the root is -1":      {Collective: coll.Broadcast, Root: -1},
			"a multiple of 4":     {In: b[:6], Out: b[:6]},
			"a multiple of 8":     {Collective: coll.AllToAll, In: b[:12], Out: b[:12]},
			"it must have 16":     {Collective: coll.ReduceScatter, In: b[:8], Out: b[32:40]},
			"overlap":             {In: b[:16], Out: b[4:20]},
			"the smaller must be": {Collective: coll.AllGather, In: b[8-8*c.Rank():][:8], Out: b[:16]},
		} {
			wantError(t, c.Do(t.Context(), call), nil, says)
		}
		if err := errors.Join(try(t.Context(), c, collbench.Case{Count: 5}, 1), c.Close(t.Context())); err != nil {
			return err
		}
		wantError(t, c.Barrier(t.Context()), uet.ErrClosed)
		return nil
	})
	if err := errors.Join(errs...); err != nil {
		t.Error(err)
	}
	for says, cfg := range map[string]coll.Config{
		"no algorithm 4": {Algorithm: 4}, "no protocol 3": {Protocol: 3}, "17 channels": {Channels: 17}, "-1 channels": {Channels: -1},
		"timeout": {Timeout: -1}, "3 seats for 2": {Seats: seats(3, 1)}, "ranks 0 and 1 are both": {Seats: make([]coll.Seat, 2)},
		"local rank -1": {Seats: []coll.Seat{{}, {LocalRank: -1}}},
	} {
		wantError(t, cfg.Validate(2), nil, says)
	}
	wantError(t, coll.Config{}.Validate(coll.MaxRanks+1), nil, "2048")
}

func TestARefusedLetterEndsTheCallLongBeforeItsTimeout(t *testing.T) {
	net := coll.NewStandIn(2, 1)
	errs := onStandIn(t.Context(), net, coll.Config{Timeout: time.Minute}, func(c *coll.Comm) error {
		if c.Rank() == 1 {
			net.Sleep(1, 2*time.Minute)
			return nil
		}
		net.Fail = func(from, _ int) bool { return from == 0 }
		start := net.Now()
		err := c.Barrier(t.Context())
		if took := net.Now() - start; took > 2*time.Second {
			t.Errorf("the call took %v", took)
		}
		return err
	})
	wantError(t, errs[0], coll.ErrStandIn)
}
