// Package wiring says where the switches and cables of a Clos lie, and how ECMP chooses among them.
// The fabric of frames and that of the models both follow it, so that they are the same network.
package wiring

import "fmt"

// Kinds names the hosts, and then the switches of each tier.
var Kinds = [...]string{"host", "leaf", "spine", "core"}

// An End is a host or a switch.
type End struct{ Tier, Index int } // a host's tier is -1

func (e End) String() string { return fmt.Sprint(Kinds[e.Tier+1], e.Index) }

// A Tier is how the switches of one level join their neighbours.
type Tier struct{ RadixDown, RadixUp, Bundle int }

// A Switch is a place in a Clos.
type Switch struct {
	End
	First, Span int // the hosts below it
	ChildSpan   int // how many of them lie below each child
	Bundle      int // links to each child
}

// Above reports whether a host lies below s.
func (s *Switch) Above(host int) bool { return uint(host-s.First) < uint(s.Span) }

// Down returns the first of the Bundle downlinks that lead to a host below s.
func (s *Switch) Down(host int) int { return int(uint32(host-s.First)/uint32(s.ChildSpan)) * s.Bundle }

// A Cable joins a host or a switch to a switch of the next tier.
type Cable struct {
	Lower, Upper End
	Member       int // of its bundle
}

// A Plan is all the switches and cables of a Clos.
type Plan struct {
	Hosts    int
	Switches [][]Switch // by tier
	Cables   []Cable    // switch by switch, and in the order of the hosts below each
}

// New lays out a valid topology. The switches of a tier that lie above the same hosts are a
// group, of some width. The jth of a group joins switches j, j+width, j+2*width... of the group above.
func New(hosts, podSize int, tiers []Tier) *Plan {
	p := &Plan{Hosts: hosts, Switches: make([][]Switch, len(tiers))}
	spans := []int{1, tiers[0].RadixDown, podSize, hosts}
	width := 1
	for i := range tiers {
		below, bundle := width, max(1, tiers[i].Bundle)
		if i > 0 {
			width *= tiers[i-1].RadixUp / bundle
		}
		for index := range hosts / spans[i+1] * width {
			s := Switch{End: End{i, index}, First: index / width * spans[i+1], Span: spans[i+1], ChildSpan: spans[i], Bundle: bundle}
			p.Switches[i] = append(p.Switches[i], s)
			for group := s.First / s.ChildSpan; group < (s.First+s.Span)/s.ChildSpan; group++ {
				for member := range bundle {
					p.Cables = append(p.Cables, Cable{End{i - 1, group*below + index%below}, s.End, member})
				}
			}
		}
	}
	return p
}

// PortName names the output at one end of a cable, as "leaf0>spine1", or in a bundle "spine0>core1#0".
func (p *Plan) PortName(c Cable, up bool) string {
	from, to := c.Upper, c.Lower
	if up {
		from, to = to, from
	}
	name := fmt.Sprintf("%v>%v", from, to)
	if p.Switches[c.Upper.Tier][0].Bundle > 1 {
		name += fmt.Sprint("#", c.Member)
	}
	return name
}
