// Package rundir keeps a user's sockets in a private folder, and lets only that user's processes use them.
package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Variable is the environment variable that names the folder.
const Variable = "UETNIC_RUN"

// Name returns the folder's path without touching it: $UETNIC_RUN, else
// $XDG_RUNTIME_DIR/uetnic, else uetnic-UID in the temporary folder.
func Name() string {
	if dir := os.Getenv(Variable); dir != "" {
		return filepath.Clean(dir)
	}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "uetnic")
	}
	return filepath.Join(os.TempDir(), fmt.Sprint("uetnic-", os.Geteuid()))
}

// Dir returns the folder's absolute path, once [Make] has accepted it.
func Dir() (string, error) {
	dir, err := filepath.Abs(Name())
	if err == nil {
		err = Make(dir)
	}
	if err != nil {
		return "", fmt.Errorf("%w; $%s can name another folder for sockets", err, Variable)
	}
	return dir, nil
}

// Path returns the path of a socket in [Dir].
func Path(name string) (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}

// Card returns the name of the socket on which `uetnic sim serve` offers a card.
func Card(index int) string { return fmt.Sprintf("card%d.sock", index) }

// Make creates dir with mode 0700 if it is missing. It refuses one that is a link, is
// another user's, or that others may write. Sockets have mode 0600 in any case.
func Make(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	switch owner := int(info.Sys().(*syscall.Stat_t).Uid); {
	case info.Mode()&fs.ModeSymlink != 0:
		return errors.New(dir + " is a symbolic link, not a folder")
	case owner != os.Geteuid():
		return fmt.Errorf("%s belongs to user %d, not to user %d", dir, owner, os.Geteuid())
	case info.Mode()&0o022 != 0:
		return fmt.Errorf("other users may write in %s, which has mode %04o: make it 0700", dir, info.Mode().Perm())
	}
	return nil
}
