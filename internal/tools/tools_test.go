package tools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// emptyMachine hides every real tool, and returns a folder to put false ones in.
func emptyMachine(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("PATH", filepath.Join(dir, "path"))
	t.Setenv("XDG_CACHE_HOME", filepath.Join(dir, "xdg"))
	t.Setenv("UETNIC_CACHE", filepath.Join(dir, "cache"))
	t.Setenv("UETNIC_YOSYS", "")
	return dir
}

func install(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestEachPlaceBeatsTheOneBefore(t *testing.T) {
	dir := emptyMachine(t)
	for _, place := range []string{"xdg/uetnic/tools/conda/bin", "cache/tools/conda/bin", "path", "chosen"} {
		want := filepath.Join(dir, place, "yosys")
		install(t, want)
		if place == "chosen" {
			t.Setenv("UETNIC_YOSYS", want)
		}
		if got, err := Find("yosys"); got != want {
			t.Errorf("found %q, %v; want %q", got, err, want)
		}
	}
}

func TestAWrongChoiceIsNotPassedOver(t *testing.T) {
	dir := emptyMachine(t)
	install(t, filepath.Join(dir, "path", "yosys"))
	t.Setenv("UETNIC_YOSYS", filepath.Join(dir, "typo"))
	if got, err := Find("yosys"); err == nil || !strings.Contains(err.Error(), "UETNIC_YOSYS") {
		t.Errorf("found %q, %v; want an error that names the variable", got, err)
	}
}

func TestAMissingToolSaysWhatToInstall(t *testing.T) {
	emptyMachine(t)
	_, err := Find("yosys")
	for _, want := range []string{"apt-get install yosys", "-c conda-forge yosys", "UETNIC_YOSYS"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %q", err, want)
		}
	}
}

func TestAMissingTsharkNamesItsPackage(t *testing.T) {
	emptyMachine(t)
	t.Setenv("UETNIC_TSHARK", "")
	if _, err := Find("tshark"); err == nil || !strings.Contains(err.Error(), "apt-get install tshark") {
		t.Errorf("got %v", err)
	}
}

func TestCacheDir(t *testing.T) {
	dir := emptyMachine(t)
	for _, want := range []string{"cache", "xdg/uetnic"} {
		if got, err := CacheDir(); got != filepath.Join(dir, want) {
			t.Errorf("got %q, %v; want %s in %s", got, err, want, dir)
		}
		t.Setenv("UETNIC_CACHE", "")
	}
}
