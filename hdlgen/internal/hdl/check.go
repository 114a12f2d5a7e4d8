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

// markLive finds what a module's ports and assertions depend on. The rest, such as the fields of a
// header that nothing reads, is left out of the text.
func markLive(m *Module) {
	for _, s := range m.signals {
		if s.kind == kindInput || s.kind == kindOutput || s.from != nil {
			keep(s.ref())
		}
	}
	for _, a := range m.assertions {
		keep(a.holds)
	}
	keep(m.reset)
}

func keep(exprs ...*expr) {
	for _, root := range exprs {
		if root == nil {
			continue
		}
		root.walk(func(e *expr) {
			switch {
			case e.op == opRef && !e.sig.live:
				e.sig.live = true
				keep(e.sig.driver)
				for _, u := range e.sig.updates {
					keep(u.cond, u.value)
				}
			case e.op == opCall && !e.fn.live:
				e.fn.live = true
				keep(e.fn.result)
			case e.op == opIndex && !e.mem.live:
				e.mem.live = true
				if w := e.mem.write; w != nil {
					keep(w.enable, w.address, w.data, w.lanes)
				}
			}
		})
	}
}
