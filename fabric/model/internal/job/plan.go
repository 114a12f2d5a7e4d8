package job

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/internal/units"
)

// An algorithm is a way to do a collective of some size.
type algorithm interface {
	paths() int
	path(index int) path
	work() work
	// build gives every GPU its stages.
	build(r *round)
}

// A reduce is an algorithm for all-reduce.
type reduce interface {
	algorithm
	// estimate returns the nanoseconds that it should take on an idle fabric, given its [cluster.floor].
	estimate(floor float64) float64
}

// work is about how much one collective has to simulate.
type work struct {
	links           int     // in memory at once
	slices, payload float64 // the payload is that through the fabric, without flags
}

// A plan is an algorithm with what its rounds have in common.
type plan struct {
	*cluster
	algorithm
	name    string
	size    int64 // of each GPU's buffer
	allTags sum
	kept    map[int]*conns // by path
}

// newPlan prepares a collective, or refuses one that is impossible or too large.
func (c *cluster) newPlan(name string, bytes int64) (*plan, error) {
	p := &plan{cluster: c, name: name, size: bytes, kept: map[int]*conns{}}
	switch name {
	case Best:
		return c.bestPlan(bytes)
	case Ring:
		p.algorithm = c.newRing(bytes)
	case Tree:
		p.algorithm = c.newTrees(bytes)
	case Switch:
		a := c.newSwitched(bytes)
		if p.algorithm = a; a == nil {
			return nil, errors.New("reduction in switches needs two servers or more, and a fabric whose switches reduce, such as ib")
		}
	case AllToAll:
		if c.ranks > maxAllToAll {
			return nil, fmt.Errorf("the all-to-all has %d GPUs; the most is %d", c.ranks, maxAllToAll)
		}
		a := c.newExchange(bytes)
		p.algorithm, p.size = a, a.part*int64(c.ranks)
	}
	for rank := range c.ranks {
		p.allTags += tag(rank)
	}
	switch w, times := p.work(), float64(c.Iterations); {
	case p.payload() > maxPayload:
		return nil, fmt.Errorf("the job sends %.0f TiB through the fabric; the most is %s", math.Ceil(p.payload()/units.TiB), units.FormatSize(maxPayload))
	case w.slices*times > maxSlices:
		return nil, fmt.Errorf("the job moves %.3g slices; the most is %.3g", w.slices*times, float64(maxSlices))
	case w.links > maxLinks:
		return nil, fmt.Errorf("the job keeps %d connections open between its GPUs; the most is %d", w.links, maxLinks)
	}
	return p, nil
}

// payload returns the bytes that all iterations send through the fabric.
func (p *plan) payload() float64 { return p.work().payload / p.share * float64(p.Iterations) }

// bestPlan returns the all-reduce with the least estimate, of those that can run.
func (c *cluster) bestPlan(bytes int64) (best *plan, refusal error) {
	var least float64
	for _, name := range []string{Tree, Ring, Switch} {
		p, err := c.newPlan(name, bytes)
		if refusal = cmp.Or(refusal, err); err == nil {
			if ns := p.algorithm.(reduce).estimate(c.floor(p.algorithm)); best == nil || ns < least {
				best, least = p, ns
			}
		}
	}
	if best != nil {
		return best, nil
	}
	return nil, refusal
}

// channelsFor returns how many channels share an all-reduce.
func (c *cluster) channelsFor(bytes int64) int {
	return int(max(1, min(int64(c.channels), bytes/c.least)))
}

// floor returns the nanoseconds that the busiest links need for one collective, in the fabric or in a server. That is infinite if they are dead.
func (c *cluster) floor(a algorithm) float64 {
	overhead := int64(c.transport.Traits().Overhead)
	out, in := make([]int64, c.ranks), make([]int64, c.ranks)
	var toSwitch int64
	ns := c.net.Cuts().Floor(a.paths(), func(index int) (from, to int, wireBytes int64) {
		p := a.path(index)
		if p.slices == 0 {
			return 0, 0, 0
		}
		bytes := c.withFlags(p.bytes)
		if p.via != p.from {
			out[p.from], in[p.via] = out[p.from]+bytes, in[p.via]+bytes
		}
		if wireBytes = bytes + ceilDiv(bytes, engine.MTU)*overhead; p.to == inSwitch {
			toSwitch = max(toSwitch, wireBytes)
			return 0, 0, 0
		}
		return c.hosts[p.via], c.hosts[p.to], wireBytes
	})
	return max(ns, 8*float64(toSwitch)/c.net.HostGbps(), 8*float64(max(slices.Max(out), slices.Max(in)))/c.localGbps)
}

// localHop returns the nanoseconds that a slice takes to another GPU of an idle server.
func (c *cluster) localHop(bytes int64) float64 {
	return float64(c.localLatency.Duration()) + 8*float64(c.withFlags(bytes))/c.localGbps
}

// fabricHop returns the nanoseconds that a slice takes across the idle fabric, if the job has that to cross.
func (c *cluster) fabricHop(bytes int64) float64 {
	if c.Servers == 1 {
		return 0
	}
	e, traits := c.net.Endpoint, c.transport.Traits()
	fixed := e.Fetch + e.Read + c.net.RoundTrip(traits.Overhead, traits.Overhead)/2 + e.Receive + e.Write + e.Land
	return float64(fixed.Duration()) + 8*float64(c.withFlags(bytes))/c.net.HostGbps()
}
