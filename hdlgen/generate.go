// Package hdlgen generates the NIC's core as SystemVerilog.
package hdlgen

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Design is a generated core.
type Design struct {
	Top   string // the name of the top module
	Files []File // in the order in which to compile them
	Ports []Port // of the top module, without clk_i

	BlockRAMs []string // the arrays, as module.array, that synthesis should make block RAM
}

// A File is one SystemVerilog source file.
type File struct{ Name, Text string }

// A Port is a port of the top module.
type Port struct {
	Name  string
	Width int
	Input bool
}

// Generate builds the core that c describes. The same Config always gives the same text.
func Generate(c Config) (*Design, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	doc := "An Ultra Ethernet NIC core, between a PCIe DMA engine and an Ethernet MAC. Generated with " + c.String() + "."
	made, err := hdl.Elaborate("uetnic", "core", doc, func(top *hdl.Module) {
		p := arch.Params(c)
		if p.Narrow() {
			top.BeFrugal()
		}
		buildCore(top, p)
	})
	if err != nil {
		return nil, fmt.Errorf("generate the core: %w", err)
	}
	d := &Design{Top: made.Top, BlockRAMs: made.BlockRAMs}
	for _, f := range made.Files {
		d.Files = append(d.Files, File(f))
	}
	for _, p := range made.Ports {
		d.Ports = append(d.Ports, Port{Name: p.Name, Width: p.Width, Input: p.Input})
	}
	return d, nil
}
