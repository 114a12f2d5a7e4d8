package compare

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/internal/scenario"
)

const us = time.Microsecond

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// small is a sweep of all three studies, on 4 leaves of 2 hosts.
func small(fabrics ...string) Spec {
	return Spec{
		Setup: scenario.Setup{
			Topology: sure(scenario.Shape{Hosts: 8, Tiers: 2, Gbps: 100, Oversubscription: 1}.Topology()), Reroute: time.Millisecond,
			Workload: scenario.Workload{Nodes: 8, Pattern: scenario.Permutation, Bytes: 40_000},
		},
		Fabrics: fabrics, FirstSeed: 1, Seeds: 2, Loads: []float64{0.5}, LoadBytes: 5000, LoadFlows: 2, Failures: []int{0, 2},
	}
}

// finish does a process's part in a sweep, and returns how many runs it made.
func finish(t *testing.T, spec Spec, w *Work) (*Comparison, int) {
	t.Helper()
	_, _, err := w.Begin(sure(New(t.Context(), spec)))
	if err != nil {
		t.Fatal(err)
	}
	c, made, err := w.Finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c, made
}

// everything returns all the outputs of a comparison.
func everything(t *testing.T, c *Comparison) string {
	t.Helper()
	var b bytes.Buffer
	if err := errors.Join(c.WriteTable(&b), c.WriteCSV(&b), c.WriteReport(&b), c.WriteChart(&b, "completion"), json.NewEncoder(&b).Encode(c)); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTheMeasuresOfARun(t *testing.T) {
	r := model.Result{LastFinish: 400 * us}
	for i := range 200 { // two senders, and times of 200 us down to 1
		r.Flows = append(r.Flows, model.Flow{From: i % 2, To: 2, Bytes: 25_000, Start: 7 * us, Finish: time.Duration(207-i) * us})
	}
	// Each sender's 20 Mb take 400 us.
	if o := measure(r, nil); o.GoodputGbps != 50 || o.Percentiles[0] != us || o.Percentiles[50] != 100*us || o.Percentiles[99] != 198*us || o.Percentiles[100] != 200*us {
		t.Errorf("got %+v", o)
	}
	for i := 150; i < 200; i++ { // the quickest quarter never ends
		r.Flows[i].Finish = 0
	}
	if o := measure(r, model.ErrDeadline); !o.failed() || o.Finished != 150 || len(o.Percentiles) != 76 || o.Percentiles[50] != 150*us || o.GoodputGbps != 0 {
		t.Errorf("got %+v", o)
	}
}

// invent sums up a sweep of uet whose runs take the microseconds that took gives, or fail for 0.
func invent(t *testing.T, spec Spec, took func(r run) int) *Comparison {
	s := sure(New(t.Context(), spec))
	var outcomes []*outcome
	for _, r := range s.runs {
		d := time.Duration(took(r)) * us
		o := &outcome{Flows: 1, Finished: 1, LastFinish: d, Percentiles: slices.Repeat([]time.Duration{d}, 101), GoodputGbps: 6e5 / float64(d)}
		if d == 0 {
			o = &outcome{Flows: 1, Error: "it stalled"}
		}
		outcomes = append(outcomes, o)
	}
	return s.summarize(outcomes)
}

func TestTheBestVariantHasTheFewestFailuresAndThenTheBestGeometricMean(t *testing.T) {
	c := invent(t, small("uet"), func(r run) int {
		times := map[point]map[string][2]int{
			{}:          {"nscc": {10, 10}, "rccc": {2, 30}}, // the geometric mean is less, and the arithmetic more
			{load: 0.5}: {"nscc": {50, 70}, "rccc": {1, 0}},
			{dead: 2}:   {"nscc": {20, 20}, "rccc": {60, 60}},
		}[r.point][r.name] // the other variants fail
		return times[r.seed-1]
	})
	f := c.Fabrics[0]
	if f.Workload.Variant != "rccc" || f.Load.Variant != "nscc" || f.Failures.Variant != "nscc" || *f.Workload.Points[0].LastFinish != (Spread{16_000, 2000, 30_000}) {
		t.Errorf("got %s", sure(json.Marshal(f)))
	}
	if got, want := strings.Join(c.table("us")[2], "|"), "uet|rccc|16.00|2.000 to 30.00|16.00|16.00|160.0|0.00|60.00 (nscc)|30.00 (nscc)"; got != want {
		t.Errorf("the row is %s; want %s", got, want)
	}
}

func TestAFailedRunIsShownAndNeverAveragedAway(t *testing.T) {
	c := invent(t, small("uet:nscc"), func(r run) int {
		if r.dead == 2 && r.seed == 2 {
			return 0
		}
		return 10
	})
	if p := c.Fabrics[0].Failures.Points[1]; c.FailedRuns != 1 || p.FailedRuns != 1 || p.Goodput != nil || p.LastFinish != nil || p.TailFCT != nil {
		t.Errorf("got %+v", p)
	}
	all := everything(t, c)
	for want, times := range map[string]int{
		"1 of 2 failed (nscc) with 2 links dead; seed 2: it stalled": 2, "uet at 2: a run failed": 1,
		"failures,uet,nscc,true,,2,2,false,1,0,,,,,,,0,0,0,0,0,0,0,,it stalled,true,1": 1,
	} {
		if n := strings.Count(all, want); n != times {
			t.Errorf("the outputs have %q %d times; want %d", want, n, times)
		}
	}
}

func TestAMissedDeadlineIsAResult(t *testing.T) {
	spec := small("uet:nscc")
	spec.Deadline = 2 * us
	c, _ := finish(t, spec, &Work{})
	if all := everything(t, c); c.FailedRuns != 6 || c.Runs != 6 || !strings.Contains(all, "deadline of 2µs") || strings.Contains(all, "NaN") || strings.Contains(all, "Inf") {
		t.Errorf("%d of %d failed:\n%.3000s", c.FailedRuns, c.Runs, all)
	}
}

func TestARowIsTheModelsOwnRun(t *testing.T) {
	spec := small("roce:pfc")
	c, _ := finish(t, spec, &Work{})
	var text bytes.Buffer
	err := c.WriteCSV(&text)
	rows := sure(csv.NewReader(&text).ReadAll())
	want := sure(model.Run(t.Context(), sure(spec.Config("roce", map[string]string{"roce.dcqcn": "off"}, 2)))).LastFinish
	if got := rows[2][slices.Index(rows[0], "last_finish_ns")]; err != nil || len(rows) != 9 || sure(time.ParseDuration(got+"ns")) != want {
		t.Errorf("want a last finish of %v at seed 2, in %v, %v", want, rows, err)
	}
}

func TestAValueGoesToTheRunsThatHaveItsParameter(t *testing.T) {
	spec := small("uet", "roce", "ib:adaptive")
	spec.Workload = scenario.Workload{Nodes: 8, Job: &model.Job{Collective: "ring", Bytes: 8192, Servers: 4, GPUs: 2}}
	spec.Set = map[string]string{"uet.cc": "rccc", "roce.qps": "4", "job.channels": "1", "host.fetch": "1us"}
	spec.Seeds, spec.Failures = 1, nil
	c, _ := finish(t, spec, &Work{})
	for _, f := range c.Fabrics {
		for variant, parameters := range f.Parameters {
			set := 0
			for _, p := range parameters {
				if p.Value == spec.Set[p.Name] {
					set++
				}
			}
			if want := map[string]int{"uet": 3, "roce": 3, "ib": 2}[f.Transport]; set != want {
				t.Errorf("%s runs as %s, with %d of the values; want %d", f.Transport, variant, set, want)
			}
		}
	}
	all := strings.Join(strings.Fields(everything(t, c)), " ")
	if c.FailedRuns != 0 || !strings.Contains(all, "roce set host.fetch=1us, roce.qps=4, job.channels=1 roce assumed roce.timeout=") {
		t.Errorf("got:\n%.3000s", all)
	}
}

func TestTheUsersValuesHoldOverEveryVariant(t *testing.T) {
	for setting, want := range map[string][2]string{ // some that run, and some that do not
		"uet.cc=rccc":        {"rccc", "nscc"},
		"uet.cc=nscc":        {"nscc", "rccc"},
		"roce.timeout=2ms":   {"hpcc pfc pfc-16qp", ""},
		"roce.qps=16":        {"hpcc-16qp pfc-16qp", "hpcc pfc"},
		"ib.routing=up-down": {"adaptive", "adaptive-coarse fat-tree"},
	} {
		name, value, _ := strings.Cut(setting, "=")
		spec := small(strings.Split(name, ".")[0])
		spec.Set = map[string]string{name: value}
		runs := map[string]bool{}
		for _, v := range sure(New(t.Context(), spec)).fabrics[0].variants {
			runs[v.name] = v.set[name] == value
		}
		for i, names := range want {
			for variant := range strings.FieldsSeq(names) {
				if runs[variant] != (i == 0) {
					t.Errorf("with %s, %s is wrong in %v", setting, variant, runs)
				}
			}
		}
	}
}

func TestAChartAloneTellsItsConditionsAndATableItsAlgorithms(t *testing.T) {
	spec := small("ib:adaptive", "ib:adaptive-no-sharp")
	spec.Workload = scenario.Workload{Nodes: 8, Job: &model.Job{Collective: "allreduce", Bytes: 8192, Servers: 8, GPUs: 1}}
	spec.Seeds, spec.Loads, spec.Failures, spec.BitErrors, spec.Set = 1, nil, nil, 1e-12, map[string]string{"host.fetch": "1us"}
	c, _ := finish(t, spec, &Work{})
	var chart strings.Builder
	if err := c.WriteChart(&chart, "completion"); err != nil || !strings.Contains(chart.String(), "bit error rate: 1e-12; host.fetch=1us") {
		t.Errorf("%v: %.3000s", err, &chart)
	}
	if rows := c.table("us"); rows[0][8] != "algorithm" || rows[2][8] != "switch" || rows[3][8] != "tree" {
		t.Errorf("got %q", rows)
	}
}

func TestAFabricThatCannotRunTheWorkloadIsShownAsSuch(t *testing.T) {
	spec := small()
	spec.Workload = scenario.Workload{Nodes: 8, Job: &model.Job{Collective: "switch", Bytes: 8192, Servers: 8, GPUs: 1}}
	spec.Seeds, spec.Loads, spec.Failures = 1, nil, nil
	c, _ := finish(t, spec, &Work{})
	for _, f := range c.Fabrics {
		if reduces := f.Transport == "ib"; (f.Workload != nil) != reduces || strings.Contains(everything(t, c), f.Transport+" cannot run") == reduces {
			t.Errorf("%s has %+v, and the error %q", f.Transport, f.Workload, f.Error)
		}
	}
}

func TestDeadLinksAreNestedAndLeaveAPath(t *testing.T) {
	spec := small("roce:pfc")
	tier := fabric.Tier{Gbps: 100, Latency: us, RadixDown: 4, RadixUp: 4}
	spec.Topology = fabric.Topology{Nodes: 16, PodSize: 8, Tiers: []fabric.Tier{tier, tier, {Gbps: 100, Latency: us, RadixDown: 2}}}
	spec.Topology.Tiers[1].Bundle = 2
	spec.Nodes, spec.Pattern, spec.Bytes, spec.Loads, spec.Failures = 16, scenario.AllToAll, 4096, nil, []int{12}
	all, distinct := deadLinks(spec.Topology, 12, 0, 1), map[fabric.LinkChange]bool{}
	for _, change := range all {
		distinct[change] = true
	}
	if len(distinct) != 12 || !slices.Equal(all[:5], deadLinks(spec.Topology, 5, 0, 1)) || slices.Equal(all, deadLinks(spec.Topology, 12, 0, 2)) {
		t.Errorf("got %v", all)
	}
	// A leaf's 48 packets for other leaves then share one link, which takes 16 us for them. Routing knows, so none is lost.
	c, _ := finish(t, spec, &Work{})
	if p := c.Fabrics[0].Failures.Points[0]; p.FailedRuns > 0 || p.Resent.Max > 0 || p.LastFinish.Min < c.Fabrics[0].Workload.Points[0].LastFinish.Max+5000 {
		t.Errorf("got %s", sure(json.Marshal(p)))
	}
	spec.FailAt = 5 * us
	if c, _ = finish(t, spec, &Work{}); c.Fabrics[0].Failures.Points[0].LastFinish.Min < float64(spec.Reroute) {
		t.Errorf("a run ended before routing learnt: %s", sure(json.Marshal(c.Fabrics[0].Failures)))
	}
}

func TestLists(t *testing.T) {
	if got := sure(ParseLoads(" 0.25, 70 %")); !slices.Equal(got, []float64{0.25, 0.7}) {
		t.Errorf("got %v", got)
	}
	if got := sure(ParseFailures("1,50%", small().Topology)); !slices.Equal(got, []int{1, 4}) || sure(ParseLoads("None")) != nil {
		t.Errorf("got %v", got)
	}
}
