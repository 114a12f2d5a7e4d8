package faults

import (
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// isCredit reads a frame in clear: Ethernet, IPv4 and UDP, and then a PDS header.
func isCredit(f *fabric.Frame) bool {
	const pds = 14 + 20 + 8
	return len(f.Bytes) > pds+1 && f.Bytes[pds] == byte(wire.TypeControl)<<3|byte(wire.CtlCredit)>>1 && f.Bytes[pds+1]>>7 == byte(wire.CtlCredit)&1
}

func (r *rig) writeAll(data []byte) (got []byte) {
	r.Helper()
	got = blank(len(data))
	r.posted(r.a.Write(uet.Write{To: r.a.peer, Data: data, Key: r.register(r.b, got, uet.RemoteWrite).Key()}))
	return got
}

func TestASettingThatCouldNeverSendIsRefusedByName(t *testing.T) {
	r := newRig(t, sim.Config{})
	if _, err := r.a.Connect(r.b.Address(), uet.Window(0)); err == nil || !strings.Contains(strings.ToLower(err.Error()), "window") {
		t.Errorf("a window of 0 gave %v", err)
	}
	core := hdlgen.DefaultConfig()
	core.RCCC = false
	if _, err := sim.NewPair(t.Context(), sim.Config{Core: core, Congestion: uet.Congestion{Algorithm: uet.RCCC}}); err == nil || !strings.Contains(strings.ToUpper(err.Error()), "RCCC") {
		t.Errorf("RCCC on a core without it gave %v", err)
	}
	r.deliver(r.a, r.b, pattern(3*mtu, 0))
}

func TestASenderStarvedOfCreditFailsInTimeAndRecovers(t *testing.T) {
	starving := true
	r := newRig(t, sim.Config{Protection: uet.CRC, Timing: impatient, Congestion: uet.Congestion{Algorithm: uet.RCCC},
		Filter: func(f *fabric.Frame) fabric.Verdict { return fabric.Verdict{Drop: starving && isCredit(f)} }})
	data, start := pattern(256*kib, 0), r.sim.Now()
	r.writeAll(data)
	expectIs(t, "the write", r.take(r.a, 1)[0].Err, uet.ErrNoCredit)
	if took, stated := r.sim.Now()-start, r.A.Timing().GiveUpTime(); took < stated*9/10 || took > stated*11/10 {
		t.Errorf("it failed after %v; the stated time is %v", took, stated)
	}
	starving = false
	got := r.writeAll(data)
	r.succeed(r.a, 1)
	expectBytes(t, "the next write", got, data)
}

func TestLostGrantsCostOnlyTime(t *testing.T) {
	grants := 0
	r := newRig(t, sim.Config{Protection: uet.CRC, Congestion: uet.Congestion{Algorithm: uet.RCCC}, Filter: func(f *fabric.Frame) fabric.Verdict {
		if isCredit(f) {
			grants++
		}
		return fabric.Verdict{Drop: isCredit(f) && grants <= 8}
	}})
	data := pattern(256*kib, 0)
	got := r.writeAll(data)
	r.succeed(r.a, 1)
	expectBytes(t, "the write", got, data)
	if r.count(r.A, "credit_requests_sent") == 0 || r.count(r.A, "resends") != 0 {
		t.Errorf("%d Credit requests and %d resends", r.count(r.A, "credit_requests_sent"), r.count(r.A, "resends"))
	}
}

// Read data, which carries large sends too, and ROD are governed like RUD writes. ROD goes back after each trim,
// so it loses most of its first windows, and NSCC then starts from very little.
func TestIncastsOfReadsAndOfOrderedWritesSettle(t *testing.T) {
	const size, senders = 512 * kib, 3
	for _, c := range []struct {
		name      string
		algorithm uet.Algorithm
		mode      uet.Mode
		reads     bool
		share     float64
	}{
		{"reads under NSCC", uet.NSCC, uet.RUD, true, 0.8},
		{"reads under RCCC", uet.RCCC, uet.RUD, true, 0.8},
		{"ROD under NSCC", uet.NSCC, uet.ROD, false, 0.35},
		{"ROD under both", uet.Both, uet.ROD, false, 0.6},
	} {
		t.Run(c.name, func(t *testing.T) {
			cluster, err := sim.NewClosCluster(t.Context(), sim.Fabric{Topology: sim.LeafSpine(8)}, []int{0, 2, 4, 6},
				sim.Config{Seed: seed, Serial: true, Protection: uet.CRC, Congestion: uet.Congestion{Algorithm: c.algorithm}})
			must(t, err)
			defer func() { must(t, cluster.Close()) }()
			b := &bench{T: t, sim: cluster.Sim, clock: cluster.Nodes[0].Bus}
			sink, data, got := b.open(cluster.Nodes[0].Card, uet.EndpointConfig{}), pattern(senders*size, 0), blank(senders*size)
			into := b.register(sink, got, uet.RemoteWrite|uet.Destination)
			var posts []func()
			for i, node := range cluster.Nodes[1:] {
				source, part := b.open(node.Card, uet.EndpointConfig{}), data[i*size:][:size]
				b.join(source, sink, uet.Delivery(c.mode))
				from, peer := b.register(source, part, uet.RemoteRead|uet.Source), sink.peer
				posts = append(posts, func() {
					if c.reads {
						b.posted(sink.Read(uet.Read{From: peer, Data: got[i*size:][:size], Into: into, Key: from.Key()}))
					} else {
						b.posted(source.Write(uet.Write{To: source.peer, Data: part, From: from, Key: into.Key(), Offset: uint64(i * size)}))
					}
				})
			}
			start := b.sim.Now()
			for _, post := range posts {
				post()
			}
			if c.reads {
				b.succeed(sink, senders)
			}
			for i := 1; !c.reads && i <= senders; i++ {
				b.succeed(b.ends[i], 1)
			}
			expectBytes(t, "the data", got, data)
			ideal, took, trims := time.Duration(8*len(data)/97), b.sim.Now()-start, cluster.Clos.Counts().Trims
			t.Logf("simulated, seed %d: %v for an ideal of %v, with %d trims", seed, took, ideal, trims)
			if float64(ideal) < c.share*float64(took) || trims == 0 || trims > uint64(len(data)/mtu) {
				t.Errorf("want %.0f%% of the link, and fewer trims than packets", 100*c.share)
			}
		})
	}
}
