package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/printable"
	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	defaultJobServers = 4
	defaultJobSize    = 16 * units.MiB
	maxJobHosts       = 1 << 16
)

var (
	scenarioInputs = []string{"topo", "traffic", "background"}
	jobFlags       = []string{"servers", "gpus", "rails", "iters", "compute"}
)

// scenarioFlags are those that sim run and sim compare share: the fabric, what befalls it, and the workload.
// nodes and size hold the command's defaults before register.
type scenarioFlags struct {
	topo, traffic, background string
	shape                     scenario.Shape

	pattern, collective, backgroundTransport choice
	nodes, flows                             int
	size                                     units.Size
	load                                     float64
	job                                      model.Job

	links, set        []string
	reroute, deadline units.Duration
	ber               float64
}

func (f *scenarioFlags) register(cmd *cobra.Command) {
	f.pattern.words = []string{scenario.Incast, scenario.Permutation, scenario.AllToAll, scenario.Random}
	f.collective.words, f.backgroundTransport.words = []string{"allreduce", "ring", "tree", "switch", "alltoall"}, scenario.TransportNames()
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.topo, "topo", "", "read the fabric from this .topo `FILE` (default: a fat tree that holds the workload)")
	set.IntVar(&f.shape.Gbps, "gbps", fabric.DefaultGbps, "the rate of that fat tree's links")
	set.IntVar(&f.shape.Tiers, "tiers", 2, "its tiers of switches: 2 or 3")
	set.IntVar(&f.shape.Oversubscription, "oversubscription", 1, "its leaves' hosts for each uplink")

	set.StringVar(&f.traffic, "traffic", "", "read the flows from this .cm `FILE`")
	set.Var(&f.pattern, "pattern", "use the flows of this `NAME` in place of a file's: "+strings.Join(f.pattern.words, ", "))
	set.IntVar(&f.nodes, "nodes", f.nodes, fmt.Sprintf("hosts that take part (default: %d, or all those of --topo)", f.nodes))
	set.Var(&f.size, "size", fmt.Sprintf("bytes in each flow, or in each GPU's buffer (default: %v, or for a job %v)", f.size, units.Size(defaultJobSize)))
	set.Float64Var(&f.load, "load", 0.5, "the payload that each host offers in the random pattern, as a `fraction` of its link's rate")
	set.IntVar(&f.flows, "flows", 16, "random flows from each host, on average")

	set.Var(&f.collective, "collective", "run a job of this `NAME` in place of flows: an all-reduce by ring, tree or switch, allreduce to choose among those, or alltoall")
	set.IntVar(&f.job.Servers, "servers", 0, fmt.Sprintf("the job's servers (default: %d, or as many as --nodes or --topo holds)", defaultJobServers))
	set.IntVar(&f.job.GPUs, "gpus", 8, "GPUs in each server, each with a NIC")
	set.BoolVar(&f.job.Rails, "rails", false, "join NIC i of every server to one leaf")
	set.IntVar(&f.job.Iterations, "iters", 1, "the job's iterations")
	set.Var((*units.Duration)(&f.job.Compute), "compute", "compute for this long in each")

	set.StringVar(&f.background, "background", "", "also run the flows of this .cm `FILE`, between model hosts")
	set.Var(&f.backgroundTransport, "background-transport", "the `NAME` of what carries those: uet, roce and falcon can share a fabric (default: the workload's)")
	set.StringArrayVar(&f.links, "link", nil, "make this `CHANGE` to links, such as spine0=0.25 or leaf0-spine1=down@50us; may be repeated")
	reroute := "never"
	if f.reroute != 0 {
		reroute = f.reroute.String()
	}
	set.Var(&f.reroute, "reroute", "let ECMP learn of a dead link after this long (default: "+reroute+")")
	set.Var(&f.deadline, "deadline", "fail a run that is unfinished at this simulated time (default: none)")
	set.Float64Var(&f.ber, "ber", 0, "the `chance` that a bit is wrong, on every link of a model")
	set.StringArrayVar(&f.set, "set", nil, "give a model's parameter a value, as `NAME=VALUE`; may be repeated")
	for name, zero := range map[string]string{"nodes": "0", "size": "", "reroute": "", "deadline": "", "compute": ""} {
		set.Lookup(name).DefValue = zero // their texts have their defaults
	}
}

// firstGiven returns the first of these flags that is on the command line, or "".
func firstGiven(cmd *cobra.Command, names ...string) string {
	if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
		return names[i]
	}
	return ""
}

func (f *scenarioFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	shape, job := firstGiven(cmd, "gbps", "tiers", "oversubscription"), firstGiven(cmd, jobFlags...)
	switch flows := firstGiven(cmd, "traffic", "pattern"); {
	case given("traffic") && given("pattern"):
		return errors.New("--traffic and --pattern both give the flows: choose one")
	case flows != "" && given("collective"):
		return fmt.Errorf("--%s and --collective both give the workload: choose one; flows beside a job are --background", flows)
	case given("traffic") && (given("size") || given("nodes")):
		return errors.New("--size and --nodes are for a --pattern; a traffic file has its own")
	case given("topo") && shape != "":
		return fmt.Errorf("--%s is for the built-in topology; that of --topo has its own", shape)
	case job != "" && !given("collective"):
		return fmt.Errorf("--%s is for a job, which needs --collective", job)
	case given("load") && f.pattern.value != scenario.Random:
		return errors.New("--load is for --pattern random")
	case given("background-transport") && !given("background"):
		return errors.New("--background-transport needs flows to carry: give --background FILE")
	case given("deadline") && f.deadline == 0:
		return errors.New("--deadline is 0, which no run could meet; leave it out for none")
	case given("reroute") && f.reroute == 0:
		return errors.New("--reroute is 0; give at least 1ns, or leave it out")
	case f.job.Iterations < 1:
		return fmt.Errorf("--iters is %d; it must be at least 1", f.job.Iterations)
	case f.job.GPUs < 1 || f.job.GPUs > maxJobHosts:
		return fmt.Errorf("--gpus is %d; it must be from 1 to %d", f.job.GPUs, maxJobHosts)
	case given("servers") && (f.job.Servers < 1 || f.job.Servers > maxJobHosts):
		return fmt.Errorf("--servers is %d; it must be from 1 to %d", f.job.Servers, maxJobHosts)
	}
	return scenario.CheckLoad(f.load)
}

// read turns the flags into a setup, and the values of --set. Without a workload it takes a permutation.
func (f *scenarioFlags) read(cmd *cobra.Command) (s scenario.Setup, set map[string]string, err error) {
	given := cmd.Flags().Changed
	if err = f.check(cmd); err != nil {
		return s, nil, err
	}
	if set, err = scenario.ParseSettings(f.set); err != nil {
		return s, nil, fmt.Errorf("--set: %w", err)
	}
	s = scenario.Setup{Reroute: time.Duration(f.reroute), Deadline: time.Duration(f.deadline), BitErrors: f.ber}
	for _, text := range f.links {
		change, err := fabric.ParseLinkChange(text)
		if err != nil {
			return s, nil, err
		}
		s.Changes = append(s.Changes, change)
	}
	if given("topo") {
		if s.Topology, err = parseInput(cmd, "topo", fabric.ParseTopology); err != nil {
			return s, nil, err
		}
	}
	if s.Workload, err = f.workload(cmd, s.Topology.Nodes); err != nil {
		return s, nil, err
	}
	shape := f.shape
	if shape.Hosts = s.Nodes; given("background") {
		s.Background = &model.Background{Transport: f.backgroundTransport.value}
		if s.Background.Traffic, err = f.readFlows(cmd, "background", s.Topology.Nodes); err != nil {
			return s, nil, err
		}
		shape.Hosts = max(shape.Hosts, s.Background.Traffic.Nodes)
	}
	if !given("topo") {
		s.Topology, err = shape.Topology()
	}
	return s, set, err
}

// workload takes the hosts of --topo, or 0.
func (f *scenarioFlags) workload(cmd *cobra.Command, hosts int) (w scenario.Workload, err error) {
	given := cmd.Flags().Changed
	if w.Nodes = f.nodes; !given("nodes") && hosts > 0 {
		w.Nodes = hosts
	}
	switch {
	case given("traffic"):
		w.Traffic, err = f.readFlows(cmd, "traffic", hosts)
		w.Nodes = w.Traffic.Nodes
	case given("collective"):
		job := f.job
		if job.Collective, job.Bytes = f.collective.value, defaultJobSize; given("size") {
			job.Bytes = int64(f.size)
		}
		if given("nodes") || hosts > 0 {
			job.Servers = cmp.Or(job.Servers, max(1, w.Nodes/job.GPUs))
		}
		job.Servers = cmp.Or(job.Servers, defaultJobServers)
		if w.Job, w.Nodes = &job, job.Servers*job.GPUs; given("nodes") && w.Nodes != f.nodes {
			err = fmt.Errorf("--nodes is %d, but a job of %s with %s has %d", f.nodes, scenario.Plural(job.Servers, "server"), scenario.Plural(job.GPUs, "GPU"), w.Nodes)
		}
	default:
		if w.Pattern, w.Bytes = cmp.Or(f.pattern.value, scenario.Permutation), int64(f.size); w.Pattern == scenario.Random {
			w.Load, w.Flows = f.load, f.flows
		}
	}
	return w, err
}

func (f *scenarioFlags) readFlows(cmd *cobra.Command, flag string, hosts int) (traffic.Matrix, error) {
	m, err := parseInput(cmd, flag, traffic.Parse)
	if err == nil && hosts > 0 && m.Nodes != hosts {
		err = fmt.Errorf("%s has Nodes %d, but %s has Nodes %d", cmd.Flags().Lookup(flag).Value, m.Nodes, f.topo, hosts)
	}
	return m, err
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
func (f *scenarioFlags) title() string {
	title := cmp.Or(f.pattern.value, scenario.CollectiveName(f.collective.value), scenario.Permutation)
	if f.traffic != "" {
		title = filepath.Base(f.traffic)
	}
	if f.topo != "" {
		title += " on " + filepath.Base(f.topo)
	}
	return printable.Text([]byte(title))
}
