// Package formal proves the assertions of a generated block, for that block's tests.
//
// Yosys turns the block's SystemVerilog into gates, and CaDiCaL or ABC searches them. A run begins with one cycle
// of reset, from any contents of every register and RAM, and has any inputs that break no assumption.
//
// A proof names properties by any part of their names, which are a module's path and a message: "queue: the queue overflowed".
package formal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

// defaultDeadline bounds a proof with its covers and bugs, unless the environment's UETNIC_PROOF_TIME does.
const defaultDeadline = 15 * time.Minute

// A Proof shows that no assertion or lemma of a design can fail.
type Proof struct {
	// Build makes the design as a bench does. It may add assumptions, lemmas and cuts.
	Build  func(top *hdl.Module)
	Method Method
	// Assume names assertions that state what the block expects of its neighbours. Simulations of the core check those.
	Assume []string
	// Ignore names assertions and lemmas that are neither proved nor relied on.
	Ignore []string
	// Only, unless it is empty, ignores all that neither it nor Assume names.
	Only []string
	// Narrow, if set, follows Build in the search for covers and bugs, and makes that quicker by taking runs away.
	Narrow func(top *hdl.Module)
	Claims []Claim
	// Depth is the most cycles that a cover or a bug may take to show.
	Depth int
}

// A Claim is an assertion that the proof is for, with what shows that it says something.
type Claim struct {
	Assertion string
	Covers    []string // each must be reached
	Bugs      []Bug    // each must break the assertion
}

// A Bug is a change to one signal, as by [hdl.Tamper].
type Bug struct {
	Name   string
	Signal string
	Change func(m *hdl.Module, sound hdl.UInt) hdl.UInt
}

// StuckAt is the Change that holds a signal at a value.
func StuckAt(value int) func(*hdl.Module, hdl.UInt) hdl.UInt {
	return func(_ *hdl.Module, sound hdl.UInt) hdl.UInt { return sound.Lit(value) }
}

// A Method is a way to prove.
type Method struct {
	cycles int
	kind   int
}

const (
	byReachability = iota
	byInduction
	bounded
)

// Reachability proves for all time, and finds its own lemmas. It suits control logic and narrow data.
func Reachability() Method { return Method{kind: byReachability} }

// Induction proves for all time: the properties hold for so many cycles after reset, and after any so many in which they held.
func Induction(cycles int) Method { return Method{cycles, byInduction} }

// Bounded shows only that the properties hold for so many cycles after reset.
func Bounded(cycles int) Method { return Method{cycles, bounded} }

func (m Method) String() string {
	switch m.kind {
	case byInduction:
		return fmt.Sprintf("for all time, by %d-step induction", m.cycles)
	case bounded:
		return fmt.Sprintf("for %d cycles only", m.cycles)
	}
	return "for all time, by an invariant that ABC found"
}

// Prove runs a proof, and then its covers and its bugs, as subtests.
func Prove(t *testing.T, p Proof) {
	t.Helper()
	deadline, err := time.ParseDuration(cmp.Or(os.Getenv("UETNIC_PROOF_TIME"), defaultDeadline.String()))
	if err = errors.Join(err, p.check()); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeoutCause(t.Context(), deadline, fmt.Errorf("the proof took over %v", deadline))
	defer cancel()
	if hdltest.Mutated() { // covers and bugs test the proof, not the design
		_, err := p.hold(ctx, t.TempDir())
		if _, refuted := errors.AsType[refutation](err); refuted {
			t.Fatal(err)
		}
		hdltest.CheckSetup(t, err)
		return
	}
	subtest := func(name string, task func(ctx context.Context, dir string) (string, error)) bool {
		return t.Run(name, func(t *testing.T) {
			result, err := task(ctx, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			t.Log(result)
		})
	}
	if !subtest("holds", p.hold) || !subtest("covers", p.cover) {
		return
	}
	for _, c := range p.Claims {
		for _, bug := range c.Bugs {
			subtest("bug/"+bug.Name, func(ctx context.Context, dir string) (string, error) { return p.expose(ctx, dir, c, bug) })
		}
	}
}

func (p Proof) check() error {
	if len(p.Claims) == 0 || p.Depth < 1 || p.Method.kind != byReachability && p.Method.cycles < 1 {
		return errors.New("a proof needs a claim, a depth, and a method of at least one cycle")
	}
	for _, c := range p.Claims {
		if len(c.Covers) == 0 || len(c.Bugs) == 0 {
			return fmt.Errorf("the claim %q needs a cover and a bug", c.Assertion)
		}
	}
	return nil
}

func named(c hdl.Check, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(c.Name, name) })
}

func (p Proof) assumes(c hdl.Check) bool {
	return c.Kind == hdl.Assumption || c.Kind == hdl.Assertion && named(c, p.Assume...)
}

func (p Proof) narrowed(top *hdl.Module) {
	if p.Build(top); p.Narrow != nil {
		p.Narrow(top)
	}
}

// ask builds the question whether any check that isGoal accepts can be hit.
func (p Proof) ask(ctx context.Context, dir string, build func(*hdl.Module), isGoal func(hdl.Check) bool) (q question, err error) {
	unknown := slices.Concat(p.Assume, p.Ignore, p.Only)
	model, err := hdl.ElaborateModel(build, func(c hdl.Check) bool {
		unknown = slices.DeleteFunc(unknown, func(name string) bool { return named(c, name) })
		switch {
		case p.assumes(c):
			q.assumed = append(q.assumed, c)
		case isGoal(c):
			q.goals = append(q.goals, c)
		default:
			return false
		}
		return true
	})
	if err != nil {
		return q, err
	}
	if len(unknown) > 0 {
		return q, fmt.Errorf("the design has no property %q", unknown[0])
	}
	q.circuit, err = translate(ctx, dir, model)
	return q, err
}

// A refutation is a run that breaks a property. Other errors say nothing about the design.
type refutation struct{ error }

func (p Proof) hold(ctx context.Context, dir string) (string, error) {
	q, err := p.ask(ctx, dir, p.Build, func(c hdl.Check) bool {
		return c.Kind != hdl.Cover && !named(c, p.Ignore...) && (len(p.Only) == 0 || named(c, p.Only...))
	})
	if err != nil {
		return "", err
	}
	for _, claim := range p.Claims {
		if !slices.ContainsFunc(q.goals, claim.is) {
			return "", fmt.Errorf("the claim %q is not among the assertions to be proved", claim.Assertion)
		}
	}
	var t *trace
	if p.Method.kind == byReachability {
		t, err = q.reach(ctx, dir)
	} else {
		t, err = q.search(ctx, p.Method.cycles)
	}
	if t != nil {
		return "", refutation{t.failure("after reset")}
	}
	if err == nil && p.Method.kind == byInduction {
		if t, err = q.induct(ctx, p.Method.cycles); t != nil {
			return "", refutation{t.failure("from a state that a lemma may have to rule out")}
		}
	}
	return fmt.Sprintf("%d properties hold %v, under %d assumptions, over %d bits of state", len(q.goals), p.Method, len(q.assumed), len(q.latches)), err
}

func (c Claim) is(check hdl.Check) bool {
	return check.Kind == hdl.Assertion && named(check, c.Assertion)
}

func (p Proof) cover(ctx context.Context, dir string) (string, error) {
	q, err := p.ask(ctx, dir, p.narrowed, func(c hdl.Check) bool {
		return c.Kind == hdl.Cover && slices.ContainsFunc(p.Claims, func(claim Claim) bool { return named(c, claim.Covers...) })
	})
	if err != nil {
		return "", err
	}
	var reached []string
	for _, claim := range p.Claims {
		for _, name := range claim.Covers {
			one := q
			one.goals = slices.DeleteFunc(slices.Clone(q.goals), func(c hdl.Check) bool { return !named(c, name) })
			if len(one.goals) == 0 {
				return "", fmt.Errorf("the design has no cover %q", name)
			}
			t, err := one.search(ctx, p.Depth)
			if t == nil {
				return "", cmp.Or(err, fmt.Errorf("the cover %q is not reached in %d cycles", name, p.Depth))
			}
			reached = append(reached, fmt.Sprintf("%q is reached in cycle %d", name, t.lastCycle()))
		}
	}
	return strings.Join(reached, "\n"), nil
}

func (p Proof) expose(ctx context.Context, dir string, claim Claim, bug Bug) (string, error) {
	q, err := p.ask(ctx, dir, func(top *hdl.Module) {
		p.narrowed(top)
		hdl.Tamper(top, bug.Signal, bug.Change)
	}, claim.is)
	if err != nil {
		return "", err
	}
	t, err := q.search(ctx, p.Depth)
	if t == nil {
		return "", cmp.Or(err, fmt.Errorf("%q still holds for %d cycles", claim.Assertion, p.Depth))
	}
	return fmt.Sprintf("%q in cycle %d", claim.Assertion, t.lastCycle()), nil
}
