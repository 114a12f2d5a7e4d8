package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/sim"
)

type suite struct {
	scenarios []scenario
	runs      []run  // those selected
	keep      string // a folder, or empty
	results   map[run]result
	log       io.Writer

	modelSeeds int
}

// A result is what is kept of a run, even of one that failed.
type result struct {
	sim.Outcome
	Error string
}

// runAll makes each run that is not kept. Processes with one folder share the work: each
// passes over the runs that another is making, and comes back for their results.
func (s *suite) runAll(ctx context.Context) error {
	for todo := slices.Clone(s.runs); len(todo) > 0; {
		for _, r := range todo {
			if err := s.obtain(ctx, r); err != nil {
				return fmt.Errorf("%v: %w", r, err)
			}
		}
		if todo = slices.DeleteFunc(todo, s.has); len(todo) > 0 {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(time.Second):
			}
		}
	}
	return nil
}

func (s *suite) has(r run) bool {
	_, found := s.results[r]
	return found
}

func (s *suite) path(r run, ext string) string { return filepath.Join(s.keep, r.String()+ext) }

// obtain loads or makes one result, unless another process is making it.
func (s *suite) obtain(ctx context.Context, r run) error {
	if s.keep != "" {
		if err := os.MkdirAll(s.keep, 0o777); err != nil {
			return err
		}
		lock, err := os.Create(s.path(r, ".lock"))
		if err != nil {
			return err
		}
		defer func() { _ = lock.Close() }()
		if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
			return nil
		} else if err != nil {
			return err
		}
		if err := s.load(r); err != nil {
			return err
		}
	}
	how := "kept"
	if !s.has(r) {
		if err := s.simulate(ctx, r); err != nil {
			return err
		}
		how = fmt.Sprintf("%.0f s", (s.results[r].Wall + s.results[r].SetupWall).Seconds())
	}
	if o := s.results[r]; o.Error != "" {
		fmt.Fprintf(s.log, "%-28v FAILED: %s (%s)\n", r, o.Error, how)
	} else {
		fmt.Fprintf(s.log, "%-28v last %7.1f us, %.3f of ideal; flows %.1f, %.1f, %.1f us; %d trims, %d drops, %d resends, %d timeouts (%s)\n",
			r, micro(o.LastFinish), overIdeal(o.Outcome), micro(o.MinFCT), micro(o.MeanFCT), micro(o.MaxFCT),
			o.Switches.Trims, o.Switches.Drops, o.Retransmits, o.Timeouts, how)
	}
	return nil
}

func (s *suite) simulate(ctx context.Context, r run) error {
	scenario, err := s.scenarios[slices.IndexFunc(s.scenarios, func(c scenario) bool { return c.Name == r.scenario })].load()
	if err != nil {
		return err
	}
	out, err := sim.Run(ctx, sim.Config{Seed: r.seed, Congestion: variants[r.variant], Progress: s.log}, scenario)
	if err != nil && (out.Flows == nil || ctx.Err() != nil) {
		return err // which says nothing of the cards
	}
	made := result{Outcome: out}
	if err != nil {
		made.Error = err.Error()
	}
	if s.results[r] = made; s.keep == "" {
		return nil
	}
	text, err := json.Marshal(made)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(s.path(r, ".json"), text)
}

// load reads a run's result, if it is kept.
func (s *suite) load(r run) error {
	if s.keep == "" || s.has(r) {
		return nil
	}
	text, err := os.ReadFile(s.path(r, ".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var kept result
	if err == nil {
		err = json.Unmarshal(text, &kept)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", s.path(r, ".json"), err)
	}
	s.results[r] = kept
	return nil
}

// loadKept reads the selected results, and those that they are compared with.
func (s *suite) loadKept() (err error) {
	for _, r := range s.runs {
		err = errors.Join(err, s.load(r), s.load(run{r.scenario, latencyRun(r.variant).variant, r.seed}))
	}
	return err
}
