package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Port is both directions, and the loop by which packets for the card's own address pass from one to the other.
type Port struct {
	parent   *hdl.Module
	p        arch.Params
	settings arch.Settings
	stores   hdl.Flow[arch.Store]
	loop     loop // wires of parent
}

// NewPort declares a port in parent. [Port.Receive] and [Port.Transmit] must follow, in either order.
func NewPort(parent *hdl.Module, p arch.Params, s arch.Settings, stores hdl.Flow[arch.Store]) Port {
	return Port{parent, p, s, stores, loopWires(parent, p)}
}
