// Package stats follows the counters of cards through their owners. It never opens a card.
package stats

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/pci"
)

// A Report is one look at all the cards, and the JSON of `uetnic stats`.
type Report struct {
	Cards []Card `json:"cards"`
}

// A Card is one card's part of a Report.
type Card struct {
	Device string `json:"device"`
	InUse  bool   `json:"in_use"`          // by a process of this user
	Error  string `json:"error,omitempty"` // why its owner could not be read
	*monitor.Snapshot
	// Rates are per second of the wall clock, since the last look in the same epoch.
	Rates map[string]float64 `json:"rates,omitempty"`

	Totals map[string]uint64 `json:"-"` // over all epochs seen; they never fall
	Epochs uint64            `json:"-"`
}

// A Watcher remembers what it has seen of each card.
type Watcher struct {
	Tree   pci.Tree
	Device string // as for device.Find

	tallies map[string]*tally
}

// Look asks all owners at once.
func (w *Watcher) Look(ctx context.Context) (Report, error) {
	cards, err := device.Find(w.Tree, w.Device)
	if err == nil && len(cards) == 0 {
		err = errors.New("there is no card; 'uetnic doctor' looks for the cause")
	}
	if w.tallies == nil {
		w.tallies = map[string]*tally{}
	}
	r := Report{Cards: make([]Card, len(cards))}
	var asking sync.WaitGroup
	for i, card := range cards {
		if w.tallies[card.Name] == nil {
			w.tallies[card.Name] = &tally{totals: map[string]uint64{}}
		}
		t := w.tallies[card.Name]
		asking.Go(func() { r.Cards[i] = t.look(ctx, card) })
	}
	asking.Wait()
	return r, errors.Join(err, ctx.Err())
}

// Watch looks once in each interval, until ctx ends or see fails.
func (w *Watcher) Watch(ctx context.Context, interval time.Duration, see func(Report, error) error) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		r, err := w.Look(ctx)
		select {
		case <-ctx.Done():
			return nil
		default:
		}
		if err := see(r, err); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// A tally adds up one card's counts across wraps, resets and owners.
type tally struct {
	last   monitor.Snapshot // kept while the owner cannot be read, so that nothing counts twice
	totals map[string]uint64
	epochs uint64
}

func (t *tally) look(ctx context.Context, card device.Card) Card {
	c := Card{Device: card.Name}
	switch s, err := monitor.Fetch(ctx, card.Monitor); {
	case err == nil:
		c.InUse, c.Snapshot, c.Rates = true, &s, t.add(s)
	case !errors.Is(err, monitor.ErrNoOwner):
		c.InUse, c.Error = true, err.Error()
	}
	c.Totals, c.Epochs = maps.Clone(t.totals), t.epochs
	return c
}

func (t *tally) add(s monitor.Snapshot) (rates map[string]float64) {
	seconds := s.Time.Sub(t.last.Time).Seconds()
	if s.Epoch != t.last.Epoch {
		t.epochs++
	} else if seconds > 0 {
		rates = map[string]float64{}
	}
	for name, n := range Rise(t.last, s) {
		t.totals[name] += n
		if rates != nil {
			rates[name] = float64(n) / seconds
		}
	}
	t.last = s
	return rates
}

// Rise returns what each counter has counted between two snapshots, as far as they show.
func Rise(earlier, later monitor.Snapshot) map[string]uint64 {
	const span = 1 << abi.CounterBits
	rise := maps.Clone(later.Counters)
	if earlier.Epoch != later.Epoch {
		return rise
	}
	for name, n := range later.Counters {
		// Half the span takes six days at one count a cycle, so a longer way round is a reset that the owner did not make.
		if before := earlier.Counters[name]; n >= before || before-n > span/2 {
			rise[name] = (n - before) % span
		}
	}
	return rise
}
