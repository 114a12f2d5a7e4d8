package measure

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// lookEvery is the longest wait before a run looks at its context again.
const lookEvery = 10 * time.Microsecond

// drive hands over the completions and calls every step whenever memory may have changed,
// until all steps say that they have finished.
//
// A card ends all its work by itself, if only with an error. In case it does
// not, the run fails once nothing has moved for twice as long as that should take.
func (r *run) drive(ctx context.Context, steps []step, complete func(end int, c uet.Completion) error) error {
	card := r.ends[0].Card()
	patience := 2 * card.Timing().StaleTime()
	if r.cfg.RateGbps > 0 {
		patience += time.Duration(2 * 8 * float64(card.Network().MTU) / r.cfg.RateGbps)
	}
	moved, deadline := r.moved(), r.now()+patience
	var sent uint64
	for {
		if err := r.poll(complete); err != nil {
			return err
		}
		if err := r.checkKeys(); err != nil {
			return err
		}
		all := true
		for _, step := range steps {
			finished, err := step()
			if err != nil {
				return err
			}
			all = all && finished
		}
		if all || ctx.Err() != nil {
			return ctx.Err()
		}
		if slices.ContainsFunc(r.flows, func(f *flow) bool { return f.ready }) {
			continue
		}
		if m := r.moved(); m != moved {
			moved, deadline = m, r.now()+patience
		} else if r.now() >= deadline {
			before := sent
			var err error
			if sent, err = r.requestsSent(); err != nil {
				return err
			}
			if sent == before {
				return fmt.Errorf("the cards have stalled with %d and %d operations in flight: nothing new was sent, placed or completed for %v",
					r.ends[0].InFlight(), r.ends[1].InFlight(), patience)
			}
			deadline = r.now() + patience
			continue // reading registers took time
		}
		if err := card.Wait(min(r.now()+lookEvery, r.rotator.due, r.resumes)); err != nil {
			return err
		}
	}
}

// poll looks at the memory between taking the completions and handing them over, so that it
// has seen all that they promise.
func (r *run) poll(complete func(end int, c uet.Completion) error) error {
	for more := true; more; {
		var got [2][]uet.Completion
		for end, e := range r.ends {
			n, err := e.Poll(r.done[end])
			if err != nil {
				return err
			}
			got[end] = r.done[end][:n]
		}
		for _, f := range r.flows {
			f.op.watch(r.now())
		}
		more = false
		for end, completions := range got {
			for _, c := range completions {
				if err := complete(end, c); err != nil {
					return err
				}
			}
			r.polled += int64(len(completions))
			more = more || len(completions) == len(r.done[end])
		}
	}
	return nil
}

// moved rises whenever the host sees a message advance.
func (r *run) moved() int64 {
	n := r.polled
	for _, f := range r.flows {
		n += f.arrivedBytes
	}
	return n
}

func (r *run) requestsSent() (sum uint64, err error) {
	for _, e := range r.ends {
		n, err := e.Card().Counter("requests_sent")
		if err != nil {
			return 0, err
		}
		sum += n
	}
	return sum, nil
}

// settle lets late copies of packets, and the answers to them, leave the network.
func settle(card *uet.Card) error { return sleep(card, 3*card.Timing().BaseRoundTrip()) }

func sleep(card *uet.Card, d time.Duration) error {
	for until := card.Now() + d; card.Now() < until; {
		if err := card.Wait(until); err != nil {
			return err
		}
	}
	return nil
}
