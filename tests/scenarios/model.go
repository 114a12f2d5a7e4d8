package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// How far the model's slowest and mean flow may be from the RTL's.
const (
	modelWithin               = 0.05
	modelWithinOversubscribed = 0.10
)

const mostModelSeeds = 10_000

// modelLimit is wider where links between switches are offered more than they carry: because the fabric has half
// bisection, has lost capacity, or hashes whole flows onto one link. An incast overloads only a host's link, and does not count.
func modelLimit(c scenario, variant string) float64 {
	if c.Name == "perm32_2to1" || c.Link != "" || variants[variant].Spraying == uet.SinglePath {
		return modelWithinOversubscribed
	}
	return modelWithin
}

// flowTimes are the slowest and the mean flow of some runs, in microseconds.
type flowTimes struct{ slowest, mean []float64 }

func (s sample) flowTimes() (t flowTimes) {
	for _, o := range s {
		t.slowest, t.mean = append(t.slowest, micro(o.MaxFCT)), append(t.mean, micro(o.MeanFCT))
	}
	return t
}

// worstCollision returns the most flows that took one link, if each kept to a single path and all have one size.
func worstCollision(ports []fabric.PortTrace, flowBytes int64, packetBytes int) (flows uint64) {
	for _, p := range ports {
		flows = max(flows, p.Bytes*payloadBytes/uint64(flowBytes)/uint64(packetBytes))
	}
	return flows
}

// runModel runs the uet model with so many seeds, from 1 up, to be set beside some runs of the RTL.
//
// On single paths the slowest flow is as slow as the switches' hashes were unlucky, and the mean of three seeds is
// uncertain by 10%. So there each run of the RTL is matched by so many seeds that have the same worst collision.
func runModel(ctx context.Context, s sim.Scenario, c uet.Congestion, seeds int, rtl sample) (t flowTimes, err error) {
	const mostTries = 500 // for each seed
	matches := c.Spraying == uet.SinglePath
	cfg := model.Config{Transport: "uet", Topology: s.Topology, Changes: s.Changes, Traffic: s.Traffic, Trace: matches,
		Set: map[string]string{"uet.cc": c.Algorithm.String(), "uet.spray": c.Spraying.String()}}
	if c.NoTrim {
		cfg.Set["uet.overflow"] = "drop"
	}
	wanted, flowBytes := map[uint64]int{0: seeds}, s.Traffic.Flows[0].Bytes // by worst collision
	if matches {
		clear(wanted)
		for _, o := range rtl {
			wanted[worstCollision(o.Ports, flowBytes, o.PacketBytes)] += seeds
		}
	}
	for cfg.Seed = 1; len(wanted) > 0; cfg.Seed++ {
		if cfg.Seed > uint64(mostTries*seeds) {
			return t, fmt.Errorf("too few of the model's first %d seeds have a worst collision of %v flows", mostTries*seeds, slices.Sorted(maps.Keys(wanted)))
		}
		r, err := model.Run(ctx, cfg)
		if err != nil {
			return t, fmt.Errorf("the model with seed %d: %w", cfg.Seed, err)
		}
		var worst uint64
		if matches {
			worst = worstCollision(r.Trace.Ports, flowBytes, r.PacketBytes)
		}
		if wanted[worst] > 0 {
			t.slowest, t.mean = append(t.slowest, micro(r.MaxFCT)), append(t.mean, micro(r.MeanFCT))
		}
		if wanted[worst]--; wanted[worst] <= 0 {
			delete(wanted, worst)
		}
	}
	return t, nil
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// off returns by what fractions t's means exceed those of the RTL.
func (t flowTimes) off(rtl flowTimes) (slowest, average float64) {
	return mean(t.slowest)/mean(rtl.slowest) - 1, mean(t.mean)/mean(rtl.mean) - 1
}

func (t flowTimes) isWithin(limit float64, rtl flowTimes) bool {
	slowest, average := t.off(rtl)
	return max(math.Abs(slowest), math.Abs(average)) <= limit
}

// agreement runs the model, and holds it to each sample that has all its seeds.
func (p *page) agreement(ctx context.Context) {
	p.table(fmt.Sprintf("The model beside the RTL, with %d seeds", p.modelSeeds), "Scenario", "Variant", "Seeds", "Slowest flow, us", "The model's", "Off by",
		"Its least and most", "Mean flow, us", "The model's", "Off by", "At most", "Result")
	p.each("", variantOrder, func(c scenario, v string, s sample) {
		var got flowTimes
		loaded, err := c.load()
		if err == nil {
			got, err = runModel(ctx, loaded, variants[v], p.modelSeeds, s)
		}
		if err != nil {
			p.wrong = append(p.wrong, fmt.Sprintf("%s under %s: %v", c.Name, v, err))
			return
		}
		rtl, limit, verdict := s.flowTimes(), modelLimit(c, v), "too few seeds"
		slowest, average := got.off(rtl)
		if len(s) == len(c.seeds()) {
			verdict = p.judge(got.isWithin(limit, rtl), "in %s under %s the model's slowest flow is off by %+.1f%%, and its mean by %+.1f%%", c.Name, v, 100*slowest, 100*average)
		}
		p.row("`%s` | %s | %d | %.1f | %.1f | %+.1f%% | %.1f to %.1f | %.1f | %.1f | %+.1f%% | %v%% | %s", c.Name, v, len(s), mean(rtl.slowest), mean(got.slowest), 100*slowest,
			slices.Min(got.slowest), slices.Max(got.slowest), mean(rtl.mean), mean(got.mean), 100*average, 100*limit, verdict)
	})
}
