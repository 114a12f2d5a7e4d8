package torture

import (
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// spared is the card that keeps its endpoints, and so may have optimized regions.
const spared = 0

// A harm is done once so many operations have been built.
type harm struct {
	after int
	do    func()
}

func (e *episode) planHarm(ops int, reset bool) {
	add := func(feature string, times int, do func()) {
		for range times {
			if after := e.IntN(ops + 1); enabled(feature) && after < ops {
				e.harms = append(e.harms, harm{after, do})
			}
		}
	}
	add("deregister", 3+ops/500, e.deregisterUnderFire)
	add("close-peer", 2+ops/1000, e.closeAnyPeer)
	add("close-endpoint", 1+ops/10_000, e.closeEndpoint)
	add("nap", 1+ops/4000, e.nap)
	add("lull", 1, func() { e.lull = true })
	if reset {
		add("reset", 1, e.reset)
	}
	slices.SortStableFunc(e.harms, func(a, b harm) int { return a.after - b.after })
}

func (e *episode) doHarm() {
	for ; len(e.harms) > 0 && e.harms[0].after <= len(e.ops); e.harms = e.harms[1:] {
		e.harms[0].do()
	}
	if e.lull && e.open == 0 {
		// The next operations meet PDCs that are open, closing or closed.
		timing := e.Nodes[0].Timing()
		e.must(e.Sim.Sleep(timing.IdleTime + time.Duration(e.Int64N(int64(3*timing.PacketLifetime())))))
		e.lull, e.progress = false, e.Sim.Now()
		e.tally["lull"]++
	}
}

// nap stops an endpoint from polling, so that its inbox fills.
func (e *episode) nap() {
	pick(e.bench, e.sites...).asleepUntil = e.Sim.Now() + time.Duration(e.IntN(int(150*us)))
	e.tally["nap"]++
}

// anyFlying returns a recent operation in flight for which ok holds, or nil.
func (e *episode) anyFlying(ok func(*op) bool) *op {
	for _, o := range slices.Backward(e.ops[:len(e.ops)-e.IntN(min(len(e.ops), 200)+1)]) {
		if o.posted != 0 && !o.ended && ok(o) {
			return o
		}
	}
	return nil
}

func (e *episode) deregisterUnderFire() {
	if o := e.anyFlying(func(o *op) bool { return o.remote != nil && o.remote.access&uet.Optimized == 0 }); o != nil {
		e.deregister(o.remote.arena)
	}
}

func (e *episode) closeAnyPeer() {
	if o := e.anyFlying(func(*op) bool { return true }); o != nil {
		e.reconnect(o.lane)
		e.tally["close-peer"]++
	}
}

// reconnect closes a lane with its work in flight, and makes another like it.
func (e *episode) reconnect(l *lane) {
	m := l.from
	l.closed = true
	e.must(l.Close())
	e.poll(m)
	e.endLane(l)
	m.lanes[slices.Index(m.lanes, l)] = e.connect(m, l.to, l.mode)
}

// endLane accounts for the work of a lane that is closed and polled.
func (e *episode) endLane(l *lane) {
	e.endSilent(l, len(l.flying), "its peer is closed")
	for _, o := range l.backlog {
		e.end(o, uet.Completion{Err: errAbandoned})
	}
	l.backlog = nil
}

// abandonDeadWaits replaces the lanes that lead nowhere, or wait for a host which may never answer.
func (e *episode) abandonDeadWaits(m *member) {
	const grace = 300 * us
	for _, l := range m.lanes {
		if l.outdated() && len(l.flying)+len(l.backlog) == 0 || slices.ContainsFunc(l.flying, func(o *op) bool {
			return (e.lawless || o.hosted() && (o.to.dead || o.shaken)) && e.Sim.Now()-o.posted > grace
		}) {
			e.reconnect(l)
		}
	}
}

func (e *episode) closeEndpoint() {
	s := pick(e.bench, slices.DeleteFunc(slices.Clone(e.sites), func(s *site) bool { return s.node == spared })...)
	e.closeMember(s.member)
	e.openMember(s)
	e.connectMember(s.member)
	e.tally["close-endpoint"]++
}

func (e *episode) closeMember(m *member) {
	e.must(m.Close())
	m.die()
	e.poll(m)
	for _, l := range m.lanes {
		e.endLane(l)
	}
	if len(m.posted) > 0 {
		e.fail("%v has had no completion, but its endpoint is closed", m.posted[0])
	}
}

func (m *member) die() {
	m.dead = true
	for _, a := range m.arenas {
		a.revoke()
	}
	for _, l := range m.lanes {
		l.closed = true
	}
}

// reset restarts a card, whose work gets no completions. The others keep their peers.
func (e *episode) reset() {
	node := spared + 1 + e.IntN(cards-1)
	e.must(e.Restart(node))
	e.wasReset[node] = true
	var restarted []*site
	for _, s := range e.sites {
		if s.node == node {
			s.die()
			restarted = append(restarted, s)
		}
		for _, l := range s.lanes {
			l.shaken = l.shaken || l.to.node == node
			for _, o := range l.flying {
				o.shaken = o.shaken || l.shaken
			}
		}
	}
	for _, s := range restarted {
		for _, l := range s.lanes {
			l.backlog, l.flying = slices.Concat(l.flying, l.backlog), nil
			e.endLane(l)
		}
		for _, r := range slices.Clone(s.posted) {
			r.cancelled = false
			e.endReceive(r, uet.Completion{Err: errAbandoned})
		}
		e.openMember(s)
	}
	for _, s := range restarted {
		e.connectMember(s.member)
	}
	e.tally["reset"]++
}
