package synth

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A module is one mapped module as a graph of nets. Its instances share it.
type module struct {
	name     string
	nodes    []node // by net
	ends     []end
	children []child
	ports    map[string]jsonPort
	own      Resources // without the children
	ramCells map[string]MemoryKind
}

// noPath is the level of a net that no register or top input reaches.
const noPath = -1

// A node says what drives a net: a cell, a child, the parent, or nothing.
type node struct {
	start int // the level at which a path may start here, or noPath
	from  []edge
	via   string // what the driving cell is, if that helps a reader

	child    int // with childNet, an output of children[child]
	childNet net
	input    bool

	signal signal
}

// An edge leads back through a cell to one of its inputs.
type edge struct {
	net    net
	levels int
}

// An end is an input of a register or a RAM.
type end struct {
	net      net
	register string
	pin      string // which input, if not the data
}

type child struct {
	name   string
	module *module
	inputs map[net]net // the child's input nets to ours
}

// A signal is a net's best name.
type signal struct {
	name       string
	bit, width int
	port       bool
}

func (s signal) String() string {
	if s.width > 1 {
		return fmt.Sprintf("%s[%d]", s.name, s.bit)
	}
	return s.name
}

// better prefers a register's name to its aliases, then a name inside the module, then the narrowest.
func (s signal) better(t signal) bool {
	rank := func(s signal) int {
		switch base, _, _ := strings.Cut(s.name, "."); {
		case strings.HasSuffix(base, "_q"), strings.HasSuffix(s.name, "_q"):
			return 0
		case !s.port:
			return 1
		default:
			return 2
		}
	}
	return t.name == "" || cmp.Or(rank(s)-rank(t), s.width-t.width, strings.Compare(s.name, t.name)) < 0
}

// A library builds each module of a netlist once.
type library struct {
	netlist *netlist
	built   map[string]*module
}

// module returns the named module, or nil if the name is not one of the design's.
func (l *library) module(name string) (*module, error) {
	j := l.netlist.Modules[name]
	if m := l.built[name]; m != nil || j == nil || j.Attributes.Blackbox != "" {
		return m, nil
	}
	m := newModule(name, j)
	chains := carryChains(j)
	for _, cellName := range sortedKeys(j.Cells) {
		c := j.Cells[cellName]
		sub, err := l.module(c.Type)
		if err != nil {
			return nil, err
		}
		if sub != nil {
			m.addChild(cellName, c, sub)
		} else if err := m.addCell(cellName, c, chains); err != nil {
			return nil, fmt.Errorf("module %s: %w", m.name, err)
		}
	}
	l.built[name] = m
	return m, nil
}

// newModule makes a node for each net, and names them.
func newModule(name string, j *jsonModule) *module {
	m := &module{name: displayName(name, j), ports: j.Ports, ramCells: map[string]MemoryKind{}}
	last := constant
	for _, s := range j.NetNames {
		for _, n := range s.Bits {
			last = max(last, n)
		}
	}
	m.nodes = slices.Repeat([]node{{start: noPath}}, int(last)+1)
	for name, s := range j.NetNames {
		port, isPort := j.Ports[name]
		for i, n := range s.Bits {
			if n == constant || s.Hidden != 0 {
				continue
			}
			if candidate := (signal{name, s.Offset + i, len(s.Bits), isPort}); candidate.better(m.nodes[n].signal) {
				m.nodes[n].signal = candidate
			}
			if port.Direction == "input" {
				m.nodes[n].input = true
			}
		}
	}
	return m
}

// displayName drops the parameter values that Yosys adds to a module's name.
func displayName(name string, j *jsonModule) string {
	return cmp.Or(strings.TrimPrefix(j.Attributes.HDLName, `\`), name)
}

func (m *module) addChild(name string, c *jsonCell, sub *module) {
	ch := child{name: name, module: sub, inputs: map[net]net{}}
	for port, nets := range c.Connections {
		p := sub.ports[port]
		for i, n := range nets[:min(len(nets), len(p.Bits))] {
			if p.Direction == "input" {
				ch.inputs[p.Bits[i]] = n
			} else if n != constant {
				m.nodes[n].child, m.nodes[n].childNet = len(m.children), p.Bits[i]
			}
		}
	}
	m.children = append(m.children, ch)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
