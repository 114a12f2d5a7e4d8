package scenario

import (
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/sim"
)

// A Shape describes a built-in topology. Its links have a delay of 1 us.
type Shape struct {
	Hosts            int // at least
	Tiers, Gbps      int
	Oversubscription int // a leaf's hosts for each of its uplinks
}

// Topology returns the fat tree with the smallest switches, of a power of two of ports, that holds the hosts.
func (s Shape) Topology() (fabric.Topology, error) {
	const mostHosts, mostGbps = 1 << 16, 8000
	switch {
	case s.Hosts < 2 || s.Hosts > mostHosts:
		return fabric.Topology{}, fmt.Errorf("a topology has from 2 to %d nodes, not %d", mostHosts, s.Hosts)
	case s.Gbps < 1 || s.Gbps > mostGbps:
		return fabric.Topology{}, fmt.Errorf("links run at from 1 to %d Gb/s, not %d", mostGbps, s.Gbps)
	case s.Tiers != 2 && s.Tiers != 3:
		return fabric.Topology{}, fmt.Errorf("a topology has 2 or 3 tiers, not %d", s.Tiers)
	}
	t := sim.LeafSpine(s.Hosts)
	if s.Tiers == 3 {
		t = threeTiers(s.Hosts)
	}
	leaf := &t.Tiers[0]
	if s.Oversubscription < 1 || leaf.RadixDown%s.Oversubscription != 0 {
		return t, fmt.Errorf("the oversubscription is %d; it must divide the %d hosts of a leaf", s.Oversubscription, leaf.RadixDown)
	}
	leaf.RadixUp, leaf.Oversubscribed = leaf.RadixDown/s.Oversubscription, s.Oversubscription
	for i := range t.Tiers {
		t.Tiers[i].Gbps = s.Gbps
	}
	return t, t.Validate()
}

func threeTiers(hosts int) fabric.Topology {
	half := 2 // of a switch's ports
	for 2*half*half*half < hosts {
		half *= 2
	}
	pod := half * half
	pods := max(2, (hosts-1)/pod+1)
	below := fabric.Tier{Latency: time.Microsecond, RadixDown: half, RadixUp: half}
	return fabric.Topology{Nodes: pods * pod, PodSize: pod, Tiers: []fabric.Tier{below, below, {Latency: time.Microsecond, RadixDown: pods}}}
}

// DescribeTopology puts a valid topology in a few words.
func DescribeTopology(t fabric.Topology) string {
	leaf := t.Tiers[0]
	return fmt.Sprintf("%d hosts at %d Gb/s in %d tiers, leaves of %s and %s",
		t.Nodes, leaf.Gbps, len(t.Tiers), Plural(leaf.RadixDown, "host"), Plural(leaf.RadixUp, "uplink"))
}
