// Package receiver is the target's half of the packet delivery sublayer.
package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Inputs are what the receiver takes from the rest of the core.
type Inputs struct {
	Settings arch.Settings
	Stores   hdl.Flow[arch.Store]
	Packets  arch.Inbound
	Kept     hdl.Flow[hdl.Bit]
	Placed   hdl.Stream[arch.Placed[Pending]]
	FreePDCs hdl.Stream[hdl.UInt]
	Now      hdl.UInt
}

// Outputs are what the receiver gives to the rest of the core.
type Outputs struct {
	Placements hdl.Stream[arch.Placement[Pending]]
	Answers    hdl.Stream[arch.Short]
	Replies    hdl.Flow[arch.Reply]
}

// Pending travels with a placement.
type Pending struct{ Admitted hdl.Bit }

// PendingShape is the shape of a Pending.
func PendingShape(arch.Params) Pending { return Pending{} }

// New builds the receiver.
func New(*hdl.Module, arch.Params, Inputs) Outputs {
	hdl.Require(false, "the receiver has no body")
	return Outputs{}
}
