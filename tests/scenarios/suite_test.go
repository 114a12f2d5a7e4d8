package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/sim"
)

const (
	folder = "../../scenarios"
	us     = 1000 // in a time.Duration
)

func commandLine(t *testing.T, line string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = command(t.Context(), strings.Fields("-dir "+folder+" "+line), &out, &errs)
	return code, out.String(), errs.String()
}

func TestEveryScenarioFitsTheDefaultCore(t *testing.T) {
	list, err := loadScenarios(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range list {
		s, err := c.load()
		if err == nil {
			_, err = sim.Config{}.ValidateScenario(s)
		}
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
	// Ten scenarios in four variants; single paths; the dead link; one packet.
	if runs, err := selectRuns(list, "", "", ""); len(runs) != 4*30+3+6+2 {
		t.Errorf("there are %d runs, %v", len(runs), err)
	}
	for _, flags := range []string{"-scenarios perm64", "-variants tcp", "-seeds 4", "-model 10001", "-scenarios one -variants single", "one"} {
		if code, _, stderr := commandLine(t, flags); code != 2 {
			t.Errorf("%s: exit %d, %s", flags, code, stderr)
		}
	}
}

// ending is a made-up outcome, in microseconds.
func ending(ideal, first, mean, last time.Duration) result {
	return result{Outcome: sim.Outcome{
		Verified: true, PacketBytes: 4246, RoundTrip: 10 * us, Ideal: ideal * us, MinFCT: first * us, MeanFCT: mean * us, MaxFCT: last * us, LastFinish: last * us,
	}}
}

func bystander(fct time.Duration) result {
	r := ending(660, 0, 0, 660)
	r.Flows = []sim.FlowOutcome{4: {Ideal: 160 * us, Finish: fct * us}} // 210 us on three quarters of its link
	return r
}

// stalled has a flow each way across leaf 0 at 300 Gb/s, but one stands still for some microseconds from the link's death.
func stalled(pause time.Duration) result {
	r := ending(400, 0, 0, 500)
	r.Flows = []sim.FlowOutcome{{From: 0, To: 4, Finish: 500 * us}, {From: 4, To: 0, Finish: 500 * us}}
	for at := time.Duration(0); at <= 500; at++ {
		for i, moving := range []time.Duration{at, at - min(max(at-50, 0), pause)} {
			r.Flows[i].Delivered = append(r.Flows[i].Delivered, sim.Point{At: at * us, Bytes: int64(moving) * 37500 * 4096 / 4246})
		}
	}
	return r
}

func TestRecoveryEndsWithTheFirstSpanThatStaysGood(t *testing.T) {
	for pause, want := range map[time.Duration]float64{0: 50, 100: 145, 450: math.Inf(1)} {
		if got := recovery(stalled(pause).Outcome); got != want {
			t.Errorf("after a pause of %d us got %v, want %v", pause, got, want)
		}
	}
}

func TestEachLimitDecidesTheExitCode(t *testing.T) {
	// With H = 3.648 us, htsim's 171.5 us for one scale to 178.7, and its 444.9 for ring8 to 505.2.
	for _, c := range []struct {
		run       run
		good, bad result
		want      string
	}{
		{run{"one", "nscc", 1}, ending(175, 0, 0, 187), ending(175, 0, 0, 188), "one under nscc takes 1.052 of htsim's"},
		{run{"ring8", "nscc", 1}, ending(420, 0, 0, 530), ending(420, 0, 0, 531), "ring8 under nscc takes 1.051"},
		{run{"incast8", "nscc", 1}, ending(1300, 900, 0, 1364), ending(1300, 900, 0, 1366), "1.051 of ideal"},
		{run{"incast8", "rccc", 1}, ending(1300, 1236, 0, 1300), ending(1300, 1234, 0, 1300), "ends at 0.949"},
		{run{"perm16_slow", "rccc", 1}, ending(200, 0, 235, 240), ending(200, 0, 236, 240), "capacity left is 0.847"},
		{run{"outcast_incast", "nscc", 1}, bystander(247), bystander(248), "free to it is 0.847"},
		{run{deadLink, "nscc", 1}, stalled(155), stalled(160), "back after 205 us"},
		{run{"perm32", "nscc_drop", 1}, ending(100, 0, 0, 129), ending(100, 0, 0, 131), "1.310 of its time with trimming"},
		{run{"perm16_slow", "nscc_drop", 1}, ending(100, 0, 0, 199), ending(100, 0, 0, 201), "2.010 of its time with trimming"},
		{run{"perm32", "rccc_drop", 1}, ending(100, 0, 0, 900), result{Error: "a flow failed"}, "perm32.rccc_drop.1 failed: a flow failed"},
	} {
		dir := t.TempDir()
		keep := func(r run, made result) {
			text, _ := json.Marshal(made) // it holds only numbers and strings
			if err := os.WriteFile(filepath.Join(dir, r.String()+".json"), text, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		keep(latencyRun(c.run.variant), ending(10, 0, 0, 13))
		keep(run{c.run.scenario, "nscc", 1}, ending(100, 0, 0, 100))
		for wantCode, made := range []result{c.good, c.bad} {
			keep(c.run, made)
			code, stdout, stderr := commandLine(t, "-model 0 -seeds 1 -keep "+dir+" -scenarios "+c.run.scenario+" -variants "+c.run.variant)
			if code != wantCode || code == 1 && !strings.Contains(stderr, c.want) || code == 0 && !strings.Contains(stdout, "`"+c.run.scenario+"`") {
				t.Errorf("%v: exit %d, want %d and then %q\n%s%s", c.run, code, wantCode, c.want, stdout, stderr)
			}
			for row := range strings.Lines(stdout) {
				if strings.HasPrefix(row, "| `"+c.run.scenario+"`") && strings.Split(row, "|")[3] != " 1 " {
					t.Errorf("%v: a row does not say that it has one seed: %s", c.run, row)
				}
			}
		}
	}
}

func TestAResultIsKeptAndReused(t *testing.T) {
	line := "-scenarios one_packet -variants nscc -keep " + t.TempDir()
	code, first, log := commandLine(t, line)
	if code != 0 || strings.Contains(log, "(kept)") || !strings.Contains(first, "| nscc | 4246 |") {
		t.Fatalf("exit %d\n%s%s", code, first, log)
	}
	if code, second, log := commandLine(t, line); code != 0 || second != first || !strings.Contains(log, "(kept)") {
		t.Errorf("the second time: exit %d\n%s%s", code, second, log)
	}
}

func TestTheModelIsHeldToEachWholeSample(t *testing.T) {
	// A flow of 2 MB takes 179 us, give or take the hosts' time.
	for _, c := range []struct {
		slowest, mean time.Duration
		seeds, want   string
		code          int
	}{{174, 184, "1,2,3", "| 5% | met |", 0}, {167, 179, "1,2,3", "**missed**", 1}, {179, 191, "1,2,3", "**missed**", 1}, {167, 191, "1", "too few seeds", 0}} {
		dir := t.TempDir()
		text := must(json.Marshal(ending(175, 0, c.mean, c.slowest)))(t)
		for seed := range strings.SplitSeq(c.seeds, ",") {
			if err := os.WriteFile(filepath.Join(dir, "one.nscc."+seed+".json"), text, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if code, stdout, stderr := commandLine(t, "-tables -model 1 -scenarios one -variants nscc -keep "+dir); code != c.code || !strings.Contains(stdout, c.want) {
			t.Errorf("%+v: exit %d\n%s%s", c, code, stdout, stderr)
		}
	}
}

func TestOnSinglePathsTheModelMeetsTheCollisionsOfTheRTL(t *testing.T) {
	const bytes, alone = 1 << 20, 256 * 4246 * 8 / 100_000.0 // us on a link
	s := smallScenario(bytes, across[:2])                    // two flows, which share an uplink with one seed in two
	for flows := uint64(1); flows <= 2; flows++ {
		rtl := sim.Outcome{PacketBytes: 4246, Ports: []fabric.PortTrace{{}, {PortCounts: fabric.PortCounts{Bytes: flows*256*4246 + 100_000}}}}
		got := must(runModel(t.Context(), s, variants["single"], 4, sample{rtl, rtl}))(t)
		if least := float64(flows) * alone; len(got.slowest) != 8 || slices.Min(got.slowest) < least || slices.Max(got.slowest) > least+alone/2 {
			t.Errorf("beside two runs with %d flows on a link, the slowest flows take %.0f us; want eight of a little over %.0f", flows, got.slowest, least)
		}
	}
	if _, err := runModel(t.Context(), smallScenario(4096, across), variants["single"], 1, sample{{PacketBytes: 4246}}); err == nil {
		t.Error("the model matched a run in which no link had a flow")
	}
}
