package fabric

import "github.com/uetnic/uetnic/fabric/internal/wiring"

// A node is a switch of a Clos.
type node struct {
	wiring.Switch
	clos     *Clos
	latency  Time
	salt     uint64
	down, up []*output // down is in the order of the hosts
}

// wire builds the switches and joins them.
func (c *Clos) wire() {
	t := c.topology
	var tiers []wiring.Tier
	for _, tier := range t.Tiers {
		tiers = append(tiers, wiring.Tier{RadixDown: tier.RadixDown, RadixUp: tier.RadixUp, Bundle: tier.Bundle})
	}
	c.plan, c.tiers = wiring.New(t.Nodes, t.PodSize, tiers), make([][]*node, len(tiers))
	for i, tier := range c.plan.Switches {
		for _, s := range tier {
			c.tiers[i] = append(c.tiers[i], &node{Switch: s, clos: c, latency: TimeOf(t.Tiers[i].SwitchLatency), salt: c.random.Uint64()})
		}
	}
	for _, place := range c.plan.Cables {
		c.join(place)
	}
	for _, tier := range c.tiers {
		for _, n := range tier {
			c.outputs = append(append(c.outputs, n.down...), n.up...)
		}
	}
}

// join lays one cable.
func (c *Clos) join(place wiring.Cable) {
	tier, upper := c.topology.Tiers[place.Upper.Tier], c.tiers[place.Upper.Tier][place.Upper.Index]
	link := &cable{Cable: place, clos: c, gbps: float64(tier.Gbps), latency: TimeOf(tier.Latency)}
	c.cables = append(c.cables, link)
	down := &output{from: upper, cable: link}
	upper.down = append(upper.down, down)
	if place.Lower.Tier < 0 {
		c.hosts = append(c.hosts, down)
		return
	}
	down.to = c.tiers[place.Lower.Tier][place.Lower.Index]
	down.to.up = append(down.to.up, &output{from: down.to, to: upper, cable: link})
}
