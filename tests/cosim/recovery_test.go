package cosim

import (
	"errors"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// A loss is the story of one packet that the link harmed.
type loss struct{ sent, nacked, resent time.Duration }

// harm streams a message at line rate, gives every 13th packet of its middle that verdict, and
// checks that those, and no others, are resent once.
func harm(t *testing.T, verdict fabric.Verdict) (map[uint32]*loss, *rig) {
	const packets = 400
	r := newRig(t, sim.Config{}, packets*4096)
	losses := map[uint32]*loss{}
	n := 0
	r.Link.AtoB.Filter = func(f *fabric.Frame) fabric.Verdict {
		request, ok := r.open(f).PDS.(*wire.Request)
		switch {
		case !ok:
		case request.Retx && (losses[request.PSN] == nil || losses[request.PSN].resent != 0):
			t.Errorf("PSN %#x was resent without need", request.PSN)
		case request.Retx:
			losses[request.PSN].resent = f.At.Duration()
		default:
			if n++; n%13 == 0 && n > 30 && n < packets-30 {
				losses[request.PSN] = &loss{sent: f.At.Duration()}
				return verdict
			}
		}
		return fabric.Verdict{}
	}
	r.Link.BtoA.Filter = func(f *fabric.Frame) fabric.Verdict {
		if nack, ok := r.open(f).PDS.(*wire.Nack); ok && nack.NackCode == wire.NackTrimmed && losses[nack.NackPSN] != nil {
			losses[nack.NackPSN].nacked = f.At.Duration()
		}
		return fabric.Verdict{}
	}
	r.post(random(packets*4096), 0)
	must(t, r.await())
	r.checkMemory()
	if len(losses) != 26 {
		t.Fatalf("harmed %d packets, want 26", len(losses))
	}
	return losses, r
}

func TestTrimmedPacketLeavesAgainWithinTwoMicroseconds(t *testing.T) {
	t.Parallel()
	losses, _ := harm(t, fabric.Verdict{Trim: true})
	var worst time.Duration
	for psn, l := range losses {
		if l.nacked == 0 || l.resent < l.nacked {
			t.Fatalf("PSN %#x: %+v", psn, l)
		}
		worst = max(worst, l.resent-l.nacked)
	}
	t.Logf("simulated: at most %v from the NACK leaving the target to the resend leaving the sender", worst)
	// Two frames may be ahead of a resend, and on a slower link they take longer.
	if slower := fabric.Serialize(2*4246, linkGbps()) - fabric.Serialize(2*4246, 100); worst > 2*us+slower.Duration() {
		t.Errorf("a resend took %v", worst)
	}
}

func TestSilentLossLeavesAgainWithinThreeRoundTrips(t *testing.T) {
	t.Parallel()
	losses, r := harm(t, fabric.Verdict{Drop: true})
	var worst time.Duration
	for _, l := range losses {
		worst = max(worst, l.resent-l.sent)
	}
	base := r.A.Timing().BaseRoundTrip()
	t.Logf("simulated: at most %v from the first copy to the second; the base round trip is %v", worst, base)
	if worst > 3*base || r.count(r.A, "timeouts") != 0 {
		t.Errorf("a resend took %v, with %d timeouts", worst, r.count(r.A, "timeouts"))
	}
}

func TestLostTailAndLostAckNeedNoTimeout(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.Config{}, 8*kib)
	for i, channel := range []*fabric.Channel{r.Link.AtoB, r.Link.BtoA} {
		channel.Filter = func(*fabric.Frame) fabric.Verdict {
			channel.Filter = nil
			return fabric.Verdict{Drop: true}
		}
		r.post(random(100+i), 4096*i)
		must(t, r.await())
		r.checkMemory()
	}
	if probes, resends := r.count(r.A, "probes_sent"), r.count(r.A, "resends_loss"); probes != 2 || resends != 1 || r.count(r.A, "timeouts") != 0 {
		t.Errorf("%d probes and %d resends; want 2 and 1, and no timeout", probes, resends)
	}
}

func TestDeadLinkFailsEveryWriteInTheStatedTime(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.Config{Congestion: uet.Congestion{Algorithm: uet.Fixed}}, mib) // NSCC would cut the window for each timeout
	must(t, r.Link.AtoB.SetFaults(fabric.Faults{Loss: 1}))
	start := r.A.Now()
	for range 3 {
		r.postTo(random(mib), r.region.Key(), 0)
	}
	for range 3 {
		if err := r.await(); !errors.Is(err, uet.ErrUnreachable) {
			t.Fatalf("got %v, want ErrUnreachable", err)
		}
	}
	if took, stated := r.A.Now()-start, r.A.Timing().GiveUpTime(); took < stated*95/100 || took > stated*105/100 {
		t.Errorf("gave up after %v; the stated time is %v", took, stated)
	}
	if got := r.count(r.A, "resends_timeout"); got != 12 {
		t.Errorf("%d retries, want 12", got)
	}

	// The failed PDC has given back its share of the window, so the peer's next one has all of it.
	must(t, r.Link.AtoB.SetFaults(fabric.Faults{}))
	start = r.A.Now()
	r.post(random(mib), 0)
	must(t, r.await())
	r.checkMemory()
	if took := r.A.Now() - start; took > time.Duration(100/linkGbps())*100*us {
		t.Errorf("1 MiB then took %v", took)
	}
}
