// Package uet models our own card. Its parts follow those of the RTL, packet by packet instead of cycle by cycle:
//
//	messages > scheduler > payload read > port > target > ACK, NACK, credit
//	             ^    ^         ^           ^                    v
//	          wallet  window  resends     paths  <----------- initiator < timer
package uet

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// The names of the lanes.
const (
	ControlLane = "uet control"
	DataLane    = "uet"
)

// Spec is the model.
var Spec = engine.Spec{
	Name: "uet", Title: "Ultra Ethernet (uetnic)", Ethernet: true, Shares: true, New: build,
	Variants: []engine.Variant{
		{Name: "nscc"},
		{Name: "rccc", Set: map[string]string{"cc": "rccc"}},
		{Name: "nscc-drop", Set: map[string]string{"overflow": "drop"}},
		{Name: "nscc-oblivious", Set: map[string]string{"spray": "oblivious"}},
	},
}

// A transport is the cards of all hosts.
type transport struct {
	net *engine.Network
	settings
	control, data engine.LaneID

	cards    []card
	contexts map[[2]int32]*context // by source and destination
	rings    trackerPool
	made     struct {
		contexts engine.Arena[context]
		pdcs     engine.Arena[pdc]
	}

	counts struct{ probes, deferred, inferred, decreases, adapts, moves, credits, requests *uint64 }
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	s, err := readSettings(n, set)
	if err != nil {
		return nil, err
	}
	t := &transport{net: n, settings: s, cards: engine.Table[card](len(n.Hosts)), contexts: map[[2]int32]*context{}}
	t.addLanes(set)
	for host := range t.cards {
		t.cards[host].open(t, host)
	}
	c := &t.counts
	c.probes, c.deferred, c.inferred = n.Counter("probes_sent"), n.Counter("resends_deferred"), n.Counter("losses_inferred")
	c.decreases, c.adapts, c.moves = n.Counter("window_decreases"), n.Counter("quick_adapts"), n.Counter("paths_moved")
	if t.credited {
		c.credits, c.requests = n.Counter("credits_sent"), n.Counter("credit_requests_sent")
	}
	return t, nil
}

// addLanes gives the switches the queues of a fabric.Clos.
func (t *transport) addLanes(set param.Scope) {
	const mostQueue = 1 << 29
	size := func(name string, usual, least int, doc string) int {
		return set.Size(name, min(usual, mostQueue), least, mostQueue, param.Ours, doc)
	}
	usual := t.net.DefaultQueues()
	data := engine.Lane{Name: DataLane, Limit: usual.Dropping}
	if t.trims {
		data.Limit, data.TrimBytes = usual.Trimming, trimmedBytes
	}
	data.Limit = size("queue", data.Limit, 1, "the data queue of each switch port; the control queue holds twice as much")
	from := size("mark_from", usual.MarkFrom, 0, "the queue above which a switch begins to mark")
	to := size("mark_to", max(usual.MarkTo, from), max(from, 1), "the queue above which it marks all")
	data.Marking = engine.Marking{From: from, To: to, Most: 1, NotLastHop: t.credited && t.heedsMarks}

	t.control = t.net.AddLane(engine.Lane{Name: ControlLane, Urgent: true, Limit: 2 * data.Limit})
	data.TrimTo = t.control
	t.data = t.net.AddLane(data)
}

// Traits implements engine.Transport.
func (t *transport) Traits() engine.Traits {
	return engine.Traits{Overhead: t.overhead, AckBytes: t.bareAckBytes, ReadsPayload: true, Patience: 2 * (t.giveUp() + t.payloadTime(engine.MTU))}
}

// Connect implements engine.Transport. Each connection is a PDC, and all between two hosts share a congestion context.
func (t *transport) Connect(from, to int) engine.Conn {
	ends := [2]int32{int32(from), int32(to)}
	c := t.contexts[ends]
	if c == nil {
		c = &t.made.contexts.New(1)[0]
		*c = context{card: &t.cards[from], to: ends[1], window: t.tuning.Open(t.net.Now())}
		c.resize(t)
		t.contexts[ends] = c
	}
	d := &t.made.pdcs.New(1)[0]
	d.t, d.context = t, c
	if t.spraying == single {
		d.entropy = uint16(t.net.Random.Uint32())
	}
	if t.credited {
		d.credit = openCredit()
	}
	return d
}
