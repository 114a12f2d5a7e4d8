package falcon

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	ceiling    = 100 * 4096.0 / (4096 + 190) // Gb/s of a 100G link
	packetTime = 342880                      // picoseconds there
)

// newRig takes parameters as "name=value", without their prefix.
func newRig(t *testing.T, s engine.Setup, set ...string) *rig.Rig {
	t.Helper()
	if s.Topology.Nodes == 0 {
		s.Topology = rig.LeafSpine(2, 4, 4, 100)
	}
	return rig.New(t, Spec, s, rig.Settings(Spec.Name, set...))
}

func across(bytes int64) traffic.Flow { return traffic.Flow{From: 0, To: 4, Bytes: bytes} }

func incast(senders int, bytes int64) (flows []traffic.Flow) {
	for i := range senders {
		flows = append(flows, traffic.Flow{From: 16 + i, To: 0, Bytes: bytes})
	}
	return flows
}

// A tap sees each packet at its first switch, and may keep it from going on.
type tap struct {
	next engine.Forwarder
	pass func(p *engine.Packet, forward func()) bool
}

func (t tap) Forward(at *engine.Node, p *engine.Packet) {
	if forward := func() { t.next.Forward(at, p) }; p.Hops > 1 || t.pass(p, forward) {
		forward()
	}
}

func watch(r *rig.Rig, pass func(p *engine.Packet, forward func()) bool) {
	r.Forwarder = tap{r.Forwarder, pass}
}

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if t.Logf("%s: %.4g, against %.4g", what, got, want); !(math.Abs(got-want) <= share*want) {
		t.Errorf("%s is %.4g; want %.4g, within %g%%", what, got, want, 100*share)
	}
}

func TestALoneFlowReachesTheCeiling(t *testing.T) {
	const bytes = 32 * units.MiB
	r := newRig(t, engine.Setup{})
	near(t, "the rate", rig.Gbps(bytes, r.Flows(across(bytes))[0]), ceiling, 0.01)
	if r.Counts.Retransmits != 0 {
		t.Errorf("%d resends on an idle fabric", r.Counts.Retransmits)
	}
}

// 256 packets of 4 KiB do not cover three tiers at 800G.
func TestTheThirdGenerationFillsAFasterLink(t *testing.T) {
	const bytes = 64 * units.MiB
	rate := func(set ...string) float64 {
		r := newRig(t, engine.Setup{Topology: rig.FatTree(4, 800)}, append(set, "fit_start=on")...)
		return rig.Gbps(bytes, r.Flows(across(bytes))[0])
	}
	near(t, "the rate with 512", rate("bitmap=512", "most_window=512"), 8*ceiling, 0.04)
	if got := rate(); got > 256*8*4096/12e3 {
		t.Errorf("256 packets carried %.0f Gb/s over a round trip of more than 12 us", got)
	}
}

func TestTheTargetFollowsTheWindowAndTheHops(t *testing.T) {
	s := newRig(t, engine.Setup{}).Transport.(*transport)
	for _, w := range []float64{0.01, 0.1, 1, 32, 256} {
		want := 25 + 5 + min(max(32.3/math.Sqrt(w)-2, 0), 100)
		near(t, fmt.Sprint("the target at ", w), float64(s.target(w, 5))/1e6, want, 0.003)
	}
}

func TestSwiftAddsUnderTheTargetAndCutsOnceInARoundTrip(t *testing.T) {
	s := &newRig(t, engine.Setup{}, "scaling=0", "per_hop=0").Transport.(*transport).settings
	f := flow{window: 10}
	for _, step := range []struct {
		at, delay engine.Time
		want      float64
	}{
		{100, 24, 10.5},      // 5 acked, over 10
		{200, 50, 10.5 * .6}, // 1 - 0.8 x 25/50
		{240, 50, 6.3},       // the same round trip
		{400, 100, 3.15},     // at most half
	} {
		f.acked = 5
		f.adjust(s, sample{now: step.at * us, rtt: step.delay * us, delay: step.delay * us}, maxSpan)
		near(t, "the window", f.window, step.want, 1e-9)
	}
	for i, want := range []float64{1.575, 1.575, 0.01} {
		f.timeOut(s, engine.Time(i+1)*engine.Millisecond)
		near(t, "after a timeout it", f.window, want, 1e-9)
	}
	f.acked = 1
	f.adjust(s, sample{now: 5 * engine.Millisecond, rtt: 10 * us, delay: 10 * us}, maxSpan)
	near(t, "from below one packet it", f.window, 1.01, 1e-9)
}

func TestIncastDelaySettlesNearTheTarget(t *testing.T) {
	const senders, idle = 8, 9.43 // us: 8 links of 1, and 4 each of a packet and an ACK
	for _, base := range []float64{25, 60} {
		// The windows of all flows add up to what the link carries in one delay.
		want := base
		for range 20 {
			want = base + 3 + 32.3/math.Sqrt(want*1e6/packetTime/(4*senders)) - 2
		}
		r := newRig(t, engine.Setup{Topology: rig.LeafSpine(2, 16, 16, 100)}, fmt.Sprintf("base=%vus", base), "queue=4M")
		var queued []float64
		for at := 1000 * us; at < 2000*us; at += 10 * us {
			r.After(at, func() { queued = append(queued, float64(r.Hosts[0].Uplinks[0].Peer.Queued(0))*8/100e3) })
		}
		r.Flows(incast(senders, 4*units.MiB)...)
		slices.Sort(queued)
		near(t, "the median delay", idle+queued[len(queued)/2], want, 0.1)
	}
}

func TestAWindowBelowOnePacketIsPaced(t *testing.T) {
	r := newRig(t, engine.Setup{}, "flows=1", "start=0.25", "increase=0.001")
	var times []engine.Time
	watch(r, func(p *engine.Packet, _ func()) bool {
		if p.Payload > 0 {
			times = append(times, r.Now())
		}
		return true
	})
	r.Flows(across(3 * engine.MTU))
	e := r.Endpoint
	near(t, "the gap", float64(times[2]-times[1])/1e6, (9.43+float64(2*e.Receive+e.Write)/1e6)/0.252, 0.01)
}

func TestPacingLetsMoreSendersThanPacketsShareALink(t *testing.T) {
	const senders, bytes = 240, 256 * units.KiB // the link and its queue hold 170 packets
	r := newRig(t, engine.Setup{Topology: rig.LeafSpine(16, 16, 16, 100)}, "fit_base=on", "fit_scaling=on")
	last := slices.Max(r.Flows(incast(senders, bytes)...))
	t.Log(r.Counts, r.Counters())
	if got := rig.Gbps(senders*bytes, last); got < 0.8*ceiling || r.Counters()["paced"] == 0 {
		t.Errorf("%.1f Gb/s with %d packets paced; want 80%% of %.1f, and some", got, r.Counters()["paced"], ceiling)
	}
}

func TestAcksAreCoalesced(t *testing.T) {
	const packets = 4000
	for want, set := range map[float64][]string{
		0.1:                          {"flows=1", "ask_share=0"},
		0.1 / (1 - math.Pow(.9, 10)): {"flows=1"},
		1.0 / 24:                     {"flows=1", "ask_share=0", "ack_every=256", "start=128"}, // 8 us
		1:                            {"bitmap=2"},
	} {
		r := newRig(t, engine.Setup{}, set...)
		r.Flows(across(packets * engine.MTU))
		near(t, fmt.Sprint("ACKs for each packet with ", set), float64(r.Hosts[4].Uplinks[0].Counts.Packets)/packets, want, 0.05)
	}
}

func TestTheBitmapBoundsWhatIsInFlight(t *testing.T) {
	for _, span := range []int64{128, 256, 512} {
		r := newRig(t, engine.Setup{}, fmt.Sprint("bitmap=", span), "most_window=512", "start=512", "rack=off", "tlp=off")
		var highest int64
		watch(r, func(p *engine.Packet, _ func()) bool {
			if p.Payload > 0 && r.Counts.Timeouts == 0 {
				highest = max(highest, p.Seq)
				return p.Seq != 0
			}
			return true
		})
		r.Flows(across(1000 * engine.MTU))
		if highest != span-1 || r.Counts.Retransmits != 1 {
			t.Errorf("with PSN 0 lost, it sent up to %d and resent %d; want %d and 1", highest, r.Counts.Retransmits, span-1)
		}
	}
}

func TestResendsAreAboutTheLosses(t *testing.T) {
	const bytes = 32 * units.MiB
	r := newRig(t, engine.Setup{})
	losses := 0.0
	watch(r, func(p *engine.Packet, _ func()) bool {
		lose := r.Random.Float64() < 0.01
		if lose && p.Payload > 0 {
			losses++
		}
		return !lose
	})
	near(t, "the rate", rig.Gbps(bytes, r.Flows(across(bytes))[0]), 0.99*ceiling, 0.03)
	near(t, "the resends", float64(r.Counts.Retransmits), losses, 0.05)
	near(t, "those by RACK", float64(r.Counters()["rack_resends"]), losses, 0.05)
}

func TestReorderingWithinAQuarterOfARoundTripResendsNothing(t *testing.T) {
	for late, resends := range map[engine.Time]bool{2300 * engine.Nanosecond: false, 10 * us: true} {
		r := newRig(t, engine.Setup{})
		watch(r, func(p *engine.Packet, forward func()) bool {
			if p.Payload > 0 && p.Seq%17 == 16 {
				r.After(late, forward)
				return false
			}
			return true
		})
		if r.Flows(across(8 * units.MiB)); r.Counts.Retransmits > 0 != resends {
			t.Errorf("packets %v late drew %d resends", late.Duration(), r.Counts.Retransmits)
		}
	}
}

func TestALostTailCostsAProbeOrElseATimeout(t *testing.T) {
	clean := newRig(t, engine.Setup{}).Flows(across(1))[0]
	trip := newRig(t, engine.Setup{}).Transport.(*transport).baseRTT
	for set, want := range map[string]engine.Time{"tlp=on": 50 * us, "tlp=off": 250 * us, "tlp_after=0 tlp_rtts=1.5": trip * 3 / 2} {
		r := newRig(t, engine.Setup{}, strings.Fields(set)...)
		watch(r, func(*engine.Packet, func()) bool { return r.Counts.Retransmits > 0 })
		if got := r.Flows(across(1))[0] - clean; got != want {
			t.Errorf("with %s the loss cost %v; want %v", set, got.Duration(), want.Duration())
		}
	}
}

// Two lone flows settle within the 1% by which PLB's threshold is over the target, so for them it is put under that.
// Sixteen overshoot it. A new label may collide again, so each case is the mean of some seeds.
func TestPLBPartsCollidingConnections(t *testing.T) {
	const bytes, seeds = 12 * units.MiB, 3
	for _, c := range []struct {
		connections int
		set         string
		parted      bool
	}{{4, "plb=off", false}, {4, "plb=on", true}, {2, "flows=1 plb=off", false}, {2, "flows=1 plb_over=0.9", true}} {
		var flows []traffic.Flow
		for i := range c.connections {
			flows = append(flows, traffic.Flow{From: i, To: 4 + i, Bytes: bytes})
		}
		rate, labels, shared := 0.0, uint64(0), ceiling/float64(c.connections)
		for seed := range uint64(seeds) {
			r := newRig(t, engine.Setup{Seed: seed + 1}, strings.Fields(c.set)...)
			r.Forwarder = collide{r.Forwarder, map[uint32]bool{}, r}
			rate += rig.Gbps(bytes, slices.Max(r.Flows(flows...))) / seeds
			labels += r.Counters()["plb_repaths"]
		}
		if t.Log(c.set, rate); c.parted && rate < 1.2*shared || !c.parted && rate > shared || labels > 0 != c.parted {
			t.Errorf("with %s each has %.0f Gb/s after %d new labels; sharing a link gives %.0f", c.set, rate, labels, shared)
		}
	}
}

// collide sends all labels that it sees in the first 20 us through one spine.
type collide struct {
	next   engine.Forwarder
	labels map[uint32]bool
	r      *rig.Rig
}

func (c collide) Forward(at *engine.Node, p *engine.Packet) {
	if c.r.Now() < 20*us {
		c.labels[p.Entropy] = true
	}
	if c.labels[p.Entropy] && !at.Above(int(p.Dst)) {
		at.Uplinks[0].Send(p)
	} else {
		c.next.Forward(at, p)
	}
}

// spray gives each packet the next uplink.
type spray struct{ turns map[*engine.Node]int }

func (s spray) Forward(at *engine.Node, p *engine.Packet) {
	ports := at.Toward(int(p.Dst))
	if len(ports) > 1 && p.Payload > 0 {
		s.turns[at]++
	}
	ports[s.turns[at]%len(ports)].Send(p)
}

func TestFourPathsBalanceBetterThanOneAndLessWellThanSpraying(t *testing.T) {
	const bytes = 2 * units.MiB
	var flows []traffic.Flow
	for i := range 32 {
		flows = append(flows, traffic.Flow{From: i, To: (i + 8) % 32, Bytes: bytes})
	}
	rate := func(sprayed bool, set ...string) float64 {
		r := newRig(t, engine.Setup{Topology: rig.LeafSpine(4, 8, 8, 100)}, set...)
		if sprayed {
			r.Forwarder = spray{map[*engine.Node]int{}}
		}
		return rig.Gbps(bytes, slices.Max(r.Flows(flows...)))
	}
	if weighted, open := rate(false), rate(false, "schedule=open"); open < 1.1*weighted {
		t.Errorf("the slowest flow has %.0f Gb/s by weights and %.0f by open windows; want a tenth more", weighted, open)
	}
	one, four, sprayed := rate(false, "flows=1"), rate(false), rate(true)
	if t.Log(one, four, sprayed); four < 1.2*one || sprayed < 1.2*four {
		t.Errorf("the slowest flow has %.0f Gb/s on one path, %.0f on four and %.0f sprayed; want each a fifth above the last", one, four, sprayed)
	}
}

func TestTheNICWindowFollowsASlowHost(t *testing.T) {
	const bytes = 16 * units.MiB
	r := newRig(t, engine.Setup{}, "drain=0.5", "nic_buffer=512K", "nic_start=64")
	near(t, "the rate", rig.Gbps(bytes, r.Flows(across(bytes))[0]), ceiling/2, 0.02)
	if c := r.Counters(); c["nic_window_cuts"] == 0 || c["nic_drops"] != 0 {
		t.Errorf("the counters are %v; want cuts of the NIC window, and no drops", c)
	}
}

func TestADeadLinkIsLeftAtATimeout(t *testing.T) {
	dead := rig.Changes(t, "leaf0-spine0=0@50us", "leaf0-spine1=0@50us", "leaf0-spine2=0@50us")
	r := newRig(t, engine.Setup{Changes: dead})
	if r.Flows(across(2 * units.MiB)); r.Counters()["timeout_repaths"] == 0 {
		t.Error("no flow took a new label")
	}
	_, err := newRig(t, engine.Setup{Changes: dead}, "prr=off", "retries=5").Try(across(2 * units.MiB))
	if err == nil || errors.Is(err, engine.ErrDeadline) || !strings.Contains(err.Error(), "timed out 6 times") {
		t.Errorf("without new labels the error is %v; want the connection to fail", err)
	}
	newRig(t, engine.Setup{Changes: dead, Reroute: time.Millisecond}, "prr=off").Flows(across(2 * units.MiB))
}

func TestEverySettingDeliversUnderLoss(t *testing.T) {
	var flows []traffic.Flow
	for i, bytes := range []int64{1, 4096, 4097, 300_000, 70_000, 1, 500_000} {
		flows = append(flows, traffic.Flow{From: 1 + i%3, To: 4, Bytes: bytes, Connection: 1 + i%3})
	}
	for seed, set := range []string{
		"fit_base=on fit_start=on fit_scaling=on", "bitmap=1", "queue=8K acks_first=off", "rack=off tlp=off", "reorder=0 ack_late=off ack_delay=0",
		"timeout=1us tlp_after=1us timeout_rtts=1 tlp_rtts=1", "schedule=open tlp_after=0 bitmap=512 most_window=512 start=512", "base=0 per_hop=0 scaling=0 least_window=0.001", "drain=0.01 nic_buffer=64K",
		"ack_delay=1ms ack_every=256 ask_share=0 ask_window=0 ask_last=off", "start=0.01 collapse_after=1", "plb_over=0 plb_rounds=1 increase=256", "timeout=10s tlp=off",
	} {
		t.Run(set, func(t *testing.T) {
			run := func() []engine.Time {
				return newRig(t, engine.Setup{Loss: 0.1, Seed: uint64(seed + 1)}, strings.Fields(set)...).Flows(flows...)
			}
			if first, second := run(), run(); !slices.Equal(first, second) {
				t.Errorf("one seed gave %v and then %v", first, second)
			}
		})
	}
}
