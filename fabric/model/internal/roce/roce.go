// Package roce models RoCEv2.
package roce

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
)

// Bytes on the wire.
const (
	Overhead = 82 // Ethernet 38, IPv4 20, UDP 8, BTH 12, ICRC 4
	RETH     = 16 // on the first packet of a write
	AckBytes = 86
)

// Spec is the model.
var Spec = engine.Spec{Name: "roce", Title: "RoCEv2", Ethernet: true, Shares: true, Variants: []engine.Variant{{Name: "default"}}, New: build}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	return rc.New(n, rc.Options{
		Overhead: Overhead, FirstExtra: RETH, AckBytes: AckBytes, Retry: rc.ReadRetry(set),
		Acks: n.AddLane(engine.Lane{Name: "roce control", Urgent: true}),
		Data: n.AddLane(engine.Lane{Name: "roce", Limit: n.DefaultQueues().Dropping}),
		QPs:  set.Int("qps", 1, 1, 128, param.Public, "queue pairs to each connection"),
	}), nil
}
