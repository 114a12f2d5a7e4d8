package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/synth"
)

func TestGenWritesWhatItReports(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("small.toml", []byte("width = 128\ntss = false\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	code := run(t.Context(), []string{"gen", "--out", "my rtl", "--config", "small.toml", "--json"}, &stdout, &stderr)
	var result struct {
		Top, Dir string
		Files    []string
		Config   struct{ Width int }
	}
	if err := json.Unmarshal([]byte(stdout.String()), &result); code != 0 || err != nil || stderr.Len() > 0 {
		t.Fatalf("exit %d, %v, %s", code, err, &stderr)
	}
	design, err := synth.ReadDesign(result.Dir, result.Top)
	if err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir("my rtl")
	if err != nil || len(entries) != len(result.Files) || len(design.Files) != len(entries)-2 {
		t.Errorf("%d files written, %d reported and %d listed; %v", len(entries), len(result.Files), len(design.Files), err)
	}
	if top := design.Files[len(design.Files)-1].Text; result.Config.Width != 128 || !strings.Contains(top, "module uetnic_core") || !strings.Contains(top, "[127:0]") {
		t.Errorf("the last file is not a 128-bit core:\n%.600s", top)
	}
}

func TestExitCodesTellMisuseFromFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("UETNIC_YOSYS", filepath.Join(t.TempDir(), "absent"))
	if err := os.WriteFile("bad.toml", []byte("\npdcs = 3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line    string
		code    int
		message string
	}{
		{"gne", 2, `unknown command "gne"`},
		{"--bogus", 2, "unknown flag"},
		{"gen", 2, "--out must name"},
		{"gen --out", 2, "needs an argument"},
		{"gen --out x extra", 2, `"extra"`},
		{"gen --out x --config=", 2, "--config needs"},
		{"gen --out x --json --config bad.toml", 2, "bad.toml:2: pdcs is 3"},
		{"synth --config absent.toml", 2, "absent.toml"},
		{"synth --board u55", 2, "k3p-s, u50"},
		{"synth --board u50 --config absent.toml", 2, "give one"},
		{"synth --out rtl", 2, "and --board"},
		{"synth --board u50", 1, "UETNIC_YOSYS"},
		{"gen --json --out bad.toml/x", 1, "not a directory"},
		{"synth --json", 1, "UETNIC_YOSYS"},
	} {
		var stdout, stderr strings.Builder
		code := run(t.Context(), strings.Fields(c.line), &stdout, &stderr)
		if code != c.code || stdout.Len() > 0 || !strings.Contains(stderr.String(), c.message) {
			t.Errorf("uetnic %s: exit %d, output %q, error %q; want %d and %q", c.line, code, &stdout, &stderr, c.code, c.message)
		}
	}

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	if code := run(interrupted, []string{"gen", "--out", "x"}, &out, &out); code != 1 || out.String() != "uetnic: interrupted\n" {
		t.Errorf("interrupted: exit %d, %q", code, &out)
	}
	if _, err := os.Stat("x"); err == nil {
		t.Error("a failed run made its folder")
	}
}

func TestSynthRules(t *testing.T) {
	r := &synth.Report{LevelLimit: 8, Memories: []synth.Memory{
		{Module: "a", Name: "table", Kind: synth.BlockRAM}, {Module: "b", Name: "table", Kind: synth.LUTRAM},
	}}
	if err := brokenRules(r, []string{"a.table"}); err != nil {
		t.Error(err)
	}
	if err := brokenRules(r, []string{"a.table", "b.table"}); err == nil || err.Error() != "b.table became LUT RAM, not block RAM" {
		t.Errorf("got %v", err)
	}
	r.MaxLogicLevels, r.Paths = 9, make([]synth.Path, 1)
	if err := brokenRules(r, nil); err == nil || !strings.Contains(err.Error(), "9 LUT levels") {
		t.Errorf("got %v", err)
	}
}
