// Package mrc models the Multipath Reliable Connection: RoCEv2 without PFC, sprayed over
// several planes, with selective resends, trimming and Ultra Ethernet's NSCC.
package mrc

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/ring"
)

// Spec is the model. The public splits are of an 800G NIC; one plane spares a slower NIC ports that nobody builds.
var Spec = engine.Spec{
	Name: "mrc", Title: "MRC", Ethernet: true, Planes: readPlanes, New: build,
	Variants: []engine.Variant{
		{Name: "srv6-8"},
		{Name: "ecmp-8", Set: map[string]string{"routing": "ecmp"}},
		{Name: "srv6-4", Set: map[string]string{"planes": "4"}},
		{Name: "ecmp-4", Set: map[string]string{"planes": "4", "routing": "ecmp"}},
		{Name: "srv6-1", Set: map[string]string{"planes": "1"}},
		{Name: "srv6-1-drop", Set: map[string]string{"planes": "1", "overflow": "drop"}},
	},
}

// A transport is the NICs of all hosts.
type transport struct {
	settings
	net           *engine.Network
	data, control engine.LaneID
	nics          []nic
	records       ring.Pool[record]

	nacks, duplicates, skips, retirements, replacements, probes, restorations, notices, decreases, adapts *uint64
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	s, err := readSettings(n, set)
	if err != nil {
		return nil, err
	}
	t := &transport{
		settings: s, net: n, nics: make([]nic, len(n.Hosts)),
		nacks: n.Counter("nacks"), duplicates: n.Counter("duplicates"), skips: n.Counter("evs_skipped"),
		retirements: n.Counter("evs_retired"), replacements: n.Counter("evs_replaced"), restorations: n.Counter("evs_restored"),
		probes: n.Counter("probes_sent"), notices: n.Counter("port_notices"),
		decreases: n.Counter("window_decreases"), adapts: n.Counter("quick_adapts"),
	}
	t.control = n.AddLane(engine.Lane{Name: "mrc control", Urgent: true, Limit: 2 * s.queue})
	data := engine.Lane{Name: "mrc", Limit: s.queue, Marking: s.marking, TrimTo: t.control}
	if s.trims {
		data.TrimBytes = s.overhead
	}
	t.data = n.AddLane(data)
	if s.static {
		n.Forwarder = newSourceRoutes(n)
	}
	for host := range t.nics {
		t.nics[host].open(t, n.Hosts[host])
	}
	n.OnChange(func(lower *engine.Port) {
		if host := lower.Node; host.Tier < 0 {
			dead := lower.Speed() == 0
			n.After(t.portDelay, func() { t.nics[host.Index].setPort(lower.Number, dead) })
		}
	})
	return t, nil
}

// Traits implements engine.Transport.
func (t *transport) Traits() engine.Traits {
	return engine.Traits{Overhead: t.overhead, AckBytes: t.sackBytes, Patience: 2 * (t.giveUp + t.timeout)}
}

// Connect implements engine.Transport. A connection is one queue pair.
func (t *transport) Connect(from, to int) engine.Conn { return &conn{t: t, from: from, to: to} }

type conn struct {
	t        *transport
	from, to int
	sender   *sender // made when first used
}

// Send implements engine.Conn.
func (c *conn) Send(m *engine.Message) {
	if c.sender == nil {
		c.sender = c.t.newSender(c.from, c.to)
	}
	c.sender.post(m)
}
