package link

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
)

func TestCBFCNeverOverrunsAndNeedsNoHeadroom(t *testing.T) {
	underBoth(t, func(t *testing.T, spec engine.Spec) {
		r := newRig(t, spec, engine.Setup{}, "cbfc=on cbfc_buffer=48K")
		last := slices.Max(r.Flows(incast(2 * mib)...))
		sum, counts := r.Totals(), r.Counters()
		if sum.Drops+sum.Trims+counts["pauses"]+r.Counts.Retransmits > 0 || counts["cbfc_stalls"] == 0 || sum.MaxQueue > 4*48*kib {
			t.Errorf("got %+v, %+v and %v; want only stalls, and no queue beyond four inputs", sum, r.Counts, counts)
		}
		near(t, "the rate", rig.Gbps(7*2*mib, last), 97, 0.04)
	})
}

func TestCBFCReachesLineRateAcrossTheWrap(t *testing.T) {
	for _, gbps := range []int{100, 800} {
		const bytes = 36 * mib // more than 2^20 credits
		r := newRig(t, roce.Spec, engine.Setup{Topology: rig.LeafSpine(2, 2, 2, gbps)}, "cbfc=on cbfc_credit=32")
		near(t, "the rate", rig.Gbps(bytes, r.Flows(flow(0, 1, bytes))[0]-8*us), float64(gbps)*4096/4178, 0.003)
	}
}

func TestTooFewCreditsCapTheRate(t *testing.T) {
	// A frame is 33 credits. They are away while it comes in, goes out, and for two crossings.
	r := newRig(t, roce.Spec, engine.Setup{}, "cbfc=on cbfc_buffer=8448")
	near(t, "the rate", rig.Gbps(2*mib, r.Flows(flow(0, 1, 2*mib))[0]), rig.Gbps(2*4096, 2*us+2*334*engine.Nanosecond), 0.02)
}

func TestCBFCStallsUnderFrameLossWithoutCCUpdates(t *testing.T) {
	underBoth(t, func(t *testing.T, spec engine.Spec) {
		setup := engine.Setup{BitErrors: 3e-7}
		r := newRig(t, spec, setup, "cbfc=on cbfc_buffer=32K")
		if r.Flows(flow(0, 4, 8*mib)); r.Counters()["cbfc_recovered"] == 0 || r.Totals().Drops > 0 {
			t.Errorf("%d drops, with %v; want credits recovered", r.Totals().Drops, r.Counters())
		}
		r = newRig(t, spec, setup, "cbfc=on cbfc_buffer=32K cbfc_cc_period=0s")
		if _, err := r.Try(flow(0, 4, 8*mib)); err == nil || r.Delivered == 0 {
			t.Errorf("got %v after %d bytes; want the flow to start, and then to stop for good", err, r.Delivered)
		}
	})
}

func TestWithLLRNoCreditIsLostOrCountedTwice(t *testing.T) {
	underBoth(t, func(t *testing.T, spec engine.Spec) {
		r := newRig(t, spec, engine.Setup{BitErrors: 3e-7}, "llr=on cbfc=on cbfc_buffer=48K cbfc_cc_period=3us")
		r.Flows(incast(512 * kib)...)
		if counts := r.Counters(); r.Totals().Drops+counts["cbfc_recovered"] > 0 || counts["llr_replayed"] == 0 {
			t.Errorf("%d drops, with %v", r.Totals().Drops, counts)
		}
	})
}

func TestCreditsComeBackAfterALinkHasBeenDead(t *testing.T) {
	underBoth(t, func(t *testing.T, spec engine.Spec) {
		for _, set := range []string{"", "llr=on"} {
			for _, back := range []string{"20500ns", "40us", "400us"} {
				setup := engine.Setup{Changes: rig.Changes(t, "spine0=down@20us", "spine0=up@"+back)}
				r := newRig(t, spec, setup, "cbfc=on cbfc_buffer=48K "+set)
				r.Flows(incast(256 * kib)...)
				r.Run(r.Now()+engine.Millisecond, 1<<20)
				c := r.Lanes()[slices.IndexFunc(r.Lanes(), func(l engine.Lane) bool { return !l.Urgent })].Flow.(*cbfc)
				if owed := slices.ContainsFunc(c.ends, func(e channel) bool { return c.Owed(&e.tx) }); owed || r.Totals().Drops > 0 {
					t.Errorf("%q, back at %s: %d drops; credits owed: %v", set, back, r.Totals().Drops, owed)
				}
			}
		}
	})
}
