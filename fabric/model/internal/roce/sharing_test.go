package roce_test

import (
	"math"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// beside returns the share of 100 Gb/s that a flow gets, in bytes on the wire, once another transport's are under way.
func beside(t *testing.T, own, other string, set map[string]string, flow traffic.Flow, others ...traffic.Flow) (float64, model.Result) {
	t.Helper()
	flow.Bytes, flow.Start = 4e6, 300*time.Microsecond
	for i := range others {
		others[i].Bytes = 100e6
	}
	r, err := model.Run(t.Context(), model.Config{
		Transport: own, Set: set, Topology: rig.LeafSpine(1, 6, 6, 100), Seed: 1, Traffic: traffic.Matrix{Nodes: 6, Flows: []traffic.Flow{flow}},
		Background: &model.Background{Transport: other, Traffic: traffic.Matrix{Nodes: 6, Flows: others}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return 8 * 4e6 / 4096 * float64(r.PacketBytes) / float64(r.MaxFCT.Nanoseconds()) / 100, r
}

func TestRoCEAndUETShareALinkByWeight(t *testing.T) {
	for weight, want := range map[string]float64{"1": 0.5, "3": 0.75} {
		set := map[string]string{"roce.weight": weight, "roce.dcqcn": "off"}
		if got, _ := beside(t, "roce", "uet", set, traffic.Flow{From: 1}, traffic.Flow{From: 2}, traffic.Flow{From: 3}); math.Abs(got-want) > 0.03 {
			t.Errorf("with weight %s RoCE gets %.3f of the link, want %.2f", weight, got, want)
		}
		if got, _ := beside(t, "uet", "roce", set, traffic.Flow{From: 1}, traffic.Flow{From: 2}, traffic.Flow{From: 3}); math.Abs(got-(1-want)) > 0.03 {
			t.Errorf("with weight %s UET gets %.3f of the link, want %.2f", weight, got, 1-want)
		}
	}
}

func TestOnlyRoCEsClassPauses(t *testing.T) {
	// Host 1's part in an incast is a quarter of its link. A flow of the same class is held to that too, and UET gets the rest.
	for own, want := range map[string]float64{"roce": 0.25, "uet": 0.75} {
		got, r := beside(t, own, "roce", map[string]string{"roce.dcqcn": "off", "roce.buffer": "4M"}, traffic.Flow{From: 1, To: 5},
			traffic.Flow{From: 1}, traffic.Flow{From: 2}, traffic.Flow{From: 3}, traffic.Flow{From: 4})
		if math.Abs(got-want) > 0.04 || r.Counters["pauses"] == 0 || r.Switches.Drops > 0 {
			t.Errorf("%s gets %.3f of a paused link, want %.2f; %v, %+v", own, got, want, r.Counters, r.Switches)
		}
	}
}
