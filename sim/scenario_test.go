package sim_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// scenario puts the body of a traffic file on 512 hosts, 16 to a leaf.
func scenario(t *testing.T, body string, changes ...fabric.LinkChange) sim.Scenario {
	t.Helper()
	header := fmt.Sprintf("Nodes 512\nConnections %d\nTriggers %d\n", strings.Count(body, "->"), strings.Count(body, "trigger id"))
	m, err := traffic.Parse(strings.NewReader(header + body))
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Fabric: sim.Fabric{Topology: sim.LeafSpine(512), Changes: changes}, Traffic: m}
}

func TestFlowsStartByTimeAndTriggerOnPDCsThatStayOpen(t *testing.T) {
	const late = 8 * time.Millisecond // by default a PDC closes after 6
	s := scenario(t, `0->300 start 0 size 40000 send_done_trigger 1 recv_done_trigger 2
0->300 trigger 1 size 100 send_done_trigger 3
300->0 trigger 2 size 5000 send_done_trigger 3
0->300 trigger 3 size 1
0->300 start 8000 size 4096 id 5 msg
0->300 start 8000 size 4096 id 5 msg
trigger id 1 oneshot
trigger id 2 multishot
trigger id 3 barrier count 2`)
	s.Counters = true
	o, err := sim.Run(t.Context(), sim.Config{Seed: 1}, s)
	if err != nil || !o.Verified || o.Cards != 2 {
		t.Fatalf("%d cards, %v", o.Cards, err)
	}
	f := o.Flows
	arrival := f[0].Delivered[len(f[0].Delivered)-1]
	var starts []time.Duration
	for _, flow := range f {
		starts = append(starts, flow.Start)
	}
	if want := []time.Duration{0, f[0].Finish, arrival.At, max(f[1].Finish, f[2].Finish), late, late}; !slices.Equal(starts, want) {
		t.Errorf("the flows start at %v, want %v", starts, want)
	}
	if back := f[0].Finish - arrival.At; arrival.Bytes != 40000 || back < 4*time.Microsecond || back > 7*time.Microsecond {
		t.Errorf("%d bytes had arrived %v before the completion, which has four links of 1 us to cross", arrival.Bytes, back)
	}
	if o.Packets != 10+1+2+1+2 || o.Retransmits != 0 || o.PDCsOpened != 0 {
		t.Errorf("%d packets, %d resends, and %d PDCs opened in the run", o.Packets, o.Retransmits, o.PDCsOpened)
	}
	if n := o.Counters[0]["pdcs_opened"]; n != 2 {
		t.Errorf("host 0 opened %d PDCs; want one for the chain and one for the messages", n)
	}
	// A packet of 4,246 bytes and an ACK of 126 each cross four links, and the last two flows share one.
	const trip = 8000 + 4*(4246+126)*8/100 + 1
	if o.RoundTrip != trip || o.Ideal != late+2*4246*8/100+1+trip || o.LastFinish != f[5].Finish || o.MaxFCT != f[0].FCT() {
		t.Errorf("the round trip is %v, the ideal %v, the last finish %v and the slowest flow %v", o.RoundTrip, o.Ideal, o.LastFinish, o.MaxFCT)
	}
}

const twoToOne = "0->32 start 0 size 150000\n16->32 start 0 size 150000\n16->32 start 7.3 size 9000\n0->32 start 11 size 9000"

func TestTracingChangesNoFrameAndNoTime(t *testing.T) {
	run := func(trace bool) (sim.Outcome, []byte) {
		s := scenario(t, twoToOne)
		s.Trace = trace
		var capture bytes.Buffer
		o, err := sim.Run(t.Context(), sim.Config{Seed: 2, Pcap: &capture}, s)
		if err != nil {
			t.Fatal(err)
		}
		return o, capture.Bytes()
	}
	plain, plainFrames := run(false)
	traced, tracedFrames := run(true)
	if !bytes.Equal(plainFrames, tracedFrames) || len(plainFrames) < 318000 {
		t.Errorf("the captures, of %d and %d bytes, differ or are short", len(plainFrames), len(tracedFrames))
	}
	for i, f := range traced.Flows {
		if other := plain.Flows[i]; f.Finish != other.Finish || !slices.Equal(f.Delivered, other.Delivered) || other.Window != nil || len(f.Window) < 2 {
			t.Errorf("flow %d ends at %v with %d windows, and untraced at %v with %d", i, f.Finish, len(f.Window), other.Finish, len(other.Window))
		}
	}
	if lastHopMarks(plain) == 0 {
		t.Error("the last hop marked nothing")
	}
}

func lastHopMarks(o sim.Outcome) uint64 {
	return o.Ports[slices.IndexFunc(o.Ports, func(p fabric.PortTrace) bool { return p.Name == "leaf2>host32" })].Marks
}

func TestTheLastHopMarksNothingUnderBoth(t *testing.T) {
	o, err := sim.Run(t.Context(), sim.Config{Seed: 2, Congestion: uet.Congestion{Algorithm: uet.Both}}, scenario(t, twoToOne))
	if err != nil {
		t.Fatal(err)
	}
	if lastHopMarks(o) != 0 || o.PacketBytes != 4250 {
		t.Errorf("%d marks, and packets of %d bytes", lastHopMarks(o), o.PacketBytes)
	}
}

func TestARunThatFailsNamesTheFlowAndTheCause(t *testing.T) {
	const flow = "0->16 start 0 size 60000"
	cut := scenario(t, flow, fabric.LinkChange{At: 6 * time.Microsecond, Links: "host16-leaf1"})
	hurried := scenario(t, flow)
	hurried.Deadline = 2 * time.Microsecond
	quick, damaging := sim.Config{}, sim.Config{Protection: uet.Unprotected}
	quick.Timing.MaxRetries = 2
	damaging.Filter = func(f *fabric.Frame) fabric.Verdict {
		if len(f.Bytes) > 4096 {
			f.Bytes[len(f.Bytes)-1] ^= 1
		}
		return fabric.Verdict{}
	}
	for _, c := range []struct {
		cfg   sim.Config
		s     sim.Scenario
		cause error
		text  string
	}{
		{quick, cut, uet.ErrUnreachable, "line 4: flow 0->16 failed at"},
		{quick, hurried, uet.ErrDeadline, "deadline of 2µs, with 1 of 1 flows unfinished; the first is line 4: flow 0->16, with 0 of 60000 bytes"},
		{damaging, scenario(t, flow), perf.ErrCorrupt, "byte 4095 of 60000 is"},
	} {
		o, err := sim.Run(t.Context(), c.cfg, c.s)
		if !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.text) || o.Verified || o.LastFinish != 0 {
			t.Errorf("got %v, want %q", err, c.text)
		}
		var page strings.Builder
		if err := o.WriteReport(&page, "failed"); err != nil || !strings.Contains(page.String(), "line 4: flow") {
			t.Errorf("the report does not tell of the failure: %v", err)
		}
	}
}

func TestARunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := scenario(t, "0->16 start 0 size 10000000")
	s.Trace, s.Progress = true, func(_, _ int64) { cancel() }
	o, err := sim.Run(ctx, sim.Config{Faults: fabric.Faults{Dup: 0.01}}, s)
	if !errors.Is(err, context.Canceled) || o.Packets > 100 {
		t.Errorf("got %v after %d packets", err, o.Packets)
	}
	var page strings.Builder
	if err := o.WriteReport(&page, "cancelled"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"It was interrupted.", ">dup 0.01<"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestScenariosBeyondTheLimitsAreRefused(t *testing.T) {
	const flow = "0->16 start 0 size 1\n"
	with := func(change func(*sim.Scenario)) sim.Scenario {
		s := scenario(t, flow)
		change(&s)
		return s
	}
	fewKeys := hdlgen.DefaultConfig()
	fewKeys.Keys = 8
	incast := func(nodes int) sim.Scenario {
		return with(func(s *sim.Scenario) { s.Traffic, _ = traffic.Incast(nodes, 1) })
	}
	for want, s := range map[string]sim.Scenario{
		"the limit on RTL cards is 65536":  scenario(t, strings.Repeat(flow, 65537)),
		"255 hosts have flows":             incast(255),
		"host 0 has flows with 9 others":   incast(10),
		"host 0 needs 1024 PDCs":           scenario(t, strings.Repeat(flow, 1024)),
		"6.0 GiB of buffers":               scenario(t, strings.Repeat("0->1 start 0 size 1073741824\n", 3)),
		"its links are down from the":      scenario(t, flow, fabric.LinkChange{Links: "leaf1"}),
		"spine99":                          scenario(t, flow, fabric.LinkChange{Links: "spine99"}),
		"512 nodes, but the topology has":  with(func(s *sim.Scenario) { s.Topology = sim.LeafSpine(32) }),
		"rate is 101":                      with(func(s *sim.Scenario) { s.RateGbps = 101 }),
		"configure a wider core":           with(func(s *sim.Scenario) { s.Topology.Tiers[0].Gbps, s.Topology.Tiers[1].Gbps = 200, 200 }),
		"the cards' timers allow at most ": with(func(s *sim.Scenario) { s.Topology.Tiers[1].Latency = 3 * time.Millisecond }),
	} {
		if _, err := (sim.Config{Core: fewKeys}).ValidateScenario(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLeafSpineHasRoomForAnyNumberOfHosts(t *testing.T) {
	for hosts := 1; hosts < 1100; hosts++ {
		if topology := sim.LeafSpine(hosts); topology.Validate() != nil || topology.Nodes < hosts {
			t.Fatalf("for %d hosts: %+v, %v", hosts, topology, topology.Validate())
		}
	}
}
