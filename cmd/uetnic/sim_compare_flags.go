package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/compare"
	"github.com/uetnic/uetnic/internal/launch"
	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/internal/tools"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	defaultCompareNodes = 64
	defaultCompareSize  = units.MiB
	defaultLoadSize     = 64 * units.KiB
	defaultReroute      = 10 * time.Millisecond // what the models of other routing protocols assume too
)

// compareFlags are the flags of sim compare.
type compareFlags struct {
	scenarioFlags

	fabrics         []string
	loss            float64
	seed            uint64
	seeds           int
	loads, failures string
	loadSize        units.Size
	failAt          units.Duration

	csv, report, plot string
	chart             choice

	jobs    int
	memory  units.Size
	store   string
	noStore bool
}

func (f *compareFlags) register(cmd *cobra.Command) {
	f.nodes, f.size, f.reroute, f.loadSize = defaultCompareNodes, defaultCompareSize, units.Duration(defaultReroute), defaultLoadSize
	f.chart = choice{"tail", compare.Charts[:]}
	set := cmd.Flags()
	set.StringSliceVar(&f.fabrics, "transport", nil,
		"the fabrics, as a `LIST` of NAME or NAME:VARIANT (default: "+strings.Join(scenario.TransportNames(), ",")+")")
	f.scenarioFlags.register(cmd)
	set.Lookup("pattern").Usage += " (default: permutation)"
	set.Float64Var(&f.loss, "loss", 0, "lose this `fraction` of packets on their last hop")
	set.IntVar(&f.seeds, "seeds", 3, "run everything with so many seeds")
	set.Uint64Var(&f.seed, "seed", 1, "the first of them")

	set.StringVar(&f.loads, "loads", "0.2,0.4,0.6,0.8", "measure the tail of random flows at this `LIST` of loads, or none")
	set.Var(&f.loadSize, "load-size", "bytes in each of those flows")
	set.StringVar(&f.failures, "failures", "", "repeat the workload with this `LIST` of dead leaf uplinks, such as 0,2,10%, or none (default: up to 25%)")
	set.Var(&f.failAt, "fail-at", "let those die at this time (default: before the start, and routing knows)")

	set.StringVar(&f.csv, "csv", "", "write a row for each run to `FILE`")
	set.StringVar(&f.report, "report", "", "draw the comparison in the HTML `FILE`")
	set.StringVar(&f.plot, "plot", "", "draw one chart in the SVG `FILE`")
	set.Var(&f.chart, "chart", "which one")
	addJSONFlag(cmd)

	set.IntVar(&f.jobs, "jobs", 0, "runs at once (default: one for each core, or 1 in a rank)")
	set.Var(&f.memory, "memory", "make no more at once than should fit in this (default: three quarters of what is free)")
	set.StringVar(&f.store, "store", "", "keep finished runs in this `FOLDER` (default: compare, in uetnic's cache)")
	set.BoolVar(&f.noStore, "no-store", false, "keep none, and use none that are kept")
	set.Lookup("fail-at").DefValue, set.Lookup("memory").DefValue = "", ""
}

func (f *compareFlags) spec(cmd *cobra.Command) (s compare.Spec, err error) {
	given := cmd.Flags().Changed
	s = compare.Spec{
		Title: f.title(), Fabrics: f.fabrics, FirstSeed: f.seed, Seeds: f.seeds,
		LoadBytes: int64(f.loadSize), LoadFlows: f.flows, FailAt: time.Duration(f.failAt),
	}
	if s.Setup, s.Set, err = f.read(cmd); err != nil {
		return s, err
	}
	if s.Loads, err = compare.ParseLoads(f.loads); err != nil {
		return s, fmt.Errorf("--loads: %w", err)
	}
	if s.Loss, s.Failures = f.loss, compare.DefaultFailures(s.Setup); given("failures") {
		if s.Failures, err = compare.ParseFailures(f.failures, s.Topology); err != nil {
			return s, fmt.Errorf("--failures: %w", err)
		}
	}
	switch {
	case given("transport") && len(f.fabrics) == 0:
		err = errors.New("--transport names no fabric; leave it out for all")
	case s.Loads == nil && (given("load-size") || given("flows") && s.Pattern != scenario.Random):
		err = errors.New("--load-size and --flows are for the random flows of --loads, which is none")
	case s.Failures == nil && given("fail-at"):
		err = errors.New("--fail-at is for the links of --failures, and none fails")
	case given("chart") && !given("plot"):
		err = errors.New("--chart chooses what --plot FILE draws: give that too")
	case given("plot") && filepath.Ext(f.plot) != "" && !strings.EqualFold(filepath.Ext(f.plot), ".svg"):
		err = fmt.Errorf("--plot writes SVG, so %s should end in .svg", f.plot)
	case given("jobs") && f.jobs < 1:
		err = fmt.Errorf("--jobs is %d; it must be at least 1", f.jobs)
	case given("store") && (f.store == "" || f.noStore):
		err = errors.New("--store needs the name of a folder, and cannot go with --no-store")
	}
	return s, err
}

// plan refuses all that it can before the store is touched.
func (f *compareFlags) plan(cmd *cobra.Command) (*compare.Sweep, *compare.Work, error) {
	spec, err := f.spec(cmd)
	place, _, launchErr := launch.Find(os.Getenv)
	if err = cmp.Or(err, launchErr); err != nil {
		return nil, nil, err
	} else if place.Size > 1 && f.noStore {
		return nil, nil, errors.New("ranks share their runs through the store, so --no-store cannot go with a launcher")
	}
	jobs, err := f.jobsFor(cmd, spec.RunMemory(), compare.FreeMemory(os.DirFS("/")), place)
	if err != nil {
		return nil, nil, err
	}
	sweep, err := compare.New(cmd.Context(), spec)
	if err != nil {
		return nil, nil, err
	} else if f.plot != "" && !sweep.HasChart(f.chart.value) {
		return nil, nil, fmt.Errorf("--plot would draw the chart %s, but its study is left out; choose another with --chart", f.chart.value)
	}
	if place.Rank == 0 {
		err = f.checkOutputs(cmd)
	}
	work := &compare.Work{Rank: place.Rank, Ranks: place.Size, Jobs: jobs}
	if err == nil && !f.noStore {
		work.Store, err = f.openStore()
	}
	return sweep, work, err
}

// jobsFor returns how many runs of each bytes go on at once.
func (f *compareFlags) jobsFor(cmd *cobra.Command, each, free int64, place launch.Place) (int, error) {
	jobs, memory := cmp.Or(f.jobs, runtime.GOMAXPROCS(0)), int64(f.memory)
	if place.Size > 1 {
		jobs = cmp.Or(f.jobs, 1)
	}
	if !cmd.Flags().Changed("memory") {
		if each > free {
			return 0, fmt.Errorf("a run may take %d MiB, and only %d MiB is free; take fewer hosts or flows, or give --memory to try all the same", each/units.MiB, free/units.MiB)
		}
		memory = free / 4 * 3
	}
	if fit := int(max(1, memory/each)); fit < jobs {
		logrus.Infof("a run may take %d MiB of the %d MiB for all, so the runs at once are %d, not %d", each/units.MiB, memory/units.MiB, fit, jobs)
		return fit, nil
	}
	return jobs, nil
}

func (f *compareFlags) openStore() (*compare.Store, error) {
	folder := f.store
	if folder == "" {
		cache, err := tools.CacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; or give --store FOLDER or --no-store", err)
		}
		folder = filepath.Join(cache, "compare")
	}
	build, err := compare.Build()
	if err != nil {
		return nil, err
	}
	store, err := compare.OpenStore(folder, build)
	if err != nil {
		return nil, fmt.Errorf("%w (--store FOLDER or --no-store)", err)
	}
	return store, nil
}

func (f *compareFlags) outputs() []compareOutput {
	return slices.DeleteFunc([]compareOutput{
		{f.csv, (*compare.Comparison).WriteCSV}, {f.report, (*compare.Comparison).WriteReport},
		{f.plot, func(c *compare.Comparison, w io.Writer) error { return c.WriteChart(w, f.chart.value) }},
	}, func(o compareOutput) bool { return o.path == "" })
}

func (f *compareFlags) checkOutputs(cmd *cobra.Command) (err error) {
	owns := []string{"csv", "report", "plot"}
	for i, own := range owns {
		err = cmp.Or(err, checkPaths(cmd, slices.Concat(scenarioInputs, owns[:i]), own, nil))
	}
	for _, out := range f.outputs() {
		// A trial would end what reads a named pipe.
		if info, statErr := os.Stat(out.path); err == nil && (statErr != nil || info.Mode()&fs.ModeNamedPipe == 0) {
			err = out.save(nil)
		}
	}
	return err
}
