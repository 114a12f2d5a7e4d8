package treetext

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const recording = `bus/card link ../devices/card
devices/card/config data 6 3412000a
devices/card/driver link ../../drivers/vfio-pci
devices/card/vendor text "0x1234\n"
drivers/vfio-pci dir
`

func TestARecordingSurvivesBeingATree(t *testing.T) {
	dir := t.TempDir()
	tree, err := Parse("# a comment\r\n\nbus/other link ../drivers\n" + recording)
	if err == nil {
		err = os.CopyFS(dir, tree)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(dir, "bus/card/config")); string(got) != "\x34\x12\x00\n\x00\x00" {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := Record(dir, []string{"bus/card/*", "missing"}); got != recording {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for _, line := range []string{"a", "../a dir", "a link", "a text bare", "a data 1 0102", "a data x 01", "a data 1 z"} {
		if _, err := Parse("b dir\n" + line); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
