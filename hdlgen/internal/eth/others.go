package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// An Other is a beat of a frame that is not UET for this card, but is for its Ethernet address or for a group.
// One that is longer than a jumbo frame is cut short.
type Other struct {
	Last   hdl.Bit
	Length hdl.UInt `doc:"On the last beat, the frame's bytes; or 0 if it is unsound, and has been counted."`
	Data   hdl.UInt
}

// sift picks the other frames from those that begin while wanted holds.
func sift(parent *hdl.Module, p arch.Params, mode format, mac hdl.UInt, wanted hdl.Bit, in hdl.Flow[segment], foreign hdl.Bit) hdl.Flow[Other] {
	const depth = 16 // more than the beats of the longest headers, and the cycles through a queue
	m := parent.Child("sift", "port_sift", "Picks out the frames for the raw queue. Their first beats wait until the headers "+
		"have shown that they are not UET, so that UET takes none of that queue's room.")
	mode, mac, wanted = hdl.In(m, "mode", mode), hdl.In(m, "mac", mac), hdl.In(m, "wanted", wanted)
	in, foreign = in.Into(m, "in"), hdl.In(m, "foreign", foreign)
	s := in.Data

	to := hdl.Parse[wire.Ethernet](m, "ethernet", s.Data).Get("Dst")
	inside := hdl.Reg(m.Note("More of the frame is wanted."), "in_frame", hdl.False)
	taken := hdl.Let(m, "taken", in.Valid.And(hdl.Mux(s.Index.Is(0), wanted.And(to.Bit(0).Or(to.Eq(mac))), inside.Q)))
	last := hdl.Let(m, "last", s.Last.Or(s.Index.Is(longestFrame/p.BeatBytes()-1)))
	inside.When(taken, last.Not())

	bytes := s.Index.AppendZeros(laneBits(p)).Add(s.Filled.Extend(arch.LengthBits))
	sound := s.Last.And(s.Bad.Not(), bytes.Ge(bytes.Lit(wire.MinFrameBytes)))
	beats, _ := cells.Queue(m, "beats", hdl.NewFlow(taken, Other{last, hdl.Mux(sound, bytes, bytes.Lit(0)), s.Data}), depth, 1)

	read := hdl.Reg(m.Note("The frame's headers have been read."), "read", hdl.False)
	complete := hdl.Let(m, "complete", s.Index.Ge(firstPacketBeat(p, mode)))
	read.When(taken, last.Not().And(read.Q.Or(complete)))
	choices, _ := cells.Queue(m, "choices", hdl.NewFlow(taken.And(read.Q.Not(), complete.Or(last)), foreign.Or(complete.Not())), depth, 1)
	out := beats.Accept(choices.Valid)
	choices.Accept(out.Valid.And(out.Data.Last))
	return out.If(choices.Data).OutOf(m, "out")
}
