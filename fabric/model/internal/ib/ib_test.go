package ib

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	us  = engine.Microsecond
	ms  = engine.Millisecond
)

// settings reads such as "routing=min-hop vls=2".
func settings(text string) map[string]string { return rig.Settings(Spec.Name, strings.Fields(text)...) }

func newRig(t testing.TB, topology fabric.Topology, set string, changes ...string) *rig.Rig {
	t.Helper()
	return rig.New(t, Spec, engine.Setup{Topology: topology, Changes: rig.Changes(t, changes...)}, settings(set))
}

func flow(from, to int, bytes int64) traffic.Flow {
	return traffic.Flow{From: from, To: to, Bytes: bytes}
}

func shift(hosts, by int, bytes int64) (flows []traffic.Flow) {
	for i := range hosts {
		flows = append(flows, flow(i, (i+by)%hosts, bytes))
	}
	return flows
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got/want-1) > tolerance {
		t.Errorf("%s is %.4g, want %.4g within %g%%", what, got, want, 100*tolerance)
	}
}

func wantLossless(t *testing.T, r *rig.Rig) {
	t.Helper()
	if drops := r.Totals().Drops; drops+r.Counts.Retransmits+r.Counts.Unroutable > 0 {
		t.Errorf("%d drops, and %+v; want nothing lost or sent again", drops, r.Counts)
	}
}

// steadyGbps returns the rate of one flow across spines, without its start and end.
func steadyGbps(t *testing.T, gbps int, set string) float64 {
	fct := func(bytes int64) engine.Time {
		return newRig(t, rig.LeafSpine(2, 2, 2, gbps), set).Flows(flow(0, 2, bytes))[0]
	}
	return rig.Gbps(4*mib, fct(5*mib)-fct(mib))
}

func TestOneFlowReachesTheCeilingAtEveryRate(t *testing.T) {
	for _, gbps := range []int{100, 400, 800} { // each packet's ACK earns an update of 6 bytes
		near(t, "the rate", steadyGbps(t, gbps, "routing=fat-tree"), float64(gbps)*4096/(4122+6), 0.001)
		near(t, "the adaptive rate", steadyGbps(t, gbps, ""), float64(gbps)*4096/(4138+6), 0.001)
	}
}

func TestABufferUnderTheLoopCapsThroughputInProportion(t *testing.T) {
	const loop = 2*us + 2*82440 // two crossings, and a packet coming in and going out at 400G
	for buffer, packets := range map[string]int64{"17K": 4, "33K": 8, "65K": 16} {
		near(t, "the rate with "+buffer, steadyGbps(t, 400, "routing=fat-tree buffer="+buffer), rig.Gbps(packets*4096, loop), 0.02)
	}
}

func TestTwelveBitsCapTheWindowWhateverTheBuffer(t *testing.T) {
	const packets = 2048 / 65
	near(t, "the rate", steadyGbps(t, 800, "routing=fat-tree block=64 buffer=1M"), rig.Gbps(packets*4096, 2*us+41220), 0.02)
}

func TestALargerBlockIsListedAsAnAssumption(t *testing.T) {
	for gbps, want := range map[int]string{400: "64B recalled", 800: "128B assumed"} {
		values := newRig(t, rig.LeafSpine(2, 2, 2, gbps), "").Set.Values()
		v := values[slices.IndexFunc(values, func(v param.Value) bool { return v.Name == "ib.block" })]
		if got := v.Value + " " + string(v.Source); got != want {
			t.Errorf("at %dG the block is %s; want %s", gbps, got, want)
		}
	}
}

func TestAnIncastOverrunsNoBuffer(t *testing.T) {
	r := newRig(t, rig.LeafSpine(4, 4, 4, 100), "routing=min-hop")
	incast, _ := traffic.Incast(16, 512*kib)
	last := slices.Max(r.Flows(incast.Flows...))
	wantLossless(t, r)
	near(t, "the rate", rig.Gbps(15*512*kib, last), 99.4, 0.02)
	// The last hop has four inputs: three hosts, and the one spine that has its LID.
	if deepest := r.Totals().MaxQueue; deepest > 4*128*kib || deepest < 3*128*kib || r.Counters()["credit_stalls"] == 0 {
		t.Errorf("the deepest queue is %d, with counts %v; want four inputs of 128 KiB nearly full, and stalls", deepest, r.Counters())
	}
}

// bystanderGbps returns the rate of a flow to host 5, which shares its leaf's uplink with an incast on host 4.
func bystanderGbps(t *testing.T, set string) float64 {
	r := newRig(t, rig.LeafSpine(2, 4, 1, 100), set)
	fcts := r.Flows(flow(1, 5, 2*mib), flow(0, 4, 4*mib), flow(6, 4, 4*mib), flow(7, 4, 4*mib))
	wantLossless(t, r)
	return rig.Gbps(2*mib, fcts[0])
}

func TestCreditsBlockABystanderButNotOnAnotherLane(t *testing.T) {
	// The incast's flow gets a third of its last hop. The bystander goes in step with it, or has the rest of the uplink.
	near(t, "the rate on the same lane", bystanderGbps(t, "vls=2 sl=zero"), 33, 0.15)
	near(t, "the rate on another lane", bystanderGbps(t, "vls=2 sl=destination"), 66, 0.15)
}

func TestAnInputHasAQueueForEachOutput(t *testing.T) {
	// Host 0's few packets for the slow host 1 fit in its input, and must not hold up those behind them.
	r := newRig(t, rig.LeafSpine(2, 4, 1, 100), "", "host1=0.01")
	fcts := r.Flows(flow(0, 1, 32*kib), flow(0, 2, 512*kib))
	if fcts[0] < 260*us || fcts[1] > 56*us {
		t.Errorf("the flows took %v; want 262us at 1G, and 45us at 100G with its latency", fcts)
	}
}

func TestAnOutputServesItsInputsInTurn(t *testing.T) {
	// Two full inputs hold 20us of packets, but a third's lone packet waits for one from each, and for those already chosen.
	lone := flow(3, 0, 1)
	lone.Start = 50 * time.Microsecond
	idle := newRig(t, rig.LeafSpine(2, 4, 1, 100), "").Flows(lone)[0]
	busy := newRig(t, rig.LeafSpine(2, 4, 1, 100), "").Flows(lone, flow(1, 0, mib), flow(2, 0, mib))[0]
	if wait := busy - idle; wait <= 0 || wait > 4*332*engine.Nanosecond {
		t.Errorf("it waited %v, want 4 packets' time at most", wait.Duration())
	}
}

func TestArbitrationTablesShareALink(t *testing.T) {
	for set, share := range map[string]float64{
		"":                                1. / 2,
		"vl_high=none vl_low=0:195,1:65":  3. / 4, // a packet is 65 blocks
		"vl_high=none vl_low=0:4,1:4,0:4": 2. / 3,
		"vl_high=0:4 high_limit=4":        4. / 5, // the fourth packet passes 16 KiB
		"vl_high=0:4 high_limit=255":      1,
		"vl_high=0:130,1:65 vl_low=none":  2. / 3,
		"vl_high=1:4 vl_low=0:4,1:0":      1. / 2,
	} {
		r := newRig(t, rig.LeafSpine(2, 4, 1, 100), "vls=2 sl=source "+set)
		near(t, "lane 0's rate with "+set, rig.Gbps(2*mib, r.Flows(flow(0, 2, 2*mib), flow(1, 2, 3*mib))[0]-8*us), 99*share, 0.02)
	}
}

func TestUpdatesRepairTheCreditsOfLostPackets(t *testing.T) {
	// A buffer holds one packet, so each lost packet or update would stop its link for good.
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100), BitErrors: 1e-6}, settings("routing=fat-tree buffer=8K"))
	r.Flows(flow(0, 2, mib))
	if repairs := r.Counters()["credit_repairs"]; repairs < 20 || repairs > r.Counts.Damaged || r.Totals().Drops > 0 {
		t.Errorf("%d repairs for %d damaged packets, and %d drops", repairs, r.Counts.Damaged, r.Totals().Drops)
	}
}

func TestFlowsSurviveRandomLoss(t *testing.T) {
	for _, routing := range []string{adaptive, fatTree} {
		r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 4, 4, 100), Loss: 0.02}, settings("routing="+routing))
		if r.Flows(shift(8, 4, 256*kib)...); r.Counts.Retransmits == 0 {
			t.Errorf("%s: nothing was sent again", routing)
		}
	}
}

func TestAnIdleSubnetOnlySweeps(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 100), BitErrors: 1e-12}, nil)
	r.Flows(flow(0, 2, 64*kib))
	if !r.Run(r.Now()+35000*ms, 500) {
		t.Error("35 idle seconds took more than 500 events")
	}
	if got := r.Counters()["smps"]; got != 3*4 {
		t.Errorf("%d SMPs; want one for each of 4 switches every 10s", got)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	small := rig.LeafSpine(2, 2, 2, 100)
	for _, c := range []struct {
		topology  fabric.Topology
		set, want string
	}{
		{small, "vls=3 vl_low=1:4", "gives lane 2 a turn"},
		{small, "vls=2 vl_low=2:4", "lanes below 2"},
		{small, "vls=2 vl_high=0", "LANE:WEIGHT"},
		{small, "vls=2 vl_high=0:256", "weights up to 255"},
		{small, "retries=8", "from 0 to 7"},
		{small, "buffer=4K", "ib.buffer"},
		{rig.LeafSpine(2, 128, 128, 100), "", "at most 254 ports; leaf0 has 256"},
		{rig.LeafSpine(250, 200, 1, 100), "", "at most 49151 LIDs"},
	} {
		n, err := engine.New(engine.Setup{Topology: c.topology}, 1)
		if err != nil {
			t.Fatal(err)
		}
		set := param.New(settings(c.set))
		_, err = build(n, set.Scope("ib"))
		if err = cmp.Or(set.Err(), err); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.set, err, c.want)
		}
	}
}
