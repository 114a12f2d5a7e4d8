package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// A scenario is an entry of htsim.json, or one of the two that htsim has no figures for.
type scenario struct {
	Name    string                   `json:"name"`
	Topo    string                   `json:"topo"`
	Traffic string                   `json:"traffic"`
	Link    string                   `json:"link"`
	Steps   int                      `json:"serial_steps"`
	Ideal   time.Duration            `json:"ideal_ns"`       // htsim's
	Htsim   map[string]time.Duration `json:"last_finish_ns"` // by variant

	bytes int64 // of each flow, in place of the file's
	dir   string
}

const (
	onePacket = "one_packet" // measures what the hosts add to a flow
	deadLink  = "perm16_dead"
	deadAt    = 50 * time.Microsecond
)

var variants = map[string]uet.Congestion{
	"nscc":      {},
	"rccc":      {Algorithm: uet.RCCC},
	"both":      {Algorithm: uet.Both},
	"single":    {Spraying: uet.SinglePath},
	"nscc_drop": {NoTrim: true},
	"rccc_drop": {Algorithm: uet.RCCC, NoTrim: true},
}

var variantOrder = []string{"nscc", "rccc", "both", "single", "nscc_drop", "rccc_drop"}

func loadScenarios(dir string) (list []scenario, err error) {
	if list, err = parseFile(dir, "htsim.json", func(r io.Reader) (list []scenario, err error) {
		err = json.NewDecoder(r).Decode(&list)
		return list, err
	}); err != nil {
		return nil, err
	}
	list = slices.Insert(list, 0, scenario{Name: onePacket, Topo: "clos8.topo", Traffic: "one.cm", bytes: 4096})
	list = append(list, scenario{Name: deadLink, Topo: "clos16.topo", Traffic: "perm16.cm", bytes: 4_000_000, Link: fmt.Sprint("leaf0-spine1=down@", deadAt)})
	for i := range list {
		list[i].dir = dir
	}
	return list, nil
}

func parseFile[T any](dir, name string, parse func(io.Reader) (T, error)) (v T, err error) {
	f, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return v, err
	}
	defer func() { _ = f.Close() }()
	if v, err = parse(f); err != nil {
		return v, fmt.Errorf("%s: %w", f.Name(), err)
	}
	return v, nil
}

func (c scenario) load() (s sim.Scenario, err error) {
	if s.Topology, err = parseFile(c.dir, c.Topo, fabric.ParseTopology); err != nil {
		return s, err
	}
	if s.Traffic, err = parseFile(c.dir, c.Traffic, traffic.Parse); err != nil {
		return s, err
	}
	for i := 0; c.bytes != 0 && i < len(s.Traffic.Flows); i++ {
		s.Traffic.Flows[i].Bytes = c.bytes
	}
	if c.Link != "" {
		s.Changes = make([]fabric.LinkChange, 1)
		s.Changes[0], err = fabric.ParseLinkChange(c.Link)
	}
	return s, err
}

func (c scenario) has(variant string) bool {
	switch {
	case variant == "single":
		return c.Name == "perm32"
	case variants[variant].NoTrim:
		return c.Htsim != nil
	}
	return true
}

func (c scenario) seeds() []uint64 {
	if c.Name == onePacket {
		return []uint64{1}
	}
	return []uint64{1, 2, 3}
}

// A run is one simulation.
type run struct {
	scenario, variant string
	seed              uint64
}

func (r run) String() string { return fmt.Sprintf("%s.%s.%d", r.scenario, r.variant, r.seed) }

// latencyRun is the run that measures what the hosts add under a variant's algorithm.
func latencyRun(variant string) run { return run{onePacket, variants[variant].Algorithm.String(), 1} }

// selectRuns returns the runs that pass three filters, after the one-packet runs that they need.
func selectRuns(list []scenario, scenarios, variants, seeds string) ([]run, error) {
	var names []string
	for _, c := range list {
		names = append(names, c.Name)
	}
	wantScenario, err1 := filter("scenario", scenarios, names)
	wantVariant, err2 := filter("variant", variants, variantOrder)
	wantSeed, err3 := filter("seed", seeds, []string{"1", "2", "3"})
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	if variants == "" {
		wantVariant = slices.DeleteFunc(wantVariant, func(v string) bool { return v == "both" })
	}
	var runs []run
	for _, v := range wantVariant {
		for _, c := range list {
			for _, seed := range c.seeds() {
				if !c.has(v) || !slices.Contains(wantScenario, c.Name) || !slices.Contains(wantSeed, fmt.Sprint(seed)) {
					continue
				}
				for _, r := range []run{latencyRun(v), {c.Name, v, seed}} {
					if !slices.Contains(runs, r) {
						runs = append(runs, r)
					}
				}
			}
		}
	}
	if runs == nil {
		return nil, errors.New("no run passes these filters")
	}
	return runs, nil
}

// filter returns the names in a list, which must be among all; an empty list is all.
func filter(what, list string, all []string) ([]string, error) {
	if list == "" {
		return slices.Clone(all), nil
	}
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("there is no %s %q, only %s", what, name, strings.Join(all, ", "))
		}
	}
	return names, nil
}
