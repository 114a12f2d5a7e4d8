package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/internal/collbench"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	maxCollBytes    = 8 << 30 // of a buffer
	maxCollSimBytes = 1 << 30 // of one buffer on each simulated rank, together
	maxCollSizes    = 10_000
	maxCollIters    = 1_000_000
)

var (
	collTypes = map[string][]coll.Type{
		"float": {coll.Float32}, "half": {coll.Float16}, "bfloat16": {coll.BFloat16}, "int32": {coll.Int32},
		"float32": {coll.Float32}, "float16": {coll.Float16}, "all": {coll.Float32, coll.Float16, coll.BFloat16, coll.Int32},
	}
	collOps        = []coll.Op{coll.Sum, coll.Prod, coll.Min, coll.Max, coll.Avg}
	collPlacements = map[string][]bool{"both": {false, true}, "out": {false}, "in": {true}}
)

// collFlags are the flags of coll.
type collFlags struct {
	cardFlags
	collective coll.Collective

	least, most, step                    units.Size
	factor, iters, warmup, root          int
	checks, gpus, threads                int
	datatype, op, algo, proto, placement choice
	channels, ranks, planes, perHost     int
	timeout                              units.Duration
	master                               string
	simulation                           []string // the names of the flags that need --ranks
}

func (f *collFlags) register(cmd *cobra.Command) {
	f.datatype = oneOf("float", "half", "bfloat16", "int32", "float32", "float16", "all")
	f.op, f.placement = oneOf("sum", "prod", "min", "max", "avg", "all"), oneOf("both", "out", "in")
	f.algo, f.proto = oneOf("auto", "ring", "tree", "direct"), oneOf("auto", "ll", "bulk")
	f.least, f.most, f.step, f.timeout = 32*units.MiB, 32*units.MiB, units.MiB, units.Duration(time.Minute)
	set := cmd.Flags()
	set.SortFlags = false
	set.VarP(&f.least, "minbytes", "b", "the smallest size; with --ranks, 8 by default")
	set.VarP(&f.most, "maxbytes", "e", "the largest size; with --ranks, 1M by default")
	set.VarP(&f.step, "stepbytes", "i", "add this from one size to the next")
	set.IntVarP(&f.factor, "stepfactor", "f", 0, "or multiply by this; with --ranks, 4 by default")
	set.IntVarP(&f.iters, "iters", "n", 20, "timed calls for each size; with --ranks, 1 by default")
	set.IntVarP(&f.warmup, "warmup_iters", "w", 1, "calls before those; with --ranks, 0 by default")
	set.VarP(&f.datatype, "datatype", "d", "the type of the elements")
	set.VarP(&f.op, "op", "o", "how a reduction combines them")
	set.IntVarP(&f.root, "root", "r", 0, "the rank that broadcasts")
	set.IntVarP(&f.checks, "check", "c", 1, "has no effect: every call is checked, off the clock")
	set.IntVarP(&f.gpus, "ngpus", "g", 1, "must be 1: a process is one rank")
	set.IntVarP(&f.threads, "nthreads", "t", 1, "must be 1")
	set.Var(&f.placement, "placement", "run out of place, in place, or both")
	set.Var(&f.algo, "algo", "the algorithm; auto chooses by size and ranks")
	set.Var(&f.proto, "proto", "the protocol: a flag in the data, or a notice for each slice")
	set.IntVar(&f.channels, "channels", 0, "rings, or pairs of trees, from 1 to 16 (default: by size, up to one for each rail)")
	set.Var(&f.timeout, "timeout", "fail if a call makes no progress for this long, by the card's clock")
	set.StringVar(&f.master, "master", "", "the job's master, `HOST[:PORT]`, in place of the launcher's")
	set.IntVar(&f.ranks, "ranks", 0, "simulate `N` ranks in this process (default: be one rank of a job)")

	shared := map[string]bool{"seed": true, "json": true}
	set.VisitAll(func(flag *pflag.Flag) { shared[flag.Name] = true })
	set.IntVar(&f.planes, "planes", 1, "switches, on each of which every simulated rank has a card")
	set.IntVar(&f.perHost, "ranks-per-host", 1, "lay out rings as if each host had this many of the simulated ranks")
	f.cardFlags.register(cmd)
	set.VisitAll(func(flag *pflag.Flag) {
		if !shared[flag.Name] {
			f.simulation = append(f.simulation, flag.Name)
		}
	})
	set.Lookup("rate").Hidden = true
}

// settle fills in the defaults that depend on other flags.
func (f *collFlags) settle(given func(string) bool) {
	unless := func(name string, set func()) {
		if given("ranks") && !given(name) {
			set()
		}
	}
	unless("minbytes", func() { f.least = 8 })
	unless("maxbytes", func() { f.most = units.MiB })
	unless("iters", func() { f.iters = 1 })
	unless("warmup_iters", func() { f.warmup = 0 })
	unless("stepbytes", func() { f.factor = cmp.Or(f.factor, 4) })
	if !given("maxbytes") {
		f.most = max(f.most, f.least)
	} else if !given("minbytes") {
		f.least = min(f.least, f.most)
	}
}

func (f *collFlags) check(given func(string) bool) error {
	if i := slices.IndexFunc(f.simulation, given); i >= 0 && !given("ranks") {
		return fmt.Errorf("--%s is for simulated cards, and so needs --ranks; a job's cards follow its FEP file", f.simulation[i])
	}
	switch {
	case given("master") && given("ranks"):
		return errors.New("--master is for a job, and --ranks for simulated cards: choose one")
	case given("rate"):
		return errors.New("coll has no --rate")
	case given("stepbytes") && given("stepfactor"):
		return errors.New("-i and -f both give the step: choose one")
	case given("stepfactor") && f.factor < 2:
		return fmt.Errorf("-f is %d; it must be at least 2", f.factor)
	case f.step == 0:
		return errors.New("-i is 0, which would never reach -e")
	case f.iters < 1 || f.iters > maxCollIters:
		return fmt.Errorf("-n is %d; it must be from 1 to %d", f.iters, maxCollIters)
	case f.warmup < 0 || f.warmup > maxCollIters:
		return fmt.Errorf("-w is %d; it must be from 0 to %d", f.warmup, maxCollIters)
	case f.checks < 0:
		return fmt.Errorf("-c is %d, which is negative", f.checks)
	case f.gpus != 1 || f.threads != 1:
		return errors.New("-g and -t must be 1, since a process is one rank: start more processes, or simulate ranks with --ranks")
	case given("channels") && f.channels < 1:
		return fmt.Errorf("--channels is %d; it must be at least 1", f.channels)
	case f.perHost < 1:
		return fmt.Errorf("--ranks-per-host is %d; it must be at least 1", f.perHost)
	case f.timeout == 0:
		return errors.New("--timeout is 0, which no call could meet")
	case f.collective >= coll.AllToAll && (f.algo.value == "ring" || f.algo.value == "tree"):
		return fmt.Errorf("%v has no %s: its one algorithm is direct", f.collective, f.algo.value)
	case f.collective == coll.Barrier && f.proto.value == "bulk":
		return errors.New("barrier has no data to send in bulk")
	}
	return nil
}

func (f *collFlags) sizes() (sizes []int, err error) {
	switch {
	case f.collective == coll.Barrier:
		return []int{0}, nil
	case f.least > f.most:
		return nil, fmt.Errorf("-b is %v, which is more than -e, %v", f.least, f.most)
	case f.most > maxCollBytes:
		return nil, fmt.Errorf("the largest size is %v; the limit is %s", f.most, units.FormatSize(maxCollBytes))
	case f.ranks > 0 && int(f.most) > maxCollSimBytes/f.ranks:
		return nil, fmt.Errorf("the largest size is %v on each of %d simulated ranks; the limit is %s for all together", f.most, f.ranks, units.FormatSize(maxCollSimBytes))
	}
	for size, most := int(f.least), int(f.most); size <= most; {
		if sizes = append(sizes, size); len(sizes) > maxCollSizes {
			return nil, fmt.Errorf("the sweep has over %d sizes: raise -i, or use -f", maxCollSizes)
		}
		switch {
		case f.factor == 0:
			size += min(int(f.step), most+1)
		case size > most/f.factor:
			return sizes, nil
		default:
			size = max(size*f.factor, 1)
		}
	}
	return sizes, nil
}

// A collRun is what the flags ask of each rank.
type collRun struct {
	sweep collbench.Config
	comm  coll.Config
}

// run turns the flags into that, and refuses all that it can without knowing the ranks.
func (f *collFlags) run(given func(string) bool) (r collRun, err error) {
	if err := f.check(given); err != nil {
		return r, err
	}
	f.settle(given)
	r.comm = coll.Config{
		Algorithm: coll.Algorithm(slices.Index(f.algo.words, f.algo.value)), Protocol: coll.Protocol(slices.Index(f.proto.words, f.proto.value)),
		Channels: f.channels, Timeout: time.Duration(f.timeout),
	}
	r.sweep = collbench.Config{
		Collective: f.collective, Types: collTypes[f.datatype.value], Ops: collOps, Root: f.root,
		Iters: f.iters, Warmup: f.warmup, InPlace: collPlacements[f.placement.value],
	}
	if f.op.value != "all" {
		r.sweep.Ops = collOps[slices.Index(f.op.words, f.op.value):][:1]
	}
	r.sweep.Sizes, err = f.sizes()
	return r, cmp.Or(err, r.comm.Validate(1))
}

// checkRoot refuses a root that is none of so many ranks.
func (f *collFlags) checkRoot(ranks int) error {
	if f.root < 0 || f.root >= ranks {
		return fmt.Errorf("-r is %d, but the ranks are 0 to %d", f.root, ranks-1)
	}
	return nil
}

// seats puts the simulated ranks on hosts.
func (f *collFlags) seats() []coll.Seat {
	seats := make([]coll.Seat, f.ranks)
	for rank := range seats {
		seats[rank] = coll.Seat{Host: strconv.Itoa(rank / f.perHost), LocalRank: rank % f.perHost}
	}
	return seats
}
