package measure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/driver"
)

// A Stage is one step of a message's way, as the cards' traces saw it.
type Stage struct {
	Name, Covers string
	// Time is what it took of the latency of one message on quiet cards. The stages follow the
	// first packet, and the last has all that remains.
	Time time.Duration
	// Stalled is the share of the timed run in which it kept work waiting, from 0 to 1, on the card where that is more.
	Stalled float64
}

// Bottleneck names the stage that limits the rate: the last that stalled for a quarter of the run,
// since each that stalls holds up those before it. It is empty if too little was in flight for that.
func (r Result) Bottleneck() string {
	for _, s := range slices.Backward(r.Stages) {
		if s.Stalled >= 0.25 {
			return s.Name
		}
	}
	return ""
}

// traces are those of both cards.
type traces [2][]driver.StageTrace

func (r *run) startTraces() {
	for _, e := range r.ends {
		e.Card().StartTrace()
	}
}

// stopTraces reads one card's after the other, by when nothing of the run is left to stall.
func (r *run) stopTraces() (err error) {
	for i, e := range r.ends {
		if r.traces[i], err = e.Card().StopTrace(); err != nil {
			return fmt.Errorf("read the trace: %w", err)
		}
	}
	return nil
}

// fallInStep waits until a whole number of cycles after another run's last completion. A message that is
// posted then meets the cards' clocks as that run's next would have, and so takes the same time to the nanosecond.
func (r *run) fallInStep() error {
	card := r.ends[0].Card()
	cycle := max(1, time.Microsecond/time.Duration(card.Info().ClockMHz))
	return sleep(card, cycle-(r.now()-r.inStepWith)%cycle)
}

// breakDown sends one more message like the run's, alone, and joins its stages with the stalls of the run.
func (r *run) breakDown(ctx context.Context, elapsed time.Duration) ([]Stage, error) {
	cfg := r.cfg
	alone := newRun(r.ends, Config{Op: cfg.Op, Mode: cfg.Mode, Size: cfg.Size, Iters: 1, Depth: 1, Offset: cfg.Offset, Seed: cfg.Seed, EagerLimit: cfg.EagerLimit, Breakdown: true})
	alone.inStepWith = r.flows[0].end
	result, err := alone.run(ctx)
	if err != nil {
		return nil, fmt.Errorf("trace one message: %w", err)
	}
	from := alone.flows[0].messages[0].posted
	until := from + result.Latency.Max

	var stages []Stage
	link := slices.IndexFunc(alone.traces[0], func(s driver.StageTrace) bool { return s.Name == "link" })
	for i, s := range alone.traces[0] {
		stage, ends := Stage{Name: s.Name, Covers: s.Doc}, alone.traces[1][i]
		if i < link {
			ends = alone.traces[0][i]
		}
		// A stage that the message did not pass may have been passed by something else, out of turn.
		if ends.Passed && ends.At >= from && ends.At <= until {
			stage.Time, from = ends.At-from, ends.At
		}
		stalls := max(r.traces[0][i].Stalls, r.traces[1][i].Stalls) // data may flow either way
		stage.Stalled = min(1, float64(stalls)/float64(cmp.Or(elapsed, 1)))
		stages = append(stages, stage)
	}
	return append(stages, Stage{Name: "rest", Covers: cfg.rest(r.ends[0].Card().Network().MTU), Time: until - from}), nil
}

// rest says what follows the last stage that a message's first packet passes.
func (c Config) rest(mtu int) string {
	switch {
	case c.Op == Read || c.Op == Atomic || c.Size == 0 && c.Op != Send:
		return "the answer, all the way back"
	case c.Size > mtu || c.rendezvous():
		return "the other packets, and PCIe to the far host's memory"
	}
	return "PCIe to the far host's memory"
}
