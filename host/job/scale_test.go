package job

import (
	"context"
	"fmt"
	"sync"
	"testing"
)

const manyRanks = 1024

// crowd returns the configurations of 1,024 ranks, each with a FEP under TSS, so that the table has its real size.
func crowd(t testing.TB) []Config {
	all, _ := configs(t, manyRanks)
	for i := range all {
		withFEPs(t, &all[i], "", 0)
	}
	return all
}

// joinAll joins all ranks at once, in this process.
func joinAll(t testing.TB, all []Config) []*Job {
	jobs, errs := make([]*Job, len(all)), make([]error, len(all))
	var ranks sync.WaitGroup
	for i, cfg := range all {
		ranks.Go(func() { jobs[i], errs[i] = Join(t.Context(), cfg) })
	}
	ranks.Wait()
	succeed(t, errs)
	return jobs
}

func onAll(t testing.TB, jobs []*Job, body func(context.Context, *Job) error) []error {
	errs := make([]error, len(jobs))
	var ranks sync.WaitGroup
	for i, j := range jobs {
		ranks.Go(func() { errs[i] = body(t.Context(), j) })
	}
	ranks.Wait()
	return errs
}

func closeJob(ctx context.Context, j *Job) error { return j.Close(ctx) }

func TestAThousandRanksJoinAndAllHearOfAKilledOne(t *testing.T) {
	jobs, victim := joinWithVictim(t, crowd(t))
	last := jobs[len(jobs)-1]
	if m := last.Members()[1000]; fmt.Sprint(m.Addresses) != "[10.0.4.1]" || last.ID() != jobs[0].ID() {
		t.Errorf("rank 1000 is %v, and the IDs are %x and %x", m, last.ID(), jobs[0].ID())
	}
	_, err := last.agree()
	must(t, err)
	must(t, victim.Kill())
	allFail(t, onAll(t, jobs, barrier), "rank 1023 on HOST is gone: it closed the connection without a word")
	onAll(t, jobs, closeJob)
}

// BenchmarkJoin1024 is the time from the first rank's start until the last has the table.
func BenchmarkJoin1024(b *testing.B) {
	all := crowd(b)
	for b.Loop() {
		jobs := joinAll(b, all)
		b.StopTimer()
		succeed(b, onAll(b, jobs, closeJob))
		b.StartTimer()
	}
}

// BenchmarkKill1024 is the time from a kill -9 until the last of the other ranks knows.
func BenchmarkKill1024(b *testing.B) {
	all := crowd(b)
	for b.Loop() {
		b.StopTimer()
		jobs, victim := joinWithVictim(b, all)
		b.StartTimer()
		must(b, victim.Kill())
		for _, j := range jobs {
			<-j.Done()
		}
		b.StopTimer()
		allFail(b, onAll(b, jobs, closeJob), "rank 1023 on HOST is gone")
		b.StartTimer()
	}
}

func BenchmarkBarrier1024(b *testing.B) {
	jobs := joinAll(b, crowd(b))
	for b.Loop() {
		succeed(b, onAll(b, jobs, barrier))
	}
	succeed(b, onAll(b, jobs, closeJob))
}

// BenchmarkAgree1024 is what each rank spends on the others' offers when it opens its cards.
func BenchmarkAgree1024(b *testing.B) {
	jobs := joinAll(b, crowd(b))
	for b.Loop() {
		_, err := jobs[0].agree()
		must(b, err)
	}
	succeed(b, onAll(b, jobs, closeJob))
}
