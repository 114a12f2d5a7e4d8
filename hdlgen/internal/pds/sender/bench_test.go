package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/hw/abi"
)

// Bench makes the send half a top module, with a pool of PDCs.
func Bench(m *hdl.Module, p arch.Params) {
	freed := hdl.FlowWire(m, "freed", arch.Index(p.PDCs))
	in := Inputs{
		Now:        hdl.Input(m, "now", hdl.Bits(arch.TimeBits)),
		Settings:   arch.ParseSettings(m, "setting", hdl.Input(m, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]()))),
		Stores:     hdl.InputFlow(m, "store", arch.StoreShape()),
		Work:       hdl.InputStream(m, "work", p.WorkShape()),
		Duties:     hdl.InputStream(m, "duty", p.DutyShape()),
		Deliveries: hdl.InputFlow(m, "delivery", p.DeliveryShape()),
		Kept:       hdl.Input(m, "kept", hdl.Bit{}),
		Settled:    hdl.Input(m, "settled", hdl.Bit{}),
		FreePDCs:   cells.Pool(m, "pdcs", p.PDCs, freed),
		PeerWaits:  hdl.False,
		Watched:    hdl.Zero(16),
		Replies:    hdl.InputFlow(m, "reply", p.ReplyShape()),
		Answers:    hdl.InputStream(m, "answer", p.ShortShape()),
		Fresh:      LaneWire(m, "fresh_lane", p),
		Resent:     LaneWire(m, "resent_lane", p),
	}
	if p.Push {
		shape := p.PushedShape()
		in.Pushed = arch.Pushed{Words: hdl.InputFlow(m, "pocket_word", shape.Words.Data), Filled: hdl.InputFlow(m, "pocketed", shape.Filled.Data),
			Released: hdl.InputFlow(m, "released_slot", shape.Released.Data)}
	}
	out := New(m, p, in)
	if p.Push {
		hdl.Output(m, "pockets", out.Pockets)
	}
	freed.Drive(out.FreedPDCs.If(out.FreedLent.Not()))
	hdl.OutputFlow(m, "returned", out.FreedPDCs.If(out.FreedLent))
	hdl.Output(m, "window", out.Window)
	hdl.OutputFlow(m, "expectation", out.Expectations)
	lane := func(name string, l Lane, fetches hdl.Stream[arch.Load[Packet]]) {
		hdl.OutputStream(m, name+"_fetch", fetches)
		l.Drive(hdl.InputStream(m, name+"_done", l.Packets.Data), hdl.InputStream(m, name+"_beat", p.BeatShape()), hdl.False)
	}
	lane("fresh", in.Fresh, out.Fresh)
	lane("resent", in.Resent, out.Resent)
	hdl.OutputStream(m, "departure", out.Packets.Departures)
	hdl.OutputStream(m, "beat", out.Packets.Beats)
	hdl.OutputStream(m, "completion", out.Completions)
}

// PocketBench makes a top module of what turns pockets into beats.
func PocketBench(m *hdl.Module, p arch.Params) {
	free, piece := hdl.Wire(m, "free", hdl.Bit{}), hdl.ZeroOf(ses.PieceShape(p))
	in := hdl.InputStream(m, "parcel", emptying{arch.Index(arch.Pockets), piece.Length, piece.Manner.Headroom}).Accept(free)
	piece.Length, piece.Manner.Headroom = in.Data.Length, in.Data.Headroom
	beats, _ := unpocket(m, p, hdl.InputFlow(m, "word", p.PushedShape().Words.Data),
		hdl.NewFlow(in.Valid, parcel{in.Data.Pocket, Packet{Piece: piece}}), free)
	hdl.OutputStream(m, "beat", beats)
}

type emptying struct{ Pocket, Length, Headroom hdl.UInt }
