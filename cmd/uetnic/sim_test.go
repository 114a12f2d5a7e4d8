package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	smallTopo = `Nodes 4
Tiers 2
Podsize 4
Tier 0
Downlink_speed_Gbps 100
Radix_Down 2
Radix_Up 2
Downlink_Latency_ns 500
Tier 1
Downlink_speed_Gbps 100
Radix_Down 2
Downlink_Latency_ns 500
`
	smallTraffic = "Nodes 4\nConnections 2\nTriggers 1\n0->3 start 2 size 10000 send_done_trigger 1\n3->0 trigger 1 size 5\ntrigger id 1 oneshot\n"
)

func TestSimRunRefusesMisuseBeforeAnyBuild(t *testing.T) {
	list := inFolderOf(t, map[string]string{
		"a.topo": smallTopo, "a.cm": smallTraffic, "eight.cm": strings.Replace(smallTraffic, "4", "8", 1),
		"stuck.cm": strings.Replace(smallTraffic, " send_done_trigger 1", "", 1),
	})
	before := list()
	t.Setenv("PATH", "") // a build would fail, with another code
	for flags, want := range map[string]string{
		"":                                         "there are no flows",
		"--traffic a.cm --pattern incast":          "choose one",
		"--traffic a.cm --size 1K":                 "are for a --pattern",
		"--traffic absent.cm":                      "--traffic: open absent.cm",
		"--traffic=":                               "--traffic needs the name of a file",
		"--traffic a.topo":                         "a.topo: there is no Connections line",
		"--traffic a.cm --topo a.cm":               "a.cm: ",
		"--traffic eight.cm --topo a.topo":         "eight.cm has Nodes 8, but a.topo has Nodes 4",
		"--traffic stuck.cm --report r":            "stuck.cm: line 5: flow 3->0 can never start",
		"--traffic a.cm --report a.cm":             "--traffic and --report both name a.cm",
		"--traffic a.cm --report no/r":             "no/r",
		"--traffic a.cm --wave w --pcap w.3":       "--pcap and --wave both name w.3",
		"--pattern ring":                           "incast or permutation or alltoall",
		"--pattern incast --nodes 1":               "from 2 to",
		"--pattern incast --nodes 300":             "300 hosts have flows",
		"--pattern incast --nodes 5 --topo a.topo": "5 nodes, but the topology has 4",
		"--pattern incast --size 0":                "the size is 0",
		"--pattern incast --link spine0":           "LINKS=SPEED",
		"--pattern incast --link spine9=down":      "spine9",
		"--pattern incast --rate 0":                "could never send",
		"--pattern incast --deadline 0":            "--deadline is 0",
		"--pattern incast --loss 2":                "loss is 2",
	} {
		if code, stdout, stderr := commandLine(t, "sim run "+flags); code != exitMisused || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %q, %q; want %q", flags, code, stdout, stderr, want)
		}
	}
	if after := list(); !slices.Equal(before, after) {
		t.Errorf("the folder now holds %v", after)
	}
}

func TestSimRunPrintsItsJSONAndWritesItsFiles(t *testing.T) {
	list := inFolderOf(t, map[string]string{"a.topo": smallTopo, "a.cm": smallTraffic})
	code, stdout, stderr := commandLine(t, "sim run --endpoint rtl --transport uet --topo a.topo --traffic a.cm --seed 3 --json --report r.html --pcap r.pcap --keylog r.keys")
	var all map[string]any
	var got struct {
		Verified bool
		Packets  int
		Last     int `json:"last_finish_ns"`
		Flows    []map[string]int
	}
	if code != 0 || json.Unmarshal([]byte(stdout), &all) != nil || json.Unmarshal([]byte(stdout), &got) != nil || len(got.Flows) != 2 {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	for _, name := range strings.Fields("max_fct_ns mean_fct_ns ideal_ns trims drops retransmits wall_s") {
		if _, isNumber := all[name].(float64); !isNumber {
			t.Errorf("%s is %v", name, all[name])
		}
	}
	a, b := got.Flows[0], got.Flows[1]
	if !got.Verified || got.Packets != 4 || a["dst"] != 3 || b["src"] != 3 || b["bytes"] != 5 ||
		a["start_ns"] != 2000 || b["start_ns"] != 2000+a["fct_ns"] || got.Last != b["start_ns"]+b["fct_ns"] {
		t.Errorf("got %+v", got)
	}
	if page, _ := os.ReadFile("r.html"); len(list()) != 5 || !strings.Contains(string(page), "a.cm on a.topo") {
		t.Errorf("the folder holds %v, and the report has %d bytes", list(), len(page))
	}
}

func TestSimRunThatFailsStillTellsWhatIsKnown(t *testing.T) {
	list := inFolderOf(t, nil)
	code, stdout, stderr := commandLine(t, "sim run --pattern incast --nodes 2 --size 40K --deadline 3us --seed 4 --report r.html")
	if code != exitFailed || !strings.Contains(stderr, "1 of 1 flows unfinished") || !strings.Contains(stderr, "(seed 4)") ||
		!strings.Contains(stdout, "1->0  40960  0.00 us  -") || strings.Contains(stdout, "verified") || len(list()) != 1 {
		t.Errorf("exit %d, files %v\n%s%s", code, list(), stdout, stderr)
	}
}

func TestSimRunHelpOffersNoDefaultThatIsRefused(t *testing.T) {
	_, help, _ := commandLine(t, "sim run --help")
	for _, ending := range []string{"this long (default: never)\n", "simulated time (default: none)\n"} {
		if !strings.Contains(help, ending) {
			t.Errorf("no line ends with %q:\n%s", ending, help)
		}
	}
}
