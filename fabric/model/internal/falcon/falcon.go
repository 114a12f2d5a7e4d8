// Package falcon models Google's Falcon: Swift, selective resends and several flows to a connection, over ECMP and tail drop.
// Its public defaults are those of Google's simulator, Isekai.
package falcon

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/ring"
)

const (
	overhead = 190 // bytes on the wire: Ethernet 38, IPv6 40, UDP 8, PSP 40, Falcon 36, RDMA 28
	maxFlows = 4
	maxSpan  = 512 // packets in the third generation's bitmap

	usualWindow = 256 // Isekai's greatest, and the second generation's bitmap
)

// Spec is the model.
var Spec = engine.Spec{
	Name: "falcon", Title: "Falcon", Ethernet: true, Shares: true, New: build,
	Variants: []engine.Variant{
		{Name: "isekai"},
		{Name: "base-rtt", Set: map[string]string{"fit_base": "on"}},
		{Name: "warm", Set: thirdGeneration("fit_start")},
		{Name: "fitted", Set: thirdGeneration("fit_start", "fit_base", "fit_scaling")},
	},
}

// thirdGeneration returns the settings of Isekai's examples at 800G, with some switches on.
// Their window of 256 packets of 8 KiB is 512 of ours.
func thirdGeneration(on ...string) map[string]string {
	set := map[string]string{"bitmap": "512", "most_window": "512", "schedule": "open", "tlp_after": "0", "tlp_rtts": "1.1"}
	for _, name := range on {
		set[name] = "on"
	}
	return set
}

// A transport is the NICs of all hosts.
type transport struct {
	settings
	net        *engine.Network
	data, acks engine.LaneID
	drained    []engine.Time // by host: when its NIC's buffer is empty
	spare      ring.Pool[record]

	racks, probes, duplicates, paced, repaths, reroutes, nicCuts, nicDrops *uint64
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	t := &transport{
		settings: readSettings(n, set), net: n, drained: make([]engine.Time, len(n.Hosts)),
		racks: n.Counter("rack_resends"), probes: n.Counter("tail_probes"), duplicates: n.Counter("duplicates"), paced: n.Counter("paced"),
		repaths: n.Counter("plb_repaths"), reroutes: n.Counter("timeout_repaths"), nicCuts: n.Counter("nic_window_cuts"), nicDrops: n.Counter("nic_drops"),
	}
	t.data = n.AddLane(engine.Lane{Name: "falcon", Limit: t.queue})
	if t.acks = t.data; t.acksFirst {
		t.acks = n.AddLane(engine.Lane{Name: "falcon control", Urgent: true})
	}
	return t, nil
}

// Traits implements engine.Transport. A sender may rightly try as often as it is allowed, at the least window, across full queues.
func (t *transport) Traits() engine.Traits {
	const queuesOnPath, mostPatience = 5, 3600_000 * engine.Millisecond
	rtt := float64(t.baseRTT + queuesOnPath*t.queueTime + t.ackDelay)
	try := float64(t.timeout+t.probeAfter) + rtt*(t.timeoutRTTs+t.probeRTTs+1/t.leastWindow)
	return engine.Traits{Overhead: overhead, AckBytes: t.ackBytes, Patience: engine.Time(min(float64(t.retries+2)*try, float64(mostPatience)))}
}

// Connect implements engine.Transport.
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
