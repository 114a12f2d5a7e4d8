package ib

import (
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
)

// A reduction is some all-reduces of one group, each host posting its next when it has the last.
type reduction struct {
	hosts []int
	sizes []int64
	late  engine.Time // how long the first host waits to begin
}

func reduce(t *testing.T, r *rig.Rig, all ...reduction) (engine.Time, error) {
	open := 0
	var post func(g engine.Group, host int, sizes []int64)
	post = func(g engine.Group, host int, sizes []int64) {
		if len(sizes) > 0 {
			r.Post(r.Transport, g, &engine.Message{From: host, To: host, Bytes: sizes[0], OnSent: func() { post(g, host, sizes[1:]) }})
		} else if open--; open == 0 {
			r.Finish()
		}
	}
	r.Start()
	for _, c := range all {
		g, wait := r.Transport.(engine.Reducer).Group(c.hosts), c.late
		for _, host := range c.hosts {
			r.After(wait, func() { post(g, host, c.sizes) })
			open, wait = open+1, 0
		}
	}
	err := r.RunToEnd(t.Context(), engine.Never, nil)
	return r.Elapsed(), err
}

func mustReduce(t *testing.T, r *rig.Rig, all ...reduction) engine.Time {
	t.Helper()
	took, err := reduce(t, r, all...)
	if err != nil {
		t.Fatal(err)
	}
	return took
}

func every(first, step, end int) (hosts []int) {
	for ; first < end; first += step {
		hosts = append(hosts, first)
	}
	return hosts
}

func TestEachHostSendsItsBufferOnceAtLineRate(t *testing.T) {
	for _, gbps := range []int{100, 400, 800} {
		run := func(bytes int64) (*rig.Rig, engine.Time) {
			r := newRig(t, rig.FatTree(4, gbps), "")
			return r, mustReduce(t, r, reduction{hosts: every(0, 1, 16), sizes: []int64{bytes}})
		}
		_, short := run(mib)
		r, long := run(3 * mib)
		// Beside each piece a link has an ACK, a grant, and the credit updates of three packets.
		near(t, "the rate", rig.Gbps(2*mib, long-short), float64(gbps)*4096/(4138+2*30+3*6), 0.01)
		wantLossless(t, r)
		if pieces := r.Counters()["sharp_pieces"]; r.Counts.Packets != 16*768 || pieces != 13*768 {
			t.Errorf("%d packets and %d sums; want 768 from each host, and at each of 8 leaves, 4 spines and a core", r.Counts.Packets, pieces)
		}
	}
}

func TestASmallReductionCrossesTheTreeOnce(t *testing.T) {
	r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "")
	e := r.Endpoint
	want := e.Fetch + e.Read + 4*(us+4*engine.Nanosecond) + 2*200*engine.Nanosecond + e.Receive + e.Write + e.Complete
	near(t, "the time", float64(mustReduce(t, r, reduction{hosts: every(0, 1, 4), sizes: []int64{8}})), float64(want), 0.002)
}

func TestFewBuffersHoldTheHostsBack(t *testing.T) {
	r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "sharp_pieces=4")
	took := mustReduce(t, r, reduction{hosts: []int{0, 1}, sizes: []int64{mib}})
	// A buffer's round: the piece goes up, is summed, goes down and is written; then its ACK, and the grant.
	round := 4*us + 2*331*engine.Nanosecond + 200*engine.Nanosecond + 2*r.Endpoint.Receive + r.Endpoint.Write
	near(t, "the rate", rig.Gbps(mib, took), rig.Gbps(4*4096, round), 0.03)
}

func TestAStragglerStopsTheOthersAtTheBuffers(t *testing.T) {
	r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "")
	var early uint64
	r.Start()
	r.After(999*us, func() { early = r.Counts.Packets })
	mustReduce(t, r, reduction{hosts: []int{0, 1}, sizes: []int64{mib}, late: ms})
	if got := r.Counters(); early != 64 || got["sharp_stalls"] == 0 || got["credit_stalls"] > 0 {
		t.Errorf("%d pieces left early, with %v; want 64, and no link blocked", early, got)
	}
}

func TestRailsReduceAtOnceOnLinksOfTheirOwn(t *testing.T) {
	run := func(rails int) engine.Time {
		var all []reduction
		for rail := range rails {
			all = append(all, reduction{hosts: every(rail, 4, 16), sizes: []int64{256 * kib, 5000}})
		}
		return mustReduce(t, newRig(t, rig.LeafSpine(4, 4, 4, 100), ""), all...)
	}
	near(t, "the time of four", float64(run(4)), float64(run(1)), 0.001)
}

func TestAGroupOfOneGetsItsOwnDataBack(t *testing.T) {
	r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "")
	if mustReduce(t, r, reduction{hosts: []int{3}, sizes: []int64{10000}}); r.Delivered != 10000 {
		t.Errorf("%d bytes arrived", r.Delivered)
	}
}

func TestReductionsSurviveLossAndBitErrors(t *testing.T) {
	for seed := range uint64(6) {
		setup := engine.Setup{Topology: rig.FatTree(4, 100), Loss: 0.03, BitErrors: 5e-7, Seed: seed + 1}
		r := rig.New(t, Spec, setup, settings([]string{"", "sharp_pieces=1", "sharp_pieces=5 vls=2 sharp_sl=1"}[seed%3]))
		mustReduce(t, r, reduction{hosts: every(0, 3, 16), sizes: []int64{128 * kib, 1, 4097, 64 * kib}})
		if r.Counts.Retransmits == 0 {
			t.Error("nothing was sent again")
		}
	}
}

func TestATreeAvoidsKnownDeadLinksAndOutlastsAFlap(t *testing.T) {
	for _, changes := range [][]string{{"leaf1-spine0=down"}, {"leaf1=down@20us", "leaf1=up@30us"}} {
		r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "", changes...)
		if mustReduce(t, r, reduction{hosts: every(0, 1, 4), sizes: []int64{mib}}); r.Delivered != 4*mib {
			t.Errorf("%v: %d bytes arrived", changes, r.Delivered)
		}
	}
}

func TestImpossibleReductionsFailClearly(t *testing.T) {
	all := every(0, 1, 4)
	for _, c := range []struct {
		hosts   []int
		changes []string
		want    string
	}{
		{all, []string{"leaf1-spine0=down@20us"}, "timed out 8 times in a row, and a tree is never rebuilt"},
		{all, []string{"leaf0-spine0=down", "leaf1-spine1=down"}, "no switch has live links"},
		{all, []string{"host3=down"}, "host 3 of its reduction is not in the subnet"},
		{[]int{1, 1}, nil, "host 1 is in its reduction twice"},
	} {
		r := newRig(t, rig.LeafSpine(3, 2, 2, 100), "", c.changes...)
		if _, err := reduce(t, r, reduction{hosts: c.hosts, sizes: []int64{mib}}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	for want, sizes := range map[error][]int64{errSizes: {4096, 8192}, errNotMember: {1, 1, 1}} {
		r := newRig(t, rig.LeafSpine(2, 2, 2, 100), "")
		g := started(t, r).Group([]int{0, 1})
		for host, bytes := range slices.All(sizes) {
			r.Post(r.Transport, g, &engine.Message{From: host, To: host, Bytes: bytes})
		}
		if err := r.RunToEnd(t.Context(), engine.Never, nil); err == nil || !strings.Contains(err.Error(), want.Error()) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if g := newRig(t, rig.LeafSpine(2, 2, 2, 100), "sharp=off").Transport.(engine.Reducer).Group(all); g != nil {
		t.Error("there is a group with ib.sharp off")
	}
}
