package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/twohost"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

const (
	defaultPerfDepth  = 512
	defaultLatSize    = 8
	defaultAtomicSize = 8
)

// notForAtomics are the flags that perf atomic refuses, and leaves out of its help.
var notForAtomics = []string{"rate", "payload", "save"}

// onlyWithTSS are the flags that are about keys.
var onlyWithTSS = []string{"rotate", "key-limit", "secret"}

// perfFlags are the flags of a perf command.
type perfFlags struct {
	cardFlags
	device deviceFlags
	hosts  hostFlags
	op     perf.Op

	size, offset       units.Size
	iters, depth, pdcs int
	lat, bidir         bool
	bulk, breakdown    bool
	mode               choice
	payload, save      string

	rotate   units.Duration
	keyLimit uint64
	secret   string
}

func (f *perfFlags) register(cmd *cobra.Command) {
	f.size = units.MiB
	set := cmd.Flags()
	set.SortFlags = false
	f.mode = oneOf("rud", "rod", "rudi")
	sizeUsage := "bytes in a message; 8 under --lat, and the whole file under --payload"
	if f.op == perf.Atomic {
		f.size, sizeUsage = defaultAtomicSize, "bytes in the word: 4 or 8"
	}
	set.VarP(&f.size, "size", "s", sizeUsage)
	set.IntVarP(&f.iters, "iters", "n", 0, "messages each way (default: 16 MiB of them at line rate, and at most 8000; 64 times that on boards)")
	set.IntVarP(&f.depth, "depth", "t", defaultPerfDepth, "messages in flight")
	set.IntVar(&f.pdcs, "pdcs", 1, "packet delivery contexts that the messages take in turn")
	set.BoolVar(&f.lat, "lat", false, "measure latency, with one message in flight")
	set.BoolVar(&f.bulk, "bulk", false, "with --lat, beside writes at line rate between two other endpoints of the same cards")
	set.BoolVar(&f.breakdown, "breakdown", false, "show where one message's time goes, stage by stage, and which stages stall in the run")
	set.BoolVarP(&f.bidir, "bidir", "b", false, "start messages from both cards at once")
	set.Var(&f.mode, "mode", "delivery mode; rudi is only for write and read")
	set.Var(&f.offset, "offset", "misalign both buffers by this many bytes, below 4096")
	set.StringVar(&f.payload, "payload", "", "move the bytes of `FILE` once")
	set.StringVar(&f.save, "save", "", "save the payload that arrived to `FILE`, if verified")

	set.Var(&f.rotate, "rotate", "rotate both cards' keys this often while the run is timed")
	set.Uint64Var(&f.keyLimit, "key-limit", math.MaxUint32, "let each key seal at most `N` packets; the run fails if one does")
	set.StringVar(&f.secret, "secret", "", "agree fresh keys under the secret in `FILE`; two hosts need one under TSS")

	f.cardFlags.register(cmd)
	f.device.register(cmd)
	f.hosts.register(cmd, f.op)
	for _, name := range notForAtomics {
		set.Lookup(name).Hidden = f.op == perf.Atomic
	}
}

// check refuses flags that conflict, and zeros that the packages would take for defaults.
func (f *perfFlags) check(given func(string) bool) error {
	for _, name := range []struct {
		flag  string
		value int
	}{{"iters", f.iters}, {"depth", f.depth}, {"pdcs", f.pdcs}} {
		if given(name.flag) && name.value < 1 {
			return fmt.Errorf("--%s is %d; it must be at least 1", name.flag, name.value)
		}
	}
	if i := slices.IndexFunc(notForAtomics, given); i >= 0 && f.op == perf.Atomic {
		return fmt.Errorf("an atomic adds to one word and has no payload, so it cannot go with --%s", notForAtomics[i])
	}
	if i := slices.IndexFunc(onlyWithTSS, given); i >= 0 && f.tss.value == "off" {
		return fmt.Errorf("--%s needs --tss on: without TSS there are no keys", onlyWithTSS[i])
	}
	switch {
	case given("rotate") && f.rotate <= 0:
		return errors.New("--rotate must be more than 0; leave it out for no rotation")
	case f.keyLimit < 1 || f.keyLimit > math.MaxUint32:
		return fmt.Errorf("--key-limit is %d; it must be from 1 to %d", f.keyLimit, uint32(math.MaxUint32))
	case f.bulk && !f.lat:
		return errors.New("--bulk is a load under which to measure latency, so it needs --lat")
	case f.bulk && given("rate"):
		return errors.New("--rate limits all that goes to the other card, so it cannot go with --bulk, which runs at line rate")
	case f.lat && f.bidir:
		return errors.New("--lat times one message at a time, so it cannot go with --bidir")
	case f.lat && given("depth") && f.depth != 1:
		return errors.New("--lat times one message at a time, so it cannot go with --depth")
	case given("payload") && given("iters"):
		return errors.New("--payload moves the file once, so it cannot go with --iters")
	case given("payload") && given("size") && f.size == 0:
		return errors.New("--payload cannot be cut into messages of --size 0")
	case given("save") && !given("payload"):
		return errors.New("--save needs --payload")
	}
	return nil
}

// configs turns the flags into what package sim takes, and refuses all that it can before a build.
func (f *perfFlags) configs(cmd *cobra.Command) (pair sim.Config, run perf.Config, err error) {
	given := cmd.Flags().Changed
	if err := f.check(given); err != nil {
		return pair, run, err
	}
	if pair, err = f.config(cmd); err != nil {
		return pair, run, err
	}
	if given("key-limit") {
		pair.PacketLimit = uint32(f.keyLimit)
	}
	run = perf.Config{
		Op: f.op, Mode: twohost.Modes[f.mode.value],
		Size: int(min(f.size, math.MaxInt)), Iters: f.iters, Depth: f.depth, PDCs: f.pdcs,
		Bidir: f.bidir, RateGbps: f.rate, Offset: int(min(f.offset, math.MaxInt)), Seed: pair.Seed,
		Rotate: time.Duration(f.rotate), Bulk: f.bulk, Breakdown: f.breakdown,
	}
	switch {
	case given("size"):
	case given("payload"):
		run.Size = 0
	case f.lat:
		run.Size = defaultLatSize
	}
	if f.lat {
		run.Depth = 1
	} else if !given("depth") {
		run.Depth = min(run.Depth, pair.Core.WorkSlots)
	}
	if err := cmp.Or(pair.ValidatePerf(run), checkPaths(cmd, []string{"config", "payload", "secret"}, "save", pair.WaveFiles())); err != nil {
		return pair, run, err
	}
	if given("secret") {
		if pair.Secret, err = uet.ReadSecret(f.secret); err != nil {
			return pair, run, err
		}
	}
	if given("payload") {
		run.Payload, err = readInput(cmd.Context(), "payload", f.payload, perf.MaxSize)
	}
	return pair, run, err
}
