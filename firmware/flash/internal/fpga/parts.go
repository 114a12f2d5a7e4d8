package fpga

import (
	"slices"
	"strings"
)

// A Part is a kind of FPGA, as far as JTAG can tell.
type Part struct {
	IDCODE uint32   // without the revision
	Names  []string // all that share it
	Dies   int
}

// Only these are loaded: a code that is wrong for a part could mean anything to it, such as to blow a fuse.
var parts = []Part{
	{0x3823093, []string{"xcku035"}, 1},
	{0x4a63093, []string{"xcku3p"}, 1},
	{0x4a56093, []string{"xcku15p"}, 1},
	{0x4b77093, []string{"xcu50", "xcu55n"}, 2},
	{0x4b31093, []string{"xcvu9p"}, 3},
	{0x4b37093, []string{"xcu200"}, 3},
	{0x4b7d093, []string{"xcu280", "xcu55c"}, 3},
	{0x4b57093, []string{"xcu250"}, 4},
}

// Find returns the part of an IDCODE, whatever its revision. For an unknown one it returns the zero Part.
func Find(idcode uint32) (Part, bool) {
	for _, p := range parts {
		if p.Is(idcode) {
			return p, true
		}
	}
	return Part{}, false
}

// Known lists the names of all parts.
func Known() string {
	var names []string
	for _, p := range parts {
		names = append(names, p.Names...)
	}
	return strings.Join(names, ", ")
}

// Is reports whether an IDCODE is the part's.
func (p Part) Is(idcode uint32) bool { return idcode&0x0fffffff == p.IDCODE }

// Called reports whether a full name, such as xcku3p-ffvb676-2-e, is one of the part's.
func (p Part) Called(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(name), "xc") // some releases of Vivado leave it out
	return slices.ContainsFunc(p.Names, func(n string) bool { return strings.HasPrefix("xc"+name, n) })
}

// IRBits is the length of the instruction register.
func (p Part) IRBits() int { return dieBits * p.Dies }

func (p Part) String() string { return strings.Join(p.Names, " or ") }
