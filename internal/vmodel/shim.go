package vmodel

import (
	"regexp"
	"strings"
)

// flagBits is the width of the widest output that ends a [Model.Coast].
const flagBits = 8

// lastClock matches the names under which Verilator remembers the clock, to find its edges.
var lastClock = regexp.MustCompile(`__Vtrig\w*prev\w*__` + clockPort + `(__\d+)?\b`)

// shim returns the C interface of the design, given the header of its class.
func (b *builder) shim(hasClock bool, rootHeader string) string {
	var text strings.Builder
	list := func(macro string, names []string) {
		text.WriteString("#define " + macro + "(X)")
		for _, name := range names {
			text.WriteString(" X(" + name + ")")
		}
		text.WriteString("\n")
	}
	if hasClock {
		text.WriteString("#define VMODEL_CLOCK " + clockPort + "\n")
	}
	if b.trace {
		text.WriteString("#define VMODEL_TRACE\n")
	} else if names := lastClock.FindAllString(rootHeader, -1); names != nil {
		list("VMODEL_LAST_CLOCK", names)
	}
	var ports, flags []string
	for _, p := range b.design.Ports {
		ports = append(ports, p.Name)
		if !p.Input && p.Width <= flagBits {
			flags = append(flags, p.Name)
		}
		if p.Input && p.Name == timePort && p.Width <= 64 {
			text.WriteString("#define VMODEL_TIME " + timePort + "\n")
		}
	}
	list("VMODEL_PORTS", ports)
	list("VMODEL_FLAGS", flags)
	return text.String() + shimSource
}
