package link

import (
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
	"github.com/uetnic/uetnic/fabric/model/internal/uet"
)

func TestWithLLRTheTransportResendsNothing(t *testing.T) {
	underBoth(t, func(t *testing.T, spec engine.Spec) {
		setup := engine.Setup{BitErrors: 3e-8} // 0.1% of frames on each link
		plain, r := newRig(t, spec, setup, ""), newRig(t, spec, setup, "llr=on")
		plain.Flows(flow(0, 4, 8*mib))
		r.Flows(flow(0, 4, 8*mib))
		if plain.Counts.Retransmits == 0 || r.Counts.Retransmits > 0 || r.Counters()["llr_nacks"] == 0 {
			t.Errorf("%d packets were sent again without LLR, and %d with it, with %v", plain.Counts.Retransmits, r.Counts.Retransmits, r.Counters())
		}
	})
}

func TestLLRKeepsOrderAcrossTheWrapWhenItsOwnSignalsAreLost(t *testing.T) {
	r := newRig(t, roce.Spec, engine.Setup{BitErrors: 1e-4}, "llr=on llr_age=1s") // 7% of these frames, and 0.6% of signals
	for i := range r.Ports {
		r.Ports[i].Link.(*retrier).first = 1<<20 - 100
	}
	r.Start()
	const frames = 3000
	var next int64
	arrive := engine.HandlerFunc(func(p *engine.Packet) {
		if p.Seq != next {
			t.Fatalf("frame %d came in place of %d", p.Seq, next)
		}
		if next++; next == frames {
			r.Finish()
		}
	})
	for i := range int64(frames) {
		p := r.NewPacket()
		p.Dst, p.To, p.Bytes, p.Seq = 4, arrive, 90, i
		r.Hosts[0].Uplinks[0].Send(p)
	}
	if err := r.RunToEnd(t.Context(), engine.Never, nil); err != nil || r.Counters()["llr_timeouts"] == 0 {
		t.Errorf("%v, with %v; want the timer to have been needed", err, r.Counters())
	}
}

func TestEachErrorCostsAboutALinksRoundTrip(t *testing.T) {
	run := func(bitErrors float64) (*rig.Rig, engine.Time) {
		r := newRig(t, roce.Spec, engine.Setup{BitErrors: bitErrors}, "llr=on roce.dcqcn=off")
		return r, r.Flows(flow(0, 1, 16*mib))[0]
	}
	_, clean := run(0)
	r, took := run(2e-7)
	// The NACK comes 2us after the bad frame has left, and so 7 frames of 334ns have left in vain.
	errors := float64(r.Counters()["llr_nacks"])
	near(t, "the frames replayed for each error", float64(r.Counters()["llr_replayed"])/errors, 7, 0.1)
	// Two links lose time, and the queue between them hides some of it.
	if each := float64(took-clean) / errors / float64(us); each < 1.1 || each > 2.4 {
		t.Errorf("each of %v errors cost %.2fus, want from half of 2.34us to all of it", errors, each)
	}
}

func TestTheReplayBufferBoundsTheRate(t *testing.T) {
	rate := func(gbps int, set string) float64 {
		fct := func(bytes int64) engine.Time {
			return newRig(t, roce.Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, gbps)}, "llr=on "+set).Flows(flow(0, 1, bytes))[0]
		}
		return rig.Gbps(2*mib, fct(3*mib)-fct(mib))
	}
	for _, gbps := range []int{100, 400, 800} {
		near(t, "the usual rate", rate(gbps, ""), float64(gbps)*4096/(4178+8), 0.002)
	}
	near(t, "the rate with 3 frames", rate(100, "llr_frames=3"), rig.Gbps(3*4096, 2*us+334*engine.Nanosecond), 0.02)
	near(t, "the rate with 9 KiB", rate(100, "llr_bytes=9K"), rig.Gbps(2*4096, 2*us+334*engine.Nanosecond), 0.02)
}

func TestLLRHidesNoCongestion(t *testing.T) {
	r := newRig(t, uet.Spec, engine.Setup{}, "llr=on")
	if r.Flows(incast(256 * kib)...); r.Totals().Trims == 0 || r.Counters()["llr_replayed"] > 0 {
		t.Errorf("%d trims, with %v; want some, and no replay", r.Totals().Trims, r.Counters())
	}
}

func TestLLRFlushesOnADeadLinkAndStartsAgain(t *testing.T) {
	underBoth(t, func(t *testing.T, spec engine.Spec) {
		r := newRig(t, spec, engine.Setup{Changes: rig.Changes(t, "leaf0-spine0=down@20us", "leaf0-spine0=up@200us")}, "llr=on")
		r.Flows(flow(0, 4, 4*mib))
		if r.Counters()["llr_flushes"] != 2 || r.Counts.Retransmits == 0 || !r.Switches[0].Uplinks[0].Link.(*retrier).agreed {
			t.Errorf("%d sent again, with %v; want some, a flush at each end, and a new INIT", r.Counts.Retransmits, r.Counters())
		}
	})
}

func TestTooManyReplaysFlush(t *testing.T) {
	r := newRig(t, roce.Spec, engine.Setup{BitErrors: 1e-7}, "llr=on llr_replays=0")
	if r.Flows(flow(0, 1, 4*mib)); r.Counters()["llr_flushes"] == 0 || r.Counters()["llr_replayed"] > 0 || r.Counts.Retransmits == 0 {
		t.Errorf("%d sent again, with %v; want the transport to see every loss", r.Counts.Retransmits, r.Counters())
	}
}

func TestASlowedLinkReplaysNothing(t *testing.T) {
	r := newRig(t, roce.Spec, engine.Setup{Changes: rig.Changes(t, "host1=0.005")}, "llr=on")
	if r.Flows(flow(0, 1, 32*kib)); r.Counters()["llr_timeouts"] > 0 {
		t.Errorf("got %v", r.Counters())
	}
}
