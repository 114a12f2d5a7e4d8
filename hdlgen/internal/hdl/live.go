package hdl

// liveness says whether a signal or memory is printed.
type liveness struct {
	live  bool
	ghost bool // only assertions depend on it, so synthesis does not see it
}

// markLive finds what the ports and the assertions depend on. The rest, such as the fields of a
// header that nothing reads, is left out of the text.
func markLive(top *Module) {
	circuit, ghosts := marker{strict: true}, marker{ghost: true}
	top.each(func(m *Module) {
		for _, s := range m.signals {
			if !s.probe && (s.kind == kindInput || s.kind == kindOutput || s.from != nil) {
				circuit.keep(s.ref())
			}
		}
		circuit.keep(m.reset)
	})
	top.each(func(m *Module) {
		for _, p := range m.properties {
			if p.kind == Assertion {
				ghosts.keep(p.cond)
			}
		}
	})
}

// A marker makes live all that some values depend on, through any ports.
type marker struct {
	ghost  bool // what it finds is
	strict bool // it must find no probe
}

func (k marker) keep(exprs ...*expr) {
	for _, root := range exprs {
		if root != nil {
			root.walk(k.visit)
		}
	}
}

func (k marker) visit(e *expr) {
	switch found := (liveness{true, k.ghost}); {
	case e.op == opRef && !e.sig.live:
		s := e.sig
		if s.probe && k.strict {
			s.made.fail("%s in %s is only for properties, but the circuit depends on it", s.name, s.module.kind)
		}
		s.liveness = found
		k.keep(s.driver, s.module.reset)
		if s.from != nil {
			k.keep(s.from.ref())
		}
		for _, u := range s.updates {
			k.keep(u.cond, u.value)
		}
	case e.op == opCall && !e.fn.live:
		e.fn.live = true
		marker{strict: k.strict}.keep(e.fn.result)
	case e.op == opIndex && !e.mem.live:
		e.mem.liveness = found
		if w := e.mem.write; w != nil {
			k.keep(w.enable, w.address, w.data, w.lanes)
		}
	}
}
