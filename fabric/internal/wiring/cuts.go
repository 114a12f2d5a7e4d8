package wiring

import "math"

// Cuts are the ways into and out of each host, leaf and pod, with their rates.
type Cuts struct {
	spans  []int   // the links below each tier lead into and out of groups of so many hosts
	groups [][]cut // by tier
	used   []*cut
}

type cut struct{ gbps, out, in float64 }

// Cuts adds up the rates of the cables.
func (p *Plan) Cuts(gbps func(cable int) float64) *Cuts {
	c := new(Cuts)
	for _, tier := range p.Switches {
		c.spans, c.groups = append(c.spans, tier[0].ChildSpan), append(c.groups, make([]cut, p.Hosts/tier[0].ChildSpan))
	}
	for i, cable := range p.Cables {
		tier, first := cable.Upper.Tier, cable.Lower.Index
		if tier > 0 {
			first = p.Switches[tier-1][cable.Lower.Index].First
		}
		c.groups[tier][first/c.spans[tier]].gbps += gbps(i)
	}
	return c
}

// Floor returns the whole nanoseconds that the busiest way needs for some flows. That is infinite if it is dead.
// It takes time in proportion to the flows, whatever the size of the fabric.
func (c *Cuts) Floor(flows int, flow func(i int) (from, to int, wireBytes int64)) (ns float64) {
	use := func(g *cut) *cut {
		if g.out == 0 && g.in == 0 {
			c.used = append(c.used, g)
		}
		return g
	}
	for i := range flows {
		from, to, bytes := flow(i)
		for tier, span := range c.spans {
			if from/span != to/span && bytes > 0 {
				use(&c.groups[tier][from/span]).out += float64(bytes)
				use(&c.groups[tier][to/span]).in += float64(bytes)
			}
		}
	}
	for _, g := range c.used {
		ns, g.out, g.in = max(ns, 8*max(g.out, g.in)/g.gbps), 0, 0
	}
	c.used = c.used[:0]
	return math.Ceil(ns)
}
