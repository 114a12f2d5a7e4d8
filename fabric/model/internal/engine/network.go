// Package engine is the network under every fabric model: ports with lanes, switches, hosts and a clock.
// A model adds its lanes, may replace forwarding, and carries messages as a [Transport].
//
// The same seed gives the same run. Nothing here is safe for concurrent use.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/internal/wiring"
)

// The limits of a network, beside those of its topology.
const (
	MaxPlanes = 16
	maxPorts  = 1 << 21
)

// A Setup is what every fabric in a comparison has alike.
type Setup struct {
	Topology fabric.Topology
	Changes  []fabric.LinkChange
	Reroute  time.Duration // after which ECMP avoids a dead link; 0 is never
	Endpoint Endpoint

	Loss      float64 // the chance that a packet is lost on its last hop
	BitErrors float64 // the chance for each bit, on every link
	Seed      uint64
}

// A Network is one or more planes. Each is the whole topology, at its share of the links' rates, and each host has a port in each.
type Network struct {
	Clock
	Setup
	Random    *rand.Rand
	Forwarder Forwarder // ECMP, until a model sets another
	Arbiter   Arbiter   // nil to share links by the lanes' weights

	Planes   int
	Hosts    []*Node
	Switches []*Node // plane by plane, and in each from the leaves up
	Ports    []Port  // the two ends of each cable, the lower one first; plane by plane

	Counts   Counts
	counters map[string]*uint64

	plan      *wiring.Plan
	cuts      *wiring.Cuts
	lanes     []Lane
	order     []LaneID // urgent lanes first
	spare     *Packet
	packets   int // made so far
	watchers  []func(lower *Port)
	faulty    bool                  // something may befall a packet as it arrives
	logIntact float64               // of the chance that a bit is right
	stations  []func(*Packet, Time) // by host; see [Network.Detach]

	progress
}

// A Node is a host or a switch. A host's Tier is -1, and its Index its number.
type Node struct {
	wiring.Switch
	net       *Network
	latency   Time
	salt      uint64
	posts     posts
	Downlinks []*Port // in the order of the hosts
	Uplinks   []*Port // a host has one for each plane
	Plane     int     // of a switch
	ID        int     // its index in [Network.Switches] or [Network.Hosts]
}

// Counts are those of a whole network that no port keeps. Transports add to the first three.
type Counts struct {
	Packets, Retransmits uint64 // data packets, sent for the first time and again
	Timeouts             uint64
	Damaged              uint64 // by Loss and BitErrors
	Unroutable           uint64
}

var errMisdelivered = errors.New("the model delivered a packet to the wrong host")

// New returns a network without lanes.
func New(s Setup, planes int) (*Network, error) {
	if err := s.check(planes); err != nil {
		return nil, err
	}
	var tiers []wiring.Tier
	for _, t := range s.Topology.Tiers {
		tiers = append(tiers, wiring.Tier{RadixDown: t.RadixDown, RadixUp: t.RadixUp, Bundle: t.Bundle})
	}
	n := &Network{
		Setup: s, Planes: planes, Random: rand.New(rand.NewPCG(s.Seed, 0x6d6f64656c)), counters: map[string]*uint64{},
		plan:   wiring.New(s.Topology.Nodes, s.Topology.PodSize, tiers),
		faulty: s.Loss > 0 || s.BitErrors > 0 || len(s.Changes) > 0, logIntact: math.Log1p(-s.BitErrors),
	}
	if ports := 2 * planes * len(n.plan.Cables); ports > maxPorts {
		return nil, fmt.Errorf("%d planes of this topology have %d ports; the most is %d", planes, ports, maxPorts)
	}
	n.wire()
	if err := n.schedule(); err != nil {
		return nil, err
	}
	n.cuts = n.plan.Cuts(func(cable int) (gbps float64) {
		for ; 2*cable < len(n.Ports); cable += len(n.plan.Cables) {
			gbps += n.Ports[2*cable].gbps * n.Ports[2*cable].Speed()
		}
		return gbps
	})
	n.Forwarder = n.NewECMP(fabric.TimeOf(s.Reroute))
	return n, nil
}

func (s Setup) check(planes int) error {
	const mostBitErrors = 1e-3
	switch {
	case planes < 1 || planes > MaxPlanes:
		return fmt.Errorf("a fabric has from 1 to %d planes, not %d", MaxPlanes, planes)
	case !(s.BitErrors >= 0 && s.BitErrors <= mostBitErrors):
		return fmt.Errorf("the bit error rate is %v; it must be from 0 to %v", s.BitErrors, mostBitErrors)
	case len(s.Changes) > maxChanges:
		return fmt.Errorf("the schedule has %d link changes; the most is %d", len(s.Changes), maxChanges)
	case s.Reroute < 0 || s.Reroute > maxReroute:
		return fmt.Errorf("the reroute delay is %v; it must be from 0 to %v", s.Reroute, maxReroute)
	}
	return cmp.Or(s.Topology.Validate(), fabric.Faults{Loss: s.Loss}.Validate())
}

func (n *Network) wire() {
	hosts := Table[Node](n.Topology.Nodes)
	for i := range hosts {
		hosts[i] = Node{Switch: wiring.Switch{End: wiring.End{Tier: -1, Index: i}, First: i, Span: 1}, net: n, ID: i}
		n.Hosts = append(n.Hosts, &hosts[i])
	}
	n.Ports = Table[Port](2 * n.Planes * len(n.plan.Cables))[:0]
	for plane := range n.Planes {
		tiers := [][]*Node{n.Hosts}
		for i, places := range n.plan.Switches {
			first := len(n.Switches)
			for _, place := range places {
				n.Switches = append(n.Switches, &Node{
					Switch: place, net: n, latency: fabric.TimeOf(n.Topology.Tiers[i].SwitchLatency),
					salt: n.Random.Uint64(), Plane: plane, ID: len(n.Switches),
				})
			}
			tiers = append(tiers, n.Switches[first:])
		}
		for _, c := range n.plan.Cables {
			lower, upper := tiers[c.Lower.Tier+1][c.Lower.Index], tiers[c.Upper.Tier+1][c.Upper.Index]
			up, down := n.addPort(lower, upper), n.addPort(upper, lower)
			up.Peer, down.Peer = down, up
			lower.Uplinks, upper.Downlinks = append(lower.Uplinks, up), append(upper.Downlinks, down)
		}
	}
}

// addPort relies on a switch getting all its downlinks before its uplinks.
func (n *Network) addPort(at, far *Node) *Port {
	tier := n.Topology.Tiers[max(at.Tier, far.Tier)]
	n.Ports = append(n.Ports, Port{
		net: n, Node: at, far: far, farLatency: far.latency, ID: len(n.Ports), Number: len(at.Downlinks) + len(at.Uplinks), atHost: at.Tier < 0, toHost: far.Tier < 0,
		gbps: float64(tier.Gbps) / float64(n.Planes), latency: fabric.TimeOf(tier.Latency),
	})
	o := &n.Ports[len(n.Ports)-1]
	o.lanes = o.inline[:0]
	o.setSpeed(1)
	return o
}

// Name returns such as "leaf0>spine1", or with several planes "plane2:leaf0>spine1".
func (o *Port) Name() string {
	plan := o.net.plan
	cable := o.ID / 2
	name := plan.PortName(plan.Cables[cable%len(plan.Cables)], o.ID%2 == 0)
	if o.net.Planes > 1 {
		return fmt.Sprintf("plane%d:%s", cable/len(plan.Cables), name)
	}
	return name
}

// Counter returns a count of a model's own, such as "pauses", which the results show by that name.
func (n *Network) Counter(name string) *uint64 {
	if n.counters[name] == nil {
		n.counters[name] = new(uint64)
	}
	return n.counters[name]
}

// Counters returns the values of all named counts.
func (n *Network) Counters() map[string]uint64 {
	values := map[string]uint64{}
	for name, count := range n.counters {
		values[name] = *count
	}
	return values
}

// Totals returns the sums over all ports, and the deepest queue of a switch.
func (n *Network) Totals() (sum fabric.PortCounts) {
	for i := range n.Ports {
		o := &n.Ports[i]
		c := o.Counts
		sum.Frames, sum.Bytes = sum.Frames+c.Packets, sum.Bytes+c.Bytes
		sum.Trims, sum.Drops = sum.Trims+uint64(c.Trims), sum.Drops+uint64(c.Drops)
		sum.Marks, sum.Lost = sum.Marks+uint64(c.Marks), sum.Lost+uint64(c.Lost)
		if !o.atHost {
			sum.MaxQueue = max(sum.MaxQueue, int(c.MaxQueue))
		}
	}
	return sum
}

// Cuts returns the ways into and out of each host, leaf and pod, over all planes, at the speeds of time 0.
func (n *Network) Cuts() *wiring.Cuts { return n.cuts }

// HostGbps returns a host's rate over all planes.
func (n *Network) HostGbps() float64 { return n.Topology.HostGbps() }

// RoundTrip returns how long a packet and its answer take on the longest path of the idle network, without the Endpoint's delays.
func (n *Network) RoundTrip(dataBytes, ackBytes int) Time {
	return fabric.TimeOf(n.Topology.RoundTrip(dataBytes*n.Planes, ackBytes*n.Planes))
}

// DefaultQueues returns the sizes that a fabric.Clos would give each port of one plane.
func (n *Network) DefaultQueues() wiring.Queues {
	return wiring.DefaultQueues(n.HostGbps()/float64(n.Planes), n.RoundTrip(wiring.QueueUnit, wiring.AckUnit).Duration())
}
