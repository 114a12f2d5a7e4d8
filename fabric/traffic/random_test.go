package traffic_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/traffic"
)

func TestRandomFlowsArriveAsAPoissonProcess(t *testing.T) {
	// 8 hosts that each offer 50 Gb/s in flows of 50,000 bytes start one every microsecond.
	arrivals := traffic.Arrivals{Nodes: 8, Flows: 2000, Bytes: 50_000, Gbps: 50}
	m, err := traffic.Random(arrivals, 1)
	if err != nil || m.Validate() != nil || len(m.Flows) != 16_000 {
		t.Fatalf("got %d flows, %v, %v", len(m.Flows), err, m.Validate())
	}
	arrivals.Gbps = 25
	slower, _ := traffic.Random(arrivals, 1)
	pairs, long := map[[2]int]int{}, 0.0
	for i, f := range m.Flows {
		if pairs[[2]int{f.From, f.To}]++; i > 0 && f.Start-m.Flows[i-1].Start > time.Microsecond {
			long++
		}
		if s := slower.Flows[i]; s.From != f.From || s.To != f.To || (s.Start-2*f.Start).Abs() > 2 {
			t.Fatalf("flow %d is %+v, but at half the rate %+v", i, f, s)
		}
	}
	if last := m.Flows[15_999].Start; (last - 16*time.Millisecond).Abs() > 400*time.Microsecond {
		t.Errorf("the last starts at %v; want 16 ms", last)
	}
	if share := long / 16_000; math.Abs(share-1/math.E) > 0.012 {
		t.Errorf("%.3f of the gaps are above their mean; want 1/e", share)
	}
	for pair, n := range pairs {
		if len(pairs) != 56 || n < 220 || n > 350 {
			t.Errorf("%v, one of %d pairs, has %d flows; want about 286", pair, len(pairs), n)
		}
	}
}

func TestRandomRefusesWhatCouldNotRun(t *testing.T) {
	for want, a := range map[string]traffic.Arrivals{
		"flows for each host, not 0": {Nodes: 2, Bytes: 1, Gbps: 1},
		"cannot arrive at NaN":       {Nodes: 2, Flows: 1, Bytes: 1, Gbps: math.NaN()},
		"nodes, not 1":               {Nodes: 1, Flows: 1, Bytes: 1, Gbps: 1},
		"the limit is 1048576":       {Nodes: 1 << 20, Flows: 1 << 20, Bytes: 1, Gbps: 1},
		"within the limit of 1s":     {Nodes: 2, Flows: 9, Bytes: 1 << 30, Gbps: 1e-300},
	} {
		if _, err := traffic.Random(a, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v; want %q", a, err, want)
		}
	}
}
