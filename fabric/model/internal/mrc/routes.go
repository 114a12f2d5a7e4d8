package mrc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// sourceRoutes are switches under static SRv6. A packet's Entropy numbers its path, and no switch knows of any dead link.
// Consecutive numbers take the uplinks of each tier in turn, and an answer with the same number comes back by the same links.
type sourceRoutes struct{ leafUplinks uint32 }

func newSourceRoutes(n *engine.Network) sourceRoutes {
	return sourceRoutes{uint32(len(n.Switches[0].Uplinks))}
}

// Forward implements engine.Forwarder.
func (r sourceRoutes) Forward(at *engine.Node, p *engine.Packet) {
	choices, digit := at.Toward(int(p.Dst)), p.Entropy
	if toCores := at.Tier == 1 && !at.Above(int(p.Dst)); toCores || at.Tier == 2 {
		digit = p.Entropy/r.leafUplinks + p.Entropy%r.leafUplinks
	}
	choices[digit%uint32(len(choices))].Send(p)
}
