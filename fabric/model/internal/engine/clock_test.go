package engine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/fabric"
)

type firing func()

func (f firing) Fire() { f() }

// The heap of package fabric is the reference. Delays span the open slot, the wheel, its edge and far beyond.
func TestEventsFireAsAHeapWouldFireThem(t *testing.T) {
	type record struct {
		at Time
		id int
	}
	const wheel = slots << slotBits
	delays := []Time{0, 1, 700, 1 << slotBits, 5 * Nanosecond, Microsecond, wheel - 1<<slotBits, wheel - 1, wheel, wheel + 1, 3 * wheel, Millisecond}
	play := func(seed uint64, now func() Time, at func(Time, func()), run func(Time)) (fired []record) {
		random, made := rand.New(rand.NewPCG(seed, 0)), 0
		var add func()
		add = func() {
			id := made
			made++
			at(now()+delays[random.IntN(len(delays))], func() {
				fired = append(fired, record{now(), id})
				for range random.IntN(3) {
					if made < 5000 {
						add()
					}
				}
			})
		}
		for range 200 {
			add()
			run(now() + delays[random.IntN(len(delays)-1)])
		}
		run(Never)
		return fired
	}
	for seed := range uint64(10) {
		var heap fabric.Scheduler
		clock := new(Clock)
		want := play(seed, heap.Now, func(at Time, f func()) { heap.At(at, firing(f)) }, heap.RunUntil)
		got := play(seed, clock.Now, func(at Time, f func()) { clock.After(at-clock.Now(), f) }, func(until Time) { clock.Run(until, math.MaxInt) })
		if len(want) < 200 || !slices.Equal(got, want) {
			t.Errorf("seed %d: %d events fired, and the heap fired %d, or their order differs", seed, len(got), len(want))
		}
	}
}

// So many events take several chunks in each slot, and the other way of sorting.
func TestCrowdedSlotsKeepTheOrderOfTimeAndThenOfScheduling(t *testing.T) {
	type record struct {
		at Time
		id int
	}
	c, random := new(Clock), rand.New(rand.NewPCG(1, 0))
	for round := range 3 { // later rounds reuse the chunks
		var want, got []record
		for id := range 10_000 {
			r := record{c.Now() + Microsecond + Time(random.IntN(4<<slotBits)), id}
			want = append(want, r)
			c.After(r.at-c.Now(), func() { got = append(got, record{c.Now(), id}) })
		}
		slices.SortStableFunc(want, func(a, b record) int { return int(a.at - b.at) })
		if c.Run(Never, math.MaxInt); !slices.Equal(got, want) {
			t.Fatalf("seed 1, round %d: %d of %d events fired, or their order is wrong", round, len(got), len(want))
		}
	}
}

func TestRunStopsWhenToldAndAfterItsEvents(t *testing.T) {
	c, fired := new(Clock), 0
	for i := range Time(5) {
		c.After(i, func() {
			if fired++; fired == 3 {
				c.Stop()
			}
		})
	}
	for _, want := range []struct {
		allowed, fired int
		reached        bool
		now            Time
	}{{2, 2, false, 1}, {10, 3, false, 2}, {10, 5, true, 100}} {
		if reached := c.Run(100, want.allowed); reached != want.reached || fired != want.fired || c.Now() != want.now {
			t.Errorf("Run gave %v after %d events, at %d; want %+v", reached, fired, c.Now(), want)
		}
	}
}

func TestATimerFiresOnceAtItsLastTime(t *testing.T) {
	for name, c := range map[string]struct {
		sets []Time // Never clears it
		want []Time
	}{
		"put off":            {[]Time{10, 30, 20}, []Time{20}},
		"brought forward":    {[]Time{30, 10}, []Time{10}},
		"forward and back":   {[]Time{30, 10, 30}, []Time{30}},
		"cleared":            {[]Time{10, Never}, nil},
		"cleared, set again": {[]Time{10, Never, 40}, []Time{40}},
	} {
		clock := new(Clock)
		var fired []Time
		timer := clock.NewTimer(func() { fired = append(fired, clock.Now()) })
		for _, at := range c.sets {
			if at == Never {
				timer.Clear()
			} else {
				timer.Set(at)
			}
		}
		if clock.Run(Never, math.MaxInt); !slices.Equal(fired, c.want) || timer.IsSet() {
			t.Errorf("%s: it fired at %v, want %v", name, fired, c.want)
		}
	}
}
