package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/compare"
	"github.com/uetnic/uetnic/internal/launch"
	"github.com/uetnic/uetnic/internal/scenario"
)

const (
	smallSweep = "sim compare --transport uet:nscc,roce:pfc --nodes 8 --size 40K --loads 0.5 --flows 2 --failures 2 --seeds 4 "
	allOutputs = " --json --csv c.csv --report c.html --plot c.svg"

	asProgram = "UETNIC_TEST_AS_PROGRAM"
)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

// process returns a command line as a process of its own, behind a line for the shell.
func process(t *testing.T, before, line string) (cmd *exec.Cmd, stdout, stderr *strings.Builder) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd = exec.CommandContext(t.Context(), "sh", append([]string{"-c", before + ` exec "$@"`, "sh", self}, strings.Fields(line)...)...)
	stdout, stderr = new(strings.Builder), new(strings.Builder)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asProgram+"=1"), stdout, stderr
	return cmd, stdout, stderr
}

// takeOutputs returns what a sweep has written, but for its real time, and removes the files.
func takeOutputs(t *testing.T, stdout string) string {
	t.Helper()
	all := regexp.MustCompile(`"wall_s": .*`).ReplaceAllString(stdout, "")
	for _, name := range []string{"c.csv", "c.html", "c.svg"} {
		text, err := os.ReadFile(name)
		if err = errors.Join(err, os.Remove(name)); err != nil {
			t.Fatal(err)
		}
		all += string(text)
	}
	return all
}

func sweepOutputs(t *testing.T, flags string) (outputs, stderr string) {
	t.Helper()
	code, stdout, stderr := commandLine(t, smallSweep+flags+allOutputs)
	if code != 0 {
		t.Fatalf("exit %d\n%s", code, stderr)
	}
	return takeOutputs(t, stdout), stderr
}

func keptRuns(store string) []string {
	names, _ := filepath.Glob(store + "/*/*.run") // the pattern is good
	return names
}

func TestSimCompareRefusesMisuseBeforeAnyRun(t *testing.T) {
	expectMisuse(t, "sim compare --store runs --transport ib:adaptive", map[string]string{"a.cm": smallTraffic}, map[string]string{
		"--transport tcp":                     `no transport "tcp"`,
		"--transport uet:best":                "it has nscc, rccc",
		"--transport uet,UET":                 "named twice",
		"--transport uet --collective switch": "uet: ",
		"--set uet.cc=rccc":                   `none of these fabrics has the parameter "uet.cc"`,
		"--set host.fetch=soon":               `host.fetch is "soon"`,
		"--seeds 0":                           "seeds, not 0",
		"--seed 18446744073709551614":         "pass the greatest",
		"--loss 2":                            "loss is 2",
		"--loads 0.5,,0.7":                    `--loads: "" is not a fraction`,
		"--loads 50":                          "a load of 50 is out of range",
		"--loads nan":                         "a load of NaN is out of range",
		"--flows 0":                           "flows for each host, not 0",
		"--loads none --load-size 1K":         "which is none",
		"--nodes 8 --failures 5":              "from 0 to 4 links can fail here, not 5",
		"--failures none --fail-at 1us":       "none fails",
		"--link spine99=down":                 "spine99",
		"--chart tail":                        "give that too",
		"--plot p.png":                        "should end in .svg",
		"--plot p.svg --loads none":           "its study is left out",
		"--csv r --report r":                  "--csv and --report both name r",
		"--traffic a.cm --csv a.cm":           "--traffic and --csv both name a.cm",
		"--report no/r":                       "cannot write no/r",
		"--jobs 0":                            "--jobs is 0",
		"--no-store":                          "cannot go with --no-store",
		"--store .":                           "it is no store",
		"--store a.cm":                        "not a directory",
	})
}

func TestSimCompareRunsEveryFabricAndKeepsItsRunsInTheCache(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("UETNIC_CACHE", cache)
	got := decoded[compare.Comparison](t, "sim compare --nodes 4 --size 9K --flows 1 --loads 0.5 --seeds 1 --memory 1")
	var names []string
	for _, f := range got.Fabrics {
		if f.Load != nil && f.Failures != nil && len(f.Parameters[f.Workload.Variant]) > 0 {
			names = append(names, f.Transport)
		}
	}
	if !slices.Equal(names, scenario.TransportNames()) || !got.Simulated || got.FailedRuns != 0 || len(keptRuns(cache+"/compare")) != got.Runs {
		t.Errorf("%v ran; %d of %d runs failed, and %d are kept", names, got.FailedRuns, got.Runs, len(keptRuns(cache+"/compare")))
	}
}

func TestSimCompareKeepsWithinMemory(t *testing.T) {
	for flags, want := range map[string][3]int{ // runs at once if 400, 100 and 99 bytes are free, and each takes 100; 0 for a refusal
		"--jobs=8": {3, 1, 0}, "--jobs=2": {2, 1, 0}, "--jobs=8 --memory=500": {5, 5, 5}, "--jobs=8 --memory=1": {1, 1, 1},
	} {
		cmd, f := new(cobra.Command), new(compareFlags)
		if f.register(cmd); cmd.ParseFlags(strings.Fields(flags)) != nil {
			t.Fatal(flags)
		}
		for i, free := range []int64{400, 100, 99} {
			if jobs, err := f.jobsFor(cmd, 100, free, launch.Place{}); jobs != want[i] || (err != nil) != (jobs == 0) {
				t.Errorf("%s with %d free: got %d, %v; want %d", flags, free, jobs, err, want[i])
			}
		}
	}
}

func TestSimCompareSurvivesAKillAndAFullDisk(t *testing.T) {
	list := inFolderOf(t, nil)
	want, _ := sweepOutputs(t, "--no-store --jobs 1")

	// With so many seeds it cannot end before the kill, and its first runs are among ours.
	killed, _, _ := process(t, "", smallSweep+"--store runs --seeds 1000 --jobs 1"+allOutputs)
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	for began := time.Now(); len(keptRuns("runs")) < 4 && time.Since(began) < time.Minute; {
		time.Sleep(time.Millisecond)
	}
	if err := errors.Join(killed.Process.Kill(), killed.Wait()); !strings.Contains(fmt.Sprint(err), "killed") || !slices.Equal(list(), []string{"runs"}) {
		t.Fatalf("it ended with %v, and left %v", err, list())
	}
	before := keptRuns("runs")
	full, stdout, stderr := process(t, "ulimit -f 1;", smallSweep+"--store runs"+allOutputs) // a record is cut off at 512 bytes
	if _ = full.Run(); full.ProcessState.ExitCode() != exitFailed || stdout.Len() > 0 || !strings.Contains(stderr.String(), "file too large") || !slices.Equal(before, keptRuns("runs")) {
		t.Fatalf("%v, with %d runs kept before and %d after\n%s", full.ProcessState, len(before), len(keptRuns("runs")), stderr)
	}
	if got, messages := sweepOutputs(t, "--store runs --jobs 3"); got != want || !strings.Contains(messages, "4 of the 24 runs are kept") {
		t.Errorf("the same output: %v\n%s", got == want, messages)
	}
}

func TestSimCompareAsRanksWritesWhatOneProcessDoes(t *testing.T) {
	inFolderOf(t, nil)
	want, _ := sweepOutputs(t, "--no-store")
	var ranks []*exec.Cmd
	var outs, errs []*strings.Builder
	for rank := range 3 {
		cmd, stdout, stderr := process(t, fmt.Sprintf("export SLURM_PROCID=%d SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=3;", rank), smallSweep+"--store runs"+allOutputs)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ranks, outs, errs = append(ranks, cmd), append(outs, stdout), append(errs, stderr)
	}
	for rank, cmd := range ranks {
		if err := cmd.Wait(); err != nil || rank > 0 && outs[rank].Len() > 0 {
			t.Errorf("rank %d: %v\n%.200s%s", rank, err, outs[rank], errs[rank])
		}
	}
	if takeOutputs(t, outs[0].String()) != want {
		t.Error("the outputs differ")
	}

	for name, value := range map[string]string{"RANK": "0", "LOCAL_RANK": "0", "WORLD_SIZE": "2"} {
		t.Setenv(name, value)
	}
	if got, messages := sweepOutputs(t, "--store apart"); got != want || !strings.Contains(messages, "rank 0 made every run itself") {
		t.Errorf("without its other rank, the same output: %v\n%s", got == want, messages)
	}
}
