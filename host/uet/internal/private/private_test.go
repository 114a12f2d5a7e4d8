package private

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks that err has the text, or is nil if that is empty.
func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func read(path string) error {
	_, _, err := Read(path, 3)
	return err
}

func contents(path string) string {
	data, _ := os.ReadFile(path) // a missing file is empty
	return string(data)
}

func replace(path, with string) error {
	return Update(path, 3, 20*time.Millisecond, func([]byte) ([]byte, error) { return []byte(with), nil })
}

func TestReadRefusesWhatOthersCanReach(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "-it's $x"
	must(t, Create(name, []byte("abc")))
	for mode, want := range map[fs.FileMode]string{0o600: "", 0o400: "", 0o640: "0640", 0o620: "0620", 0o604: `run chmod 600 './-it'\''s $x'`} {
		must(t, os.Chmod(name, mode))
		expect(t, read(name), want)
	}
	must(t, syscall.Mkfifo("fifo", 0o600))
	must(t, Create("large", []byte("abcd")))
	for path, want := range map[string]string{"fifo": "not a regular file", ".": "not a regular file", "large": "limit of 3 bytes", "absent": "no such file"} {
		expect(t, read(path), want)
	}
}

type ownedBy struct {
	fs.FileInfo
	user int
}

func (o ownedBy) Sys() any { return &syscall.Stat_t{Uid: uint32(o.user)} }

func TestOnlyTheUserOrRootMayOwnIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Create(path, nil))
	info, err := os.Stat(path)
	must(t, err)
	me := os.Geteuid()
	for user, want := range map[int]string{0: "", me: "", me + 1: fmt.Sprintf("run chown %d file", me)} {
		expect(t, checkFile("file", ownedBy{info, user}), want)
	}
}

func TestFoldersThatOthersCanWriteAreRefused(t *testing.T) {
	inner := t.TempDir()
	outer, path := filepath.Dir(inner), filepath.Join(inner, "file")
	must(t, Create(path, nil))
	for i, c := range []struct {
		outer, inner fs.FileMode
		want         string
	}{
		{0o755, 0o755, ""}, {0o755, 0o777 | fs.ModeSticky, ""}, {0o700, 0o777, ""},
		{0o755, 0o775, "chmod go-w"}, {0o710, 0o757, "chmod go-w"}, {0o777, 0o700, "chmod go-w"},
	} {
		must(t, errors.Join(os.Chmod(outer, c.outer), os.Chmod(inner, c.inner)))
		expect(t, read(path), c.want)
		expect(t, replace(path, "new"), c.want)
		expect(t, Create(fmt.Sprint(path, i), nil), c.want)
	}
}

func TestCreateReplacesNothingAndIgnoresTheUmask(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o277))
	must(t, Create("file", []byte("old")))
	must(t, os.Symlink("absent", "link"))
	for _, name := range []string{"file", "link"} {
		expect(t, Create(name, []byte("new")), "exists")
	}
	info, err := os.Stat("file")
	must(t, err)
	if files, _ := filepath.Glob("*"); len(files) != 2 || contents("file") != "old" || info.Mode() != 0o600 {
		t.Errorf("the folder has %v, and the file %q with mode %v", files, contents("file"), info.Mode())
	}
}

func TestTheFileIsSyncedBeforeItAppearsAndTheFolderAfter(t *testing.T) {
	defer func() { sync = (*os.File).Sync }()
	for old, store := range map[string]func(path string) error{
		"":    func(path string) error { return Create(path, []byte("new")) },
		"old": func(path string) error { return replace(path, "new") },
	} {
		for failing, wantErr := range []string{"input/output error", "input/output error", ""} {
			dir := t.TempDir()
			path := filepath.Join(dir, "file")
			if old != "" {
				must(t, os.WriteFile(path, []byte(old), 0o600))
			}
			var got []string // at each sync: what is synced (nothing for a folder), and what is at the path
			sync = func(f *os.File) error {
				if got = append(got, contents(f.Name())+"/"+contents(path)); len(got)-1 == failing {
					return &fs.PathError{Err: syscall.EIO}
				}
				return nil
			}
			expect(t, store(path), wantErr)
			if want := []string{"new/" + old, "/new"}[:min(failing+1, 2)]; !slices.Equal(got, want) {
				t.Errorf("the syncs saw %q, want %q", got, want)
			}
			if files, _ := filepath.Glob(dir + "/*"); len(slices.DeleteFunc(files, func(f string) bool { return f == path })) > 0 {
				t.Errorf("it left %v", files)
			}
		}
	}
}

func TestUpdateWaitsNoLongerThanItsPatience(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Create(path, []byte("old")))
	must(t, Update(path, 3, 0, func([]byte) ([]byte, error) {
		expect(t, replace(path, "new"), "locked for 20ms")
		return nil, nil
	}))
	if contents(path) != "old" {
		t.Errorf("the file has %q", contents(path))
	}
	must(t, os.WriteFile(path+".new", []byte("left by a crash"), 0o644))
	must(t, replace(path, "new"))
	if contents(path) != "new" || read(path) != nil {
		t.Errorf("the file has %q: %v", contents(path), read(path))
	}
}

func TestUpdateSeesOneThatCameBetweenItsOpenAndItsLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Create(path, []byte("a")))
	original := flock
	flock = func(fd, how int) error {
		flock = original
		must(t, replace(path, "ab"))
		return flock(fd, how)
	}
	must(t, Update(path, 3, time.Minute, func(old []byte) ([]byte, error) { return append(old, 'c'), nil }))
	if contents(path) != "abc" {
		t.Errorf("the file has %q, so an update was lost", contents(path))
	}
}
