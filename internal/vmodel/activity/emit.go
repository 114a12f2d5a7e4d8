package activity

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
)

//go:embed support.h
var support string

// fileBytes is how much C++ goes into a file, so that several cores can compile a large design.
const fileBytes = 2 << 20

// An emitter writes the C++ of a grouped program.
type emitter struct {
	*program
	groups   []*group
	privates map[*group][]*variable
	out      strings.Builder
}

func newEmitter(p *program, groups []*group) *emitter {
	e := &emitter{program: p, groups: groups, privates: map[*group][]*variable{}}
	for _, v := range p.variables {
		// Verilator carries nothing in these from one edge to the next.
		if len(v.accesses) > 0 && !v.outside && !v.shared && (v.cType != "" || (v.scratch() || v.delayed()) && v.writtenFirst()) {
			g := v.accesses[0].group()
			if v.private = !slices.ContainsFunc(v.accesses, func(a access) bool { return a.group() != g }); v.private {
				e.privates[g] = append(e.privates[g], v)
			}
		}
	}
	return e
}

// writtenFirst reports whether the first step that uses v writes it.
func (v *variable) writtenFirst() bool {
	return slices.ContainsFunc(v.accesses, func(a access) bool { return a.write && a.step == v.accesses[0].step })
}

func (a access) group() *group { return a.step.atom.group }

// spelling names v. A local that several groups share becomes a member, since a skipped group's results must last.
func (v *variable) spelling() string {
	switch {
	case v.private:
		return fmt.Sprint("v", v.id)
	case v.cType != "":
		return fmt.Sprint("self.vmodel.v", v.id)
	}
	return "self." + v.name
}

func (v *variable) typeName() string {
	if v.cType != "" {
		return v.cType
	}
	return "decltype(" + rootClass + "::" + v.name + ") "
}

func (e *emitter) printf(format string, args ...any) { fmt.Fprintf(&e.out, format, args...) }

// header adds the flags, the shared locals and the last values of what other code writes to the model's class.
func (e *emitter) header(text string) (string, error) {
	const includes, members = "#include \"verilated.h\"\n", "    // INTERNAL VARIABLES\n"
	if !strings.Contains(text, includes) || !strings.Contains(text, members) {
		return "", errors.New(RootHeader + " has an unknown layout")
	}
	e.out.Reset()
	words := (len(e.groups) + 63) / 64
	e.printf("struct {\nQData flags[%d] = {%s~0ULL >> %d};\n", words, strings.Repeat("~0ULL, ", words-1), 64*words-len(e.groups))
	for _, v := range e.variables {
		if v.outside || v.cType != "" && !v.private && len(v.accesses) > 0 {
			e.printf("%sv%d;\n", v.typeName(), v.id)
		}
	}
	e.printf("} vmodel{};\n")
	return strings.NewReplacer(includes, includes+support, members, e.out.String()+members).Replace(text), nil
}

// files returns the functions of the groups, and the one that runs them.
func (e *emitter) files(externs string) map[string]string {
	files := map[string]string{}
	flush := func() {
		files[fmt.Sprintf("activity%d.cpp", len(files))] = "#include \"Vmodel__Syms.h\"\n#include \"" + RootHeader + "\"\n" + externs + e.out.String()
		e.out.Reset()
	}
	for _, g := range e.groups {
		if e.out.Len() > fileBytes {
			flush()
		}
		e.printf("void vmodel_group%d(%s& self) {\nVmodel__Syms* const vlSymsp = self.vlSymsp;\n", g.id, rootClass)
		for _, v := range e.privates[g] {
			e.printf("%s%s{};\n", v.typeName(), v.spelling())
		}
		e.block(g.steps, 0)
		e.printf("}\n")
	}
	e.edge()
	flush()
	return files
}

// edge writes the function that looks for changes from outside, and then runs the groups.
func (e *emitter) edge() {
	var table, after strings.Builder
	for _, g := range e.groups {
		e.printf("void vmodel_group%d(%s&);\n", g.id, rootClass)
		fmt.Fprintf(&table, "vmodel_group%d,\n", g.id)
	}
	e.printf("static void (*const vmodel_groups[])(%s&) = {\n%s};\nvoid vmodel_edge(%[1]s& self) {\n", rootClass, &table)
	for _, v := range e.variables {
		if !v.outside {
			continue
		}
		var users []int
		for _, a := range v.accesses {
			users = append(users, a.group().id)
		}
		remember := fmt.Sprintf("vmodel_set(self.vmodel.v%d, %s)", v.id, v.spelling())
		e.printf("if (VL_UNLIKELY(%s)) {\n%s}\n", remember, raise(users, ""))
		if slices.ContainsFunc(v.accesses, func(a access) bool { return a.write }) {
			after.WriteString(remember + ";\n")
		}
	}
	e.printf("vmodel_run(self, self.vmodel.flags, vmodel_groups);\n%s}\n", &after)
}

// raise returns the statements that raise the flags of some groups, masked by a suffix.
func raise(ids []int, suffix string) string {
	slices.Sort(ids)
	var text strings.Builder
	var mask uint64
	for i, id := range ids {
		if mask |= 1 << (id % 64); i == len(ids)-1 || ids[i+1]/64 != id/64 {
			fmt.Fprintf(&text, "self.vmodel.flags[%d] |= %#xULL%s;\n", id/64, mask, suffix)
			mask = 0
		}
	}
	return text.String()
}

// readers returns the groups that must run again if s changes a place. Its own is one only if that has read the place by then.
func (s *step) readers(at place) (ids []int) {
	if at.v.private {
		return nil
	}
	written := access{s, at.word, true}
	for _, a := range at.v.accesses {
		if !a.write && a.meets(written) && (a.group() != written.group() || a.step.index <= s.index) {
			ids = append(ids, a.group().id)
		}
	}
	return ids
}

// block writes steps whose paths agree for so many tests. Changes that raise the same flags share a variable.
func (e *emitter) block(steps []*step, depth int) {
	var raises []string
	changed := func(ids []int) string {
		text := raise(ids, " & -QData(changed != 0)")
		i := slices.Index(raises, text)
		if i < 0 {
			i, raises = len(raises), append(raises, text)
			e.printf("QData changed%d = 0;\n", i)
		}
		return fmt.Sprint("changed", i)
	}
	for len(steps) > 0 {
		if len(steps[0].path) == depth {
			e.step(steps[0], changed)
			steps = steps[1:]
			continue
		}
		t := steps[0].path[depth].test
		side := func(taken bool) {
			n := 0
			for n < len(steps) && len(steps[n].path) > depth && steps[n].path[depth] == (branch{t, taken}) {
				n++
			}
			e.block(steps[:n], depth+1)
			steps = steps[n:]
		}
		e.printf("if (%s) {\n", spell(t.code))
		side(true)
		e.printf("} else {\n")
		side(false)
		e.printf("}\n")
	}
	for i, text := range raises {
		e.out.WriteString(strings.ReplaceAll(text, "changed", fmt.Sprint("changed", i)))
	}
}

func (e *emitter) step(s *step, changed func(ids []int) string) {
	code := spell(s.code)
	if s.assigns {
		if target, ids := spell(s.targets[0]), s.readers(placeAt(s.targets[0])); ids != nil {
			e.printf("%s |= vmodel_set(%s, %s);\n", changed(ids), target, code)
		} else {
			e.printf("%s = %s;\n", target, code)
		}
		return
	}
	var after strings.Builder
	for i, target := range s.targets {
		if ids := s.readers(placeAt(target)); ids != nil {
			e.printf("auto was%d_%d = %s;\n", s.index, i, spell(target))
			fmt.Fprintf(&after, "%s |= vmodel_set(was%d_%d, %s);\n", changed(ids), s.index, i, spell(target))
		}
	}
	if s.prints { // it must do so again in the next cycle
		after.WriteString(raise([]int{s.atom.group.id}, ""))
	}
	e.printf("%s;\n%s", code, &after)
}
