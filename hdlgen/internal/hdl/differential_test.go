package hdl_test

import (
	"context"
	"flag"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/internal/tools"
	"github.com/uetnic/uetnic/internal/vmodel"
)

var (
	seed   = flag.Uint64("seed", 1, "of the random circuit")
	rounds = flag.Int("rounds", 2, "the size of the random circuit")
)

// The text must mean the same to the simulator and to synthesis as the generator meant in Go.
func TestRandomCircuitAgreesWithItsModel(t *testing.T) {
	for name, read := range map[string]func(*testing.T, []hdl.File) []vmodel.File{"Verilator": asWritten, "Yosys": asYosysReads} {
		t.Run(name, func(t *testing.T) {
			t.Logf("seed %d", *seed)
			var c *circuit
			design, err := hdl.Elaborate("random", "top", "", func(top *hdl.Module) { c = newCircuit(top, *seed, *rounds) })
			must(t, err)
			source := vmodel.Design{Top: design.Top, Files: read(t, design.Files)}
			for _, p := range design.Ports {
				source.Ports = append(source.Ports, vmodel.Port{Name: p.Name, Width: p.Width, Input: p.Input})
			}
			if name == "Verilator" {
				must(t, vmodel.Lint(t.Context(), source))
			}
			library, err := vmodel.Build(t.Context(), source, vmodel.Options{Zeroed: true})
			must(t, err)
			model, err := library.New()
			must(t, err)
			defer func() { must(t, model.Close()) }()
			compare(t, c, model, design.Files[len(design.Files)-1].Text)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compare(t *testing.T, c *circuit, model *vmodel.Model, text string) {
	r := rand.New(rand.NewPCG(*seed, 1))
	inputs, outputs := slices.Sorted(maps.Keys(c.inputs)), slices.Sorted(maps.Keys(c.outputs))
	for cycle := 0; cycle < 300 && !t.Failed(); cycle++ {
		c.resetting = cycle%100 == 0
		model.Pin("rst_i").SetBool(c.resetting)
		for _, name := range inputs {
			pin := model.Pin(name)
			c.stimulus[name] = randomBits(r, pin.Width())
			for lo := 0; lo < pin.Width(); lo += 32 {
				pin.SetField(lo, min(32, pin.Width()-lo), bitsOf(c.stimulus[name], lo, 32).Uint64())
			}
		}
		model.Eval()
		for _, name := range outputs {
			bytes := slices.Clone(model.Pin(name).Bytes())
			slices.Reverse(bytes)
			if got, want := new(big.Int).SetBytes(bytes), c.outputs[name].value(); got.Cmp(want) != 0 {
				_, statement, _ := strings.Cut(text, "assign "+name)
				statement, _, _ = strings.Cut(statement, ";")
				t.Errorf("cycle %d: got %#x, want %#x from %s %.400s", cycle, got, want, name, strings.Join(strings.Fields(statement), " "))
			}
		}
		c.clock()
		must(t, model.Tick())
	}
}

// Random logic is often constant by chance, which linters point out.
const allowConstants = "/* verilator lint_off CMPCONST */ /* verilator lint_off UNSIGNED */\n"

func asWritten(_ *testing.T, files []hdl.File) []vmodel.File {
	var out []vmodel.File
	for _, f := range files {
		out = append(out, vmodel.File{Name: f.Name, Text: allowConstants + f.Text})
	}
	return out
}

// asYosysReads is the netlist of the files, before any optimisation.
func asYosysReads(t *testing.T, files []hdl.File) []vmodel.File {
	yosys, err := tools.Find("yosys")
	must(t, err)
	dir, script := t.TempDir(), "read_verilog -sv -defer"
	for _, f := range files {
		must(t, os.WriteFile(filepath.Join(dir, f.Name), []byte(f.Text), 0o600))
		script += " " + f.Name
	}
	// Verilator 5.006 misreads a vector whose bits drive one another, hence splitnets.
	script += "; hierarchy -check -top random_top; proc; memory_collect; memory_map; opt_clean" +
		"; splitnets -driver; opt_clean; check -assert; write_verilog -noattr netlist.v"
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, yosys, "-q", "-p", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("Yosys: %v\n%s", err, out)
	}
	netlist, err := os.ReadFile(filepath.Join(dir, "netlist.v"))
	must(t, err)
	const allowNetlist = "/* verilator lint_off WIDTH */ /* verilator lint_off UNOPTFLAT */\n"
	return []vmodel.File{{Name: "netlist.v", Text: allowConstants + allowNetlist + string(netlist)}}
}
