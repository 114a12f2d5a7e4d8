package hdlgen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
)

func readText(t *testing.T, text string) (hdlgen.Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	writeFile(t, "c.toml", text)
	return hdlgen.ReadConfig("c.toml")
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEveryKeySetsItsOwnField(t *testing.T) {
	got, err := readText(t, "width=2048\ntss=true\natomics=false\nrccc=false\npush=false\npdcs=4\ntrackers=64\npdc_window=32\nkeys=8\nregions=16\n"+
		"endpoints=128\nwork_slots=512\nroutes=65536\ndestinations=8192\ndomains=256")
	want := hdlgen.Config{Width: 2048, TSS: true, PDCs: 4, Trackers: 64, PDCWindow: 32, Keys: 8, Regions: 16,
		Endpoints: 128, WorkSlots: 512, Routes: 65536, Destinations: 8192, Domains: 256}
	if err != nil || got != want {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestEachFeatureIsLeftOutAlone(t *testing.T) {
	for key, want := range map[string][4]bool{"tss": {false, true, true, true}, "atomics": {true, false, true, true}, "rccc": {true, true, false, true}, "push": {true, true, true, false}} {
		if got, err := readText(t, key+"=false"); err != nil || [4]bool{got.TSS, got.Atomics, got.RCCC, got.Push} != want {
			t.Errorf("without %s: got %v, %v", key, got, err)
		}
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	want := hdlgen.DefaultConfig()
	want.Width, want.TSS, want.Routes = 128, false, 4096
	for _, text := range []string{
		"width = 128\ntss = false\nroutes = 4096\n",
		"\ufeffwidth = 128\r\ntss = false\r\n\r\nroutes = 4096",
		"# Größe\n\n\tWIDTH=128 # bits\n\"Tss\" = false   \nRoutes = 4_096\n\n",
		"routes = 0x1000\ntss = false\nwidth = +128\n",
	} {
		if got, err := readText(t, text); err != nil || got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestDefaultWindowShrinksToFit(t *testing.T) {
	for text, want := range map[string]int{"": 256, "trackers=512": 256, "trackers=256": 128, "trackers=32": 16, "pdcs=32768": 128, "trackers=65536": 256} {
		if got, err := readText(t, text); err != nil || got.PDCWindow != want {
			t.Errorf("%q gave a window of %d and %v, want %d", text, got.PDCWindow, err, want)
		}
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nwidht = 512":                    `c.toml:2: unknown key "widht"; the keys are tss, atomics, rccc, push, width, pdcs,`,
		"core.width = 512":                 `c.toml:1: unknown key "core.width"`,
		"tss = true\r\n[core]":             `c.toml:2: unknown section "core"`,
		"pdcs = 4\n\nPDCS = 4":             "c.toml:3: pdcs is already set on line 1",
		"width = \"512\"":                  "c.toml:1: width must be a whole number",
		"width = 512.0":                    "c.toml:1: width must be a whole number",
		"keys = [8]":                       "c.toml:1: keys must be a whole number",
		"#\ntss = 1":                       "c.toml:2: tss must be true or false",
		"atomics = \"no\"":                 "c.toml:1: atomics must be true or false",
		"tss = true\nwidth: 512":           "c.toml:2: not valid TOML",
		"tss = true\nwidth =":              "c.toml:2: not valid TOML",
		"tss = true\nwidth":                "c.toml:2: not valid TOML",
		"tss = \"on":                       "c.toml:1: not valid TOML",
		"pdcs = 1K":                        "c.toml:1: not valid TOML",
		"width = 256":                      "c.toml:1: width is 256, but must be 128, 512 or 2048",
		"tss = true\npdcs = 1000":          "c.toml:2: pdcs is 1000, but must be a power of two from 4 to 32768",
		"pdcs = 99999999999999999999":      "c.toml:1: pdcs is 99999999999999999999, which is out of range",
		"pdcs = 0":                         "c.toml:1: pdcs is 0",
		"trackers = -4":                    "c.toml:1: trackers is -4",
		"pdc_window = 64\ntrackers = 64":   "c.toml:1: pdc_window is 64, but must be at most 32, half of trackers",
		"pdcs = 32768\npdc_window = 256":   "c.toml:2: pdc_window is 256, but with 32768 pdcs must be at most 128",
		"\xff\xfet\x00s\x00s\x00":          "c.toml: not UTF-8",
		strings.Repeat("\n", 1<<20+1):      "c.toml: a configuration file is at most 1 MiB",
		"a = " + strings.Repeat("[", 9e05): "c.toml:1: not valid TOML",
	} {
		if _, err := readText(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %s", text, err, want)
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent.toml")} {
		if _, err := hdlgen.ReadConfig(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

var (
	smallest = hdlgen.Config{Width: 128, PDCs: 4, Trackers: 32, PDCWindow: 16, Keys: 8, Regions: 4,
		Endpoints: 4, WorkSlots: 32, Routes: 4, Destinations: 4, Domains: 4}
	largest = hdlgen.Config{Width: 2048, TSS: true, Atomics: true, RCCC: true, Push: true, PDCs: 32768, Trackers: 65536, PDCWindow: 128, Keys: 65536, Regions: 65536,
		Endpoints: 256, WorkSlots: 32768, Routes: 65536, Destinations: 65536, Domains: 256}
)

func counts(c *hdlgen.Config) []*int {
	return []*int{&c.PDCs, &c.Trackers, &c.PDCWindow, &c.Keys, &c.Regions, &c.Endpoints, &c.WorkSlots, &c.Routes, &c.Destinations, &c.Domains}
}

func TestOneStepPastEachLimitIsRefused(t *testing.T) {
	for i := range counts(&smallest) {
		under, over := smallest, largest
		*counts(&under)[i] /= 2
		*counts(&over)[i] *= 2
		for _, c := range []hdlgen.Config{under, over} {
			if _, err := hdlgen.Generate(c); err == nil || c.Validate() == nil {
				t.Errorf("accepted %v", c)
			}
		}
	}
}
