package serve

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/bay"
)

const (
	never = time.Duration(math.MaxInt64)

	// stride is how far the simulation goes between looks at the hosts: one window of the cards.
	stride = fabric.DefaultLatency
	// shortGap is idle time that is not worth a sleep.
	shortGap = 5 * time.Microsecond
	// tick is the grain of the clock while all is idle. A sleep that overruns counts for two at most.
	tick = time.Millisecond
	// lifetime is a little less than the simulator's clock can count.
	lifetime = 13 * 24 * time.Hour
)

// run simulates until the rack is closed. Every advance of simulated time is paid for with as much
// wall time, and wall time that is not spent at once is lost.
func (r *Rack) run() error {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	var slept time.Duration // since the last leap
	for began := time.Now(); !r.closing.Load(); {
		next, claimed := r.attend()
		now := r.sim.Now()
		gap, step := next-now, time.Duration(0)
		switch {
		case now >= lifetime:
			return fmt.Errorf("simulated time has reached its limit of %v: start the server again", lifetime)
		case gap <= shortGap:
			for time.Since(began) < stride { // far too short to sleep
			}
			step = stride
		case !claimed && gap > lifetime:
			<-r.kicked
		case slept >= min(gap, tick) && !r.isCalled():
			step, slept = min(gap, slept), 0
		default:
			asleep := time.Now()
			timer.Reset(min(gap, tick))
			select {
			case <-timer.C:
			case <-r.kicked:
			}
			if slept = min(slept+time.Since(asleep), 2*tick); r.isCalled() {
				step = min(stride, time.Since(asleep))
				slept = max(slept-step, 0)
			}
		}
		if step > 0 {
			began = time.Now()
			if err := r.sim.Sleep(step); err != nil {
				return err
			}
		}
	}
	return nil
}

// attend takes what hosts and ports have for the simulation, and returns when it next has something to do.
func (r *Rack) attend() (next time.Duration, claimed bool) {
	r.now.Store(int64(r.sim.Now()))
	next, change := never, r.makeChanges()
	for _, b := range r.berths {
		if b.power(); b.powered != nil {
			b.powered.feed()
			next, claimed = min(next, change, b.powered.showTime()), true
		}
	}
	for _, p := range r.ports {
		next = min(next, p.feed())
	}
	return min(next, bay.NextWork(r.sim)), claimed
}

// isCalled reports whether a host has begun an access that the rack has yet to take.
func (r *Rack) isCalled() bool {
	return slices.ContainsFunc(r.berths, func(b *berth) bool {
		s := b.powered
		return s != nil && (s.follower != nil && s.follower.calling() || len(s.accesses) > 0)
	})
}
