//go:build long

package area

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/tools"
)

func TestTheReportsAreOfThePresentRTL(t *testing.T) {
	eachBoard(t, func(t *testing.T, b board.Board) {
		m, _ := read(t, filepath.Join(bitstreams, b.Name))
		if want := hash(must[*hdlgen.Design](t)(hdlgen.Generate(b.Core))); m.Hash != want {
			t.Errorf("the report is of RTL with the hash %s, not %s; run make synth", m.Hash, want)
		}
	})
}

// Slang shares no code with the parsers of Verilator and Yosys. Yosys 0.69 has it built in.
func TestSlangAcceptsEachBoardsCore(t *testing.T) {
	yosys := must[string](t)(tools.Find("yosys"))
	eachBoard(t, func(t *testing.T, b board.Board) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		defer cancel()
		design := must[*hdlgen.Design](t)(hdlgen.Generate(b.Core))
		cmd := exec.CommandContext(ctx, yosys, "-q", "-p", "read_slang --ast-compilation-only -f files.f --top "+design.Top)
		cmd.Dir = t.TempDir()
		must[[]string](t)(design.Write(cmd.Dir))
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("slang, in %s: %v\n%.2000s", yosys, err, out)
		}
	})
}
