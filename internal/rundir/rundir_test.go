package rundir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T, path string) *Listener {
	t.Helper()
	l, err := Listen(path)
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l
}

func socketPath(t *testing.T) string { return filepath.Join(t.TempDir(), "run", "a.sock") }

func TestFolderFollowsTheEnvironment(t *testing.T) {
	t.Setenv("TMPDIR", "/t")
	temporary := fmt.Sprint("/t/uetnic-", os.Geteuid())
	for _, c := range [][3]string{{"/a/", "/b", "/a"}, {"", "/b", "/b/uetnic"}, {"", "", temporary}, {"", "relative", temporary}} {
		t.Setenv(Variable, c[0])
		t.Setenv("XDG_RUNTIME_DIR", c[1])
		if got := Name(); got != c[2] {
			t.Errorf("with %q and %q the folder is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestUnsafeFoldersAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("open", 0o700), os.Chmod("open", 0o770), os.Symlink(".", "link"), os.WriteFile("file", nil, 0o600)))
	for dir, want := range map[string]string{"open": "other users may write", "link": "symbolic link", "link/": "symbolic link", "file": "not a directory"} {
		t.Setenv(Variable, dir)
		if _, err := Path("a.sock"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", dir, err, want)
		}
	}
}

func TestSocketIsPrivateEvenAtALongPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	path := filepath.Join(dir, "a.sock")
	l := listen(t, path)
	for name, want := range map[string]fs.FileMode{dir: 0o700, path: 0o600} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s is %v, %v; want mode %o", name, info, err, want)
		}
	}
	dialed, err := Dial(path)
	must(t, err)
	accepted, err := l.AcceptConn()
	must(t, err)
	if dialed.PID != os.Getpid() || accepted.PID != os.Getpid() {
		t.Errorf("the peers are %d and %d, want %d", dialed.PID, accepted.PID, os.Getpid())
	}
	must(t, errors.Join(dialed.Close(), accepted.Close(), l.Close()))
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after Close the socket gives %v", err)
	}
}

func TestOneOfManyReplacesADeadSocket(t *testing.T) {
	path := socketPath(t)
	must(t, Make(filepath.Dir(path)))
	if _, err := Dial(path); !errors.Is(err, ErrNoServer) {
		t.Errorf("a missing socket gave %v", err)
	}
	dead, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	must(t, err)
	dead.SetUnlinkOnClose(false)
	must(t, dead.Close())
	if _, err := Dial(path); !errors.Is(err, ErrNoServer) {
		t.Errorf("a dead socket gave %v", err)
	}
	var all sync.WaitGroup
	var winners atomic.Int32
	for range 8 {
		all.Go(func() {
			if l, err := Listen(path); err == nil {
				winners.Add(1)
				t.Cleanup(func() { must(t, l.Close()) })
			} else if !errors.Is(err, ErrInUse) || !strings.Contains(err.Error(), fmt.Sprint("process ", os.Getpid())) {
				t.Errorf("a live socket gave %v", err)
			}
		})
	}
	if all.Wait(); winners.Load() != 1 {
		t.Errorf("%d listeners got the socket", winners.Load())
	}
}

func TestAFileIsNeverRemoved(t *testing.T) {
	path := socketPath(t)
	l := listen(t, path)
	must(t, errors.Join(os.Remove(path), os.WriteFile(path, []byte("mine"), 0o600), l.Close()))
	_, err := Listen(path)
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "mine" {
		t.Errorf("Listen gave %v, and the file holds %q", err, kept)
	}
}

func TestAnotherUserIsTurnedAwayAtBothEnds(t *testing.T) {
	path := socketPath(t)
	l := listen(t, path)
	user = func() int { return os.Geteuid() + 1 }
	defer func() { user = os.Geteuid }()
	if _, err := Dial(path); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("dialling another user gave %v", err)
	}
	accepted := make(chan error)
	go func() {
		_, err := l.Accept()
		accepted <- err
	}()
	stranger, err := net.Dial("unix", path)
	must(t, err)
	must(t, stranger.SetDeadline(time.Now().Add(time.Minute)))
	_, readErr := stranger.Read(make([]byte, 1))
	must(t, errors.Join(stranger.Close(), l.Close()))
	if err := <-accepted; !errors.Is(readErr, io.EOF) || !errors.Is(err, net.ErrClosed) {
		t.Errorf("the stranger read %v, and Accept gave %v", readErr, err)
	}
}
