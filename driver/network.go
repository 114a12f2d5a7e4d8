package driver

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/uetnic/uetnic/hw/abi"
)

// DefaultMTU is the payload MTU that every UET card has.
const DefaultMTU = 4096

// A Network is what all the cards of a fabric must agree on, beside their protection.
// A field left at zero takes its default.
type Network struct {
	// MTU is the payload of a full packet: 1,024, 2,048, 4,096 or 8,192 bytes.
	// Headers come on top, so 1,024 suits an Ethernet of 1,500 bytes.
	MTU int
	// VLAN, from 1 to 4,094, tags every frame; the card then drops those without that tag.
	VLAN int
	// Priority, from 0 to 7, goes in the tags that the card sends.
	Priority int
	// Classes is taken as a whole, since 0 is a class too. Start from [DefaultClasses].
	Classes Classes
}

// Classes are the DSCPs, from 0 to 63, by which switches tell packets apart.
type Classes struct {
	Data, Resend int
	Control      int // ACKs, NACKs and control packets
	// What switches mark a packet with when they trim it. Nothing else may have these.
	Trimmed, TrimmedLastHop int
}

// DefaultClasses returns the classes of a Network that names none.
func DefaultClasses() Classes {
	s := abi.DefaultSettings()
	return Classes{int(s.DSCPData), int(s.DSCPResend), int(s.DSCPControl), int(s.DSCPTrimmed), int(s.DSCPTrimmedLast)}
}

func (c Classes) validate() error {
	const sent, most = 3, 63
	names := []string{"Data", "Resend", "Control", "Trimmed", "TrimmedLastHop"}
	for i, dscp := range []int{c.Data, c.Resend, c.Control, c.Trimmed, c.TrimmedLastHop} {
		if dscp < 0 || dscp > most {
			return fmt.Errorf("the %s class is %d; a DSCP must be from 0 to %d", names[i], dscp, most)
		}
		if i < sent && (dscp == c.Trimmed || dscp == c.TrimmedLastHop) {
			return fmt.Errorf("the %s class is %d, which also marks trimmed packets", names[i], dscp)
		}
	}
	return nil
}

func (n Network) withDefaults() Network {
	n.MTU, n.Classes = cmp.Or(n.MTU, DefaultMTU), cmp.Or(n.Classes, DefaultClasses())
	return n
}

// Validate refuses by name what no card can do.
func (n Network) Validate() error {
	const lastVLAN, lastPriority = 4094, 7
	switch n = n.withDefaults(); {
	case n.MTU < abi.MinMTU || n.MTU > abi.MaxMTU || n.MTU&(n.MTU-1) != 0:
		return fmt.Errorf("the payload MTU is %d; it must be 1024, 2048, 4096 or 8192, and 1024 suits an Ethernet of 1500 bytes", n.MTU)
	case n.VLAN < 0 || n.VLAN > lastVLAN:
		return fmt.Errorf("the VLAN is %d; it must be from 1 to %d", n.VLAN, lastVLAN)
	case n.Priority < 0 || n.Priority > lastPriority:
		return fmt.Errorf("the priority is %d; it must be from 0 to %d", n.Priority, lastPriority)
	case n.Priority != 0 && n.VLAN == 0:
		return fmt.Errorf("the priority is %d, but without a VLAN there is no tag to carry it", n.Priority)
	}
	return n.Classes.validate()
}

func (n Network) apply(s *abi.Settings) {
	// A sender counts on an ACK for so many full packets without asking.
	const ackedAnyway = 4
	s.MTU = uint8(bits.TrailingZeros(uint(n.MTU / abi.MinMTU)))
	s.AckBytes = min(s.AckBytes, uint16(ackedAnyway*n.MTU))
	s.VLAN, s.Priority = uint16(n.VLAN), uint8(n.Priority)
	c := n.Classes
	s.DSCPData, s.DSCPResend, s.DSCPControl = uint8(c.Data), uint8(c.Resend), uint8(c.Control)
	s.DSCPTrimmed, s.DSCPTrimmedLast = uint8(c.Trimmed), uint8(c.TrimmedLastHop)
}
