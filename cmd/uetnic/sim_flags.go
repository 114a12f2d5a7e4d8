package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

const (
	defaultSimNodes = 8
	defaultSimSize  = 256 * units.KiB
)

// simFlags are the flags of sim run.
type simFlags struct {
	cardFlags

	endpoint, transport, pattern, overflow choice

	topo, traffic, report string
	nodes                 int
	size                  units.Size
	links                 []string
	reroute, deadline     units.Duration
	counters              bool
}

func (f *simFlags) register(cmd *cobra.Command) {
	f.endpoint, f.transport, f.overflow, f.size = oneOf("rtl"), oneOf("uet"), oneOf("trim", "drop"), defaultSimSize
	f.pattern = choice{words: []string{"incast", "permutation", "alltoall"}}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.topo, "topo", "", "read the fabric from this .topo `FILE` (default: leaves and spines with full bisection)")
	set.StringVar(&f.traffic, "traffic", "", "read the flows from this .cm `FILE`")
	set.Var(&f.pattern, "pattern", "use these flows in place of a file's")
	set.IntVar(&f.nodes, "nodes", 0, "hosts that take part in the pattern (default: 8, or all those of --topo)")
	set.Var(&f.size, "size", "bytes in each flow of the pattern")
	set.Var(&f.endpoint, "endpoint", "what each host has: the generated core")
	set.Var(&f.transport, "transport", "what carries the flows")
	set.Var(&f.overflow, "overflow", "what a switch does with a packet for a full queue")
	set.StringArrayVar(&f.links, "link", nil, "make this `CHANGE` to links, such as spine0=0.25 or leaf0-spine1=down@50us; may be repeated")
	set.Var(&f.reroute, "reroute", "let routing learn of a dead link after this long (default: never)")
	set.Var(&f.deadline, "deadline", "fail if flows are unfinished at this simulated time (default: none)")
	set.Lookup("reroute").DefValue, set.Lookup("deadline").DefValue = "", "" // the help would offer 0s, which is refused
	set.StringVar(&f.report, "report", "", "draw the run in the HTML `FILE`")
	set.BoolVar(&f.counters, "counters", false, "also print the cards' counters")
	f.cardFlags.register(cmd)
}

func (f *simFlags) check(given func(string) bool) error {
	switch {
	case given("traffic") && given("pattern"):
		return errors.New("--traffic and --pattern both give the flows: choose one")
	case !given("traffic") && !given("pattern"):
		return errors.New("there are no flows: give --traffic FILE, or --pattern incast, permutation or alltoall")
	case given("traffic") && (given("size") || given("nodes")):
		return errors.New("--size and --nodes are for a --pattern; a traffic file has its own")
	case given("deadline") && f.deadline == 0:
		return errors.New("--deadline is 0, which no run could meet; leave it out for none")
	case given("reroute") && f.reroute == 0:
		return errors.New("--reroute is 0; give at least 1ns, or leave it out for never")
	}
	return nil
}

// configs turns the flags into what package sim takes, and refuses all that it can before a build.
func (f *simFlags) configs(cmd *cobra.Command) (cfg sim.Config, s sim.Scenario, waves []string, err error) {
	if err = f.check(cmd.Flags().Changed); err == nil {
		cfg, err = f.config(cmd)
	}
	if err == nil {
		s, err = f.scenario(cmd, cfg.Seed)
	}
	if err == nil {
		cfg.Congestion.NoTrim = f.overflow.value == "drop"
		waves, err = cfg.ValidateScenario(s)
	}
	return cfg, s, waves, cmp.Or(err, checkPaths(cmd, []string{"config", "topo", "traffic"}, "report", waves))
}

func (f *simFlags) scenario(cmd *cobra.Command, seed uint64) (s sim.Scenario, err error) {
	given := cmd.Flags().Changed
	s = sim.Scenario{RateGbps: f.rate, Deadline: time.Duration(f.deadline), Trace: given("report"), Counters: f.counters}
	s.Reroute, s.Changes = time.Duration(f.reroute), make([]fabric.LinkChange, len(f.links))
	for i, text := range f.links {
		if s.Changes[i], err = fabric.ParseLinkChange(text); err != nil {
			return s, err
		}
	}
	nodes := defaultSimNodes
	if given("topo") {
		if s.Topology, err = parseInput(cmd, "topo", fabric.ParseTopology); err != nil {
			return s, err
		}
		nodes = s.Topology.Nodes
	}
	if given("nodes") {
		nodes = f.nodes
	}
	switch f.pattern.value {
	case "incast":
		s.Traffic, err = traffic.Incast(nodes, int64(f.size))
	case "permutation":
		s.Traffic, err = traffic.Permutation(nodes, int64(f.size), seed)
	case "alltoall":
		s.Traffic, err = traffic.AllToAll(nodes, int64(f.size))
	default:
		if s.Traffic, err = parseInput(cmd, "traffic", traffic.Parse); err == nil && given("topo") && s.Traffic.Nodes != nodes {
			err = fmt.Errorf("%s has Nodes %d, but %s has Nodes %d", f.traffic, s.Traffic.Nodes, f.topo, nodes)
		}
	}
	if !given("topo") {
		s.Topology = sim.LeafSpine(s.Traffic.Nodes)
	}
	return s, err
}

// parseInput parses the file that a flag names.
func parseInput[T any](cmd *cobra.Command, flag string, parse func(io.Reader) (T, error)) (v T, err error) {
	path := cmd.Flags().Lookup(flag).Value.String()
	if path == "" {
		return v, fmt.Errorf("--%s needs the name of a file", flag)
	}
	text, err := readInput(cmd.Context(), flag, path, traffic.MaxFileBytes)
	if err != nil {
		return v, err
	}
	if v, err = parse(bytes.NewReader(text)); err != nil {
		return v, fmt.Errorf("%s: %w", path, err)
	}
	return v, nil
}

// title names the scenario.
func (f *simFlags) title() string {
	title := cmp.Or(f.pattern.value, filepath.Base(f.traffic))
	if f.topo != "" {
		title += " on " + filepath.Base(f.topo)
	}
	return title
}
