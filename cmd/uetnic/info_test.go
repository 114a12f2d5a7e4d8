package main

import (
	"encoding/json"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
)

func TestInfoReadsBackTheConfiguration(t *testing.T) {
	code, stdout, stderr := commandLine(t, "info --json")
	var got struct {
		hdlgen.Config
		CC     string `json:"cc"`
		Window int    `json:"window_bytes"`
	}
	if err := json.Unmarshal([]byte(stdout), &got); code != 0 || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	if got.Config != hdlgen.DefaultConfig() || got.CC != "fixed" || got.Window < 4096 {
		t.Errorf("got %s", stdout)
	}
}
