package formal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// script flattens a design to and gates. It runs no pass that takes a value for a register that is not reset.
const script = `read_verilog -sv %s; hierarchy -top %s; proc; flatten; opt_clean; memory_collect; memory_map; opt_expr -keepdc; opt_clean
techmap; setundef -undriven -anyseq; dffunmap; aigmap; opt_clean; write_aiger -ascii -vmap circuit.map circuit.aag`

// A circuit is a model as gates and latches.
type circuit struct {
	*hdl.Model
	nodes   int
	inputs  []literal
	latches []latch
	gates   [][3]literal               // the output and the two inputs, each after those that it reads
	wires   map[string]map[int]literal // the bits of each signal, by its path
}

type latch struct {
	now, next literal
	first     literal // a constant, or now if it powers up with any value
}

// translate has Yosys read a model's SystemVerilog, in a folder of its own.
func translate(ctx context.Context, dir string, model *hdl.Model) (*circuit, error) {
	var names []string
	for _, f := range model.Files {
		if err := os.WriteFile(filepath.Join(dir, f.Name), []byte(f.Text), 0o600); err != nil {
			return nil, err
		}
		names = append(names, f.Name)
	}
	if err := os.WriteFile(filepath.Join(dir, "translate.ys"), fmt.Appendf(nil, script, strings.Join(names, " "), model.Top), 0o600); err != nil {
		return nil, err
	}
	if _, err := run(ctx, dir, nil, "yosys", "-q", "-s", "translate.ys"); err != nil {
		return nil, err
	}
	gates, err := os.ReadFile(filepath.Join(dir, "circuit.aag"))
	wires, mapErr := os.ReadFile(filepath.Join(dir, "circuit.map"))
	if err = errors.Join(err, mapErr); err != nil {
		return nil, err
	}
	c := &circuit{Model: model, wires: map[string]map[int]literal{}}
	if err := c.readGates(string(gates)); err != nil {
		return nil, fmt.Errorf("read Yosys's circuit: %w", err)
	}
	c.readWires(string(wires))
	for _, check := range c.Checks {
		if _, ok := c.wires[check.Output][0]; !ok {
			return nil, fmt.Errorf("the circuit that Yosys wrote lacks %q", check.Name)
		}
	}
	return c, nil
}

// readGates reads the text form of AIGER.
func (c *circuit) readGates(text string) error {
	var inputs, latches, outputs, gates int
	if _, err := fmt.Sscanf(text, "aag %d %d %d %d %d\n", &c.nodes, &inputs, &latches, &outputs, &gates); err != nil {
		return err
	}
	lines, count := strings.Split(text, "\n")[1:], inputs+latches+outputs+gates
	if len(lines) < count {
		return errors.New("it is cut short")
	}
	for i, line := range lines[:count] {
		var row [3]literal
		for j, word := range strings.SplitN(line, " ", len(row)) {
			n, err := strconv.ParseUint(word, 10, 32)
			if err != nil {
				return err
			}
			row[j] = literal(n)
		}
		switch {
		case i < inputs:
			c.inputs = append(c.inputs, row[0])
		case i < inputs+latches:
			c.latches = append(c.latches, latch{row[0], row[1], row[2]})
		case i < count-gates: // outputs are found by name
		case max(row[1], row[2]) >= row[0]:
			return errors.New("its gates are out of order")
		default:
			c.gates = append(c.gates, row)
		}
	}
	return nil
}

func (c *circuit) readWires(text string) {
	for line := range strings.Lines(text) {
		var name string
		var l literal
		var bit int
		if _, err := fmt.Sscanf(line, "wire %d %d %s", &l, &bit, &name); err != nil {
			continue // a port or a latch, which is listed as a wire too
		}
		path := strings.ReplaceAll(strings.TrimPrefix(name, "u_"), ".u_", "/")
		if path = strings.ReplaceAll(path, ".", "/"); c.wires[path] == nil {
			c.wires[path] = map[int]literal{}
		}
		c.wires[path][bit] = l
	}
}

// A frame is one cycle of a circuit: for each of its nodes, a literal of a graph.
type frame []literal

func (f frame) of(l literal) literal { return f[l.node()] ^ l&1 }

// cycle adds a frame to g, and gives the latches' next values.
func (c *circuit) cycle(g *graph, reset literal, inputs, state []literal) (f frame, next []literal) {
	f = make(frame, c.nodes+1)
	for i, l := range c.inputs {
		f[l.node()] = inputs[i]
	}
	if l, used := c.wires["rst_i"][0]; used {
		f[l.node()] = reset
	}
	for i, l := range c.latches {
		f[l.now.node()] = state[i]
	}
	for _, gate := range c.gates {
		f[gate[0].node()] = g.and(f.of(gate[1]), f.of(gate[2]))
	}
	for _, l := range c.latches {
		next = append(next, f.of(l.next))
	}
	return f, next
}

// powerUp is the state before reset, given an arbitrary one.
func (c *circuit) powerUp(arbitrary []literal) []literal {
	state := make([]literal, len(c.latches))
	for i, l := range c.latches {
		if state[i] = l.first; l.first == l.now {
			state[i] = arbitrary[i]
		}
	}
	return state
}

// hit is whether any of some checks is broken or reached in a frame.
func (c *circuit) hit(g *graph, f frame, checks []hdl.Check) literal {
	found := never
	for _, check := range checks {
		found = g.or(found, f.of(c.wires[check.Output][0]))
	}
	return found
}
