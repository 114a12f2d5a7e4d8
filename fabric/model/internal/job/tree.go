package job

import (
	"slices"

	"github.com/uetnic/uetnic/internal/shape"
)

// A forest is an all-reduce on trees, each with an equal part of the data, which is reduced up and copied down in a pipeline.
type forest struct {
	*cluster
	data          span
	trees, slices int // the slices are each tree's

	// parent returns a rank, inSwitch, or for a root the rank itself.
	parent func(tree, rank int) int

	localHops, fabricHops int // of a slice, at most, up and down again
	crossings             int // of the fabric by each byte
}

// newTrees returns a pair of trees for each channel. Those of channel c are a chain in each server, up to its GPU c, and binary across the servers.
func (c *cluster) newTrees(bytes int64) *forest {
	a := &forest{cluster: c, trees: 2 * c.channelsFor(bytes), localHops: 2 * (c.GPUs - 1), crossings: 2 * (c.Servers - 1)}
	if c.Servers > 1 {
		a.fabricHops = 2 * (1 + shape.Depth(c.Servers-1))
	}
	a.parent = func(tree, rank int) int {
		server, rail := rank/c.GPUs, rank%c.GPUs
		if rail != tree/2%c.GPUs {
			return c.rank(server, rail+c.GPUs-1)
		}
		return c.rank(parentServer(server, c.Servers, tree%2 == 1), rail)
	}
	return a.fill(bytes)
}

// parentServer is NCCL's double binary tree. The first has 0 above a tree of the rest; the second
// is its mirror, or with an odd number is shifted by one. A root is its own parent.
func parentServer(server, n int, second bool) int {
	switch {
	case second && n%2 == 0:
		return n - 1 - parentServer(n-1-server, n, false)
	case second:
		return (parentServer((server+n-1)%n, n, false) + 1) % n
	case server == 0:
		return 0
	}
	if above := shape.NodeAt(server-1, n-1).Parent; above != shape.None {
		return above + 1
	}
	return 0
}

// newSwitched returns a tree for each rail, or nil if the switches do not reduce. In each server, that
// rail's GPU adds up its part from the others, has the switches add the servers', and hands out the result.
func (c *cluster) newSwitched(bytes int64) *forest {
	a := &forest{cluster: c, trees: min(c.GPUs, c.channelsFor(bytes)), localHops: 2 * min(c.GPUs-1, 1), fabricHops: 1, crossings: c.Servers}
	for rail := range a.trees {
		if c.Servers < 2 || c.group(rail) == nil {
			return nil
		}
	}
	a.parent = func(rail, rank int) int {
		if rank%c.GPUs == rail {
			return inSwitch
		}
		return c.rank(rank/c.GPUs, rail)
	}
	// The fabric idles while a server gathers its first slices and hands out its last, so
	// slices are small; but half a FIFO of them must cover the way to the switches and back.
	const enough = 64
	smallest := max(c.least, int64(c.fabricHop(0)*c.net.HostGbps()/8)/int64(c.slots/2))
	a.fill(bytes)
	a.slices = max(a.slices, int(min(a.data.cut(a.trees, 0).bytes/smallest, enough)))
	return a
}

// fill cuts the data into enough slices to keep the pipeline full, if they are not too small then.
func (a *forest) fill(bytes int64) *forest {
	const slicesPerHop = 2
	a.data = span{0, bytes}
	part := a.data.cut(a.trees, 0).bytes
	a.slices = int(max(ceilDiv(part, a.slice), min(part/a.least, int64(slicesPerHop*(a.localHops+a.fabricHops)))))
	return a
}

// paths are two for each GPU of each tree: up to its parent, and down from that.
func (a *forest) paths() int { return 2 * a.trees * a.ranks }

func (a *forest) path(index int) path {
	tree, rank, down := index/2/a.ranks, index/2%a.ranks, index%2 == 1
	parent, bytes := a.parent(tree, rank), a.data.cut(a.trees, tree).bytes
	switch {
	case parent == rank, parent == inSwitch && down: // the result comes back on the path that went up
		return path{}
	case parent == inSwitch:
		return path{from: rank, via: rank, to: inSwitch, bytes: bytes, slices: a.slices}
	case down:
		return a.newPath(parent, rank, true, bytes, a.slices)
	}
	return a.newPath(rank, parent, true, bytes, a.slices)
}

func (a *forest) work() work {
	return work{links: a.paths(), slices: float64(a.paths()) * float64(a.slices), payload: float64(a.crossings) * float64(a.data.bytes)}
}

// estimate adds a slice's way up and down to the links' time.
func (a *forest) estimate(floor float64) float64 {
	slice := a.data.cut(a.trees, 0).cut(a.slices, 0).bytes
	return floor + float64(a.localHops)*a.localHop(slice) + float64(a.fabricHops)*a.fabricHop(slice)
}

func (a *forest) build(r *round) {
	type node struct{ fromBelow, up, fromAbove, down []*link }
	for tree := range a.trees {
		nodes, switches := make([]node, a.ranks), &reduction{group: a.groups[tree], pending: map[int]*partial{}}
		for rank := range nodes {
			n, index := &nodes[rank], 2*(tree*a.ranks+rank)
			switch parent := a.parent(tree, rank); parent {
			case rank:
			case inSwitch:
				n.up = []*link{r.newLink(index)}
				n.fromAbove, n.up[0].reduction = n.up, switches
			default:
				n.up, n.fromAbove = []*link{r.newLink(index)}, []*link{r.newLink(index + 1)}
				above := &nodes[parent]
				above.fromBelow, above.down = append(above.fromBelow, n.up...), append(above.down, n.fromAbove...)
			}
		}
		part := a.data.cut(a.trees, tree)
		for rank, n := range nodes {
			if n.up == nil {
				a.join(r, rank, part, n.fromBelow, n.down, adds|keeps)
			} else {
				a.join(r, rank, part, n.fromBelow, n.up, adds)
				a.join(r, rank, part, n.fromAbove, n.down, keeps)
			}
		}
	}
}

// A role is what a stage of a tree does with a slice before it passes that on.
type role uint8

const (
	adds  role = 1 << iota // its GPU's contribution
	keeps                  // it as the result
)

func (a *forest) join(r *round, rank int, part span, ins, outs []*link, does role) {
	stage := r.newStage(rank, a.slices, func(i int) bool {
		if slices.ContainsFunc(ins, func(l *link) bool { return !l.ready() }) || slices.ContainsFunc(outs, func(l *link) bool { return l.room == 0 }) {
			return false
		}
		slice := part.cut(a.slices, i)
		var s sum
		for _, in := range ins {
			s += in.take()
		}
		if does&adds != 0 {
			s += contribution(rank, slice)
		}
		if does&keeps != 0 {
			r.reduced(rank, slice, s)
		}
		for _, out := range outs {
			out.put(slice.bytes, s)
		}
		return true
	})
	for _, in := range ins {
		in.receiver = stage
	}
	for _, out := range outs {
		out.sender = stage
	}
}
