package ib

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

var routings = []string{adaptive, fatTree, upDown, minHop}

// started returns a subnet whose manager has brought it up.
func started(t testing.TB, r *rig.Rig) *subnet {
	t.Helper()
	if r.Start(); r.Err() != nil {
		t.Fatal(r.Err())
	}
	return r.Transport.(*subnet)
}

func idle(r *rig.Rig, d engine.Time) { r.Run(r.Now()+d, 1<<30) }

// walk follows every way that the switches' own tables offer from one host to another, and returns the most links on one.
func (s *subnet) walk(from, to int, visit func(*engine.Port)) (longest int, err error) {
	var step func(out *engine.Port, links int, descended bool)
	step = func(out *engine.Port, links int, descended bool) {
		at := out.Peer.Node
		climbs := at.Tier > out.Node.Tier
		switch visit(out); {
		case s.states[out.ID] != active || s.states[out.Peer.ID] != active:
			err = fmt.Errorf("%s is not active", out.Name())
		case links > 10 || descended && climbs:
			err = fmt.Errorf("a loop or a forbidden turn at %s", out.Name())
		case at.Tier < 0 && at.ID == to:
			longest = max(longest, links)
		case s.deviceAt(at).table.lookUp(s.hosts[to].lid) == noRoute:
			err = fmt.Errorf("%v has no route", at.End)
		default:
			t := &s.switches[at.ID].table
			e := t.lookUp(s.hosts[to].lid)
			for port := 1; port <= portCount(at); port++ {
				if e == entry(port) || e >= firstGroup && t.groups[e-firstGroup][port/64]>>(port%64)&1 != 0 {
					step(portOf(at, port), links+1, descended || !climbs)
				}
			}
		}
	}
	step(s.net.Hosts[from].Uplinks[0], 1, false)
	return longest, err
}

func wantAllPairs(t *testing.T, s *subnet, mostLinks int) {
	t.Helper()
	for from := range s.hosts {
		for to := range s.hosts {
			if links, err := s.walk(from, to, func(*engine.Port) {}); err != nil || links > mostLinks {
				t.Fatalf("%s, from %d to %d: %d links, %v", s.manager.routing, from, to, links, err)
			}
		}
	}
}

func lids(s *subnet) (all []lid) {
	for _, d := range slices.Concat(s.hosts, s.switches) {
		all = append(all, d.lid)
	}
	return all
}

func TestBringUpAddressesAndJoinsEverything(t *testing.T) {
	r := newRig(t, rig.FatTree(4, 100), "routing=min-hop smp_window=1 sm_host=5")
	if r.Now() != 0 || r.Transport.(*subnet).hosts[0].lid != 0 {
		t.Fatal("building the model ran the manager")
	}
	s := started(t, r)
	wantAllPairs(t, s, 6)
	if all := slices.Compact(slices.Sorted(slices.Values(lids(s)))); len(all) != 36 || all[0] == 0 {
		t.Errorf("the LIDs are %v; want 36 different ones", all)
	}
	// There are 36 nodes, 20 of them switches, and 48 links. A link is probed from one end, or from both at once.
	const others = 1 + 20 + 96 + 36 + 20 + 96 // its own node; then changes, ports, LIDs, blocks and activations
	smps := r.Counters()["startup_smps"]
	if smps < others+48 || smps > others+96 || r.Now() < engine.Time(smps)*10*us {
		t.Errorf("%d SMPs took %v; want from %d to %d, of 10us or more each", smps, r.Now().Duration(), others+48, others+96)
	}
}

func TestSwitchesForwardByTheirTablesAlone(t *testing.T) {
	r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "")
	s := started(t, r)
	s.switches[1].table.blocks[0][s.hosts[2].lid] = noRoute
	if _, err := r.Try(flow(0, 2, 1)); err == nil || r.Counts.Unroutable != 8 {
		t.Errorf("got %v with %d packets unroutable; want a first try and 7 more to fail", err, r.Counts.Unroutable)
	}
}

func TestFatTreeRoutingCarriesEveryShiftWithoutCollision(t *testing.T) {
	tier := func(down, up, bundle int) fabric.Tier {
		return fabric.Tier{Gbps: 100, Latency: time.Microsecond, RadixDown: down, RadixUp: up, Bundle: bundle}
	}
	bundled := fabric.Topology{Nodes: 32, PodSize: 8, Tiers: []fabric.Tier{tier(4, 4, 1), tier(4, 4, 2), tier(8, 0, 2)}}
	for i, topology := range []fabric.Topology{rig.LeafSpine(4, 4, 4, 100), rig.FatTree(6, 100), bundled} {
		s := started(t, newRig(t, topology, "routing=fat-tree sm_host=7"))
		for by := 1; by < topology.Nodes; by++ {
			used := map[*engine.Port]bool{}
			for _, f := range shift(topology.Nodes, by, 1) {
				_, err := s.walk(f.From, f.To, func(o *engine.Port) {
					if used[o] {
						t.Fatalf("topology %d, shift %d: two flows use %s", i, by, o.Name())
					}
					used[o] = true
				})
				if err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestMinHopSpreadsLIDsEvenly(t *testing.T) {
	s := started(t, newRig(t, rig.LeafSpine(4, 6, 3, 100), "routing=min-hop"))
	lidsOn := map[entry]int{}
	for _, h := range s.hosts[6:] {
		lidsOn[s.switches[0].table.lookUp(h.lid)]++
	}
	if lidsOn[7] != 6 || lidsOn[8] != 6 || lidsOn[9] != 6 {
		t.Errorf("leaf0's ports have %v LIDs; want 6 on each uplink", lidsOn)
	}
}

func TestRandomPermutationsCollideAndAdaptiveRoutingMendsThat(t *testing.T) {
	permutation, _ := traffic.Permutation(32, mib, 1)
	slowest := func(routing string) float64 {
		r := newRig(t, rig.LeafSpine(4, 8, 8, 100), "routing="+routing)
		defer wantLossless(t, r)
		return rig.Gbps(mib, slices.Max(r.Flows(permutation.Flows...))-13*us) // less a lone packet's time
	}
	if fixed, adapted := slowest(fatTree), slowest(adaptive); fixed > 52 || adapted < 90 {
		t.Errorf("the slowest flow has %.1f Gb/s by fat-tree and %.1f adaptively; want half of the link at most, and nearly all", fixed, adapted)
	}
}

func TestAdaptiveRoutingSparesASlowUplinkIfItsStepsShowTheQueue(t *testing.T) {
	share := func(set string) float64 {
		r := newRig(t, rig.LeafSpine(2, 2, 2, 100), set, "leaf0-spine0=0.1")
		r.Flows(flow(0, 2, mib))
		return float64(r.Switches[0].Uplinks[0].Counts.Bytes) / mib
	}
	if fine, blind := share(""), share("adaptive_step=1M"); fine > 0.11 || blind < 0.4 {
		t.Errorf("the slow link carried %.2f of a flow, and %.2f with steps beyond the buffer; want a tenth at most, and half", fine, blind)
	}
}

func TestAfterAFailureAndASweepAllPairsConnectWithoutLoops(t *testing.T) {
	for _, routing := range routings {
		r := newRig(t, rig.FatTree(4, 100), "routing="+routing, "leaf0-spine0=down@1ms", "core0=down@1ms", "spine4=down@1ms",
			"leaf0-spine0=up@50ms", "core0=up@50ms", "spine4=up@50ms")
		s := started(t, r)
		before := lids(s)
		idle(r, 40*ms)
		wantAllPairs(t, s, 6)
		idle(r, 40*ms)
		wantAllPairs(t, s, 6)
		if slices.ContainsFunc(s.states, func(p portState) bool { return p != active }) || !slices.Equal(lids(s), before) || r.Counters()["sweeps"] != 2 {
			t.Errorf("%s: want all ports active again and the same LIDs after 2 sweeps; got %v and %v", routing, s.states, r.Counters())
		}
	}
}

// Two leaves have no spine in common. A path by way of the third could close a loop of credits.
func TestNoRoutingGoesUpAfterGoingDown(t *testing.T) {
	for _, routing := range routings {
		r := newRig(t, rig.LeafSpine(3, 2, 2, 100), "routing="+routing, "leaf0-spine0=down", "leaf1-spine1=down")
		_, err := r.Try(flow(0, 2, 1))
		if err == nil || !strings.Contains(err.Error(), "leaf0 has no route to host 2") || r.Switches[0].Uplinks[1].Counts.Bytes%smpBytes > 0 {
			t.Errorf("%s: got %v; want no way through, and only SMPs to leave leaf0", routing, err)
		}
	}
}

func TestADeadHostIsNamed(t *testing.T) {
	for _, change := range []string{"host2=down", "host2=down@5us"} {
		_, err := newRig(t, rig.LeafSpine(2, 2, 2, 100), "", change).Try(flow(0, 2, mib))
		if err == nil || !strings.Contains(err.Error(), "the link of host 2 is dead") {
			t.Errorf("%s: got %v", change, err)
		}
	}
}

func TestBringUpCanBeCancelled(t *testing.T) {
	r := newRig(t, rig.FatTree(4, 100), "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r.BringUp(ctx); !errors.Is(r.Err(), context.Canceled) || r.Counters()["sweeps"]+r.Counters()["startup_smps"] > 0 {
		t.Errorf("got %v with %v; want the first sweep cut short", r.Err(), r.Counters())
	}
}

func TestASweepWritesOnlyTheBlocksThatChanged(t *testing.T) {
	r := newRig(t, rig.LeafSpine(8, 24, 2, 100), "routing=fat-tree", "host100=down@1ms")
	started(t, r)
	idle(r, 30*ms)
	if got := r.Counters(); got["table_blocks"] != 10 || got["traps"] != 1 {
		t.Errorf("got %v; want one trap, and one of the 4 blocks of each of 10 switches", got)
	}
}

func TestFlowsOutlastTheSweepThatMendsTheirPath(t *testing.T) {
	for _, routing := range routings {
		for _, at := range []string{"13us", "15us", "17us"} {
			r := newRig(t, rig.LeafSpine(3, 2, 2, 100), "routing="+routing, "leaf1-spine0=down@"+at)
			// The outage is 10ms and a sweep, and ends at the next timeout of 2.1ms.
			// Adaptive routing gets some of each resend through, so the flows are too long to end that way.
			if last := slices.Max(r.Flows(shift(6, 2, mib)...)); last < 10*ms || last > 13*ms || r.Totals().Drops > 0 {
				t.Errorf("%s, from %s: the last flow took %v, with %d drops", routing, at, last.Duration(), r.Totals().Drops)
			}
		}
	}
	_, err := newRig(t, rig.LeafSpine(3, 2, 2, 100), "routing=fat-tree timeout=1ms", "leaf1-spine0=down@15us").Try(shift(6, 2, 256*kib)...)
	if err == nil || !strings.Contains(err.Error(), "raise ib.timeout") {
		t.Errorf("with 7 retries of 1ms: got %v, want a queue pair to fail", err)
	}
}

func TestFlowsOutlastFailuresOfEveryKind(t *testing.T) {
	for name, c := range map[string]struct {
		loss    float64
		changes []string
	}{
		"with SMPs lost":      {0.02, []string{"leaf1-spine0=down@15us"}},
		"during a sweep":      {0, []string{"leaf2-spine2=down@15us", "leaf0-spine0=down@10100us"}},
		"a flap":              {0, []string{"host2=down@15us", "host2=up@15500ns"}},
		"the manager's link":  {0, []string{"host0=down@15us", "host0=up@12ms"}},
		"a host that is late": {0, []string{"host3=down", "host3=up@1ms"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(3, 3, 3, 100), Loss: c.loss, Changes: rig.Changes(t, c.changes...)}, settings("routing=fat-tree"))
			if r.Flows(shift(9, 3, 256*kib)...); r.Counters()["smps"] == 0 || r.Totals().Drops > 0 {
				t.Errorf("%d drops and %v; want none, and a sweep", r.Totals().Drops, r.Counters())
			}
		})
	}
}

func TestAdaptiveRoutingLeavesItsOwnDeadUplinkAtOnce(t *testing.T) {
	r := newRig(t, rig.LeafSpine(2, 4, 4, 100), "", "leaf0-spine1=down@1us")
	started(t, r)
	var early int64
	r.After(40*us, func() { early = r.Delivered })
	if r.Flows(flow(0, 4, 256*kib)); early != 256*kib { // its ACKs are not so lucky: leaf1 cannot see the link
		t.Errorf("%d bytes arrived in 40us, want all", early)
	}
}

func TestThePeriodicSweepFindsAChangeWhoseTrapsWereLost(t *testing.T) {
	r := newRig(t, rig.LeafSpine(3, 2, 2, 100), "", "leaf2-spine1=down@1ms")
	s := started(t, r)
	for i := range s.switches {
		s.switches[i].manager = 0
	}
	if idle(r, 9900*ms); r.Counters()["sweeps"] != 0 || r.Counters()["traps"] != 2*4 {
		t.Errorf("before 10s: %v; want no sweep, and 4 traps from each end", r.Counters())
	}
	idle(r, 200*ms)
	wantAllPairs(t, s, 4)
}

func TestTooShortAnSMPTimeoutIsNamed(t *testing.T) {
	_, err := newRig(t, rig.LeafSpine(2, 2, 2, 100), "smp_timeout=10us smp_retries=0").Try(flow(0, 2, 1))
	if err == nil || !strings.Contains(err.Error(), "ib.smp_timeout") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkBringUp8192(b *testing.B) {
	for b.Loop() {
		r := newRig(b, rig.FatTree(32, 400), "")
		started(b, r)
		b.ReportMetric(float64(r.Counters()["startup_smps"]), "SMPs")
		b.ReportMetric(r.Now().Duration().Seconds(), "simulated-s")
	}
}
