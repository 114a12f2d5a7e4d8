package model

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/internal/units"
)

// railsExample is an all-reduce on 4 servers of 8 GPUs at 200G.
func railsExample(t *testing.T, transport, collective string, bytes int64) Config {
	t.Helper()
	file, err := os.Open("../../scenarios/rails32.topo")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	topology, err := fabric.ParseTopology(file)
	if err != nil {
		t.Fatal(err)
	}
	return Config{Transport: transport, Topology: topology, Job: &Job{Collective: collective, Bytes: bytes, Rails: true}, Seed: 1}
}

// runJob is Run for a test that needs the network, which it gives to prepare first.
func runJob(t *testing.T, c Config, prepare func(*engine.Network)) (Result, *engine.Network) {
	t.Helper()
	r, err := newRun(c)
	if err != nil {
		t.Fatal(err)
	}
	if r.start(); prepare != nil {
		prepare(r.net)
	}
	r.load.Start(r.net.Finish)
	if err := r.net.RunToEnd(t.Context(), engine.Never, nil); err != nil {
		t.Fatal(err)
	}
	result := r.result()
	r.load.report(&result)
	return result, r.net
}

// checkRingExample holds every transport to the arithmetic of a ring: 62 steps of a 32nd, shared among the rings' NICs at 25 GB/s each.
// It allows some time on top for starting and ending.
func checkRingExample(t *testing.T, bytes int64, rings int, allowed time.Duration) {
	nics := float64(rings)
	for _, transport := range Transports() {
		t.Run(transport.Name, func(t *testing.T) {
			c := railsExample(t, transport.Name, "ring", bytes)
			c.Set = map[string]string{"job.channels": strconv.Itoa(rings)}
			r, n := runJob(t, c, nil)
			headers, each := float64(r.PacketBytes)/engine.MTU, float64(bytes)*62/32/nics
			ns := each*headers/25 + float64(allowed)
			most, onSpines := uint64(0), bytesToSpines(n)
			for _, h := range n.Hosts {
				var sent uint64
				for _, o := range h.Uplinks {
					sent += o.Counts.Bytes
				}
				most = max(most, sent)
			}
			t.Logf("%d bytes a packet; %v; %.1f GB/s; a NIC sent %.4f of the buffer; %d bytes on spines; %d resends",
				r.PacketBytes, r.LastFinish, r.Job.BusGbps/8, float64(most)/float64(bytes), onSpines, r.Retransmits)
			for _, figure := range []struct {
				what             string
				got, want, share float64
			}{
				{"the payload of all NICs", float64(r.Delivered), 4 * nics * each, 0.001},
				{"the bytes of the busiest NIC, with its ACKs,", float64(most), each * headers, 0.03},
				{"the ideal time", float64(r.Ideal), each * headers / 25, 0.001},
				{"the time", float64(r.LastFinish), ns, 0.03},
				{"the bus bandwidth", r.Job.BusGbps / 8, float64(bytes) * 62 / 32 / ns, 0.03},
			} {
				if !(math.Abs(figure.got/figure.want-1) <= figure.share) {
					t.Errorf("%s is %.5g; want %.5g, within %g%%", figure.what, figure.got, figure.want, 100*figure.share)
				}
			}
			if onSpines > 0 {
				t.Errorf("%d bytes went to spines; rails need none", onSpines)
			}
		})
	}
}

// ringEnds is what a small buffer cannot hide, and the whole example does: the launch, a crossing
// of the fabric, and the last slice's 8 hops of 2 us inside a server.
const ringEnds = (8400 + 6000 + 8*2000) * time.Nanosecond

func TestTheRingExampleWithEightRings(t *testing.T) { checkRingExample(t, 64*units.MiB, 8, ringEnds) }
func TestTheRingExampleWithOneRing(t *testing.T)    { checkRingExample(t, 16*units.MiB, 1, ringEnds) }

func TestTheTreeWinsAtSmallSizesAndTheRingAtLarge(t *testing.T) {
	for bytes, winner := range map[int64]string{8: "tree", units.MiB: "tree", 32 * units.MiB: "ring"} {
		takes := map[string]time.Duration{}
		for _, collective := range []string{"ring", "tree", "allreduce"} {
			r, err := Run(t.Context(), railsExample(t, "uet", collective, bytes))
			if err != nil {
				t.Fatal(err)
			}
			takes[collective] = r.LastFinish
		}
		if t.Log(bytes, takes); takes[winner] != min(takes["ring"], takes["tree"]) || takes["allreduce"] != takes[winner] {
			t.Errorf("%d bytes take %v; want the %s to win, and to be chosen", bytes, takes, winner)
		}
	}
}

// A server's own two phases move 7/8 of the buffer each at 450 GB/s, which would add 130 us if the fabric waited for them.
func TestSwitchesHalveTheBytesWhileServersGatherAndHandOut(t *testing.T) {
	const bytes, ends = 32 * units.MiB, 25 * time.Microsecond // the launch, and one slice's way
	c := railsExample(t, "ib", "allreduce", bytes)
	r, _ := runJob(t, c, nil)
	links := time.Duration(bytes/8/25) * 103 / 100 // with headers, ACKs and grants
	if t.Log(r.LastFinish, r.Ideal); r.Job.Algorithm != "switch" || r.Delivered != 4*bytes || r.LastFinish > links+ends {
		t.Errorf("%s took %v for %d bytes; want the switches, and an eighth of the buffer from each NIC in %v", r.Job.Algorithm, r.LastFinish, r.Delivered, links+ends)
	}
	c.Set = map[string]string{"ib.sharp": "off"}
	if r, err := newRun(c); err != nil || r.load.(jobLoad).Algorithm() != "ring" {
		t.Errorf("without reduction the choice is not the ring: %v", err)
	}
}

// bytesToSpines returns what all switches have sent upwards.
func bytesToSpines(n *engine.Network) (bytes uint64) {
	for _, s := range n.Switches {
		for _, o := range s.Uplinks {
			bytes += o.Counts.Bytes
		}
	}
	return bytes
}

func TestAPlainTreeSendsRingsThroughTheSpinesWhereHashesCollide(t *testing.T) {
	for transport, want := range map[string]struct{ least, most float64 }{"uet": {1, 1.25}, "roce": {1.5, 8}} {
		c := railsExample(t, transport, "ring", 32*units.MiB)
		railed, _ := runJob(t, c, nil)
		c.Job.Rails = false
		plain, n := runJob(t, c, nil)
		slower, crossed := float64(plain.LastFinish)/float64(railed.LastFinish), float64(bytesToSpines(n))/float64(plain.Delivered)
		if t.Log(transport, railed.LastFinish, plain.LastFinish, crossed); slower < want.least || slower > want.most || crossed < 1 || crossed > 1.1 {
			t.Errorf("%s: a plain tree takes %.2f times as long as rails, with %.2f of the payload on spines; want from %v to %v times, and all of it once",
				transport, slower, crossed, want.least, want.most)
		}
	}
}

func TestAnAllToAllSendsEachPartOnceAndOnRailsSparesTheSpines(t *testing.T) {
	const bytes = 4 * units.MiB
	for _, rails := range []bool{true, false} {
		c := railsExample(t, "uet", "alltoall", bytes)
		c.Job.Rails = rails
		r, n := runJob(t, c, nil)
		const each = bytes * 24 / 32 // the parts for the other servers
		links := time.Duration(each / 25 * r.PacketBytes / engine.MTU)
		if t.Log(rails, r.LastFinish, links); r.Delivered != 32*each || r.LastFinish < links || r.LastFinish > links*3/2 || (bytesToSpines(n) == 0) != rails {
			t.Errorf("with rails %v, %d bytes took %v, and %d went to spines; want %d in little more than %v", rails, r.Delivered, r.LastFinish, bytesToSpines(n), 32*each, links)
		}
	}
}

func TestATrainingLoopAddsUpItsComputingCollectivesAndBarriers(t *testing.T) {
	const iterations, compute = 4, time.Millisecond
	once, _ := runJob(t, railsExample(t, "uet", "ring", units.MiB), nil)
	barrier, _ := runJob(t, railsExample(t, "uet", "allreduce", 8), nil)
	c := railsExample(t, "uet", "ring", units.MiB)
	c.Job.Iterations, c.Job.Compute = iterations, compute
	r, _ := runJob(t, c, nil)
	got, want := r.LastFinish-iterations*compute, iterations*once.LastFinish+(iterations-1)*barrier.LastFinish
	if t.Log(got, want); len(r.Job.Collectives) != iterations || math.Abs(float64(got)/float64(want)-1) > 0.1 {
		t.Errorf("%d collectives took %v beside the computing; want %d in %v", len(r.Job.Collectives), got, iterations, want)
	}
}

// oneSpine routes all data between leaves through the first spine, until it adapts.
type oneSpine struct {
	engine.Forwarder
	adapted bool
}

func (s *oneSpine) Forward(at *engine.Node, p *engine.Packet) {
	if s.adapted || p.Payload == 0 || at.Above(int(p.Dst)) {
		s.Forwarder.Forward(at, p)
	} else {
		at.Uplinks[0].Send(p)
	}
}

func TestRingsThroughOneSpineQueueThereUntilRoutingAdapts(t *testing.T) {
	const phase = 300 * engine.Microsecond
	c := Config{Transport: "ib", Topology: rig.LeafSpine(4, 8, 8, 200), Job: &Job{Collective: "ring", Bytes: 64 * units.MiB}, Seed: 1}
	var links []float64 // that the job keeps busy out of each leaf
	var queued []int
	runJob(t, c, func(n *engine.Network) {
		routing := &oneSpine{Forwarder: n.Forwarder}
		n.Forwarder = routing
		var before int64
		for i := range engine.Time(2) {
			n.After((i+1)*phase, func() {
				links, queued = append(links, rig.Gbps(n.Delivered-before, phase)/4/200), append(queued, n.Switches[0].Uplinks[0].Queued(0))
				before, routing.adapted = n.Delivered, true
			})
		}
	})
	if t.Log(links, queued); math.Abs(links[0]-1) > 0.1 || links[1] < 0.9*8 || queued[0] < 256*units.KiB || queued[1] > 32*units.KiB {
		t.Errorf("before and after, each leaf fills %.2f links and queues %d bytes for the spine; want 1 with a deep queue, and 8 without", links, queued)
	}
}

func TestEveryFabricTrainsUnderLoss(t *testing.T) {
	for _, transport := range Transports() {
		for _, collective := range []string{"allreduce", "ring", "alltoall"} {
			job := &Job{Collective: collective, Bytes: 300_001, Servers: 5, GPUs: 3, Iterations: 2, Compute: 100 * time.Microsecond}
			c := Config{Transport: transport.Name, Topology: rig.FatTree(4, 100), Job: job, Loss: 0.002, Seed: 1, Set: map[string]string{"job.slice": "2K", "job.jitter": "0.3"}}
			r, err := Run(t.Context(), c)
			if err != nil {
				t.Errorf("%s, %s: %v", transport.Name, collective, err)
				continue
			}
			m := r.Job.Messages
			if !r.Verified || len(r.Job.Collectives) != 2 || r.LastFinish < r.Ideal || r.Ideal < 2*job.Compute || !slices.IsSorted(m) || m[0] < r.MinFCT || m[len(m)-1] > r.MaxFCT {
				t.Errorf("%s, %s: collectives %v, finish %v, ideal %v, messages from %v to %v", transport.Name, collective, r.Job.Collectives, r.LastFinish, r.Ideal, r.MinFCT, r.MaxFCT)
			}
		}
	}
}

func TestACancelledJobDoesNotWaitForItsSubnet(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := Run(ctx, railsExample(t, "ib", "ring", 8)); !errors.Is(err, context.Canceled) || r.Counters["startup_smps"] > 0 {
		t.Errorf("got %v after %d SMPs; want no bring-up", err, r.Counters["startup_smps"])
	}
}
