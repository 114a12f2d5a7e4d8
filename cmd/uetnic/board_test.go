package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver/vfio"
)

func TestBoardRefusesBeforeItWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("UETNIC_VIVADO", "./no-such-program")
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"board --shell . --out o":                {exitMisused, "name one board: k3p-s or u50"},
		"board u55 --shell . --out o":            {exitMisused, `no board "u55"`},
		"board u50 --out o":                      {exitMisused, "--shell must name"},
		"board u50 --shell .":                    {exitMisused, "--out must name"},
		"board u50 --shell . --out o --jobs 0":   {exitMisused, "--jobs is 0"},
		"board u50 --shell . --out o":            {exitMisused, "UETNIC_VIVADO does not name a program"},
		"board U50 --shell . --out o --no-build": {exitMisused, "not the top folder of Corundum"},
	} {
		if code, stdout, stderr := commandLine(t, line); code != want.code || stdout != "" || !strings.Contains(stderr, want.text) {
			t.Errorf("%s: exit %d, %q, %q; want %+v", line, code, stdout, stderr, want)
		}
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("it left %v, %v", left, err)
	}
}

func TestInfoShowsTheBuild(t *testing.T) {
	at := time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)
	for want, build := range map[string]vfio.Build{
		"for k3p-s, design 0000abcd, commit 01234567 with changes, by Vivado 2023.2 at 2027-01-02T03:04:05Z": {
			BoardID: 0x1ce40009, Design: 0xabcd, Commit: 0x1234567, Modified: true, Tool: "2023.2", Time: at},
		"for 10ee9037, design 00000000, commit unknown,": {BoardID: 0x10ee9037},
	} {
		var text strings.Builder
		if err := (cardInfo{Build: newBuildInfo(build)}).print(&text); err != nil || !strings.Contains(text.String(), want) {
			t.Errorf("got %v and\n%s\nwant %q", err, &text, want)
		}
	}
}
