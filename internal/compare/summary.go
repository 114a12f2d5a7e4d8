package compare

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/internal/scenario"
)

// outputFormat is the version of the JSON and the CSV.
const outputFormat = 1

// A Comparison is a finished sweep, and its JSON. Scripts depend on its names.
type Comparison struct {
	Format    int           `json:"format"`
	Simulated bool          `json:"simulated"`
	Workload  string        `json:"workload"`
	Topology  string        `json:"topology"`
	Seeds     []uint64      `json:"seeds"`
	Reroute   time.Duration `json:"reroute_ns"`
	FailAt    time.Duration `json:"fail_at_ns"`

	Fabrics    []Fabric `json:"fabrics"`
	Runs       int      `json:"runs"`
	FailedRuns int      `json:"failed_runs"` // of all variants

	WallSeconds float64 `json:"wall_s"` // the caller's to fill in

	sweep    *Sweep
	outcomes []*outcome
}

// A Fabric has its best variant's results in each study that was made.
type Fabric struct {
	Transport string `json:"transport"`
	Title     string `json:"title"`
	Error     string `json:"error,omitempty"` // why it cannot run this at all

	Workload *Study `json:"workload,omitempty"`
	Load     *Study `json:"load,omitempty"`
	Failures *Study `json:"failures,omitempty"`

	Parameters map[string][]scenario.Parameter `json:"parameters,omitempty"` // by variant
}

func (f *Fabric) study(k kind) *Study { return [...]*Study{f.Workload, f.Load, f.Failures}[k] }

// A Study is one variant at all the points.
type Study struct {
	Variant string   `json:"variant"`
	Points  []Point  `json:"points"`
	Others  []*Study `json:"others,omitempty"` // the other variants, from the best down

	variant *variant
	failed  int
	cost    float64 // the mean logarithm of what should be small, over the runs that did not fail
}

// A Point is the runs of all seeds. If any failed, it has no figures.
type Point struct {
	Load        float64  `json:"load,omitempty"`
	FailedLinks int      `json:"failed_links"`
	Algorithm   string   `json:"algorithm,omitempty"` // of a job
	FailedRuns  int      `json:"failed_runs"`
	Errors      []Failed `json:"errors,omitempty"`

	LastFinish *Spread `json:"last_finish_ns"`
	MeanFCT    *Spread `json:"mean_fct_ns"`
	MedianFCT  *Spread `json:"p50_fct_ns"`
	TailFCT    *Spread `json:"p99_fct_ns"`
	MaxFCT     *Spread `json:"max_fct_ns"`
	Goodput    *Spread `json:"goodput_gbps"`
	Resent     *Spread `json:"retransmits_per_packet"`

	outcomes []*outcome // by seed
}

// Failed is a run that failed.
type Failed struct {
	Seed  uint64 `json:"seed"`
	Error string `json:"error"`
}

// A Spread is a figure over the seeds.
type Spread struct {
	Mean float64 `json:"mean"`
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
}

func (s *Sweep) summarize(outcomes []*outcome) *Comparison {
	c := &Comparison{
		Format: outputFormat, Simulated: true, Workload: s.spec.Describe(), Topology: scenario.DescribeTopology(s.spec.Topology),
		Seeds: s.seeds(), Reroute: s.spec.Reroute, FailAt: s.spec.FailAt, Runs: len(outcomes), sweep: s, outcomes: outcomes,
	}
	for _, o := range outcomes {
		if o.failed() {
			c.FailedRuns++
		}
	}
	for _, e := range s.fabrics {
		f := Fabric{Transport: e.Name, Title: e.Title, Parameters: map[string][]scenario.Parameter{}}
		if e.unable != nil {
			f.Error = e.unable.Error()
		}
		for _, v := range e.variants {
			f.Parameters[v.name] = scenario.Parameters(v.parameters)
		}
		f.Workload, f.Load, f.Failures = c.best(e, workloadStudy), c.best(e, loadStudy), c.best(e, failureStudy)
		c.Fabrics = append(c.Fabrics, f)
	}
	return c
}

// best returns the variant with the fewest failed runs, and among those the best geometric mean of the study's measure. A tie goes to the earlier.
func (c *Comparison) best(e *entrant, k kind) *Study {
	if len(e.variants) == 0 || len(c.sweep.points[k]) == 0 {
		return nil
	}
	var all []*Study
	for _, v := range e.variants {
		s, ended := &Study{Variant: v.name, variant: v}, 0
		for _, at := range c.sweep.points[k] {
			p := c.point(v, at)
			s.Points, s.failed = append(s.Points, p), s.failed+p.FailedRuns
			for _, o := range p.outcomes {
				if !o.failed() {
					s.cost, ended = s.cost+k.cost(o), ended+1
				}
			}
		}
		s.cost /= float64(max(1, ended))
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b *Study) int { return cmp.Or(cmp.Compare(a.failed, b.failed), cmp.Compare(a.cost, b.cost)) })
	all[0].Others = all[1:]
	return all[0]
}

func (k kind) cost(o *outcome) float64 {
	switch k {
	case loadStudy:
		return math.Log(float64(o.Percentiles[99]))
	case failureStudy:
		return -math.Log(o.GoodputGbps)
	}
	return math.Log(float64(o.LastFinish))
}

// figure returns the study's measure at a point, or nil.
func (k kind) figure(p Point) *Spread { return [...]*Spread{p.LastFinish, p.TailFCT, p.Goodput}[k] }

func (c *Comparison) point(v *variant, at point) Point {
	p := Point{Load: at.load, FailedLinks: at.dead}
	for _, seed := range c.Seeds {
		o := c.outcomes[c.sweep.index[run{v, at, seed}]]
		p.Algorithm = cmp.Or(p.Algorithm, o.Algorithm)
		if p.outcomes = append(p.outcomes, o); o.failed() {
			p.Errors = append(p.Errors, Failed{seed, o.Error})
		}
	}
	if p.FailedRuns = len(p.Errors); p.FailedRuns > 0 {
		return p
	}
	p.LastFinish = p.spread(func(o *outcome) float64 { return float64(o.LastFinish) })
	p.MeanFCT = p.spread(func(o *outcome) float64 { return float64(o.MeanFCT) })
	p.Goodput = p.spread(func(o *outcome) float64 { return o.GoodputGbps })
	p.Resent = p.spread(func(o *outcome) float64 { return float64(o.Retransmits) / float64(max(1, o.Packets)) })
	p.MedianFCT, p.TailFCT, p.MaxFCT = p.percentile(50), p.percentile(99), p.percentile(100)
	return p
}

// percentile returns nil unless so many flows finished at every seed.
func (p Point) percentile(n int) *Spread {
	if slices.ContainsFunc(p.outcomes, func(o *outcome) bool { return len(o.Percentiles) <= n }) {
		return nil
	}
	return p.spread(func(o *outcome) float64 { return float64(o.Percentiles[n]) })
}

func (p Point) spread(of func(*outcome) float64) *Spread {
	s := &Spread{Min: math.Inf(1)}
	for _, o := range p.outcomes {
		value := of(o)
		s.Mean, s.Min, s.Max = s.Mean+value, min(s.Min, value), max(s.Max, value)
	}
	s.Mean /= float64(len(p.outcomes))
	return s
}
