package stripe_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// goodput is that of one write from rank 0 to rank 1, in Gb/s up to its completion, once the PDCs are open.
func (r *rig) goodput(size int) float64 {
	source, target := pattern(4, size), make([]byte, size)
	w := stripe.Write{To: 1, From: r.register(0, source, uet.Source), Key: r.register(1, target, uet.RemoteWrite).Key(), Flags: stripe.Notify}
	var start time.Duration
	for _, w.Data = range [][]byte{source[:64<<10], source} {
		start = r.Sim.Now()
		r.write(0, w)
		r.await(1, 1)
	}
	gbps := 8 * float64(size) / float64(r.Sim.Now()-start)
	if !bytes.Equal(target, source) {
		r.t.Error("the target differs from the source")
	}
	return gbps
}

func TestTwoPlanesNearlyDoubleTheGoodput(t *testing.T) {
	const perPlane = 2 << 20
	one, two := newRig(t, 2, 1, sim.Config{Seed: 1}).goodput(perPlane), newRig(t, 2, 2, sim.Config{Seed: 1}).goodput(2*perPlane)
	t.Logf("%.1f Gb/s on one plane and %.1f on two", one, two)
	if one < 92 || two < 1.9*one {
		t.Errorf("got %.1f Gb/s on one plane and %.1f on two, want 92 and 1.9 times as much", one, two)
	}
}

func TestASlowPlaneGetsLess(t *testing.T) {
	r := newRig(t, 2, 2, sim.Config{Seed: 1})
	_, err := r.planes[0][0].Endpoint.Connect(r.planes[0][0].Peers[1].Address(), uet.RateLimit(25))
	must(t, err)
	gbps, sent := r.goodput(3<<20), r.groups[0].Stats().Bytes
	// The rates, 25 and 96, give the slow plane 21%. Equal shares would make 50 Gb/s in all.
	if share := float64(sent[0]) / float64(sent[0]+sent[1]); share < 0.18 || share > 0.27 || gbps < 100 {
		t.Errorf("the slow plane got %.0f%%, and both made %.1f Gb/s", 100*share, gbps)
	}
}

func TestOnePlaneSendsWhatItsEndpointWould(t *testing.T) {
	type frame struct {
		at    time.Duration
		bytes string
	}
	var runs [2][]frame
	for i := range runs {
		r := newRig(t, 2, 1, sim.Config{Seed: 1, Tap: func(at time.Duration, b []byte) { runs[i] = append(runs[i], frame{at, string(b)}) }})
		data, plane := pattern(5, 50_000), r.planes[0][0]
		mem := make([]byte, len(data))
		if i == 0 {
			r.write(0, stripe.Write{To: 1, Data: data, Key: r.register(1, mem, uet.RemoteWrite).Key(), Flags: stripe.Notify, Notice: 3})
			must(t, r.groups[0].Send(stripe.Send{To: 1, Data: data[:8], Tag: 4}))
			must(t, r.groups[0].Flush(patience))
		} else {
			region, err := r.planes[1][0].Endpoint.Register(mem, uet.RemoteWrite)
			must(t, err)
			_, err = plane.Endpoint.Write(uet.Write{To: plane.Peers[1], Data: data, Key: region.Key(), Flags: uet.WithImmediate, Immediate: 3})
			must(t, err)
			_, err = plane.Endpoint.Send(uet.Send{To: plane.Peers[1], Data: data[:8], Tag: 4, Flags: uet.Tagged})
			must(t, err)
		}
		must(t, r.Sim.Sleep(50*time.Microsecond))
	}
	if len(runs[0]) < 14 || !slices.Equal(runs[0], runs[1]) {
		t.Errorf("the group's %d frames differ from the endpoint's %d in bytes or time", len(runs[0]), len(runs[1]))
	}
}

func TestAnIdleWaitSleeps(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		polls, start := 0, r.Sim.Now()
		r.hook = func(int) error { polls++; return nil }
		_, err := r.groups[0].Wait(make([]stripe.Completion, 1), 100*time.Millisecond)
		if took := r.Sim.Now() - start; !errors.Is(err, uet.ErrDeadline) || took.Truncate(time.Millisecond) != 100*time.Millisecond || polls < 50 || polls > 100 {
			t.Errorf("a wait of 100 ms gave %v after %v and %d polls, want the deadline and a poll about every 2 ms", err, took, polls)
		}
	})
}

// writeAndWait returns a function that makes one noticed write on one plane, and takes both completions.
func writeAndWait(t testing.TB) func() {
	r, source := newRig(t, 2, 1, sim.Config{Seed: 1, Serial: true}), pattern(6, 256)
	w := stripe.Write{To: 1, Data: source, From: r.register(0, source, uet.Source), Key: r.register(1, make([]byte, 256), uet.RemoteWrite).Key(), Flags: stripe.Notify}
	done := make([]stripe.Completion, 1)
	once := func() {
		_, err := r.groups[0].Write(w)
		for i := 0; err == nil && i < 2; i++ {
			_, err = r.groups[i].Wait(done, patience)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for range 10 {
		once()
	}
	return once
}

func TestAWriteOnOnePlaneAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(50, writeAndWait(t)); n != 0 {
		t.Errorf("%v allocations for each write", n)
	}
}

// Its time is nearly all the simulator's.
func BenchmarkWriteOnOnePlane(b *testing.B) {
	once := writeAndWait(b)
	b.ReportAllocs()
	for b.Loop() {
		once()
	}
}
