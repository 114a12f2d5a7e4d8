package torture

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

const job = 7

// An episode is random operations on one cluster, from opening its cards to closing them.
type episode struct {
	*bench
	mtu    int
	sites  []*site
	ranks  uint32
	arenas []*arena

	ops      []*op // by context
	receives []*receive
	notices  map[uint64]*op // writes, by immediate data
	open     int            // operations that have not ended
	progress time.Duration  // when the last ended
	chores   time.Duration  // when they are next due

	harms      []harm
	wasReset   [cards]bool
	unreadable []uint64 // addresses at which DMA reads fail
	lull       bool     // post nothing until all has ended

	// Frames are being forged, so any operation may end in any way. Each must still end once,
	// and nothing may change but the regions that peers can write and the buffers in flight.
	lawless bool
}

// A site is an endpoint, and those that take its place in turn. After a reset they have the same address.
type site struct {
	*member  // the endpoint there now
	node     int
	service  bool
	messages []*op      // sent to it, in the order posted
	received []*receive // posted at it, likewise
}

// A member is an open endpoint.
type member struct {
	*uet.Endpoint
	site    *site
	cfg     uet.EndpointConfig
	lanes   []*lane
	arenas  []*arena // still registered
	filling map[purpose]*arena

	planned, posted     []*receive
	burst               int // operations left for lane
	lane                *lane
	opened, asleepUntil time.Duration
	dead                bool
}

func (m *member) String() string { return fmt.Sprintf("rank %d at %v", m.cfg.Rank, m.Address()) }

// A lane is a Peer. Between two endpoints only one carries reliable sends, so those have one order.
type lane struct {
	*uet.Peer
	from                          *member
	to                            *site
	mode                          uet.Mode
	compact, deferrable, absolute bool

	backlog []*op // built, but not yet taken
	flying  []*op // in the order posted
	shaken  bool  // a card was reset, and the lane has yet to recover
	closed  bool
}

func (l *lane) reliable() bool { return l.mode == uet.RUD || l.mode == uet.ROD }

// outdated reports whether the site's endpoint has moved to another address.
func (l *lane) outdated() bool { return l.Address() != l.to.Address() }

func runEpisode(t *testing.T, index, ops int) tally {
	b := newBench(t, index)
	b.configure(index)
	b.start()
	e := b.newEpisode()
	e.planHarm(ops, index%3 == 1)
	e.run(ops)
	e.checkInboxes()
	e.finish()
	b.checkIOMMU()
	b.checkLeaks(ops, index%2)
	return b.tally
}

// newEpisode opens and connects two or three endpoints on each card.
func (b *bench) newEpisode() *episode {
	e := &episode{bench: b, mtu: b.Nodes[0].Network().MTU, notices: map[uint64]*op{}}
	for i, n := range e.Nodes {
		n.Bus.FailRead = func(addr uint64, length int) bool { return e.failRead(i, addr, length) }
		for range 2 + e.IntN(2) {
			s := &site{node: i, service: e.percent(30)}
			e.sites = append(e.sites, s)
			e.openMember(s)
		}
	}
	for _, s := range e.sites {
		e.connectMember(s.member)
	}
	return e
}

// finish closes the endpoints, waits until the cards have freed their PDCs, and checks all memory.
func (e *episode) finish() {
	if !e.lawless {
		e.checkMessages()
	}
	for _, s := range e.sites {
		e.closeMember(s.member)
	}
	e.checkPDCs()
	for _, a := range e.arenas {
		e.checkArena(a)
	}
}

func (e *episode) openMember(s *site) {
	e.ranks++
	m := &member{site: s, opened: e.Sim.Now(), filling: map[purpose]*arena{}, cfg: uet.EndpointConfig{
		JobID: job, Rank: e.ranks, Service: s.service, Replayable: true,
		Depth: pick(e.bench, 64, 512, 1024, 1024), EagerLimit: pick(e.bench, 1024, 5000, 16<<10),
		InboxEvents: pick(e.bench, 32, 256, 1024), InboxBytes: pick(e.bench, 32<<10, 256<<10),
	}}
	var err error
	m.Endpoint, err = e.Nodes[s.node].OpenEndpoint(m.cfg)
	e.must(err)
	s.member = m
}

func (e *episode) connectMember(m *member) {
	for _, s := range e.sites {
		if s.node == m.site.node && !enabled("loopback") {
			continue
		}
		modes := []uet.Mode{uet.RUD}
		if e.sometimes("rod", 35) {
			modes[0] = uet.ROD
		}
		if e.sometimes("rudi", 20) {
			modes = append(modes, uet.RUDI)
		}
		if e.sometimes("uud", 10) {
			modes = append(modes, uet.UUD)
		}
		for _, mode := range modes {
			m.lanes = append(m.lanes, e.connect(m, s, mode))
		}
	}
}

func (e *episode) connect(m *member, to *site, mode uet.Mode) *lane {
	l := &lane{from: m, to: to, mode: mode, shaken: e.wasReset[m.site.node] || e.wasReset[to.node]}
	options := []uet.Option{uet.Delivery(mode)}
	if l.compact = e.sometimes("compact", 30); l.compact {
		options = append(options, uet.Compact())
	}
	if l.deferrable = l.reliable() && e.sometimes("deferrable", 50); l.deferrable {
		options = append(options, uet.Deferrable())
	}
	if l.absolute = to.service && e.sometimes("absolute", 30); l.absolute {
		options = append(options, uet.Absolute())
	}
	var err error
	l.Peer, err = m.Connect(to.Address(), options...)
	e.must(err)
	return l
}

// run keeps every endpoint as full as it can be, until all operations and receives have ended.
func (e *episode) run(ops int) {
	gap := pick(e.bench, 0, 300*time.Nanosecond, us) // a prompt host sees a completion that overtakes its data
	for e.progress = e.Sim.Now(); len(e.ops) < ops || e.open > 0; {
		e.step(ops, gap)
	}
	e.finishReceives()
}

func (e *episode) step(ops int, gap time.Duration) {
	const chorePeriod = 40 * us
	for _, s := range e.sites {
		if e.Sim.Now() >= s.asleepUntil {
			e.poll(s.member)
			e.postReceives(s.member)
			e.feed(s.member, ops)
		}
	}
	e.doHarm()
	if e.Sim.Now() >= e.chores {
		e.chores = e.Sim.Now() + chorePeriod
		e.doChores()
	}
	e.must(e.Nodes[0].Bus.Wait(e.Sim.Now() + 2*us))
	e.must(e.Sim.Sleep(gap))
}

func (e *episode) doChores() {
	for _, s := range e.sites {
		if s.asleepUntil == forGood {
			continue // a chore may poll
		}
		e.cancelStale(s.member, 200*us)
		e.sweep(s.member)
		e.retireArenas(s.member)
		e.abandonDeadWaits(s.member)
	}
	e.checkProgress()
}

// retireArenas deregisters those that are used up. A small header names a region by its index alone, so a late
// one could reach the next region there: optimized regions stay.
func (e *episode) retireArenas(m *member) {
	for _, a := range m.arenas {
		if a.users == 0 && m.filling[a.purpose] != a && a.access&uet.Optimized == 0 {
			e.deregister(a)
		}
	}
	m.arenas = slices.DeleteFunc(m.arenas, func(a *arena) bool { return a.revoked })
}

func (e *episode) deregister(a *arena) {
	if a.region != nil {
		e.must(a.region.Deregister())
	}
	a.revoke()
}

// patience is the longest that nothing may end. After a reset, a receive learns only from silence that its sender has given up.
func (e *episode) patience() time.Duration {
	timing := e.Nodes[0].Timing()
	if e.open == 0 || slices.Contains(e.wasReset[:], true) {
		return 4 * timing.StaleTime()
	}
	return timing.GiveUpTime() / 4
}

func (e *episode) checkProgress() {
	if e.Sim.Now()-e.progress < e.patience() {
		return
	}
	var stuck string
	for _, s := range e.sites {
		if n := s.InFlight(); n > 0 {
			stuck += fmt.Sprintf("\n%v has %d in flight, and %+v", s.member, n, s.Stats())
		}
		for _, l := range s.lanes {
			waiting := slices.Concat(l.flying, l.backlog)
			if i := slices.IndexFunc(waiting, func(o *op) bool { return !o.silent() }); i >= 0 {
				stuck += fmt.Sprintf("\n%v, among %d on its peer", waiting[i], len(waiting))
			}
		}
		if len(s.posted) > 0 && !s.posted[0].cancelled {
			stuck += fmt.Sprintf("\n%v", s.posted[0])
		}
	}
	e.fail("hang: nothing has ended since %v:%.4000s", e.progress, stuck)
}
