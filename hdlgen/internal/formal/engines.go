package formal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A question asks whether a circuit can hit any of the goals, in a run that breaks no assumption until then.
type question struct {
	*circuit
	assumed, goals []hdl.Check
}

// An unrolling is a run of a circuit with free inputs.
type unrolling struct {
	question
	g      *graph
	frames []frame
	state  []literal
	sound  literal // no assumption has been broken
}

func (g *graph) variables(n int) []literal {
	list := make([]literal, n)
	for i := range list {
		list[i] = g.variable()
	}
	return list
}

// unroll starts from any state at all.
func (q question) unroll() *unrolling {
	g := newGraph()
	return &unrolling{question: q, g: g, state: g.variables(len(q.latches)), sound: always}
}

// step adds a cycle, and gives whether a goal is hit in it.
func (u *unrolling) step(reset literal) literal {
	var f frame
	f, u.state = u.cycle(u.g, reset, u.g.variables(len(u.inputs)), u.state)
	u.frames = append(u.frames, f)
	u.sound = u.g.and(u.sound, u.hit(u.g, f, u.assumed).not())
	return u.g.and(u.sound, u.hit(u.g, f, u.goals))
}

// find gives a run in which goal is true, up to its first hit from a cycle on; or nil if there is none.
func (u *unrolling) find(ctx context.Context, goal literal, from int) (*trace, error) {
	values, err := u.g.solve(ctx, goal)
	if values == nil {
		return nil, err
	}
	t := &trace{circuit: u.circuit, values: values}
	for i := from; t.hits == nil; i++ {
		t.frames = u.frames[:i+1]
		for _, check := range u.goals {
			if u.frames[i].of(u.wires[check.Output][0]).in(values) {
				t.hits = append(t.hits, check.Name)
			}
		}
	}
	return t, nil
}

// search looks through all runs of up to so many cycles after one of reset, the shorter ones first.
func (q question) search(ctx context.Context, depth int) (*trace, error) {
	const stride = 8
	u := q.unroll()
	u.state = q.powerUp(u.state)
	u.step(always)
	for len(u.frames) <= depth {
		from, goal := len(u.frames), never
		for range min(stride, depth+1-from) {
			goal = u.g.or(goal, u.step(never))
		}
		if t, err := u.find(ctx, goal, from); t != nil || err != nil {
			return t, err
		}
	}
	return nil, nil
}

// induct looks for a hit that follows so many cycles without one, from any state.
func (q question) induct(ctx context.Context, cycles int) (*trace, error) {
	u, clean := q.unroll(), always
	for range cycles {
		clean = u.g.and(clean, u.step(never).not())
	}
	return u.find(ctx, u.g.and(clean, u.step(never)), cycles)
}

// What ABC says. If it has reduced a circuit to a constant and finds no hit, it leaves the matter undecided.
var (
	reachedInFrame = regexp.MustCompile(`was asserted in frame (\d+)`)
	unreachable    = regexp.MustCompile(`Property proved|lat = +0 +and = +0 (?s:.*)All outputs solved`)
)

// reach settles the question for runs of any length, by ABC's property-directed reachability.
func (q question) reach(ctx context.Context, dir string) (*trace, error) {
	// ABC's latches start at 0, so the first cycle takes its state from inputs.
	g := newGraph()
	inputs, arbitrary := g.variables(len(q.inputs)), g.variables(len(q.latches))
	state, started, broken := g.variables(len(q.latches)), g.variable(), g.variable()
	for i, first := range q.powerUp(arbitrary) {
		state[i] = g.mux(started, state[i], first)
	}
	f, next := q.cycle(g, started.not(), inputs, state)
	broken = g.or(broken, q.hit(g, f, q.assumed))
	text := g.aiger(len(inputs)+len(arbitrary), append(next, always, broken), g.and(broken.not(), q.hit(g, f, q.goals)))
	if err := os.WriteFile(filepath.Join(dir, "question.aig"), text, 0o600); err != nil {
		return nil, err
	}
	out, err := run(ctx, dir, nil, "yosys-abc", "-s", "-c", "read question.aig; scleanup; scorr; dc2; print_stats; pdr")
	if err != nil || unreachable.MatchString(out) {
		return nil, err
	}
	if found := reachedInFrame.FindStringSubmatch(out); found != nil {
		depth, _ := strconv.Atoi(found[1])
		if t, err := q.search(ctx, depth); t != nil || err != nil {
			return t, err
		}
	}
	return nil, fmt.Errorf("ABC gave no answer that holds:\n%s", out)
}
