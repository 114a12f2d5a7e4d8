package roce

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func TestALoneFlowReachesTheCeiling(t *testing.T) {
	for _, gbps := range []int{100, 400} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, gbps)}, nil)
		fcts := r.Flows(traffic.Flow{From: 0, To: 2, Bytes: 1 << 20}, traffic.Flow{From: 0, To: 2, Bytes: 2 << 20, Start: time.Millisecond})
		if got := rig.Gbps(1<<20, fcts[1]-fcts[0]) / float64(gbps); math.Abs(got-0.980) > 0.0005 {
			t.Errorf("at %dG it reaches %.4f of the rate, want 0.980", gbps, got)
		}
	}
}

// bystander runs an incast to host 0, of which one flow comes from the other leaf. Later another flow joins that one as far as leaf 0.
func bystander(t *testing.T, law string) (r *rig.Rig, gbps float64) {
	r = rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 4, 1, 100)}, map[string]string{"roce.dcqcn": law, "roce.timeout": Patient})
	flows := []traffic.Flow{{From: 5, To: 1, Bytes: 2e6, Start: 1500 * time.Microsecond}}
	for _, from := range []int{1, 2, 3, 4} {
		flows = append(flows, traffic.Flow{From: from, To: 0, Bytes: 12e6})
	}
	return r, rig.Gbps(2e6, r.Flows(flows...)[0])
}

func TestPFCDropsNothingButBlocksABystander(t *testing.T) {
	// The paused link passes as many of the bystander's packets as of the incast's, which gets a quarter of its port.
	r, gbps := bystander(t, "off")
	if r.Counters()["pauses"] == 0 || r.Totals().Drops > 0 || r.Counts.Retransmits > 0 || gbps > 25 {
		t.Errorf("%v, %d drops, %+v; the bystander got %.1f Gb/s, want at most 25", r.Counters(), r.Totals().Drops, r.Counts, gbps)
	}
}

func TestDCQCNCutsThePausesAndSparesTheBystander(t *testing.T) {
	alone, _ := bystander(t, "off")
	for _, law := range []string{"hpcc", "conweave", "original"} {
		r, gbps := bystander(t, law)
		if c := r.Counters(); c["pauses"] > alone.Counters()["pauses"]/10 || c["rate_cuts"] == 0 || gbps < 30 {
			t.Errorf("%s: %v against %v under PFC alone; the bystander got %.1f Gb/s, want well over 25", law, c, alone.Counters(), gbps)
		}
	}
}

func TestWithoutPFCAnIncastDropsAndRecovers(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(1, 8, 8, 100)}, map[string]string{"roce.pfc": "off", "roce.buffer": "9M"})
	incast, _ := traffic.Incast(8, 1e6)
	r.Flows(incast.Flows...)
	if sum := r.Totals(); sum.Drops == 0 || r.Counters()["pauses"] > 0 || sum.MaxQueue < 1<<20 || sum.MaxQueue > 1<<20+4194 {
		t.Errorf("%+v, %v; want drops at a ninth of the buffer, and no pauses", sum, r.Counters())
	}
}

func TestHashingLeavesUplinksIdleAndMoreQueuePairsFillThem(t *testing.T) {
	const leaves = 256
	for qps, flows := range map[string]float64{"1": 8, "4": 32} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(leaves, 8, 8, 100)}, map[string]string{"roce.qps": qps})
		var shift []traffic.Flow
		for host := range 8 * leaves {
			shift = append(shift, traffic.Flow{From: host, To: (host + 8) % (8 * leaves), Bytes: 4 * engine.MTU})
		}
		r.Flows(shift...)
		used := 0.0
		for _, leaf := range r.Switches[:leaves] {
			for _, o := range leaf.Uplinks {
				if o.Counts.MaxQueue > 0 {
					used += 1.0 / (8 * leaves)
				}
			}
		}
		if want := 1 - math.Pow(7.0/8, flows); math.Abs(used-want) > 0.02 {
			t.Errorf("with %s queue pairs %.3f of the uplinks carry data, want %.3f", qps, used, want)
		}
	}
}

func TestGoodputUnderLossIsGoBackNsButForTimeouts(t *testing.T) {
	for gbps, want := range map[int]float64{100: 0.78, 400: 0.47} {
		const bytes = 100e6
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 1, 1, gbps), Loss: 0.01}, nil)
		r.Endpoint = engine.Endpoint{} // which leaves the formula's round trip
		took := r.Flows(traffic.Flow{From: 0, To: 1, Bytes: bytes})[0]
		ceiling, waited := 0.98*float64(gbps), engine.Time(r.Counts.Timeouts)*(4096*engine.Nanosecond<<8)
		all, between := rig.Gbps(bytes, took)/ceiling, rig.Gbps(bytes, took-waited)/ceiling
		if all > want || math.Abs(between-want) > 0.04 || r.Counts.Timeouts > r.Counters()["naks"]/10 {
			t.Errorf("%dG: %.3f of the ceiling, or %.3f without its %d timeouts; want %.2f", gbps, all, between, r.Counts.Timeouts, want)
		}
	}
}

func TestADeadLinkFailsItsFlowsUnlessRoutingLearns(t *testing.T) {
	var flows []traffic.Flow
	for host := range 8 {
		flows = append(flows, traffic.Flow{From: host, To: host + 8, Bytes: 500_000})
	}
	s := engine.Setup{Topology: rig.LeafSpine(2, 8, 2, 100), Changes: rig.Changes(t, "leaf1-spine0=down@20us")}
	if _, err := rig.New(t, Spec, s, nil).Try(flows...); err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Errorf("without rerouting: %v", err)
	}
	// Seven retries of 1 ms would not outlast the second.
	for reroute, most := range map[time.Duration]time.Duration{100 * time.Microsecond: 2 * time.Millisecond, 10 * time.Millisecond: 13 * time.Millisecond} {
		s.Reroute = reroute
		r := rig.New(t, Spec, s, nil)
		if last := slices.Max(r.Flows(flows...)).Duration(); r.Totals().Lost == 0 || last > most {
			t.Errorf("rerouting after %v: %d packets lost, and the last flow took %v", reroute, r.Totals().Lost, last)
		}
	}
}
