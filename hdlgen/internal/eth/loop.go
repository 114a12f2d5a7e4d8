package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
	"github.com/uetnic/uetnic/wire"
)

// What the loop holds. Its packets cover those in the receiver's cipher.
const loopPackets, loopBeats = 16, 32

// A loopStart announces a packet for the card itself.
type loopStart struct {
	Length  hdl.UInt
	Headers hdl.UInt `doc:"The UDP header, and the TSS header if there is one."`
}

// A loopEnd follows it, no later than its last beat.
type loopEnd struct {
	Length, Entropy hdl.UInt
	Trailer         hdl.UInt `doc:"As it would end a frame."`
}

// A loop is protected packets on their way from the transmitter to the receiver.
type loop struct {
	starts hdl.Stream[loopStart]
	beats  hdl.Stream[arch.Beat]
	ends   hdl.Stream[loopEnd]
}

func loopHeaderBits(p arch.Params) int { return 8 * (udpBytes + pick(p.TSS, tss.LongHeaderBytes, 0)) }

func loopWires(m *hdl.Module, p arch.Params) loop {
	length := hdl.Bits(arch.LengthBits)
	return loop{
		starts: hdl.StreamWire(m, "loop_start", loopStart{length, hdl.Bits(loopHeaderBits(p))}),
		beats:  hdl.StreamWire(m, "loop_beat", p.BeatShape()),
		ends:   hdl.StreamWire(m, "loop_end", loopEnd{length, hdl.Bits(16), hdl.Bits(8 * longestTrailer(p))}),
	}
}

func (l loop) into(m *hdl.Module) loop {
	return loop{l.starts.Into(m, "loop_start"), l.beats.Into(m, "loop_beat"), l.ends.Into(m, "loop_end")}
}

func (l loop) outOf(m *hdl.Module) loop {
	return loop{l.starts.OutOf(m, "loop_start"), l.beats.OutOf(m, "loop_beat"), l.ends.OutOf(m, "loop_end")}
}

func (l loop) drive(source loop) {
	l.starts.Drive(source.starts)
	l.beats.Drive(source.beats)
	l.ends.Drive(source.ends)
}

// outgoing is protected packets. Each has a head, beats and a trailer.
type outgoing struct {
	heads    hdl.Stream[head]
	beats    hdl.Stream[arch.Beat]
	trailers hdl.Stream[hdl.UInt]
}

// divert parts the packets for the card itself from those for the wire. A head lasts until its packet's last beat has gone.
func divert(m *hdl.Module, in outgoing) (own, others outgoing) {
	looped := hdl.Let(m, "looped", in.heads.Valid.And(in.heads.Data.Looped))
	own.heads, others.heads = cells.Route(m, "own_head", in.heads, looped)
	own.beats, others.beats = cells.Route(m, "own_beat", in.beats, looped)
	own.trailers, others.trailers = cells.Route(m, "own_trailer", in.trailers, looped)
	return own, others
}

// turnAround queues packets for the receiver.
func turnAround(parent *hdl.Module, p arch.Params, mode format, in outgoing) loop {
	m := parent.Child("turn", "port_turn", "Turns the packets for the card's own address around. They are protected like any "+
		"other, but need no frame: only the headers that the CRC or ICV covers go with them.")
	mode = hdl.In(m, "mode", mode)
	heads, beats, trailers := in.heads.Into(m, "head"), in.beats.Into(m, "beat"), in.trailers.Into(m, "trailer")
	h := heads.Data

	inside := hdl.Reg(m.Note("The packet has been announced."), "in_packet", hdl.False)
	headers := byForm(p, mode, form.udpAt, func(at int) hdl.UInt { return h.Bytes.Field(8*at, loopHeaderBits(p)) })
	length := plus(p, mode, hdl.Pack(h.Trailer), func(f form) int { return 1<<arch.LengthBits - f.packetAt() })
	start := hdl.NewStream(m, "start", heads.Valid.And(inside.Q.Not()), loopStart{length, headers})
	starts := cells.FIFO(m, "starts", start, loopPackets)

	room := hdl.Wire(m, "end_fits", hdl.Bit{})
	passing := beats.Gate(m, "passing", inside.Q.And(beats.Data.Last.Not().Or(trailers.Valid.And(room))))
	ending := hdl.Let(m, "ending", passing.Fire().And(passing.Data.Last))
	inside.When(start.Fire(), hdl.True).When(ending, hdl.False)
	heads.Accept(ending)
	trailers.Accept(ending)
	arch.Count(m, "tx_looped", ending)

	trailer := trailers.Data
	if p.TSS {
		trailer = hdl.Mux(mode.Sealed, trailer, trailer.Shl(8*(wire.ICVBytes-wire.CRCBytes)))
	}
	entropy := hdl.Parse[wire.UDP](m, "udp", headers).Get("SrcPort")
	ends, fits := cells.Queue(m, "ends", hdl.NewFlow(ending, loopEnd{length, entropy, trailer}), loopPackets, 1)
	hdl.Drive(room, fits)
	return loop{starts, cells.FIFO(m, "beats", passing, loopBeats), ends}.outOf(m)
}
