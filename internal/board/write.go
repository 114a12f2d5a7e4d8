package board

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// lock keeps other runs out of a folder until the file is closed.
func lock(dir string) (*os.File, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("another build is using %s, or a Vivado that outlived one: `fuser -v` on the folder names it", dir), f.Close())
	}
	return f, nil // some network file systems have no locks, and that should not stop a build
}

// Write puts the project in dir, whole or not at all. The folder must be missing or empty, or hold
// this very project: another may have taken hours to build, so nothing is ever replaced.
func (p *Project) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the output folder: %w", err)
	}
	held, err := lock(dir)
	if err != nil {
		return err
	}
	defer func() { _ = held.Close() }()
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return p.fill(dir)
	}
	for _, f := range p.files {
		if there, err := readText(dir, f.Name); err != nil || there != f {
			return fmt.Errorf("%s is not empty, and does not hold this project (%s differs): remove it, or choose another folder", dir, f.Name)
		}
	}
	return nil
}

func (p *Project) fill(dir string) (err error) {
	stage, err := os.MkdirTemp(dir, ".unfinished-")
	if err != nil {
		return err
	}
	made := []string{stage}
	defer func() {
		if err == nil {
			made = made[:1]
		}
		for _, path := range made {
			err = cmp.Or(err, os.RemoveAll(path))
		}
	}()
	for _, f := range p.files {
		path := filepath.Join(stage, f.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(f.Text), 0o666); err != nil {
			return err
		}
	}
	for _, name := range []string{rtlFolder, shellFolder, constraintName, ScriptName} {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
		made = append(made, filepath.Join(dir, name))
	}
	return nil
}
