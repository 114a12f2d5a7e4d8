package simexec

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/rundir"
)

const (
	folderPrefix = "uetnic-exec-"
	lockName     = "exec.lock"
)

// A folder is one run's own. Its lock shows that the run is alive.
type folder struct {
	path string
	lock *os.File
}

// newFolder also removes the folders of runs that were killed together with their keepers.
func newFolder() (*folder, error) {
	runtime := os.Getenv("XDG_RUNTIME_DIR")
	if unix.Access(runtime, unix.W_OK) != nil || !filepath.IsAbs(runtime) {
		runtime = ""
	}
	parent, err := filepath.Abs(cmp.Or(os.Getenv(rundir.Variable), runtime, os.TempDir()))
	if err == nil && os.Getenv(rundir.Variable) != "" {
		err = rundir.Make(parent)
	}
	f := new(folder)
	if err == nil {
		sweep(parent)
		f.path, err = os.MkdirTemp(parent, folderPrefix)
	}
	if err != nil {
		return nil, fmt.Errorf("make a run folder: %w; $%s can name another place for it", err, rundir.Variable)
	}
	if err := f.take(); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", f.path, err), f.remove())
	}
	return f, nil
}

// take gives the lock its name only once it is held.
func (f *folder) take() (err error) {
	if f.lock, err = os.CreateTemp(f.path, ""); err != nil {
		return err
	}
	if err := unix.Flock(int(f.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return err
	}
	return os.Rename(f.lock.Name(), f.file(lockName))
}

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

func (f *folder) remove() error {
	defer func() { _ = f.lock.Close() }()
	return os.RemoveAll(f.path)
}

func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		info, err := entry.Info()
		if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			continue
		}
		old := folder{path: filepath.Join(parent, entry.Name())}
		if old.lock, err = os.OpenFile(old.file(lockName), os.O_RDWR, 0); err != nil {
			continue
		}
		if unix.Flock(int(old.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			_ = os.RemoveAll(old.path)
		}
		_ = old.lock.Close()
	}
}
