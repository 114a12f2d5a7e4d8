// Package rig runs flows on one model, for its tests.
package rig

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/workload"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// LeafSpine returns two tiers with links of 1 us.
func LeafSpine(leaves, hostsEach, spines, gbps int) fabric.Topology {
	return fabric.Topology{Nodes: leaves * hostsEach, PodSize: leaves * hostsEach, Tiers: []fabric.Tier{
		{Gbps: gbps, Latency: time.Microsecond, RadixDown: hostsEach, RadixUp: spines, Oversubscribed: hostsEach / spines},
		{Gbps: gbps, Latency: time.Microsecond, RadixDown: leaves},
	}}
}

// FatTree returns three tiers of switches with k ports, and so k^3/4 hosts, with links of 1 us.
func FatTree(k, gbps int) fabric.Topology {
	lower := fabric.Tier{Gbps: gbps, Latency: time.Microsecond, RadixDown: k / 2, RadixUp: k / 2}
	return fabric.Topology{Nodes: k * k * k / 4, PodSize: k * k / 4, Tiers: []fabric.Tier{lower, lower, {Gbps: gbps, Latency: time.Microsecond, RadixDown: k}}}
}

// Changes parses link changes.
func Changes(t testing.TB, texts ...string) (changes []fabric.LinkChange) {
	t.Helper()
	for _, text := range texts {
		c, err := fabric.ParseLinkChange(text)
		if err != nil {
			t.Fatal(err)
		}
		changes = append(changes, c)
	}
	return changes
}

// Settings gives full names to parameters that are written as "name=value", without their prefix.
func Settings(prefix string, texts ...string) map[string]string {
	given := map[string]string{}
	for _, text := range texts {
		name, value, _ := strings.Cut(text, "=")
		given[prefix+"."+name] = value
	}
	return given
}

// A Rig is a network with one transport.
type Rig struct {
	*engine.Network
	Transport engine.Transport
	Set       *param.Set
	t         testing.TB
}

// New builds a model with some parameters, by their full names. The setup gets the usual endpoint, and seed 1 unless it has another.
func New(t testing.TB, spec engine.Spec, s engine.Setup, given map[string]string) *Rig {
	t.Helper()
	r := &Rig{Set: param.New(given), t: t}
	s.Endpoint, s.Seed = engine.ReadEndpoint(r.Set.Scope("host")), cmp.Or(s.Seed, 1)
	t.Logf("seed %d", s.Seed)
	planes := 1
	if spec.Planes != nil {
		planes = spec.Planes(r.Set.Scope(spec.Name))
	}
	var err error
	if r.Network, err = engine.New(s, planes); err == nil {
		r.Transport, err = spec.New(r.Network, r.Set.Scope(spec.Name))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Try runs flows to their end, and returns their times. A rig serves one run.
func (r *Rig) Try(flows ...traffic.Flow) ([]workload.FlowTimes, error) {
	r.t.Helper()
	load, err := workload.NewFlows(r.Network, r.Transport, traffic.Matrix{Nodes: len(r.Hosts), Flows: flows})
	if err = cmp.Or(r.Set.Check(), err); err != nil {
		r.t.Fatal(err)
	}
	r.Start()
	load.Start(r.Finish)
	return load.Times, r.RunToEnd(r.t.Context(), engine.Never, nil)
}

// Flows is Try for a run that must end well. It returns each flow's completion time.
func (r *Rig) Flows(flows ...traffic.Flow) (fcts []engine.Time) {
	r.t.Helper()
	times, err := r.Try(flows...)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, f := range times {
		fcts = append(fcts, f.Finish-f.Start)
	}
	return fcts
}

// Gbps returns the rate of so many bytes in a time.
func Gbps(bytes int64, t engine.Time) float64 { return 8000 * float64(bytes) / float64(t) }
