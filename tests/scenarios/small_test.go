package main

import (
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/sim"
)

// smallScenario has flows of one size on 4 leaves of 2 hosts and 2 spines. Each pair of hosts is a source and a destination.
func smallScenario(bytes int64, hosts [][2]int) sim.Scenario {
	s := sim.Scenario{Fabric: sim.Fabric{Topology: sim.LeafSpine(8)}, Traffic: traffic.Matrix{Nodes: 8}}
	for _, h := range hosts {
		s.Traffic.Flows = append(s.Traffic.Flows, traffic.Flow{From: h[0], To: h[1], Bytes: bytes})
	}
	return s
}

// small runs such a scenario on RTL cards.
func small(t *testing.T, variant string, bytes int64, hosts [][2]int, links ...string) sim.Outcome {
	t.Helper()
	s := smallScenario(bytes, hosts)
	for _, link := range links {
		change, err := fabric.ParseLinkChange(link)
		if err != nil {
			t.Fatal(err)
		}
		s.Changes = append(s.Changes, change)
	}
	o, err := sim.Run(t.Context(), sim.Config{Seed: 1, Congestion: variants[variant]}, s)
	if err != nil {
		t.Fatalf("%s, seed 1: %v", variant, err)
	}
	t.Logf("%s, seed 1: flows of %v to %v, %.3f of ideal; %d resends, %d timeouts; %+v", variant, o.MinFCT, o.MaxFCT, overIdeal(o), o.Retransmits, o.Timeouts, o.Switches)
	return o
}

// netOfHosts is overIdeal without the most that the hosts may add, which weighs on small flows.
func netOfHosts(o sim.Outcome) float64 { return float64(o.LastFinish-mostHostTime) / float64(o.Ideal) }

var (
	incast = [][2]int{{2, 0}, {3, 0}, {4, 0}, {6, 0}}
	// across fills both uplinks of two leaves.
	across = [][2]int{{0, 2}, {1, 3}, {2, 1}, {3, 0}}
)

func TestAnIncastIsQuickAndFair(t *testing.T) {
	const bytes = 2_000_000
	for _, variant := range algorithms {
		o, limit := small(t, variant, bytes, incast), incastLimits[variant]
		if netOfHosts(o) > limit.overIdeal || firstOverLast(o) < limit.firstOverLast {
			t.Errorf("%s: %.3f of ideal, and the first flow ends at %.3f of the last; the limits are %v", variant, netOfHosts(o), firstOverLast(o), limit)
		}
		if o.Switches.Trims == 0 || o.Retransmits > o.Packets/2 {
			t.Errorf("%s: %d trims, and %d resends of %d packets; only the first windows should overflow", variant, o.Switches.Trims, o.Retransmits, o.Packets)
		}
		if variant == "nscc" {
			if drop := small(t, "nscc_drop", bytes, incast); drop.Switches.Trims != 0 || lastFinish(drop) > dropPenalty*lastFinish(o) {
				t.Errorf("without trimming it takes %v, with %d trims; with trimming %v", drop.LastFinish, drop.Switches.Trims, o.LastFinish)
			}
		}
	}
}

func TestSprayingFillsBothSpinesWithoutResends(t *testing.T) {
	const htsimOverIdeal = 1.112 // on perm32
	if o := small(t, "nscc", 600_000, across); netOfHosts(o) > behindHtsim*htsimOverIdeal || o.Retransmits != 0 {
		t.Errorf("%.3f of ideal, with %d resends", netOfHosts(o), o.Retransmits)
	}
}

func TestASlowSpineCostsOnlyItsCapacity(t *testing.T) {
	if o := small(t, "nscc", 1_000_000, across, "spine0=0.25"); meanShare(o) < leastShare {
		t.Errorf("the mean flow gets %.3f of the capacity left", meanShare(o))
	}
}

// Short flows have no later packets to show a loss, and with one spine of two dead only one path in four works both ways.
func TestShortFlowsGetPastADeadLink(t *testing.T) {
	var all [][2]int
	for from := range 2 {
		for to := 2; to < 8; to++ {
			all = append(all, [2]int{from, to}, [2]int{to, from})
		}
	}
	for _, variant := range algorithms {
		if o := small(t, variant, 4096, all, "leaf0-spine1=down@1ns"); o.Switches.Lost == 0 || o.LastFinish > 2*time.Millisecond {
			t.Errorf("%s: %d frames were lost on the link, and the last flow ends at %v", variant, o.Switches.Lost, o.LastFinish)
		}
	}
}

func TestFlowsLeaveADeadLink(t *testing.T) {
	o := small(t, "nscc", 1_000_000, across[:2], "leaf0-spine1=down@20us")
	// One uplink is left, so all of both flows would take twice the ideal on it.
	if most := 20 + micro(recoverWithin) + 2*micro(o.Ideal)/leastShare; o.Switches.Lost == 0 || lastFinish(o) > most {
		t.Errorf("%d frames were lost on the link, and the last flow ends at %v; want at most %.0f us", o.Switches.Lost, o.LastFinish, most)
	}
}

// The RTL has one seed here, so all cases are ones in which seeds differ far less than the limit.
func TestTheModelAgreesWithTheRTL(t *testing.T) {
	const bytes, modelSeeds = 500_000, 20
	for variant, hosts := range map[string][][2]int{"nscc": across, "rccc": {{2, 0}, {3, 0}, {4, 0}, {2, 5}}, "single": across[:2]} {
		runs := sample{small(t, variant, bytes, hosts)}
		rtl := runs.flowTimes()
		got := must(runModel(t.Context(), smallScenario(bytes, hosts), variants[variant], modelSeeds, runs))(t)
		if t.Logf("%s: the model has %.0f", variant, got); !got.isWithin(modelWithin, rtl) {
			t.Errorf("%s: the model's slowest and mean flow take %.1f and %.1f us, and the RTL's %.1f", variant, mean(got.slowest), mean(got.mean), rtl)
		}
	}
}
