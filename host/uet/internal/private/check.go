// Package private reads and writes small files that no other user can read or replace.
// What it writes appears whole or not at all, and is on the disk when the call returns.
package private

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Read returns a file's contents, and its absolute path without symbolic links.
func Read(path string, limit int) (data []byte, realPath string, err error) {
	f, info, err := open(path, os.O_RDONLY)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = f.Close() }()
	if realPath, err = resolve(path); err != nil {
		return nil, "", err
	}
	if !isAt(realPath, info) {
		return nil, "", errors.New("it was replaced while it was being read")
	}
	if err := checkFolders(filepath.Dir(realPath)); err != nil {
		return nil, "", err
	}
	data, err = readUpTo(f, limit)
	return data, realPath, err
}

// open checks the descriptor and not the name, which may change. A FIFO does not block it.
func open(path string, flags int) (*os.File, fs.FileInfo, error) {
	f, err := os.OpenFile(path, flags|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, cause(err)
	}
	info, err := f.Stat()
	if err == nil {
		err = checkFile(path, info)
	}
	if err != nil {
		_ = f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

func checkFile(path string, info fs.FileInfo) error {
	switch {
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case !trusted(info):
		return fmt.Errorf("it belongs to user %d, who can read and change it: run chown %d %s", status(info).Uid, os.Geteuid(), quote(path))
	case info.Mode()&0o077 != 0:
		return fmt.Errorf("its mode %04o lets other users at it: run chmod 600 %s", info.Mode().Perm(), quote(path))
	}
	return nil
}

// checkFolders refuses a real path on which another user can rename or remove what is ours.
func checkFolders(dir string) error {
	path := "/"
	for name := range strings.SplitSeq(dir, "/") {
		path = filepath.Join(path, name)
		switch info, err := os.Lstat(path); {
		case err != nil:
			return err
		case !trusted(info):
			return fmt.Errorf("the folder %s belongs to user %d, who could replace the file: keep it in a folder of your own or of root", path, status(info).Uid)
		case info.Mode()&0o011 == 0:
			return nil // nobody else gets any further
		case info.Mode()&0o022 != 0 && info.Mode()&fs.ModeSticky == 0:
			return fmt.Errorf("other users can write to a folder above it, and so replace it: run chmod go-w %s", quote(path))
		}
	}
	return nil
}

func status(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

func trusted(info fs.FileInfo) bool {
	owner := status(info).Uid
	return owner == 0 || int(owner) == os.Geteuid()
}

// isAt reports whether path itself, and not a link there, is the file that info describes.
func isAt(path string, info fs.FileInfo) bool {
	now, err := os.Lstat(path)
	return err == nil && os.SameFile(now, info)
}

// resolve does not use filepath.Abs, which would cancel a ".." against a symbolic link.
func resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = dir + "/" + path
	}
	path, err := filepath.EvalSymlinks(path)
	return path, cause(err)
}

func readUpTo(f *os.File, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d bytes", limit)
	}
	return data, cause(err)
}

// cause drops the operation and path from an error of package os. Callers name the file.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

// quote makes a path one word of a shell command, and no flag.
func quote(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	if strings.Trim(path, plain) == "" {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
