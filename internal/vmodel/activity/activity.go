// Package activity makes a Verilated model skip the logic whose inputs have not changed.
//
// At each clock edge Verilator runs every statement of a design, although few signals of a large one
// move in any cycle. [Rewrite] sorts those statements into groups, in an order that keeps all their
// dependencies, and gives each group a flag. An assignment that changes its variable raises the flags
// of the groups that read it, and only flagged groups run. A group that is skipped would have
// stored the values that are there already, so the model's state is the same after every edge.
package activity

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed activity.go token.go parse.go depend.go group.go emit.go support.h
var source embed.FS

// Source returns the code of this package, for the keys of caches that hold its results.
func Source() (texts []string) {
	entries, _ := source.ReadDir(".") // embedded files cannot fail to be read
	for _, e := range entries {
		text, _ := source.ReadFile(e.Name())
		texts = append(texts, string(text))
	}
	return texts
}

// Flags are those that Verilator needs to write C++ that [Rewrite] can read: one class, and no loops.
var Flags = []string{"--prefix", "Vmodel", "--inline-mult", "0", "-fno-reloop"}

const (
	rootClass  = "Vmodel___024root"
	edgePrefix = rootClass + "___nba_sequent__TOP__"
	// RootHeader is the one header that Rewrite needs and changes.
	RootHeader = rootClass + ".h"
)

// Inputs names the inputs of a design.
type Inputs struct {
	All      []string
	Restless []string // those that change in every cycle; a hint, which bears only on speed
}

// Rewrite takes the text of RootHeader and of the C++ files that run in every cycle, by name.
// It returns the files to replace or add, which are none for a design
// so small that Verilator gave its clock edge no function.
//
// An error means that the C++ has something whose effect is not known here. It is still good to compile as it is.
func Rewrite(files map[string]string, inputs Inputs) (map[string]string, error) {
	files = maps.Clone(files)
	header := files[RootHeader]
	delete(files, RootHeader)
	names := slices.Sorted(maps.Keys(files))

	var caller, calls string
	for _, name := range names {
		if run := longestRun(files[name]); len(run) > len(calls) {
			caller, calls = name, run
		}
	}
	if calls == "" {
		return nil, nil
	}
	files[caller] = strings.Replace(files[caller], calls, "vmodel_edge(*vlSelf);", 1)

	p := newProgram()
	for _, call := range strings.Fields(calls) {
		function := strings.TrimSuffix(call, "(vlSelf);")
		body, ok := cutFunction(files, function)
		if !ok {
			return nil, fmt.Errorf("%s is not defined", function)
		}
		if err := p.parse(body); err != nil {
			return nil, fmt.Errorf("%s: %w", function, err)
		}
	}
	for _, name := range inputs.All {
		p.markOutside(name)
	}
	var externs []string
	for _, name := range names {
		p.markUses(files[name])
		for line := range strings.Lines(files[name]) {
			if strings.HasPrefix(line, "extern const ") && strings.HasSuffix(line, ";\n") {
				externs = append(externs, line)
			}
		}
	}
	slices.Sort(externs)

	atoms := p.atoms()
	for _, name := range inputs.Restless {
		setApart(p.members[name], map[*variable]bool{})
	}
	e := newEmitter(p, groupAtoms(atoms))
	maps.Copy(files, e.files(strings.Join(slices.Compact(externs), "")))
	var err error
	files[RootHeader], err = e.header(header)
	return files, err
}

// longestRun returns the longest stretch of text that only calls the functions of a clock edge.
func longestRun(text string) (longest string) {
	start, at := -1, 0
	for line := range strings.Lines(text) {
		at += len(line)
		if call := strings.TrimSpace(line); !strings.HasPrefix(call, edgePrefix) || !strings.HasSuffix(call, "(vlSelf);") {
			start = -1
			continue
		}
		if start < 0 {
			start = at - len(line)
		}
		if at-1-start > len(longest) {
			longest = text[start : at-1]
		}
	}
	return longest
}

// cutFunction takes a function's definition out of the file that has it, and returns its body.
func cutFunction(files map[string]string, function string) (body string, ok bool) {
	for name, text := range files {
		before, rest, found := strings.Cut(text, "void "+function+"("+rootClass+"* vlSelf) {\n")
		if !found {
			continue
		}
		body, after, ok := strings.Cut(rest, "\n}\n")
		files[name] = strings.TrimSuffix(before, "VL_INLINE_OPT ") + after
		return body, ok
	}
	return "", false
}
