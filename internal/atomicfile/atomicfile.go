// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A File is written under a temporary name until Commit. Defer Abort as soon as
// Create returns.
type File struct {
	file   *os.File
	path   string // as the caller gave it
	target string // what Commit replaces; empty when writing in place
	done   bool
}

// Create starts a file that will replace path, keeping its permissions and any
// symbolic links to it. Devices, pipes and open descriptors such as /dev/stdout
// cannot be replaced, and are written directly.
func Create(path string) (*File, error) { return create(path, fs.ModePerm) }

// CreatePrivate is Create for a file that only its owner may read, from its first byte on.
func CreatePrivate(path string) (*File, error) { return create(path, 0o700) }

func create(path string, allowed fs.FileMode) (*File, error) {
	f := &File{path: path}
	if err := f.open(allowed); err != nil {
		return nil, f.wrap(err)
	}
	return f, nil
}

func (f *File) open(allowed fs.FileMode) error {
	if f.path == "" {
		return errors.New("the file name is empty")
	}
	target, isDescriptor, err := resolve(f.path)
	if err != nil {
		return err
	}
	old, err := os.Stat(f.path)
	exists := err == nil
	if !exists && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if exists || isDescriptor {
		// This also refuses a folder, and a file that is write-protected.
		if f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		if isDescriptor || !old.Mode().IsRegular() {
			return nil
		}
		_ = f.file.Close()
	}
	f.target = target
	temp := filepath.Join(filepath.Dir(target), ".uetnic-"+rand.Text())
	if f.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666&allowed); err != nil {
		return err
	}
	if exists {
		if err = f.file.Chmod(old.Mode() & allowed); err != nil {
			f.Abort()
		}
	}
	return err
}

// resolve follows symbolic links to the name of a file, which need not exist,
// or to an open descriptor.
func resolve(path string) (target string, isDescriptor bool, err error) {
	const maxLinks = 40
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd" {
			return path, true, nil
		}
		link, _ := os.Readlink(path)
		if link == "" { // not a link; opening it will tell of anything worse
			return path, false, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", false, errors.New("too many levels of symbolic links")
}

// wrap names the caller's path in an error, in place of the temporary one.
func (f *File) wrap(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}

// Write implements io.Writer.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.wrap(err)
}

// Name returns where the bytes go until Commit, for writers that need a path.
func (f *File) Name() string { return f.file.Name() }

// Commit closes the file and puts it in place. If that fails, whatever was at
// the path is still there.
func (f *File) Commit() error {
	defer f.Abort()
	if f.target == "" {
		return f.wrap(f.file.Close())
	}
	err := f.file.Sync()
	if err == nil {
		err = f.file.Close()
	}
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	f.done = f.done || err == nil
	return f.wrap(err)
}

// Abort discards the file. After Commit it does nothing.
func (f *File) Abort() {
	if f.done {
		return
	}
	f.done = true
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
}

// WriteFile replaces path with data.
func WriteFile(path string, data []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Abort()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}
