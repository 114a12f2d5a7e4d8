package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestNoRankPassesABarrierBeforeAllHaveCome(t *testing.T) {
	all, _ := configs(t, 5)
	var come atomic.Int64
	succeed(t, run(t, all, func(ctx context.Context, j *Job) error {
		for round := range int64(50) {
			come.Add(1)
			if err := j.Barrier(ctx); err != nil {
				return err
			} else if n := come.Load(); n < 5*(round+1) {
				return fmt.Errorf("it passed barrier %d after %d arrivals", round, n)
			}
		}
		return nil
	}))
}

func TestAllGatherGivesValuesOfAnyLengthByRank(t *testing.T) {
	all, _ := configs(t, 6)
	value := func(rank int) []byte {
		return bytes.Repeat([]byte{byte(rank)}, []int{MaxMessage, 0, MaxMessage, MaxMessage, 1, MaxMessage - 1}[rank])
	}
	succeed(t, run(t, all, func(ctx context.Context, j *Job) error {
		_, err := j.AllGather(ctx, make([]byte, MaxMessage+1))
		says(t, err, "a value of 32769 bytes is too long")
		values, err := j.AllGather(ctx, value(j.Rank()))
		for rank := range j.Size() {
			if err == nil && !bytes.Equal(values[rank], value(rank)) {
				err = fmt.Errorf("the value of rank %d differs", rank)
			}
		}
		return err
	}))
}

func TestGroupsNestAndKeepTheirMessagesApart(t *testing.T) {
	all, _ := configs(t, 7)
	for rank := range all {
		all[rank].LocalRank = 10 + rank
	}
	inJob := func(g *Group) (ranks []int) {
		for _, m := range g.Members() {
			ranks = append(ranks, m.LocalRank-10)
		}
		return ranks
	}
	succeed(t, run(t, all, func(ctx context.Context, j *Job) error {
		me := j.Rank()
		half, err := j.Split(ctx, []int{8, 3, 8, 3, 8, -1, 8}[me], -me)
		if err != nil || me == 5 && half == nil {
			return err
		}
		if want := [][]int{{6, 4, 2, 0}, {3, 1}}[me%2]; !slices.Equal(inJob(half), want) || want[half.Rank()] != me {
			return fmt.Errorf("it is number %d of %v; want %v", half.Rank(), inJob(half), want)
		}
		pair, err := half.Split(ctx, half.Rank()/2, 0)
		if err != nil {
			return err
		}
		other := []int{2, 3, 0, 1, 6, 0, 4}[me]
		if want := []int{max(me, other), min(me, other)}; !slices.Equal(inJob(pair), want) {
			return fmt.Errorf("its pair is %v; want %v", inJob(pair), want)
		}
		says(t, pair.Send(2, nil), "rank 2 is not in this group")
		err = errors.Join(j.Send(other, []byte("world")), pair.Send(1-pair.Rank(), []byte("first")), pair.Send(1-pair.Rank(), nil))
		first, err1 := pair.Receive(ctx, 1-pair.Rank())
		second, err2 := pair.Receive(ctx, 1-pair.Rank())
		world, err3 := j.Receive(ctx, other)
		if got := fmt.Sprintf("%s,%s,%s", first, second, world); got != "first,,world" {
			t.Errorf("rank %d got %s", me, got)
		}
		return errors.Join(err, err1, err2, err3, half.Barrier(ctx))
	}))
}

func TestRanksGoOnAfterOthersAndTheMasterHaveClosed(t *testing.T) {
	all, _ := configs(t, 4)
	succeed(t, run(t, all, func(ctx context.Context, j *Job) error {
		g, err := j.Split(ctx, j.Rank()/2, 0)
		if err != nil || j.Rank() < 2 {
			return errors.Join(err, j.Send(j.Rank()+2, []byte("last words")))
		}
		time.Sleep(50 * time.Millisecond)
		if words, err := j.Receive(ctx, j.Rank()-2); string(words) != "last words" {
			return fmt.Errorf("it got %q and %w", words, err)
		}
		return g.Barrier(ctx)
	}))
}

func TestARankThatCannotGoOnFailsTheJobByName(t *testing.T) {
	type body = func(context.Context, *Job) error
	nothing := func(context.Context, *Job) error { return nil }
	idle := func(_ context.Context, j *Job) error {
		<-j.Done()
		return j.Err()
	}
	late := func(then body) body {
		return func(ctx context.Context, j *Job) error {
			time.Sleep(50 * time.Millisecond)
			return then(ctx, j)
		}
	}
	hasty := func(then body) body {
		return func(ctx context.Context, j *Job) error {
			ctx, cancel := context.WithCancel(ctx)
			cancel()
			return then(ctx, j)
		}
	}
	receive := func(ctx context.Context, j *Job) error {
		_, err := j.Receive(ctx, 1)
		return err
	}
	gather := func(ctx context.Context, j *Job) error {
		_, err := j.AllGather(ctx, nil)
		return err
	}
	flood := func(_ context.Context, j *Job) (err error) {
		for value := make([]byte, MaxMessage); err == nil; {
			err = j.Send(0, value)
		}
		return err
	}
	for i, c := range []struct {
		ranks [2]body
		want  string
	}{
		{[2]body{barrier, late(nothing)}, "rank 1 on HOST has left the job, while rank 0 on HOST waits for it in Barrier"},
		{[2]body{nothing, late(gather)}, "rank 0 on HOST has left the job, while rank 1 on HOST waits for it in AllGather"},
		{[2]body{receive, late(nothing)}, "rank 0 on HOST waits in Receive for rank 1 on HOST, which has left the job"},
		{[2]body{late(receive), nothing}, "which has left the job"},
		{[2]body{barrier, gather}, "in the same group"},
		{[2]body{hasty(barrier), idle}, "rank 0 on HOST gave up waiting in Barrier (context canceled): rank 1 on HOST is missing"},
		{[2]body{idle, hasty(func(ctx context.Context, j *Job) error { return j.Close(ctx) })}, "in Close (context canceled): rank 0 on HOST is missing"},
		{[2]body{idle, func(_ context.Context, j *Job) error { return j.Abort(errors.New("disk\x1bfull")) }}, "rank 1 on HOST aborted: disk full"},
		{[2]body{idle, flood}, "rank 0 on HOST has more than 16777216 bytes of messages that it has not received, the last from rank 1"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			all, _ := configs(t, 2)
			allFail(t, run(t, all, func(ctx context.Context, j *Job) error { return c.ranks[j.Rank()](ctx, j) }), c.want)
		})
	}
}

func TestAWaitEndsAtItsTimeout(t *testing.T) {
	all, _ := configs(t, 2)
	all[1].WaitTimeout = 10 * time.Millisecond
	allFail(t, run(t, all, func(ctx context.Context, j *Job) error {
		_, err := j.Receive(ctx, 1-j.Rank())
		return err
	}), "rank 1 on HOST gave up waiting in Receive for rank 0 on HOST (context deadline exceeded after 10ms)")
}

func TestAGatherPastItsLimitFailsTheJob(t *testing.T) {
	all, _ := configs(t, 129)
	allFail(t, run(t, all, func(ctx context.Context, j *Job) error {
		_, err := j.AllGather(ctx, make([]byte, MaxMessage))
		return err
	}), "add up to 4227072 bytes, and the limit is 4194304")
}

func TestAClosedJobSaysSo(t *testing.T) {
	all, _ := configs(t, 1)
	succeed(t, run(t, all, func(ctx context.Context, j *Job) error {
		err := j.Close(ctx)
		for _, err := range []error{j.Err(), j.Barrier(ctx), j.Send(0, nil), j.Poll(), connect(ctx, j)} {
			if !errors.Is(err, ErrClosed) {
				t.Errorf("got %v", err)
			}
		}
		return err
	}))
}

// Without cards the steps of a rotation are all there is to it.
func TestAWornKeyIsReplacedAtOnceAndTheNextNamesTheRankThatDoesNotPoll(t *testing.T) {
	all, _ := configs(t, 2)
	all[0].WaitTimeout = 50 * time.Millisecond
	allFail(t, run(t, all, func(_ context.Context, j *Job) error {
		if j.Rank() == 1 {
			<-j.Done()
			return j.Err()
		}
		j.worn = true
		if err := j.Poll(); err != nil || j.generation() != 1 {
			return fmt.Errorf("it is in generation %d: %w", j.generation(), err)
		}
		j.worn = true
		return j.Poll()
	}), "rank 0 on HOST gave up waiting in a rotation of its worn key, for which all ranks must poll (context deadline exceeded after 50ms): rank 1 on HOST is missing")
}
