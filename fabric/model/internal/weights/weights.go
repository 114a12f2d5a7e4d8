// Package weights tells a switch that sprays how much each of its ports can carry toward a leaf.
package weights

import (
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A Table holds a route of a model's own kind for each switch and leaf. It learns of a link's change after a delay.
type Table[R any] struct {
	*engine.View
	build        func(ports []*engine.Port, weights []float64) *R
	rows         [][]entry[R] // by switch and leaf, made when needed
	leaves, span int
}

type entry[R any] struct {
	route *R
	reach float64 // the fraction of its capacity toward the leaf that the switch has left
}

// New returns a table whose routes build makes. That gets the ports that lead to the leaf, which it must
// not change, and their weights, of which the greatest is 1. The weights are nil if they are all equal.
func New[R any](n *engine.Network, delay engine.Time, build func(ports []*engine.Port, weights []float64) *R) *Table[R] {
	span := n.Switches[0].Span
	t := &Table[R]{View: n.NewView(delay), build: build, rows: make([][]entry[R], len(n.Switches)), leaves: len(n.Hosts) / span, span: span}
	n.OnChange(func(*engine.Port) { n.After(delay, func() { clear(t.rows) }) })
	return t
}

// Leaf returns the number of a host's leaf.
func (t *Table[R]) Leaf(host int) int { return host / t.span }

// Route returns the way from a switch to another leaf.
func (t *Table[R]) Route(s *engine.Node, leaf int) *R {
	if row := t.rows[s.ID]; row != nil && row[leaf].route != nil {
		return row[leaf].route
	}
	return t.find(s, leaf).route
}

func (t *Table[R]) find(s *engine.Node, leaf int) entry[R] {
	host := leaf * t.span
	if s.Tier == 0 && s.Above(host) {
		return entry[R]{reach: 1}
	}
	if t.rows[s.ID] == nil {
		t.rows[s.ID] = make([]entry[R], t.leaves)
	}
	e := &t.rows[s.ID][leaf]
	if e.route != nil {
		return *e
	}
	ports := s.Toward(host)
	weights := make([]float64, 0, len(ports))
	for len(weights) < len(ports) {
		weights = t.weighBundle(weights, ports[len(weights):], leaf)
	}
	for _, w := range weights {
		e.reach += w / float64(len(ports))
	}
	e.route = t.build(normalise(ports, weights))
	return *e
}

// weighBundle appends the weights of the first ports, which lead to one switch. Together they carry no more than that can pass on.
func (t *Table[R]) weighBundle(weights []float64, ports []*engine.Port, leaf int) []float64 {
	far, links, speed := ports[0].Peer.Node, 0, 0.0
	for ; links < len(ports) && ports[links].Peer.Node == far; links++ {
		speed += t.Speed(ports[links])
	}
	usable := 0.0
	if speed > 0 {
		usable = min(1, float64(links)*t.find(far, leaf).reach/speed)
	}
	for _, o := range ports[:links] {
		weights = append(weights, usable*t.Speed(o))
	}
	return weights
}

// normalise leaves out the ports that carry nothing.
func normalise(all []*engine.Port, raw []float64) (ports []*engine.Port, weights []float64) {
	const equal = 1 - 1e-9
	most := slices.Max(raw)
	if most > 0 && slices.Min(raw) > equal*most {
		return all, nil
	}
	for i, w := range raw {
		if w > 0 {
			ports, weights = append(ports, all[i]), append(weights, w/most)
		}
	}
	if len(ports) == 0 || slices.Min(weights) > equal {
		return ports, nil
	}
	return ports, weights
}
