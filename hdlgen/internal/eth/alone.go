package eth

import (
	"sync"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

var halfBuilt = map[*hdl.Module]Port{}

func portOf(parent *hdl.Module, p arch.Params, s arch.Settings, stores hdl.Flow[arch.Store]) Port {
	port, begun := halfBuilt[parent]
	if begun {
		delete(halfBuilt, parent)
		return port
	}
	halfBuilt[parent] = NewPort(parent, p, s, stores)
	return halfBuilt[parent]
}

// Receive is [Port.Receive] without a raw queue.
func Receive(parent *hdl.Module, p arch.Params, s arch.Settings, stores hdl.Flow[arch.Store], in hdl.Flow[Frame]) (arch.Inbound, hdl.Flow[hdl.UInt]) {
	building.Lock()
	defer building.Unlock()
	r := portOf(parent, p, s, stores).Receive(in, hdl.False)
	return r.Packets, r.Misses
}

// Transmit is [Port.Transmit].
func Transmit(parent *hdl.Module, p arch.Params, s arch.Settings, stores hdl.Flow[arch.Store], in arch.Outbound) hdl.Stream[Frame] {
	building.Lock()
	defer building.Unlock()
	return portOf(parent, p, s, stores).Transmit(in)
}

var building sync.Mutex
