package sim

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// A Fabric is a Clos network and what happens to it. Its switches follow [Config.Congestion]: they
// drop instead of trimming under NoTrim, and mark nothing on the last hop under [uet.Both].
type Fabric struct {
	Topology fabric.Topology

	// These are as in [fabric.ClosConfig].
	Changes         []fabric.LinkChange
	Reroute, Sample time.Duration
}

// LeafSpine returns two tiers with full bisection, links of 100 Gb/s and 1 us, and room for at least so many hosts.
func LeafSpine(hosts int) fabric.Topology {
	perLeaf := 2
	for 2*perLeaf*perLeaf < min(hosts, math.MaxInt32) {
		perLeaf *= 2
	}
	leaves := max(2, (hosts-1)/perLeaf+1)
	return fabric.Topology{Nodes: leaves * perLeaf, PodSize: leaves * perLeaf, Tiers: []fabric.Tier{
		{Gbps: fabric.DefaultGbps, Latency: time.Microsecond, RadixDown: perLeaf, RadixUp: perLeaf},
		{Gbps: fabric.DefaultGbps, Latency: time.Microsecond, RadixDown: leaves},
	}}
}

// NewClosCluster is [NewCluster] on a fabric, with a card for each of the hosts listed and none for the others.
// The cards' rate and round trip are the topology's. The schedule of changes begins with [cosim.Clos.Start].
func NewClosCluster(ctx context.Context, f Fabric, hosts []int, cfg Config) (*Cluster, error) {
	return newClosCluster(ctx, f, hosts, cfg, func(*fabric.Clos) error { return nil })
}

// newClosCluster calls prepare before the fabric carries a frame.
func newClosCluster(ctx context.Context, f Fabric, hosts []int, cfg Config, prepare func(*fabric.Clos) error) (*Cluster, error) {
	if err := cfg.validateClos(f, len(hosts)); err != nil {
		return nil, err
	}
	c := new(Cluster)
	var err error
	c.rack, err = newRack(ctx, hosts, cfg.on(f.Topology), cfg.hostWaves(hosts), func(r *rack) error {
		if err := c.cableClos(r, f); err != nil {
			return err
		}
		return prepare(c.Clos.Clos)
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Cluster) cableClos(r *rack, f Fabric) error {
	clos, err := r.sim.AddClos(f.Topology, r.cfg.switches(f))
	if err != nil {
		return err
	}
	c.Nodes, c.Clos, c.Sim, r.together = r.nodes, clos, r.sim, true
	for _, n := range r.nodes {
		port, err := clos.Attach(n.Host, n.Bus, n.MAC)
		if err != nil {
			return err
		}
		n.Out, n.In = port.Up, port.Down
	}
	return nil
}

func (c Config) validateClos(f Fabric, cards int) error {
	if cards < 1 || cards > MaxNodes {
		return fmt.Errorf("a cluster has from 1 to %d cards, not %d", MaxNodes, cards)
	}
	if err := c.switches(f).Validate(f.Topology); err != nil {
		return err
	}
	c = c.on(f.Topology)
	if err := c.Validate(); err != nil {
		return err
	}
	const longest = 2 * (MaxDelay + 100*time.Microsecond)
	switch datapath := float64(c.Core.Width) / float64(cosim.CycleTime.Nanoseconds()); {
	case c.Timing.LinkGbps > datapath:
		return fmt.Errorf("the hosts' links run at %v Gb/s, but a core of width %d carries only %v: configure a wider core", c.Timing.LinkGbps, c.Core.Width, datapath)
	case c.Timing.NetworkRoundTrip > longest:
		return fmt.Errorf("the fabric's round trip is %v; the cards' timers allow at most %v", c.Timing.NetworkRoundTrip, longest)
	}
	return nil
}

// on returns c with its defaults, for cards on this topology.
func (c Config) on(t fabric.Topology) Config {
	c.Timing.LinkGbps = t.HostGbps()
	c.Timing.NetworkRoundTrip = cmp.Or(c.Timing.NetworkRoundTrip, c.roundTrip(t))
	return c.withDefaults()
}

// roundTrip is that of a full packet and its ACK, on the longest path.
func (c Config) roundTrip(t fabric.Topology) time.Duration {
	_, ack := c.overheads()
	return t.RoundTrip(int(c.wireBytes(c.mtu())), ack) + 2*c.Faults.Delay
}

func (c Config) switches(f Fabric) fabric.ClosConfig {
	return fabric.ClosConfig{
		NoTrim: c.Congestion.NoTrim, NoLastHopECN: c.Congestion.Algorithm == uet.Both,
		Classes: c.link().Classes, Faults: c.Faults, Changes: f.Changes, Reroute: f.Reroute, Sample: f.Sample,
	}
}
