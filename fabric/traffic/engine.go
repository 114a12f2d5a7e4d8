package traffic

import (
	"cmp"
	"fmt"
	"slices"
)

// An Engine says which flows to start as others end. It has no clock, so it serves
// any kind of endpoint. Flows are indices into the matrix, and the caller must not
// change the slices that it gets.
type Engine struct {
	m     Matrix
	timed []int
	gates map[int]*gate // by the trigger's ID
}

// A gate is a trigger in a run.
type gate struct {
	Trigger
	waiting []int // the flows that it starts
	senders []int // those whose SendDone it is
	sources int   // the activations that a whole run brings
	seen    int   // those so far
}

// NewEngine returns an engine at the start of a run, or why m could not run to its end.
func NewEngine(m Matrix) (*Engine, error) {
	if err := m.checkSizes(); err != nil {
		return nil, err
	}
	e := &Engine{m: m, gates: map[int]*gate{}}
	for _, t := range m.Triggers {
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("%s: %w", t.name(), err)
		}
		if e.gates[t.ID] != nil {
			return nil, fmt.Errorf("%s is defined twice", t.name())
		}
		e.gates[t.ID] = &gate{Trigger: t}
	}
	firsts := map[int]Flow{} // of each connection
	for i, f := range m.Flows {
		if err := cmp.Or(f.check(m.Nodes), e.link(i)); err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name(i), err)
		}
		if first, known := firsts[f.Connection]; !known {
			firsts[f.Connection] = f
		} else if f.Connection != 0 && (first.From != f.From || first.To != f.To) {
			return nil, fmt.Errorf("%s: its connection, %d, goes from host %d to %d", m.Name(i), f.Connection, first.From, first.To)
		}
	}
	slices.SortStableFunc(e.timed, func(a, b int) int { return cmp.Compare(m.Flows[a].Start, m.Flows[b].Start) })
	if err := e.checkAllStart(); err != nil {
		return nil, err
	}
	return e, nil
}

// link joins flow i to its triggers.
func (e *Engine) link(i int) error {
	f := e.m.Flows[i]
	for _, id := range []int{f.Trigger, f.SendDone, f.RecvDone} {
		if id != 0 && e.gates[id] == nil {
			return fmt.Errorf("trigger %d is not defined", id)
		}
	}
	if g := e.gates[f.Trigger]; g != nil {
		g.waiting = append(g.waiting, i)
	} else {
		e.timed = append(e.timed, i)
	}
	if g := e.gates[f.SendDone]; g != nil {
		g.senders = append(g.senders, i)
	}
	for _, id := range []int{f.SendDone, f.RecvDone} {
		if g := e.gates[id]; g != nil {
			if g.sources++; g.sources > 1 && g.Kind == Oneshot {
				return fmt.Errorf("it would activate the oneshot trigger %d a second time; use multishot or barrier", id)
			}
		}
	}
	return nil
}

// checkAllStart needs only one trial, since the order in which flows end cannot change which ones start.
func (e *Engine) checkAllStart() error {
	trial := e.fresh()
	started := make([]bool, len(e.m.Flows))
	for _, i := range trial.drain() {
		started[i] = true
	}
	i := slices.Index(started, false)
	if i < 0 {
		return nil
	}
	g := trial.gates[e.m.Flows[i].Trigger]
	need := max(g.Count, 1)
	if g.Kind == Multishot {
		need = slices.Index(g.waiting, i) + 1
	}
	return fmt.Errorf("%s can never start: it needs activation %d of trigger %d, which gets %d", e.m.Name(i), need, g.ID, g.seen)
}

// fresh returns another engine for the same matrix, at the start of a run.
func (e *Engine) fresh() *Engine {
	other := &Engine{m: e.m, timed: e.timed, gates: make(map[int]*gate, len(e.gates))}
	for id, g := range e.gates {
		unseen := *g
		unseen.seen = 0
		other.gates[id] = &unseen
	}
	return other
}

// drain ends each flow as soon as it starts, and returns them in that order.
func (e *Engine) drain() []int {
	order := slices.Clone(e.timed)
	for n := 0; n < len(order); n++ {
		order = append(order, e.Received(order[n])...)
		order = append(order, e.Sent(order[n])...)
	}
	return order
}

// Timed returns the flows that wait for no trigger, in the order of their starts.
func (e *Engine) Timed() []int { return e.timed }

// Sent notes that a flow's sender has completed, and returns the flows to start now. Call it once for each flow.
func (e *Engine) Sent(flow int) []int { return e.activate(e.m.Flows[flow].SendDone) }

// Received is [Engine.Sent] for the arrival of a flow's last byte.
func (e *Engine) Received(flow int) []int { return e.activate(e.m.Flows[flow].RecvDone) }

func (e *Engine) activate(id int) []int {
	g := e.gates[id]
	if g == nil {
		return nil
	}
	g.seen++
	switch {
	case g.Kind == Multishot && g.seen <= len(g.waiting):
		return g.waiting[g.seen-1 : g.seen]
	case g.Kind != Multishot && g.seen == max(g.Count, 1):
		return g.waiting
	}
	return nil
}
