package synth

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestKnownDesign(t *testing.T) {
	t.Parallel()
	d, err := ReadDesign("testdata", "known")
	if err != nil {
		t.Fatal(err)
	}
	var progress strings.Builder
	r, err := Run(t.Context(), d, Options{LevelLimit: 1, Progress: &progress})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(progress.String(), "mapping known") {
		t.Errorf("progress was %q", progress.String())
	}
	t.Run("levels", func(t *testing.T) { checkLevels(t, r) })
	t.Run("area", func(t *testing.T) { checkArea(t, r) })
	t.Run("memories", func(t *testing.T) { checkMemories(t, r) })
	t.Run("output", func(t *testing.T) { checkOutput(t, r) })
}

func checkLevels(t *testing.T, r *Report) {
	got := map[string]int{}
	for _, p := range r.Paths {
		if !strings.HasPrefix(p.To, "u_tables.") && p.To != "cleared_o" { // these depend on how ABC shares logic
			got[p.To] = p.Levels
		}
	}
	want := map[string]int{ // wire_q has none, though it shares both ports with deep_q
		"deep_q":        10,         // ten gates in two levels of hierarchy
		"enabled_q":     10,         // the same, into a clock enable
		"address_q":     10 + 1 + 1, // one more gate, then the read path of LUT RAM
		"block_q":       2 + 1,      // block RAM, then a gate
		"wide_o":        2,
		"half_o":        2,
		"u_long.sum_q":  1 + 3, // a LUT and 64 bits of carry
		"u_short.sum_q": 1 + 1,
		"product_q":     5,
	}
	if !maps.Equal(got, want) {
		t.Errorf("levels are %v\nwant %v", got, want)
	}
	if p := r.Deepest; r.MaxLogicLevels != 12 || p.From != "start_q[0]" && p.From != "we_i" || p.To != "address_q" {
		t.Errorf("the design has %d levels, and its deepest path has %v", r.MaxLogicLevels, p)
	}
	if !slices.Contains(r.Deepest.Steps, Step{Level: 4, Signal: "u_chain.g[3].u.y_o"}) {
		t.Errorf("the fourth gate is missing from the path of %v", r.Deepest)
	}
}

func checkArea(t *testing.T, r *Report) {
	for _, want := range []Module{
		{Name: "gate", Instances: 12, OwnLUTs: 1, Resources: Resources{LUTs: 1, MaxLogicLevels: 11}},
		{Name: "chain", Instances: 1, Resources: Resources{LUTs: 10, MaxLogicLevels: 10}},
		{Name: "adder", Instances: 1, OwnLUTs: 64, Resources: Resources{LUTs: 64, FFs: 64, MaxLogicLevels: 4}},
		{Name: "adder", Instances: 1, OwnLUTs: 16, Resources: Resources{LUTs: 16, FFs: 16, MaxLogicLevels: 2}},
	} {
		if !slices.ContainsFunc(r.Modules, func(m Module) bool { m.Depth = 0; return m == want }) {
			t.Errorf("no module %+v in %+v", want, r.Modules)
		}
	}
	luts := 0
	for _, m := range r.Modules {
		luts += m.Instances * m.OwnLUTs
	}
	// The top has a RAM32M16, which is 8 LUTs, and a shift register.
	if own := r.Modules[0].OwnLUTs; r.LUTs != luts || own != 8+1 || r.BRAM36 != 2.5 || r.DSP != 1 {
		t.Errorf("the top has %+v and %d LUTs of its own; want %d LUTs, 9 its own, 2.5 block RAMs and a DSP", r.Resources, own, luts)
	}
}

func checkMemories(t *testing.T, r *Report) {
	want := []Memory{
		{"known", "flags", 32, 1, LUTRAM},
		{"tables", "cleared", 4, 4, FlipFlops},
		{"tables", "half", 1024, 18, BlockRAM},
		{"tables", "little", 32, 14, LUTRAM},
		{"tables", "pair", 0, 0, FlipFlops},
		{"tables", "rom", 64, 1, Logic},
		{"tables", "wide", 1024, 72, BlockRAM},
	}
	if !slices.Equal(r.Memories, want) {
		t.Errorf("memories are %v\nwant %v", r.Memories, want)
	}
}

func checkOutput(t *testing.T, r *Report) {
	var text strings.Builder
	if err := r.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	words := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range []string{"chain 1 10 0 0 0 0 0 10", "tables.wide 1024 x 72 block RAM", "10 enabled_q (enable)", "carry chain at known.sv:18"} {
		if !strings.Contains(words, want) {
			t.Errorf("no %q in\n%s", want, text.String())
		}
	}

	encoded, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	var top map[string]any
	if err := json.Unmarshal(encoded, &top); err != nil {
		t.Fatal(err)
	}
	first := top["modules"].([]any)[0].(map[string]any)
	for _, key := range []string{"luts", "ffs", "bram36", "uram", "dsp", "max_logic_levels"} {
		if top[key] == nil || top[key] != first[key] {
			t.Errorf("JSON has %s = %v, and %v for the top module", key, top[key], first[key])
		}
	}
}

func TestBadDesigns(t *testing.T) {
	const gate = "module gate (input logic a, b, output logic y); assign y = a ^ b; endmodule\n"
	one := func(text string) Design { return Design{"top", []File{{"top.sv", text}}} }
	for name, tc := range map[string]struct {
		design Design
		want   string
	}{
		"script in top":  {Design{"top; stat", []File{{"a.sv", ""}}}, "not a plain identifier"},
		"script in name": {Design{"top", []File{{"a.sv; stat", ""}}}, "must be a relative path"},
		"way up":         {Design{"top", []File{{"a/../../a.sv", ""}}}, "must be a relative path"},
		"twice":          {Design{"top", []File{{"a.sv", ""}, {"a.sv", ""}}}, "listed twice"},
		"no files":       {Design{Top: "top"}, "no files"},
		"syntax":         {one("module top;\nwire wire;\nendmodule"), "top.sv:2"},
		"latch":          {one("module top (input logic e, d, output logic held); always @* if (e) held = d; endmodule"), "held is a latch"},
		"loop": {
			one(gate + "module top (input logic a, output logic y); logic back; gate u (a, y, back); gate v (a, back, y); endmodule"),
			"combinational loop through",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := Run(t.Context(), tc.design, Options{}); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func TestTimeoutEndsTheRunAndLeavesNoFiles(t *testing.T) {
	stuck := filepath.Join(t.TempDir(), "yosys")
	if err := os.WriteFile(stuck, []byte("#!/bin/sh\nexec sleep 600\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	_, err := Run(t.Context(), Design{"top", []File{{"top.sv", ""}}}, Options{Yosys: stuck, Timeout: 50 * time.Millisecond})
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "after 50ms") {
		t.Errorf("got %v, want a timeout", err)
	}
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
