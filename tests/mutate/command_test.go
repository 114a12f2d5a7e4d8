package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Of Admit's and Room's 8 changes, one does not elaborate. No test looks at valid.
func TestRunCountsOnlyCatchesAndResumes(t *testing.T) {
	enterModule(t)
	all := allMutants(t)
	survivor := find(all, idOf(t, all, "drop operand 1"))
	expect(t, "-keep kept -jobs 2", 1, "Seed 1, 8 possible changes. 1 passed over", "| `cms` | 1 | 1 | 0 | 0 | 0 | 0 |", "| All | 7 | 6 | 0 | 1 | 0 | 0 |",
		"s: pds TestProofOfRoom", "does not elaborate: panic: it does not fit", "pds/pds.go:9: survived", survivor.ID+" survived: add a test")

	writeFile(t, survivorsFile, fmt.Sprintf("\uFEFF[[survivor]]\r\nid = %q\r\nplace = %q\r\nchange = %q\r\nreason = 'none'\r\n",
		strings.ToUpper(survivor.ID), survivor.Place, survivor.Change))
	writeFile(t, blocksDir+"cms/cms.go", strings.Replace(smallModule[blocksDir+"cms/cms.go"], "{ return", "{ _ = level; return", 1))
	out := expect(t, "-keep kept", 1, "| All | 7 | 6 | 1 | 0 | 0 | 0 |", "6 of 7 mutants were caught, which is under 90%", "cms/cms.go:5: caught")
	if n := strings.Count(out, ": caught"); n != 1 || strings.Contains(out, "add a test") {
		t.Errorf("%d catches were made again, and only that in the changed function should be:\n%s", n, out)
	}

	writeFile(t, blocksDir+"pds/valid_test.go", testFile(`if Admit(false, 1) { t.Error("admitted") }`))
	expect(t, "-only "+survivor.ID, 1, "is stale: caught: pds TestAdded")
	writeFile(t, survivorsFile, "")
	expect(t, "-keep kept", 0, "| All | 7 | 7 | 0 | 0 | 0 | 0 |")
}

func testFile(body string) string {
	return "package pds\nimport (\"os\"; \"testing\"; \"time\")\nvar _, _ = os.Exit, time.Sleep\nfunc TestAdded(t *testing.T) {\n" + body + "\n}\n"
}

func TestOnlyAFailedTestIsACatch(t *testing.T) {
	enterModule(t)
	all := allMutants(t)
	survivor, added := "-only "+idOf(t, all, "drop operand 1"), blocksDir+"pds/added_test.go"

	writeFile(t, added, testFile(`if Admit(false, 1) { os.Exit(3) }`))
	expect(t, survivor, 1, "| All | 1 | 0 | 0 | 0 | 0 | 1 |", "has no verdict: the tests of pds: exit status 3")

	writeFile(t, added, testFile(`if Admit(false, 1) || Admit(true, 0) { t.Fatal("no design to test: no compiler") }`))
	expect(t, survivor+","+idOf(t, all, "drop Not"), 1, "| All | 2 | 1 | 0 | 0 | 0 | 1 |", "s: pds TestAdmitsOneButNotZero")

	writeFile(t, added, testFile(`t.Error("always")`))
	expect(t, survivor, 1, "the tests of pds fail without a mutant", "always")

	writeFile(t, added, testFile(`for Admit(false, 1) { time.Sleep(time.Hour) }`))
	usual := slack
	t.Cleanup(func() { slack = usual })
	slack = 0
	expect(t, survivor, 1, "| All | 1 | 0 | 0 | 0 | 1 | 0 |", "timed out")
}

func TestChangeOutsideTheCoreIsNoMutant(t *testing.T) {
	enterModule(t)
	writeFile(t, blocksDir+"pds/spare.go", "package pds\nimport \"small/hdlgen/internal/hdl\"\nvar Spare = hdl.True\nvar Not = hdl.Bit.Not(true)\n")
	all := allMutants(t)
	expect(t, "-only "+idOf(t, all, "True to False")+","+idOf(t, all, "drop Not in hdl.Bit"), 1,
		"the core's logic is the same", "it does not compile", "no change made a mutant")
}

func TestInterruptEndsTheTestsAndLeavesNothing(t *testing.T) {
	enterModule(t)
	id, scratch := idOf(t, allMutants(t), "drop operand 1"), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	writeFile(t, blocksDir+"pds/added_test.go", "package pds\nimport (\"fmt\"; \"os\"; \"testing\"; \"time\")\nfunc TestAdded(*testing.T) {\n"+
		"if Admit(false, 1) { os.WriteFile(\"pid\", fmt.Append(nil, os.Getpid()), 0o600); time.Sleep(time.Minute) }\n}\n")
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	started := make(chan int, 1)
	go func() {
		pid := 0
		for ; pid == 0 && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			text, _ := os.ReadFile(blocksDir + "pds/pid")
			_, _ = fmt.Sscan(string(text), &pid)
		}
		cancel()
		started <- pid
	}()
	status := command(ctx, []string{"-keep", "kept", "-only", id}, io.Discard, io.Discard)
	cancel()
	if pid := <-started; status != 1 || pid == 0 || !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		t.Errorf("exit status %d; the test, process %d, should have started and be gone", status, pid)
	}
	for _, dir := range []string{scratch, "kept", os.Getenv("UETNIC_CACHE")} {
		if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
			t.Errorf("%s holds %v, %v", dir, left, err)
		}
	}
}

func TestVoidChangesGiveWayToTheNextInRank(t *testing.T) {
	enterModule(t)
	queue := ranked(allMutants(t), 1)
	results, err := judgeSample(t.Context(), queue, 3, 2, func(_ context.Context, m *mutant) (result, error) {
		if m == queue[1] || m == queue[3] {
			return result{Mutant: m, outcome: outcome{Verdict: void}}, nil
		}
		return result{Mutant: m, outcome: outcome{Verdict: caught}}, nil
	})
	if err != nil || len(results) != 5 || slices.ContainsFunc(results, func(r result) bool { return slices.Index(queue, r.Mutant) >= 5 }) {
		t.Errorf("got %v, %v; want the first five", results, err)
	}
}

func TestNinetyPercentIsEnough(t *testing.T) {
	for catches, passes := range map[int]bool{89: false, 90: true} {
		r := report{sampled: true, explained: map[string]explanation{}}
		for i := range 100 {
			x := result{Mutant: &mutant{ID: fmt.Sprint(i)}, outcome: outcome{Verdict: caught}}
			if i >= catches {
				x.Verdict, r.explained[x.Mutant.ID] = survived, explanation{ID: x.Mutant.ID}
			}
			r.all, r.results = append(r.all, x.Mutant), append(r.results, x)
		}
		if err := r.check(); (err == nil) != passes {
			t.Errorf("%d catches: %v", catches, err)
		}
	}
}

func TestStaleExplanationsAreFound(t *testing.T) {
	all := []*mutant{{ID: "a", Place: "here", Change: "this"}}
	for e, stale := range map[explanation]bool{
		{ID: "a", Place: "here", Change: "this"}: false, {ID: "b", Place: "here", Change: "this"}: true,
		{ID: "a", Place: "there", Change: "this"}: true, {ID: "a", Place: "here", Change: "that"}: true,
	} {
		if err := e.check(all, nil); (err != nil) != stale {
			t.Errorf("%v: %v", e, err)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	enterModule(t)
	expect(t, "-mutants 0", 2, "-mutants must be")
	expect(t, "-jobs 0", 2, "-jobs must be")
	expect(t, "-seed one", 2, "-seed")
	expect(t, "all", 2, `"all" is not a flag`)
	expect(t, "-only 123", 1, `no mutant has the id "123"`)
	expect(t, "-keep go.mod", 1, "go.mod: not a directory")
	const entry = "[[survivor]]\nid = 'a'\nplace = 'b'\nchange = 'c'\n"
	for text, phrase := range map[string]string{
		entry: "survivor 1 needs", entry + "reason = ": "survivors.toml:5:", entry + "why = 'd'": "survivors.toml:5:",
		strings.Repeat(entry+"reason = 'd'\n", 2): "explains a twice",
	} {
		writeFile(t, survivorsFile, text)
		expect(t, "", 1, phrase)
	}
	t.Chdir(blocksDir)
	expect(t, "", 1, "run from the repository's root")
}
