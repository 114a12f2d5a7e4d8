package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/sim"
)

// commandLine runs words that are parted by spaces.
func commandLine(t *testing.T, line string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(t.Context(), strings.Fields(line), &out, &errs)
	return code, out.String(), errs.String()
}

// inFolderOf moves the test to a new folder with these files, and returns a function that lists it.
func inFolderOf(t *testing.T, files map[string]string) (list func() []string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func() []string {
		names, _ := filepath.Glob("*") // the pattern is good
		return names
	}
}

func TestPerfAndInfoRefuseMisuseBeforeAnyBuild(t *testing.T) {
	list := inFolderOf(t, map[string]string{"in": "data", "clear.toml": "tss = false\natomics = false\nrccc = false", "narrow.toml": "width = 128", "huge": ""})
	if err := os.Truncate("huge", 1<<30+1); err != nil {
		t.Fatal(err)
	}
	before := list()
	t.Setenv("PATH", "") // a build would fail, with another code
	for flags, want := range map[string]string{
		"extra":                `a server, here "extra", is for a run between two hosts`,
		"--roce":               "unknown flag",
		"--size 4X":            "4X",
		"--size 2G":            "from 0 to 1 GiB",
		"--iters 0":            "--iters is 0",
		"--depth -1":           "--depth is -1",
		"--mtu 1500":           "1024 suits",
		"--vlan 0":             "--vlan is 0",
		"--vlan 4095":          "from 1 to 4094",
		"--priority 3":         "without a VLAN",
		"--mtu 0":              "--mtu is 0",
		"--depth 5000":         "4096 work slots",
		"--pdcs 70000":         "has routes for",
		"--offset 4K":          "from 0 to 4095",
		"--mode UUD":           "must be rud or rod or rudi",
		"--mode rudi --pdcs 2": "RUDI has no PDCs",
		"--cc rccc --tss off --config clear.toml": `"rccc" needs RCCC`,
		"--spray random":                     "must be recycle or oblivious or single",
		"--cc cubic":                         "must be nscc or rccc or both or fixed",
		"--tss maybe":                        "on or off",
		"--rate 0":                           "could never send",
		"--rate NaN":                         "could never send",
		"--rate 0.001":                       "from 0.008",
		"--rate 50 --config narrow.toml":     "link's 25",
		"--loss 1.5":                         "from 0 to 1",
		"--trim NaN":                         "from 0 to 1",
		"--delay 5":                          "--delay",
		"--delay 1s":                         "at most 4ms",
		"--lat --bidir":                      "--bidir",
		"--bulk":                             "needs --lat",
		"--lat --bulk --rate 1":              "cannot go with --bulk",
		"--breakdown -d serve:0":             "needs both cards in this process",
		"--lat --depth 2":                    "--depth",
		"--device 0000:01:00.0":              "no address of its own",
		"--config clear.toml":                "--tss off",
		"--tss off --keylog k":               "--keylog needs --tss on",
		"--tss off --rotate 1ms":             "--rotate needs --tss on",
		"--tss off --key-limit 9":            "--key-limit needs --tss on",
		"--tss off --secret in":              "--secret needs --tss on",
		"--rotate 0s":                        "--rotate must be more than 0",
		"--rotate 14us":                      "at least 14.4µs",
		"--rotate 20us --delay 1ms":          "four base round trips",
		"--key-limit 0":                      "from 1 to 4294967295",
		"--key-limit 4294967296":             "from 1 to 4294967295",
		"--secret missing":                   "no such file",
		"--secret in --keylog in":            "--secret and --keylog both name",
		"--save out":                         "--save needs --payload",
		"--payload in --iters 2":             "--iters",
		"--payload in --size 0":              "--size 0",
		"--payload missing":                  "no such file",
		"--payload .":                        "is a directory",
		"--payload huge":                     "limit of 1 GiB",
		"--pcap=":                            "needs the name of a file",
		"--payload in --pcap ./in":           "--payload and --pcap both name",
		"--pcap x --keylog ./x":              "--pcap and --keylog both name",
		"--pcap x.b.vcd --wave x.vcd":        "--pcap and --wave both name",
		"--pcap ok --keylog nowhere/k":       "cannot write nowhere/k",
		"--wave nowhere/w":                   "cannot write nowhere/w",
		"--payload in --save nowhere/out":    "cannot write nowhere/out",
		"--json --payload in --save . --lat": "cannot write .",
	} {
		if code, stdout, stderr := commandLine(t, "perf write "+flags); code != exitMisused || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, output %q, error %q; want %q", flags, code, stdout, stderr, want)
		}
	}
	for line, want := range map[string]string{
		"send --mode rudi":                     "only write and read",
		"atomic --mode rudi":                   "only write and read",
		"atomic --tss off --config clear.toml": "without atomics",
		"atomic --size 16":                     "4 or 8",
		"atomic --offset 4":                    "multiple of its size",
		"atomic --payload in":                  "--payload",
		"atomic --save out":                    "--save",
		"atomic --rate 1":                      "--rate",
		"read --lat --bidir":                   "--bidir",
	} {
		if code, stdout, stderr := commandLine(t, "perf "+line); code != exitMisused || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, output %q, error %q; want %q", line, code, stdout, stderr, want)
		}
	}
	for _, line := range []string{"perf", "perf copy", "info --device eth0", "info --config missing", "info extra"} {
		if code, _, stderr := commandLine(t, line); code != exitMisused {
			t.Errorf("%s: exit %d, error %q", line, code, stderr)
		}
	}
	if after := list(); !slices.Equal(after, before) {
		t.Errorf("the folder held %v, and now %v", before, after)
	}
}

func TestPerfMovesAFileAndReportsInJSON(t *testing.T) {
	long := strings.Repeat("0123456789", 2000)
	for _, c := range [][2]string{{"write", ""}, {"write", long}, {"read", long}, {"send", long}} {
		op, text := c[0], c[1]
		inFolderOf(t, map[string]string{"in": text})
		code, stdout, stderr := commandLine(t, "perf "+op+" --payload in --save out --seed 5 --json")
		var got map[string]any
		if err := json.Unmarshal([]byte(stdout), &got); code != 0 || err != nil {
			t.Fatalf("exit %d, %v: %s", code, err, stderr)
		}
		for _, name := range strings.Fields("sim_ns goodput_gbps ceiling_gbps mmsg_per_s latency_ns retransmits frames_lost cycles wall_s counters") {
			if got[name] == nil {
				t.Errorf("the JSON lacks %s", name)
			}
		}
		if got["verified"] != true || got["operation"] != op || got["bytes"] != float64(len(text)) || got["messages"] != 1.0 || got["seed"] != 5.0 ||
			got["cc"] != "nscc" || got["spray"] != "recycle" {
			t.Errorf("got %s", stdout)
		}
		if saved, err := os.ReadFile("out"); err != nil || string(saved) != text {
			t.Errorf("saved %d of %d bytes: %v", len(saved), len(text), err)
		}
	}
}

func TestPerfSaysWhatItsLatencySpans(t *testing.T) {
	for _, c := range []struct {
		report perfReport
		want   string
	}{
		{perfReport{Operation: "write", Size: 8}, "one way"},
		{perfReport{Operation: "write"}, "from post to completion"},
		{perfReport{Operation: "send"}, "one way"},
		{perfReport{Operation: "read"}, "there and back"},
	} {
		if got := c.report.span(); got != c.want {
			t.Errorf("a %s of %d bytes: got %q, want %q", c.report.Operation, c.report.Size, got, c.want)
		}
	}
}

func TestPerfOverADeadLinkFailsAndKeepsOnlyItsCapture(t *testing.T) {
	list := inFolderOf(t, map[string]string{"in": "data"})
	code, stdout, stderr := commandLine(t, "perf write --payload in --save out --pcap pcap --keylog keys --loss 1 --seed 5")
	if code != exitFailed || stdout != "" || !strings.Contains(stderr, "the retries ran out") || !strings.Contains(stderr, "seed 5") {
		t.Errorf("exit %d, output %q, error %q", code, stdout, stderr)
	}
	if got := list(); !slices.Equal(got, []string{"in", "keys", "pcap"}) {
		t.Errorf("the folder holds %v", got)
	}
	capture, _ := os.ReadFile("pcap") // it is in the list
	if records, err := pcap.ReadAll(bytes.NewReader(capture)); err != nil || len(records) < 12 {
		t.Errorf("the capture has %d frames: %v", len(records), err)
	}
}

func TestPerfFlagsReachTheRun(t *testing.T) {
	core := hdlgen.DefaultConfig()
	faults := fabric.Faults{Loss: 0.1, Corrupt: 0.2, Dup: 0.3, Reorder: 0.4, Trim: 0.5, Delay: 6 * time.Microsecond}
	for line, want := range map[string]struct {
		pair sim.Config
		run  perf.Config
	}{
		"--seed 0 --lat --bulk --breakdown": {sim.Config{Core: core, Network: uet.Network{MTU: 4096}}, perf.Config{Size: 8, Depth: 1, PDCs: 1, Bulk: true, Breakdown: true}},
		"--seed 9 --size 2k --iters 3 --depth 4 --pdcs 5 --bidir --rate 6 --offset 7 --mode rod --tss off --hostile --idle-skip off " +
			"--loss .1 --corrupt .2 --dup .3 --reorder .4 --trim .5 --delay 6us --wave w --mtu 2k --vlan 8 --ipv6": {
			sim.Config{Core: core, Seed: 9, Protection: uet.CRC, Faults: faults, Hostile: true, NoSkip: true, Wave: "w",
				Network: uet.Network{MTU: 2048, VLAN: 8}, IPv6: true},
			perf.Config{Mode: uet.ROD, Size: 2048, Iters: 3, Depth: 4, PDCs: 5, Bidir: true, RateGbps: 6, Offset: 7, Seed: 9},
		},
	} {
		var flags perfFlags
		cmd := new(cobra.Command)
		flags.register(cmd)
		if err := cmd.ParseFlags(strings.Fields(line)); err != nil {
			t.Fatal(err)
		}
		if pair, run, err := flags.configs(cmd); err != nil || !reflect.DeepEqual(pair, want.pair) || !reflect.DeepEqual(run, want.run) {
			t.Errorf("%s: got %+v and %+v: %v", line, pair, run, err)
		}
	}
}

func TestPerfSendsNoFileToStandardOutput(t *testing.T) {
	inFolderOf(t, nil)
	stdout, err := os.Create("out")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stdout.Close() }()
	var stderr strings.Builder
	code := run(t.Context(), strings.Fields("perf write --iters 1 --json --pcap out"), stdout, &stderr)
	if code != exitMisused || !strings.Contains(stderr.String(), "--pcap names standard output") {
		t.Errorf("exit %d, error %q", code, &stderr)
	}
}

func TestPerfKeepsTheOldCaptureIfTheNewIsCutShort(t *testing.T) {
	list := inFolderOf(t, map[string]string{"pcap": "old"})
	commandLine(t, "info") // any build must come before the limit
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 19, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	code, _, stderr := commandLine(t, "perf write --iters 1 --pcap pcap")
	if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	kept, _ := os.ReadFile("pcap")
	if code != exitFailed || !strings.HasPrefix(stderr, "uetnic: cannot write pcap") || string(kept) != "old" || len(list()) != 1 {
		t.Errorf("exit %d, error %q; the folder holds %v, and the capture has %d bytes", code, stderr, list(), len(kept))
	}
}
