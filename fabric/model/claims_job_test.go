//go:build long

package model

import (
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/internal/units"
)

// hostsAllReduce returns the time of an all-reduce among hosts with one GPU each, at 200G and 8 to a leaf.
func hostsAllReduce(t *testing.T, transport, collective, channels string, hosts int, bytes int64) time.Duration {
	t.Helper()
	r, err := Run(t.Context(), Config{
		Transport: transport, Topology: rig.LeafSpine(max(hosts/8, 2), 8, 8, 200), Seed: 1, Set: map[string]string{"job.channels": channels},
		Job: &Job{Collective: collective, Bytes: bytes, Servers: hosts, GPUs: 1},
	})
	if err != nil {
		t.Fatal(err)
	}
	return r.LastFinish
}

// hostBasedAllReduce is the best of the ring and the tree, on 2 and on 8 channels.
func hostBasedAllReduce(t *testing.T, transport string, hosts int, bytes int64) time.Duration {
	t.Helper()
	var times []time.Duration
	for _, channels := range []string{"2", "8"} {
		times = append(times, hostsAllReduce(t, transport, "ring", channels, hosts, bytes), hostsAllReduce(t, transport, "tree", channels, hosts, bytes))
	}
	return slices.Min(times)
}

// Graham et al., ISC 2020: on HDR, SHARP reaches 95% of the link's rate, and 2 to 5 times that of a host-based all-reduce.
func TestClaimSHARPNearsTheLinkRateAndBeatsHosts(t *testing.T) {
	const hosts = 32
	for _, c := range []struct {
		bytes              int64
		share, least, most float64 // of the link's rate; and how many times faster than hosts
	}{
		{64 * units.KiB, 0.1, 2, 5.5},
		{units.MiB, 0.6, 2, 5},
		{4 * units.MiB, 0.8, 2, 5},
		{32 * units.MiB, 0.95, 1.8, 2.2}, // a ring sends 1.94 times the bytes, and these hosts add at no cost
	} {
		sharp := hostsAllReduce(t, "ib", "switch", "1", hosts, c.bytes)
		ib, uet := hostBasedAllReduce(t, "ib", hosts, c.bytes), hostBasedAllReduce(t, "uet", hosts, c.bytes)
		share, overIB, overUET := 8*float64(c.bytes)/float64(sharp)/200, float64(ib)/float64(sharp), float64(uet)/float64(sharp)
		t.Logf("%s: SHARP %v, %.1f%% of the link; ib's hosts %v, %.2f times that; uet %v, %.2f times", units.FormatSize(c.bytes), sharp, 100*share, ib, overIB, uet, overUET)
		if share < c.share || min(overIB, overUET) < c.least || overIB > c.most {
			t.Errorf("want at least %v of the link, and from %v to %v times", c.share, c.least, c.most)
		}
	}
}

// A blog has an all-reduce on 8 GPUs at 200G take 82 us, at 135 Gb/s, without UET. It gives no size; those two imply about 1 MiB.
// On one switch nothing collides or is lost, so UET has nothing to gain.
func TestClaimEightRanksGainNothingFromUET(t *testing.T) {
	const hosts = 8
	for _, bytes := range []int64{8, units.MiB, 64 * units.MiB} {
		takes := map[string]time.Duration{"sharp": hostsAllReduce(t, "ib", "switch", "1", hosts, bytes)}
		for _, transport := range []string{"uet", "roce", "ib"} {
			takes[transport] = hostBasedAllReduce(t, transport, hosts, bytes)
		}
		for _, name := range []string{"uet", "roce", "ib", "sharp"} {
			t.Logf("%s, %s: %v, a bus bandwidth of %.1f Gb/s", units.FormatSize(bytes), name, takes[name], 8*float64(bytes)*14/8/float64(takes[name]))
		}
		over := func(name string) float64 { return float64(takes["uet"]) / float64(takes[name]) }
		if min(over("roce"), over("ib")) < 0.9 || max(over("roce"), over("ib")) > 1.15 || over("sharp") < 1.5 {
			t.Errorf("%d bytes take %v; want uet about level with roce and ib, and far behind SHARP", bytes, takes)
		}
	}
}

// On a plain fat tree UET beats hashing, but not switches that adapt, nor those that reduce.
func TestClaimUETLosesJobsToAdaptiveRouting(t *testing.T) {
	for collective, bytes := range map[string]int64{"allreduce": 64 * units.MiB, "ring": 64 * units.MiB, "alltoall": 8 * units.MiB} {
		takes := map[string]time.Duration{}
		for _, transport := range Transports() {
			c := railsExample(t, transport.Name, collective, bytes)
			if c.Job.Rails = false; collective != "allreduce" || transport.Name == "ib" || transport.Name == "uet" {
				r, _ := runJob(t, c, nil)
				takes[transport.Name] = r.LastFinish
			}
		}
		t.Logf("%s of %s: %v", collective, units.FormatSize(bytes), takes)
		if roce, ran := takes["roce"]; takes["uet"] <= takes["ib"] || ran && takes["uet"] >= roce {
			t.Errorf("%s: want uet between ib and roce", collective)
		}
	}
}
