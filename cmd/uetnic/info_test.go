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
		CC, Spray string
		Window    int `json:"window_bytes"`

		Operations, Modes, Algorithms, Profiles []string
		Lacks                                   map[string][]string `json:"profiles_lack"`
	}
	if err := json.Unmarshal([]byte(stdout), &got); code != 0 || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	if got.Config != hdlgen.DefaultConfig() || got.CC != "nscc" || got.Spray != "recycle" || got.Window < 4096 {
		t.Errorf("got %s", stdout)
	}
	if strings.Join(slices.Concat(got.Operations, got.Modes), " ") != "write read send atomic rud rod rudi uud" {
		t.Errorf("the card has %v over %v", got.Operations, got.Modes)
	}
	if !slices.Equal(got.Algorithms, []string{"nscc", "rccc", "both", "fixed"}) {
		t.Errorf("the card has the algorithms %v", got.Algorithms)
	}
	if !slices.Equal(got.Profiles, []string{"AI Base", "AI Full", "HPC"}) || len(got.Lacks) > 0 {
		t.Errorf("the card claims %v, and lacks %v", got.Profiles, got.Lacks)
	}
}
