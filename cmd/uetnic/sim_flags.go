package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

const (
	defaultSimNodes = 8
	defaultSimSize  = 256 * units.KiB
)

// The flags of sim run that apply to one kind of endpoint, and those that a model has as the parameters uet.*.
var (
	rtlFlags   = []string{"mtu", "vlan", "priority", "ipv6", "corrupt", "dup", "reorder", "trim", "delay", "hostile", "idle-skip", "pcap", "keylog", "wave", "config"}
	modelFlags = []string{"collective", "ber", "variant", "parameters"}
	uetFlags   = []string{"cc", "spray", "overflow", "tss", "rate"}
)

// simFlags are the flags of sim run.
type simFlags struct {
	cardFlags
	scenarioFlags

	endpoint, transport, overflow choice

	variant, report      string
	parameters, counters bool

	changes []string // to the variant, each NAME=VALUE
}

func (f *simFlags) register(cmd *cobra.Command) {
	f.endpoint, f.overflow, f.transport = oneOf("rtl", "model"), oneOf("trim", "drop"), choice{"uet", scenario.TransportNames()}
	f.nodes, f.size = defaultSimNodes, defaultSimSize
	set := cmd.Flags()
	set.Var(&f.endpoint, "endpoint", "what each host has: the generated core, or a fast model, as any transport but uet implies")
	set.Var(&f.transport, "transport", "the `NAME` of what carries the flows: "+strings.Join(f.transport.words, ", "))
	set.StringVar(&f.variant, "variant", "", "use the model's public set of parameters of this `NAME` (default: its first)")
	set.BoolVar(&f.parameters, "parameters", false, "list the model's parameters and variants, and run nothing")
	f.scenarioFlags.register(cmd)
	set.StringVar(&f.report, "report", "", "draw the run in the HTML `FILE`")
	set.BoolVar(&f.counters, "counters", false, "also print the cards' counters; a model's are always printed")
	set.Var(&f.overflow, "overflow", "what a switch does with a packet for a full queue")
	f.cardFlags.register(cmd)
}

// setup settles the endpoint, refuses the flags that do not apply to it, and reads those that apply to both.
func (f *simFlags) setup(cmd *cobra.Command) (s scenario.Setup, set map[string]string, err error) {
	given := cmd.Flags().Changed
	if !given("endpoint") && f.transport.value != "uet" {
		f.endpoint.value = "model"
	}
	rtl, forRTL, forModel := f.endpoint.value == "rtl", firstGiven(cmd, rtlFlags...), firstGiven(cmd, modelFlags...)
	switch forUET := firstGiven(cmd, uetFlags...); {
	case rtl && f.transport.value != "uet":
		err = fmt.Errorf("the generated core carries only uet; %s needs --endpoint model", f.transport.value)
	case rtl && forModel != "":
		err = fmt.Errorf("--%s needs --endpoint model", forModel)
	case rtl && given("set") && !given("background"):
		err = errors.New("--set is for models: it needs --endpoint model, or --background")
	case !rtl && forRTL != "":
		err = fmt.Errorf("--%s is for RTL cards, and does not apply to a model", forRTL)
	case forUET != "" && f.transport.value != "uet" && f.backgroundTransport.value != "uet":
		err = fmt.Errorf("--%s is for uet; --parameters lists what --set can change of %s", forUET, f.transport.value)
	case firstGiven(cmd, "traffic", "pattern", "collective") == "" && !f.parameters:
		err = errors.New("there are no flows: give --traffic FILE, --pattern incast, permutation, alltoall or random, or --collective")
	case given("flows") && f.pattern.value != scenario.Random:
		err = errors.New("--flows is for --pattern random")
	case f.parameters && given("report"):
		err = errors.New("--parameters runs nothing, so --report would have nothing to draw")
	}
	if err = cmp.Or(err, f.cardFlags.check(given)); err == nil {
		s, set, err = f.read(cmd)
	}
	s.Loss = f.faults.Loss
	return s, set, err
}

// rtlConfigs returns what package sim takes, and refuses all that it can before a build.
func (f *simFlags) rtlConfigs(cmd *cobra.Command, setup scenario.Setup, set map[string]string) (cfg sim.Config, s sim.Scenario, waves []string, err error) {
	s = sim.Scenario{RateGbps: f.rate, Deadline: setup.Deadline, Trace: cmd.Flags().Changed("report"), Counters: f.counters}
	s.Topology, s.Changes, s.Reroute = setup.Topology, setup.Changes, setup.Reroute
	s.Background, s.Set = setup.Background, set
	if cfg, err = f.config(cmd); err == nil {
		s.Traffic, err = setup.Matrix(cfg.Seed)
	}
	if err == nil {
		cfg.Congestion.NoTrim = f.overflow.value == "drop"
		waves, err = cfg.ValidateScenario(s)
	}
	return cfg, s, waves, cmp.Or(err, checkPaths(cmd, slices.Concat(scenarioInputs, []string{"config"}), "report", waves))
}

// modelConfig returns what package model takes, and settles the variant's name. --set holds over the variant.
func (f *simFlags) modelConfig(cmd *cobra.Command, setup scenario.Setup, set map[string]string) (model.Config, error) {
	given := cmd.Flags().Changed
	transport, err := scenario.FindTransport(f.transport.value)
	if err != nil {
		return model.Config{}, err
	}
	variant := transport.Variants[0]
	if given("variant") {
		if variant, err = scenario.FindVariant(transport, f.variant); err != nil {
			return model.Config{}, err
		}
	}
	f.variant = variant.Name
	all := maps.Clone(variant.Set)
	maps.Copy(all, set)
	for _, name := range slices.DeleteFunc(slices.Clone(uetFlags), func(name string) bool { return !given(name) }) {
		if _, twice := set["uet."+name]; twice {
			return model.Config{}, fmt.Errorf("--%s and --set both give uet.%s: choose one", name, name)
		}
		all["uet."+name] = cmd.Flags().Lookup(name).Value.String()
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] != variant.Set[name] {
			f.changes = append(f.changes, name+"="+all[name])
		}
	}
	if !given("seed") {
		f.seed = uint64(rand.Uint32()) // short to type, and exact in any reader of JSON
	}
	cfg, err := setup.Config(transport.Name, all, f.seed)
	cfg.Trace = given("report")
	return cfg, cmp.Or(err, checkPaths(cmd, scenarioInputs, "report", nil))
}
