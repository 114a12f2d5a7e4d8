package activity

import (
	"regexp"
	"slices"
	"strings"
)

// An atom is steps that must run together, such as all that write one variable.
type atom struct {
	steps  []*step
	needs  []*atom // those that must run before it
	feeder *atom   // the one whose delayed assignment it completes
	kind
	group *group

	merged     *atom // the atom that it became part of
	order, low int   // of the search for cycles
}

// A kind is what the atoms of a group have in common.
type kind struct {
	module   string
	restless bool
}

func (a *atom) root() *atom {
	if a.merged == nil {
		return a
	}
	a.merged = a.merged.root()
	return a.merged
}

func join(a, b *atom) {
	if a, b = a.root(), b.root(); a != b {
		b.merged = a
	}
}

// scratch reports whether v is one of Verilator's temporaries, which serve one statement of the design.
func (v *variable) scratch() bool {
	return slices.ContainsFunc([]string{"__Vtemp", "__Vfunc", "__Vtask", "__Vle"}, func(s string) bool { return strings.Contains(v.name, s) })
}

// delayed reports whether v holds a non-blocking assignment until the edge ends.
func (v *variable) delayed() bool { return strings.HasPrefix(v.name, "__Vdly") }

// decoration is what Verilator adds to the name of a signal, to name what delays an assignment to it.
var decoration = regexp.MustCompile(`^__Vdly[A-Za-z0-9]*__|__v\d+$`)

// excludes reports whether s and t lie on opposite sides of one test.
func (s *step) excludes(t *step) bool {
	for i := range min(len(s.path), len(t.path)) {
		if s.path[i] != t.path[i] {
			return s.path[i].test == t.path[i].test
		}
	}
	return false
}

// meets reports whether two accesses to one variable can touch the same bits in one edge.
func (a access) meets(b access) bool {
	return (a.word == b.word || a.word == whole || b.word == whole) && !a.step.excludes(b.step)
}

func (s *step) note(at place, write bool) {
	a := access{s, at.word, write}
	if n := len(at.v.accesses); n == 0 || at.v.accesses[n-1] != a {
		at.v.accesses = append(at.v.accesses, a)
	}
}

func (s *step) noteReads(code []token) {
	for i, t := range code {
		if t.v != nil {
			s.note(placeAt(code[i:]), false)
		}
	}
}

func (s *step) noteAccesses() {
	for _, b := range s.path {
		s.noteReads(b.code)
	}
	s.noteReads(s.code)
	for _, target := range s.targets {
		s.noteReads(target[1:])
		s.note(placeAt(target), true)
	}
}

// atoms divides the program into atoms, each after all that it needs.
func (p *program) atoms() []*atom {
	for _, s := range p.steps {
		s.atom = &atom{}
		s.noteAccesses()
	}
	p.joinWriters()
	p.joinTests()
	p.link()
	ordered := p.joinCycles()
	p.link()
	for _, s := range p.steps {
		s.atom.steps = append(s.atom.steps, s)
	}
	nameModules(ordered)
	return ordered
}

// joinWriters joins the writers of each variable or RAM port, and all users of each temporary.
func (p *program) joinWriters() {
	first := map[string]*atom{}
	for _, v := range p.variables {
		key, scratch := v.spelling(), v.scratch()
		if v.delayed() {
			key = decoration.ReplaceAllString(v.name, "")
		}
		for _, a := range v.accesses {
			if a.write || scratch {
				if first[key] == nil {
					first[key] = a.step.atom
				}
				join(first[key], a.step.atom)
			}
		}
	}
}

// joinTests keeps an if statement whole if it changes its own condition, and a message with what follows it.
func (p *program) joinTests() {
	done := map[*test]bool{}
	for i, s := range p.steps {
		if i > 0 && s.prints && p.steps[i-1].prints && slices.Equal(s.path, p.steps[i-1].path) {
			join(p.steps[i-1].atom, s.atom)
		}
		for _, b := range s.path {
			reads := func(target []token) bool {
				return slices.ContainsFunc(b.code, func(t token) bool { return t.v == target[0].v })
			}
			if !done[b.test] && slices.ContainsFunc(s.targets, reads) {
				done[b.test] = true
				for _, t := range p.steps[b.first:b.end] {
					join(s.atom, t.atom)
				}
			}
		}
	}
}

// link has each atom need those that Verilator put before it, where one writes what the other uses.
func (p *program) link() {
	for _, s := range p.steps {
		s.atom = s.atom.root()
		s.atom.needs, s.atom.feeder = nil, nil
	}
	linked := map[[2]*atom]bool{}
	for _, v := range p.variables {
		for _, w := range v.accesses {
			if !w.write {
				continue
			}
			for _, a := range v.accesses {
				early, late := w.step.atom, a.step.atom
				if early == late || !w.meets(a) {
					continue
				}
				if a.step.index < w.step.index {
					early, late = late, early
				} else if v.delayed() {
					late.feeder = early
				}
				if edge := [2]*atom{early, late}; !linked[edge] {
					linked[edge] = true
					late.needs = append(late.needs, early)
				}
			}
		}
	}
}

// joinCycles joins atoms that need each other, by Tarjan's algorithm, and returns all in order.
func (p *program) joinCycles() (ordered []*atom) {
	const finished = 1 << 30
	var stack []*atom
	var visit func(a *atom)
	visited := 0
	visit = func(a *atom) {
		visited++
		a.order, a.low = visited, visited
		base := len(stack)
		stack = append(stack, a)
		for _, b := range a.needs {
			if b.order == 0 {
				visit(b)
			}
			a.low = min(a.low, b.low)
		}
		if a.low == a.order {
			for _, b := range stack[base:] {
				join(a, b)
				b.low = finished
			}
			stack, ordered = stack[:base], append(ordered, a)
		}
	}
	for _, s := range p.steps {
		if s.atom.order == 0 {
			visit(s.atom)
		}
	}
	return ordered
}

// nameModules finds the instance that each atom belongs to. Logic without a name goes with what needs it.
func nameModules(ordered []*atom) {
	for _, a := range slices.Backward(ordered) {
		for _, s := range a.steps {
			names := slices.Concat(s.targets...)
			if s.prints {
				for _, b := range s.path {
					names = slices.Concat(b.code, names)
				}
			}
			if i := slices.IndexFunc(names, func(t token) bool { return t.v != nil }); i >= 0 && !names[i].v.scratch() {
				if name := names[i].v.name; strings.Contains(name, "__DOT__") {
					a.module = decoration.ReplaceAllString(name[:strings.LastIndex(name, "__DOT__")], "")
					break
				}
			}
		}
		for _, b := range a.needs {
			b.module = a.module
		}
	}
}
