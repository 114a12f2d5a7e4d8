package main

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/internal/collbench"
)

func TestCollRefusesMisuseBeforeAnyBuild(t *testing.T) {
	list := inFolderOf(t, nil)
	t.Setenv("PATH", "") // a build would fail, with another code
	for flags, want := range map[string]string{
		"":                                         "coll needs a command",
		"all_reduce":                               "no launcher started this process",
		"all_reduce --loss 0.1":                    "--loss is for simulated cards",
		"all_reduce --planes 2":                    "--planes is for simulated cards",
		"all_reduce -e 9G":                         "the limit is 8 GiB",
		"reduce --ranks 2":                         `unknown command "reduce"`,
		"all_reduce --ranks 0":                     "not 0",
		"all_reduce --ranks 255":                   "1 to 254 ranks",
		"all_reduce --ranks 2 --planes 9":          "1 to 8 planes",
		"all_reduce --ranks 2 --master node1":      "choose one",
		"all_reduce --ranks 8 -e 129M --pcap p":    "the limit is 1 GiB for all together",
		"all_reduce --ranks 2 -b 2M -e 1M":         "more than -e",
		"all_reduce --ranks 2 -i 1":                "over 10000 sizes",
		"all_reduce --ranks 2 -i 0":                "never reach",
		"all_reduce --ranks 2 -i 1K -f 2":          "choose one",
		"all_reduce --ranks 2 -f 1":                "at least 2",
		"all_reduce --ranks 2 -n 0":                "-n is 0",
		"all_reduce --ranks 2 -w -1":               "-w is -1",
		"all_reduce --ranks 2 -g 8":                "a process is one rank",
		"all_reduce --ranks 2 -t 2":                "a process is one rank",
		"all_reduce --ranks 2 -d double":           "float or half",
		"all_reduce --ranks 2 --channels 17":       "1 to 16",
		"all_reduce --ranks 2 --channels 0":        "at least 1",
		"all_reduce --ranks 2 --ranks-per-host 0":  "at least 1",
		"all_reduce --ranks 2 --timeout 0":         "--timeout is 0",
		"all_reduce --ranks 2 --loss 2":            "loss is 2",
		"all_reduce --ranks 2 --rate 1":            "no --rate",
		"all_reduce --ranks 2 --wave w --pcap w.1": "both name w.1",
		"all_reduce --ranks 2 --pcap no/p":         "no/p",
		"broadcast --ranks 2 -r 2":                 "the ranks are 0 to 1",
		"alltoall --ranks 2 --algo ring":           "all_to_all has no ring",
		"barrier --ranks 2 --proto bulk":           "no data",
	} {
		if code, stdout, stderr := commandLine(t, "coll "+flags); code != exitMisused || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %q, %q; want %q", flags, code, stdout, stderr, want)
		}
	}
	if files := list(); len(files) != 0 {
		t.Errorf("the folder now holds %v", files)
	}
}

func TestCollDefaultsAndSizes(t *testing.T) {
	for line, want := range map[string][]int{ // iterations, warm-up, and the sizes
		"":                             {20, 1, 32 << 20},
		"-b 30M":                       {20, 1, 30 << 20, 31 << 20, 32 << 20},
		"-e 1K -c 0":                   {20, 1, 1024},
		"--ranks 2":                    {1, 0, 8, 32, 128, 512, 2048, 8192, 32768, 131072, 524288},
		"--ranks 2 -b 16M -n 3 -w 2":   {3, 2, 16 << 20},
		"--ranks 2 -i 400K":            {1, 0, 8, 409608, 819208},
		"--ranks 2 -b 0 -e 4 -f 2":     {1, 0, 0, 1, 2, 4},
		"-b 8 -f 9223372036854775807":  {20, 1, 8},
		"-b 8 -i 9223372036854775807B": {20, 1, 8},
	} {
		var flags collFlags
		cmd := new(cobra.Command)
		flags.register(cmd)
		if err := cmd.ParseFlags(strings.Fields(line)); err != nil {
			t.Fatal(err)
		}
		run, err := flags.run(cmd.Flags().Changed)
		if got := append([]int{run.sweep.Iters, run.sweep.Warmup}, run.sweep.Sizes...); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v; want %v", line, got, err, want)
		}
	}
}

type collOutput struct {
	Verified bool
	Ceiling  float64 `json:"ceiling_gbps"`
	Rows     []struct {
		Bytes       int
		Time        float64 `json:"time_ns"`
		Algbw       float64 `json:"algbw_gbps"`
		Busbw       float64 `json:"busbw_gbps"`
		Algo, Proto string
		Channels    int
		InPlace     map[string]float64 `json:"in_place"`
	}
}

func collJSON(t *testing.T, flags string) (out collOutput) {
	t.Helper()
	code, stdout, stderr := commandLine(t, "coll "+flags+" --seed 1 --json")
	if code != 0 || json.Unmarshal([]byte(stdout), &out) != nil || !out.Verified || len(out.Rows) == 0 {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	return out
}

func TestCollPrintsItsJSONAndWritesItsFiles(t *testing.T) {
	list := inFolderOf(t, nil)
	out := collJSON(t, "all_reduce --ranks 3 -b 12000 -e 12000 --algo tree --proto ll --channels 2 --ranks-per-host 2 --loss 0.01 --pcap r.pcap --keylog r.keys")
	row := out.Rows[0]
	if row.Bytes != 12000 || row.Algo != "tree" || row.Proto != "ll" || row.Channels != 2 || row.InPlace["time_ns"] <= 0 ||
		math.Abs(row.Algbw-96000/row.Time) > 1e-9 || math.Abs(row.Busbw/row.Algbw-4.0/3) > 1e-9 || math.Abs(out.Ceiling-96.47) > 0.005 {
		t.Errorf("got %+v", out)
	}
	if code, _, stderr := commandLine(t, "decode r.pcap --keylog r.keys"); code != 0 || len(list()) != 2 {
		t.Errorf("the folder has %v, and decoding ends with %d: %s", list(), code, stderr)
	}
	if out := collJSON(t, "barrier --ranks 1 -d all"); len(out.Rows) != 1 {
		t.Errorf("a lone rank's barrier gives %+v", out)
	}
}

func TestCollPrintsTheColumnsOfNcclTests(t *testing.T) {
	code, stdout, stderr := commandLine(t, "coll alltoall --ranks 2 -b 4100 -e 4100 -d half")
	var rows [][]string
	for line := range strings.Lines(stdout) {
		if !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Fields(line))
		}
	}
	if code != 0 || len(rows) != 1 || len(rows[0]) != 16 || !strings.Contains(stdout, "# Out of bounds values : 0 OK\n# Avg bus bandwidth") {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	var us, algbw, busbw float64
	row := rows[0]
	if json.Unmarshal([]byte("["+strings.Join(row[5:8], ",")+"]"), &[]*float64{&us, &algbw, &busbw}) != nil || strings.Join(row[:5], " ") != "4096 1024 half none -1" ||
		math.Abs(algbw-4.096/us) > 0.01 || math.Abs(busbw-algbw/2) > 0.01 || row[8] != "0" || row[12] != "0" {
		t.Errorf("the row is %q", row)
	}
}

func TestCollFailsOnAWrongElementOrADeadLink(t *testing.T) {
	var stdout strings.Builder
	cmd := newCollectiveCommand(coll.AllReduce, "")
	cmd.SetOut(&stdout)
	cmd.SetContext(t.Context())
	table := collTable{collReport: &collReport{Ranks: 2}, cmd: cmd, prints: true, progress: newProgress(&stdout)}
	table.add(collbench.Row{Runs: []collbench.Run{{Time: time.Microsecond}, {InPlace: true, Time: time.Microsecond, Wrong: 3}}})
	if err := table.finish(nil); err == nil || table.Verified || !strings.Contains(stdout.String(), "values : 3 FAILED") {
		t.Errorf("got %v and %q", err, &stdout)
	}
	code, text, stderr := commandLine(t, "coll all_reduce --ranks 2 --loss 1 --seed 5 --json")
	if code != exitFailed || !strings.Contains(text, `"verified": false`) || !strings.Contains(stderr, "seed 5") {
		t.Errorf("exit %d\n%s%s", code, text, stderr)
	}
}
