package receiver_test

import (
	"math/rand/v2"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A line is what one packet of a flow is, each time that it is sent.
type line struct {
	changes []change
	verdict verdict
}

// A talker sends a flow's messages over a bad network.
type talker struct {
	*pdc
	random *rand.Rand
	script []line
	sent   int
	// In each round, the odds against a message that is no plain write, and against filling the oldest hole.
	plainness, patience int
}

// compose adds a message to the script.
func (t *talker) compose() {
	random := t.random
	packets, kind, endpoint := 1, -1, pid
	if random.IntN(t.plainness) == 0 {
		packets, kind = 1+random.IntN(2)*random.IntN(6), random.IntN(10)
		if kind < 4 && random.IntN(6) == 0 {
			endpoint = otherPID
		}
	}
	for i := range packets {
		size := random.IntN(40) * random.IntN(26)
		l := line{[]change{sized(size)}, verdict{endpoint: endpoint, before: i, action: "writes", write: placementOf(len(t.script))}}
		v := &l.verdict
		if v.write.length = size; packets > 1 {
			l.changes, v.write = []change{part(i, packets)}, placement{regionAddress + uint64(i*mtu), 56, mtu}
		}
		if i == 0 {
			v.after = packets - 1
		}
		add := func(changes ...change) { l.changes = append(l.changes, changes...) }
		switch {
		case kind == 0 || kind == 1:
			add(send)
			v.action = "carries posts"
		case (kind == 2 || kind == 3) && i == 0:
			add(immediate)
			v.action = "writes posts"
		case kind == 4:
			add(read)
			v.action, v.write, v.read = "reads", placement{}, true
		case kind == 5 && packets == 1:
			add(sized(8), fetchAdd)
			v.action, v.write = "atomic fetches", placement{}
		case kind == 6 && packets > 1:
			add(deferrable)
			v.action, v.write, v.after = map[bool]string{true: "posts defers"}[i == 0], placement{}, 0
		case kind == 7:
			add(once)
			v.once = true
		case kind == 8:
			add(badKey)
			*v = verdict{code: wire.RCBadMKey, before: i}
		}
		if endpoint == otherPID {
			add(elsewhere)
		}
		if kind >= 0 && random.IntN(12) == 0 {
			add(aborted)
			*v = verdict{code: wire.RCInitiatorError, before: i, read: v.read}
		}
		t.script = append(t.script, l)
	}
}

// choose picks the packet that arrives next.
func (t *talker) choose() int {
	switch chance := t.random.IntN(100); {
	case t.random.IntN(t.patience) == 0:
		return t.next
	case chance < 1:
		return t.next + 1020 + t.random.IntN(8) // about the window's edge
	case chance < 6:
		return max(0, t.next-1-t.random.IntN(20))
	case chance < 16 && len(t.kept) > 0:
		return t.covered()
	case chance < 30:
		return t.next + 1 + t.random.IntN(max(1, t.sent-t.next))
	case chance < 35 && t.patience < 50:
		t.sent++ // one is lost
	}
	if t.sent = max(t.sent, t.next); t.sent > t.next+2*t.patience {
		t.sent = t.next + 1
	}
	t.sent++
	return t.sent - 1
}

func (t *talker) packet(n int) (p packet, v verdict) {
	switch {
	case t.own && n%11 == 0:
		p = t.data(n, unasked)
	case t.own:
		p, v = t.data(n), verdict{action: "writes delivers", write: dataPlacementOf(n)}
	default:
		for len(t.script) <= n {
			t.compose()
		}
		p, v = t.write(n, t.script[n].changes...), t.script[n].verdict
	}
	for _, change := range []change{ar, retx, retx, marked} {
		if t.random.IntN(12) == 0 {
			change(&p)
		}
	}
	p.cc, p.target = t.random.IntN(2) == 0, t.random.Uint32()>>8
	p.spilt = t.random.IntN(60) == 0
	return p.with(t.clearing(min(n, t.next+2-t.random.IntN(32)))), v
}

// strike sends one packet, and tells the model.
func (m *model) strike(t *talker) {
	r := m.r
	var p packet
	switch chance := r.Rand.IntN(100); {
	case chance < 3:
		n := t.next + 2 - r.Rand.IntN(20)
		p = t.clear(n)
		m.clear(t.pdc, n)
	case chance < 5:
		p = t.probe()
		m.probe(t.pdc)
	case chance < 6:
		p = t.write(t.next, func(p *packet) { p.bad = true })
		m.rulings = append(m.rulings, ruling{})
	case chance < 7:
		p, _ = t.packet(t.next)
		p = p.with(trimmed, func(p *packet) { p.spilt = false })
		m.nack(p, t.remote, wire.NackTrimmed, 0)
		m.rulings = append(m.rulings, ruling{})
		m.counts["rx_trimmed"]++
	case chance < 8:
		p = m.creditRequest(t.pdc, r.Rand.Uint32()>>8)
	case chance < 12:
		l := []line{
			{[]change{rudi}, verdict{action: "writes", write: placement{regionAddress + 8, 52, 8}}},
			{[]change{read, rudi}, verdict{action: "reads"}},
			{[]change{badKey, rudi}, verdict{code: wire.RCBadMKey}},
			{[]change{sized(mtu), datagram}, verdict{action: "carries posts", endpoint: pid, write: placement{0, 48, mtu}}},
			{[]change{aborted, datagram}, verdict{code: wire.RCInitiatorError}},
		}[r.Rand.IntN(5)]
		p = t.write(1, l.changes...)
		m.loose(p, l.verdict)
	default:
		var v verdict
		p, v = t.packet(t.choose())
		m.request(t.pdc, p, v)
	}
	r.send(p)
}

// tend does what the host and the send half do between rounds.
func (m *model) tend(talkers []*talker) {
	r := m.r
	for _, endpoint := range []int{pid, otherPID} {
		i := m.inboxes[endpoint]
		if r.Rand.IntN(30) == 0 {
			log2 := 2 + r.Rand.IntN(5)
			r.openEndpoint(endpoint, uint8(log2))
			*i = inbox{events: 1 << log2}
		}
		if r.Rand.IntN(4) > 0 {
			i.eventsReturned = max(i.eventsReturned, i.eventsTaken-r.Rand.IntN(3))
			i.unitsReturned = max(i.unitsReturned, i.unitsTaken-r.Rand.IntN(400))
			r.credit(endpoint, i.eventsReturned, i.unitsReturned)
		}
		r.run()
	}
	for range r.Rand.IntN(m.owed + 1) {
		r.served.Send(hdltest.Values{})
		m.owed--
	}
	if r.Rand.IntN(4) == 0 {
		r.register(onceKey, pid)
		m.boundTo = nil
	}
	if t := talkers[r.Rand.IntN(len(talkers))]; t.own && r.Rand.IntN(20) == 0 {
		t.start, t.mode = r.Rand.Uint32(), abi.Mode(r.Rand.IntN(2))
		t.pdc, t.sent = newPDC(r.home(t.flow, 0)), 0
		t.own = true
	}
	r.run()
}

// pester sends credits that must change nothing, as often as they may come.
func (m *model) pester(n int) {
	for range n {
		endpoint := []int{pid, otherPID}[m.r.Rand.IntN(2)]
		i := m.inboxes[endpoint]
		wrong := [][2]int{{0, 0}, {-1, 0}, {0, -1}, {i.events + 1, 0}, {0, 257}}[m.r.Rand.IntN(5)]
		m.r.credit(endpoint, i.eventsReturned+wrong[0], i.unitsReturned+wrong[1])
	}
}

func randomRun(t *testing.T, p arch.Params, rounds int) {
	r := newRig(t, p, abi.ProtectCRC)
	r.jitter, r.placements.Stall = true, 0.5
	m := &model{r: r, inboxes: map[int]*inbox{pid: {events: 4}, otherPID: {events: 4}}, counts: map[string]int{"pdcs_accepted": 4}}
	var talkers []*talker
	for i := range 4 {
		c := newPDC(flow{host: i / 2, local: uint16(1 + i%2), start: -uint32(r.Rand.IntN(300)), mode: abi.Mode(i / 3)})
		first := c.write(0)
		r.send(first)
		c.remote, c.life = uint16(1+i), i
		m.request(c, first, verdict{action: "writes", write: placementOf(0)})
		talkers = append(talkers, &talker{pdc: c, random: r.Rand, script: []line{{}}})
	}
	talkers = append(talkers, &talker{pdc: newPDC(r.home(peer, 0)), random: r.Rand})
	talkers[4].own = true

	told, replays := 0, 0
	for round := range rounds {
		for i, t := range talkers {
			// The first flow is mostly plain writes behind old holes, so that its window's words fill.
			if t.plainness, t.patience = 1+r.Rand.IntN(4), 2+r.Rand.IntN(4); i == 0 {
				t.plainness, t.patience = 300, []int{3, 20, 300, 600}[round/20%4]
			}
		}
		m.pester(100)
		for range 8 {
			t := talkers[max(0, r.Rand.IntN(len(talkers)+2)-2)]
			for range 1 + r.Rand.IntN(12) {
				m.strike(t)
			}
		}
		rulings, nacks := r.run()
		compare(t, round, "ruling", rulings, m.rulings)
		compare(t, round, "NACK", nacks, m.nacks)
		compare(t, round, "demand", r.demands, m.demands)
		for _, g := range rulings {
			told += min(g.told, 1)
			if g.ack.replays {
				replays++
			}
		}
		m.rulings, m.nacks, m.demands, r.demands = nil, nil, nil, nil
		m.tend(talkers)
	}
	r.counted(m.counts)
	t.Logf("%d told, %d replays, %v", told, replays, m.counts)
	for _, name := range []string{"rx_duplicates", "rx_out_of_window", "rx_out_of_order", "rx_inbox_full", "rx_no_response_room"} {
		if m.counts[name] == 0 {
			t.Errorf("the run had no %s", name)
		}
	}
	if told == 0 || replays == 0 {
		t.Error("the run told no watcher, or replayed no response")
	}
}

func compare[T comparable](t *testing.T, round int, what string, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("round %d, %s %d:\n got %+v\nwant %+v", round, what, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("round %d: got %d of %d %ss", round, len(got), len(want), what)
	}
}

func TestRandomTraffic(t *testing.T) {
	t.Run("narrow", func(t *testing.T) { randomRun(t, small(128), 400) })
	t.Run("default", func(t *testing.T) { randomRun(t, arch.Default(), 200) })
}
