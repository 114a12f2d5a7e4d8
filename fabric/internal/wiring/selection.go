package wiring

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

var selectorSyntax = regexp.MustCompile(`^(?:plane(\d{1,9}):)?(host|leaf|spine|core)(\d{1,9})(?:-(host|leaf|spine|core)(\d{1,9})(?:#(\d{1,9}))?)?$`)

// A Selection is the cables that have all of one or two ends.
type Selection struct {
	ends          []End
	plane, member int // -1 for all
}

// ParseSelection reads a fabric.LinkSelector.
func ParseSelection(text string) (Selection, error) {
	parts := selectorSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Selection{}, fmt.Errorf("%.40q names no links; name a host, leaf, spine or core, as in spine0, or two, as in leaf0-spine1", text)
	}
	number := func(digits string) int {
		n, err := strconv.Atoi(digits)
		if err != nil { // the syntax allows only that there are none
			return -1
		}
		return n
	}
	s := Selection{plane: number(parts[1]), member: number(parts[6])}
	for i := 2; i <= 4 && parts[i] != ""; i += 2 {
		s.ends = append(s.ends, End{slices.Index(Kinds[:], parts[i]) - 1, number(parts[i+1])})
	}
	return s, nil
}

func (s Selection) has(c Cable) bool {
	a, b := s.ends[0], s.ends[len(s.ends)-1]
	joins := a == c.Lower && b == c.Upper || a == c.Upper && b == c.Lower
	return (joins || len(s.ends) == 1 && (a == c.Lower || a == c.Upper)) && (s.member < 0 || s.member == c.Member)
}

// Select returns the cables that s names in a fabric of so many planes. They are numbered plane by plane.
func (p *Plan) Select(s Selection, planes int) (cables []int, err error) {
	if s.plane >= planes {
		return nil, fmt.Errorf("there is no plane %d; this fabric has %d, numbered from 0", s.plane, planes)
	}
	for plane := range planes {
		for i, c := range p.Cables {
			if (s.plane < 0 || s.plane == plane) && s.has(c) {
				cables = append(cables, plane*len(p.Cables)+i)
			}
		}
	}
	if len(cables) > 0 {
		return cables, nil
	}
	has := fmt.Sprintf("host0 to host%d (%d on each leaf)", p.Hosts-1, p.Switches[0][0].Span)
	for _, tier := range p.Switches {
		has += fmt.Sprintf(", %v to %v", tier[0].End, tier[len(tier)-1].End)
	}
	return nil, fmt.Errorf("the topology has no such link; it has %s", has)
}
