package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/uetnic/uetnic/internal/tools"
)

// A workshop is a scratch folder in which the tree is built, with one mutant or none.
type workshop struct {
	process
	dir   string
	flags []string          // for Go builds
	built map[string]string // test programs, by their packages' folders
}

func newWorkshop() (*workshop, error) {
	dir, err := os.MkdirTemp("", "uetnic-mutate-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	// Generators take far longer to optimise than to run. The DSL and the bench are worth it, and are never built again.
	flags := []string{"-tags", proofTag, "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags=./hdlgen/...=-N -l -dwarf=false", "-gcflags=./" + dslDir + "...="}
	env := []string{"TMPDIR=" + dir, "GOGC=400", "UETNIC_MUTATE=1"}
	return &workshop{dir: dir, process: process{env: env}, flags: flags, built: map[string]string{}}, err
}

func (w *workshop) close() { _ = os.RemoveAll(w.dir) }

// mutate makes later builds see the mutant, and gives them a cache of their own.
func (w *workshop) mutate(m *mutant) error {
	mutated, overlay := filepath.Join(w.dir, filepath.Base(m.in.name())), filepath.Join(w.dir, "overlay.json")
	w.flags = append(w.flags, "-overlay", overlay)
	w.env = append(w.env, "UETNIC_CACHE="+filepath.Join(w.dir, "cache"))
	text, err := json.Marshal(map[string]any{"Replace": map[string]string{m.in.file.Name(): mutated}})
	return errors.Join(err, os.WriteFile(mutated, []byte(m.text()), 0o600), os.WriteFile(overlay, text, 0o600))
}

// borrowCache links the user's tools and models into the mutant's cache, so that it builds only the designs that it changes.
func (w *workshop) borrowCache() error {
	users, err := tools.CacheDir()
	if err != nil {
		return err
	}
	ours := filepath.Join(w.dir, "cache")
	if err := os.MkdirAll(filepath.Join(ours, "models"), 0o700); err != nil {
		return err
	}
	names := []string{"tools"}
	models, _ := os.ReadDir(filepath.Join(users, "models")) // there may be none
	for _, e := range models {
		if !strings.Contains(e.Name(), ".") { // a lock, or a build under way
			names = append(names, filepath.Join("models", e.Name()))
		}
	}
	for _, name := range names {
		if err := os.Symlink(filepath.Join(users, name), filepath.Join(ours, name)); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// buildDigest returns a program that prints a hash of the default core's logic.
func (w *workshop) buildDigest(ctx context.Context) (string, error) {
	program := filepath.Join(w.dir, "digest")
	_, err := w.output(ctx, "go", append(append([]string{"build", "-o", program}, w.flags...), "./"+digestDir)...)
	return program, err
}

// buildTests returns the program that tests the package in dir.
func (w *workshop) buildTests(ctx context.Context, dir string) (string, error) {
	if w.built[dir] == "" {
		program := filepath.Join(w.dir, strings.ReplaceAll(dir, "/", "-")+".test")
		if _, err := w.output(ctx, "go", append(append([]string{"test", "-c", "-vet=off", "-o", program}, w.flags...), "./"+dir)...); err != nil {
			return "", err
		}
		w.built[dir] = program
	}
	return w.built[dir], nil
}
