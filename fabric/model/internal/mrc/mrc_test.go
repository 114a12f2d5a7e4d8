package mrc

import (
	"errors"
	"fmt"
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
	"github.com/uetnic/uetnic/internal/units"
)

const (
	ceiling = 800 * 4096.0 / (4096 + 126 + 40) // Gb/s of 8 x 100G under SRv6
	timeout = 65536 * engine.Nanosecond
)

// newRig takes parameters as "name=value", without their prefix. The usual fabric has 4 leaves of 4 hosts at 800G.
func newRig(t *testing.T, s engine.Setup, set ...string) *rig.Rig {
	t.Helper()
	if s.Topology.Nodes == 0 {
		s.Topology = rig.LeafSpine(4, 4, 4, 800)
	}
	return rig.New(t, Spec, s, rig.Settings(Spec.Name, set...))
}

func changing(t *testing.T, changes ...string) engine.Setup {
	return engine.Setup{Changes: rig.Changes(t, changes...)}
}

func across(bytes int64) traffic.Flow { return traffic.Flow{From: 0, To: 4, Bytes: bytes} }

func shift(hosts, by int, bytes int64) (flows []traffic.Flow) {
	for i := range hosts {
		flows = append(flows, traffic.Flow{From: i, To: (i + by) % hosts, Bytes: bytes})
	}
	return flows
}

// A tap sees each packet at its first switch, and may keep it from going on.
type tap struct {
	next engine.Forwarder
	pass func(p *engine.Packet) bool
}

func (t tap) Forward(at *engine.Node, p *engine.Packet) {
	if p.Hops > 1 || t.pass(p) {
		t.next.Forward(at, p)
	}
}

func watch(r *rig.Rig, pass func(p *engine.Packet) bool) { r.Forwarder = tap{r.Forwarder, pass} }

// meter returns where the run will leave its Gb/s of payload between two times.
func meter(r *rig.Rig, from, to engine.Time) *float64 {
	var gbps float64
	r.After(from, func() {
		before := r.Delivered
		r.After(to-from, func() { gbps = rig.Gbps(r.Delivered-before, to-from) })
	})
	return &gbps
}

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if t.Logf("%s: %.4g, against %.4g", what, got, want); !(math.Abs(got-want) <= share*want) {
		t.Errorf("%s is %.4g; want %.4g, within %g%%", what, got, want, 100*share)
	}
}

func TestPlanesCarryEqualLoadsAtTheCeiling(t *testing.T) {
	const packets = 4096
	for set, want := range map[string]float64{"planes=8": ceiling, "planes=4": ceiling, "planes=1": ceiling, "routing=ecmp": 800 * 0.970} {
		r := newRig(t, engine.Setup{}, set)
		rate := meter(r, 20*us, 160*us)
		r.Flows(across(packets * engine.MTU))
		near(t, "the rate with "+set, *rate, want, 0.005)
		for plane, port := range r.Hosts[0].Uplinks {
			if got := port.Counts.Packets; got != uint64(packets/r.Planes) {
				t.Errorf("with %s plane %d carried %d of %d packets", set, plane, got, packets)
			}
		}
	}
}

// One SACK in four packets must not fall into step with the planes' turns.
func TestPlanesCarryEqualSharesOfTheSacks(t *testing.T) {
	const packets = 4096
	r := newRig(t, engine.Setup{})
	r.Flows(across(packets * engine.MTU))
	for plane, port := range r.Hosts[4].Uplinks {
		near(t, fmt.Sprint("the count of SACKs in plane ", plane), float64(port.Counts.Packets), packets/4/8, 0.3)
	}
}

// A hash gives the uplinks unequal shares of the EVs, which skipping mends only in part.
func TestAPermutationRunsNearTheCeilingAndBetterUnderSRv6(t *testing.T) {
	rate := func(set string) float64 {
		r := newRig(t, engine.Setup{}, set)
		all := meter(r, 20*us, 80*us)
		r.Flows(shift(16, 4, 8*units.MiB)...)
		return *all / 16
	}
	exact, hashed := rate("routing=srv6"), rate("routing=ecmp")
	if near(t, "each host's rate", exact, ceiling, 0.03); hashed >= exact || hashed < 0.9*ceiling {
		t.Errorf("each host has %.0f Gb/s under ECMP; want less than SRv6's %.0f, but 90%% of %.0f", hashed, exact, ceiling)
	}
}

func TestSRv6LoadsAllLinksAlikeAndAnswersRetraceThem(t *testing.T) {
	bundled := rig.FatTree(4, 800)
	bundled.Tiers[2].Bundle, bundled.Tiers[2].RadixDown = 2, 8
	for _, topology := range []fabric.Topology{rig.FatTree(4, 800), bundled} {
		r := newRig(t, engine.Setup{Topology: topology}, "sack_every=1")
		r.Flows(traffic.Flow{From: 0, To: 15, Bytes: 256 * engine.MTU})
		used := 0
		for i := range r.Ports {
			o := &r.Ports[i]
			if o.Counts.Packets != o.Peer.Counts.Packets {
				t.Errorf("%s sent %d packets, and %d came back", o.Name(), o.Counts.Packets, o.Peer.Counts.Packets)
			}
			if o.Node.Tier == 2 && o.Counts.Packets == 256/8/4 {
				used++
			}
		}
		if want := 8 * 4 * 2; used != want { // planes, paths and directions
			t.Errorf("%d ports of cores carried an even share; want %d", used, want)
		}
	}
}

func TestSacksAreCoalesced(t *testing.T) {
	const packets = 4096
	r := newRig(t, engine.Setup{})
	sacks := 0.0
	watch(r, func(p *engine.Packet) bool {
		if p.Kind&kindMask == sacked {
			sacks++
		}
		return true
	})
	r.Flows(across(packets * engine.MTU))
	near(t, "the SACKs", sacks, packets/4, 0.02)
}

// A short last packet overtakes the others, which then must not wait for the SACK timer.
func TestAnOvertakenTailIsAcknowledgedAtOnce(t *testing.T) {
	const bytes = 2*engine.MTU + 1
	if usual, slow := newRig(t, engine.Setup{}).Flows(across(bytes)), newRig(t, engine.Setup{}, "sack_delay=20us").Flows(across(bytes)); usual[0] != slow[0] {
		t.Errorf("it took %v, and %v with a longer timer", usual[0].Duration(), slow[0].Duration())
	}
}

func TestALossCostsATimeoutAndAnEV(t *testing.T) {
	r := newRig(t, engine.Setup{})
	var highest int64
	var sent []engine.Time
	var evs []ev
	reused := false
	watch(r, func(p *engine.Packet) bool {
		switch {
		case p.Payload == 0:
		case p.Seq == 0:
			sent, evs = append(sent, p.Sent), append(evs, evOf(p))
			return len(sent) > 1
		case len(sent) == 1:
			highest = max(highest, p.Seq)
		default:
			reused = reused || evOf(p) == evs[0]
		}
		return true
	})
	r.Flows(across(2000 * engine.MTU))
	if len(sent) != 2 || sent[1]-sent[0] != timeout || r.Counts.Retransmits != 1 {
		t.Errorf("the lost packet left at %v ps, among %d resends; want it alone resent, after %d", sent, r.Counts.Retransmits, timeout)
	}
	if highest != 1023 {
		t.Errorf("with PSN 0 lost, it sent up to %d; want 1023", highest)
	}
	if c := r.Counters(); reused || c["evs_retired"] != 1 || c["evs_replaced"] != 1 {
		t.Errorf("the EV was used again: %v, and the counters are %v; want it retired and replaced", reused, c)
	}
}

func TestTimeoutsDoubleAfterTheLinearOnes(t *testing.T) {
	clean := newRig(t, engine.Setup{}).Flows(across(1))[0]
	r := newRig(t, engine.Setup{}, "linear_retries=2")
	watch(r, func(*engine.Packet) bool { return r.Counts.Retransmits >= 5 })
	if got, want := r.Flows(across(1))[0]-clean, (1+1+1+2+4)*timeout; got != want {
		t.Errorf("five losses cost %v; want %v", got.Duration(), want.Duration())
	}
}

func TestAMarkOrAnEarlyTrimSkipsOneTurn(t *testing.T) {
	const evs, hit = 256, 3
	for name, c := range map[string]struct {
		flags engine.Flags
		gaps  []int // packets between the turns of the EV that was hit
	}{
		"nothing":          {0, []int{evs, evs}},
		"a mark":           {engine.Marked, []int{2*evs - 1, evs}},
		"a trim":           {engine.Trimmed, []int{2*evs - 1, evs}},
		"a last hop's one": {engine.Trimmed | engine.LastHop, []int{evs, evs}},
	} {
		r := newRig(t, engine.Setup{Topology: rig.LeafSpine(2, 4, 4, 100)}, "planes=1")
		var order []ev
		watch(r, func(p *engine.Packet) bool {
			if p.Payload > 0 {
				if order = append(order, evOf(p)); len(order) == hit+1 {
					p.Flags |= c.flags
				}
			}
			return true
		})
		r.Flows(across(4 * evs * engine.MTU))
		first := hit + 1 + slices.Index(order[hit+1:], order[hit])
		if got := []int{first - hit, 1 + slices.Index(order[first+1:], order[hit])}; !slices.Equal(got, c.gaps) {
			t.Errorf("after %s the EV's turns were %v packets apart; want %v", name, got, c.gaps)
		}
	}
}

func TestSkippingMovesLoadOffASlowSpine(t *testing.T) {
	r := newRig(t, changing(t, "spine0=0.25"))
	var data [4]float64 // by the spine that their route names
	watch(r, func(p *engine.Packet) bool {
		if p.Payload > 0 {
			data[p.Entropy%4]++
		}
		return true
	})
	r.Flows(shift(16, 4, 8*units.MiB)...)
	if t.Log(data); data[0] > 0.8*data[1] {
		t.Errorf("the slow spine was given %v data packets, and a sound one %v; want a fifth fewer", data[0], data[1])
	}
}

func TestADeadSpineLinkFailsNoFlow(t *testing.T) {
	for _, set := range []string{"routing=srv6", "routing=ecmp"} {
		r := newRig(t, changing(t, "plane3:leaf0-spine1=down@20us"), set)
		rate := meter(r, 600*us, 800*us)
		r.Flows(across(80 * units.MiB))
		near(t, "the later rate with "+set, *rate, ceiling, 0.015)
		if c := r.Counters(); c["evs_retired"] == 0 || c["evs_retired"] > 2*256/8 || c["evs_restored"] > 0 {
			t.Errorf("with %s the counters are %v; want some EVs of one plane retired for good", set, c)
		}
	}
}

// A link that dies in all planes must not have a packet's resends try it in one plane after another.
func TestALonePacketFindsTheLiveSpinesSoon(t *testing.T) {
	for _, c := range []struct{ planes, spines, dead, mostResends int }{{8, 8, 4, 5}, {8, 8, 7, 8}, {4, 8, 7, 8}, {8, 32, 16, 5}} {
		var changes []string
		for spine := range c.dead {
			changes = append(changes, fmt.Sprintf("leaf0-spine%d=down", spine))
		}
		for seed := range uint64(20) {
			s := changing(t, changes...)
			s.Topology, s.Seed = rig.LeafSpine(2, c.spines, c.spines, 800), seed+1
			r := newRig(t, s, fmt.Sprint("planes=", c.planes))
			if _, err := r.Try(traffic.Flow{To: c.spines, Bytes: 1}); err != nil || r.Counts.Retransmits > uint64(c.mostResends) {
				t.Fatalf("%+v: %d resends, and the error %v", c, r.Counts.Retransmits, err)
			}
		}
	}
}

func TestOnlyECMPReconverges(t *testing.T) {
	s := changing(t, "leaf0-spine1=down")
	s.Reroute = time.Microsecond
	for set, loses := range map[string]bool{"routing=srv6": true, "routing=ecmp": false} {
		r := newRig(t, s, set)
		if r.Flows(across(units.MiB)); r.Totals().Lost > 0 != loses {
			t.Errorf("with %s a link that routing knows to be dead lost %d packets", set, r.Totals().Lost)
		}
	}
}

func TestProbesRestoreTheEVsOfALinkThatReturns(t *testing.T) {
	r := newRig(t, changing(t, "plane0:leaf0-spine1=down@10us", "plane0:leaf0-spine1=up@200us"), "probe_every=200us")
	link := r.Switches[0].Uplinks[1]
	plane := r.Hosts[0].Uplinks[0]
	r.After(550*us, func() { link.Counts.Packets, plane.Counts.Packets = 0, 0 })
	r.Flows(across(80 * units.MiB))
	if c := r.Counters(); c["evs_retired"] == 0 || c["evs_restored"] != c["evs_retired"] {
		t.Errorf("the counters are %v; want all retired EVs restored", c)
	}
	near(t, "the link's later share of its plane", float64(link.Counts.Packets)/float64(plane.Counts.Packets), 0.25, 0.03)
}

func TestLosingOnePortOfEightLeavesSevenEighths(t *testing.T) {
	for _, host := range []string{"host0", "host4"} {
		r := newRig(t, changing(t, "plane2:"+host+"=down@20us", "plane2:"+host+"=up@350us"))
		without, with := meter(r, 200*us, 350*us), meter(r, 400*us, 500*us)
		r.Flows(across(48 * units.MiB))
		near(t, "the rate without a port of "+host, *without, 0.875*ceiling, 0.005)
		near(t, "the rate once it is back", *with, ceiling, 0.005)
		if c := r.Counters(); c["evs_retired"] != 0 || c["port_notices"] > 0 != (host == "host4") {
			t.Errorf("the counters are %v; want no EV retired, and notices only from the receiver", c)
		}

		r = newRig(t, changing(t, "plane2:"+host+"=down"))
		if r.Flows(across(units.MiB)); r.Counts.Retransmits != 0 {
			t.Errorf("a port of %s that was always dead cost %d resends", host, r.Counts.Retransmits)
		}
	}
}

func TestALostNoticeOfAReturnStallsNothing(t *testing.T) {
	r := newRig(t, changing(t, "host4=down", "plane5:host4=up@100us"))
	watch(r, func(p *engine.Packet) bool { return p.Kind != notice })
	if got := r.Flows(across(1))[0]; got > 1100*us {
		t.Errorf("it took %v; want one period of the probes", got.Duration())
	}
}

func TestADeadHostFailsItsQueuePair(t *testing.T) {
	for _, change := range []string{"host4=down", "host4=down@10us", "host0=down@10us"} {
		_, err := newRig(t, changing(t, change)).Try(across(4 * units.MiB))
		if err == nil || errors.Is(err, engine.ErrDeadline) || !strings.Contains(err.Error(), "nothing acknowledged for 100ms") {
			t.Errorf("with %s the error is %v; want the queue pair to fail", change, err)
		}
	}
}

func TestAnIncastIsTrimmedAndSparesABystander(t *testing.T) {
	bystander := traffic.Flow{From: 11, To: 1, Bytes: 16 * units.MiB, Start: 100 * time.Microsecond}
	alone := newRig(t, engine.Setup{}).Flows(bystander)[0]
	flows := []traffic.Flow{bystander}
	for from := 4; from < 11; from++ {
		flows = append(flows, traffic.Flow{From: from, To: 0, Bytes: 6 * units.MiB})
	}
	r := newRig(t, engine.Setup{})
	rate := meter(r, 50*us, 100*us)
	near(t, "the bystander's time", float64(r.Flows(flows...)[0]), float64(alone), 0.02)
	near(t, "the incast's rate before that", *rate, ceiling, 0.03)
	if trims := r.Totals().Trims; trims == 0 || r.Counts.Retransmits != trims || r.Counts.Timeouts != 0 {
		t.Errorf("%d trims, %d resends and %d timeouts; want a resend for each trim, and no timeout", trims, r.Counts.Retransmits, r.Counts.Timeouts)
	}
	for _, port := range r.Hosts[0].Uplinks {
		if port.Peer.Counts.Marks != 0 {
			t.Errorf("%s marked %d packets", port.Peer.Name(), port.Peer.Counts.Marks)
		}
	}
	if trims := r.Totals().Trims; trims > r.Counts.Packets/2 {
		t.Errorf("%d trims of %d packets; the windows have not shrunk", trims, r.Counts.Packets)
	}
}

func TestRandomLossRetiresGoodPathsAndSparesMakeUpForIt(t *testing.T) {
	const bytes = 48 * units.MiB
	rate := func(spares int) float64 {
		r := newRig(t, engine.Setup{Loss: 0.01, Topology: rig.LeafSpine(2, 4, 4, 400)}, "planes=4", "evs=32", fmt.Sprint("spares=", spares))
		gbps := rig.Gbps(bytes, r.Flows(across(bytes))[0])
		if r.Counters()["evs_retired"] < 32 {
			t.Errorf("the counters are %v; want at least 32 EVs retired", r.Counters())
		}
		return gbps
	}
	if with, without := rate(256), rate(0); with < 2*without {
		t.Errorf("%.0f Gb/s with spares and %.0f without; want twice as much", with, without)
	}
}

func TestEverySettingDeliversUnderLoss(t *testing.T) {
	var flows []traffic.Flow
	for i, bytes := range []int64{1, 4096, 4097, 300_000, 70_000, 1, 500_000} {
		flows = append(flows, traffic.Flow{From: 1 + i%3, To: 4, Bytes: bytes, Connection: 1 + i%3})
	}
	for seed, set := range []string{
		"", "planes=16 evs=16 spares=0", "planes=3 routing=ecmp", "planes=1 evs=1 spares=1 psns=1", "queue=1", "overflow=drop queue=8K",
		"timeout_exponent=0 linear_retries=0", "timeout_exponent=24", "sack_every=64 sack_delay=1ms", "sack_delay=0 port_queue=1 port_delay=0",
		"port_queue=64 window=0.1 mark_from=0 mark_to=1 mark_last_hop=on", "probe_every=10s evs=8 spares=0 port_delay=10s",
	} {
		t.Run(set, func(t *testing.T) {
			run := func() []engine.Time {
				s := changing(t, "plane0:host4=down@8us", "plane0:host4=up@90us", "plane0:host1=down@12us", "plane0:host1=up@200us")
				s.Loss, s.Seed = 0.1, uint64(seed+1)
				return newRig(t, s, strings.Fields(set)...).Flows(flows...)
			}
			if first, second := run(), run(); !slices.Equal(first, second) {
				t.Errorf("one seed gave %v and then %v", first, second)
			}
		})
	}
}

func TestEachPlaneNeedsAnEV(t *testing.T) {
	n, err := engine.New(engine.Setup{Topology: rig.LeafSpine(2, 2, 2, 800)}, 8)
	if err != nil {
		t.Fatal(err)
	}
	if _, err = build(n, param.New(map[string]string{"mrc.evs": "7"}).Scope("mrc")); err == nil || !strings.Contains(err.Error(), "mrc.evs is 7") {
		t.Errorf("the error is %v; want it to name mrc.evs", err)
	}
}
