package simlink

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAClientCanReadThePageButNotHarmIt(t *testing.T) {
	page, file, err := NewPage()
	if err != nil {
		t.Fatal(err)
	}
	defer page.Free()
	view, err := OpenPage(file)
	if err != nil {
		t.Fatal(err)
	}
	defer view.Free()
	page.Now.Store(42)
	page.End(strings.Repeat("x", 2*MaxText))
	if view.Now.Load() != 42 || len(view.Ended()) != MaxText || view.Wakes() != 1 {
		t.Errorf("the client sees time %d, %d bytes of text and %d wakes", view.Now.Load(), len(view.Ended()), view.Wakes())
	}
	_, mapErr := mapPage(file, unix.PROT_WRITE)
	_, writeErr := file.WriteAt([]byte{1}, 0)
	for what, err := range map[string]error{"mapping it for writes": mapErr, "writing it": writeErr, "cutting it": file.Truncate(0)} {
		if !errors.Is(err, unix.EPERM) {
			t.Errorf("%s gave %v", what, err)
		}
	}
}

func TestAPageThatCouldShrinkIsRefused(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "page"))
	if err != nil || file.Truncate(int64(pageBytes)) != nil {
		t.Fatal(err)
	}
	if _, err := OpenPage(file); err == nil {
		t.Error("a plain file passed for the page")
	}
}
