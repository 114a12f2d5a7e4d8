package hdl

import (
	"slices"
	"strings"
)

// A proof's set-up reaches into the blocks beneath it by paths: instances as Child named them, and then a signal as
// the SystemVerilog does, with or without a field, as in "window/windows/state_q.front.word".

// locate gives the module of a path, and the path's last part.
func (m *Module) locate(path string) (*Module, string) {
	instance, rest, nested := strings.Cut(path, "/")
	if !nested {
		return m, path
	}
	return pick(m, "instance", m.children, instance, func(c *Module) string { return c.name() }).locate(rest)
}

func (m *Module) name() string { return strings.TrimPrefix(m.instance, "u_") }

func pick[T any](m *Module, what string, among []T, name string, nameOf func(T) string) T {
	var names []string
	for _, v := range among {
		names = append(names, nameOf(v))
	}
	i := slices.Index(names, name)
	Require(i >= 0, "%s has no %s %s, only %s", m.kind, what, name, strings.Join(names, ", "))
	return among[i]
}

// part gives the signal that a path names, and its bits there.
func (m *Module) part(path string) (s *signal, lo, width int) {
	m, name := m.locate(path)
	names := strings.Split(name, ".")
	s = pick(m, "signal", m.signals, names[0], func(s *signal) string { return s.name })
	f := s.form
	for _, field := range names[1:] {
		found := pick(m, "field", f.members, field, func(f member) string { return strings.TrimSuffix(f.name, keywordSuffix) })
		lo, f = lo+found.lo, found.form
	}
	return s, lo, f.width
}

// as reads bits as a UInt, a Bit, or the type that they were declared with.
func as[T any](path string, declared any, bits UInt) T {
	if shape, ok := declared.(T); ok && WidthOf(shape) == bits.Width() {
		return Unpack(shape, bits)
	}
	if v, ok := any(bits).(T); ok {
		return v
	}
	v, ok := any(bits.Bit(0)).(T)
	Require(ok && bits.Width() == 1, "%s has %d bits of a %T, and is no %T", path, bits.Width(), declared, v)
	return v
}

// Find observes the signal at a path beneath m. T is its own type; or else, and for a field, UInt or Bit.
func Find[T any](m *Module, path string) T {
	s, lo, width := m.part(path)
	return as[T](path, s.shape, Observe(m, UInt{slice(s.ref(), lo, width)}))
}

// FieldOf takes the field that a path names from other bits of that signal's form, such as those of a RAM's entry.
func FieldOf(m *Module, path string, whole UInt) UInt {
	s, lo, width := m.part(path)
	Require(whole.Width() == s.form.width, "width mismatch: %s is part of %d bits, not %d", path, s.form.width, whole.Width())
	return whole.Field(lo, width)
}

// Entries observes all of the RAM at a path beneath m. T is as for [Find].
func Entries[T any](m *Module, path string) []T {
	home, name := m.locate(path)
	mem := pick(home, "memory", home.memories, name, func(mem *memory) string { return mem.name })
	entries := make([]T, mem.depth)
	for i := range entries {
		entries[i] = as[T](path, mem.shape, observeFrom(m, home, mem.index(Const(IndexBits(mem.depth), i))))
	}
	return entries
}

// Tamper changes the signal at a path beneath m, to seed a bug. For a register, it changes the next value.
// change runs in the module that drives the signal, and may [Find] others there.
func Tamper(m *Module, path string, change func(m *Module, sound UInt) UInt) {
	s, lo, width := m.part(path)
	if s.from != nil {
		s = s.from
	}
	home, value := s.module, s.driver
	switch s.kind {
	case kindRegister:
		value = s.ref()
		for _, u := range slices.Backward(s.updates) {
			value = mux(u.cond, u.value, value)
		}
	case kindInput:
		home = home.parent
	default:
	}
	Require(value != nil, "nothing drives %s", path)
	sound := Let(home, home.nextProbe(), UInt{value})
	changed := change(home, sound.Field(lo, width))
	Require(changed.Width() == width, "width mismatch: %s has %d bits, not %d", path, width, changed.Width())
	if top := lo + width; top < sound.Width() {
		changed = Cat(sound.From(top), changed)
	}
	if lo > 0 {
		changed = Cat(changed, sound.Low(lo))
	}
	if value = home.own(changed.e); s.kind == kindRegister {
		s.updates = []update{{True.expr(), value}}
	} else {
		s.driver = value
	}
}

// Cut makes the signal at a path beneath m free in a proof, which then holds whatever the logic behind it does.
// A register loads a free value in every cycle.
func Cut(m *Module, path string) {
	Tamper(m, path, func(m *Module, sound UInt) UInt { return Any(m, m.nextProbe(), ZeroOf(sound)) })
}
