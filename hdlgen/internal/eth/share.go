package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// frameOverhead is what a frame takes of the link beyond its bytes: the FCS, the gap and the preamble.
	frameOverhead = 4 + 12 + 8
	// lingerCycles is the longest pause between the frames of a side that has more to send.
	lingerCycles = 2 * arch.PacketCycles
)

// Share merges the frames of UET and of the raw queue. Neither may pause inside a frame.
func Share(parent *hdl.Module, p arch.Params, uet, raw hdl.Stream[Frame]) hdl.Stream[Frame] {
	m := parent.Child("share", "port_share", "Shares the link between UET and the raw queue. While both have frames, the one that "+
		"has had fewer of the link's bytes goes next, and keeps the link over the short pauses between its frames. "+
		"Otherwise the link rests with UET, which so loses no cycle.")
	uet, raw = uet.Into(m, "uet"), raw.Into(m, "raw")
	rawTurn := hdl.Reg(m, "raw_turn", hdl.False)
	out := cells.Select(m, "chosen", rawTurn.Q, raw, uet)

	present := func(name string, valid, watched hdl.Bit) hdl.Bit {
		recent := hdl.Reg(m, name+"_recent", hdl.Zero(lingerCycles))
		recent.When(valid.And(watched), hdl.Ones(lingerCycles)).When(recent.Q.Bit(0), recent.Q.Shr(1))
		cells.Busy(m, recent.Q.Bit(0))
		return recent.Q.Bit(0)
	}
	rawPresent := present("raw", raw.Valid, hdl.True)
	uetPresent := present("uet", uet.Valid, rawPresent)

	const bits = arch.LengthBits + 2
	contested := hdl.Let(m, "contested", rawPresent.And(uetPresent))
	type sent struct {
		Raw, Last hdl.Bit
		Filled    hdl.UInt
	}
	beat := hdl.NewFlow(out.Fire().And(contested), sent{rawTurn.Q, out.Data.Last, filledBytes(p, out.Data)}).Stage(m, "sent")
	cost := beat.Data.Filled.Extend(bits).Add(hdl.Mux(beat.Data.Last, hdl.Const(bits, frameOverhead), hdl.Zero(bits)))
	lead := hdl.Reg(m.Note("The bytes by which UET is ahead, with a sign."), "lead", hdl.Zero(bits))
	rawOwed := lead.Q.Top().Not()
	lead.When(hdl.Mux(rawOwed, rawPresent, uetPresent).Not(), hdl.Zero(bits)).
		When(beat.Valid, hdl.Mux(beat.Data.Raw, lead.Q.Sub(cost), lead.Q.Add(cost)))

	between := hdl.Let(m, "between_frames", out.Valid.Not().Or(out.Ready.And(out.Data.Last)))
	rawTurn.When(between, hdl.Mux(rawTurn.Q,
		rawPresent.And(uet.Valid.And(rawOwed.Not()).Not()),
		raw.Valid.And(rawOwed.Or(uetPresent.Not()))))
	return out.OutOf(m, "out")
}
