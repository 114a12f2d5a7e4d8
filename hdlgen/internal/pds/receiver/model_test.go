package receiver_test

import (
	"strings"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A verdict is what SES must make of a packet. Whoever makes the packet knows.
type verdict struct {
	code          wire.ReturnCode // 0 unless refused
	action        string
	write         placement // without its address, if it goes to an inbox
	endpoint      int
	before, after int // the packets of its message before it, and those for which its event waits
	read, once    bool
}

func (v verdict) does(action string) bool { return strings.Contains(v.action, action) }

// A pdc is the target's side of one flow. It counts packets from the start PSN.
type pdc struct {
	flow
	own, used bool
	life      int

	received       map[int]bool
	next, top      int // the oldest hole, and one past the highest packet received
	asked          bool
	bytes, unacked int

	cleared int
	kept    map[int]bool

	watcher, poster, end int

	nacked  bool
	dropped int
}

func newPDC(f flow) *pdc { return &pdc{flow: f, received: map[int]bool{}, kept: map[int]bool{}} }

// An inbox counts what was taken and returned.
type inbox struct {
	events                      int // 0 if closed
	eventsTaken, eventsReturned int
	unitsTaken, unitsReturned   int
}

func (i *inbox) full() bool { return i.eventsTaken-i.eventsReturned == i.events }

func unitsOf(bytes int) int { return (bytes + 63) / 64 }

// A model is the whole of admission.
type model struct {
	r       *rig
	inboxes map[int]*inbox
	owed    int
	boundTo *pdc // the message that has the use-once region, and its first packet
	boundAt int

	rulings []ruling
	nacks   []nack
	demands []demand
	counts  map[string]int
}

func (c *pdc) hear(cleared int) {
	if cleared > c.cleared && cleared <= c.next {
		c.cleared = cleared
		for n := range c.kept {
			if n < cleared {
				delete(c.kept, n)
			}
		}
	}
}

func (c *pdc) covered() int {
	oldest := c.next
	for n := range c.kept {
		oldest = min(oldest, n)
	}
	return oldest
}

// finish adds what the PDC's state says to a ruling.
func (m *model) finish(c *pdc, p packet, g ruling, marked bool) {
	g.opens, c.used = !c.used, true
	if marked || g.opens || g.ack.due {
		g.to, g.start, g.gapFree = m.r.envelopeOf(p, c.remote), c.start, c.psn(c.next)
	}
	if g.posted+g.told > 0 {
		g.life = c.life
	}
	if a := &g.ack; a.due {
		a.bare, a.homeward, c.unacked = a.bare || c.own, c.own, 0
		a.covered, a.holding, a.rcvdBytes = c.psn(c.covered()), len(c.kept) > 0, (c.bytes+255)/256
		for i, base := 0, c.next-int(c.psn(c.next)%8); i < 64; i++ {
			if base+i < c.next || c.received[base+i] {
				a.sack |= 1 << i
			}
		}
	}
	m.rulings = append(m.rulings, g)
}

func (m *model) probe(c *pdc) {
	m.finish(c, c.probe(), ruling{ack: ack{due: true, probe: true, bare: true}}, false)
}

func (m *model) creditRequest(c *pdc, target uint32) packet {
	p := c.creditRequest(target)
	m.demands = append(m.demands, c.demand(target, true, false))
	m.counts["credit_requests_received"]++
	m.finish(c, p, ruling{}, false)
	return p
}

func (m *model) clear(c *pdc, n int) {
	before := c.covered()
	c.hear(n)
	moves := c.covered() > max(before, n)
	m.finish(c, c.clear(n), ruling{ack: ack{due: moves, bare: moves}}, false)
}

func (m *model) nack(p packet, pdc uint16, code wire.NackCode, payload uint32) {
	m.nacks = append(m.nacks, nack{code: code, payload: payload, to: m.r.envelopeOf(p, pdc)})
}

// request says what a request or read data on a PDC must cause.
func (m *model) request(c *pdc, p packet, v verdict) {
	h := p.request()
	n := int(int32(h.PSN - c.start))
	if p.cc {
		v.write.skip += 4
	}
	if p.cc && n < c.next+1024 {
		m.demands = append(m.demands, c.demand(p.target, false, h.AR || h.Retx))
	}
	if p.spilt {
		m.counts["rx_no_buffer"]++
		m.nack(p, c.remote, wire.NackNoPktBuffer, 0)
		if n == c.next {
			c.nacked, c.dropped = true, n
		}
		return
	}
	c.hear(n + int(h.ClearPSNOffset) + 1)
	switch {
	case n < c.next || c.received[n]:
		m.counts["rx_duplicates"]++
		m.finish(c, p, ruling{ack: ack{due: h.Retx, replays: h.Retx && c.kept[n]}}, false)
	case n >= c.next+1024:
		m.counts["rx_out_of_window"]++
		m.finish(c, p, ruling{}, false)
	default:
		g, marked := m.admit(c, n, p, v)
		m.finish(c, p, g, marked)
	}
}

// admit judges a packet that is new.
func (m *model) admit(c *pdc, n int, p packet, v verdict) (g ruling, marked bool) {
	if v.once && m.boundTo != nil && (m.boundTo != c || m.boundAt != n-v.before) {
		v = verdict{code: wire.RCBadMKey, before: v.before, read: v.read}
	}
	refused, watched := v.code != 0, c.next < c.end
	if n != c.next && (c.mode == abi.ModeROD || refused && v.before > 0 && !v.read || watched && v.does("posts") && v.endpoint != c.watcher) {
		m.counts["rx_out_of_order"]++
		if c.mode == abi.ModeROD && (!c.nacked || n <= c.dropped) {
			m.nack(p, c.remote, wire.NackRODOOO, c.psn(c.next))
		}
		c.nacked, c.dropped = true, n
		return ruling{}, false
	}

	next := c.next
	for next == n || c.received[next] {
		next++
	}
	stores := refused || v.does("fetches") || v.does("defers")
	tells := watched && m.inboxes[c.watcher].events > 0 && (!v.does("posts") || v.endpoint != c.watcher) &&
		(refused || next > c.next+1 || next >= c.end || n == c.next && final(p))
	var short wire.NackCode
	switch {
	case stores && n >= c.cleared+16:
		short = wire.NackNoGtdDelAvail
	case v.does("reads") && m.owed == m.r.p.ResponseSlots():
		short = wire.NackNoResource
	case !m.fits(v) || tells && m.inboxes[c.watcher].full():
		short = wire.NackNoSESMsgAvail
	}
	if short != 0 {
		m.counts[map[bool]string{true: "rx_inbox_full", false: "rx_no_response_room"}[short == wire.NackNoSESMsgAvail]]++
		m.nack(p, c.remote, short, 0)
		if n == c.next {
			c.nacked, c.dropped = true, n
		}
		return ruling{}, false
	}

	g = m.act(v)
	if tells {
		g.told = c.watcher
		m.inboxes[c.watcher].eventsTaken++
	}
	if v.does("reads") {
		m.owed++
	}
	if v.once {
		m.boundTo, m.boundAt = c, n-v.before
	}
	if g.ack.stores = stores; stores {
		c.kept[n] = true
	}
	c.watch(n, v)
	g.ack.due = c.count(n, p, len(m.r.encode(p.onWire(), p.ses, p.extension))) || stores
	c.received[n], c.next, c.nacked = true, next, false
	return g, true
}

func final(p packet) bool {
	h, ok := p.ses.(*wire.StandardRequest)
	return !ok || h.EOM
}

func (c *pdc) watch(n int, v verdict) {
	switch {
	case v.does("posts") && n >= c.poster && v.before == 0:
		c.watcher, c.poster, c.end = v.endpoint, n, n+v.after+1
	case v.does("posts") && n >= c.poster:
		c.watcher, c.poster, c.end = v.endpoint, n, max(c.end, n+1)
	case v.does("posts") && v.endpoint == c.watcher:
		c.end = max(c.end, n+v.after+1)
	case v.code != 0 && v.before > 0 && n == c.next && n > c.poster:
		c.end = 0
	}
}

// count adds a packet's bytes, and reports whether it gets an ACK.
func (c *pdc) count(n int, p packet, headers int) (due bool) {
	h, nominal := p.request(), 8+headers+p.payload+4+40
	c.bytes, c.unacked = c.bytes+nominal, c.unacked+max(1024, nominal)
	due = h.AR || h.Syn || h.Retx || p.marked || c.unacked >= 16<<10 || n < c.top && c.asked
	if n >= c.top {
		c.top, c.asked = n+1, h.AR
	}
	return due
}

func (m *model) fits(v verdict) bool {
	i := m.inboxes[v.endpoint]
	return !v.does("posts") || !i.full() && (!v.does("carries") || i.unitsTaken+unitsOf(v.write.length) <= i.unitsReturned+256)
}

// act takes the room in an inbox that a verdict needs.
func (m *model) act(v verdict) ruling {
	g, i := ruling{placement: v.write, action: v.action, ack: ack{code: v.code}}, m.inboxes[v.endpoint]
	if v.does("posts") {
		g.posted = v.endpoint
		i.eventsTaken++
	}
	if v.does("carries") {
		g.address = payloadsOf(v.endpoint) + uint64(i.unitsTaken%256*64)
		i.unitsTaken += unitsOf(v.write.length)
	}
	if g.length == 0 {
		g.placement = placement{}
	}
	switch {
	case v.code != 0:
		m.counts["requests_refused"]++
	case v.action == "" && v.endpoint == 0:
		m.counts["rx_stray_responses"]++
	default:
		m.counts["requests_received"]++
	}
	return g
}

// loose says what a RUDI or UUD request must cause.
func (m *model) loose(p packet, v verdict) {
	var g ruling
	to := m.r.envelopeOf(p, 0)
	if !m.fits(v) {
		m.counts["rx_inbox_full"]++
	} else if acted := m.act(v); to.mode == abi.ModeRUDI || v.code == 0 {
		g = acted
		g.to, g.ack.due = to, to.mode == abi.ModeRUDI && !v.does("reads")
	}
	m.rulings = append(m.rulings, g)
}
