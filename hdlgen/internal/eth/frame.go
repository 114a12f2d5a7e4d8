// Package eth is the port: it stands between the transport's packets and the MAC's frames.
// It adds and checks the Ethernet, VLAN, IP and UDP headers and the packet's protection.
package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Frame is one beat at the MAC. Frames have no preamble or FCS.
type Frame struct {
	Bad  hdl.Bit `doc:"On a received frame's last beat: the FCS was wrong."`
	Last hdl.Bit
	Keep hdl.UInt `doc:"A bit for each byte that belongs to the frame; partial only on the last beat."`
	Data hdl.UInt
}

// FrameShape is the shape of a Frame.
func FrameShape(p arch.Params) Frame {
	return Frame{Keep: hdl.Bits(p.BeatBytes()), Data: hdl.Bits(p.Width)}
}

// filledBytes counts the bytes of a beat that belong to its frame.
func filledBytes(p arch.Params, f Frame) hdl.UInt {
	bits := laneBits(p) + 1
	return hdl.Mux(f.Last.And(f.Keep.All().Not()), cells.FirstSet(f.Keep.Not()).Extend(bits), hdl.Const(bits, p.BeatBytes()))
}
