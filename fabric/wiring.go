package fabric

import "fmt"

// kinds names the hosts, and then the switches of each tier.
var kinds = [...]string{"host", "leaf", "spine", "core"}

// An end is a host or a switch.
type end struct{ tier, index int } // a host's tier is -1

func (e end) String() string { return fmt.Sprint(kinds[e.tier+1], e.index) }

// A node is a switch of a Clos.
type node struct {
	end
	clos    *Clos
	latency Time
	salt    uint64

	first, span int       // the hosts below it
	childSpan   int       // how many of them lie below each child
	bundle      int       // links to each child
	down, up    []*output // down is in the order of the hosts
}

func (n *node) above(host int) bool { return uint(host-n.first) < uint(n.span) }

// wire builds the switches and joins them. The switches of a tier that lie above the same hosts are a
// group of widths[tier]. The jth of a group joins switches j, j+width, j+2*width... of the group above.
func (c *Clos) wire(widths []int) {
	t := c.topology
	c.tiers = make([][]*node, len(t.Tiers))
	for i, tier := range t.Tiers {
		for index := range t.Nodes / t.span(i) * widths[i] {
			n := &node{
				end: end{i, index}, clos: c, latency: TimeOf(tier.SwitchLatency), salt: c.random.Uint64(),
				first: index / widths[i] * t.span(i), span: t.span(i), childSpan: t.span(i - 1), bundle: tier.bundle(),
			}
			c.tiers[i] = append(c.tiers[i], n)
			for group := n.first / n.childSpan; group < (n.first+n.span)/n.childSpan; group++ {
				if i == 0 {
					c.join(n, nil, end{-1, group}, 0)
					continue
				}
				child := c.tiers[i-1][group*widths[i-1]+index%widths[i-1]]
				for member := range n.bundle {
					c.join(n, child, child.end, member)
				}
			}
		}
	}
	for _, tier := range c.tiers {
		for _, n := range tier {
			c.outputs = append(append(c.outputs, n.down...), n.up...)
		}
	}
}

// join lays one cable down from upper. It leads to a host if child is nil.
func (c *Clos) join(upper, child *node, lower end, member int) {
	tier := c.topology.Tiers[upper.tier]
	link := &cable{clos: c, lower: lower, upper: upper.end, member: member, gbps: float64(tier.Gbps), latency: TimeOf(tier.Latency)}
	c.cables = append(c.cables, link)
	down := &output{from: upper, to: child, cable: link}
	upper.down = append(upper.down, down)
	if child == nil {
		c.hosts = append(c.hosts, down)
	} else {
		child.up = append(child.up, &output{from: child, to: upper, cable: link})
	}
}
