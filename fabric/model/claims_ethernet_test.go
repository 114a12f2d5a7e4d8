//go:build long

package model_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// These are our nearest equivalents of what is published on RoCE, Spectrum-X, the DDC and UET's tail.
// They assert what the models do, which is not always what was published. Run them with -v for the figures.

// ethConfig gives c a model, written as "roce", "roce/VARIANT", or either with values, such as "roce timeout=100ms".
func ethConfig(t *testing.T, name string, c model.Config) model.Config {
	t.Helper()
	words := strings.Fields(name)
	transport, variant, _ := strings.Cut(words[0], "/")
	c.Transport, c.Set, c.Seed = transport, map[string]string{}, 1
	for _, m := range model.Transports() {
		if m.Name != transport || variant == "" {
			continue
		}
		i := slices.IndexFunc(m.Variants, func(v model.Variant) bool { return v.Name == variant })
		if i < 0 {
			t.Fatalf("there is no %s", words[0])
		}
		maps.Copy(c.Set, m.Variants[i].Set)
	}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		c.Set[transport+"."+key] = value
	}
	return c
}

func ethRun(t *testing.T, name string, c model.Config) model.Result {
	t.Helper()
	r, err := model.Run(t.Context(), ethConfig(t, name, c))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return r
}

// ethFigures are one measure, by model.
type ethFigures map[string]float64

func ethMeasure(t *testing.T, what string, names []string, measure func(name string) float64) ethFigures {
	t.Helper()
	figures, text := ethFigures{}, what
	for _, name := range names {
		figures[name] = measure(name)
		text += fmt.Sprintf("\n%10.1f  %s", figures[name], name)
	}
	t.Log(text)
	return figures
}

// ethWithin checks a figure, or a ratio of two.
func ethWithin(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	if !(got >= least && got <= most) {
		t.Errorf("%s is %.3f, want from %v to %v", what, got, least, most)
	}
}

func ethMicros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// ethQuantile returns one of the flows' completion times, in microseconds.
func ethQuantile(r model.Result, q float64) float64 {
	var times []time.Duration
	for _, f := range r.Flows {
		times = append(times, f.FCT())
	}
	slices.Sort(times)
	return ethMicros(times[int(q*float64(len(times)-1))])
}

// ethAcross returns a permutation in which each leaf's hosts send to all the other leaves in turn.
func ethAcross(topology fabric.Topology, bytes int64) traffic.Matrix {
	m, each := traffic.Matrix{Nodes: topology.Nodes}, topology.Tiers[0].RadixDown
	for host := range m.Nodes {
		further := 1 + host%each%(m.Nodes/each-1)
		m.Flows = append(m.Flows, traffic.Flow{From: host, To: (host + further*each) % m.Nodes, Bytes: bytes})
	}
	return m
}

const ethEndless = 1 << 30 // bytes

// ethSteady returns the payload that endless flows deliver from 100 us until a later time, in percent of their links' rate.
func ethSteady(t *testing.T, name string, c model.Config, until time.Duration) float64 {
	t.Helper()
	const from = 100 * time.Microsecond
	delivered := func(by time.Duration) int64 {
		c.Deadline = by
		r, err := model.Run(t.Context(), ethConfig(t, name, c))
		if !errors.Is(err, model.ErrDeadline) {
			t.Fatalf("%s: got %v, want the deadline", name, err)
		}
		return r.Delivered
	}
	return 100 * rig.Gbps(delivered(until)-delivered(from), fabric.TimeOf(until-from)) / c.Topology.HostGbps() / float64(len(c.Traffic.Flows))
}

// ethLoadedTail returns the p99 of small writes between the pairs of ethAcross, while each pair also offers 75% of its link in writes of 64 KiB.
// It also returns the percent of the links that those got, since a tail is easily kept short by holding them back.
func ethLoadedTail(t *testing.T, name string, c model.Config) (p99, carried float64) {
	t.Helper()
	const bulk, from, until = 64 << 10, 200 * time.Microsecond, 400 * time.Microsecond
	pairs, period := ethAcross(c.Topology, bulk), fabric.Serialize(bulk, 0.75*c.Topology.HostGbps()).Duration()
	c.Traffic, c.Background = traffic.Matrix{Nodes: pairs.Nodes}, &model.Background{Traffic: traffic.Matrix{Nodes: pairs.Nodes}}
	for i, f := range pairs.Flows {
		f.Connection = i + 1
		for f.Start = period * time.Duration(i*7%pairs.Nodes) / time.Duration(pairs.Nodes); f.Start < until; f.Start += period {
			c.Background.Traffic.Flows = append(c.Background.Traffic.Flows, f)
		}
		for f.Start, f.Bytes = from, 64; f.Start < until; f.Start += 10 * time.Microsecond {
			c.Traffic.Flows = append(c.Traffic.Flows, f)
		}
	}
	r := ethRun(t, name, c)
	for _, f := range r.Background {
		if f.Finish >= from && f.Finish < until {
			carried += 100 * rig.Gbps(bulk, fabric.TimeOf(until-from)) / c.Topology.HostGbps() / float64(pairs.Nodes)
		}
	}
	return ethQuantile(r, 0.99), carried
}

// ethIdle returns the time of one small write across an idle fabric, in microseconds.
func ethIdle(t *testing.T, name string, topology fabric.Topology) float64 {
	t.Helper()
	m := ethAcross(topology, 64)
	m.Flows = m.Flows[:1]
	return ethMicros(ethRun(t, name, model.Config{Topology: topology, Traffic: m}).LastFinish)
}

// ethStall returns the microseconds that a change at 50 us adds to flows, beyond what it adds if it holds from the start and is known.
func ethStall(t *testing.T, name string, c model.Config, change string) float64 {
	t.Helper()
	c.Reroute, c.Changes = 10*time.Millisecond, rig.Changes(t, change)
	known := ethRun(t, name, c).LastFinish
	c.Changes = rig.Changes(t, change+"@50us")
	return ethMicros(ethRun(t, name, c).LastFinish - known)
}

// Published: 95% throughput against plain Ethernet's 60%, on three tiers.
func TestClaimSpectrumXAgainstPlainEthernet(t *testing.T) {
	c := model.Config{Topology: rig.FatTree(8, 400)}
	c.Traffic, _ = traffic.Permutation(128, ethEndless, 1)
	got := ethMeasure(t, "% of line rate; a random permutation of 128 hosts, three tiers, 400G",
		[]string{"spectrum-x", "spectrum-x/pfc-ack4", "roce", "roce/pfc", "roce/hpcc-4qp", "roce/pfc-16qp", "uet", "uet/rccc"},
		func(name string) float64 { return ethSteady(t, name, c, 250*time.Microsecond) })
	ethWithin(t, "Spectrum-X's share", got["spectrum-x"], 94, 97.7)
	ethWithin(t, "that of one queue pair", max(got["roce"], got["roce/pfc"]), 30, 60)
	ethWithin(t, "that of 16", got["roce/pfc-16qp"], 70, 90)
	ethWithin(t, "UET's", max(got["uet"], got["uet/rccc"]), 88, got["spectrum-x"])
}

// The runs above and below end while DCQCN is still recovering from its first cuts. This one is small, and outlasts that.
func TestClaimPlainEthernetOnceDCQCNSettles(t *testing.T) {
	c := model.Config{Topology: rig.FatTree(4, 400)}
	c.Traffic, _ = traffic.Permutation(16, ethEndless, 1)
	rate := func(until time.Duration) ethFigures {
		return ethMeasure(t, fmt.Sprintf("%% of line rate until %v; a random permutation of 16 hosts, three tiers, 400G", until), []string{"roce", "roce/original", "roce/pfc"},
			func(name string) float64 { return ethSteady(t, name, c, until) })
	}
	early, settled := rate(250*time.Microsecond), rate(4*time.Millisecond)
	ethWithin(t, "DCQCN's share over 4 ms", max(settled["roce"], settled["roce/original"]), max(early["roce"], early["roce/original"]), 70)
}

// Published: 98% of line rate, and a p99 of 8 to 9 us at 75% load against up to 22 with DCQCN and ECMP; 64 nodes at 400G.
func TestClaimSpectrumXRateAndTail(t *testing.T) {
	c := model.Config{Topology: rig.LeafSpine(8, 8, 8, 400)}
	c.Traffic = ethAcross(c.Topology, ethEndless)
	rate := ethMeasure(t, "% of line rate; 64 hosts, all through spines, 400G", []string{"spectrum-x", "spectrum-x/pfc-ack4", "uet", "uet/rccc"},
		func(name string) float64 { return ethSteady(t, name, c, 300*time.Microsecond) })
	idle := ethMeasure(t, "us for a write of 64 B and its ACK, idle", []string{"spectrum-x", "roce", "uet"},
		func(name string) float64 { return ethIdle(t, name, c.Topology) })
	carried, names := ethFigures{}, []string{"spectrum-x", "roce", "roce/conweave", "roce/original", "roce/conweave-16qp", "uet"}
	tail := ethMeasure(t, "its p99 with 75% load offered", names, func(name string) (p99 float64) {
		p99, carried[name] = ethLoadedTail(t, name, c)
		return p99
	})
	ethMeasure(t, "% of load carried meanwhile", names, func(name string) float64 { return carried[name] })
	for _, name := range names {
		if strings.HasPrefix(name, "roce") {
			ethWithin(t, "the load that "+name+" carries", carried[name], 5, 72)
		} else {
			ethWithin(t, "the load that "+name+" carries", carried[name], 73, 77)
		}
	}
	ethWithin(t, "Spectrum-X's share, which its headers keep under 98%,", rate["spectrum-x"], 95, 97.7)
	ethWithin(t, "UET's", max(rate["uet"], rate["uet/rccc"]), 85, rate["spectrum-x"])
	ethWithin(t, "Spectrum-X's tail over its idle time", tail["spectrum-x"]/idle["spectrum-x"], 1, 1.3)
	ethWithin(t, "UET's", tail["uet"]/idle["uet"], 1, 1.5)
	ethWithin(t, "DCQCN's tail over Spectrum-X's", tail["roce"]/tail["spectrum-x"], 2, 30)
}

// Published: 10% of the links out cost 11% of the bandwidth and 7% of latency, and a lost plane of 4 is bypassed in 3 ms.
func TestClaimSpectrumXUnderFailures(t *testing.T) {
	whole := model.Config{Topology: rig.LeafSpine(4, 10, 10, 400), Reroute: 10 * time.Millisecond}
	whole.Traffic = ethAcross(whole.Topology, ethEndless)
	broken := whole
	broken.Changes = rig.Changes(t, "leaf0-spine0=down", "leaf1-spine1=down", "leaf2-spine2=down", "leaf3-spine3=down")
	names := []string{"spectrum-x", "spectrum-x/pfc", "uet"}
	rate := ethMeasure(t, "% of bandwidth lost; 40 hosts at 400G, each leaf without another one of its 10 uplinks", names, func(name string) float64 {
		return 100 - 100*ethSteady(t, name, broken, 600*time.Microsecond)/ethSteady(t, name, whole, 200*time.Microsecond)
	})
	addedTail := func(what string, c model.Config) ethFigures {
		return ethMeasure(t, "% added to the p99 at 75% load, "+what, []string{"spectrum-x", "uet"}, func(name string) float64 {
			before, _ := ethLoadedTail(t, name, whole)
			after, _ := ethLoadedTail(t, name, c)
			return 100*after/before - 100
		})
	}
	uneven := addedTail("with those links out", broken)
	broken.Changes = rig.Changes(t, "spine0=down")
	even := addedTail("with one spine out", broken)

	one := model.Config{Topology: rig.LeafSpine(2, 4, 4, 400), Traffic: traffic.Matrix{Nodes: 8, Flows: []traffic.Flow{{To: 4, Bytes: 20e6}}}}
	plane := ethMeasure(t, "us that a flow of 20 MB loses when its receiver's port in one plane of 4 dies",
		[]string{"spectrum-x/4-planes", "spectrum-x/short-gap planes=4"}, func(name string) float64 {
			c := one
			c.Changes = rig.Changes(t, "plane1:host4=down@50us")
			return ethMicros(ethRun(t, name, c).LastFinish - ethRun(t, name, one).LastFinish*4/3)
		})
	spine := ethMeasure(t, "the same on one plane, when the far link of one spine of 4 dies and routing learns after 10 ms",
		[]string{"spectrum-x", "spectrum-x/short-gap", "uet"}, func(name string) float64 { return ethStall(t, name, one, "leaf1-spine1=down") })
	for _, name := range names {
		ethWithin(t, "the bandwidth that "+name+" loses", rate[name], 5, 16)
	}
	ethWithin(t, "the latency that a spine adds to Spectrum-X", even["spectrum-x"], -2, 15)
	ethWithin(t, "that of scattered links, whose queues at the spines no leaf sees,", uneven["spectrum-x"], max(15, uneven["uet"]), 80)
	ethWithin(t, "the cost of a plane, which is mostly the assumed wait before going back,", plane["spectrum-x/4-planes"], 500, 3000)
	ethWithin(t, "UET's cost of a far link over Spectrum-X's", spine["uet"]/min(spine["spectrum-x"], spine["spectrum-x/short-gap"]), 0, 0.5)
}

// Published: Meta's RoCE ran without DCQCN at 400G, with deep buffers and receivers that admit traffic. A job's FIFOs admit it here.
func TestClaimRoCEWithoutDCQCN(t *testing.T) {
	for _, job := range []model.Job{{Collective: "alltoall", Bytes: 16 << 20}, {Collective: "ring", Bytes: 64 << 20, Rails: true}} {
		c := model.Config{Topology: rig.LeafSpine(4, 8, 8, 400), Job: &job}
		got := ethMeasure(t, fmt.Sprintf("us for %s of %d MiB on 32 GPUs at 400G", job.Collective, job.Bytes>>20),
			[]string{"roce", "roce/conweave", "roce/original", "roce/pfc", "roce/pfc-ack4", "roce/hpcc-16qp", "roce/pfc-16qp", "uet"}, func(name string) float64 {
				r := ethRun(t, name, c)
				if r.Counters["pauses"] > 0 || r.Retransmits > 0 {
					t.Errorf("%s paused %d times and resent %d packets", name, r.Counters["pauses"], r.Retransmits)
				}
				return ethMicros(r.LastFinish)
			})
		ethWithin(t, "PFC alone over the best DCQCN", got["roce/pfc"]/min(got["roce"], got["roce/conweave"], got["roce/original"]), 0.8, 1.02)
		ethWithin(t, "the same with 16 queue pairs", got["roce/pfc-16qp"]/got["roce/hpcc-16qp"], 0.8, 1.02)
		if best := min(got["roce/pfc-ack4"], got["roce/pfc-16qp"]); job.Rails { // nothing collides, and RoCE's headers are shorter
			ethWithin(t, "UET over the best RoCE, on rails,", got["uet"]/best, 1, 1.05)
		} else {
			ethWithin(t, "UET over the best RoCE", got["uet"]/best, 0.8, 1)
		}
	}
}

// Published: the DDC keeps near 100% with 3 elements failed, falls linearly from there, and fails over in nanoseconds.
func TestClaimDDCAsElementsFail(t *testing.T) {
	c := model.Config{Topology: rig.LeafSpine(2, 32, 40, 400), Reroute: 10 * time.Millisecond}
	c.Topology.Tiers[1].RadixDown, c.Topology.Tiers[1].Bundle = 4, 2
	c.Traffic = ethAcross(c.Topology, ethEndless)
	rate := map[int]ethFigures{}
	for _, dead := range []int{0, 3, 4, 6, 10} {
		c.Changes = nil
		for element := range dead {
			c.Changes = append(c.Changes, rig.Changes(t, fmt.Sprintf("spine%d=down", element))...)
		}
		rate[dead] = ethMeasure(t, fmt.Sprintf("%% of line rate on two leaves of the example, with %d elements of 20 dead", dead), []string{"ddc", "uet"},
			func(name string) float64 { return ethSteady(t, name, c, 200*time.Microsecond) })
		ethWithin(t, "the DDC's part left, over the arithmetic's,", rate[dead]["ddc"]/rate[0]["ddc"]/min(1, 256.0/272*float64(40-2*dead)/32), 0.97, 1.03)
		ethWithin(t, "UET over the DDC", rate[dead]["uet"]/rate[dead]["ddc"], 0.9, 1.07)
	}
	c.Traffic, c.Changes = ethAcross(c.Topology, 6e6), nil
	stall := ethMeasure(t, "us that flows of 6 MB lose when an element dies under them", []string{"ddc", "ddc failover=10ns", "ddc failover=10ns reassembly=5us", "uet"},
		func(name string) float64 { return ethStall(t, name, c, "spine0=down") })
	idle := ethMeasure(t, "us for a write of 64 B and its ACK, idle", []string{"ddc", "uet"}, func(name string) float64 { return ethIdle(t, name, c.Topology) })
	ethWithin(t, "the cost with failover in nanoseconds, which saves no cell on a wire,", stall["ddc failover=10ns"], 50, stall["ddc"])
	ethWithin(t, "the wait for two grants", idle["ddc"]-idle["uet"], 7, 9)
}

// Published in a blog, without a baseline: UET's tail latency is 37% lower.
func TestClaimUETsTail(t *testing.T) {
	topology := rig.LeafSpine(4, 8, 8, 200)
	short, _ := traffic.Random(traffic.Arrivals{Nodes: 32, Flows: 100, Bytes: 64 << 10, Gbps: 120}, 1)
	long, _ := traffic.Random(traffic.Arrivals{Nodes: 32, Flows: 12, Bytes: 2 << 20, Gbps: 120}, 1)
	for _, c := range []struct {
		name        string
		flows       traffic.Matrix
		least, most float64 // UET's over the best RoCE's
	}{
		{"a permutation of 2 MiB between leaves", ethAcross(topology, 2<<20), 0.5, 0.9},
		// Here the tail is of flows that meet at a host, where spraying cannot help.
		{"random flows of 64 KiB at 60% load", short, 1, 1.6},
		{"random flows of 2 MiB at 60% load", long, 0.9, 1.6},
	} {
		got := ethMeasure(t, "p99 in us of "+c.name+"; 32 hosts at 200G", []string{"roce", "roce/hpcc-16qp", "roce/pfc-16qp", "spectrum-x", "uet", "uet/rccc"},
			func(name string) float64 {
				return ethQuantile(ethRun(t, name, model.Config{Topology: topology, Traffic: c.flows}), 0.99)
			})
		ethWithin(t, "UET's over the best RoCE's", min(got["uet"], got["uet/rccc"])/min(got["roce"], got["roce/hpcc-16qp"], got["roce/pfc-16qp"]), c.least, c.most)
	}
}

// Published in that blog: UET resends in under 5 us, where RoCE's p99.9 is its timeout of 100 ms; 8 GPUs at 200G.
func TestClaimResendingAgainstATimeout(t *testing.T) {
	c := model.Config{Topology: rig.LeafSpine(1, 8, 8, 200), Loss: 0.002}
	c.Traffic, _ = traffic.Random(traffic.Arrivals{Nodes: 8, Flows: 1000, Bytes: 64 << 10, Gbps: 2}, 1)
	runs, names := map[string]model.Result{}, []string{"roce timeout=100ms", "roce", "roce timeout=16384ns", "uet"}
	for _, name := range names {
		runs[name] = ethRun(t, name, c)
	}
	beyondMedian := func(q float64) ethFigures {
		return ethMeasure(t, fmt.Sprintf("us from the median to the p%.3g of writes of 64 KiB at 0.2%% loss; 8 hosts on a switch at 200G", 100*q), names,
			func(name string) float64 { return ethQuantile(runs[name], q) - ethQuantile(runs[name], 0.5) })
	}
	p99, p999 := beyondMedian(0.99), beyondMedian(0.999)
	ethWithin(t, "RoCE's p99.9, in timeouts of 100 ms,", p999["roce timeout=100ms"]/100e3, 1, 1.01)
	ethWithin(t, "and in timeouts of 1 ms", p999["roce"]/1048.576, 0.99, 1.05)
	ethWithin(t, "UET's p99.9", p999["uet"], 5, 60)
	ethWithin(t, "UET's p99 over RoCE's, whose NAK waits for no reordering,", p99["uet"]/p99["roce"], 1, 10)
}

// Nothing is published on these. Without collisions, shorter headers win, and so does a queue that pauses over one that trims.
func TestClaimWhereUETLosesToLosslessEthernet(t *testing.T) {
	long, _ := traffic.Incast(32, 256<<10)
	short, _ := traffic.Incast(32, 32<<10)
	for _, c := range []struct {
		name  string
		flows traffic.Matrix
		most  float64
	}{
		{"a lone flow of 20 MB", traffic.Matrix{Nodes: 32, Flows: []traffic.Flow{{To: 8, Bytes: 20e6}}}, 1.03},
		{"an incast of 31 x 256 KiB", long, 1.2},
		{"an incast of 31 x 32 KiB", short, 1.3},
	} {
		got := ethMeasure(t, "us for "+c.name+" at 100G", []string{"roce/pfc", "spectrum-x", "ddc", "uet", "uet/rccc"}, func(name string) float64 {
			return ethMicros(ethRun(t, name, model.Config{Topology: rig.LeafSpine(4, 8, 8, 100), Traffic: c.flows}).LastFinish)
		})
		ethWithin(t, "UET's time over the slower of RoCE's and Spectrum-X's", min(got["uet"], got["uet/rccc"])/max(got["roce/pfc"], got["spectrum-x"]), 1, c.most)
	}
}
