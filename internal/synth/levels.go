package synth

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An instance is one use of a module. It holds only a level for each net, so
// the walk crosses ports as if the design were flat, at a few bytes a LUT.
type instance struct {
	*module
	path   string // "" for the top; else the instance names, each followed by a dot
	parent *instance
	inputs map[net]net
	subs   []*instance // parallel to module.children
	level  []int32     // by net
}

// Marks in instance.level, beside levels and noPath.
const (
	unvisited = -2
	visiting  = -3
)

func newInstance(m *module, path string) *instance {
	in := &instance{module: m, path: path, level: slices.Repeat([]int32{unvisited}, len(m.nodes))}
	for _, c := range m.children {
		sub := newInstance(c.module, path+c.name+".")
		sub.parent, sub.inputs = in, c.inputs
		in.subs = append(in.subs, sub)
	}
	return in
}

// each visits in and all below it, parents first.
func (in *instance) each(visit func(*instance)) {
	visit(in)
	for _, sub := range in.subs {
		sub.each(visit)
	}
}

// deepest returns the highest level that the walk met in this instance or below.
func (in *instance) deepest() int {
	var level int32
	in.each(func(sub *instance) { level = max(level, slices.Max(sub.level)) })
	return int(level)
}

// A point is a net in an instance.
type point struct {
	in  *instance
	net net
}

func (p point) node() *node { return &p.in.nodes[p.net] }

// start returns the level at which a path may start at p, or noPath.
func (p point) start() int {
	if p.node().input && p.in.parent == nil {
		return 0
	}
	return p.node().start
}

// sources yields the points that p depends on, with the levels between.
func (p point) sources(yield func(point, int) bool) {
	switch n := p.node(); {
	case n.childNet != constant:
		yield(point{p.in.subs[n.child], n.childNet}, 0)
	case n.input && p.in.parent != nil:
		yield(point{p.in.parent, p.in.inputs[p.net]}, 0)
	default:
		for _, e := range n.from {
			if !yield(point{p.in, e.net}, e.levels) {
				return
			}
		}
	}
}

// A loopError collects the signals of a combinational loop as the walk unwinds.
type loopError struct {
	first   point
	closed  bool
	signals []string
}

func (e *loopError) Error() string {
	return "combinational loop through " + cmp.Or(strings.Join(e.signals, ", "), "unnamed signals of "+e.first.in.name)
}

func (e *loopError) add(p point) {
	if s := p.node().signal; !e.closed && s.name != "" {
		e.signals = append(e.signals, p.in.path+s.String())
	}
	e.closed = e.closed || p == e.first
}

// arrival returns the levels of the deepest path to p, or noPath.
func (p point) arrival() (int, *loopError) {
	switch known := p.in.level[p.net]; known {
	case unvisited:
	case visiting:
		return 0, &loopError{first: p}
	default:
		return int(known), nil
	}
	p.in.level[p.net] = visiting
	level := p.start()
	for source, levels := range p.sources {
		before, loop := source.arrival()
		if loop != nil {
			loop.add(p)
			return 0, loop
		}
		if before != noPath {
			level = max(level, before+levels)
		}
	}
	p.in.level[p.net] = int32(level)
	return level, nil
}

func (p point) level() int { return int(p.in.level[p.net]) }

// previous returns the point before p on its deepest path. It needs p's arrival worked out.
func (p point) previous() (point, bool) {
	for source, levels := range p.sources {
		if source.level() != noPath && source.level()+levels == p.level() {
			return source, true
		}
	}
	return point{}, false
}

// trace lists what has a name on the deepest path to e.
func trace(in *instance, e end) Path {
	p := point{in, e.net}
	path := Path{Levels: p.level(), Module: in.name, To: in.path + e.register}
	steps := []Step{{Level: p.level(), Signal: path.To, Via: e.pin}}
	for more := true; more; p, more = p.previous() {
		n := p.node()
		step := Step{Level: p.level(), Via: n.via}
		if n.signal.name != "" {
			step.Signal = p.in.path + n.signal.String()
		}
		// A long carry chain is one step.
		if step.Signal != "" || step.Via != "" && step.Via != steps[len(steps)-1].Via {
			steps = append(steps, step)
		}
	}
	slices.Reverse(steps)
	path.From, path.Steps = cmp.Or(steps[0].Signal, steps[0].Via), steps
	return path
}

// A worstEnd is the deepest input of one register, over all instances of its module.
type worstEnd struct {
	in    *instance
	end   end
	level int
}

// walk works out every level, and returns the worst end of each register, deepest first.
func walk(top *instance) ([]worstEnd, error) {
	type key struct {
		module   *module
		register string
	}
	var (
		instances []*instance
		worst     []worstEnd
		index     = map[key]int{}
	)
	top.each(func(in *instance) { instances = append(instances, in) })
	for _, in := range instances {
		ends := in.ends
		if in == top {
			ends = slices.Concat(ends, top.outputs())
		}
		for _, e := range ends {
			level, loop := point{in, e.net}.arrival()
			if loop != nil {
				return nil, fmt.Errorf("%w, before %s", loop, in.path+e.register)
			}
			k := key{in.module, e.register}
			switch i, seen := index[k]; {
			case level == noPath:
			case !seen:
				index[k] = len(worst)
				worst = append(worst, worstEnd{in, e, level})
			case level > worst[i].level:
				worst[i] = worstEnd{in, e, level}
			}
		}
	}
	slices.SortFunc(worst, func(a, b worstEnd) int {
		return cmp.Or(b.level-a.level, strings.Compare(a.in.path, b.in.path), strings.Compare(a.end.register, b.end.register))
	})
	return worst, nil
}

// outputs returns the output ports as ends, which they are for the top module.
func (m *module) outputs() []end {
	var ends []end
	for _, name := range sortedKeys(m.ports) {
		if port := m.ports[name]; port.Direction != "input" {
			for _, n := range port.Bits {
				ends = append(ends, end{n, name, "output"})
			}
		}
	}
	return ends
}
