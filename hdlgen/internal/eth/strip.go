package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// longestFrame is in bytes, and a whole number of beats.
const longestFrame = abi.MaxRawReceive

// An opening announces a packet that has been let in.
type opening struct {
	Length  hdl.UInt
	Covered hdl.UInt `doc:"The header bytes that the CRC or ICV covers."`
}

// An ending is what is known of a packet once its frame is over.
type ending struct {
	Arrival arch.Arrival `doc:"Good says that only the CRC or ICV remains to be checked."`
	Trailer hdl.UInt     `doc:"The last bytes of the IP packet."`
}

// stripped is the packets that have been let in. Each has an opening, at least one beat and an ending,
// which comes no later than its last beat.
type stripped struct {
	openings hdl.Flow[opening]
	beats    hdl.Flow[arch.Beat]
	endings  hdl.Flow[ending]
}

// A fate is all that decides under which counter a frame falls.
type fate struct {
	Heard     hdl.Bit `doc:"The port was open when the frame began."`
	Admitted  hdl.Bit
	BadFCS    hdl.Bit
	Objection objection
	Bytes     hdl.UInt `doc:"Of the frame."`
	Final     place    `doc:"The last byte of the IP packet."`
	Arrival   arch.Arrival
}

// strip takes the packets out of frames. It lets one in only while room holds, and then whole.
func strip(parent *hdl.Module, p arch.Params, mode format, open, room hdl.Bit, in hdl.Flow[segment], r reading) stripped {
	m := parent.Child("strip", "port_strip", "Takes the packets out of the frames that are meant for this card, "+
		"and counts each of the other frames once, under the first thing that is wrong with it.")
	mode, open, room = hdl.In(m, "mode", mode), hdl.In(m, "open", open), hdl.In(m, "room", room)
	in, r = in.Into(m, "in"), hdl.In(m, "reading", r)
	s := in.Data

	wasHeard, wasAdmitted := hdl.Reg(m, "heard", hdl.False), hdl.Reg(m, "admitted", hdl.False)
	heard := hdl.Let(m, "heard", hdl.Mux(s.Index.Is(0), open, wasHeard.Q))
	runt := s.Filled.Lt(byForm(p, mode, func(f form) int {
		return max(0, min(p.BeatBytes(), wire.MinFrameBytes-f.packetAt()/p.BeatBytes()*p.BeatBytes()))
	}, s.Filled.Lit))
	wanted := hdl.Let(m.Note("Nothing is known against the frame by the end of its headers."), "wanted",
		hdl.Pack(r.Objection).Is(0).And(s.Last.And(s.Bad.Or(runt)).Not()))
	starts := hdl.Let(m, "starts", in.Valid.And(s.Index.Eq(firstPacketBeat(p, mode)), heard, open, room, wanted))
	admitted := hdl.Let(m, "admitted", starts.Or(wasAdmitted.Q))
	wasHeard.When(in.Valid, heard)
	wasAdmitted.When(in.Valid, admitted.And(s.Last.Not()))

	previous := hdl.Capture(m, "previous", in.Valid, s.Data)
	beats := realign(m, p, mode, in, previous, starts, r.LastBeat)
	r.Objection.Foreign = r.Objection.Foreign.Or(s.Index.Lt(firstPacketBeat(p, mode))) // it ends before its headers could be read
	ended := cells.Stage(m, "fate", hdl.NewFlow(in.Valid.And(s.Last), fate{
		Heard: heard, Admitted: admitted, BadFCS: s.Bad, Objection: r.Objection, Final: r.Final, Arrival: r.Arrival,
		Bytes: s.Index.AppendZeros(laneBits(p)).Extend(arch.LengthBits + 1).Add(s.Filled.Extend(arch.LengthBits + 1)),
	}))
	arrival := ended.Data.Arrival
	arrival.Good = account(m, p, ended)
	return stripped{
		openings: hdl.NewFlow(starts, opening{Length: r.Arrival.Length, Covered: r.Covered}).OutOf(m, "opening"),
		beats:    beats.OutOf(m, "out"),
		endings: hdl.NewFlow(ended.Valid.And(ended.Data.Admitted),
			ending{Arrival: arrival, Trailer: findTrailer(m, p, in, previous, r.Final)}).OutOf(m, "ending"),
	}
}

// realign moves a packet down to byte 0. Its last beat waits for the end of the frame, where the FCS is judged.
func realign(m *hdl.Module, p arch.Params, mode format, in hdl.Flow[segment], previous hdl.UInt, starts hdl.Bit, lastBeat hdl.UInt) hdl.Flow[arch.Beat] {
	s := in.Data
	running := hdl.Reg(m.Note("More of the packet's beats are to start."), "running", hdl.False)
	inPacket := hdl.Let(m, "in_packet", starts.Or(running.Q))
	last := hdl.Let(m, "last", s.Index.Eq(lastBeat).Or(s.Last))
	running.When(in.Valid, inPacket.And(last.Not()))

	pending := hdl.Reg(m.Note("One of the packet's beats starts in the previous beat of the frame."), "pending", hdl.False)
	wasLast, frameEnded := hdl.Capture(m, "last", in.Valid, last), hdl.Capture(m, "frame_ended", in.Valid, s.Last)
	whole := hdl.Let(m, "whole", pending.Q.And(in.Valid.Or(frameEnded)))
	pending.When(in.Valid, inPacket).When(whole, hdl.False)
	beat := hdl.Capture(m, "beat", whole, arch.Beat{Last: wasLast, Data: byForm(p, mode, func(f form) int { return f.packetAt() % p.BeatBytes() },
		func(lane int) hdl.UInt { return hdl.Cat(s.Data, previous).Field(8*lane, p.Width) })})

	parked := hdl.Reg(m.Note("The packet is over, but its frame is not."), "parked", hdl.False)
	waits := hdl.Let(m, "waits", parked.Q.Or(whole.And(wasLast, frameEnded.Not())).And(in.Valid.And(s.Last).Not()))
	parked.Next(waits)
	return hdl.NewFlow(hdl.Delay(m, "beat_valid", whole.Or(parked.Q).And(waits.Not())), beat)
}

// findTrailer is the bytes that end at a place, from the cycle after they pass. It keeps the two aligned
// pieces in which they lie, and then shifts those.
func findTrailer(m *hdl.Module, p arch.Params, in hdl.Flow[segment], previous hdl.UInt, final place) hdl.UInt {
	width, fine := 8*longestTrailer(p), hdl.IndexBits(longestTrailer(p))
	wide := hdl.Cat(in.Data.Data, previous.From(p.Width-width))
	var windows []hdl.UInt
	for lo := 0; lo < p.Width; lo += width {
		windows = append(windows, wide.Field(lo+8, 2*width-8))
	}
	window := windows[0]
	if len(windows) > 1 {
		window = hdl.Pick(final.Lane.From(fine), windows)
	}
	passes := hdl.Let(m, "trailer_passes", in.Valid.And(in.Data.Index.Eq(final.Beat)))
	lane := hdl.Capture(m, "trailer_lane", passes, final.Lane.Low(fine))
	return hdl.Capture(m, "trailer_window", passes, window).ShrBy(lane.AppendZeros(3)).Low(width)
}

// account counts a frame, and reports whether nothing is wrong with it.
func account(m *hdl.Module, p arch.Params, ended hdl.Flow[fate]) hdl.Bit {
	f := ended.Data
	misfit := hdl.Let(m, "misfit", f.Bytes.Lt(f.Bytes.Lit(wire.MinFrameBytes)).Or(f.Bytes.Gt(f.Bytes.Lit(longestFrame))))
	cutShort := hdl.Let(m, "cut_short", f.Bytes.Le(hdl.Pack(f.Final).Extend(f.Bytes.Width())))
	sound := hdl.Let(m, "sound", ended.Valid.And(f.Heard, f.BadFCS.Not()))
	foreign := hdl.Let(m, "foreign", f.Objection.Foreign.And(misfit.Not()))
	malformed := hdl.Let(m, "malformed", foreign.Not().And(misfit.Or(cutShort, f.Objection.Malformed)))
	wellFormed := hdl.Let(m, "well_formed", sound.And(foreign.Not(), malformed.Not()))
	arch.Count(m, "rx_frames", ended.Valid)
	arch.Count(m, "rx_bad_fcs", ended.Valid.And(f.Heard, f.BadFCS))
	arch.Count(m, "rx_foreign", sound.And(foreign))
	arch.Count(m, "rx_malformed", sound.And(malformed))
	arch.Count(m, "rx_overflow", ended.Valid.And(f.Heard.Not()).Or(wellFormed.And(f.Objection.Keyless.Not(), f.Admitted.Not())))
	if !p.TSS {
		arch.Count(m, "rx_key_miss", wellFormed.And(f.Objection.Keyless))
	}
	return wellFormed
}
