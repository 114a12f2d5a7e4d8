package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/scenario"
)

// decoded runs a command that must succeed, with --json.
func decoded[T any](t *testing.T, line string) (got T) {
	t.Helper()
	if code, stdout, stderr := commandLine(t, line+" --json"); code != 0 || json.Unmarshal([]byte(stdout), &got) != nil {
		t.Fatalf("%s: exit %d\n%s%s", line, code, stdout, stderr)
	}
	return got
}

// expectMisuse runs a command with each of some flags, in a folder that must stay as it is.
func expectMisuse(t *testing.T, command string, files, cases map[string]string) {
	t.Helper()
	list := inFolderOf(t, files)
	before := list()
	t.Setenv("PATH", "") // a build would fail, with another code
	for flags, want := range cases {
		if code, stdout, stderr := commandLine(t, command+" "+flags); code != exitMisused || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %.200q, %q; want %q", flags, code, stdout, stderr, want)
		}
	}
	if after := list(); !slices.Equal(before, after) {
		t.Errorf("the folder now holds %v", after)
	}
}

func TestSimRunIgnoresNoFlag(t *testing.T) {
	const flows, model = "--pattern incast ", "--pattern incast --endpoint model "
	cases := map[string]string{
		flows + "--endpoint rtl --transport roce":   "roce needs --endpoint model",
		flows + "--transport tcp":                   "must be uet or roce",
		flows + "--ber 1e-9":                        "--ber needs --endpoint model",
		flows + "--variant rccc":                    "--variant needs --endpoint model",
		flows + "--set uet.cc=rccc":                 "--set is for models",
		flows + "--transport roce --cc rccc":        "--cc is for uet",
		flows + "--load 0.5":                        "--load is for --pattern random",
		flows + "--flows 3":                         "--flows is for --pattern random",
		flows + "--rails":                           "--rails is for a job",
		flows + "--topo a.topo --gbps 400":          "--gbps is for the built-in topology",
		flows + "--tiers 4":                         "2 or 3 tiers, not 4",
		flows + "--gbps 0":                          "Gb/s, not 0",
		flows + "--oversubscription 3":              "must divide the 2 hosts",
		flows + "--background-transport roce":       "give --background FILE",
		"--pattern random --load 70":                "a load of 70 is out of range",
		"--collective ring":                         "--collective needs --endpoint model",
		model + "--collective ring":                 "both give the workload",
		model + "--set qps":                         "is not NAME=VALUE",
		model + "--set uet.cc=rccc --set UET.CC=x":  "uet.cc is given twice",
		model + "--set uet.cc=rccc --cc rccc":       "--cc and --set both give uet.cc",
		model + "--set roce.qps=4 --report r":       `no parameter "roce.qps"`,
		model + "--variant best":                    "it has nscc, rccc",
		model + "--ber 1":                           "bit error rate is 1",
		model + "--nodes 99999999999":               "nodes, not 99999999999",
		model + "--background a.cm --report a.cm":   "--background and --report both name a.cm",
		model + "--parameters --report r":           "nothing to draw",
		"--transport ib --collective ring --gpus 0": "--gpus is 0",

		"--transport ib --collective ring --nodes 12":                  "--nodes is 12, but a job of 1 server with 8 GPUs has 8",
		"--transport ib --collective ring --topo a.topo --servers 900": "900",
	}
	for _, flag := range strings.Fields("mtu=1024 vlan=1 priority=1 ipv6 corrupt=0.1 dup=0.1 reorder=0.1 trim=0.1 delay=1us hostile idle-skip=off pcap=p keylog=k wave=w config=c") {
		cases[model+"--"+flag] = "is for RTL cards"
	}
	expectMisuse(t, "sim run", map[string]string{"a.topo": smallTopo, "a.cm": smallTraffic}, cases)
}

func TestSimRunOfEachModelIsHeldUpByItsLinks(t *testing.T) {
	for _, name := range scenario.TransportNames() {
		got := decoded[simReport](t, "sim run --endpoint model --pattern incast --nodes 3 --size 500000 --gbps 200 --seed 1 --transport "+name)
		// Host 0 takes 8 Mb at 200 Gb/s.
		if !got.Verified || got.Transport != name || got.Cards != 3 || len(got.Flows) != 2 || got.Packets != 246 || len(got.Parameters) == 0 ||
			got.LastFinish < 40*time.Microsecond || got.LastFinish > 79*time.Microsecond || (got.TSS != nil) != (name == "uet") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSimRunPassesItsFlagsToTheModel(t *testing.T) {
	inFolderOf(t, map[string]string{"a.topo": smallTopo, "a.cm": smallTraffic})
	got := decoded[simReport](t, "sim run --endpoint model --topo a.topo --pattern incast --size 100K --variant RCCC --spray single --overflow drop --tss off --rate 8 "+
		"--background a.cm --background-transport roce --set Roce.QPs=2 --seed 1 --report r.html")
	if got.CC != "rccc" || got.Spray != "single" || got.Overflow != "drop" || *got.TSS || got.Variant != "rccc" ||
		got.MinFCT < 95*time.Microsecond || len(got.Background) != 2 || got.Background[1].FCT == nil {
		t.Errorf("got %+v", got)
	}
	page, _ := os.ReadFile("r.html")
	for _, want := range []string{`id="goodput"`, `id="queues"`, `id="paths"`, "<td>roce.qps</td><td>2</td>", "model of uet (rccc, but roce.qps=2, "} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the report lacks %s", want)
		}
	}
}

func TestSimRunNamesWhatItChangesInAVariant(t *testing.T) {
	for flags, want := range map[string]string{
		"":                         "model of uet (nscc),",
		"--cc rccc":                "model of uet (nscc, but uet.cc=rccc),",
		"--variant rccc --cc rccc": "model of uet (rccc),",
	} {
		if code, stdout, stderr := commandLine(t, "sim run --endpoint model --pattern incast --size 1 "+flags); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: exit %d\n%s%s\nwant %q", flags, code, stdout, stderr, want)
		}
	}
}

func TestSimRunOfAJobTellsItsCompletionTime(t *testing.T) {
	got := decoded[simReport](t, "sim run --transport roce --collective ring --servers 2 --gpus 2 --size 64K --iters 3 --compute 1ms --seed 1")
	if j := got.Job; got.Endpoint != "model" || got.Cards != 4 || j == nil || len(j.Collectives) != 3 || *j.Time < 3*time.Millisecond || *j.Time > 4*time.Millisecond {
		t.Errorf("got %+v, %+v", got, j)
	}
}

func TestSimRunReachesEachMechanism(t *testing.T) {
	const incast, job = "--pattern incast --nodes 4 ", "--servers 2 --gpus 2 --size 64K "
	for flags, counter := range map[string]string{
		incast + "--ber 1e-6 --set link.llr=on":            "llr_replayed",
		incast + "--set link.cbfc=on":                      "cbfc_stalls",
		job + "--transport ib --collective switch --rails": "sharp_pieces",
	} {
		if got := decoded[simReport](t, "sim run --endpoint model --seed 1 "+flags); got.Counters[counter] == 0 {
			t.Errorf("%s: no %s in %v", flags, counter, got.Counters)
		}
	}
	for _, collective := range []string{"ring", "tree", "alltoall"} {
		if got := decoded[simReport](t, "sim run --endpoint model "+job+"--collective "+collective); got.Job.Algorithm != collective || got.Packets == 0 {
			t.Errorf("%s: got %+v", collective, got.Job)
		}
	}
}

func TestSimRunKeepsAFileNameFromSteeringTheTerminal(t *testing.T) {
	inFolderOf(t, map[string]string{"a\x1b[2J.cm": smallTraffic})
	if code, stdout, stderr := commandLine(t, "sim run --endpoint model --traffic a\x1b[2J.cm"); code != 0 || !strings.HasPrefix(stdout, "a [2J.cm: ") {
		t.Errorf("exit %d, %q, %q", code, stdout, stderr)
	}
}

func TestSimRunShowsWhatAModelAssumes(t *testing.T) {
	list := decoded[parameterList](t, "sim run --transport roce --parameters")
	code, stdout, stderr := commandLine(t, "sim run --transport roce --pattern incast --deadline 5us --seed 2")
	assumed := slices.DeleteFunc(list.Parameters, func(p scenario.Parameter) bool { return p.Source != "assumed" })
	if code != exitFailed || !strings.Contains(stderr, "deadline of 5µs (seed 2)") || len(assumed) == 0 || strings.Contains(stdout, "verified") {
		t.Fatalf("exit %d, %d assumed\n%s%s", code, len(assumed), stdout, stderr)
	}
	for _, p := range assumed {
		if !strings.Contains(stdout, p.Name+"="+p.Default) {
			t.Errorf("the table lacks %s:\n%s", p.Name, stdout)
		}
	}
}
