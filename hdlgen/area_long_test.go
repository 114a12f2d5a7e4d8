//go:build long

package hdlgen_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/area"
	"github.com/uetnic/uetnic/internal/synth"
)

// Each direction counts with its AES, key expansion and GHASH, and with its tables of keys too.
func TestEachDirectionOfTheCipherTakesAtMost90000LUTs(t *testing.T) {
	design, err := hdlgen.Generate(hdlgen.DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	// One run, so that the modules which they share are mapped once.
	directions := []string{"uetnic_tss_seal", "uetnic_tss_open"}
	source := area.Source(design)
	source.Top = "both"
	source.Files = append(source.Files, synth.File{Name: "both.sv",
		Text: "module both (input logic clk_i);\n(* keep *) " + directions[0] + " seal (.clk_i);\n(* keep *) " + directions[1] + " open (.clk_i);\nendmodule\n"})
	r, err := synth.Run(t.Context(), source, synth.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range directions {
		i := slices.IndexFunc(r.Modules, func(m synth.Module) bool { return m.Name == name })
		if i < 0 {
			t.Fatalf("the report lacks %s", name)
		}
		m := r.Modules[i]
		t.Logf("estimated: %s takes %d LUTs and %v block RAMs, with %d levels", name, m.LUTs, m.BRAM36, m.MaxLogicLevels)
		if m.LUTs > 90_000 || m.MaxLogicLevels > synth.DefaultLevelLimit {
			t.Errorf("%s has %d LUTs and %d levels", name, m.LUTs, m.MaxLogicLevels)
		}
	}
}
