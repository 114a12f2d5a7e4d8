package vmodel

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/tools"
)

// tangle is a ring of cells with each kind of dependency: registers that swap, that test or feed themselves,
// that depend on an input through logic, wide shifts, and a RAM with lanes.
func tangle() Design {
	const cells = 6
	text := `
module knot (
  input  logic clk_i, rst_i, go_i,
  input  logic [31:0] time_i, data_i, other_i,
  output logic [31:0] out_o
);
  logic [31:0] a, b, stamp, word, mixed, ram [16];
  logic [199:0] wide, moved, kept, shelf [2];
  logic [3:0] left;
  logic phase;
  assign mixed = data_i ^ a;
  assign moved = kept << b[5:0];
  assign out_o = b ^ word ^ stamp ^ moved[199:168] ^ moved[131:100] ^ moved[63:32] ^ {31'b0, phase};
  always_ff @(posedge clk_i) begin
    if (rst_i) begin a <= 1; b <= 2; end
    else if (left[0]) begin a <= b + other_i; b <= a; end
  end
  always_ff @(posedge clk_i) if (rst_i) left <= 0; else if (go_i) left <= data_i[3:0]; else if (left != 0) left <= left - 1;
  always_ff @(posedge clk_i) if (phase) phase <= 0; else phase <= left == 3;
  always_ff @(posedge clk_i) if (phase) stamp <= time_i;
  always_ff @(posedge clk_i) if (data_i[9]) wide <= {wide[167:0], mixed};
  always_ff @(posedge clk_i) if (left[2]) shelf[a[0]] <= wide;
  always_ff @(posedge clk_i) if (left[1]) kept <= shelf[b[0]];
  always_ff @(posedge clk_i) if (left[1]) word <= ram[a[3:0]];
  always_ff @(posedge clk_i) begin
    if (go_i) ram[b[3:0]][15:0] <= mixed[15:0];
    if (phase) ram[b[3:0]][31:16] <= word[15:0] + 1;
  end
  always_ff @(posedge clk_i) assert (data_i != 32'hdead) else $error("dead");
endmodule
module tangle (input logic clk_i, rst_i, input logic [5:0] go_i, input logic [31:0] time_i, data_i, output logic [191:0] out_o);
`
	for i := range cells {
		text += fmt.Sprintf("  knot u%d (clk_i, rst_i, go_i[%[1]d], time_i, data_i, out_o[%d+:32], out_o[%d+:32]);\n", i, 32*((i+1)%cells), 32*i)
	}
	return Design{Top: "tangle", Files: []File{{"tangle.sv", text + "endmodule\n"}},
		Ports: []Port{{"rst_i", 1, true}, {"go_i", cells, true}, {"time_i", 32, true}, {"data_i", 32, true}, {"out_o", 32 * cells, false}}}
}

// A model that can record waves is Verilator's own, and so the reference.
func TestSkippingStillLogicChangesNothing(t *testing.T) {
	var models [2]*Model
	for i := range models {
		var notes bytes.Buffer
		lib, err := Build(t.Context(), tangle(), Options{Trace: i == 0, Zeroed: true, Progress: &notes})
		if err != nil || strings.Contains(notes.String(), "slow") {
			t.Fatal(err, &notes)
		}
		if models[i], err = lib.New(); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = models[i].Close() }()
	}
	checkRewritten(t, "tangle")

	const seed = 1
	random, data, seen := rand.New(rand.NewPCG(seed, 0)), uint64(0), map[string]bool{}
	for cycle := range 50_000 {
		var starts uint64
		if random.IntN(12) == 0 {
			starts = 1 << random.IntN(6)
		}
		if random.IntN(20) == 0 {
			data = random.Uint64()
		}
		peek := random.IntN(4) == 0
		for _, m := range models {
			m.Pin("rst_i").SetBool(cycle%5000 < 2)
			m.Pin("go_i").SetUint(starts)
			m.Pin("time_i").SetUint(uint64(cycle))
			if m.Pin("data_i").SetUint(data); peek {
				m.Eval()
			}
			tick(t, m, 1)
		}
		want, got := models[0].Pin("out_o").Bytes(), models[1].Pin("out_o").Bytes()
		if seen[string(want)] = true; !bytes.Equal(got, want) {
			t.Fatalf("seed %d, cycle %d: got %x, want %x", seed, cycle, got, want)
		}
	}
	if len(seen) < 10_000 {
		t.Errorf("the output took only %d values", len(seen))
	}
	models[1].Pin("data_i").SetUint(0xdead)
	if err := models[1].Tick(); err == nil || !strings.Contains(err.Error(), "dead") {
		t.Errorf("got %v, want the assertion's message", err)
	}
}

// checkRewritten fails unless the model of that name that was used last has groups.
func checkRewritten(t *testing.T, top string) {
	t.Helper()
	root, err := tools.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	var newest os.FileInfo
	paths, _ := filepath.Glob(filepath.Join(root, "models", top+"-*", libraryFile))
	for _, path := range paths {
		if info, err := os.Stat(filepath.Dir(path)); err == nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest = info
		}
	}
	if newest == nil {
		t.Fatalf("the cache has no model of %s", top)
	}
	if code, err := os.ReadFile(filepath.Join(root, "models", newest.Name(), libraryFile)); !bytes.Contains(code, []byte("vmodel_group1")) {
		t.Fatalf("the model runs all logic in every cycle (%v)", err)
	}
}
