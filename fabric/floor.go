package fabric

import "time"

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
	for _, f := range flows {
		if min(f.From, f.To) < 0 || max(f.From, f.To) >= c.topology.Nodes {
			return Unreachable
		}
	}
	if c.cuts == nil {
		c.cuts = c.plan.Cuts(func(i int) float64 { return c.cables[i].gbps * c.cables[i].firstSpeed() })
	}
	ns := c.cuts.Floor(len(flows), func(i int) (from, to int, wireBytes int64) { return flows[i].From, flows[i].To, flows[i].WireBytes })
	if ns >= float64(Unreachable) {
		return Unreachable
	}
	return time.Duration(ns)
}
