package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// headed is a packet's headers, and where its payload is.
type headed struct {
	Payload   hdl.Bit  `doc:"Its beats come from a lane."`
	Resent    hdl.Bit  `doc:"From that of resends."`
	Express   hdl.Bit  `doc:"From that of pushed data."`
	Blank     hdl.Bit  `doc:"The read failed, so zeros go in place of what the buffer held before."`
	Headroom  hdl.UInt `doc:"With a payload, the bytes before it: a multiple of 4."`
	Departure arch.Departure
	Bytes     hdl.UInt
}

func emit(parent *hdl.Module, p arch.Params, in hdl.Stream[headed], fresh, resent, express hdl.Stream[arch.Beat]) arch.Outbound {
	m := parent.Child("emitter", "emitter", "Lays a packet's headers over the room that was left before its payload. "+
		"The DMA engine has put the payload in place, so nothing is shifted.")
	in, fresh, resent = in.Into(m, "packet"), fresh.Into(m, "fresh"), resent.Into(m, "resent")
	announced := hdl.NewStream(m, "announced", hdl.Wire(m, "takes", hdl.Bit{}), in.Data.Departure)
	departures := cells.Hold(m, "departure", announced)
	current := cells.Hold(m, "current", in.Gate(m, "announceable", announced.Ready))
	hdl.Drive(announced.Valid, in.Fire())
	h := current.Data

	if p.Push {
		fresh = cells.Select(m, "new_beat", h.Express, express.Into(m, "express"), fresh)
	}

	headerBeats := (arch.ShortBytes + p.BeatBytes() - 1) / p.BeatBytes()
	count := hdl.Reg(m.Note("Beats sent, until the headers are out."), "count", hdl.Zero(hdl.CountBits(headerBeats)))
	lane := hdl.Mux(h.Resent, resent.Data, fresh.Data)
	payload := hdl.Let(m, "payload", hdl.Mux(h.Blank.Or(h.Payload.Not()), hdl.Zero(p.Width), lane.Data))
	header := h.Bytes.Split(32)
	covered := hdl.Let(m.Note("The words that are headers."), "covered", hdl.Mux(h.Payload, cells.Below(h.Headroom.From(2), len(header)), hdl.Ones(len(header))))
	var beats []hdl.UInt
	var ends []hdl.Bit
	for i := range headerBeats {
		words := payload.Split(32)
		for j := range words {
			if at := i*p.Width/32 + j; at < len(header) {
				words[j] = hdl.Mux(covered.Bit(at), header[at], words[j])
			}
		}
		beats, ends = append(beats, hdl.Join(words)), append(ends, h.Departure.Length.Le(h.Departure.Length.Lit((i+1)*p.BeatBytes())))
	}
	last := hdl.Let(m, "last", hdl.Mux(h.Payload, lane.Last, hdl.Pick(count.Q, ends)))
	ready := h.Payload.Not().Or(hdl.Mux(h.Resent, resent.Valid, fresh.Valid))
	merged := hdl.NewStream(m, "merged", current.Valid.And(ready), arch.Beat{Last: last, Data: hdl.Pick(count.Q, append(beats, payload))})

	pulls := hdl.Let(m, "pulls", current.Valid.And(h.Payload, merged.Ready))
	fresh.Accept(pulls.And(h.Resent.Not()))
	resent.Accept(pulls.And(h.Resent))
	current.Accept(merged.Fire().And(last))
	count.When(current.Fire(), count.Q.Lit(0)).When(merged.Fire().And(count.Q.Is(headerBeats).Not()), count.Q.Plus(1))
	return arch.Outbound{Departures: departures.OutOf(m, "departure"), Beats: cells.Skid(m, "beat", merged).OutOf(m, "beat")}
}
