package formal

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// A literal is twice the number of a node, plus 1 if it is inverted, as in the AIGER format. Node 0 is false.
type literal uint32

const (
	never literal = iota
	always
)

func (l literal) not() literal { return l ^ 1 }
func (l literal) node() int    { return int(l >> 1) }

// in is the literal's value, given those of the nodes.
func (l literal) in(values []bool) bool { return values[l.node()] != (l&1 == 1) }

// A graph is two-input and gates over variables. Equal gates are one node, and constants are folded.
type graph struct {
	gates [][2]literal // by node, the greater input first; zero for a variable
	known map[[2]literal]literal
}

func newGraph() *graph { return &graph{gates: make([][2]literal, 1), known: map[[2]literal]literal{}} }

func (g *graph) add(inputs [2]literal) literal {
	g.gates = append(g.gates, inputs)
	return literal(2 * (len(g.gates) - 1))
}

func (g *graph) variable() literal { return g.add([2]literal{}) }

func (g *graph) and(a, b literal) literal {
	a, b = max(a, b), min(a, b)
	switch {
	case b == never || a == b.not():
		return never
	case b == always || a == b:
		return a
	}
	inputs := [2]literal{a, b}
	l, ok := g.known[inputs]
	if !ok {
		l = g.add(inputs)
		g.known[inputs] = l
	}
	return l
}

func (g *graph) or(a, b literal) literal { return g.and(a.not(), b.not()).not() }

func (g *graph) mux(sel, a, b literal) literal { return g.or(g.and(sel, a), g.and(sel.not(), b)) }

// evaluate fills in the values of the gates from those of the variables.
func (g *graph) evaluate(values []bool) {
	for node, inputs := range g.gates {
		if inputs[0] != never {
			values[node] = inputs[0].in(values) && inputs[1].in(values)
		}
	}
}

// dimacs is the clauses that make goal true, and the node of each of their variables, from 1 on.
func (g *graph) dimacs(goal literal) (text []byte, nodes []int) {
	numbers, nodes := make([]int, len(g.gates)), []int{0}
	number := func(l literal) int {
		if numbers[l.node()] == 0 {
			numbers[l.node()], nodes = len(nodes), append(nodes, l.node())
		}
		return numbers[l.node()] * (1 - 2*int(l&1))
	}
	var clauses bytes.Buffer
	fmt.Fprintf(&clauses, "%d 0\n%d 0\n", number(always), number(goal))
	count := 2
	for node := goal.node(); node > 0; node-- {
		if out, inputs := numbers[node], g.gates[node]; out != 0 && inputs[0] != never {
			a, b := number(inputs[0]), number(inputs[1])
			fmt.Fprintf(&clauses, "%d %d 0\n%d %d 0\n%d %d %d 0\n", -out, a, -out, b, out, -a, -b)
			count += 3
		}
	}
	return fmt.Appendf(nil, "p cnf %d %d\n%s", len(nodes)-1, count, &clauses), nodes
}

// aiger is the graph as a circuit with one output. Its first variables are so many inputs, and the rest
// are latches, which start at 0 and load next. All must have been made before the first gate.
func (g *graph) aiger(inputs int, next []literal, output literal) []byte {
	first := 1 + inputs + len(next)
	text := fmt.Appendf(nil, "aig %d %d %d 1 %d\n", len(g.gates)-1, inputs, len(next), len(g.gates)-first)
	for _, l := range next {
		text = fmt.Appendln(text, l)
	}
	text = fmt.Appendln(text, output)
	for i, gate := range g.gates[first:] {
		text = binary.AppendUvarint(text, uint64(literal(2*(first+i))-gate[0]))
		text = binary.AppendUvarint(text, uint64(gate[0]-gate[1]))
	}
	return text
}
