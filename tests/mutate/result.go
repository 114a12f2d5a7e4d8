package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uetnic/uetnic/internal/atomicfile"
)

type verdict string

const (
	caught   verdict = "caught"
	survived verdict = "survived"
	late     verdict = "timed out"
	broken   verdict = "not judged" // a tool failed, or a test could not be set up
	void     verdict = "no mutant"  // the next in rank takes its place
)

type outcome struct {
	Verdict verdict
	Detail  string // its first line sums it up
}

type result struct {
	Mutant *mutant
	outcome
	CPUSeconds float64
}

func count(results []result, v verdict) int {
	n := 0
	for _, r := range results {
		if r.Verdict == v {
			n++
		}
	}
	return n
}

// A store is a folder with a file for each result. The empty name keeps nothing.
type store string

func (s store) create() error {
	if s == "" {
		return nil
	}
	return os.MkdirAll(string(s), 0o750)
}

func (s store) path(m *mutant) string { return filepath.Join(string(s), m.ID+".json") }

func (s store) put(r result) error {
	if s == "" {
		return nil
	}
	text, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(s.path(r.Mutant), append(text, '\n'))
}

// catch returns a mutant's kept result, which stands if it is a catch and the mutated function is as it was then.
func (s store) catch(m *mutant) (r result, stands bool, err error) {
	if s == "" {
		return r, false, nil
	}
	text, err := os.ReadFile(s.path(m))
	if errors.Is(err, os.ErrNotExist) {
		return r, false, nil
	}
	r.Mutant = new(mutant)
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		return r, false, fmt.Errorf("the kept result %s: %w", s.path(m), err)
	}
	stands = r.Verdict == caught && r.Mutant != nil && r.Mutant.Function == m.Function
	r.Mutant = m
	return r, stands, nil
}
