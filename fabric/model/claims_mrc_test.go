//go:build long

package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/units"
)

// These are our nearest equivalents of what has been published of MRC, Falcon and IRN. They
// assert what the models show, which need not be what was claimed. Seeds count from 1.

// A mrcEntrant is a transport, perhaps with a variant as in "falcon/warm", and then parameters as "name=value".
type mrcEntrant string

func (e mrcEntrant) run(t *testing.T, c model.Config, seed int) model.Result {
	t.Helper()
	c = ethConfig(t, string(e), c)
	c.Seed = uint64(seed)
	r, err := model.Run(t.Context(), c)
	if err != nil {
		t.Fatalf("%s, seed %d: %v", e, seed, err)
	}
	return r
}

// mrcFigures are one figure for each of some entrants.
type mrcFigures map[mrcEntrant]float64

// mrcMeasure logs and returns the means over some seeds.
func mrcMeasure(t *testing.T, what string, seeds int, figure func(e mrcEntrant, seed int) float64, entrants ...mrcEntrant) mrcFigures {
	t.Helper()
	means := mrcFigures{}
	for _, e := range entrants {
		var all []float64
		for seed := 1; seed <= seeds; seed++ {
			all = append(all, figure(e, seed))
			means[e] += all[seed-1] / float64(seeds)
		}
		t.Logf("%s: %-32.32s %8.2f (%.2f to %.2f)", what, e, means[e], slices.Min(all), slices.Max(all))
	}
	return means
}

func mrcWant(t *testing.T, holds bool, what string) {
	t.Helper()
	if !holds {
		t.Errorf("want %s", what)
	}
}

func mrcGbps(bytes int64, in time.Duration) float64 { return 8 * float64(bytes) / float64(in) }

// The claim: on 8 x 100G, writes of 32 KB reach 770 Gb/s, and one of 2 B takes 5.1 us within a leaf and 6.5 across.
func TestClaimMRCPointToPoint(t *testing.T) {
	const writes, size = 2000, 32 * units.KiB
	c := model.Config{Topology: rig.LeafSpine(2, 4, 4, 800)}
	for _, place := range []struct {
		name      string
		to, links int
	}{{"within a leaf", 1, 2}, {"across", 4, 4}} {
		c.Traffic = traffic.Matrix{Nodes: 8, Flows: slices.Repeat([]traffic.Flow{{To: place.to, Bytes: size, Connection: 1}}, writes)}
		rate := mrcMeasure(t, "Gb/s "+place.name, 1, func(e mrcEntrant, seed int) float64 {
			r := e.run(t, c, seed)
			return mrcGbps((writes-1)*size, r.LastFinish-r.Flows[0].Finish)
		}, "mrc", "uet")
		mrcWant(t, math.Abs(rate["mrc"]/(800*4096.0/4262)-1) < 0.01, "MRC within 1% of what its headers leave")

		c.Traffic = traffic.Matrix{Nodes: 8, Triggers: []traffic.Trigger{{ID: 1}}, Flows: []traffic.Flow{
			{To: place.to, Bytes: 2, RecvDone: 1}, {From: place.to, Bytes: 2, Trigger: 1},
		}}
		delay := mrcMeasure(t, "us one way "+place.name, 1, func(e mrcEntrant, seed int) float64 {
			return ethMicros(e.run(t, c, seed).Flows[1].Start)
		}, "mrc", "uet")
		mrcWant(t, delay["mrc"] > float64(place.links) && math.Abs(delay["mrc"]/delay["uet"]-1) < 0.15, "both to take the links' and the endpoints' time")
	}
}

// The claim: in a ring all-reduce on 64 x 400G, one queue pair of MRC on four planes beats 16 of RoCE; it stays near
// line rate at 0.1% loss, and keeps a third at 1%. Here each leaf is a server of 8 GPUs, so all 8 rings cross the spines.
func TestClaimMRCRingAllReduce(t *testing.T) {
	const mrc, uet, one, many, paused = "mrc/srv6-4", "uet", "roce/hpcc", "roce/hpcc-16qp", "roce dcqcn=off qps=16"
	ring := func(loss float64, entrants ...mrcEntrant) mrcFigures {
		c := model.Config{Topology: rig.LeafSpine(8, 8, 8, 400), Loss: loss, Job: &model.Job{Collective: "ring", Bytes: 256 * units.MiB}}
		return mrcMeasure(t, fmt.Sprintf("bus Gb/s for each NIC at %g%% loss", 100*loss), 2, func(e mrcEntrant, seed int) float64 {
			return e.run(t, c, seed).Job.BusGbps / 8
		}, entrants...)
	}
	clean := ring(0, mrc, uet, one, many, paused)
	some, much := ring(0.001, mrc, uet, many), ring(0.01, mrc, uet, many)
	roce := max(clean[many], clean[paused])
	mrcWant(t, min(clean[mrc], clean[uet]) > 1.2*roce && roce > 1.5*clean[one], "MRC and UET well above 16 queue pairs of RoCE, and those above one")
	mrcWant(t, some[mrc] > 0.75*clean[mrc] && some[uet] > 0.9*clean[uet], "0.1% loss to cost MRC under a quarter, and UET under a tenth")
	mrcWant(t, much[mrc] > clean[mrc]/2 && much[mrc] < some[mrc], "1% loss to cost MRC more, but under half")
	mrcWant(t, much[uet] > much[mrc] && much[mrc] > 3*much[many], "UET above MRC at 1% loss, and RoCE far below")
}

// The claim: beside a 7-to-1 incast a bystander loses nothing under MRC, 25% under DCQCN, and 75% or more under PFC alone.
// It goes to the same leaf as the incast, and starts 2 or 15 ms after that.
func TestClaimMRCBystander(t *testing.T) {
	const mrc, uet, dcqcn, spread, paused = "mrc/srv6-4", "uet", "roce/hpcc timeout=67ms", "roce/hpcc-16qp timeout=67ms", "roce/pfc"
	incast := &model.Background{Traffic: traffic.Matrix{Nodes: 16}}
	for from := 4; from < 11; from++ {
		incast.Traffic.Flows = append(incast.Traffic.Flows, traffic.Flow{From: from, Bytes: units.GiB})
	}
	lost := func(start time.Duration, entrants ...mrcEntrant) mrcFigures {
		alone := model.Config{Topology: rig.LeafSpine(4, 4, 4, 400), Traffic: traffic.Matrix{Nodes: 16, Flows: []traffic.Flow{
			{From: 12, To: 1, Bytes: 32 * units.MiB, Start: start},
		}}}
		beside := alone
		beside.Background = incast
		return mrcMeasure(t, fmt.Sprint("% of its rate lost after ", start), 6, func(e mrcEntrant, seed int) float64 {
			return 100 * (1 - float64(e.run(t, alone, seed).MaxFCT)/float64(e.run(t, beside, seed).MaxFCT))
		}, entrants...)
	}
	early, late := lost(2*time.Millisecond, mrc, uet, dcqcn, paused), lost(15*time.Millisecond, dcqcn, spread)
	mrcWant(t, max(early[mrc], early[uet]) < 2, "no loss under MRC and UET")
	mrcWant(t, early[dcqcn] > 15 && early[paused] > max(50, early[dcqcn]), "a loss under DCQCN, and a greater one under PFC alone")
	mrcWant(t, late[dcqcn] > 10, "a loss on one path even after DCQCN has had time")
}

// The claim: under congestion, operations complete up to 8 times faster than on RoCE.
// Here 30 hosts send to one at 200G, and from 15 ms on another sends it small writes, one at a time.
func TestClaimFalconUnderCongestion(t *testing.T) {
	const (
		writes, falcon, uet          = 10, "falcon/fitted", "uet"
		hpcc, conweave, paused, many = "roce/hpcc timeout=67ms", "roce dcqcn=conweave timeout=67ms", "roce/pfc", "roce/pfc-16qp"
	)
	c := model.Config{
		Topology: rig.LeafSpine(4, 8, 8, 200), Background: &model.Background{Traffic: traffic.Matrix{Nodes: 32}},
		Traffic: traffic.Matrix{Nodes: 32, Triggers: []traffic.Trigger{{ID: 1, Kind: traffic.Multishot}}},
	}
	for from := 1; from < 31; from++ {
		c.Background.Traffic.Flows = append(c.Background.Traffic.Flows, traffic.Flow{From: from, Bytes: units.GiB})
	}
	c.Traffic.Flows = slices.Repeat([]traffic.Flow{{From: 31, Bytes: 8 * units.KiB, Trigger: 1, SendDone: 1}}, writes)
	c.Traffic.Flows[0].Trigger, c.Traffic.Flows[0].Start, c.Traffic.Flows[writes-1].SendDone = 0, 15*time.Millisecond, 0
	small := mrcMeasure(t, "mean us of 8 KiB into an incast", 3, func(e mrcEntrant, seed int) float64 {
		return ethMicros(e.run(t, c, seed).MeanFCT)
	}, "falcon/isekai", falcon, uet, hpcc, conweave, paused)
	mrcWant(t, max(small[falcon], small[uet]) < 40, "Falcon and UET within a few round trips")
	mrcWant(t, small[paused] > 8*max(small[falcon], small[hpcc]), "PFC alone far slower than Falcon, and than DCQCN")

	shift := model.Config{Topology: c.Topology, Traffic: traffic.Matrix{Nodes: 32}}
	for from := range 32 {
		shift.Traffic.Flows = append(shift.Traffic.Flows, traffic.Flow{From: from, To: (from + 8) % 32, Bytes: 4 * units.MiB})
	}
	slowest := mrcMeasure(t, "slowest us of a permutation of 4 MiB", 3, func(e mrcEntrant, seed int) float64 {
		return ethMicros(e.run(t, shift, seed).MaxFCT)
	}, "falcon/isekai", falcon, uet, hpcc, many)
	mrcWant(t, slowest[uet] < slowest[falcon] && slowest[falcon] < slowest[hpcc]/2, "UET first, and Falcon twice as fast as one queue pair of RoCE")
}

// The claim: under loss, goodput is up to 65% higher than RoCE's. Here one connection writes at 200G.
func TestClaimFalconUnderLoss(t *testing.T) {
	const bytes, falcon, uet, roce, hasty = 64 * units.MiB, "falcon/warm", "uet", "roce", "roce timeout=65us"
	for _, loss := range []float64{0, 0.001, 0.01} {
		c := model.Config{Topology: rig.LeafSpine(2, 4, 4, 200), Loss: loss, Traffic: traffic.Matrix{Nodes: 8, Flows: []traffic.Flow{{To: 4, Bytes: bytes}}}}
		rate := mrcMeasure(t, fmt.Sprintf("Gb/s at %g%% loss", 100*loss), 3, func(e mrcEntrant, seed int) float64 {
			return mrcGbps(bytes, e.run(t, c, seed).MaxFCT)
		}, falcon, uet, "mrc/srv6-1", roce, hasty)
		mrcWant(t, min(rate[falcon], rate[uet]) > 180, "Falcon and UET near the link's rate")
		switch loss {
		case 0:
			mrcWant(t, rate[roce] > rate[falcon], "RoCE ahead without loss, by its shorter headers")
		case 0.01:
			mrcWant(t, rate[falcon] > 1.3*rate[hasty] && rate[hasty] > rate[roce], "Falcon well ahead at 1% loss, by as much as RoCE's timeout decides")
		}
	}
}

// The claim: selective resends without PFC beat RoCE with PFC by 6 to 83%. There is no model of IRN. Its nearest is Falcon on one
// path, with an ACK for each packet and a window fixed at the bandwidth-delay product. The fabric and the load are as recalled from its paper.
func TestClaimIRN(t *testing.T) {
	const (
		irn = "falcon flows=1 plb=off prr=off ack_every=1 start=36 most_window=36 decrease=0 most_decrease=0 collapse_after=1000 " +
			"queue=240K tlp_after=100us timeout=320us"
		paused, dcqcn, uet = "roce/pfc buffer=2M", "roce dcqcn=original buffer=2M timeout=67ms", "uet"
	)
	c := model.Config{Topology: rig.FatTree(6, 40)}
	for i := range c.Topology.Tiers {
		c.Topology.Tiers[i].Latency = 2 * time.Microsecond
	}
	c.Traffic = irnClaimLoad(c.Topology.Nodes, 40*0.7, 4000)
	mean := mrcMeasure(t, "mean us", 1, func(e mrcEntrant, seed int) float64 {
		r := e.run(t, c, seed)
		var times []time.Duration
		for _, f := range r.Flows {
			times = append(times, f.FCT())
		}
		slices.Sort(times)
		t.Logf("%.32s: median %v, 99th percentile %v", e, times[len(times)/2], times[len(times)*99/100])
		return ethMicros(r.MeanFCT)
	}, irn, paused, dcqcn, uet)
	mrcWant(t, mean[irn] < 0.9*min(mean[paused], mean[dcqcn]) && mean[uet] < mean[irn], "selective resends ahead of RoCE, and UET ahead of both")
}

// irnClaimLoad returns flows between random hosts that arrive at random: half of up to 1 KB, and 15% from 200 KB to 3 MB.
func irnClaimLoad(hosts int, gbpsEach float64, flows int) traffic.Matrix {
	random, m := rand.New(rand.NewPCG(1, 1)), traffic.Matrix{Nodes: hosts}
	var total int64
	for range flows {
		least, most := int64(1000), int64(200_000)
		if kind := random.Float64(); kind < 0.5 {
			least, most = 32, 1000
		} else if kind < 0.65 {
			least, most = 200_000, 3_000_000
		}
		from, bytes := random.IntN(hosts), least+random.Int64N(most-least)
		m.Flows, total = append(m.Flows, traffic.Flow{From: from, To: (from + 1 + random.IntN(hosts-1)) % hosts, Bytes: bytes}), total+bytes
	}
	for i := range m.Flows {
		m.Flows[i].Start = time.Duration(random.Float64() * 8 * float64(total) / (gbpsEach * float64(hosts)))
	}
	return m
}
