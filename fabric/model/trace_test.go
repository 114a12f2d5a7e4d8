package model_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func TestATraceAddsUpAndChangesNothing(t *testing.T) {
	tier := fabric.Tier{Gbps: 100, Latency: time.Microsecond, RadixDown: 2, RadixUp: 2}
	flows, _ := traffic.Incast(4, 1<<20)
	for _, transport := range model.Transports() {
		for _, deadline := range []time.Duration{30 * time.Microsecond, 0} {
			cfg := model.Config{
				Transport: transport.Name, Topology: fabric.Topology{Nodes: 4, PodSize: 4, Tiers: []fabric.Tier{tier, tier}},
				Traffic: flows, Seed: 1, Deadline: deadline,
			}
			plain, _ := model.Run(t.Context(), cfg)
			cfg.Trace = true
			traced, _ := model.Run(t.Context(), cfg)
			trace := traced.Trace
			if traced.Trace, traced.Wall = nil, plain.Wall; !reflect.DeepEqual(plain, traced) || plain.Verified != (deadline == 0) {
				t.Fatalf("%s: without a trace %+v, and with one %+v", transport.Name, plain, traced)
			}
			periods := len(trace.Delivered)
			if periods > 512 || (trace.Period*time.Duration(periods)-trace.End).Abs() > trace.Period ||
				!slices.IsSorted(trace.Delivered) || trace.Delivered[periods-1] != plain.Delivered {
				t.Errorf("%s: by %v, in periods of %v, came %v", transport.Name, trace.End, trace.Period, trace.Delivered)
			}
			for _, p := range trace.Ports {
				var sum fabric.PortSample
				for _, s := range p.Samples {
					sum = fabric.PortSample{MaxQueue: max(sum.MaxQueue, s.MaxQueue), Bytes: sum.Bytes + s.Bytes}
				}
				last := p.Samples[periods-1]
				if sum.Bytes != int64(p.Bytes) || sum.MaxQueue != p.MaxQueue || deadline == 0 && (last.MaxQueue > 4096 || p.Name == "leaf0>host0" && p.Bytes < 3<<20) {
					t.Errorf("%s: %s has %+v, but its samples %+v and end with %+v", transport.Name, p.Name, p.PortCounts, sum, last)
				}
			}
		}
	}
}
