package compare

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/scenario"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheOutputIsTheSameWhateverTheCoresAndInterruptions(t *testing.T) {
	spec, store := small("uet", "roce:pfc"), sure(OpenStore(t.TempDir(), "build"))
	alone, all := finish(t, spec, &Work{Jobs: 1})
	want := everything(t, alone)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	w := &Work{Store: store, Jobs: 3, Progress: func(done, _ int64) {
		if done >= 5 {
			interrupt()
		}
	}}
	_, _, beginErr := w.Begin(alone.sweep)
	_, first, err := w.Finish(ctx)
	if beginErr != nil || !errors.Is(err, context.Canceled) || first < 5 || first >= all {
		t.Fatalf("made %d of %d runs: %v, %v", first, all, beginErr, err)
	}
	write(t, filepath.Join(store.runs, ".uetnic-left"), "half a run")
	for _, missing := range []int{all - first, 0} {
		if c, made := finish(t, spec, &Work{Store: store, Jobs: 4}); made != missing || everything(t, c) != want {
			t.Errorf("made %d runs, want %d; the same output: %v", made, missing, everything(t, c) == want)
		}
	}
	other, before := &Work{Store: sure(OpenStore(filepath.Dir(store.runs), "other"))}, w.KeptByAnotherBuild()
	if _, made := finish(t, spec, other); made != all || before || !other.KeptByAnotherBuild() {
		t.Errorf("another build made %d of the %d runs; the first knew of it: %v, and it of the first: %v", made, all, before, other.KeptByAnotherBuild())
	}
}

func TestRanksBeginWithSharesThatCoverTheSweepOnce(t *testing.T) {
	sweep, store := sure(New(t.Context(), small("uet:nscc", "uet:rccc"))), sure(OpenStore(t.TempDir(), "build"))
	ranks := make([]*Work, 3)
	var firsts []int
	for rank := range ranks {
		ranks[rank] = &Work{Store: store, Rank: rank, Ranks: 3}
		if _, all, err := ranks[rank].Begin(sweep); err != nil || all != 12 {
			t.Fatal(all, err)
		}
		firsts = append(firsts, ranks[rank].queue[:4]...)
	}
	if slices.Sort(firsts); len(slices.Compact(firsts)) != 12 {
		t.Errorf("they begin with %v", firsts)
	}
	// Rank 2 never runs, and rank 0 finds all done.
	_, helped, helpErr := ranks[1].Finish(t.Context())
	if _, made, err := ranks[0].Finish(t.Context()); helped != 12 || made != 0 || helpErr != nil || err != nil {
		t.Errorf("rank 1 made %d runs, and rank 0 %d: %v, %v", helped, made, helpErr, err)
	}
}

func TestARunIsKeptByAllThatDecidesIt(t *testing.T) {
	flows := func(bytes int64) traffic.Matrix { return sure(traffic.Incast(8, bytes)) }
	seen := map[string]string{}
	for name, change := range map[string]func(*Spec){
		"nothing":            func(*Spec) {},
		"transport":          func(s *Spec) { s.Fabrics = []string{"roce:hpcc"} },
		"variant":            func(s *Spec) { s.Fabrics = []string{"uet:rccc"} },
		"parameter":          func(s *Spec) { s.Set = map[string]string{"host.fetch": "1us"} },
		"seed":               func(s *Spec) { s.FirstSeed++ },
		"topology":           func(s *Spec) { s.Topology.Tiers[1].Latency++ },
		"links":              func(s *Spec) { s.Changes = []fabric.LinkChange{{Links: "spine0", Speed: 0.5}} },
		"failures":           func(s *Spec) { s.Failures = []int{1} },
		"time of failure":    func(s *Spec) { s.FailAt = us },
		"reroute":            func(s *Spec) { s.Reroute++ },
		"deadline":           func(s *Spec) { s.Deadline++ },
		"loss":               func(s *Spec) { s.Loss = 0.1 },
		"bit errors":         func(s *Spec) { s.BitErrors = 1e-9 },
		"size":               func(s *Spec) { s.Bytes++ },
		"file":               func(s *Spec) { s.Workload = scenario.Workload{Nodes: 8, Traffic: flows(1)} },
		"another file":       func(s *Spec) { s.Workload = scenario.Workload{Nodes: 8, Traffic: flows(2)} },
		"background":         func(s *Spec) { s.Background = &model.Background{Traffic: flows(1)} },
		"another background": func(s *Spec) { s.Background = &model.Background{Traffic: flows(2)} },
		"job": func(s *Spec) {
			s.Workload = scenario.Workload{Nodes: 8, Job: &model.Job{Collective: "ring", Bytes: 99, GPUs: 2}}
		},
		"another job": func(s *Spec) {
			s.Workload = scenario.Workload{Nodes: 8, Job: &model.Job{Collective: "tree", Bytes: 99, GPUs: 2}}
		},
		"load":         func(s *Spec) { s.Failures = nil },
		"another load": func(s *Spec) { s.Failures, s.Loads = nil, []float64{0.6} },
		"random flows": func(s *Spec) { s.Failures, s.LoadFlows = nil, 3 },
	} {
		spec := small("uet:nscc")
		change(&spec)
		keys := sure(sure(New(t.Context(), spec)).keys())
		last := keys[len(keys)-1]
		if other, taken := seen[last]; taken {
			t.Errorf("a change of %s gives the key of a change of %s", name, other)
		}
		seen[last] = name
	}
	wider := small("roce", "uet")
	wider.Seeds, wider.Title, wider.Loads = 3, "another", []float64{0.2, 0.5}
	have := sure(sure(New(t.Context(), wider)).keys())
	if slices.ContainsFunc(sure(sure(New(t.Context(), small("uet"))).keys()), func(key string) bool { return !slices.Contains(have, key) }) {
		t.Error("a wider sweep does not reuse all the runs")
	}
}

func TestAFolderThatIsNoStoreIsLeftAlone(t *testing.T) {
	for _, c := range [][3]string{
		{"notes.txt", "mine", "it is no store"}, {"FORMAT", "", "damaged or another program's"},
		{"FORMAT", "uetnic compare store 2\n", `it has format "2", and this program knows only 1`},
	} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, c[0]), c[1])
		if _, err := OpenStore(folder, "build"); err == nil || !strings.Contains(err.Error(), c[2]) || len(sure(os.ReadDir(folder))) != 1 {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestARecordOfFormat1IsReadUnlessDamaged(t *testing.T) {
	// The sum is sha256sum's, of the key and then the second line.
	const record = "uetnic compare run 1 765992365a25e076306fe9261c1344cd80bec7025466e294a6af5d71e244a942\n{\"last_finish_ns\":1234}\n"
	store := sure(OpenStore(t.TempDir(), "build"))
	write(t, store.path("key"), record)
	if o, err := store.load("key"); err != nil || o.LastFinish != 1234 {
		t.Fatal(o, err)
	}
	for key, text := range map[string]string{"empty": "", "other": record, "key": strings.Replace(record, "1234", "1235", 1)} {
		write(t, store.path(key), text)
		if _, err := store.load(key); err == nil || !strings.Contains(err.Error(), store.path(key)+" is damaged") {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestFreeMemoryHeedsControlGroups(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		8192: {"proc/self/cgroup": "0::/job\n", "sys/fs/cgroup/job/memory.max": "max\n"},
		3000: {"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/memory.max": "5000\n", "sys/fs/cgroup/job/memory.stat": "anon 2000\nfile 2500\n"},
		700:  {"proc/self/cgroup": "5:cpu:/\n4:memory:/job\n", "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "700\n"},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal: 99 kB\nMemAvailable:    8 kB\n")}}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := FreeMemory(root); got != want {
			t.Errorf("got %d; want %d", got, want)
		}
	}
}
