package uet_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

const (
	mib     = 1 << 20
	us      = time.Microsecond
	payload = 4096
	full    = 4246 // on the wire, with TSS over IPv4
)

func flow(from, to int, bytes int64) traffic.Matrix {
	return traffic.Matrix{Nodes: 16, Flows: []traffic.Flow{{From: from, To: to, Bytes: bytes}}}
}

// incast has so many senders to host 0.
func incast(senders int, bytes int64) traffic.Matrix {
	m, _ := traffic.Incast(senders+1, bytes)
	return m
}

// try runs on four leaves of four hosts under four spines, with settings such as "cc=rccc link.llr=on".
func try(t *testing.T, c model.Config, set string) (model.Result, error) {
	t.Helper()
	c.Transport, c.Topology, c.Seed, c.Trace, c.Set = "uet", rig.LeafSpine(4, 4, 4, 100), cmp.Or(c.Seed, 1), true, map[string]string{}
	for item := range strings.FieldsSeq(set) {
		name, value, _ := strings.Cut(item, "=")
		if !strings.Contains(name, ".") {
			name = "uet." + name
		}
		c.Set[name] = value
	}
	r, err := model.Run(t.Context(), c)
	t.Logf("seed %d, %q: flows of %v to %v; %d resends, %d timeouts; %+v, %v", c.Seed, set, r.MinFCT, r.MaxFCT, r.Retransmits, r.Timeouts, r.Switches, r.Counters)
	return r, err
}

func run(t *testing.T, c model.Config, set string) model.Result {
	t.Helper()
	r, err := try(t, c, set)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func within(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	if !(got >= least && got <= most) {
		t.Errorf("%s is %.6g, want %.6g to %.6g", what, got, least, most)
	}
}

// linkShare returns the part of one link's time, up to the last finish, that the payload needs.
func linkShare(r model.Result) float64 {
	return float64(r.Delivered) * full / payload * 8 / 100 / float64(r.LastFinish)
}

// uplinkShares returns the part of leaf 0's bytes that went to each spine.
func uplinkShares(r model.Result) (shares [4]float64) {
	uplinks, sum := r.Trace.Ports[4:8], 0.0
	for _, p := range uplinks {
		sum += float64(p.Bytes)
	}
	for i, p := range uplinks {
		shares[i] = float64(p.Bytes) / sum
	}
	return shares
}

// At strict priority the trimmed packets of these senders fill the link, and no data passes again.
func TestALargeIncastDoesNotCollapse(t *testing.T) {
	r, err := model.Run(t.Context(), model.Config{Transport: "uet", Topology: rig.LeafSpine(9, 32, 32, 100), Traffic: incast(287, 16*payload), Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	within(t, "the data's share of the link", linkShare(r), 0.4, 1)
}

func TestAFlowTakesTheTimeOfItsHostsAndLinks(t *testing.T) {
	const hosts, ack = "host.fetch=1us host.read=700ns host.receive=300ns host.write=200ns host.complete=100ns", 138
	for _, packets := range []int64{1, 1000} {
		r := run(t, model.Config{Traffic: flow(0, 4, packets*payload)}, hosts+" spray=single")
		want := 1000 + 700 + 2*300 + 200 + 100 + 8*1000 + float64((packets+3)*full+4*ack)*8/100
		within(t, fmt.Sprint("the time of ", packets, " packets"), float64(r.MaxFCT), want-1, want+1)
		// Each passes three switches, and so does an ACK for every fourth, and for a few at the start.
		within(t, "the count of ACKs", float64(int64(r.Switches.Forwarded)/3-packets), math.Ceil(float64(packets)/4), math.Ceil(float64(packets)/4*1.02))
	}
}

func TestSprayingUsesEverySpineAndASinglePathOne(t *testing.T) {
	for spray, want := range map[string]int{"recycle": 4, "oblivious": 4, "single": 1} {
		r, used := run(t, model.Config{Traffic: flow(0, 4, 4*mib)}, "spray="+spray), 0
		for _, share := range uplinkShares(r) {
			if share > 0.1 {
				used++
			}
		}
		if used != want || linkShare(r) < 0.95 {
			t.Errorf("%s: the spines have %.2f, and the link is %.3f full; want %d in use", spray, uplinkShares(r), linkShare(r), want)
		}
	}
}

func TestReorderingIsNotLoss(t *testing.T) {
	c := model.Config{Traffic: flow(0, 4, 4*mib), Changes: rig.Changes(t, "spine0=0.5")}
	if patient, hasty := run(t, c, "spray=oblivious"), run(t, c, "spray=oblivious reorder_time=0s"); patient.Retransmits != 0 || hasty.Retransmits == 0 {
		t.Errorf("%d resends with the reorder time and %d without; want none, and some", patient.Retransmits, hasty.Retransmits)
	}
}

func TestRecyclingLeavesASlowSpine(t *testing.T) {
	c := model.Config{Traffic: flow(0, 4, 8*mib), Changes: rig.Changes(t, "spine0=0.1")}
	recycled, oblivious := run(t, c, ""), run(t, c, "spray=oblivious")
	within(t, "the slow spine's share", uplinkShares(recycled)[0], 0, 0.05)
	within(t, "the link's share", linkShare(recycled), 0.9, 1)
	within(t, "the link's share without feedback", linkShare(oblivious), 0, 0.6)
}

func TestEachTrimmedPacketIsResentOnce(t *testing.T) {
	for _, cc := range []string{"nscc", "rccc", "both"} {
		r := run(t, model.Config{Traffic: incast(8, mib)}, "cc="+cc)
		if r.Switches.Trims == 0 || r.Retransmits != r.Switches.Trims || r.Switches.Drops+r.Timeouts+r.Counters["losses_inferred"] != 0 || r.Packets != 8*256 {
			t.Errorf("%s: %d packets had %d trims and %d resends, or something else went missing", cc, r.Packets, r.Switches.Trims, r.Retransmits)
		}
	}
}

func TestWithoutTrimsLaterACKsShowEachDrop(t *testing.T) {
	r := run(t, model.Config{Traffic: incast(8, mib)}, "overflow=drop")
	drops := float64(r.Switches.Drops)
	if drops == 0 || r.Switches.Trims+r.Timeouts != 0 {
		t.Errorf("got %+v and %d timeouts; want only drops", r.Switches, r.Timeouts)
	}
	within(t, "the count of resends", float64(r.Retransmits), drops, 1.1*drops)
	within(t, "the link's share", linkShare(r), 0.93, 1)
}

func TestRandomLossCostsOnlyItsResends(t *testing.T) {
	for _, overflow := range []string{"trim", "drop"} {
		r := run(t, model.Config{Traffic: flow(0, 4, 32*mib), Loss: 0.01}, "overflow="+overflow)
		within(t, "the count of resends", float64(r.Retransmits), 55, float64(r.Switches.Damaged)) // 1% of 8,192, and ACKs are lost too
		within(t, "the link's share", linkShare(r), 0.95, 1)
		within(t, "the count of timeouts and cuts", float64(r.Timeouts+r.Counters["quick_adapts"]), 0, 0)
	}
}

func TestAProbeFindsALostTail(t *testing.T) {
	c := model.Config{Traffic: flow(0, 4, payload)}
	sound := run(t, c, "")
	c.Changes = rig.Changes(t, "host4=down@1ns", "host4=up@20us")
	r := run(t, c, "probe_time=30us")
	if r.Counters["probes_sent"] != 1 || r.Retransmits != 1 || r.Timeouts != 0 {
		t.Errorf("%d probes, %d resends and %d timeouts; want 1, 1 and 0", r.Counters["probes_sent"], r.Retransmits, r.Timeouts)
	}
	within(t, "the delay beyond the wait, in round trips", float64(r.MaxFCT-sound.MaxFCT-30*us)/float64(r.RoundTrip), 0.8, 1.2)
}

func TestASilentPeerFailsTheFlowAfterItsRetries(t *testing.T) {
	r, err := try(t, model.Config{Traffic: flow(0, 4, payload), Changes: rig.Changes(t, "host4=down")},
		"probe_time=20us retry_time=100us retries=8 host.fetch=0s host.read=0s")
	// Three probes, the first timeout, and waits that double six times.
	if want := 4*20*us + (1+2+4+8+16+32+64+64)*100*us; err == nil || !strings.Contains(err.Error(), "did not answer") || r.Trace.End != want || r.Retransmits != 8 {
		t.Errorf("got %v after %d resends; want a failure at %v after 8", err, r.Retransmits, want)
	}
}

func TestNSCCFillsTheLinkAndTrimsOnlyAtFirst(t *testing.T) {
	c := model.Config{Traffic: incast(8, 4*mib)}
	r, fixed := run(t, c, ""), run(t, c, "cc=fixed")
	within(t, "the link's share", linkShare(r), 0.97, 1)
	within(t, "the share of packets trimmed", float64(r.Switches.Trims)/float64(r.Packets), 0.01, 0.1)
	within(t, "the same with a fixed window", float64(fixed.Switches.Trims)/float64(r.Packets), 1, math.Inf(1))
	if r.Counters["quick_adapts"] == 0 || r.Counters["window_decreases"] == 0 {
		t.Errorf("the counters are %v; want quick adapts and decreases", r.Counters)
	}
}

// A queue that drops holds five round trips, so only the delay keeps it short. The target is one.
func TestNSCCHoldsADeepQueueNearItsTarget(t *testing.T) {
	r := run(t, model.Config{Traffic: incast(4, 8*mib)}, "overflow=drop")
	samples, sum := r.Trace.Ports[0].Samples, 0
	samples = samples[len(samples)/4 : len(samples)/2]
	for _, s := range samples {
		sum += s.MaxQueue
	}
	within(t, "the queue, in round trips", float64(sum/len(samples))*8/100/float64(r.RoundTrip), 0.75, 1.5)
}

func TestRCCCSharesTheReceiversLinkEvenly(t *testing.T) {
	short, long := run(t, model.Config{Traffic: incast(8, mib)}, "cc=rccc"), run(t, model.Config{Traffic: incast(8, 4*mib)}, "cc=rccc")
	within(t, "the first finish over the last", float64(long.MinFCT)/float64(long.MaxFCT), 0.97, 1)
	within(t, "the link's share", linkShare(long), 0.98, 1)
	within(t, "the trims of long flows over those of short ones", float64(long.Switches.Trims)/float64(short.Switches.Trims), 0.9, 1.1)
	halved := run(t, model.Config{Traffic: flow(0, 4, 16*mib)}, "cc=rccc credit_share=0.5")
	within(t, "the link's share under half the credit", linkShare(halved), 0.49, 0.51)
}

func TestTheRateLimitAndTheTrackersCapAFlow(t *testing.T) {
	c := model.Config{Traffic: flow(0, 4, 4*mib)}
	within(t, "the Gb/s under a limit of 10", 8*4*mib/float64(run(t, c, "rate=10").MaxFCT), 9.9, 10)
	r := run(t, c, "pdc_window=1 host.fetch=0s host.read=0s host.receive=0s host.write=0s host.complete=0s")
	within(t, "the round trips of 1,024 packets, one at a time", float64(r.MaxFCT)/float64(r.RoundTrip), 1023, 1025)
}

func TestFlowsLeaveADeadLinkThatRoutingNeverLearnsOf(t *testing.T) {
	for _, cc := range []string{"nscc", "rccc"} {
		r := run(t, model.Config{Traffic: flow(0, 4, 32*mib), Changes: rig.Changes(t, "leaf0-spine1=down@50us")}, "cc="+cc)
		within(t, cc+": the count of resends", float64(r.Retransmits), 1, 100) // and not a quarter of 8,192
		within(t, cc+": the link's share", linkShare(r), 0.9, 1)
	}
}

func TestBitErrorsCostResendsUnlessLinksRetry(t *testing.T) {
	c := model.Config{Traffic: flow(0, 4, 16*mib), BitErrors: 1e-7}
	plain, retried := run(t, c, ""), run(t, c, "link.llr=on")
	want := 4096 * (1 - math.Pow(1-c.BitErrors, 4*8*full))
	within(t, "the count of resends", float64(plain.Retransmits), want-3*math.Sqrt(want), want+3*math.Sqrt(want))
	if retried.Retransmits != 0 || retried.Counters["llr_replayed"] == 0 {
		t.Errorf("with LLR the card resent %d packets, and the links %d", retried.Retransmits, retried.Counters["llr_replayed"])
	}
}

// A message itself checks that each of its packets is placed once.
func TestAnyTrafficArrivesAndItsSeedRepeatsIt(t *testing.T) {
	for seed := uint64(1); seed <= 24; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(words ...string) string { return words[random.IntN(len(words))] + " " }
		c := model.Config{Seed: seed, Loss: 0.05 * random.Float64(), Traffic: traffic.Matrix{Nodes: 16},
			Changes: rig.Changes(t, "spine0=0.3", "leaf1-spine2=down@20us", "leaf1-spine2=up@200us")}
		for range 40 {
			c.Traffic.Flows = append(c.Traffic.Flows, traffic.Flow{
				From: 2 + random.IntN(5), To: random.IntN(2), Bytes: 1 + random.Int64N(1<<random.IntN(20)), Start: time.Duration(random.IntN(100)) * us,
			})
		}
		set := pick("cc=nscc", "cc=rccc", "cc=both", "cc=fixed") + pick("overflow=trim", "overflow=drop") +
			pick("spray=recycle", "spray=oblivious", "spray=single") + pick("", "pdc_window=3", "rate=20", "reorder_time=0s", "queue=16K")
		first, again := run(t, c, set), run(t, c, set)
		c.Seed += 100
		if again.Wall = first.Wall; !reflect.DeepEqual(first, again) || reflect.DeepEqual(first.Flows, run(t, c, set).Flows) {
			t.Fatalf("seed %d does not repeat its run, or another does too", seed)
		}
	}
}
