// Package ib models InfiniBand: link credits, virtual lanes, a subnet manager, and reduction in switches.
package ib

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
)

// Bytes on the wire.
const (
	overhead  = 26 // LRH 8, BTH 12, ICRC 4, VCRC 2
	reth      = 16
	ackBytes  = 30
	smpBytes  = 256 + overhead + 8 // with the DETH
	maxPacket = engine.MTU + overhead + maxSharpHeader
)

// Spec is the model.
var Spec = engine.Spec{
	Name: "ib", Title: "InfiniBand", New: build,
	Variants: []engine.Variant{
		{Name: "adaptive"},
		{Name: "adaptive-coarse", Set: map[string]string{"adaptive_step": "32K"}},
		{Name: "adaptive-no-sharp", Set: map[string]string{"sharp": "off"}},
		{Name: "fat-tree", Set: map[string]string{"routing": fatTree}},
		{Name: "min-hop", Set: map[string]string{"routing": minHop, "sharp": "off"}},
	},
}

// A subnet is the whole fabric, and the transport of all its hosts.
type subnet struct {
	net      *engine.Network
	hosts    []device
	switches []device
	states   []portState // by [engine.Port.ID]

	vl15    engine.LaneID
	vls     []*virtualLane // by number, which is also the engine's
	byLevel func(from, to int) int
	step    int // in which an adaptive switch reads its queues
	traits  engine.Traits

	manager *manager
	sharp   *sharp // nil if it is off
	traps   *uint64
}

// A virtualLane carries data. It has its own credits, queues and connections.
type virtualLane struct {
	id      engine.LaneID
	outputs []output // by [engine.Port.ID]
	rc      *rc.Transport
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	if err := checkSize(n); err != nil {
		return nil, err
	}
	s := &subnet{net: n, traps: n.Counter("traps")}
	s.addDevices()
	s.manager = newManager(s, set)
	vls := set.Int("vls", 1, 1, maxVLs, param.Assumed, "virtual lanes for data; a service level takes the lane of its number modulo this")
	s.byLevel = readLevels(set)
	rules := readCredits(n, set)
	arbiter, err := readArbiter(set, vls, len(n.Ports))

	options := rc.Options{Overhead: overhead, FirstExtra: reth, AckBytes: ackBytes, Retry: s.readRetry(set), Explain: s.explain}
	if s.manager.routing == adaptive {
		options.Overhead, options.FirstExtra = overhead+reth, 0
		s.step = set.Size("adaptive_step", 1, 1, 1<<20, param.Assumed, "in which an adaptive switch reads its queues")
		options.Gap = set.Time("gap", options.Timeout, engine.Microsecond, maxTimeout, param.Assumed,
			"with adaptive routing, the age of a gap at which the receiver asks for a resend")
	}
	s.sharp = readSharp(s, set, options.Retry)
	if err != nil {
		return nil, err
	}

	for range vls {
		flow := newCredits(n, rules)
		flow.lane = n.AddLane(engine.Lane{Name: fmt.Sprint("VL", len(s.vls)), Flow: flow})
		options.Data, options.Acks = flow.lane, flow.lane
		s.vls = append(s.vls, &virtualLane{flow.lane, make([]output, len(n.Ports)), rc.New(n, options)})
	}
	s.vl15 = n.AddLane(engine.Lane{Name: "VL15", Urgent: true})
	s.traits = s.vls[0].rc.Traits()
	if n.Forwarder = s; vls > 1 {
		n.Arbiter = arbiter
	}
	n.OnChange(s.linkChanged)
	n.BeforeStart(s.manager.bringUp)
	return s, nil
}

// checkSize refuses a fabric that one subnet cannot be, or whose tables would not fit in memory.
func checkSize(n *engine.Network) error {
	const maxEntries = 1 << 27
	lids := lidCount(n)
	if lids > maxLID {
		return fmt.Errorf("an InfiniBand subnet has at most %d LIDs; this topology needs %d", maxLID, lids)
	}
	if entries := lids * len(n.Switches); entries > maxEntries {
		return fmt.Errorf("this topology's forwarding tables would have %d entries; the most is %d", entries, maxEntries)
	}
	for _, s := range n.Switches {
		if ports := portCount(s); ports > maxPorts {
			return fmt.Errorf("an InfiniBand switch has at most %d ports; %v has %d", maxPorts, s.End, ports)
		}
	}
	return nil
}

// lidCount allows one for each host and switch, and one for the subnet manager.
func lidCount(n *engine.Network) int { return len(n.Hosts) + len(n.Switches) + 1 }

// readLevels returns what gives each connection its service level.
func readLevels(set param.Scope) func(from, to int) int {
	const levels = 16
	switch set.Choice("sl", []string{"zero", "source", "destination"}, param.Assumed, "a connection's service level: 0, or that host's number modulo 16") {
	case "source":
		return func(from, _ int) int { return from % levels }
	case "destination":
		return func(_, to int) int { return to % levels }
	}
	return func(int, int) int { return 0 }
}

func (s *subnet) laneOf(level int) *virtualLane { return s.vls[level%len(s.vls)] }

// Connect implements engine.Transport.
func (s *subnet) Connect(from, to int) engine.Conn {
	return s.laneOf(s.byLevel(from, to)).rc.Connect(from, to)
}

// Traits implements engine.Transport.
func (s *subnet) Traits() engine.Traits { return s.traits }
