package atomicfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestOldContentStaysUntilCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	for _, commit := range []bool{false, true} {
		f, err := Create(path)
		must(t, err)
		_, err = f.Write([]byte("new"))
		must(t, err)
		wantContent(t, path, "old")
		if commit {
			must(t, f.Commit())
		}
		f.Abort()
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("the folder holds %v", entries)
		}
	}
	wantContent(t, path, "new")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("permissions were not kept: %v, %v", info, err)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("real", "link"))
	must(t, WriteFile("link", []byte("data")))
	wantContent(t, "real", "data")
}

func TestOpenDescriptorsAreWrittenInPlace(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	must(t, WriteFile(fmt.Sprint("/dev/fd/", w.Fd()), []byte("piped")))
	must(t, w.Close())
	if got, _ := io.ReadAll(r); string(got) != "piped" {
		t.Errorf("the pipe gave %q", got)
	}

	// As when the shell sends standard output to a file.
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	_, err = log.WriteString("one ")
	must(t, err)
	must(t, WriteFile(fmt.Sprint("/dev/fd/", log.Fd()), []byte("two")))
	must(t, log.Close())
	wantContent(t, log.Name(), "one two")
}

func TestBadTargetsFailAtCreate(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink("loop", dir+"/loop"))
	for _, path := range []string{"", dir, dir + "/missing/out", dir + "/missing/", dir + "/loop"} {
		if _, err := Create(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("Create(%q) gave %v, want an error that names it", path, err)
		}
	}
}
