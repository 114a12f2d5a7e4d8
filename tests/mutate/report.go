package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// goal is the share of a sample that must be caught, in percent.
const goal = 90

type report struct {
	title     string
	sampled   bool // or else the user named the mutants
	results   []result
	explained map[string]explanation
	all       []*mutant
}

func (r report) isExplained(x result) bool {
	_, ok := r.explained[x.Mutant.ID]
	return ok && x.Verdict == survived
}

// print writes Markdown.
func (r report) print(w io.Writer) {
	fmt.Fprintf(w, "%s. %d passed over as no mutants.\n\n", r.title, count(r.results, void))
	fmt.Fprintln(w, "| Package | Mutants | Caught | Survived, explained | Survived, unexplained | Timed out | Not judged | CPU s a mutant |")
	fmt.Fprintln(w, "|---|--:|--:|--:|--:|--:|--:|--:|")
	byPackage := map[string][]result{}
	for _, x := range r.results {
		name := "`" + path.Dir(x.Mutant.in.name()) + "`"
		byPackage[name] = append(byPackage[name], x)
	}
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		r.printRow(w, name, byPackage[name])
	}
	r.printRow(w, "All", r.results)

	for _, x := range r.results {
		if r.sampled && (x.Verdict == caught || x.Verdict == void || r.isExplained(x)) {
			continue
		}
		fmt.Fprintf(w, "\n%s: %s\n\n    id = %q\n    place = %q\n    change = %q\n", x.Mutant.position(), x.Verdict, x.Mutant.ID, x.Mutant.Place, x.Mutant.Change)
		if x.Detail != "" {
			fmt.Fprintf(w, "\n    %s\n", strings.ReplaceAll(x.Detail, "\n", "\n    "))
		}
	}
}

// printRow charges the time spent on void changes to the mutants.
func (r report) printRow(w io.Writer, name string, results []result) {
	mutants, explained, seconds := len(results)-count(results, void), 0, 0.0
	for _, x := range results {
		seconds += x.CPUSeconds
		if r.isExplained(x) {
			explained++
		}
	}
	if mutants > 0 {
		fmt.Fprintf(w, "| %s | %d | %d | %d | %d | %d | %d | %.0f |\n", name, mutants, count(results, caught), explained,
			count(results, survived)-explained, count(results, late), count(results, broken), seconds/float64(mutants))
	}
}

// check lists all that falls short. Only a catch counts towards the goal.
func (r report) check() error {
	var faults []error
	mutants, catches := len(r.results)-count(r.results, void), count(r.results, caught)
	if mutants == 0 {
		faults = append(faults, errors.New("no change made a mutant"))
	}
	if r.sampled && 100*catches < goal*mutants {
		faults = append(faults, fmt.Errorf("%d of %d mutants were caught, which is under %d%%", catches, mutants, goal))
	}
	for _, x := range r.results {
		switch {
		case x.Verdict == survived && !r.isExplained(x):
			faults = append(faults, fmt.Errorf("%s survived: add a test, or explain it in %s", x.Mutant.ID, survivorsFile))
		case x.Verdict == late || x.Verdict == broken:
			faults = append(faults, fmt.Errorf("%s has no verdict: %s", x.Mutant.ID, firstLine(x.Detail)))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.explained)) {
		faults = append(faults, r.explained[id].check(r.all, r.results))
	}
	return errors.Join(faults...)
}
