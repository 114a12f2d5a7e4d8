package spectrumx

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

const (
	us      = engine.Microsecond
	ceiling = 4096.0 / (4096 + 98)
)

func set(pairs ...string) map[string]string {
	given := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		given["spectrum-x."+pair[0]] = pair[1]
	}
	return given
}

// across has each host of the first leaf send to one of the second.
func across(hosts int, bytes int64) (flows []traffic.Flow) {
	for host := range hosts {
		flows = append(flows, traffic.Flow{From: host, To: host + hosts, Bytes: bytes})
	}
	return flows
}

// share returns how much of the ceiling the slowest of some equal flows gets.
func share(r *rig.Rig, flows ...traffic.Flow) float64 {
	return rig.Gbps(flows[0].Bytes, slices.Max(r.Flows(flows...))) / r.HostGbps() / ceiling
}

func TestAPermutationNearsTheCeilingOutOfOrderWithoutResends(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(4, 8, 8, 100)}, nil)
	permutation, _ := traffic.Permutation(32, 10e6, 1)
	if got := share(r, permutation.Flows...); got < 0.95 || r.Counters()["reordered"] == 0 || r.Counts.Retransmits > 0 {
		t.Errorf("%.3f of the ceiling; %v, %+v", got, r.Counters(), r.Counts)
	}
}

func TestBandwidthFallsInProportionToFailedLinks(t *testing.T) {
	for want, changes := range map[float64][]string{
		7.0 / 8: {"leaf0-spine0=down"}, 6.0 / 8: {"leaf1-spine0=down", "leaf1-spine5=down"}, 7.25 / 8: {"leaf1-spine0=0.25"},
	} {
		// Routing alone wastes nothing. The sawtooth of the rate law does.
		// It cuts each flow about four times, and one that by chance has a fifth cut ends 7% later: hence the mean of some seeds.
		for _, c := range []struct {
			gain  string
			seeds uint64
			least float64
		}{{"0", 1, 0.97}, {"0.8", 3, 0.85}} {
			mean := 0.0
			for seed := range c.seeds {
				r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 8, 8, 100), Changes: rig.Changes(t, changes...), Seed: seed + 1}, set("gain", c.gain))
				got := share(r, across(8, 8e6)...)
				if mean += got / float64(c.seeds); got > want || r.Counts.Retransmits > 0 {
					t.Errorf("%v, gain %s: %.3f of the ceiling, want at most %.3f; %+v", changes, c.gain, got, want, r.Counts)
				}
			}
			if mean < c.least*want {
				t.Errorf("%v, gain %s: %.3f of the ceiling, want near %.3f", changes, c.gain, mean, want)
			}
		}
	}
}

func TestStaleSamplesAloneHerdPackets(t *testing.T) {
	deepest := map[string]int{}
	for _, counts := range []string{"on", "off"} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 16, 16, 400)}, set("count_sent", counts))
		r.Flows(across(16, 1e6)...)
		deepest[counts] = r.Totals().MaxQueue
	}
	if deepest["on"] > 6*4194 || deepest["off"] < 2*deepest["on"] {
		t.Errorf("the deepest queues, by whether a switch counts what it has sent: %v", deepest)
	}
}

func TestALocalDeadLinkIsOutAtOnceAndARemoteOneLater(t *testing.T) {
	// A quarter of 4 x 100G is 3 packets a microsecond. The link holds 1.3 us of them, and those that it had queued.
	for link, want := range map[string][2]uint64{"leaf0-spine0": {3, 8}, "leaf1-spine0": {270, 330}} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 4, 4, 100), Changes: rig.Changes(t, link+"=down@20us")}, set("remote_failover", "100us"))
		r.Flows(across(4, 2e6)...)
		r.Run(r.Now()+50*us, 1e6)
		var lost uint64
		for _, o := range r.Switches[0].Downlinks {
			lost += o.Peer.Counts.Packets
		}
		for _, o := range r.Switches[1].Downlinks {
			lost -= o.Counts.Packets
		}
		if lost < want[0] || lost > want[1] {
			t.Errorf("%s lost %d packets on their way out, want from %d to %d", link, lost, want[0], want[1])
		}
	}
}

func TestPlanesShareTheLoadAndALostOneIsBypassed(t *testing.T) {
	flow := traffic.Flow{From: 0, To: 2, Bytes: 10e6}
	for _, c := range []struct {
		change string
		want   float64
	}{{"host0=up", 1}, {"plane1:host0=down", 0.75}, {"plane1:host2=down", 0.75}, {"plane1:host2=0.5", 0.875}} {
		// By the time of the second flow, the sender has found out.
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100), Changes: rig.Changes(t, c.change)}, set("planes", "4"))
		later := flow
		later.Start = 5 * time.Millisecond
		got := rig.Gbps(flow.Bytes, r.Flows(flow, later)[1]) / 100 / ceiling
		if got > c.want || got < 0.94*c.want {
			t.Errorf("%s: %.3f of the ceiling, want %.3f", c.change, got, c.want)
		}
	}
}

func TestAPlaneThatReturnsIsUsedAgain(t *testing.T) {
	changes := rig.Changes(t, "plane1:host2=down", "plane1:host2=up@3ms")
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100), Changes: changes}, set("planes", "2"))
	fcts := r.Flows(traffic.Flow{To: 2, Bytes: 4e6}, traffic.Flow{To: 2, Bytes: 10e6, Start: 5 * time.Millisecond})
	if got := rig.Gbps(10e6, fcts[1]) / 100 / ceiling; got < 0.95 || r.Counts.Retransmits == 0 {
		t.Errorf("%.3f of the ceiling after %d resends", got, r.Counts.Retransmits)
	}
}

func TestTheRateLaw(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 1, 1, 100)}, nil)
	l := newLaw(r.Network, r.Set.Scope("spectrum-x"), nil)
	// 8 us of cable, 4 hops of a packet and of an ACK, and both NICs.
	if want := 1.5 * float64(8*us+4*(4194+86)*80+2*r.Endpoint.Receive); math.Abs(float64(l.target)-want) > 2000 {
		t.Errorf("the target is %d ps, want %.0f", l.target, want)
	}
	for _, c := range []struct {
		from, targets float64
		marked        bool
		want          float64
	}{{50, 9, false, 51}, {99.5, 1, false, 100}, {50, 0.9, true, 50}, {50, 2, true, 30}, {50, 9, true, 25}, {0.15, 9, true, 0.1}} {
		h := path{law: l, rate: c.from}
		if h.adjust(engine.Time(c.targets*float64(l.target)), c.marked); math.Abs(h.rate-c.want) > 1e-6 {
			t.Errorf("%+v: the rate became %v", c, h.rate)
		}
	}
	h := path{law: l, rate: 80}
	for round, want := range []float64{40, 40, 20} {
		if h.adjust(9*l.target, true); h.rate != want {
			t.Errorf("after %d bad round trips the rate is %v, want %v", round+1, h.rate, want)
		}
	}
}

func TestRatesDrainTheQueueOfAnIncast(t *testing.T) {
	// With 3 ports at XOFF the queue holds 8.7 MB, or 700 us. Marks start at 10 us.
	for gain, want := range map[string][2]engine.Time{"0.8": {0, 40 * us}, "0": {600 * us, 800 * us}} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(1, 5, 5, 100)}, set("gain", gain))
		incast, _ := traffic.Incast(4, 12e6)
		fcts := r.Flows(append(incast.Flows, traffic.Flow{From: 4, Bytes: 1, Start: 2 * time.Millisecond})...)
		if late := fcts[3]; late < want[0] || late > want[1] || r.Totals().Drops > 0 {
			t.Errorf("with a gain of %s a late packet took %v; %v", gain, late.Duration(), r.Counters())
		}
	}
}

func TestALossWaitsForItsGapToGrowOld(t *testing.T) {
	for gap, want := range map[string]engine.Time{"1ms": 1000 * us, "200us": 200 * us} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100), Changes: rig.Changes(t, "host2=down@20us", "host2=up@21us")}, set("gap", gap))
		if took := r.Flows(traffic.Flow{To: 2, Bytes: 1e6})[0]; took < want || took > want+50*us || r.Counters()["naks"] != 1 {
			t.Errorf("with a gap of %s it took %v; %v", gap, took.Duration(), r.Counters())
		}
	}
}

func TestFlowsSurviveLossAndDeadLinksOnThreeTiers(t *testing.T) {
	changes := rig.Changes(t, "core0=down@10us", "leaf3-spine2=down@30us")
	r := rig.New(t, Spec, engine.Setup{Topology: rig.FatTree(4, 100), Changes: changes, Loss: 0.01}, set("planes", "2"))
	permutation, _ := traffic.Permutation(16, 500_000, 1)
	if r.Flows(permutation.Flows...); r.Counts.Damaged == 0 || r.Counts.Unroutable == 0 {
		t.Errorf("the faults hit nothing: %+v", r.Counts)
	}
}
