package board

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hw/boards"
)

func load(t *testing.T, name string) Board {
	t.Helper()
	b, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestBoardsHaveTheirPartsAndRates(t *testing.T) {
	for name, want := range map[string]struct {
		part        string
		gbps, width int
	}{"u50": {"xcu50-fsvh2104-2-e", 100, 512}, "K3P-S": {"xcku3p-ffvb676-2-e", 25, 128}} {
		if b := load(t, name); b.Part != want.part || b.LinkGbps != want.gbps || b.Core.Width != want.width || !b.Core.TSS {
			t.Errorf("%s is %+v, want %+v with TSS", name, b, want)
		}
	}
	if _, err := Load("../u50"); err == nil || !strings.Contains(err.Error(), "k3p-s, u50") {
		t.Errorf("an unknown board gave %v, want the list of boards", err)
	}
}

func TestFaultyBoardFilesAreRefused(t *testing.T) {
	good, err := boards.Files.ReadFile("u50.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{"width = 512", "widht = 512", "unknown key core.widht"},
		{"width = 512", "width = 64", "width is 64"},
		{"link_gbps = 100", "", "must be above 0"},
		{"core_percent = 50", "", "core_percent is 0"},
		{"core_percent = 50", "core_percent = 150", "core_percent is 150"},
		{"width = 512", "width = 128", "carries at most 32"},
		{"part =", "# part =", "are needed"},
	} {
		if _, err := parse([]byte(strings.Replace(string(good), c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q gave %v, want %q", c.new, c.old, err, c.want)
		}
	}
}
