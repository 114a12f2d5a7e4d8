package hdl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Design is finished SystemVerilog.
type Design struct {
	Top   string
	Files []File // in the order in which to compile them
	Ports []Port // of the top module, without clk_i

	BlockRAMs []string // as module.array
}

// A File holds one module, or the package of shared types and constants.
type File struct{ Name, Text string }

// A Port is a port of the top module.
type Port struct {
	Name   string
	Width  int
	Input  bool
	Fields []Field
}

// A Field is one vector of a port, named by its path with a leading dot; a plain port has one with no name.
type Field struct {
	Name      string
	Lo, Width int
}

// Elaborate runs a generator on the empty top module prefix_kind, checks the result and prints it.
// The same generator always gives the same text.
func Elaborate(prefix, kind, doc string, generate func(top *Module)) (*Design, error) {
	return elaborate(prefix, kind, doc, generate, markLive)
}

// elaborate prints what mark finds live.
func elaborate(prefix, kind, doc string, generate, mark func(top *Module)) (design *Design, err error) {
	defer func() {
		if r := recover(); r != nil {
			mistake, ok := r.(*Error)
			if !ok {
				panic(r)
			}
			err = mistake
		}
	}()
	top := newModule(nil, "", kind, doc)
	generate(top)
	top.each(checkDriven)
	checkLoops(top)
	mark(top)

	lib := &library{prefix: prefix, typeNames: map[string]string{}, taken: map[string]bool{},
		constants: map[string]*expr{}, selectors: map[string]string{},
		moduleNames: map[*Module]string{}, byText: map[string]string{}}
	top.each(lib.add)
	design = &Design{Top: lib.moduleNames[top], Files: append([]File{lib.packageFile()}, lib.files...), BlockRAMs: lib.blockRAMs}
	design.Ports = []Port{{Name: "rst_i", Width: 1, Input: true, Fields: []Field{{Width: 1}}}}
	for _, s := range top.signals {
		if s.live && (s.kind == kindInput || s.kind == kindOutput) {
			design.Ports = append(design.Ports, Port{s.name, s.form.width, s.kind == kindInput, s.form.fields()})
		}
	}
	return design, nil
}

// A library collects the distinct modules, types and constants of a design.
type library struct {
	prefix      string
	files       []File
	blockRAMs   []string
	moduleNames map[*Module]string
	byText      map[string]string // module names
	typeNames   map[string]string // by Go name and definition
	typedefs    []string
	constants   map[string]*expr
	selectors   map[string]string // functions, by name
	taken       map[string]bool
}

func (l *library) packageName() string { return l.prefix + "_pkg" }

// unique claims the first free name among base, base_hint and base_hint_2 onward.
func (l *library) unique(base, hint, suffix string) string {
	name := base + suffix
	for n := 1; l.taken[name]; n++ {
		name = base + "_" + hint + suffix
		if n > 1 {
			name = fmt.Sprintf("%s_%s_%d%s", base, hint, n, suffix)
		}
	}
	l.taken[name] = true
	return name
}

func header(source string) string {
	return "// Code generated from " + source + ". DO NOT EDIT.\n// SPDX-License-Identifier: Apache-2.0\n\n"
}

// add prints a module, unless an earlier instance had the same text.
func (l *library) add(m *Module) {
	body := printModule(l, m)
	key := m.kind + "\n" + m.doc + "\n" + body
	name, seen := l.byText[key]
	if !seen {
		name = l.unique(l.prefix+"_"+m.kind, strings.TrimPrefix(m.instance, "u_"), "")
		l.byText[key] = name
		l.files = append(l.files, File{name + ".sv", header(m.made.file()) + comment("", m.doc) + "module " + name + body})
		for _, mem := range m.memories {
			if mem.live && !mem.ghost && mem.style == Block {
				l.blockRAMs = append(l.blockRAMs, name+"."+mem.name)
			}
		}
	}
	l.moduleNames[m] = name
}

// typeName spells a form, defining it in the package at its first use. scope is "" within the package.
func (l *library) typeName(f *form, scope string) string {
	if f.members == nil {
		if f.width == 1 {
			return "logic"
		}
		return fmt.Sprintf("logic [%d:0]", f.width-1)
	}
	var rows [][]string
	for _, m := range f.members {
		row := []string{l.typeName(m.form, ""), m.name + ";"}
		if m.doc != "" {
			row = append(row, "// "+m.doc)
		}
		rows = append(rows, row)
	}
	body := columns("    ", rows)
	name, seen := l.typeNames[f.name+body]
	if !seen {
		name = l.unique(f.name, fmt.Sprint("w", f.width), "_t")
		l.typeNames[f.name+body] = name
		l.typedefs = append(l.typedefs, "  typedef struct packed {\n"+body+"  } "+name+";\n\n")
	}
	return scope + name
}

func (l *library) constant(e *expr) string {
	if first, ok := l.constants[e.text]; ok {
		Require(same(first, e), "the constant %s has two values or widths", e.text)
	}
	l.constants[e.text] = e
	return l.packageName() + "::" + e.text
}

// selector names a function of the package that picks e's bits from its operand.
func (l *library) selector(e *expr) string {
	from := e.args[0].width
	name, selection := fmt.Sprintf("bits_%d_%d_of_%d", e.lo+e.width-1, e.lo, from), fmt.Sprintf("%d:%d", e.lo+e.width-1, e.lo)
	if e.width == 1 {
		name, selection = fmt.Sprintf("bit_%d_of_%d", e.lo, from), fmt.Sprint(e.lo)
	}
	l.selectors[name] = fmt.Sprintf("  function automatic %s %s(input logic [%d:0] partly_unused);\n    %[2]s = partly_unused[%[4]s];\n  endfunction\n\n",
		l.typeName(&form{width: e.width}, ""), name, from-1, selection)
	return l.packageName() + "::" + name
}

func (l *library) packageFile() File {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(l.constants)) {
		e := l.constants[name]
		rows = append(rows, []string{"localparam " + l.typeName(&form{width: e.width}, ""), name, "= " + literal(e) + ";"})
	}
	definitions := l.typedefs
	for _, name := range slices.Sorted(maps.Keys(l.selectors)) {
		definitions = append(definitions, l.selectors[name])
	}
	return File{l.packageName() + ".sv", header("the generators' types and constants") +
		"package " + l.packageName() + ";\n\n" + columns("  ", rows) + "\n" + strings.Join(definitions, "") + "endpackage\n"}
}
