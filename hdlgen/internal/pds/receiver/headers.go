package receiver

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/wire"
)

// headerSlots exceeds the packets that can start before the oldest has its arrival.
const headerSlots = 16

// A header is the start of a packet, with the verdicts of the port and the receive buffer.
type header struct {
	Kept    hdl.Bit
	Arrival arch.Arrival
	Bytes   hdl.UInt `doc:"Those past the packet's end hold anything."`
}

// headers gives each packet's header in the cycle after its arrival.
func headers(parent *hdl.Module, p arch.Params, in arch.Inbound, kept hdl.Flow[hdl.Bit]) hdl.Flow[header] {
	m := parent.Child("headers", "pds_headers", "Keeps the first bytes of each packet in a ring until the port has judged it.")
	beats, arrivals, kept := in.Beats.Into(m, "beat"), in.Arrivals.Into(m, "arrival"), kept.Into(m, "kept")
	pointer := func(name string, step hdl.Bit) hdl.UInt {
		r := hdl.Reg(m, name, hdl.Zero(hdl.IndexBits(headerSlots)))
		return r.When(step, r.Q.Plus(1)).Q
	}
	write, read := pointer("write", beats.Valid.And(beats.Data.Last)), pointer("read", arrivals.Valid)

	bits := 8 * max(arch.ShortBytes, hdl.SizeOf[wire.RequestCC]()+target.HeaderBytes)
	parts := make([]hdl.UInt, (bits+p.Width-1)/p.Width)
	position := hdl.Reg(m.Note("Bit i is set while beat i of a packet is next."), "position", hdl.Const(len(parts), 1))
	position.When(beats.Valid, hdl.Mux(beats.Data.Last, position.Q.Lit(1), position.Q.Shl(1)))
	for i := range parts {
		data := beats.Data.Data.Low(min(p.Width, bits-i*p.Width))
		ring := hdl.NewRAM(m, fmt.Sprint("ring_", i), data, headerSlots, hdl.Distributed)
		ring.Write(beats.Valid.And(position.Q.Bit(i)), write, data)
		parts[i] = ring.Read(fmt.Sprint("part_", i), arrivals.Valid, read)
	}

	// The buffer's verdict may come as late as the arrival, so it is read a cycle after the bytes.
	verdicts := hdl.NewRAM(m, "kept_ring", hdl.Bit{}, headerSlots, hdl.Distributed)
	verdicts.Write(kept.Valid, pointer("kept_write", kept.Valid), kept.Data)
	arrived := arrivals.Stage(m, "arrived")
	cells.AssertFits(m, "headers", headerSlots, beats.Valid.And(position.Q.Bit(0)), arrivals.Valid)
	cells.AssertFits(m, "verdicts", headerSlots, kept.Valid, arrived.Valid)
	return hdl.NewFlow(arrived.Valid, header{
		Kept:    verdicts.Peek("was_kept", pointer("kept_read", arrived.Valid)),
		Arrival: arrived.Data,
		Bytes:   hdl.Join(parts),
	}).OutOf(m, "header")
}
