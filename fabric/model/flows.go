package model

import (
	"cmp"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/workload"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// A flowLoad is a traffic matrix in a run.
type flowLoad struct {
	*workload.Flows
	run       *run
	transport engine.Transport
	matrix    traffic.Matrix
}

func (r *run) newFlowLoad(t engine.Transport, m traffic.Matrix) (*flowLoad, error) {
	if m.Nodes > len(r.net.Hosts) {
		return nil, fmt.Errorf("the traffic is for %d nodes, but the topology has %d", m.Nodes, len(r.net.Hosts))
	}
	flows, err := workload.NewFlows(r.net, t, m)
	return &flowLoad{flows, r, t, m}, err
}

func (l *flowLoad) payload() (bytes int64) {
	for _, f := range l.matrix.Flows {
		bytes += f.Bytes
	}
	return bytes
}

func (l *flowLoad) flows() []Flow {
	flows := make([]Flow, len(l.Times))
	for i, t := range l.Times {
		f := l.matrix.Flows[i]
		flows[i] = Flow{From: f.From, To: f.To, Bytes: f.Bytes}
		if t.Start != engine.Never {
			flows[i].Started, flows[i].Start = true, t.Start.Duration()
		}
		if t.Finish != engine.Never {
			flows[i].Finish = t.Finish.Duration()
		}
	}
	return flows
}

func (l *flowLoad) report(r *Result) {
	r.Flows, r.Ideal = l.flows(), l.ideal()
	var total, completed time.Duration
	for _, f := range r.Flows {
		if f.Finish > 0 {
			r.LastFinish, r.MaxFCT = max(r.LastFinish, f.Finish), max(r.MaxFCT, f.FCT())
			r.MinFCT = min(cmp.Or(r.MinFCT, f.FCT()), f.FCT())
			total, completed = total+f.FCT(), completed+1
		}
	}
	r.MeanFCT = total / max(completed, 1)
}

// ideal returns the last finish by [traffic.Engine.Ideal], or 0 if some flow has no path at the start.
func (l *flowLoad) ideal() time.Duration {
	triggers, err := traffic.NewEngine(l.matrix)
	if err != nil {
		return 0
	}
	cuts, overhead, reachable := l.run.net.Cuts(), int64(l.transport.Traits().Overhead), true
	ideal := triggers.Ideal(l.run.roundTrip(l.transport), func(flows []traffic.Flow) time.Duration {
		floor := cuts.Floor(len(flows), func(i int) (from, to int, wireBytes int64) {
			f := flows[i]
			return f.From, f.To, f.Bytes + (f.Bytes+engine.MTU-1)/engine.MTU*overhead
		})
		if floor >= float64(fabric.Unreachable) {
			reachable = false
			return 0
		}
		return time.Duration(floor)
	})
	if !reachable {
		return 0
	}
	return ideal
}
