package traffic

import (
	"fmt"
	"math/rand/v2"
)

// Incast returns a flow from every other host to host 0. All start at once, as in each pattern.
func Incast(nodes int, bytes int64) (Matrix, error) {
	return pattern(nodes, nodes-1, bytes, func(i int) (from, to int) { return i + 1, 0 })
}

// Permutation returns one flow from each host and one to each, paired at random by seed.
func Permutation(nodes int, bytes int64, seed uint64) (Matrix, error) {
	var cycle []int // one cycle through all hosts, so none sends to itself
	return pattern(nodes, nodes, bytes, func(i int) (from, to int) {
		if cycle == nil {
			cycle = rand.New(rand.NewPCG(seed, 0)).Perm(nodes)
		}
		return cycle[i], cycle[(i+1)%nodes]
	})
}

// AllToAll returns a flow from each host to every other. Each host begins with the next one up.
func AllToAll(nodes int, bytes int64) (Matrix, error) {
	return pattern(nodes, nodes*(nodes-1), bytes, func(i int) (from, to int) {
		from = i / (nodes - 1)
		return from, (from + 1 + i%(nodes-1)) % nodes
	})
}

func pattern(nodes, flows int, bytes int64, hosts func(i int) (from, to int)) (Matrix, error) {
	switch {
	case nodes < 2 || nodes > MaxNodes:
		return Matrix{}, fmt.Errorf("a pattern needs from 2 to %d nodes, not %d", MaxNodes, nodes)
	case flows > MaxFlows:
		return Matrix{}, fmt.Errorf("this pattern has %d flows on %d nodes; the limit is %d", flows, nodes, MaxFlows)
	case bytes < 1 || bytes > MaxBytes:
		return Matrix{}, fmt.Errorf("the size is %d bytes; it must be from 1 to %d", bytes, MaxBytes)
	}
	m := Matrix{Nodes: nodes, Flows: make([]Flow, flows)}
	for i := range m.Flows {
		f := &m.Flows[i]
		f.From, f.To = hosts(i)
		f.Bytes = bytes
	}
	return m, nil
}
