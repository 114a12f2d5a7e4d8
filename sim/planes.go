package sim

import (
	"context"
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// Planes are ranks that each have an open card on every one of several switches. Nothing joins the switches.
type Planes struct {
	Nodes    [][]*Node        // by plane, and then by rank
	Switches []*fabric.Switch // by plane
	Sim      *cosim.Sim       // time, cycles and host tasks; leave its tap to [Config.Tap]

	rack *rack
}

// ValidatePlanes refuses what [NewPlanes] would, without building the core. It returns the files of Wave.
func (c Config) ValidatePlanes(ranks, planes int) (waves []string, err error) {
	switch {
	case planes < 1 || planes > stripe.MaxPlanes:
		return nil, fmt.Errorf("there may be from 1 to %d planes, not %d", stripe.MaxPlanes, planes)
	case ranks < 1 || ranks > MaxNodes/planes:
		return nil, fmt.Errorf("there may be from 1 to %d ranks, not %d: all planes together have at most %d cards", MaxNodes/planes, ranks, MaxNodes)
	}
	return c.hostWaves(firstHosts(ranks * planes)), c.Validate()
}

// NewPlanes is [NewCluster] for each of so many planes, in one simulation. The card of rank r on
// plane p is host p*ranks + r. The caller must Close the result.
func NewPlanes(ctx context.Context, ranks, planes int, cfg Config) (*Planes, error) {
	waves, err := cfg.ValidatePlanes(ranks, planes)
	if err != nil {
		return nil, err
	}
	hosts, p := firstHosts(ranks*planes), new(Planes)
	p.rack, err = newRack(ctx, hosts, cfg.onSwitch(), waves, func(r *rack) error { return p.cable(r, ranks) })
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Planes) cable(r *rack, ranks int) error {
	p.Sim, r.together = r.sim, true
	for first := 0; first < len(r.nodes); first += ranks {
		nodes := r.nodes[first : first+ranks]
		sw, err := r.addSwitch(nodes)
		if err != nil {
			return err
		}
		p.Nodes, p.Switches = append(p.Nodes, nodes), append(p.Switches, sw)
	}
	for rank := range ranks {
		var cards []*cosim.Card
		for _, nodes := range p.Nodes {
			cards = append(cards, nodes[rank].Bus)
		}
		cosim.ShareWait(cards...)
	}
	return nil
}

// Connect is [Cluster.Connect] on every plane. It returns what each rank passes to [stripe.New].
func (p *Planes) Connect(cfg uet.EndpointConfig, options ...uet.Option) ([][]stripe.Plane, error) {
	ranks := make([][]stripe.Plane, len(p.Nodes[0]))
	for _, nodes := range p.Nodes {
		members, err := (&Cluster{Nodes: nodes}).Connect(cfg, options...)
		if err != nil {
			for _, planes := range ranks {
				for _, plane := range planes {
					err = errors.Join(err, plane.Endpoint.Close())
				}
			}
			return nil, err
		}
		for rank, m := range members {
			ranks[rank] = append(ranks[rank], stripe.Plane{Endpoint: m.Endpoint, Peers: m.Peers})
		}
	}
	return ranks, nil
}

// Groups connects all ranks with the default endpoints, and returns the group of each.
// They need not be closed before the planes are.
func (p *Planes) Groups(cfg stripe.Config) ([]*stripe.Group, error) {
	ranks, err := p.Connect(uet.EndpointConfig{})
	groups := make([]*stripe.Group, len(ranks))
	for rank := 0; err == nil && rank < len(ranks); rank++ {
		groups[rank], err = stripe.New(rank, ranks[rank], cfg)
	}
	if err != nil {
		return nil, err
	}
	return groups, nil
}

// Run runs f for each rank, as a host task of [cosim.Sim.Run], and returns the first error.
// After an error the cards of the ranks that were waiting are lost.
func (p *Planes) Run(f func(rank int) error) error {
	tasks := make([]func() error, len(p.Nodes[0]))
	for rank := range tasks {
		tasks[rank] = func() error {
			if err := f(rank); err != nil {
				return fmt.Errorf("rank %d: %w", rank, err)
			}
			return nil
		}
	}
	return p.Sim.Run(tasks...)
}

// Close is as [Pair.Close].
func (p *Planes) Close() error { return p.rack.abandon() }
