package ib

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// plant gives g a tree, from what the subnet manager knows.
func (g *group) plant() error {
	g.members = map[int]*member{}
	var leaves []*site
	listed := map[*site]bool{}
	for _, host := range g.hosts {
		s := g.manager.known.byGUID[uint64(host)]
		switch {
		case s == nil || s.links[1].site == nil:
			return fmt.Errorf("host %d of its reduction is not in the subnet", host)
		case g.members[host] != nil:
			return fmt.Errorf("host %d is in its reduction twice", host)
		}
		g.members[host], g.sum = &member{group: g, host: host}, g.sum+operandOf(host)
		if leaf := s.links[1].site; !listed[leaf] {
			listed[leaf], leaves = true, append(leaves, leaf)
		}
	}
	root := g.chooseRoot(leaves)
	if root == nil {
		return errors.New("no switch has live links down to all hosts of its reduction; set ib.sharp=off")
	}
	r := g.grow(root)
	r.results = r.sums
	return nil
}

// chooseRoot returns the lowest switch above all the leaves, and of several the one whose tree shares the fewest links with others.
func (g *group) chooseRoot(leaves []*site) (root *site) {
	switches := g.manager.known.switches
	reached, shared := make([]int, len(switches)), make([]int, len(switches))
	var climb func(s *site, sharing int)
	climb = func(s *site, sharing int) {
		reached[s.index]++
		shared[s.index] += sharing
		g.eachNeighbour(s, s.tier+1, func(parent *site, up *engine.Port) { climb(parent, sharing+g.trees[up.Peer]) })
	}
	for _, leaf := range leaves {
		climb(leaf, 0)
	}
	for i, s := range switches {
		if reached[i] == len(leaves) && (root == nil || cmp.Or(s.tier-root.tier, shared[i]-shared[root.index]) < 0) {
			root = s
		}
	}
	return root
}

// eachNeighbour calls f for each neighbour of a switch in a tier, with the link to it that the fewest trees use.
func (g *group) eachNeighbour(s *site, tier int, f func(*site, *engine.Port)) {
	var last *site
	var best *engine.Port
	trees := func(o *engine.Port) int { return g.trees[o] + g.trees[o.Peer] }
	for port, c := range s.links {
		if c.site == nil || c.site.tier != tier {
			continue
		}
		switch o := portOf(g.switchAt(s), port); {
		case c.site != last: // a bundle's ports are neighbours
			if last != nil {
				f(last, best)
			}
			last, best = c.site, o
		case trees(o) < trees(best):
			best = o
		}
	}
	if last != nil {
		f(last, best)
	}
}

// grow returns the reducer of a switch, joined to all below it, or nil if no member is there.
func (g *group) grow(s *site) *reducer {
	r := &reducer{group: g}
	join := func(down *engine.Port) (from, to *hop) {
		g.trees[down]++
		from, to = g.newHop(down.Peer, g.pieces), g.newHop(down, g.pieces)
		from.take, to.piece, to.onAck = r.add, r.result, r.childAcked
		r.fromChildren, r.toChildren = append(r.fromChildren, from), append(r.toChildren, to)
		return from, to
	}
	g.eachNeighbour(s, s.tier-1, func(below *site, down *engine.Port) {
		if below.tier >= 0 {
			if child := g.grow(below); child != nil {
				up, back := join(down)
				child.results, child.toParent, child.fromParent = make([]piece, g.pieces), up, back
				up.piece, up.onAck, back.take = child.sum, func(int64) { child.freeSums(up.acked) }, child.takeResult
			}
		} else if h := g.members[int(below.guid)]; h != nil {
			up, back := join(down)
			h.up, up.piece, back.take = up, h.piece, h.take
			back.granted, back.room = math.MaxInt64, math.MaxInt64 // results go straight to memory
		}
	})
	if r.toChildren == nil {
		return nil
	}
	r.sums = make([]piece, g.pieces)
	return r
}

// switchAt returns the switch that a site stands for. Trees are set up outside the simulation, as connections are.
func (s *subnet) switchAt(at *site) *engine.Node {
	i, _ := slices.BinarySearchFunc(s.net.Switches, at.guid, func(n *engine.Node, guid uint64) int { return cmp.Compare(guidOf(n), guid) })
	return s.net.Switches[i]
}
