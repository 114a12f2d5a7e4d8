package hdl

type kind int

const (
	kindWire kind = iota
	kindRegister
	kindInput
	kindOutput
	kindLocal // an argument or variable of a function
)

// A signal is anything with a name in the SystemVerilog.
type signal struct {
	module *Module
	name   string
	doc    string
	kind   kind
	form   *form
	made   site

	driver   *expr   // wires and outputs; for the input of a child, the parent's value
	from     *signal // a wire that a child's output drives
	drivenAt site

	reset   *expr // registers; nil if not reset
	updates []update

	shape any  // a Go value of its type
	probe bool // only properties may depend on it
	free  bool // in a proof it is an input

	liveness
}

// An update gives a register its next value when cond holds and no earlier update's does.
type update struct{ cond, value *expr }

func (s *signal) ref() *expr { return node(expr{op: opRef, width: s.form.width, sig: s}) }

// A Module is one instance in the design.
type Module struct {
	parent   *Module
	kind     string // names the SystemVerilog module
	instance string
	doc      string
	made     site
	reset    *expr // in the parent; nil for the parent's own

	names      map[string]bool
	signals    []*signal
	memories   []*memory
	functions  []*Function
	children   []*Module
	properties []property
	probes     int // names given to them
	taps       []tap
	note       string // documents the next signal

	pure   bool // the scope of a Function
	frugal bool
}

func newModule(parent *Module, instance, kind, doc string) *Module {
	checkName("x" + kind)
	return &Module{parent: parent, instance: instance, kind: kind, doc: doc, made: here(),
		names: map[string]bool{"clk_i": true, "rst_i": true, unusedName: true, unusedGhostName: true}}
}

// Child opens an instance inside m. Its kind names the SystemVerilog module, and doc heads the file.
func (m *Module) Child(instance, kind, doc string) *Module {
	Require(!m.pure, "a function cannot hold a module")
	m.claim("u_" + instance)
	child := newModule(m, "u_"+instance, kind, doc)
	m.children = append(m.children, child)
	return child
}

// ResetBy resets a child when the given bit of its parent holds, in place of the parent's reset.
func (m *Module) ResetBy(reset Bit) { m.reset = m.parent.own(reset.expr()) }

// BeFrugal asks the cells that are made later, in m and beneath it, for their forms with the fewest LUTs. Those behave the same.
func (m *Module) BeFrugal() { m.frugal = true }

// Frugal reports whether that was asked.
func (m *Module) Frugal() bool { return m.frugal || m.parent != nil && m.parent.Frugal() }

// Note puts a comment above the next signal or memory that is declared.
func (m *Module) Note(doc string) *Module {
	m.note = doc
	return m
}

func (m *Module) takeNote() (doc string) {
	doc, m.note = m.note, ""
	return doc
}

func (m *Module) claim(name string) {
	checkName(name)
	Require(!m.names[name], "%s already has something named %s", m.kind, name)
	m.names[name] = true
}

func (m *Module) declare(name string, k kind, shape any) *signal {
	Require(!m.pure || k == kindLocal, "a function can hold only Let values, and %s is not one", name)
	m.claim(name)
	s := &signal{module: m, name: name, doc: m.takeNote(), kind: k, form: formOf(shape), shape: shape, made: here()}
	Require(s.form.width > 0, "%s has no bits", name)
	m.signals = append(m.signals, s)
	return s
}

// own checks that e has a value and that m can see all that it reads.
func (m *Module) own(e *expr) *expr {
	home := m
	if m.pure {
		home = m.parent
	}
	e.walk(func(e *expr) {
		switch e.op {
		case opShape:
			fail("a shape, or a field that was never given a value, is used as a value")
		case opRef:
			if e.sig.module != m {
				fail("%s belongs to %s and cannot be used in %s: pass it through a port", e.sig.name, e.sig.module.kind, m.kind)
			}
		case opCall:
			Require(e.fn.scope.parent == home, "function %s belongs to another module", e.fn.name)
		case opIndex:
			Require(e.mem.module == home, "memory %s belongs to another module", e.mem.name)
		default:
		}
	})
	return e
}

// packed is all the bits of v, after checking that each field has a value.
func (m *Module) packed(v any) *expr {
	parts := leaves(v)
	for i, p := range parts {
		if p.op == opShape {
			fail("%s%s has a shape but no value", formOf(v).name, formOf(v).fields()[i].Name)
		}
	}
	return m.own(concat(parts...))
}

func view[T any](s *signal, shape T) T { return Unpack(shape, UInt{s.ref()}) }

// Let gives a value a name.
func Let[T any](m *Module, name string, v T) T {
	k := kindWire
	if m.pure {
		k = kindLocal
	}
	s := m.declare(name, k, v)
	s.driver, s.drivenAt = m.packed(v), s.made
	return view(s, v)
}

// Wire declares a value that [Drive] gives later, for feedback.
func Wire[T any](m *Module, name string, shape T) T {
	return view(m.declare(name, kindWire, shape), shape)
}

// Drive gives a Wire its value.
func Drive[T any](wire, v T) {
	target := concat(leaves(wire)...)
	Require(target.op == opRef && target.width == target.sig.form.width, "only a whole Wire can be driven")
	s := target.sig
	Require(s.kind == kindWire && s.from == nil, "%s is driven twice: it is not a Wire (see %s)", s.name, s.made)
	if s.driver != nil {
		fail("%s is driven twice; first at %s", s.name, s.drivenAt)
	}
	matching(s.name, wire, v)
	s.driver, s.drivenAt = s.module.packed(v), here()
}

// In passes a value of m's parent into m, through the port name_i.
func In[T any](m *Module, name string, outer T) T {
	Require(m.parent != nil, "the top module has no parent: use Input")
	s := m.declare(name+"_i", kindInput, outer)
	s.driver, s.drivenAt = m.parent.packed(outer), s.made
	return view(s, outer)
}

// Out passes a value of m to its parent, through the port name_o.
func Out[T any](m *Module, name string, inner T) T {
	Require(m.parent != nil, "the top module has no parent: use Output")
	port := m.output(name, inner)
	s := m.parent.declare(m.instance[len("u_"):]+"_"+name, kindWire, inner)
	s.from = port
	return view(s, inner)
}

func (m *Module) output(name string, v any) *signal {
	s := m.declare(name+"_o", kindOutput, v)
	s.driver, s.drivenAt = m.packed(v), s.made
	return s
}

// Input declares the port name_i of the top module.
func Input[T any](m *Module, name string, shape T) T {
	Require(m.parent == nil, "only the top module has bare inputs: use In")
	return view(m.declare(name+"_i", kindInput, shape), shape)
}

// Output declares the port name_o of the top module.
func Output[T any](m *Module, name string, v T) {
	Require(m.parent == nil, "only the top module has bare outputs: use Out")
	m.output(name, v)
}

// Resetting is m's reset.
func (m *Module) Resetting() Bit {
	return Bit{(&signal{module: m, name: "rst_i", kind: kindInput, form: &form{width: 1}}).ref()}
}
