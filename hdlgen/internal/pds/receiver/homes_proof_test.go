package receiver

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

func TestProofAHomingMakesOneFreshStart(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			p := proofParams(2)
			packets := anyPackets(top, p)
			pace(top, "lookup", packets.Valid, arch.PacketCycles)
			homes(top, p, hdl.InputFlow(top, "homing", p.HomingShape()), packets)
		},
		Method: formal.Reachability(),
		Assume: []string{"packets came too close together", "being cleared"},
		Depth:  16,
		Claims: []formal.Claim{{
			Assertion: "a PDC of the card's own began afresh at the wrong packet",
			Covers:    []string{"a Homing comes while a first packet is on its way", "a later packet comes home"},
			Bugs: []formal.Bug{
				bug("a packet uses up a Homing that it has not seen", "homes/lately_q", 0),
				bug("every packet is the first", "homes/uses", 0),
			},
		}},
	})
}
