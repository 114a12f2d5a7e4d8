package fabric

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

type eventFunc func()

func (e eventFunc) Fire() { e() }

func TestEventsFireByTimeAndThenInTheOrderScheduled(t *testing.T) {
	type stamp struct {
		at     Time
		serial int
	}
	var s Scheduler
	var want, got []stamp
	random := rand.New(rand.NewPCG(1, 1))
	for serial := range 5000 {
		at := s.Now() + Time(random.IntN(300))
		want = append(want, stamp{at, serial})
		s.At(at, eventFunc(func() { got = append(got, stamp{s.Now(), serial}) }))
		s.RunUntil(s.Now() + Time(random.IntN(2)))
	}
	s.RunUntil(Never)
	slices.SortStableFunc(want, func(a, b stamp) int { return cmp.Compare(a.at, b.at) })
	if !slices.Equal(got, want) {
		t.Errorf("seed 1: %d of %d events fired, or out of order", len(got), len(want))
	}
}
