package roce

import (
	"math"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func readLaw(t *testing.T, gbps int, given map[string]string) (*dcqcn, error) {
	n, err := engine.New(engine.Setup{Topology: rig.LeafSpine(2, 1, 1, gbps)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return readDCQCN(n, param.New(given).Scope("roce"))
}

func law(t *testing.T, name string, gbps int) *dcqcn {
	d, err := readLaw(t, gbps, map[string]string{"roce.dcqcn": name})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantRate(t *testing.T, r *rate, at engine.Time, bytes int, want float64) {
	t.Helper()
	if got := r.sent(at, bytes); math.Abs(got-want) > 1e-9 {
		t.Errorf("at %v the rate is %v, want %v", at.Duration(), got, want)
	}
}

func TestTheOriginalLaw(t *testing.T) {
	r := law(t, "original", 100).newRate(0)
	r.notified(0)
	r.notified(50 * us)
	wantRate(t, r, 104*us, 0, 25)
	want := 25.0
	for tick := range engine.Time(5) { // fast recovery
		want = (want + 50) / 2
		wantRate(t, r, (105+55*tick)*us, 0, want)
	}
	want = (want + 50.04) / 2
	wantRate(t, r, 380*us, 0, want)
	for run := range 5 { // the timer's count alone is over F
		want = (want + 50.08 + 0.04*float64(run)) / 2
		wantRate(t, r, 380*us, 10e6, want)
	}
	want = (want + 50.64) / 2
	wantRate(t, r, 380*us, 10e6, want)

	r.notified(381 * us) // after six periods without a CNP
	wantRate(t, r, 381*us, 0, want*(1-math.Pow(255.0/256, 6)/2))
	wantRate(t, r, 1e6*us, 0, 100)
}

func TestTheNICsLaw(t *testing.T) {
	const keep = 255.0 / 256
	r := law(t, "hpcc", 100).newRate(0)
	r.notified(0)
	r.notified(us / 2)
	wantRate(t, r, 3*us, 100e6, 50) // the second cut waits, and bytes count for nothing
	want := 50 * (1 - keep*keep*keep/2)
	wantRate(t, r, 303*us, 0, want)
	want = (want + 100) / 2 // the target is still that of before the first cut
	wantRate(t, r, 304*us, 0, want)

	r.notified(305 * us)
	target := want
	want *= 1 - math.Pow(keep, 304)/2
	for tick, step := range []float64{0, 0.02, 0.2, 0.2} {
		target += step
		want = (want + target) / 2
		wantRate(t, r, engine.Time(605+300*tick)*us, 0, want)
	}
	for at := 1600 * us; at < 2600*us; at += 4 * us {
		r.notified(at)
	}
	wantRate(t, r, 2600*us, 0, 1)
}

func TestOnlyHPCCsSetFollowsTheRate(t *testing.T) {
	for name, want := range map[string][5]float64{
		"hpcc": {1600e3, 6400e3, 0.08, 0.8, 1}, "conweave": {100e3, 400e3, 0.04, 0.1, 0.1}, "original": {5e3, 200e3, 0.04, 0.4, 0.1},
	} {
		d := law(t, name, 400)
		if got := [5]float64{float64(d.marking.From), float64(d.marking.To), d.rai, d.rhai, d.floor}; got != want {
			t.Errorf("%s at 400G has %v, want %v", name, got, want)
		}
	}
	if _, err := readLaw(t, 100, map[string]string{"roce.kmin": "2M"}); err == nil || !strings.Contains(err.Error(), "above roce.kmax") {
		t.Errorf("kmin above kmax: %v", err)
	}
}

func TestAReceiverSendsOneCNPInEachPeriod(t *testing.T) {
	r := rig.New(t, Spec, engine.Setup{Topology: rig.LeafSpine(1, 2, 2, 100), Changes: rig.Changes(t, "host1=0.5")},
		map[string]string{"roce.dcqcn": "original", "roce.kmin": "1", "roce.kmax": "1", "roce.floor": "100000"})
	r.Flows(traffic.Flow{From: 0, To: 1, Bytes: 3e6}) // which arrive, all marked, for 490 us
	if cnps := r.Counters()["cnps"]; cnps != 10 {
		t.Errorf("%d CNPs, want 10", cnps)
	}
}
