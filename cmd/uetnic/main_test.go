package main

import (
	"regexp"
	"testing"
)

func TestVersionIsPrinted(t *testing.T) {
	if code, stdout, stderr := commandLine(t, "--version"); code != 0 || !regexp.MustCompile(`^uetnic version (v\d\S+|\(devel\))\n$`).MatchString(stdout) {
		t.Errorf("exit %d, %q, %q", code, stdout, stderr)
	}
}

func TestABadNumberSaysWhatItsFlagNeeds(t *testing.T) {
	expectMisuse(t, "perf write", nil, map[string]string{
		"--loss 1%":    `"1%" for "--loss" flag: it must be a plain number, without a unit or %` + "\n",
		"--iters 1K":   `"1K" for "-n, --iters" flag: it must be a whole number` + "\n",
		"--seed -1":    "flag: it must be a whole number from 0 up\n",
		"--port 70000": "flag: it is out of range\n",
		"--lat=yes":    "flag: it must be true or false\n",
		"--size 1X":    "write it like 4096",
	})
}
