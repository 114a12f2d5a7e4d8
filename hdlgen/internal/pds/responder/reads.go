package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/header"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

const readDepth = 256

// A Parcel is the response to a RUDI read, while its data is loaded.
type Parcel struct {
	To           arch.Peer
	Entropy      hdl.UInt
	Marked, Retx hdl.Bit
	ID           hdl.UInt `doc:"The request's pkt_id."`
	Length       hdl.UInt `doc:"Of the data."`
	Response     arch.Response
}

// ParcelShape is the shape of a Parcel.
func ParcelShape(p arch.Params) Parcel {
	return Parcel{To: p.PeerShape(), Entropy: hdl.Bits(16), ID: hdl.Bits(32), Length: hdl.Bits(arch.LengthBits), Response: arch.ResponseShape()}
}

func (p Parcel) headroom() hdl.UInt {
	return header.DataHeaderBytes(p.Response.Small, hdl.SizeOf[wire.RUDI]())
}

// A read is a RUDI read in the queue.
type read struct {
	Parcel  Parcel
	Address hdl.UInt
}

// A lane is the way of RUDI reads from their turns to the port.
type lane struct {
	loads   hdl.Stream[arch.Load[Parcel]]
	packets arch.Outbound
	reads   passage // from a turn to the end of its DMA
	dropped hdl.Bit
}

func serveReads(parent *hdl.Module, p arch.Params, t turn, loaded hdl.Stream[arch.Fetched[Parcel]], beats hdl.Stream[arch.Beat]) lane {
	m := parent.Child("reads", "rudi_reads", "Answers RUDI reads, which have no PDC and leave no state behind. "+
		"One that finds the queue full is dropped, and its initiator asks again.")
	t, loaded, beats = t.into(m), loaded.Into(m, "loaded"), beats.Into(m, "beat")
	packet, e := t.packet, t.packet.From.Envelope
	asked := hdl.Let(m, "asked", t.acts().And(packet.Action.Reads, e.is(abi.ModeRUDI)))
	queued, dropped := cells.LossyIn(p.BulkStyle(), m, "queue", hdl.NewFlow(asked, read{Address: packet.Address, Parcel: Parcel{
		To: e.From, Entropy: e.Entropy, Marked: e.Marked, Retx: e.Retx, ID: e.PSN, Length: packet.Length, Response: packet.dataResponse()}}), readDepth)
	parcel := queued.Data.Parcel
	loads := hdl.Carry(queued, arch.Load[Parcel]{Meta: parcel, Headroom: parcel.headroom(), Length: parcel.Length, Address: queued.Data.Address})
	return lane{
		loads: loads.OutOf(m, "load"), packets: wrap(m, loaded, beats).OutOf(m, "packet"),
		reads: hdl.Out(m, "reads", passage{In: asked.And(dropped.Not()), Out: loaded.Fire()}), dropped: hdl.Out(m, "dropped", dropped),
	}
}

// A wrapper is the headers of a packet whose data has been loaded.
type wrapper struct {
	Blank hdl.Bit `doc:"The DMA failed, so zeros go in place of what the buffer held before."`
	Small hdl.Bit
	Bytes hdl.UInt `doc:"Zeros follow a small header."`
}

func wrap(parent *hdl.Module, loaded hdl.Stream[arch.Fetched[Parcel]], beats hdl.Stream[arch.Beat]) arch.Outbound {
	m := parent.Child("wrapper", "rudi_wrapper", "Lays a response's headers over the room that was left before its data. "+
		"The DMA engine has put the data in place, so nothing is shifted.")
	loaded, beats = loaded.Into(m, "loaded"), beats.Into(m, "beat")
	parcel, failed := loaded.Data.Meta, loaded.Data.Failed
	small := parcel.Response.Small
	announced := hdl.NewStream(m, "announced", loaded.Fire(), arch.Departure{To: parcel.To, Entropy: parcel.Entropy,
		Control: hdl.False, Resend: hdl.False, Length: parcel.Length.Add(parcel.headroom().Extend(arch.LengthBits))})
	departures := cells.Hold(m, "departure", announced)
	current := cells.Hold(m, "current", hdl.Carry(loaded, wrapper{Blank: failed, Small: small, Bytes: hdl.Cat(
		header.DataHeader(m, "data_header", parcel.Response, hdl.Mux(failed, codeFailed(), codeOK()), parcel.Length),
		rudiHeader(m, header.DataNextHdr(small), parcel.Marked, parcel.Retx, parcel.ID),
	)}).Gate(m, "announceable", announced.Ready))

	w, width := current.Data, beats.Data.Data.Width()
	headerBeats := (w.Bytes.Width() + width - 1) / width
	smallBits := 8 * (hdl.SizeOf[wire.RUDI]() + hdl.SizeOf[wire.SmallResponseWithData]())
	covered := hdl.Cat(w.Small.Not().Repeat(w.Bytes.Width()-smallBits), hdl.Ones(smallBits))
	position := hdl.Reg(m.Note("Bit i is set while beat i of a packet is next."), "position", hdl.Const(headerBeats, 1))
	// part is the bits of v that fall in the next beat.
	part := func(name string, v hdl.UInt) hdl.UInt {
		span := min(width, v.Width())
		pieces := v.Extend(headerBeats * span).Split(span)
		sum := hdl.Only(position.Q.Bit(0), pieces[0])
		for i := 1; i < headerBeats; i++ {
			sum = sum.Or(hdl.Only(position.Q.Bit(i), pieces[i]))
		}
		return hdl.Let(m, name, sum).Extend(width)
	}
	passing := beats.Gate(m, "passing", current.Valid)
	data := hdl.Only(w.Blank.Not(), passing.Data.Data).And(part("covered", covered).Not()).Or(part("headers", w.Bytes))
	out := cells.Skid(m, "wrapped", hdl.Carry(passing, arch.Beat{Last: passing.Data.Last, Data: data}))
	current.Accept(passing.Fire().And(passing.Data.Last))
	position.When(passing.Fire(), hdl.Mux(passing.Data.Last, position.Q.Lit(1), position.Q.Shl(1)))
	return arch.Outbound{Departures: departures, Beats: out}.OutOf(m, "packet")
}
