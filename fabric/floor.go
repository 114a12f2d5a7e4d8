package fabric

import (
	"math"
	"time"
)

// A Demand is what one host has to send to another.
type Demand struct {
	From, To  int
	WireBytes int64 // with all headers and FrameOverhead
}

// Unreachable is the [Clos.Floor] of demands that the fabric cannot carry.
const Unreachable = time.Duration(Never / Nanosecond)

// Floor returns a time that no transport can beat: what the busiest way into or out of a host, a leaf or a pod
// needs for its bytes, at the speeds that hold at time 0. It is [Unreachable] if all links of such a way are dead,
// or a demand names a host that does not exist.
func (c *Clos) Floor(flows []Demand) time.Duration {
	t := c.topology
	var longest float64
	for tier := range t.Tiers {
		// The links below this tier lead into and out of groups of so many hosts.
		span := t.span(tier - 1)
		groups := make([]struct{ gbps, out, in float64 }, t.Nodes/span)
		for _, n := range c.tiers[tier] {
			for i, o := range n.down {
				groups[n.first/span+i/n.bundle].gbps += o.cable.gbps * o.cable.firstSpeed()
			}
		}
		for _, f := range flows {
			if min(f.From, f.To) < 0 || max(f.From, f.To) >= t.Nodes {
				return Unreachable
			}
			if f.From/span != f.To/span {
				groups[f.From/span].out += float64(f.WireBytes)
				groups[f.To/span].in += float64(f.WireBytes)
			}
		}
		for _, g := range groups {
			if bytes := max(g.out, g.in); bytes > 0 {
				longest = max(longest, 8*bytes/g.gbps)
			}
		}
	}
	if longest >= float64(Unreachable) {
		return Unreachable
	}
	return time.Duration(math.Ceil(longest))
}
