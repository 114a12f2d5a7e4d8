// Package link has the Ultra Ethernet link options, for the links of any Ethernet model: link-level
// retry (LLR) and credit-based flow control (CBFC). Both ends of every link have the same settings.
package link

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// Bytes on the wire.
const (
	orderedSetBytes = 8
	minFrame        = 84
	maxFrame        = engine.MTU + 256 // with any model's headers
)

// Fit gives a network the options that the parameters link.* ask for. The network must have all its lanes.
func Fit(n *engine.Network, spec engine.Spec, set param.Scope) error {
	if !spec.Ethernet {
		if given := set.Given(); len(given) > 0 {
			return fmt.Errorf("%.40s is an option of Ethernet links, and the links of %s are not Ethernet", given[0], spec.Name)
		}
		return nil
	}
	if set.Bool("llr", false, param.Ours, "link-level retry, which our card's MAC lacks") {
		fitLLR(n, set)
	}
	if set.Bool("cbfc", false, param.Ours, "link credits in place of pausing, dropping or trimming data; our card's MAC lacks them") {
		return fitCBFC(n, set)
	}
	return nil
}

// longest returns the greatest round trip of a link, without the time to send anything, and the most bytes that one carries in it.
func longest(n *engine.Network) (roundTrip engine.Time, bytes int) {
	for _, t := range n.Topology.Tiers {
		both := fabric.TimeOf(2 * t.Latency)
		roundTrip, bytes = max(roundTrip, both), max(bytes, int(float64(both)*float64(t.Gbps)/float64(8000*n.Planes)))
	}
	return roundTrip, bytes
}

// sendOrderedSet cuts a short message into whatever the port is sending. A port that is down sends nothing.
func sendOrderedSet(n *engine.Network, o *engine.Port, to engine.Handler, kind uint8, count uint32) {
	if o.Speed() > 0 {
		p := n.NewPacket()
		p.To, p.Bytes, p.Kind, p.LinkSeq = to, orderedSetBytes, kind, count
		o.Interject(p)
	}
}
