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
}

func (n Network) withDefaults() Network {
	n.MTU = cmp.Or(n.MTU, DefaultMTU)
	return n
}

// Validate refuses by name what no card can do.
func (n Network) Validate() error {
	n = n.withDefaults()
	if n.MTU < abi.MinMTU || n.MTU > abi.MaxMTU || n.MTU&(n.MTU-1) != 0 {
		return fmt.Errorf("the payload MTU is %d; it must be 1024, 2048, 4096 or 8192, and 1024 suits an Ethernet of 1500 bytes", n.MTU)
	}
	return nil
}

func (n Network) apply(s *abi.Settings) {
	// A sender counts on an ACK for so many full packets without asking.
	const ackedAnyway = 4
	s.MTU = uint8(bits.TrailingZeros(uint(n.MTU / abi.MinMTU)))
	s.AckBytes = min(s.AckBytes, uint16(ackedAnyway*n.MTU))
}
