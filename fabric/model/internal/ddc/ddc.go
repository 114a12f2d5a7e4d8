// Package ddc models a distributed disaggregated chassis: a scheduled fabric of cells, whose hosts run RoCE without DCQCN.
//
// The engine carries packets between a host and its leaf. Between leaves there are only cells, which are kept here.
package ddc

import (
	"fmt"
	"math"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/pfc"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
	"github.com/uetnic/uetnic/fabric/model/internal/weights"
	"github.com/uetnic/uetnic/internal/units"
)

// Spec is the model.
var Spec = engine.Spec{
	Name: "ddc", Title: "DDC", New: build,
	Variants: []engine.Variant{
		{Name: "default"},
		{Name: "long-timeout", Set: map[string]string{"timeout": "4s"}},
		{Name: "ack4", Set: map[string]string{"ack_every": "4"}},
	},
}

// The classes, most urgent first.
const (
	acks = iota
	data
	classes
)

const (
	preambleAndGap = 20       // of a packet's bytes on an Ethernet link; cells do not carry them
	maxWindow      = 64 << 20 // bounds the cells in flight toward a port
)

type config struct {
	cell, header, control int // bytes
	grant, window         int
	uplinkCells           int
	speedup               float64
	elementQueue          float64 // in round trips of the link that feeds it

	reassembly, retry, failover engine.Time
}

// A chassis is all the leaves and fabric elements.
type chassis struct {
	config
	net        *engine.Network
	lanes      [classes]engine.LaneID
	leaves     []leaf
	schedulers []scheduler // by host
	links      []link      // by port
	routes     *weights.Table[route]
	logIntact  float64 // of the chance that a byte is right

	batches      [openBatches]*batch // by tick
	spareBatches []*batch
	spareFrames  []*frame

	cells, requests, grants, stops, timeouts *uint64
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	cfg, err := readConfig(n, set)
	if err != nil {
		return nil, err
	}
	queues := pfc.ReadPorts(set)
	queues.Buffer = set.Size("buffer", 1<<30, 64<<10, pfc.MaxBuffer, param.Assumed, "for a leaf's virtual output queues")
	queues.MostXOFF = set.Size("xoff", 16<<20, 4<<10, pfc.MaxBuffer, param.Assumed, "of those from one host, at which it is paused")
	queues.Alpha = set.Float("alpha", 1, 0.001, 64, param.Assumed, "or sooner, when it holds this fraction of the free buffer")
	flow, err := pfc.New(n, queues)
	if err != nil {
		return nil, err
	}
	c := &chassis{
		config: cfg, net: n, logIntact: 8 * math.Log1p(-n.BitErrors),
		cells: n.Counter("cells"), requests: n.Counter("requests"), grants: n.Counter("grants"),
		stops: n.Counter("link_stops"), timeouts: n.Counter("reassembly_timeouts"),
	}
	c.lanes[acks] = n.AddLane(engine.Lane{Name: "roce control", Urgent: true})
	c.lanes[data] = n.AddLane(engine.Lane{Name: "roce", Flow: flow})
	c.assemble()
	n.Forwarder = c
	o := rc.Read(set, cfg.failover)
	o.Overhead, o.FirstExtra, o.AckBytes, o.Acks, o.Data = roce.Overhead, roce.RETH, roce.AckBytes, c.lanes[acks], c.lanes[data]
	return rc.New(n, o), nil
}

func readConfig(n *engine.Network, set param.Scope) (config, error) {
	const us, second = engine.Microsecond, 1000 * engine.Millisecond
	// A grant's way to the ingress and a packet's way back, with that packet's time at the egress port.
	host := n.Topology.Tiers[0]
	loop := n.RoundTrip(engine.MTU+roce.Overhead, 0) - 4*engine.Time(host.Latency.Nanoseconds())*engine.Nanosecond
	window := max(256<<10, int(1.2*n.HostGbps()*float64(loop)/8000))
	if window > maxWindow {
		return config{}, fmt.Errorf("ddc cannot model this topology: with %v from a grant to its data, each port needs %v in flight, and the most is %v; shorten the links between switches",
			loop.Duration(), units.Size(window), units.Size(maxWindow))
	}
	patience := max(50*us, 4*loop)
	return config{
		cell:    set.Size("cell", 256, 64, 8<<10, param.Assumed, "the most payload in a cell"),
		header:  set.Size("cell_header", 16, 0, 256, param.Assumed, "added to each"),
		control: set.Size("control_cell", 16, 1, 256, param.Assumed, "a request, a grant or a link's stop"),
		grant:   set.Size("grant", 4<<10, 256, 1<<20, param.Assumed, "the most that one grant gives"),
		speedup: set.Float("speedup", 1.02, 0.1, 10, param.Assumed, "the rate of grants over that of their port"),
		window: set.Size("window", window, 4<<10, maxWindow, param.Assumed,
			"granted and unsent, at which a port's grants stop: 256K, or 1.2 times what a grant's round trip holds"),
		uplinkCells:  set.Int("uplink_queue", 16, 2, 1024, param.Assumed, "the cells that a leaf queues at one uplink"),
		elementQueue: set.Float("element_queue", 2, 0.5, 1000, param.Assumed, "at which an element stops a link that feeds it, in round trips of that link"),
		reassembly:   set.Time("reassembly", patience, us, second, param.Assumed, "for which a packet waits for a missing cell: 50us, or 4 round trips of a grant"),
		retry:        set.Time("request_retry", patience, us, second, param.Assumed, "without a grant, until a queue asks again"),
		failover:     set.Time("failover", 10*us, 0, second, param.Assumed, "until the spray and the grants follow a link's change"),
	}, nil
}

func (c *chassis) assemble() {
	n := c.net
	c.routes = weights.New(n, c.failover, c.newRoute)
	c.links = make([]link, len(n.Ports))
	for i := range c.links {
		c.links[i].join(c, &n.Ports[i])
	}
	c.leaves = make([]leaf, c.routes.Leaf(len(n.Hosts)))
	for i := range c.leaves {
		l := &c.leaves[i]
		*l = leaf{chassis: c, node: n.Switches[i], voqs: map[int]*voq{}}
		l.sprayer = n.NewTimer(l.spray)
		l.measure()
	}
	c.schedulers = make([]scheduler, len(n.Hosts))
	for host := range c.schedulers {
		s := &c.schedulers[host]
		*s = scheduler{leaf: &c.leaves[c.routes.Leaf(host)], port: n.Hosts[host].Uplinks[0].Peer}
		s.timer = n.NewTimer(s.run)
	}
	n.OnChange(func(lower *engine.Port) {
		if lower.Node.Tier == 0 {
			n.After(c.failover, c.leaves[lower.Node.ID].measure)
		}
	})
}

// take returns a spare value, or a new one.
func take[T any](spare *[]*T) *T {
	if len(*spare) == 0 {
		slab := make([]T, 256)
		for i := range slab {
			*spare = append(*spare, &slab[i])
		}
	}
	last := len(*spare) - 1
	v := (*spare)[last]
	*spare = (*spare)[:last]
	return v
}
