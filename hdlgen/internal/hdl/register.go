package hdl

// A Register holds a value from one cycle to the next. It keeps Q unless an update applies.
type Register[T any] struct {
	Q T
	s *signal
}

// Reg declares the register name_q, which reset sets to the constant init. Use it for control state.
func Reg[T any](m *Module, name string, init T) *Register[T] {
	r := DataReg(m, name, init)
	r.s.reset = m.packed(init)
	r.s.reset.walk(func(e *expr) { Require(e.op != opRef, "the reset value of %s is not a constant", name) })
	return r
}

// DataReg declares the register name_q, which reset leaves alone. Use it for data that a valid bit guards.
func DataReg[T any](m *Module, name string, shape T) *Register[T] {
	s := m.declare(name+"_q", kindRegister, shape)
	return &Register[T]{Q: view(s, shape), s: s}
}

// When loads v if cond holds and no earlier When does.
//
// Simulators evaluate v only in those cycles, but a Let whenever its inputs change; so write costly logic
// here directly, with a [Function] for its named steps.
func (r *Register[T]) When(cond Bit, v T) *Register[T] {
	s := r.s
	if n := len(s.updates); n > 0 && s.updates[n-1].cond.isOnes() {
		fail("%s is driven twice; first at %s", s.name, s.drivenAt)
	}
	matching(s.name, r.Q, v)
	s.updates = append(s.updates, update{s.module.own(cond.expr()), s.module.packed(v)})
	s.drivenAt = here()
	return r
}

// Next loads v in every cycle in which no earlier When applies.
func (r *Register[T]) Next(v T) { r.When(True, v) }

// Delay is v a cycle later, and zero after reset.
func Delay[T any](m *Module, name string, v T) T {
	r := Reg(m, name, ZeroOf(v))
	r.Next(v)
	return r.Q
}

// Capture is v as it was when enable last held. It is not reset.
func Capture[T any](m *Module, name string, enable Bit, v T) T {
	return DataReg(m, name, v).When(enable, v).Q
}
