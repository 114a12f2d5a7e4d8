// Package board takes the core to a board: it reads the board's data file, wraps the core
// as an application block of Corundum's shell, and writes and runs the Vivado project.
package board

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/hw/boards"
)

// A Board is a file of hw/boards.
type Board struct {
	Name      string `toml:"-"` // the file's, without its extension
	Title     string `toml:"title"`
	Part      string `toml:"part"`
	ID        uint32 `toml:"id"`
	LinkGbps  int    `toml:"link_gbps"`
	PCIeLanes int    `toml:"pcie_lanes"`

	Capacity Capacity      `toml:"capacity"`
	Shell    Shell         `toml:"shell"`
	Core     hdlgen.Config `toml:"core"` // options that the file leaves out have their defaults
}

// Capacity is what the board's part holds.
type Capacity struct {
	LUTs   int `toml:"luts"`
	BRAM36 int `toml:"bram36"`
	URAM   int `toml:"uram"`

	CorePercent int `toml:"core_percent"` // the most of each that the core may take
}

// Shell says how Corundum is built for the board.
type Shell struct {
	Target      string         `toml:"target"` // the folder with the Makefile and config.tcl
	SHA256      string         `toml:"sha256"` // of the files that the target uses, at [ShellCommit]
	SegmentBits int            `toml:"segment_bits"`
	Parameters  map[string]int `toml:"parameters"`
}

const extension = ".toml"

// Names lists the boards, sorted.
func Names() []string {
	names, _ := fs.Glob(boards.Files, "*"+extension) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	return names
}

// Load returns the board of that name, which may be in any case.
func Load(name string) (Board, error) {
	lower := strings.ToLower(name)
	if !slices.Contains(Names(), lower) {
		return Board{}, fmt.Errorf("there is no board %.40q; the boards are %s", name, strings.Join(Names(), ", "))
	}
	text, err := boards.Files.ReadFile(lower + extension)
	if err != nil {
		return Board{}, err
	}
	b, err := parse(text)
	if err != nil {
		return Board{}, fmt.Errorf("hw/boards/%s%s: %w", lower, extension, err)
	}
	b.Name = lower
	return b, nil
}

// NameOf returns the name of the board that has an ID, or else the ID.
func NameOf(id uint32) string {
	for _, name := range Names() {
		if b, err := Load(name); err == nil && b.ID == id {
			return name
		}
	}
	return fmt.Sprintf("%08x", id)
}

func parse(text []byte) (Board, error) {
	b := Board{Core: hdlgen.DefaultConfig()}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&b)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return b, fmt.Errorf("unknown key %s", strings.Join(unknown.Errors[0].Key(), "."))
	} else if err != nil {
		return b, err
	}
	if b.Title == "" || b.Part == "" || b.Shell.Target == "" {
		return b, errors.New("title, part and shell.target are needed")
	}
	if b.ID == 0 || min(b.LinkGbps, b.PCIeLanes, b.Capacity.LUTs, b.Capacity.BRAM36, b.Shell.SegmentBits) <= 0 {
		return b, errors.New("id, link_gbps, pcie_lanes, capacity.luts, capacity.bram36 and shell.segment_bits must be above 0")
	}
	if p := b.Capacity.CorePercent; p < 1 || p > 100 {
		return b, fmt.Errorf("capacity.core_percent is %d, but must be from 1 to 100", p)
	}
	if err := b.Core.Validate(); err != nil {
		return b, err
	}
	if most := b.Core.Width / cycleNS; b.LinkGbps > most { // the driver would refuse the card, after hours of building
		return b, fmt.Errorf("link_gbps is %d, but a core of width %d carries at most %d", b.LinkGbps, b.Core.Width, most)
	}
	return b, nil
}
