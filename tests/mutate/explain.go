package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// An explanation says why no test can or need notice a mutant.
type explanation struct {
	ID     string `toml:"id"`
	Place  string `toml:"place"`
	Change string `toml:"change"`
	Reason string `toml:"reason"`
}

// readExplanations returns those in a file, by id.
func readExplanations(path string) (map[string]explanation, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w (run from the repository's root)", err)
	}
	var file struct {
		Survivors []explanation `toml:"survivor"`
	}
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))).DisallowUnknownFields().Decode(&file)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := mistake.Position()
		return nil, fmt.Errorf("%s:%d: %w", path, line, mistake)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	byID := map[string]explanation{}
	for i, e := range file.Survivors {
		e.ID = strings.ToLower(e.ID)
		if e.ID == "" || e.Place == "" || e.Change == "" || strings.TrimSpace(e.Reason) == "" {
			return nil, fmt.Errorf("%s: survivor %d needs an id, a place, a change and a reason", path, i+1)
		}
		if _, twice := byID[e.ID]; twice {
			return nil, fmt.Errorf("%s explains %s twice", path, e.ID)
		}
		byID[e.ID] = e
	}
	return byID, nil
}

// check fails if the explanation describes none of the mutants, or one that did not survive.
func (e explanation) check(all []*mutant, results []result) error {
	m := find(all, e.ID)
	if m == nil {
		return fmt.Errorf("the explanation of %s is stale: no mutant has that id", e.ID)
	}
	if m.Place != e.Place || m.Change != e.Change {
		return fmt.Errorf("the explanation of %s is stale: its place is %q and its change %q", e.ID, m.Place, m.Change)
	}
	for _, r := range results {
		if r.Mutant == m && (r.Verdict == caught || r.Verdict == void) {
			return fmt.Errorf("the explanation of %s is stale: %s: %s", e.ID, r.Verdict, firstLine(r.Detail))
		}
	}
	return nil
}
