// Package compare runs the fabric models side by side: each with all its public variants, over several seeds,
// on a workload, under rising load and with failed links. docs/compare.md defines the measures.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/internal/scenario"
)

// The limits of a sweep.
const (
	maxSeeds   = 1000
	maxPoints  = 32
	maxFabrics = 14
	maxRuns    = 100_000
	maxFailAt  = time.Hour
)

// A Spec describes a sweep.
type Spec struct {
	scenario.Setup
	Title string

	Fabrics []string          // each NAME or NAME:VARIANT; none means all that can run the setup
	Set     map[string]string // each value goes to the runs that have a parameter of its name

	FirstSeed uint64
	Seeds     int

	Loads     []float64 // of random flows among the workload's hosts; none leaves that study out
	LoadBytes int64
	LoadFlows int

	Failures []int // numbers of dead links, under the workload; none leaves that study out
	FailAt   time.Duration
}

// A kind is one of the studies.
type kind int

const (
	workloadStudy kind = iota
	loadStudy
	failureStudy
	kinds
)

func (k kind) String() string { return [...]string{"workload", "load", "failures"}[k] }

// A point is where a study measures.
type point struct {
	load float64 // 0 for the workload itself
	dead int
}

// A run is one simulation. Studies share those that are the same.
type run struct {
	*variant
	point
	seed uint64
}

// A Sweep is a checked Spec, with its runs.
type Sweep struct {
	spec    Spec
	fabrics []*entrant
	points  [kinds][]point
	runs    []run
	index   map[run]int
}

// New plans a sweep, and refuses all that it can without running.
func New(ctx context.Context, spec Spec) (*Sweep, error) {
	s := &Sweep{spec: spec, index: map[run]int{}}
	if err := s.choosePoints(); err != nil {
		return nil, err
	}
	if err := s.enter(ctx); err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(s.points[:]...) {
		for _, f := range s.fabrics {
			for _, v := range f.variants {
				for _, seed := range s.seeds() {
					r := run{v, p, seed}
					if _, planned := s.index[r]; !planned {
						s.index[r], s.runs = len(s.runs), append(s.runs, r)
					}
				}
			}
		}
		if len(s.runs) > maxRuns {
			return nil, fmt.Errorf("the sweep has over %d runs, which is the limit; take fewer seeds or points", maxRuns)
		}
	}
	return s, nil
}

func (s *Sweep) choosePoints() error {
	spec := s.spec
	switch {
	case spec.Seeds < 1 || spec.Seeds > maxSeeds:
		return fmt.Errorf("there must be from 1 to %d seeds, not %d", maxSeeds, spec.Seeds)
	case spec.FirstSeed > math.MaxUint64-uint64(spec.Seeds-1):
		return fmt.Errorf("%d seeds from %d on pass the greatest; start lower", spec.Seeds, spec.FirstSeed)
	case max(len(spec.Loads), len(spec.Failures)) > maxPoints:
		return fmt.Errorf("there are %d loads and %d numbers of failures; the limit is %d of each", len(spec.Loads), len(spec.Failures), maxPoints)
	case spec.FailAt > maxFailAt:
		return fmt.Errorf("links must fail within %v, not at %v", maxFailAt, spec.FailAt)
	}
	s.points[workloadStudy] = []point{{}}
	for _, load := range slices.Compact(slices.Sorted(slices.Values(spec.Loads))) {
		p := point{load: load}
		_, err := s.setup(p, spec.FirstSeed).Matrix(spec.FirstSeed)
		if err = cmp.Or(scenario.CheckLoad(load), err); err != nil {
			return fmt.Errorf("the random flows: %w", err)
		}
		s.points[loadStudy] = append(s.points[loadStudy], p)
	}
	for _, dead := range slices.Compact(slices.Sorted(slices.Values(spec.Failures))) {
		if most := mostDead(spec.Setup); dead < 0 || dead > most {
			return fmt.Errorf("from 0 to %d links can fail here, not %d: each leaf keeps one uplink, and a run has at most %d changes of links", most, dead, maxChanges)
		}
		s.points[failureStudy] = append(s.points[failureStudy], point{dead: dead})
	}
	return nil
}

func (s *Sweep) seeds() []uint64 {
	seeds := make([]uint64, s.spec.Seeds)
	for i := range seeds {
		seeds[i] = s.spec.FirstSeed + uint64(i)
	}
	return seeds
}

// setup returns what every fabric gets at a point.
func (s *Sweep) setup(p point, seed uint64) scenario.Setup {
	setup := s.spec.Setup
	if p.load != 0 {
		setup.Workload = scenario.Workload{Nodes: setup.Nodes, Pattern: scenario.Random, Bytes: s.spec.LoadBytes, Flows: s.spec.LoadFlows, Load: p.load}
	}
	if p.dead > 0 {
		setup.Changes = slices.Concat(setup.Changes, deadLinks(setup.Topology, p.dead, s.spec.FailAt, seed))
	}
	return setup
}
