package sim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/sim"
)

// dumbbell has a flow of cards from host 0 to 4, and two leaves of four hosts with one uplink each.
func dumbbell(bytes int64, background string, flows ...traffic.Flow) sim.Scenario {
	s := sim.Scenario{Traffic: traffic.Matrix{Nodes: 8, Flows: []traffic.Flow{{From: 0, To: 4, Bytes: bytes}}}}
	s.Topology = fabric.Topology{Nodes: 8, PodSize: 8, Tiers: []fabric.Tier{
		{Gbps: 100, Latency: time.Microsecond, RadixDown: 4, RadixUp: 1, Oversubscribed: 4},
		{Gbps: 100, Latency: time.Microsecond, RadixDown: 2},
	}}
	if background != "" {
		s.Background = &model.Background{Transport: background, Traffic: traffic.Matrix{Nodes: 8, Flows: flows}}
	}
	return s
}

func TestCardsShareAFabricWithModelHosts(t *testing.T) {
	run := func(s sim.Scenario) sim.Outcome {
		t.Helper()
		o, err := sim.Run(t.Context(), sim.Config{Seed: 1}, s)
		if err != nil || !o.Verified {
			t.Fatal(err)
		}
		return o
	}
	const size, endless = 1 << 19, 1 << 30
	plain, traced := run(dumbbell(size, "")), dumbbell(size, "uet", traffic.Flow{From: 1, To: 2, Bytes: size / 2})
	traced.Trace = true
	alone, apart := plain.MaxFCT, run(traced)
	if len(apart.Ports) != len(plain.Ports) {
		t.Fatalf("the models' switches have %d traces, and the Clos's have %d", len(apart.Ports), len(plain.Ports))
	}
	for i, p := range apart.Ports {
		want := map[string]int64{"leaf0>host2": size / 2, "leaf0>spine0": size, "spine0>leaf1": size, "leaf1>host4": size}[p.Name] / 4096 * 4246
		var sum int64
		for _, s := range p.Samples {
			sum += s.Bytes
		}
		// The other ports carry ACKs at most.
		if span := p.Period * time.Duration(len(p.Samples)); p.Name != plain.Ports[i].Name || sum < want || sum > want+size/50 || (span-alone).Abs() > 3*time.Microsecond {
			t.Errorf("%s sent %d bytes in %v; want %s with %d in %v", p.Name, sum, span, plain.Ports[i].Name, want, alone)
		}
	}
	if apart.MaxFCT != alone || apart.Background[0].Finish == 0 {
		t.Errorf("the cards took %v over the models' switches and %v over the Clos's; the background is %+v", apart.MaxFCT, alone, apart.Background)
	}
	rival, cards := traffic.Flow{From: 1, To: 5, Bytes: size}, dumbbell(size, "")
	cards.Traffic.Flows = append(cards.Traffic.Flows, rival)
	want, got := run(cards).MeanFCT, run(dumbbell(size, "uet", rival)).MaxFCT
	if t.Logf("beside a card %v, beside its model %v", want, got); got < want*9/10 || got > want*11/10 {
		t.Errorf("a card took %v beside a model host, and %v beside another card", got, want)
	}
	// Two lanes of equal weight halve the link, whatever their senders do.
	const once = size * 4246 / 4096 * 8 / 100 * time.Nanosecond
	if extra := run(dumbbell(size, "roce", traffic.Flow{From: 1, To: 5, Bytes: endless})).MaxFCT - alone; extra < once*3/4 || extra > once*5/4 {
		t.Errorf("beside RoCE the card took %v longer; half the link would cost %v", extra, once)
	}
	crowd := run(dumbbell(size/2, "uet", traffic.Flow{From: 1, To: 5, Bytes: endless}, traffic.Flow{From: 2, To: 6, Bytes: endless}, traffic.Flow{From: 3, To: 7, Bytes: endless}))
	if crowd.Retransmits == 0 || crowd.Retransmits > crowd.Switches.Trims || crowd.Timeouts != 0 {
		t.Errorf("among three others the cards resent %d packets with %d timeouts, and the switches trimmed %d", crowd.Retransmits, crowd.Timeouts, crowd.Switches.Trims)
	}
}

func TestABackgroundThatCannotRunIsRefused(t *testing.T) {
	free := traffic.Flow{From: 1, To: 5, Bytes: 1}
	with := func(s sim.Scenario, name, value string) sim.Scenario {
		s.Set = map[string]string{name: value}
		return s
	}
	for want, s := range map[string]sim.Scenario{
		"uses a host that has a card": dumbbell(1, "uet", traffic.Flow{From: 1, To: 4, Bytes: 1}),
		"cannot share a fabric":       dumbbell(1, "ib", free),
		"ordinary MAC":                with(dumbbell(1, "uet", free), "link.llr", "on"),
		"expect switches to trim":     with(dumbbell(1, "uet", free), "UET.Overflow", "Drop"),
		"has only cards":              with(dumbbell(1, ""), "uet.cc", "rccc"),
	} {
		if _, err := (sim.Config{}).ValidateScenario(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
