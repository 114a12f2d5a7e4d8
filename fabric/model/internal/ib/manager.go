package ib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// A manager is the subnet manager. All that it knows of the fabric has come in SMPs, but for the radix of each tier.
type manager struct {
	mailer
	subnet                *subnet
	routing               string
	delay, period, answer engine.Time

	lid      lid // its own, so that traps can take paths that data may not
	lastLID  lid
	records  map[uint64]*record // by GUID, of all that it has ever seen
	known    *survey            // by the last discovery that ended
	reported map[lid]int        // the last change of each switch that a trap has told of

	next  *engine.Timer
	due   bool // next is set for a whole sweep
	swept func()

	sweeps, blocks *uint64
}

// A record is what the manager keeps of a node from sweep to sweep.
type record struct {
	identity
	lid       lid
	addressed bool // it has been told its LID

	// A switch's table as it should be, and how much of that it is not known to have.
	table
	stale       []bool // by block
	groupsKnown int
	groupOf     map[portSet]entry
}

func newManager(s *subnet, set param.Scope) *manager {
	const second = 1000 * engine.Millisecond
	n := s.net
	m := &manager{
		subnet: s, lid: 1, lastLID: 1, records: map[uint64]*record{}, reported: map[lid]int{},
		sweeps: n.Counter("sweeps"), blocks: n.Counter("table_blocks"),
	}
	m.routing = set.Choice("routing", []string{adaptive, fatTree, upDown, minHop}, param.Assumed, "how the subnet manager fills the tables")
	linked := slices.IndexFunc(n.Hosts, func(h *engine.Node) bool { return h.Uplinks[0].Speed() > 0 })
	m.home = &s.hosts[set.Int("sm_host", max(linked, 0), 0, len(n.Hosts)-1, param.Assumed, "where the subnet manager runs")]
	m.delay = set.Time("sm_delay", 10*engine.Millisecond, engine.Microsecond, 10*second, param.Assumed, "to detect a change and compute routes; outages depend on this guess")
	m.period = set.Time("sm_period", 10*second, engine.Millisecond, 3600*second, param.Public, "between sweeps that no trap has caused")
	m.window = set.Int("smp_window", 4, 1, 64, param.Public, "SMPs in flight")
	m.timeout = set.Time("smp_timeout", 200*engine.Millisecond, 10*engine.Microsecond, 10*second, param.Public, "before an SMP or a trap is sent again")
	m.retries = set.Int("smp_retries", 3, 0, 100, param.Public, "of an SMP or a trap")
	m.answer = set.Time("smp_answer", 10*engine.Microsecond, engine.Nanosecond, 10*engine.Millisecond, param.Assumed, "that a node takes to answer an SMP")
	m.next = n.NewTimer(m.wake)
	m.open(n)
	return m
}

// bringUp runs the first sweep, before the clock starts.
func (m *manager) bringUp(ctx context.Context) error {
	const limit = 24 * 3600 * 1000 * engine.Millisecond
	n := m.subnet.net
	m.failed = func() {
		n.Fail(errors.New("the subnet manager's SMPs time out before their answers come; raise ib.smp_timeout"))
	}
	m.swept = n.Finish
	m.sweep()
	if err := n.Prepare(ctx, limit); err != nil {
		return fmt.Errorf("bringing the subnet up: %w", err)
	}
	m.failed, m.swept = m.restart, func() {}
	*n.Counter("startup_smps") = *m.sent
	*m.sent, *m.timeouts, *m.sweeps, *m.blocks = 0, 0, 0, 0
	return nil
}

func (m *manager) trapped(t *trap) {
	if t.changes > m.reported[t.from] {
		m.reported[t.from] = t.changes
		m.restart()
	}
}

// restart gives up any sweep under way, whose routes may be dead, and has a whole one follow.
func (m *manager) restart() {
	if m.forget(); !m.due {
		m.due = true
		m.next.Set(m.subnet.net.Now() + m.delay)
	}
}

func (m *manager) wake() {
	if m.due {
		m.due = false
		m.sweep()
	} else {
		m.glance()
	}
}

// glance is the periodic sweep. It asks each switch whether a port has changed, in case its traps were lost.
func (m *manager) glance() {
	for _, s := range m.known.switches {
		m.ask(request{route: s.route, attribute: getChanged}, func(r reply) {
			if r.changed {
				m.restart()
			}
		})
	}
	m.then(m.rest)
}

func (m *manager) rest() { m.next.Set(m.subnet.net.Now() + m.period) }

// sweep discovers the fabric, addresses it, writes what has changed of its tables, and activates new ports.
func (m *manager) sweep() {
	m.discover(func(found *survey) {
		m.known = found
		m.address()
		m.route()
		// From the leaves up: then no switch sends a detour down to one that still sends the same LID up to it.
		byTier := slices.SortedStableFunc(slices.Values(found.switches), func(a, b *site) int { return cmp.Compare(a.tier, b.tier) })
		m.then(func() { m.write(byTier, m.activate) })
	})
}

func (m *manager) address() {
	for _, s := range m.known.sites {
		if s.lid == 0 {
			m.lastLID++
			s.lid = m.lastLID
		}
		if !s.addressed {
			m.ask(request{route: s.route, attribute: setLID, lid: s.lid, manager: m.lid}, func(reply) { s.addressed = true })
		}
	}
}

// write brings the tables of some switches up to date, in batches that bound the memory of waiting SMPs.
func (m *manager) write(switches []*site, done func()) {
	const batch = 1 << 14 // blocks
	if len(switches) == 0 {
		done()
		return
	}
	count := 1
	for count < len(switches) && count*len(switches[0].stale) < batch && switches[count].tier == switches[0].tier {
		count++
	}
	now, later := switches[:count], switches[count:]
	for _, s := range now {
		for i := s.groupsKnown; i < len(s.groups); i++ {
			m.ask(request{route: s.route, attribute: setGroup, index: i, group: s.groups[i]}, nil)
		}
	}
	m.then(func() { // no entry may name a group before the switch has it
		for _, s := range now {
			s.groupsKnown = len(s.groups)
			m.writeBlocks(s)
		}
		m.then(func() { m.write(later, done) })
	})
}

func (m *manager) writeBlocks(s *site) {
	for i, stale := range s.stale {
		if stale {
			contents := s.blocks[i]
			m.ask(request{route: s.route, attribute: setBlock, index: i, block: &contents}, func(reply) {
				s.stale[i] = false
				*m.blocks++
			})
		}
	}
}

func (m *manager) activate() {
	for _, s := range m.known.sites {
		for _, port := range s.inactive {
			m.ask(request{route: s.route, attribute: setActive, index: int(port)}, nil)
		}
	}
	m.then(func() {
		*m.sweeps++
		m.rest()
		m.swept()
	})
}
