package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// MaxNodes is the most cards in a cluster.
const MaxNodes = 254

// A Cluster is open cards on one switch, or in a Clos. A card that is idle is not clocked.
type Cluster struct {
	Nodes  []*Node
	Switch *fabric.Switch // its counts; each [Node] has the channels of its port
	Clos   *cosim.Clos    // in place of Switch, after [NewClosCluster]
	Sim    *cosim.Sim     // time, cycles and host tasks; leave its tap to [Config.Tap]

	rack *rack
}

// NewCluster is [NewPair] for n cards on a switch. Given the Wave run.vcd, it
// writes run.0.vcd, run.1.vcd and so on. The caller must Close the cluster.
func NewCluster(ctx context.Context, n int, cfg Config) (*Cluster, error) {
	if n < 1 || n > MaxNodes {
		return nil, fmt.Errorf("a cluster has from 1 to %d cards, not %d", MaxNodes, n)
	}
	hosts, c := firstHosts(n), new(Cluster)
	var err error
	if c.rack, err = newRack(ctx, hosts, cfg.onSwitch(), cfg.hostWaves(hosts), c.cable); err != nil {
		return nil, err
	}
	return c, nil
}

func firstHosts(n int) []int {
	hosts := make([]int, n)
	for i := range hosts {
		hosts[i] = i
	}
	return hosts
}

// onSwitch returns c with its defaults, for cards that have a switch between them.
func (c Config) onSwitch() Config {
	secondLink := fabric.DefaultLatency
	c.Timing.NetworkRoundTrip = cmp.Or(c.Timing.NetworkRoundTrip, driver.DefaultNetworkRoundTrip+2*(secondLink+c.Faults.Delay))
	return c.withDefaults()
}

func (c *Cluster) cable(r *rack) (err error) {
	c.Nodes, c.Sim = r.nodes, r.sim
	c.Switch, err = r.addSwitch(r.nodes)
	return err
}

// addSwitch puts the faults on the way out of the switch only, so that a frame meets them once.
func (r *rack) addSwitch(nodes []*Node) (*fabric.Switch, error) {
	sw, err := r.sim.AddSwitch(r.cfg.Switch)
	if err != nil {
		return nil, err
	}
	for _, n := range nodes {
		port, err := sw.Attach(n.Bus, n.MAC, r.cfg.link())
		if err != nil {
			return nil, err
		}
		n.Out, n.In = port.Up, port.Down
		if err := n.Out.SetFaults(fabric.Faults{}); err != nil {
			return nil, err
		}
	}
	return sw.Switch, nil
}

// A Member is an endpoint on one card of a cluster, and its peers on the others.
type Member struct {
	*uet.Endpoint
	Peers []*uet.Peer // by node; nil for its own

	cfg     uet.EndpointConfig
	options []uet.Option
}

// Connect opens an endpoint on each card, and connects each to all the others.
// Each gets cfg, with its node's number as its rank, and job 1 unless cfg names another.
func (c *Cluster) Connect(cfg uet.EndpointConfig, options ...uet.Option) ([]Member, error) {
	cfg.JobID = cmp.Or(cfg.JobID, job)
	members := make([]Member, len(c.Nodes))
	var err error
	for i := 0; err == nil && i < len(members); i++ {
		cfg.Rank = uint32(i)
		members[i] = Member{cfg: cfg, options: options}
		members[i].Endpoint, err = c.Nodes[i].OpenEndpoint(cfg)
	}
	for i := 0; err == nil && i < len(members); i++ {
		err = connect(members, i)
	}
	if err == nil {
		return members, nil
	}
	for _, m := range members {
		if m.Endpoint != nil {
			err = errors.Join(err, m.Close())
		}
	}
	return nil, err
}

func connect(members []Member, i int) (err error) {
	m := &members[i]
	m.Peers = make([]*uet.Peer, len(members))
	for j := 0; err == nil && j < len(members); j++ {
		if j != i {
			m.Peers[j], err = m.Connect(members[j].Address(), m.options...)
		}
	}
	return err
}

// Restart resets card i at once, whatever it has in flight, and opens it again at the same
// address. Its endpoints, peers and regions are gone, and Nodes[i].Card is a new card.
// The others go on and keep their peers; under TSS they are told its new epoch, and it takes their generation.
// No other host task may be inside a call to any card meanwhile, except to wait.
func (c *Cluster) Restart(i int) error { return c.rack.restart(i) }

// Rotate takes the cards' first domains to their next generation: all prepare, and then all switch.
// The previous generation stays open until the next Rotate. After an error it may be called again.
func (c *Cluster) Rotate() error { return c.rack.rotate() }

// Rejoin gives members[i] a new endpoint and peers, after a Restart or after its endpoint was
// closed. The others' peers lead to it again.
func (c *Cluster) Rejoin(members []Member, i int) error {
	if err := c.rack.checkNode(i); err != nil {
		return err
	}
	if len(members) != len(c.Nodes) {
		return fmt.Errorf("got %d members of a cluster of %d", len(members), len(c.Nodes))
	}
	m := &members[i]
	// A card deals its PIDs in turn, so the old one comes round if it is free.
	for range c.Nodes[i].Info().Endpoints {
		e, err := c.Nodes[i].OpenEndpoint(m.cfg)
		if err != nil {
			return err
		}
		if e.Address() == m.Address() {
			m.Endpoint = e
			return connect(members, i)
		}
		if err := e.Close(); err != nil {
			return err
		}
	}
	return fmt.Errorf("the others know the member as %v, where an endpoint is open: close that first", m.Address())
}

// Close is as [Pair.Close].
func (c *Cluster) Close() error { return c.rack.close() }
