package fabric

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestRoundTrips(t *testing.T) {
	slowSwitches := threeTiers()
	for i, latency := range []time.Duration{1, 10, 100} {
		slowSwitches.Tiers[i].SwitchLatency = latency
	}
	for _, c := range []struct {
		name     string
		topology Topology
		to       int
		want     Time
		longest  time.Duration
	}{
		{"one leaf", twoTiers(), 1, 2*337_920 + 4*hop, 9352},
		{"two tiers", twoTiers(), 15, 9_351_680, 9352},
		{"one pod", threeTiers(), 2, 9_351_680, 14028},
		{"three tiers", threeTiers(), 15, 14_027_520, 14028},
		{"switch latency", slowSwitches, 15, 14_027_520 + 2*122*Nanosecond, 14272},
		{"mixed speeds", bundled(), 7, 4*168_960 + 2*337_920 + 12*hop, 13352},
		{"a lone leaf", Topology{4, 4, []Tier{tier(4, 4), tier(1, 0)}}, 3, 2*337_920 + 4*hop, 4676},
	} {
		b := newBench(t, 1, c.topology, ClosConfig{})
		b.send(0, dataFrame(0, c.to, 1))
		b.send(b.ends(b.run(c.to)[0]), datagram{from: c.to, size: htsimAck, dscp: DSCPControl})
		if got := b.ends(b.run(0)[0]); got != c.want {
			t.Errorf("%s: the round trip took %d ps, want %d", c.name, got, c.want)
		}
		if got := c.topology.RoundTrip(4160, 64); got != c.longest {
			t.Errorf("%s: RoundTrip is %v, want %v", c.name, got, c.longest)
		}
	}
}

type receiverFunc func(*Frame)

func (r receiverFunc) Receive(f *Frame) { r(f) }

// Cards run ahead of the network by its look-ahead, so they must hear of each frame that early.
func TestStationsAreWarnedInTime(t *testing.T) {
	topology := twoTiers()
	topology.Tiers[1].Latency = time.Nanosecond
	b := newBench(t, 1, topology, ClosConfig{}, "host0=0.3@5us", "host0=up@20us")
	var tapped, heard int
	var free Time
	b.net.Tap = func(time.Duration, []byte) { tapped++ }
	b.ports[0].Down.to = receiverFunc(func(f *Frame) {
		if f.At < b.net.Now()+hop || f.At < free {
			t.Fatalf("at %d ps came word of a frame for %d, on a wire busy until %d", b.net.Now(), f.At, free)
		}
		free = b.ends(*f)
		heard++
	})
	for from := 1; from < 16; from++ {
		b.spray(0, dataFrame(from, 0, 0), 20)
	}
	b.run(0)
	if b.net.LookAhead() != hop || tapped != 300 || heard != 300 {
		t.Errorf("the look-ahead is %d ps, with %d frames tapped and %d heard; want a host link's, 300 and 300", b.net.LookAhead(), tapped, heard)
	}
}

func TestWiring(t *testing.T) {
	for want, topology := range map[string]Topology{
		"leaf2>host8 leaf2>host9 leaf2>host10 leaf2>host11 leaf2>spine0 leaf2>spine1 leaf2>spine2 leaf2>spine3": twoTiers(),
		"spine3>leaf2 spine3>leaf3 spine3>core1 spine3>core3":                                                   threeTiers(),
		"core2>spine0 core2>spine2 core2>spine4 core2>spine6":                                                   threeTiers(),
		"spine2>leaf2 spine2>leaf3 spine2>core0#0 spine2>core0#1 spine2>core2#0 spine2>core2#1":                 bundled(),
	} {
		var names []string
		for _, p := range newBench(t, 1, topology, ClosConfig{}).Ports() {
			if strings.HasPrefix(p.Name, want[:strings.Index(want, ">")+1]) {
				names = append(names, p.Name)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("the ports are\n%s, want\n%s", got, want)
		}
	}
}

func TestEveryHostReachesEveryOther(t *testing.T) {
	for _, topology := range []Topology{twoTiers(), threeTiers(), bundled()} {
		b := newBench(t, 1, topology, ClosConfig{})
		for from := range topology.Nodes {
			for to := range topology.Nodes {
				b.send(0, datagram{from: from, to: to, size: 100})
			}
			b.ports[from].Up.Send(0, append(bytes.Repeat([]byte{0xff}, 6), byte(from)))
		}
		for to := range topology.Nodes {
			unicasts, floods := make([]int, topology.Nodes), make([]int, topology.Nodes)
			for _, f := range b.run(to) {
				if f.Bytes[0] == 0xff {
					floods[f.Bytes[6]]++
				} else if from := read(t, f).from; bytes.Equal(f.Bytes, datagram{from: from, to: to, size: 100}.bytes()) {
					unicasts[from]++
				}
			}
			want := slices.Repeat([]int{1}, topology.Nodes)
			if want[to] = 0; !slices.Equal(unicasts, want) || !slices.Equal(floods, want) {
				t.Errorf("host %d got %v unicasts and %v broadcasts from each, want %v", to, unicasts, floods, want)
			}
		}
		if got := b.Counts().Unroutable; got != uint64(topology.Nodes) {
			t.Errorf("%d frames were unroutable, want each host's to itself", got)
		}
	}
}

func TestFramesThatGoNowhere(t *testing.T) {
	net := New(1)
	c, _ := net.NewClos(twoTiers(), ClosConfig{})
	var near, far recorder
	port, _ := c.Attach(0, &near, hostMAC(0))
	if _, err := c.Attach(9, &far, hostMAC(9)); err != nil {
		t.Fatal(err)
	}
	port.Up.Send(0, dataFrame(0, 5, 0).bytes())
	port.Up.Send(0, []byte{0xff, 0xff})
	port.Up.Inject(Frame{Bytes: dataFrame(0, 9, 0).bytes(), BadFCS: true})
	port.Up.Send(0, bytes.Repeat([]byte{0xff}, 60)) // passes the empty ports by
	port.Up.Send(0, addressed([6]byte{0x01, 0x80, 0xc2, 5: 0x0e}))
	net.RunUntil(Never)
	if got, want := c.Counts(), (ClosCounts{Forwarded: 5, Unroutable: 3, Damaged: 1}); got != want || len(far.frames) != 1 || near.frames != nil {
		t.Errorf("counts are %+v, want %+v; %d frames arrived, want the broadcast", got, want, len(far.frames))
	}
}

// frameCounts returns the frames sent by the ports whose names start so.
func (b *bench) frameCounts(prefix string) (counts []uint64) {
	b.net.RunUntil(Never)
	for _, p := range b.Ports() {
		if strings.HasPrefix(p.Name, prefix) {
			counts = append(counts, p.Frames)
		}
	}
	return counts
}

func TestECMP(t *testing.T) {
	for _, d := range []datagram{{}, {v6: true}, {vlan: true}, {v6: true, vlan: true}} {
		d.to, d.size, d.port = 7, 80, 0xc000
		// All 8 links out of the pod are used evenly only if the leaf and the spines choose independently.
		spread := func(seed uint64) []uint64 {
			b := newBench(t, seed, bundled(), ClosConfig{})
			b.spray(0, d, 1600)
			return append(b.frameCounts("spine0>core"), b.frameCounts("spine1>core")...)
		}
		counts := spread(1)
		if len(counts) != 8 || slices.Min(counts) < 150 || slices.Max(counts) > 250 {
			t.Errorf("%+v: 1,600 ports spread as %v", d, counts)
		}
		if !slices.Equal(counts, spread(1)) || slices.Equal(counts, spread(2)) {
			t.Errorf("%+v: the paths do not follow the seed", d)
		}

		b := newBench(t, 1, twoTiers(), ClosConfig{})
		for i := range 40 {
			d.size, d.dscp, d.ecn = 80+i, uint8(i), uint8(i%4)
			b.send(0, d)
		}
		if counts := b.frameCounts("leaf0>spine"); slices.Max(counts) != 40 {
			t.Errorf("%+v: one flow took several paths: %v", d, counts)
		}
	}
}

func TestHashCoversTheFiveTupleAlone(t *testing.T) {
	span := func(from, to int) (offsets []int) {
		for i := from; i < to; i++ {
			offsets = append(offsets, i)
		}
		return offsets
	}
	for _, c := range []struct {
		datagram
		header int
		want   []int
	}{
		{datagram{size: 80}, 15, slices.Concat([]int{20, 21, 23}, span(26, 38))}, // a fragment has no ports
		{datagram{size: 80, v6: true, vlan: true}, 18, slices.Concat([]int{24}, span(26, 62))},
	} {
		f := Frame{Bytes: c.bytes()}
		before := f.flowHash()
		var got []int
		for _, i := range append(span(0, 12), span(c.header, 80)...) {
			if f.Bytes[i] ^= 1; f.flowHash() != before {
				got = append(got, i)
			}
			f.Bytes[i] ^= 1
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("the hash depends on bytes %v, want %v", got, c.want)
		}
	}
}

func TestFaultsAreMetOnceOnTheLastHop(t *testing.T) {
	b := newBench(t, 1, threeTiers(), ClosConfig{Faults: Faults{Trim: 1, Delay: 5 * time.Microsecond}})
	b.send(0, dataFrame(0, 15, 0))
	f := b.run(15)[0]
	if want := 5*dataTime + 11*hop; f.At != want || read(t, f).dscp != 32 {
		t.Errorf("got %+v at %d ps, want DSCP 32 at %d", read(t, f), f.At, want)
	}
}

func TestFloor(t *testing.T) {
	const bytes = 1_250_000 // 100 us at 100 Gb/s
	shift := func(hosts, by int) (flows []Demand) {
		for h := range hosts {
			flows = append(flows, Demand{h, (h + by) % hosts, bytes})
		}
		return flows
	}
	thin := Topology{16, 16, []Tier{tier(4, 2), tier(4, 0)}}
	thin.Tiers[0].Oversubscribed = 2
	for _, c := range []struct {
		name     string
		topology Topology
		changes  []string
		flows    []Demand
		want     time.Duration
	}{
		{"nothing", twoTiers(), []string{"leaf0=down"}, nil, 0},
		{"permutation", twoTiers(), []string{"spine0=down@1ns"}, shift(16, 4), 100_000},
		{"incast", twoTiers(), nil, []Demand{{1, 0, bytes}, {5, 0, bytes}, {9, 0, bytes}}, 300_000},
		{"outcast", bundled(), nil, []Demand{{0, 1, bytes}, {0, 5, bytes}, {0, 0, bytes}}, 100_000},
		{"oversubscribed", thin, nil, shift(16, 4), 200_000},
		{"mostly local", thin, nil, shift(16, 1), 100_000},
		{"slow spine", twoTiers(), []string{"spine0=0.25"}, shift(16, 4), 123_077},
		{"slow host", twoTiers(), []string{"host3=0.5"}, shift(16, 4), 200_000},
		{"dead core", threeTiers(), []string{"core0=down"}, shift(16, 4), 133_334},
		{"half a bundle", bundled(), []string{"spine0-core0#1=down"}, shift(8, 4), 57_143},
		{"dead host", twoTiers(), []string{"host3=down"}, shift(16, 4), Unreachable},
		{"no such host", twoTiers(), nil, shift(17, 4), Unreachable},
	} {
		if got := newBench(t, 1, c.topology, ClosConfig{}, c.changes...).Floor(c.flows); got != c.want {
			t.Errorf("%s: the floor is %v, want %v", c.name, got, c.want)
		}
	}
}

func TestTraces(t *testing.T) {
	b := newBench(t, 1, twoTiers(), ClosConfig{Sample: time.Microsecond})
	b.spray(0, dataFrame(0, 1, 0), 3)
	b.net.RunUntil(50 * Microsecond)
	b.Start()
	// Five frames reach the leaf at 1.3328 us, and leave by 2.9968.
	b.burst(dataFrame(0, 1, 0), 5)
	b.net.RunUntil(54 * Microsecond)
	want := PortTrace{Name: "leaf0>host1", Gbps: 100, PortCounts: PortCounts{Frames: 5, Bytes: 20800, MaxQueue: 5 * htsimData},
		Period: time.Microsecond, Samples: []PortSample{{}, {5 * htsimData, 8340}, {3 * htsimData, 12460}, {}}}
	if got := b.port(want.Name); !reflect.DeepEqual(got, want) {
		t.Errorf("the trace is\n%+v, want\n%+v", got, want)
	}

	b.send(50*Microsecond+TimeOf(time.Second), dataFrame(0, 1, 0))
	b.run(1)
	for _, p := range b.Ports() {
		if p.Period != 1024*time.Microsecond || len(p.Samples) != 977 {
			t.Fatalf("after a second %s has %d samples of %v, want 977 of 1,024 us", p.Name, len(p.Samples), p.Period)
		}
	}
	samples := b.port(want.Name).Samples
	if samples[0] != (PortSample{5 * htsimData, 20800}) || samples[976] != (PortSample{htsimData, 4160}) {
		t.Errorf("the merged trace starts with %+v and ends with %+v", samples[0], samples[976])
	}
	if p := b.port("spine1>leaf2"); p.Up || p.Tier != 1 || !b.port("leaf2>spine1").Up {
		t.Errorf("tiers or directions are wrong: %s is of tier %d, up: %v", p.Name, p.Tier, p.Up)
	}
}

func TestForwardingAllocatesNothing(t *testing.T) {
	b := newBench(t, 1, threeTiers(), ClosConfig{Sample: time.Nanosecond, Reroute: 1}, "core0=down", "core1=0.25")
	var frames [][]byte
	for i := range 450 {
		frames = append(frames, dataFrame(1+i%15, 0, i).bytes())
	}
	b.ports[0].Down.to = receiverFunc(func(*Frame) {})
	incast := func() {
		for i, f := range frames {
			b.ports[1+i%15].Up.Send(0, f)
		}
		b.net.RunUntil(Never)
	}
	for range 20 {
		incast()
	}
	if allocs, counts := testing.AllocsPerRun(10, incast), b.Counts(); allocs != 0 || counts.Trims == 0 || counts.Marks == 0 {
		t.Errorf("an incast made %v allocations, with %+v; want none, with trims and marks", allocs, counts)
	}
}

func TestClosRefusals(t *testing.T) {
	changes := func(c ...LinkChange) ClosConfig { return ClosConfig{Changes: c} }
	for want, cfg := range map[string]ClosConfig{
		"queue of -1":                       {QueueBytes: -1},
		"from 24960 to 100":                 {MarkTo: 100},
		"reroute":                           {Reroute: -1},
		"sample":                            {Sample: -1},
		"loss":                              {Faults: Faults{Loss: 2}},
		"trimmed frames from data":          {Classes: Classes{Control: 1, Trimmed: 2}},
		"the most is 1024":                  changes(make([]LinkChange, 1025)...),
		"speed is NaN":                      changes(LinkChange{Links: "leaf0", Speed: math.NaN()}),
		"time is -1ns":                      changes(LinkChange{At: -1, Links: "leaf0"}),
		"leaf0 to leaf3, spine0 to spine3":  changes(LinkChange{Links: "core0"}),
		`"host4-leaf0=down": the topology`:  changes(LinkChange{Links: "host4-leaf0"}),
		`"leaf0-leaf0=down": the topology`:  changes(LinkChange{Links: "leaf0-leaf0"}),
		`"leaf0-spine0#1=down": the topolo`: changes(LinkChange{Links: "leaf0-spine0#1"}),
	} {
		wantError(t, cfg.Validate(twoTiers()), want)
	}
	wantError(t, ClosConfig{}.Validate(Topology{}), "Nodes is 0")

	c, _ := New(1).NewClos(twoTiers(), ClosConfig{})
	attach := func(host int, mac [6]byte) error {
		_, err := c.Attach(host, new(recorder), mac)
		return err
	}
	if err := attach(0, hostMAC(0)); err != nil {
		t.Fatal(err)
	}
	wantError(t, attach(0, hostMAC(1)), "already attached")
	wantError(t, attach(16, hostMAC(1)), "hosts 0 to 15")
	wantError(t, attach(1, hostMAC(0)), "no other has")
	wantError(t, attach(1, [6]byte{1}), "unicast")
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
