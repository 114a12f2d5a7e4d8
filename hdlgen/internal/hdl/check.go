package hdl

import (
	"slices"
	"strings"
)

// each visits m and every module beneath it, children first.
func (m *Module) each(visit func(*Module)) {
	for _, child := range m.children {
		child.each(visit)
	}
	visit(m)
}

func checkDriven(m *Module) {
	for _, s := range m.signals {
		if s.kind == kindWire && s.driver == nil && s.from == nil || s.kind == kindRegister && s.updates == nil {
			s.made.fail("%s in %s is never driven", s.name, m.kind)
		}
	}
	for _, mem := range m.memories {
		if mem.contents == nil && mem.write == nil {
			mem.made.fail("%s in %s is never driven", mem.name, m.kind)
		}
	}
}

// checkLoops refuses a signal that depends on itself within a cycle. It treats a struct or vector
// as one signal, as simulators do when they order their work.
func checkLoops(top *Module) {
	done := map[*signal]bool{}
	var path []*signal
	var visit func(s *signal)
	visit = func(s *signal) {
		if done[s] {
			return
		}
		if i := slices.Index(path, s); i >= 0 {
			var names []string
			for _, p := range path[i:] {
				names = append(names, p.module.kind+"."+p.name)
			}
			s.drivenAt.fail("combinational loop: %s <- %s", strings.Join(names, " <- "), names[0])
		}
		path = append(path, s)
		if s.from != nil {
			s.drivenAt = s.made
			visit(s.from)
		} else if s.driver != nil {
			s.driver.walk(func(e *expr) {
				if e.op == opRef {
					visit(e.sig)
				}
			})
		}
		path, done[s] = path[:len(path)-1], true
	}
	top.each(func(m *Module) {
		for _, s := range m.signals {
			visit(s)
		}
	})
}
