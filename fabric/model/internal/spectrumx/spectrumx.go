// Package spectrumx models a fabric like NVIDIA's Spectrum-X, as far as public descriptions go:
// RoCEv2 over PFC, routed packet by packet and placed out of order. Its rate law is an assumption.
package spectrumx

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/pfc"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
)

// Spec is the model.
var Spec = engine.Spec{
	Name: "spectrum-x", Title: "Spectrum-X-like", Ethernet: true, Planes: readPlanes, New: build,
	Variants: []engine.Variant{
		{Name: "1-plane"},
		{Name: "4-planes", Set: map[string]string{"planes": "4"}},
		// These keep a result from resting on one assumption alone: the rate law, an ACK for each packet, or the wait after a loss.
		{Name: "pfc", Set: map[string]string{"gain": "0", "timeout": roce.Patient}},
		{Name: "pfc-ack4", Set: map[string]string{"gain": "0", "timeout": roce.Patient, "ack_every": "4"}},
		{Name: "short-gap", Set: map[string]string{"gap": "100us", "timeout": "131072ns"}},
	},
}

func readPlanes(set param.Scope) int {
	return set.Int("planes", 1, 1, engine.MaxPlanes, param.Public, "among which each link's rate is split")
}

func readOverhead(set param.Scope) int {
	return set.Size("overhead", roce.Overhead+roce.RETH, roce.Overhead, 192, param.Assumed, "on the wire beside each payload: RoCEv2's, with an address for placing it in any order")
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	local := n.NewView(set.Time("local_failover", 100*engine.Nanosecond, 0, 1000*engine.Millisecond, param.Public,
		"until a switch or NIC stops using a dead link of its own"))
	switches, law := newSwitches(n, set, local), newLaw(n, set, local)
	o := rc.Read(set, 0) // each retry takes other paths, so none has to outlast an outage
	o.Overhead, o.AckBytes, o.Govern = readOverhead(set), roce.AckBytes, law.govern
	o.Gap = set.Time("gap", engine.Millisecond, engine.Microsecond, 1000*engine.Millisecond, param.Assumed, "the age at which a gap means go-back-N")
	bdp := int(law.line * float64(n.RoundTrip(engine.MTU+o.Overhead, roce.AckBytes)) / 8000)
	mark := set.Size("mark", min(bdp, pfc.MaxBuffer), 1, pfc.MaxBuffer, param.Assumed, "the queue above which all is marked: a bandwidth-delay product")
	flow, err := pfc.New(n, pfc.Read(n, set))
	if err != nil {
		return nil, err
	}
	o.Acks = n.AddLane(engine.Lane{Name: "roce control", Urgent: true})
	o.Data = n.AddLane(engine.Lane{Name: "roce", Flow: flow, Marking: engine.Marking{From: mark, To: mark, Most: 1}})
	law.data, law.control, switches.data, n.Forwarder = o.Data, o.Acks, o.Data, switches
	return rc.New(n, o), nil
}
