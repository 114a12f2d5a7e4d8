package hdl

import (
	"fmt"
)

// A PropertyKind says what simulations and proofs make of a condition.
type PropertyKind int

// The kinds of property. Simulations see only the first.
const (
	Assertion PropertyKind = iota
	Lemma
	Assumption
	Cover
)

type property struct {
	kind    PropertyKind
	cond    *expr
	message string
}

func (m *Module) state(k PropertyKind, cond Bit, message string) {
	m.properties = append(m.properties, property{k, m.own(cond.expr()), message})
}

// Assert makes a simulation or a proof fail with the message in any cycle out of reset in which holds is false.
// State that only assertions read is hidden from synthesis.
func (m *Module) Assert(holds Bit, message string) { m.state(Assertion, holds, message) }

// Lemma is Assert for proofs alone. It rules out states that cannot be reached, so that induction goes through.
func (m *Module) Lemma(holds Bit, message string) { m.state(Lemma, holds, message) }

// Cover names a case that a proof can be asked to reach.
func (m *Module) Cover(cond Bit, message string) { m.state(Cover, cond, message) }

// Assume limits a proof to the runs in which holds is true in every cycle out of reset. Only a set-up may do that.
func (m *Module) Assume(holds Bit, message string) {
	Require(m.parent == nil, "a block asserts what it expects of its inputs, and only a proof's top module assumes")
	m.state(Assumption, holds, message)
}

// Any is, in a proof, every value in every cycle, and in a simulation the one given.
// It lets an assertion follow one item that stands for all.
func Any[T any](m *Module, name string, simulated T) T {
	v := Let(m, name, simulated)
	s := m.signals[len(m.signals)-1]
	s.probe, s.free = true, true
	return v
}

// Chosen is [Any], picked once at reset.
func Chosen[T any](m *Module, name string, simulated T) T {
	return Capture(m, name, m.Resetting(), Any(m, name+"_choice", simulated))
}

// Observe brings a value of any other module into m, for m's properties. Synthesis sees no port for it.
func Observe[T any](m *Module, v T) T {
	from := m
	Pack(v).e.walk(func(e *expr) {
		if e.op == opRef {
			from = e.sig.module
		}
	})
	return observeFrom(m, from, v)
}

func observeFrom[T any](m, from *Module, v T) T {
	switch {
	case from == m:
		return v
	case from.encloses(m):
		outer := observeFrom(m.parent, from, v)
		v = In(m, m.nextProbe(), outer)
		m.markProbe()
		return v
	default:
		v = Out(from, from.nextProbe(), v)
		from.markProbe()
		from.parent.markProbe()
		return observeFrom(m, from.parent, v)
	}
}

func (m *Module) encloses(inner *Module) bool {
	return inner != nil && (inner == m || m.encloses(inner.parent))
}

func (m *Module) markProbe() { m.signals[len(m.signals)-1].probe = true }

func (m *Module) nextProbe() string {
	m.probes++
	return fmt.Sprint("probe_", m.probes)
}
