package private

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// These are variables so that tests can watch them, delay them and make them fail.
var (
	sync  = (*os.File).Sync
	flock = unix.Flock
)

// Create makes a file with mode 0600. It fails with fs.ErrExist if anything has that name.
func Create(path string, data []byte) error {
	dir, name := filepath.Split(path)
	dir, err := resolve(dir + ".")
	if err != nil {
		return err
	}
	if err := checkFolders(dir); err != nil {
		return err
	}
	path, temp := filepath.Join(dir, name), filepath.Join(dir, ".uetnic-"+rand.Text())
	if err := write(temp, data); err != nil {
		return err
	}
	err = os.Link(temp, path) // unlike a rename, this replaces nothing
	removed := os.Remove(temp)
	if err != nil {
		return cause(err)
	}
	if err = cmp.Or(cause(removed), syncFolder(dir)); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// Update replaces the file at a real path with what change makes of its contents. Updates of one
// file take turns, across processes too, and each waits for its turn no longer than patience.
// If change returns nil, the file stays as it is. After an error it may have been replaced or not.
func Update(path string, limit int, patience time.Duration, change func(old []byte) ([]byte, error)) error {
	dir := filepath.Dir(path)
	if err := checkFolders(dir); err != nil {
		return err
	}
	f, err := lock(path, patience)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // which unlocks it
	if err := unix.Faccessat(unix.AT_FDCWD, dir, unix.W_OK, unix.AT_EACCESS); err != nil {
		return fmt.Errorf("its folder cannot be written: %w", err)
	}
	data, err := readUpTo(f, limit)
	if err != nil {
		return err
	}
	if data, err = change(data); err != nil || data == nil {
		return err
	}
	temp := path + ".new" // only the holder of the lock uses it, so a killed process leaves at most one
	if err := os.Remove(temp); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := write(temp, data); err != nil {
		return err
	}
	if err := os.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return cause(err)
	}
	return syncFolder(dir)
}

// lock opens and locks the file that is at path now.
func lock(path string, patience time.Duration) (*os.File, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		f, info, err := open(path, os.O_RDWR|syscall.O_NOFOLLOW)
		if errors.Is(err, syscall.ELOOP) {
			return nil, errors.New("it is a symbolic link, which an update would part from its target: move the file itself here")
		} else if err != nil {
			return nil, err
		}
		// The last holder may have replaced the file since it was opened, and then this lock guards nothing.
		err = flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		current := err == nil && isAt(path, info)
		if current && status(info).Nlink == 1 {
			return f, nil
		}
		_ = f.Close()
		switch {
		case current:
			return nil, errors.New("it has another hard link, which an update would leave with old contents: remove the other name")
		case err != nil && !errors.Is(err, unix.EWOULDBLOCK) && !errors.Is(err, unix.EINTR):
			return nil, fmt.Errorf("it cannot be locked: %w", err)
		case time.Now().After(deadline):
			return nil, fmt.Errorf("it has been locked for %v: look for a stopped process that has it open", patience)
		}
	}
}

// write makes a new file and syncs it, or else leaves none.
func write(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return cause(err)
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Chmod(0o600), sync(f), f.Close()); err != nil {
		_ = os.Remove(path)
	}
	return cause(err)
}

func syncFolder(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return cmp.Or(sync(f), f.Close())
}
