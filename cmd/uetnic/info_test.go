package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
)

func TestInfoReadsBackTheConfiguration(t *testing.T) {
	code, stdout, stderr := commandLine(t, "info --json")
	var got struct {
		hdlgen.Config
		CC     string `json:"cc"`
		Window int    `json:"window_bytes"`

		Operations, Modes, Profiles []string
		Lacks                       map[string][]string `json:"profiles_lack"`
	}
	if err := json.Unmarshal([]byte(stdout), &got); code != 0 || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	if got.Config != hdlgen.DefaultConfig() || got.CC != "fixed" || got.Window < 4096 {
		t.Errorf("got %s", stdout)
	}
	if strings.Join(slices.Concat(got.Operations, got.Modes), " ") != "write read send atomic rud rod rudi uud" {
		t.Errorf("the card has %v over %v", got.Operations, got.Modes)
	}
	// Every profile requires NSCC, and the window is fixed.
	for _, name := range []string{"AI Base", "AI Full", "HPC"} {
		if slices.Contains(got.Profiles, name) || !slices.Equal(got.Lacks[name], []string{"NSCC"}) {
			t.Errorf("the card claims %v, and says that %s lacks %v", got.Profiles, name, got.Lacks[name])
		}
	}
}
