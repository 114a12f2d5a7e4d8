package ib

import (
	"cmp"
	"slices"

	"github.com/uetnic/uetnic/fabric"
)

// The routing engines. All keep to paths that never go up after going down, so credits cannot deadlock.
// In a whole fat tree those are all the shortest paths; once links fail, min-hop thus becomes OpenSM's up/down.
const (
	adaptive = "adaptive"
	fatTree  = "fat-tree"
	minHop   = "min-hop"
	upDown   = "up-down" // the same tables as min-hop
)

// A router works out the tables of a survey.
type router struct {
	routing  string
	tiers    []fabric.Tier
	switches []*site
	ways     [][]way // by switch: its links to others
	loads    [][]int // by switch and port: the LIDs given to it by least load

	// These hold for one destination.
	upDown   bool
	distance []int // by switch; -1 if it has no path
	queue    []int
	ports    []uint8
}

type way struct {
	to   int32
	port uint8
	up   bool
}

// route fills in the tables as they should be, and marks the blocks that this changes.
func (m *manager) route() {
	r := newRouter(m.routing, m.subnet.net.Topology.Tiers, m.known.switches)
	for _, s := range r.switches {
		blocks := blocksFor(int(m.lastLID))
		s.blocks, s.stale = grown(s.blocks, blocks), grown(s.stale, blocks)
	}
	for _, s := range r.switches {
		r.routeManagement(s, s.lid, 0)
		if s.tier == 0 {
			r.routeHosts(s)
		}
	}
	if home := m.known.sites[0].links[1]; home.site != nil {
		r.routeManagement(home.site, m.lid, home.port)
	}
	for guid, gone := range m.records { // the order changes nothing
		if m.known.byGUID[guid] == nil && gone.lid != 0 {
			for _, s := range r.switches {
				s.set(gone.lid, noRoute)
			}
		}
	}
}

func newRouter(routing string, tiers []fabric.Tier, switches []*site) *router {
	r := &router{routing: routing, tiers: tiers, switches: switches, distance: make([]int, len(switches))}
	for _, s := range switches {
		var ways []way
		for port, c := range s.links {
			if c.site != nil && c.site.tier >= 0 {
				ways = append(ways, way{int32(c.site.index), uint8(port), c.site.tier > s.tier})
			}
		}
		r.ways, r.loads = append(r.ways, ways), append(r.loads, make([]int, len(s.links)))
	}
	return r
}

func (r *record) set(l lid, e entry) {
	if at := &r.blocks[l/blockEntries][l%blockEntries]; *at != e {
		*at, r.stale[l/blockEntries] = e, true
	}
}

// measure finds every switch's distance from one, which for up/down paths must be a leaf.
func (r *router) measure(to *site, upDown bool) {
	for i := range r.distance {
		r.distance[i] = -1
	}
	r.upDown, r.distance[to.index], r.queue = upDown, 0, append(r.queue[:0], to.index)
	for next := 0; next < len(r.queue); next++ {
		at := r.queue[next]
		mayClimb := !upDown || r.descends(at)
		for _, w := range r.ways[at] {
			if r.distance[w.to] < 0 && (mayClimb || !w.up) {
				r.distance[w.to], r.queue = r.distance[at]+1, append(r.queue, int(w.to))
			}
		}
	}
}

// descends reports whether a switch's path to the leaf only goes down.
func (r *router) descends(at int) bool { return r.distance[at] == r.switches[at].tier }

// nextPorts returns a switch's ports that lie on shortest paths, in order. They last until the next call.
func (r *router) nextPorts(at int) []uint8 {
	r.ports = r.ports[:0]
	closer, up := r.distance[at]-1, !r.descends(at)
	for _, w := range r.ways[at] {
		if r.distance[w.to] == closer && (!r.upDown || w.up == up) {
			r.ports = append(r.ports, w.port)
		}
	}
	return r.ports
}

// routeManagement routes a LID that only VL15 carries. That has no credits to deadlock, so any shortest path will do.
func (r *router) routeManagement(to *site, l lid, lastPort uint8) {
	r.measure(to, false)
	for at, s := range r.switches {
		e := entry(lastPort)
		if s != to { // a survey's switches are all connected
			first := slices.IndexFunc(r.ways[at], func(w way) bool { return r.distance[w.to] < r.distance[at] })
			e = entry(r.ways[at][first].port)
		}
		s.set(l, e)
	}
}

// routeHosts routes the hosts of one leaf.
func (r *router) routeHosts(leaf *site) {
	var hosts []*site
	for port, c := range leaf.links {
		if c.site != nil && c.site.tier < 0 {
			hosts = append(hosts, c.site)
			leaf.set(c.site.lid, entry(port))
		}
	}
	r.measure(leaf, true)
	for at, s := range r.switches {
		if s == leaf {
			continue
		}
		ports := r.nextPorts(at)
		e, same := r.sameForAll(s, ports)
		for _, h := range hosts {
			if !same {
				e = entry(r.pick(s, h, ports))
			}
			s.set(h.lid, e)
		}
	}
}

// sameForAll returns the entry for all hosts behind some ports, unless each must have one picked.
func (r *router) sameForAll(s *site, ports []uint8) (e entry, same bool) {
	if len(ports) == 0 {
		return noRoute, true
	}
	if len(ports) == 1 || r.routing != adaptive {
		return noRoute, false
	}
	var set portSet
	for _, port := range ports {
		set[port/64] |= 1 << (port % 64)
	}
	if e, same = s.groupOf[set]; same || len(s.groups) == maxGroups {
		return e, same
	}
	if s.groupOf == nil {
		s.groupOf = map[portSet]entry{}
	}
	e = firstGroup + entry(len(s.groups))
	s.groupOf[set], s.groups = e, append(s.groups, set)
	return e, true
}

// pick returns one of the ports for a host: a fat tree's own, if that is among them, or else the one with the fewest LIDs so far.
func (r *router) pick(s, host *site, ports []uint8) uint8 {
	if r.routing == fatTree {
		own := r.fatTreePort(s.tier, int(host.guid), int(ports[0]))
		if _, usable := slices.BinarySearch(ports, own); usable {
			return own
		}
	}
	loads, best := r.loads[s.index], ports[0]
	for _, port := range ports[1:] {
		if loads[port] < loads[best] {
			best = port
		}
	}
	loads[best]++
	return best
}

// fatTreePort returns the port for a host in a whole fat tree, given any port that leads there. Each tier takes the next digit
// of the host's number, in the base of its uplinks. What only chose within a bundle has yet to tell switches apart, so it carries on.
func (r *router) fatTreePort(tier, host, leading int) uint8 {
	digits, member, bundle := host, 0, 1
	for i := range tier {
		uplinks := r.tiers[i].RadixUp
		bundle = cmp.Or(r.tiers[i+1].Bundle, 1)
		member = digits % bundle
		digits = digits/uplinks*bundle + member
	}
	t := r.tiers[tier]
	if leading > t.RadixDown {
		return uint8(1 + t.RadixDown + digits%t.RadixUp)
	}
	return uint8(1 + (leading-1)/bundle*bundle + member)
}
