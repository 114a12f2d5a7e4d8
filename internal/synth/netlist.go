package synth

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A netlist is the part of Yosys's JSON that the analysis uses.
type netlist struct {
	Creator string
	Modules map[string]*jsonModule
}

type jsonModule struct {
	Attributes struct{ Blackbox, HDLName string }
	Ports      map[string]jsonPort
	Cells      map[string]*jsonCell
	NetNames   map[string]jsonSignal
}

type jsonPort struct {
	Direction string
	Bits      []net
}

type jsonSignal struct {
	Hidden int `json:"hide_name"`
	Bits   []net
	Offset int
}

type jsonCell struct {
	Type        string
	Parameters  cellParameters
	Attributes  struct{ Src string }
	Directions  map[string]string `json:"port_directions"`
	Connections map[string][]net
}

// cellParameters are strings of binary digits.
type cellParameters struct {
	MemoryWords      string `json:"SIZE"`
	MemoryWidth      string `json:"WIDTH"`
	MemoryWritePorts string `json:"WR_PORTS"`
	RAMRegisterA     string `json:"DOA_REG"`
	RAMRegisterB     string `json:"DOB_REG"`
	DSPRegister      string `json:"PREG"`
}

// number reads a parameter. One that is absent is 0.
func number(binary string) int {
	n, _ := strconv.ParseInt(binary, 2, 0)
	return int(n)
}

// A net is one wire of a module. Yosys numbers them from 2.
type net int32

// constant stands for 0, 1, x and z, which Yosys writes as strings.
const constant net = 0

func (n *net) UnmarshalJSON(b []byte) error {
	if bytes.HasPrefix(b, []byte(`"`)) {
		*n = constant
		return nil
	}
	v, err := strconv.ParseInt(string(b), 10, 32)
	*n = net(v)
	return err
}

func readNetlist(path string) (*netlist, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("yosys left no netlist: %w", err)
	}
	var n netlist
	if err := json.Unmarshal(text, &n); err != nil {
		return nil, fmt.Errorf("cannot read Yosys's netlist: %w", err)
	}
	return &n, nil
}

// source returns the place in the design that a cell came from, as file:line, if Yosys kept it.
func (c *jsonCell) source() string {
	for place := range strings.SplitSeq(c.Attributes.Src, "|") {
		file, span, _ := strings.Cut(place, ":")
		if line, _, _ := strings.Cut(span, "."); fileName.MatchString(file) && line != "0" {
			return file + ":" + line
		}
	}
	return ""
}

// ports calls visit for each connected bit of the ports that have the given direction.
func (c *jsonCell) ports(direction string, visit func(port string, bit int, n net)) {
	for _, port := range sortedKeys(c.Connections) {
		if c.Directions[port] != direction {
			continue
		}
		for bit, n := range c.Connections[port] {
			if n != constant {
				visit(port, bit, n)
			}
		}
	}
}
