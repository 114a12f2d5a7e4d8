package compare

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Work is one process's part in a sweep.
//
// Ranks share only the store, and never wait for each other. Each makes its own share of the runs, and then any that are
// still missing, until it has all. A run that two make at once gives the same file, and the slower drops it when that appears.
type Work struct {
	Store       *Store
	Jobs        int // runs at once
	Rank, Ranks int // Ranks may be 0 for a process on its own
	Progress    func(done, total int64)

	sweep    *Sweep
	keys     []string
	outcomes []*outcome

	mu          sync.Mutex
	queue       []int
	found, made int
}

// Begin reads the runs that are kept, and returns how many of all those are.
func (w *Work) Begin(s *Sweep) (kept, all int, err error) {
	w.sweep, w.outcomes = s, make([]*outcome, len(s.runs))
	if w.keys, err = s.keys(); err != nil {
		return 0, 0, err
	}
	var others []int
	for i, key := range w.keys {
		switch w.outcomes[i], err = w.Store.load(key); {
		case err != nil:
			return 0, 0, err
		case w.outcomes[i] != nil:
			w.found++
		case i%max(1, w.Ranks) == w.Rank:
			w.queue = append(w.queue, i)
		default:
			others = append(others, i)
		}
	}
	// Each rank helps in an order of its own, so that few take the same run.
	rand.New(rand.NewPCG(uint64(w.Rank), 0)).Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	w.queue = slices.Concat(w.queue, others)
	return w.found, len(s.runs), nil
}

// KeptByAnotherBuild reports, after Begin, whether another program has begun this sweep in the store.
func (w *Work) KeptByAnotherBuild() bool { return w.Store.keptByAnother(w.keys[0]) }

// Finish gets all other runs, and returns how many of them this process made.
func (w *Work) Finish(ctx context.Context) (c *Comparison, made int, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var workers sync.WaitGroup
	for range min(max(1, w.Jobs), len(w.queue)) {
		workers.Go(func() {
			for i, more := w.next(); more && ctx.Err() == nil; i, more = w.next() {
				if err := w.get(ctx, i); err != nil {
					stop(err)
				}
			}
		})
	}
	if workers.Wait(); ctx.Err() != nil {
		return nil, w.made, context.Cause(ctx)
	}
	return w.sweep.summarize(w.outcomes), w.made, nil
}

func (w *Work) tell() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.Progress != nil {
		w.Progress(int64(w.found+w.made), int64(len(w.outcomes)))
	}
}

func (w *Work) next() (i int, more bool) {
	w.tell()
	w.mu.Lock()
	defer w.mu.Unlock()
	if more = len(w.queue) > 0; more {
		i, w.queue = w.queue[0], w.queue[1:]
	}
	return i, more
}

// get makes a run, unless the store has it before that ends.
func (w *Work) get(ctx context.Context, i int) error {
	const lookEvery = time.Second
	o, err := w.Store.load(w.keys[i])
	count := &w.found
	if o == nil && err == nil {
		running, drop := context.WithCancel(ctx)
		defer drop()
		looked := time.Now()
		own := simulate(running, w.sweep.recipe(w.sweep.runs[i]), func() {
			if running.Err() == nil && time.Since(looked) >= lookEvery {
				looked = time.Now()
				w.tell()
				if o, err = w.Store.load(w.keys[i]); o != nil || err != nil {
					drop()
				}
			}
		})
		if o == nil && err == nil {
			if own.failed() && ctx.Err() != nil { // it was cut short, which is no result
				return ctx.Err()
			}
			o, count, err = &own, &w.made, w.Store.save(w.keys[i], &own)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.outcomes[i] = o
	*count++
	return err
}
