package ddc

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
	"github.com/uetnic/uetnic/fabric/traffic"
)

const us = engine.Microsecond

func shift(hosts, by int, bytes int64) (flows []traffic.Flow) {
	for host := range hosts {
		flows = append(flows, traffic.Flow{From: host, To: (host + by) % hosts, Bytes: bytes})
	}
	return flows
}

// lossless fails if a host had to resend, as it would after any packet out of order.
func lossless(t *testing.T, r *rig.Rig) {
	t.Helper()
	if c := r.Counters(); r.Counts.Retransmits > 0 || c["naks"] > 0 || c["reassembly_timeouts"] > 0 || r.Totals().Drops > 0 {
		t.Errorf("something was lost or reordered: %+v, %v", r.Counts, c)
	}
}

func TestUplinksLoadEquallyAndNothingIsReordered(t *testing.T) {
	for _, spines := range []int{8, 17} { // a packet has 17 cells
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(3, 4, spines, 100)}, nil)
		r.Flows(shift(12, 6, 64*engine.MTU)...)
		lossless(t, r)
		var loads []uint64
		for _, leaf := range r.Switches[:3] {
			for _, o := range leaf.Uplinks {
				loads = append(loads, o.Counts.Bytes, o.Peer.Counts.Bytes)
			}
		}
		if cells := r.Counters()["cells"]; float64(slices.Max(loads)) > 1.02*float64(slices.Min(loads)) || cells != 12*64*(17+1) {
			t.Errorf("%d elements: %d cells, and links carried from %d to %d bytes", spines, cells, slices.Min(loads), slices.Max(loads))
		}
	}
}

func TestAnIdleQueueWaitsForARequestAndAGrant(t *testing.T) {
	took := func(spec engine.Spec, to int) engine.Time {
		return rig.New(t, spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100)}, nil).Flows(traffic.Flow{To: to, Bytes: 64})[0]
	}
	// Each crosses two links of 1 us, for the packet and again for its ACK. Within a leaf they cross none.
	for to, want := range map[int]engine.Time{1: 0, 2: 8 * us} {
		if more := took(Spec, to) - took(roce.Spec, to); more < want || more > want+us/20 {
			t.Errorf("to host %d it takes %v more than RoCE, want %v", to, more.Duration(), want.Duration())
		}
	}
}

func TestAnIncastWaitsAtTheIngressAndSparesABystander(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(3, 4, 5, 100)}, nil)
	flows := []traffic.Flow{{From: 11, To: 1, Bytes: 2e6, Start: 100 * time.Microsecond}}
	for from := 4; from < 11; from++ {
		flows = append(flows, traffic.Flow{From: from, To: 0, Bytes: 2e6})
	}
	fcts := r.Flows(flows...)
	lossless(t, r)
	const wire, latency = 2e6 * 4178 / 4096 * 80, 21 * us
	if fcts[0] > engine.Time(math.Ceil(wire))+latency || slices.Max(fcts) > engine.Time(math.Ceil(7*wire))+latency {
		t.Errorf("the bystander took %v, and the incast %v", fcts[0].Duration(), slices.Max(fcts).Duration())
	}
	if deepest := r.Totals().MaxQueue; deepest > 256<<10+3*4178 {
		t.Errorf("the egress port queued %d bytes", deepest)
	}
}

func TestGrantsOutrunTheirPortUntilTheWindowIsFull(t *testing.T) {
	// 2% of 4 MB is 80 KB. The port's queue and the 4.1 us of a grant's round trip, or 51 KB, share a window.
	for window, want := range map[string]int{"256K": 82_000, "100K": 51_000} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 4, 100)}, map[string]string{"ddc.window": window})
		r.Flows(traffic.Flow{From: 2, Bytes: 2e6}, traffic.Flow{From: 3, Bytes: 2e6})
		if got := r.Totals().MaxQueue; got < want-4178 || got > want+3*4178 {
			t.Errorf("with a window of %s the port queued %d bytes, want %d", window, got, want)
		}
	}
}

func TestManyQueuesCannotJamAWindow(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(100, 1, 2, 100)}, nil)
	incast, _ := traffic.Incast(100, 4*engine.MTU)
	if last := slices.Max(r.Flows(incast.Flows...)); last > 99*4*4182*80+21*us {
		t.Errorf("it took %v", last.Duration())
	}
	lossless(t, r)
}

func TestPFCPausesAHostWhoseQueuesAreDeep(t *testing.T) {
	for xoff, pauses := range map[string]bool{"16M": false, "256K": true} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 4, 100)}, map[string]string{"ddc.xoff": xoff})
		r.Flows(traffic.Flow{From: 1, Bytes: 1e6}, traffic.Flow{From: 2, Bytes: 1e6}, traffic.Flow{From: 3, Bytes: 1e6})
		if lossless(t, r); (r.Counters()["pauses"] > 0) != pauses {
			t.Errorf("XOFF %s: %v", xoff, r.Counters())
		}
	}
}

func TestGrantsSlowToWhatTheEgressLeafsLinksCarry(t *testing.T) {
	changes := rig.Changes(t, "leaf0-spine0=down", "leaf0-spine1=0.25")
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(3, 4, 4, 100), Changes: changes}, nil)
	last := slices.Max(r.Flows(
		traffic.Flow{From: 4, To: 0, Bytes: 2e6}, traffic.Flow{From: 5, To: 1, Bytes: 2e6},
		traffic.Flow{From: 8, To: 2, Bytes: 2e6}, traffic.Flow{From: 9, To: 3, Bytes: 2e6}))
	lossless(t, r)
	if got, want := rig.Gbps(8e6, last-20*us), 225*0.98*256/272; math.Abs(got/want-1) > 0.03 || r.Counters()["link_stops"] > 0 {
		t.Errorf("%.1f Gb/s, want %.1f without back-pressure; %v", got, want, r.Counters())
	}
}

func TestBackPressureHoldsCellsThatGrantsCannotForesee(t *testing.T) {
	// No leaf knows that a pod has lost half its way to the cores.
	r := rig.New(t, Spec, engine.Setup{Topology: rig.FatTree(4, 100), Changes: rig.Changes(t, "core0=down", "core1=down")}, nil)
	last := slices.Max(r.Flows(shift(16, 4, 2e6)[:4]...))
	lossless(t, r)
	if got, want := rig.Gbps(8e6, last-32*us), 200*0.98*256/272; math.Abs(got/want-1) > 0.03 || r.Counters()["link_stops"] == 0 {
		t.Errorf("%.1f Gb/s, want %.1f; %v", got, want, r.Counters())
	}
}

func TestAnElementsQueueStaysNearItsLimit(t *testing.T) {
	// Two round trips and an uplink's queue are 4.35 us. What comes until a stop acts, from two links for one, adds up to 4.7.
	for limit, want := range map[string][2]engine.Time{"2": {4 * us, 9 * us}, "1000": {20 * us, 50 * us}} {
		s := engine.Setup{Topology: rig.FatTree(4, 100), Changes: rig.Changes(t, "core0=down", "core1=down")}
		r := rig.New(t, Spec, s, map[string]string{"ddc.element_queue": limit})
		var deepest engine.Time
		var look func()
		look = func() {
			for _, o := range r.Switches[8].Uplinks { // spine 0's
				deepest = max(deepest, r.Forwarder.(*chassis).links[o.ID].free-r.Now())
			}
			r.After(us, look)
		}
		look()
		if r.Flows(shift(16, 4, 1e6)[:4]...); deepest < want[0] || deepest > want[1] {
			t.Errorf("with a limit of %s round trips the queue reached %v", limit, deepest.Duration())
		}
	}
}

func TestADeadLinkLeavesTheSprayAndItsPacketsTimeOut(t *testing.T) {
	for _, link := range []string{"leaf0-spine0", "leaf1-spine0"} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 1, 4, 100), Changes: rig.Changes(t, link+"=down@20us")}, nil)
		took := r.Flows(traffic.Flow{To: 1, Bytes: 4e6})[0]
		// Every packet has a cell on that link, and 10 us are 30 packets. The port then idles for 50 us, and the NAK waits as
		// long behind the ACKs that were lost. All that the host has sent meanwhile goes again.
		lost, more := r.Counters()["reassembly_timeouts"], took-(977*4178*80+20*us)
		if lost < 27 || lost > 45 || more < 110*us || more > 190*us || r.Counts.Timeouts > 0 {
			t.Errorf("%s: %d packets were lost, at a cost of %v; %+v", link, lost, more.Duration(), r.Counts)
		}
	}
}

func TestFlowsSurviveLostCellsRequestsAndGrants(t *testing.T) {
	all, _ := traffic.AllToAll(8, 50_000)
	for name, s := range map[string]engine.Setup{
		"loss":           {Loss: 0.01},
		"bit errors":     {BitErrors: 5e-7},
		"a leaf cut off": {Changes: rig.Changes(t, "spine0=down@9us", "spine1=down@9us", "spine0=up@300us")},
	} {
		s.Topology = rig.LeafSpine(4, 2, 2, 100)
		r := rig.New(t, Spec, s, map[string]string{"ddc.window": "32K"})
		if r.Flows(all.Flows...); r.Counts.Retransmits == 0 {
			t.Errorf("%s: nothing was resent", name)
		}
		r.Run(r.Now()+100*engine.Millisecond, 1e6)
		for host, s := range r.Forwarder.(*chassis).schedulers {
			if s.inFabric != 0 || r.Next() != engine.Never {
				t.Errorf("%s: afterwards host %d's window holds %d bytes, and the next event is at %d", name, host, s.inFabric, r.Next())
			}
		}
	}
}

func TestALostRequestOrGrantIsRepeated(t *testing.T) {
	// The packet reaches its leaf at 3.6 us, and its grant leaves the other at 5.6 us.
	for _, outage := range [][]string{{"leaf0-spine0=down@3us", "leaf0-spine0=up@4us"}, {"leaf1-spine0=down@5us", "leaf1-spine0=up@6us"}} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 1, 1, 100), Changes: rig.Changes(t, outage...)}, nil)
		r.Endpoint.Fetch, r.Endpoint.Read = 2600*engine.Nanosecond, 0
		if took := r.Flows(traffic.Flow{To: 1, Bytes: 64})[0]; took < 68*us || took > 72*us {
			t.Errorf("%v: it took %v, want 50 us more than 20", outage, took.Duration())
		}
		lossless(t, r)
	}
}

func TestGrantsThatBringNothingLeaveTheWindow(t *testing.T) {
	// The packet's cells pass the element from 8.6 to 9 us. Its grant alone fills the window.
	s := engine.Setup{Topology: rig.LeafSpine(2, 1, 1, 100), Changes: rig.Changes(t, "leaf1-spine0=down@8us", "leaf1-spine0=up@10us")}
	r := rig.New(t, Spec, s, map[string]string{"ddc.window": "4K", "ddc.failover": "100us"})
	r.Endpoint.Fetch, r.Endpoint.Read = 2270*engine.Nanosecond, 0
	if r.Flows(traffic.Flow{To: 1, Bytes: engine.MTU}); r.Totals().Lost < 17 || r.Counts.Timeouts != 1 {
		t.Errorf("%d cells lost, and %+v; want all 17, and one timeout", r.Totals().Lost, r.Counts)
	}
}

func TestTheWindowFollowsTheTopologyAsFarAsItCan(t *testing.T) {
	topology := rig.LeafSpine(2, 1, 2, 800)
	topology.Tiers[1].Latency = 5 * time.Microsecond
	fcts := rig.New(t, Spec, engine.Setup{Topology: topology}, nil).Flows(traffic.Flow{To: 1, Bytes: 1}, traffic.Flow{To: 1, Bytes: 8e6, Start: time.Millisecond})
	if got := rig.Gbps(8e6, fcts[1]-fcts[0]); got < 0.97*800 {
		t.Errorf("a flow over long links gets %.0f Gb/s", got)
	}

	topology.Tiers[1].Latency = time.Millisecond
	n, err := engine.New(engine.Setup{Topology: topology}, 1)
	if err == nil {
		_, err = build(n, param.New(nil).Scope("ddc"))
	}
	if err == nil || !strings.Contains(err.Error(), "ddc cannot model this topology") {
		t.Errorf("links of 1 ms: %v", err)
	}
}
