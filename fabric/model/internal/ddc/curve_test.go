package ddc

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func load[T any](t testing.TB, name string, parse func(io.Reader) (T, error)) T {
	t.Helper()
	file, err := os.Open("../../../../scenarios/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	v, err := parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func example(t testing.TB) (fabric.Topology, []traffic.Flow) {
	return load(t, "ddc640.topo", fabric.ParseTopology), load(t, "perm640.cm", traffic.Parse).Flows
}

func resized(flows []traffic.Flow, bytes int64) []traffic.Flow {
	flows = slices.Clone(flows)
	for i := range flows {
		flows[i].Bytes = bytes
	}
	return flows
}

// checkCurve holds a permutation's throughput with k elements dead to min(1, e(40-2k)/32). That is the time that a host's link
// needs for one flow's packets and another's ACKs, over the last finish less the time that a flow of one packet takes alone.
func checkCurve(t *testing.T, topology fabric.Topology, flows []traffic.Flow, k int) {
	s := engine.Setup{Topology: topology}
	for element := range k {
		s.Changes = append(s.Changes, rig.Changes(t, fmt.Sprintf("spine%d=down", element))...)
	}
	latency := rig.New(t, Spec, s, nil).Flows(resized(flows[:1], engine.MTU)...)[0]
	r := rig.New(t, Spec, s, nil)
	last, bytes := slices.Max(r.Flows(flows...)), flows[0].Bytes
	got := rig.Gbps(bytes+(bytes+4095)/4096*(82+86), last-latency) / 400
	want := min(1, 256.0/272*float64(40-2*k)/32)
	t.Logf("k = %d: last finish %v, latency %v, throughput %.4f against %.4f", k, last.Duration(), latency.Duration(), got, want)
	if math.Abs(got/want-1) > 0.03 || r.Counts.Retransmits > 0 {
		t.Errorf("with %d elements dead the throughput is %.3f, want %.3f; %+v", k, got, want, r.Counts)
	}
}

func TestTheExampleIsAPermutationBetweenLeaves(t *testing.T) {
	topology, flows := example(t)
	r := rig.New(t, Spec, engine.Setup{Topology: topology}, nil)
	if leaf := r.Switches[0]; len(r.Switches) != 40 || len(leaf.Downlinks) != 32 || len(leaf.Uplinks) != 40 || r.HostGbps() != 400 {
		t.Errorf("%d switches; a leaf has %d ports down and %d up", len(r.Switches), len(leaf.Downlinks), len(leaf.Uplinks))
	}
	var sends, receives [640]int
	for _, f := range flows {
		if f.From/32 != f.To/32 {
			sends[f.From]++
			receives[f.To]++
		}
	}
	if len(flows) != 640 || slices.Min(sends[:]) != 1 || slices.Min(receives[:]) != 1 {
		t.Error("some host does not both send to and receive from another leaf")
	}
}

func TestThroughputAsElementsFailOnTwoLeavesOfTheExample(t *testing.T) {
	topology, _ := example(t)
	topology.Nodes, topology.PodSize, topology.Tiers[1].RadixDown = 64, 64, 4
	for _, k := range []int{0, 3, 4, 10} {
		checkCurve(t, topology, shift(64, 32, 1e6), k)
	}
}

func BenchmarkExample(b *testing.B) {
	topology, flows := example(b)
	var cells uint64
	for b.Loop() {
		r := rig.New(b, Spec, engine.Setup{Topology: topology}, nil)
		r.Flows(resized(flows, 1e6)...)
		cells += r.Counters()["cells"]
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(cells), "ns/cell")
}
