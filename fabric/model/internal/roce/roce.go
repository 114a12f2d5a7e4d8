// Package roce models RoCEv2: go-back-N over ECMP, with PFC and DCQCN.
package roce

import (
	"maps"
	"slices"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/pfc"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
)

// Bytes on the wire.
const (
	Overhead = 82 // Ethernet 38, IPv4 20, UDP 8, BTH 12, ICRC 4
	RETH     = 16 // on the first packet of a write
	AckBytes = 86
	CNPBytes = 98
)

// Patient is a timeout for PFC alone, whose queues can outlast the usual one and so cause resends without any loss.
const Patient = "67ms"

// Spec is the model.
var Spec = engine.Spec{Name: "roce", Title: "RoCEv2", Ethernet: true, Shares: true, New: build, Variants: variants()}

// variants returns each set of DCQCN's values, and PFC alone, with 1, 4 and 16 queue pairs.
func variants() (all []engine.Variant) {
	for _, law := range []engine.Variant{
		{Name: "hpcc"},
		{Name: "conweave", Set: map[string]string{"dcqcn": "conweave"}},
		{Name: "original", Set: map[string]string{"dcqcn": "original"}},
		{Name: "pfc", Set: map[string]string{"dcqcn": "off", "timeout": Patient}},
	} {
		all = append(all, law)
		for _, qps := range []string{"4", "16"} {
			set := map[string]string{"qps": qps}
			maps.Copy(set, law.Set)
			all = append(all, engine.Variant{Name: law.Name + "-" + qps + "qp", Set: set})
		}
	}
	return append(all, engine.Variant{Name: "pfc-ack4", Set: map[string]string{"dcqcn": "off", "timeout": Patient, "ack_every": "4"}})
}

// outage returns for how long a link that dies during the run drops its flows' packets.
func outage(n *engine.Network) engine.Time {
	if slices.ContainsFunc(n.Changes, func(c fabric.LinkChange) bool { return c.At > 0 && c.Speed == 0 }) {
		return fabric.TimeOf(n.Reroute)
	}
	return 0
}

func build(n *engine.Network, set param.Scope) (engine.Transport, error) {
	o := rc.Read(set, outage(n))
	o.Overhead, o.FirstExtra, o.AckBytes = Overhead, RETH, AckBytes
	o.QPs = set.Int("qps", 1, 1, 128, param.Public, "queue pairs to each connection; NCCL opens one")
	data := engine.Lane{Name: "roce", Weight: set.Int("weight", 1, 1, 100, param.Assumed, "of its class on a link that it shares with UET, which has 1")}
	lossless, buffer := set.Bool("pfc", true, param.Public, "whether switches pause; otherwise a full queue drops"), pfc.Read(n, set)
	law, err := readDCQCN(n, set)
	if err != nil {
		return nil, err
	}
	if !lossless {
		data.Limit = buffer.LoneQueue()
	} else if data.Flow, err = pfc.New(n, buffer); err != nil {
		return nil, err
	}
	o.Acks = n.AddLane(engine.Lane{Name: "roce control", Urgent: true})
	if law != nil {
		data.Marking, law.lane, o.Govern = law.marking, o.Acks, law.govern
	}
	o.Data = n.AddLane(data)
	return rc.New(n, o), nil
}
