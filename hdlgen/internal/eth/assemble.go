package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// assemble joins heads, beats and trailers into frames. Bytes past the end of a head, packet or trailer must be zero.
func assemble(parent *hdl.Module, p arch.Params, mode format, heads hdl.Stream[head], beats hdl.Stream[arch.Beat], trailers hdl.Stream[hdl.UInt]) hdl.Stream[Frame] {
	m := parent.Child("framer", "port_framer", "Lays out each frame: its headers, the packet moved up behind them, "+
		"and the trailer. All else is zero, which pads a short frame.")
	mode = hdl.In(m, "mode", mode)
	heads, beats, trailers = heads.Into(m, "head"), beats.Into(m, "beat"), trailers.Into(m, "trailer")
	h := heads.Data

	index := hdl.Reg(m.Note("The beat of the frame."), "index", beatIndex(p, 0))
	drained := hdl.Reg(m.Note("The packet's last beat has been taken."), "drained", hdl.False)
	takes := hdl.Let(m, "takes_beat", index.Q.Ge(firstPacketBeat(p, mode)).And(drained.Q.Not()))
	last := hdl.Let(m, "last", index.Q.Eq(h.Final.Beat))
	trailerStarts := hdl.Let(m, "trailer_starts", index.Q.Eq(h.Trailer.Beat))
	supplied := hdl.Let(m, "supplied", heads.Valid.And(takes.Not().Or(beats.Valid), last.Or(trailerStarts).Not().Or(trailers.Valid)))
	m.Assert(supplied.Or(index.Q.Is(0)), "a frame ran dry")

	next := hdl.Wire(m, "next_ready", hdl.Bit{})
	step := hdl.Let(m, "step", supplied.And(next))
	heads.Accept(step.And(last))
	trailers.Accept(step.And(last))
	beats.Accept(step.And(takes))
	index.When(step, hdl.Mux(last, beatIndex(p, 0), index.Q.Plus(1)))
	drained.When(step, last.Not().And(drained.Q.Or(takes.And(beats.Data.Last))))
	m.Assert(step.And(last).Not().Or(drained.Q, beats.Data.Last), "a packet has more beats than its length needs")
	trailerGoesOn := hdl.Reg(m, "trailer_goes_on", hdl.False).When(step, trailerStarts.And(last.Not())).Q

	beat := hdl.Mux(takes, beats.Data.Data, hdl.Zero(p.Width))
	before := hdl.Reg(m.Note("The packet's previous beat. What a frame's last leaves over is zero."), "previous", hdl.Zero(p.Width)).When(step, beat).Q
	moved := byForm(p, mode, func(f form) int { return 8 * (f.packetAt() % p.BeatBytes()) }, func(rest int) hdl.UInt {
		return hdl.Cat(beat.Low(p.Width-rest), before.From(p.Width-rest))
	})
	var headers hdl.Choice[hdl.UInt]
	for i := 0; i*p.Width < h.Bytes.Width(); i++ {
		headers = headers.ElseIf(index.Q.Is(i), h.Bytes.From(i*p.Width).Resize(p.Width))
	}
	body := moved.Or(headers.Else(hdl.Zero(p.Width)))
	trailer := placeTrailer(m, p, trailers.Data).Call(trailers.Data, h.Trailer.Lane, trailerStarts, trailerGoesOn)
	keep := hdl.Mux(last, hdl.Cat(cells.Below(h.Final.Lane, p.BeatBytes()-1), hdl.True), hdl.Ones(p.BeatBytes()))

	laid := hdl.NewStream(m, "laid", supplied.And(h.Keyed), Frame{Bad: hdl.False, Last: last, Keep: keep, Data: body.Or(trailer)})
	hdl.Drive(next, laid.Ready)
	out := cells.Register(m, "frame", laid)
	arch.Count(m, "tx_frames", out.Fire().And(out.Data.Last))
	return out.OutOf(m, "out")
}

func placeTrailer(m *hdl.Module, p arch.Params, shape hdl.UInt) *hdl.Function {
	return m.Func("place_trailer", "The part of a trailer that lies in this beat.", func(f *hdl.Module) hdl.UInt {
		trailer, lane := hdl.Arg(f, "trailer", shape), hdl.Arg(f, "lane", hdl.Bits(laneBits(p)))
		starts, goesOn := hdl.Arg(f, "starts", hdl.Bit{}), hdl.Arg(f, "goes_on", hdl.Bit{})
		spread := hdl.Let(f, "spread", trailer.Extend(p.Width+trailer.Width()).ShlBy(lane.AppendZeros(3)))
		return hdl.If(starts, spread.Low(p.Width)).ElseIf(goesOn, spread.From(p.Width).Extend(p.Width)).Else(hdl.Zero(p.Width))
	})
}
