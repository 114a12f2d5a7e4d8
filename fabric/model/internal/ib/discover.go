package ib

import "slices"

// A survey is the fabric as one sweep found it.
type survey struct {
	sites    []*site // in the order found, from the manager's own host
	switches []*site
	byGUID   map[uint64]*site
}

// A site is a node in a survey.
type site struct {
	*record
	index    int     // in [survey.switches], or -1
	route    []uint8 // from the manager
	links    []cable // by port, from 1
	inactive []uint8 // ports that are up and carry no data yet
}

// A cable is where a port leads. Its site is nil if that is nowhere.
type cable struct {
	site *site
	port uint8
}

// discover walks the fabric breadth first.
func (m *manager) discover(done func(*survey)) {
	v := &survey{byGUID: map[uint64]*site{}}
	m.ask(request{attribute: getNode}, func(r reply) { m.visit(v, r.identity, nil) })
	m.then(func() { done(v) })
}

// visit returns a node's site. If that is new, it has its ports looked at.
func (m *manager) visit(v *survey, id identity, route []uint8) *site {
	if s := v.byGUID[id.guid]; s != nil {
		return s
	}
	if m.records[id.guid] == nil {
		m.records[id.guid] = &record{identity: id}
	}
	s := &site{record: m.records[id.guid], index: -1, route: route, links: make([]cable, id.ports+1)}
	if v.byGUID[id.guid], v.sites = s, append(v.sites, s); id.tier < 0 {
		m.lookAtPorts(v, s)
		return s
	}
	s.index, v.switches = len(v.switches), append(v.switches, s)
	// The bit is cleared before any port is read, so that no change can fall between the two unseen.
	m.ask(request{route: route, attribute: takeChanged}, func(reply) { m.lookAtPorts(v, s) })
	return s
}

func (m *manager) lookAtPorts(v *survey, s *site) {
	for port := 1; port <= s.ports; port++ {
		m.ask(request{route: s.route, attribute: getPort, index: port}, func(r reply) {
			if r.state == initialized {
				s.inactive = append(s.inactive, uint8(port))
			}
			if r.state != down && s.links[port].site == nil && len(s.route) < maxHops {
				m.probe(v, s, uint8(port))
			}
		})
	}
}

// probe asks who is at the other end of a link.
func (m *manager) probe(v *survey, s *site, port uint8) {
	route := append(slices.Clip(s.route), port)
	m.ask(request{route: route, attribute: getNode}, func(r reply) {
		far := m.visit(v, r.identity, route)
		s.links[port], far.links[r.arrivedBy] = cable{far, r.arrivedBy}, cable{s, port}
	})
}
