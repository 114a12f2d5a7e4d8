package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// A home is the last Homing of a PDC of this card's own.
type home struct {
	Open                    hdl.Bit
	Turn                    hdl.Bit `doc:"Differs from the PDC's mark until a packet has used the Homing."`
	Mode, IP, Domain, Start hdl.UInt
}

// A homecoming is what a packet finds among this card's own PDCs.
type homecoming struct {
	Known hdl.Bit `doc:"It belongs to the one that it names."`
	Fresh hdl.Bit `doc:"No packet has been admitted there since the last Homing."`
	Start hdl.UInt
}

// homes gives each packet's homecoming in cycles 2 to 4. The packet must hold until cycle 2.
func homes(parent *hdl.Module, p arch.Params, homings hdl.Flow[arch.Homing], in hdl.Flow[packet]) homecoming {
	m := parent.Child("homes", "pds_homes", "Says who may send read data on each PDC of this card's own, and which packet is "+
		"the first to do so. Homings and packets write a RAM each, so neither waits: a Homing sets its turn against the PDC's mark, "+
		"and a packet sets the mark to the turn, unless another Homing has come since it looked.")
	homings, in = cells.Stage(m, "homing", homings.Into(m, "homing")), in.Into(m, "packet")
	h, pkt, after := homings.Data, in.Data, pace(m, "packet", in.Valid, 2)
	sweep := cells.Sweep(m, "sweep", p.PDCs)
	marks := hdl.NewRAM(m, "marks", hdl.Bit{}, p.PDCs, hdl.Distributed)
	entry := home{Open: h.Open.And(sweep.Valid.Not()), Turn: marks.Peek("old_mark", h.PDC).Not(), Mode: h.Mode, IP: h.IP, Domain: h.Domain, Start: h.Start}
	entries := hdl.NewRAM(m, "entries", entry, p.PDCs, cells.StyleFor(p.PDCs))
	entries.Write(sweep.Valid.Or(homings.Valid), hdl.Mux(sweep.Valid, sweep.Data, h.PDC), entry)

	stored, k, from := entries.Read("stored", in.Valid, pkt.Index), pkt.Kind, pkt.Envelope.From
	windowed := stored.Mode.Is(int(abi.ModeRUD)).Or(stored.Mode.Is(int(abi.ModeROD)))
	suits := hdl.Let(m, "suits", k.Data.Or(k.Trimmed.And(pkt.Returns)).And(stored.Mode.Eq(pkt.Envelope.Mode)).Or(k.Probe.Or(k.Clear, k.Credit).And(windowed)))
	// Without TSS a packet's domain is 0, and the Homing's has no meaning.
	known := hdl.Capture(m, "known", after[1], pkt.Names.And(stored.Open, suits, stored.IP.Eq(from.IP), stored.Domain.Eq(from.Domain).Or(pkt.Sealed.Not())))
	fresh := hdl.Capture(m, "fresh", after[1], stored.Turn.Xor(marks.Peek("mark", pkt.Index)))

	rehomed := hdl.Let(m, "rehomed", homings.Valid.And(h.PDC.Eq(pkt.Index)))
	lately := hdl.Reg(m.Note("It was rehomed in one of the last two cycles."), "lately", hdl.Zero(2))
	lately.Next(hdl.Cat(lately.Q.Bit(0), rehomed))
	uses := hdl.Let(m, "uses", after[2].And(known, pkt.Admitted, k.Trimmed.Not(), rehomed.Not(), lately.Q.Any().Not()))
	marks.Write(sweep.Valid.Or(uses), hdl.Mux(sweep.Valid, sweep.Data, pkt.Index), stored.Turn.And(sweep.Valid.Not()))
	found := homecoming{Known: known, Fresh: fresh, Start: stored.Start}
	auditHomes(m, homings, in, hdl.NewFlow(after[2], found))
	return hdl.Out(m, "found", found)
}
