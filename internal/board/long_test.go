//go:build long

package board

import "testing"

func TestWholeDesignsAreLintClean(t *testing.T) {
	for _, name := range Names() {
		design, err := load(t, name).Design()
		must(t, err)
		dir := t.TempDir()
		_, err = design.Write(dir)
		must(t, err)
		if out, err := runIn(t, dir, "verilator", "--lint-only", "-Wall", "--top-module", design.Top, "-f", "files.f"); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}
