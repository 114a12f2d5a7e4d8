package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// A plan is all that can be worked out about a scenario without cards.
type plan struct {
	Scenario
	cfg    Config // with its defaults
	engine *traffic.Engine

	hosts []int         // those with flows, in order
	flows []plannedFlow // in the traffic's order
	slots []*slot       // in the order of their first flows
	pdcs  []*pdc        // likewise
	bytes int64         // of all payloads

	ideal  time.Duration
	period time.Duration // of what is recorded over time
}

type plannedFlow struct {
	*slot
	*pdc
	ideal time.Duration
}

// A way is two hosts, and a number that tells apart the slots or PDCs between them.
type way struct{ from, to, number int }

func newPlan(cfg Config, s Scenario) (*plan, error) {
	switch m := s.Traffic; {
	case len(m.Flows) > MaxFlows:
		return nil, fmt.Errorf("there are %d flows; the limit on RTL cards is %d", len(m.Flows), MaxFlows)
	case m.Nodes > s.Topology.Nodes:
		return nil, fmt.Errorf("the traffic is for %d nodes, but the topology has %d", m.Nodes, s.Topology.Nodes)
	case s.Deadline < 0:
		return nil, fmt.Errorf("the deadline, %v, is negative", s.Deadline)
	}
	engine, err := traffic.NewEngine(s.Traffic)
	if err != nil {
		return nil, err
	}
	p := &plan{Scenario: s, engine: engine}
	p.share()
	if len(p.hosts) > MaxNodes {
		return nil, fmt.Errorf("%d hosts have flows; the limit on RTL cards is %d", len(p.hosts), MaxNodes)
	}
	if err := cfg.validateClos(s.Fabric, len(p.hosts)); err != nil {
		return nil, err
	}
	p.cfg = cfg.on(s.Topology)
	if err := cmp.Or(p.cfg.checkRate(s.RateGbps), p.checkRoom()); err != nil {
		return nil, err
	}
	clos, err := fabric.New(0).NewClos(p.Topology, p.cfg.switches(p.Fabric))
	if err == nil {
		_, err = p.shareWith(clos)
	}
	if err != nil {
		return nil, err
	}
	return p, p.findIdeal(clos)
}

// share gives each flow a slot and a PDC. Flows that may overlap have their own of
// both, except that the messages of one connection share a PDC.
func (p *plan) share() {
	hosts, slots, pdcs := map[int]bool{}, map[way]*slot{}, map[way]*pdc{}
	for i, chain := range p.engine.Chains() {
		f := p.Traffic.Flows[i]
		hosts[f.From], hosts[f.To] = true, true
		w := way{f.From, f.To, chain}
		if slots[w] == nil {
			slots[w] = &slot{way: w, flow: -1}
			p.slots = append(p.slots, slots[w])
		}
		s := slots[w]
		s.size, p.bytes = max(s.size, int(f.Bytes)), p.bytes+f.Bytes
		if f.Connection != 0 {
			w.number = len(p.Traffic.Flows) + f.Connection
		}
		if pdcs[w] == nil {
			pdcs[w] = &pdc{ends: w}
			p.pdcs = append(p.pdcs, pdcs[w])
		}
		p.flows = append(p.flows, plannedFlow{slot: s, pdc: pdcs[w]})
	}
	p.hosts = slices.Sorted(maps.Keys(hosts))
}

// checkRoom refuses what would not fit in memory, or would make PDCs take turns.
func (p *plan) checkRoom() error {
	var memory int64
	for _, s := range p.slots {
		memory += 2 * int64(s.size)
	}
	if memory > MaxBufferBytes {
		return fmt.Errorf("the flows that may overlap need %.1f GiB of buffers; the limit is %d GiB", float64(memory)/(1<<30), MaxBufferBytes>>30)
	}
	pdcs, others := map[int]int{}, map[int]map[int]bool{}
	for _, h := range p.hosts {
		others[h] = map[int]bool{}
	}
	for _, c := range p.pdcs {
		from, to := c.ends.from, c.ends.to
		pdcs[from]++
		pdcs[to]++
		others[from][to], others[to][from] = true, true
	}
	core := p.cfg.Core
	for _, h := range p.hosts {
		if most := min(core.PDCs-1, core.Routes); pdcs[h] > most {
			return fmt.Errorf("host %d needs %d PDCs, one for each flow that may overlap another, but this core has PDCs and routes for %d", h, pdcs[h], most)
		}
		if most := min(core.Destinations, core.Keys); len(others[h]) > most {
			return fmt.Errorf("host %d has flows with %d others, but this core has destinations and keys for %d", h, len(others[h]), most)
		}
	}
	return nil
}

var errNoPath = errors.New("its links are down from the start, so its PDC could not open; take them down later, such as @1ns")

func (p *plan) findIdeal(clos *fabric.Clos) error {
	const points, finest = 500, 200 * time.Nanosecond
	floor := func(flows []traffic.Flow) time.Duration {
		demands := make([]fabric.Demand, len(flows))
		for i, f := range flows {
			demands[i] = fabric.Demand{From: f.From, To: f.To, WireBytes: p.cfg.wireBytes(f.Bytes)}
		}
		return clos.Floor(demands)
	}
	trip := p.cfg.roundTrip(p.Topology)
	for i := range p.flows {
		alone := floor(p.Traffic.Flows[i : i+1])
		if alone == fabric.Unreachable {
			return fmt.Errorf("%s: %w", p.Traffic.Name(i), errNoPath)
		}
		p.flows[i].ideal = alone + trip
	}
	p.ideal = p.engine.Ideal(trip, floor)
	p.period = max(p.ideal/points, finest).Round(finest)
	return nil
}
