package hdl

import (
	"fmt"
	"slices"
)

// A Model is a design for a prover: the same logic, cut down to what its properties depend on, and with those as its outputs.
type Model struct {
	*Design
	Checks  []Check
	Signals []Port // named by their paths
}

// A Check is a property, as a bit that is set in each cycle in which it is broken or, for a cover, reached.
type Check struct {
	Kind   PropertyKind
	Name   string // its module's path and its message, as in "window/windows: the queue overflowed"
	Output string
}

// ElaborateModel is [Elaborate] for a proof of those properties that wanted accepts.
func ElaborateModel(generate func(top *Module), wanted func(Check) bool) (*Model, error) {
	model := new(Model)
	var err error
	model.Design, err = elaborate("proof", "top", "", func(top *Module) {
		generate(top)
		top.each(func(m *Module) { model.expose(top, m, wanted) })
	}, func(top *Module) {
		for _, c := range model.Checks {
			s, _, _ := top.part(c.Output)
			marker{}.keep(s.ref())
		}
		top.each(model.prune)
	})
	return model, err
}

// expose makes outputs of m's properties, and inputs of its free signals.
func (model *Model) expose(top, m *Module, wanted func(Check) bool) {
	for _, p := range m.properties {
		name := fmt.Sprint("check_", len(model.Checks))
		c, hit := Check{p.kind, m.path() + ": " + p.message, name + "_o"}, Bit{p.cond}
		if p.kind != Cover {
			hit = hit.Not()
		}
		if wanted(c) {
			Output(top, name, observeFrom(top, m, hit.And(m.Resetting().Not())))
			model.Checks = append(model.Checks, c)
		}
	}
	m.properties = nil
	for _, s := range m.signals {
		if s.free {
			s.driver = observeFrom(m, top, Input(top, top.nextProbe(), Bits(s.form.width))).e
		}
	}
}

// prune drops the children that no property depends on, and lists the signals that are left.
func (model *Model) prune(m *Module) {
	m.children = filter(m.children, func(child *Module) bool {
		return slices.ContainsFunc(child.signals, func(s *signal) bool { return s.live })
	})
	for _, s := range m.signals {
		if s.live && (!s.probe || s.kind == kindWire && s.from == nil) {
			model.Signals = append(model.Signals, Port{Name: m.pathTo(s.name), Width: s.form.width, Fields: s.form.fields()})
		}
	}
}

func (m *Module) path() string {
	if m.parent == nil {
		return ""
	}
	return m.parent.pathTo(m.name())
}

func (m *Module) pathTo(name string) string {
	if m.parent == nil {
		return name
	}
	return m.path() + "/" + name
}
