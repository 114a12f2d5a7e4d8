package synth

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Weights, in LUT levels. They are judgements, not timing measurements.
const (
	lutLevels          = 1
	lutRAMLevels       = 1 // the read path of LUT RAM or a shift register
	blockRAMLevels     = 2 // from the clock to an unregistered output
	dspLevels          = 5 // through an unregistered multiplier
	carryBitsPerLevel  = 32
	carryEntranceLevel = 1
)

// addCell adds the area of a primitive and the paths through it.
func (m *module) addCell(name string, c *jsonCell, chains map[*jsonCell]int) error {
	switch c.Type {
	case "LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6":
		m.own.LUTs++
		m.addLogic(c, lutLevels, "")
	case "INV", "MUXF7", "MUXF8", "MUXF9", "$buf":
		m.addLogic(c, 0, "")
	case "CARRY4":
		m.addCarry(c, chains[c])
	case "FDRE", "FDSE", "FDCE", "FDPE", "FDRE_1", "FDSE_1", "FDCE_1", "FDPE_1":
		m.own.FFs++
		m.addRegister(c, m.outputName(c, "a register"), 0)
	case "SRL16E", "SRLC16E", "SRLC32E":
		m.own.LUTs++
		m.addLUTRAM(c, m.outputName(c, "a shift register"), "shift register")
	case "RAMB36E2":
		m.own.BRAM36++
		m.addBlockRAM(name, c, BlockRAM)
	case "RAMB18E2":
		m.own.BRAM36 += 0.5
		m.addBlockRAM(name, c, BlockRAM)
	case "URAM288":
		m.own.URAM++
		m.addBlockRAM(name, c, UltraRAM)
	case "DSP48E2":
		m.own.DSP++
		if number(c.Parameters.DSPRegister) != 0 {
			m.addRegister(c, m.outputName(c, "a DSP"), 0)
		} else {
			m.addLogic(c, dspLevels, describe("DSP", c))
		}
	case "LDCE", "LDPE", "LDCPE":
		return fmt.Errorf("%s is a latch; assign it on every branch, or clock it", m.outputName(c, "a signal"))
	case "$assert", "$assume", "$cover", "$check", "$print", "$scopeinfo":
	default:
		luts := lutRAMSize(c.Type)
		if luts == 0 {
			return fmt.Errorf("%s has type %s, whose area and delay are unknown", name, c.Type)
		}
		m.own.LUTs += luts
		m.ramCells[memoryName(name)] = LUTRAM
		m.addLUTRAM(c, memoryName(name), "LUT RAM "+memoryName(name))
	}
	return nil
}

// addLogic makes every output depend on every input.
func (m *module) addLogic(c *jsonCell, levels int, via string) {
	var from []edge
	c.ports("input", func(_ string, _ int, n net) { from = append(from, edge{n, levels}) })
	c.ports("output", func(_ string, _ int, n net) { m.nodes[n].from, m.nodes[n].via = from, via })
}

// pinNames explains the inputs of a flip-flop. Other cells keep their port names.
var pinNames = map[string]string{"D": "", "CE": "enable", "R": "reset", "S": "set", "CLR": "reset", "PRE": "set"}

func (m *module) addEnd(n net, register, port string) {
	if port == "C" || strings.Contains(port, "CLK") {
		return
	}
	pin, ok := pinNames[port]
	if !ok {
		pin = port
	}
	m.ends = append(m.ends, end{n, register, pin})
}

// addRegister ends paths at every input, and starts them at every output.
func (m *module) addRegister(c *jsonCell, register string, start int) {
	c.ports("input", func(port string, _ int, n net) { m.addEnd(n, register, port) })
	c.ports("output", func(_ string, _ int, n net) {
		if m.nodes[n].start = start; m.nodes[n].signal.name == "" {
			m.nodes[n].via = register
		}
	})
}

func (m *module) addBlockRAM(name string, c *jsonCell, kind MemoryKind) {
	name = memoryName(name)
	m.ramCells[name] = kind
	m.addRegister(c, name, blockRAMLevels)
	c.ports("output", func(port string, _ int, n net) {
		m.nodes[n].via = string(kind) + " " + name
		register := c.Parameters.RAMRegisterA
		if strings.Contains(port, "BDOUT") {
			register = c.Parameters.RAMRegisterB
		}
		if number(register) != 0 {
			m.nodes[n].start = 0
		}
	})
}

// addLUTRAM handles cells that are written on the clock but read at once.
func (m *module) addLUTRAM(c *jsonCell, register, via string) {
	c.ports("output", func(output string, _ int, out net) {
		node := &m.nodes[out]
		node.start, node.via = lutRAMLevels, via
		c.ports("input", func(input string, _ int, in net) {
			if addresses(input, output) {
				node.from = append(node.from, edge{in, lutRAMLevels})
			}
		})
	})
	writeAddress := "ADDRH"
	if _, ok := c.Connections[writeAddress]; !ok {
		writeAddress = "ADDRD"
	}
	c.ports("input", func(port string, _ int, n net) {
		readOnly := strings.HasPrefix(port, "DPRA") || strings.HasPrefix(port, "ADDR") && port != writeAddress ||
			strings.HasPrefix(c.Type, "SRL") && strings.HasPrefix(port, "A")
		if !readOnly {
			m.addEnd(n, register, port)
		}
	})
}

// addresses reports whether an input of LUT RAM or a shift register selects what an output shows.
func addresses(input, output string) bool {
	switch output {
	case "DPO":
		return strings.HasPrefix(input, "DPRA")
	case "SPO", "O", "Q":
		return strings.HasPrefix(input, "A")
	default:
		return input == "ADDR"+strings.TrimPrefix(output, "DO")
	}
}

var oneBitRAM = regexp.MustCompile(`^RAM(\d+)X1([SD])$`)

// lutRAMSize returns the LUTs that a LUT RAM cell takes, or 0 for any other type.
func lutRAMSize(cellType string) int {
	switch cellType {
	case "RAM32M16", "RAM64M8", "RAM32X16DR8", "RAM64X8SW":
		return 8
	case "RAM32M", "RAM64M":
		return 4
	}
	m := oneBitRAM.FindStringSubmatch(cellType)
	if m == nil {
		return 0
	}
	const bitsPerLUT = 64
	depth, _ := strconv.Atoi(m[1])
	luts := max(depth/bitsPerLUT, 1)
	if m[2] == "D" {
		return 2 * luts
	}
	return luts
}

// ramCellSuffix is what Yosys adds to a memory's name for each of its cells.
var ramCellSuffix = regexp.MustCompile(`\.\d+\.\d+(\.[^\d].*)?$`)

func memoryName(cell string) string { return ramCellSuffix.ReplaceAllString(cell, "") }

// carryChains returns, for each carry cell, how many bits of its chain come before it.
func carryChains(j *jsonModule) map[*jsonCell]int {
	byCarryOut := map[net]*jsonCell{}
	var cells []*jsonCell
	for _, c := range j.Cells {
		if c.Type != "CARRY4" {
			continue
		}
		cells = append(cells, c)
		if out := c.Connections["CO"]; len(out) > 0 && out[len(out)-1] != constant {
			byCarryOut[out[len(out)-1]] = c
		}
	}
	below := func(c *jsonCell) *jsonCell {
		if in := c.Connections["CI"]; len(in) > 0 {
			return byCarryOut[in[0]]
		}
		return nil
	}
	chains := map[*jsonCell]int{}
	for _, c := range cells {
		// The bound ends a chain that loops; the walk then reports it.
		for b, n := below(c), 0; b != nil && n < len(cells); b, n = below(b), n+1 {
			chains[c] += len(b.Connections["S"])
		}
	}
	return chains
}

// addCarry charges each output for the length of the chain up to it, wherever a path enters.
func (m *module) addCarry(c *jsonCell, bitsBefore int) {
	cost := func(bits int) int { return carryEntranceLevel + bits/carryBitsPerLevel }
	via := describe("carry chain", c)
	c.ports("output", func(output string, position int, out net) {
		node := &m.nodes[out]
		node.via = via
		levels := cost(bitsBefore + position + 1)
		c.ports("input", func(input string, bit int, in net) {
			switch {
			case bit > position, bit == position && input == "DI" && output == "O":
			case input == "CI" && bitsBefore > 0:
				node.from = append(node.from, edge{in, levels - cost(bitsBefore)})
			default:
				node.from = append(node.from, edge{in, levels})
			}
		})
	})
}

// outputName names a cell after the signal that it drives.
func (m *module) outputName(c *jsonCell, otherwise string) string {
	var names []string
	c.ports("output", func(_ string, _ int, n net) { names = append(names, m.nodes[n].signal.name) })
	return cmp.Or(slices.Concat(names, []string{describe(otherwise, c)})...)
}

func describe(what string, c *jsonCell) string {
	if place := c.source(); place != "" {
		return what + " at " + place
	}
	return what
}
