//go:build long

package main

import (
	"bytes"
	"os"
	"testing"
)

// The whole core's VCD header is longer than the pipe that carries it, which no smaller design shows.
func TestSimRunWritesAWaveForEachCard(t *testing.T) {
	inFolderOf(t, nil)
	if code, stdout, stderr := commandLine(t, "sim run --pattern incast --nodes 2 --size 5K --seed 1 --wave r.vcd"); code != 0 {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	for _, name := range []string{"r.0.vcd", "r.1.vcd"} {
		wave, err := os.ReadFile(name)
		if _, changes, _ := bytes.Cut(wave, []byte("$enddefinitions")); !bytes.Contains(changes, []byte("\n#")) {
			t.Errorf("%s has %d bytes, and no time after its header: %v", name, len(wave), err)
		}
	}
}
