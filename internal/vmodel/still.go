package vmodel

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/uetnic/uetnic/internal/vmodel/activity"
)

// skipStillLogic rewrites the C++ in obj with package activity.
func (b *builder) skipStillLogic(obj, rootHeader string) error {
	entries, err := os.ReadDir(obj)
	if err != nil {
		return err
	}
	files := map[string]string{activity.RootHeader: rootHeader}
	for _, e := range entries {
		if isSource(e.Name()) && !runsOnce(e.Name()) {
			text, err := os.ReadFile(filepath.Join(obj, e.Name()))
			if err != nil {
				return err
			}
			files[e.Name()] = string(text)
		}
	}
	var inputs activity.Inputs
	for _, p := range b.design.Ports {
		if p.Input {
			inputs.All = append(inputs.All, p.Name)
		}
	}
	inputs.All, inputs.Restless = append(inputs.All, clockPort), []string{timePort}
	files, err = activity.Rewrite(files, inputs)
	if err != nil {
		if b.notes != nil {
			_, _ = fmt.Fprintf(b.notes, "the simulator of %s will be slow, as it must run all logic in every cycle: %v\n", b.design.Top, err)
		}
		return nil
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(obj, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
