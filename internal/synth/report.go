package synth

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Resources are the area and logic depth of a module and all below it.
type Resources struct {
	LUTs           int     `json:"luts"` // LUT RAM and shift registers included
	FFs            int     `json:"ffs"`
	BRAM36         float64 `json:"bram36"` // a RAMB18 is a half
	URAM           int     `json:"uram"`
	DSP            int     `json:"dsp"`
	MaxLogicLevels int     `json:"max_logic_levels"`
}

func (r *Resources) add(s Resources) {
	r.LUTs += s.LUTs
	r.FFs += s.FFs
	r.BRAM36 += s.BRAM36
	r.URAM += s.URAM
	r.DSP += s.DSP
}

// A Report is the estimate for a whole design.
type Report struct {
	Top string `json:"top"`
	Resources
	Modules  []Module `json:"modules"` // the top first, then as the hierarchy first uses them
	Memories []Memory `json:"memories"`

	LevelLimit int    `json:"level_limit"`
	Deepest    Path   `json:"deepest_path"`
	Paths      []Path `json:"paths_over_limit"` // the worst for each end register, deepest first

	Warnings    []string `json:"warnings,omitempty"` // Yosys's own
	Yosys       string   `json:"yosys"`              // its version
	PeakMiB     int      `json:"yosys_peak_mib"`
	WallSeconds float64  `json:"wall_s"`
}

// A Module gives the area of one instance. Its levels are the most that a path
// has gathered anywhere inside any instance, counting from where that path starts.
type Module struct {
	Name string `json:"name"`
	Resources
	OwnLUTs   int `json:"own_luts"` // without the modules below
	Instances int `json:"instances"`
	Depth     int `json:"depth"` // of its first instance in the hierarchy
}

// MemoryKind says what an array became.
type MemoryKind string

// What an array can become.
const (
	BlockRAM  MemoryKind = "block RAM"
	UltraRAM  MemoryKind = "UltraRAM"
	LUTRAM    MemoryKind = "LUT RAM"
	FlipFlops MemoryKind = "flip-flops"
	Logic     MemoryKind = "logic" // a table of constants, in LUTs
)

// A Memory is an array in a module. Its size is 0 if Yosys's parser already made registers of it.
type Memory struct {
	Module string     `json:"module"`
	Name   string     `json:"name"`
	Words  int        `json:"words"`
	Width  int        `json:"width"`
	Kind   MemoryKind `json:"kind"`
}

// A Path runs from a register, RAM or top input to a register, RAM or top output.
type Path struct {
	Levels int    `json:"levels"`
	From   string `json:"from"`
	To     string `json:"to"`
	Module string `json:"module"` // where it ends
	Steps  []Step `json:"steps"`
}

// A Step is a place on a path that kept a name through mapping.
type Step struct {
	Level  int    `json:"level"` // gathered so far
	Signal string `json:"signal,omitempty"`
	Via    string `json:"via,omitempty"` // the cell that drives it; in the last step, the pin reached
}

func (p Path) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%d levels from %s to %s (%s)\n", p.Levels, p.From, p.To, p.Module)
	for _, s := range p.Steps {
		text := s.Signal
		if s.Via != "" {
			text = strings.TrimSpace(text + " (" + s.Via + ")")
		}
		fmt.Fprintf(&b, "  %3d  %s\n", s.Level, text)
	}
	return b.String()
}

// WriteText writes tables of the modules and memories, then the paths over the
// limit, or the deepest path if there are none.
func (r *Report) WriteText(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(t, "module\tcount\tLUTs\town LUTs\tFFs\tBRAM36\tURAM\tDSP\tlevels")
	for _, m := range r.Modules {
		fmt.Fprintf(t, "%s%s\t%d\t%d\t%d\t%d\t%g\t%d\t%d\t%d\n", strings.Repeat("  ", m.Depth), m.Name,
			m.Instances, m.LUTs, m.OwnLUTs, m.FFs, m.BRAM36, m.URAM, m.DSP, m.MaxLogicLevels)
	}
	if len(r.Memories) > 0 {
		fmt.Fprintln(t, "\nmemory\twords x bits\tbecame")
	}
	for _, m := range r.Memories {
		size := "-"
		if m.Words > 0 {
			size = fmt.Sprintf("%d x %d", m.Words, m.Width)
		}
		fmt.Fprintf(t, "%s.%s\t%s\t%s\n", m.Module, m.Name, size, m.Kind)
	}
	if len(r.Paths) > 0 {
		fmt.Fprintf(t, "\nRegisters more than %d levels deep: %d\n", r.LevelLimit, len(r.Paths))
	} else if len(r.Deepest.Steps) > 0 {
		fmt.Fprintf(t, "\nNo path is over %d levels. The deepest has %v", r.LevelLimit, r.Deepest)
	}
	for _, p := range r.Paths {
		fmt.Fprintf(t, "\n%v", p)
	}
	if len(r.Warnings) > 0 {
		fmt.Fprintf(t, "\n%s\n", strings.Join(r.Warnings, "\n"))
	}
	fmt.Fprintf(t, "\nEstimated for UltraScale+ by %s", r.Yosys)
	if r.WallSeconds > 0 {
		fmt.Fprintf(t, ", in %.0f s and %d MiB", r.WallSeconds, r.PeakMiB)
	}
	fmt.Fprintln(t, ".")
	return t.Flush()
}
