package torture

import (
	"math"
	"slices"

	"github.com/uetnic/uetnic/host/uet"
)

const forGood = math.MaxInt64

// checkInboxes shows that an inbox which has served the episode still holds all its events, and all its bytes.
func (e *episode) checkInboxes() {
	if !enabled("capacity") {
		return
	}
	e.calm()
	e.must(e.Sim.Sleep(100 * us))
	e.finishReceives()
	from := e.sites[0].member
	lanes := slices.DeleteFunc(slices.Clone(from.lanes), func(l *lane) bool { return !l.reliable() || l.shaken || l.outdated() || l.to == from.site })
	l := pick(e.bench, lanes...)
	const bytesEach = 1024
	e.fillInbox(l, 0, l.to.cfg.InboxEvents)
	e.fillInbox(l, bytesEach, min(l.to.cfg.InboxEvents, l.to.cfg.InboxBytes/bytesEach))
}

// fillInbox sends more messages than should fit to an endpoint that does not poll.
func (e *episode) fillInbox(l *lane, size, room int) {
	node := e.Nodes[l.to.node]
	before := e.sum(node, "events")
	l.to.asleepUntil = forGood
	for range room + 4 {
		e.newOp(l, uet.KindSend, size).filler = true
	}
	e.progress = e.Sim.Now()
	for e.Sim.Now() < e.progress+50*us {
		e.step(0, us)
	}
	if got := e.sum(node, "events") - before; got != room {
		e.fail("the inbox of %v took %d messages of %d bytes, want %d", l.to.member, got, size, room)
	}
	l.to.asleepUntil = 0
	e.run(0)
}
