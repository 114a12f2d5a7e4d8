package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/responder"
	"github.com/uetnic/uetnic/hw/abi"
)

func proofParams(pdcs int) arch.Params {
	p := arch.Default()
	p.PDCs, p.Regions, p.Endpoints, p.Domains, p.Trackers, p.WorkSlots = pdcs, 2, 2, 2, 4, 4
	return p
}

func packetShape(p arch.Params) packet {
	return packet{Index: arch.Index(p.PDCs), Offset: hdl.Bits(12), Clear: hdl.Bits(32), Target: hdl.Bits(arch.CreditBits),
		Skip: hdl.Bits(arch.HeaderBits), Nominal: hdl.Bits(arch.LengthBits), Envelope: responder.SenderShape(p).Envelope}
}

// freeSettings may change in every cycle.
func freeSettings(top *hdl.Module) arch.Settings {
	return arch.ParseSettings(top, "settings", hdl.Input(top, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]())))
}

func bug(name, signal string, value int) formal.Bug {
	return formal.Bug{Name: name, Signal: signal, Change: formal.StuckAt(value)}
}

// anyPackets come from a register, as those of classification do.
func anyPackets(top *hdl.Module, p arch.Params) hdl.Flow[packet] {
	return hdl.InputFlow(top, "packet", packetShape(p)).Stage(top, "arriving")
}

// spaced reports whether the steps of a pace are those of packets that came far enough apart.
func spaced(step hdl.UInt) hdl.Bit {
	apart := hdl.True
	for i := 1; i < arch.PacketCycles; i++ {
		apart = apart.And(step.And(step.Shr(i)).Any().Not())
	}
	return apart
}
