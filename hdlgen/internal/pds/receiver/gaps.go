package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A gap is what a ROD PDC remembers of the packets that it turned away since it last took one.
type gap struct {
	Told    hdl.Bit  `doc:"There is one, so the sender has had a NACK."`
	Dropped hdl.UInt `doc:"The low bits of the latest one's PSN."`
}

// gaps says in cycle 3 whether a ROD packet that comes too early is news to its sender. The fate comes in cycle 4.
func gaps(parent *hdl.Module, p arch.Params, in hdl.Flow[visit], f fate) (news hdl.Bit) {
	m := parent.Child("gaps", "pds_gaps", "Allows one NACK for each gap in a ROD PDC, and another when the PSNs start "+
		"over, since the sender has then gone back and lost its first packet again.")
	in, f = in.Into(m, "visit"), hdl.In(m, "fate", f)
	v, after := follow(m, "held", in, 4)
	psn := v.PSN.Low(nearBits)
	table := cells.NewTable(m, "gaps", gap{Dropped: psn}, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	told := hdl.Let(m, "told", table.State.Told.And(v.Fresh.Not()))
	dropped := hdl.Let(m, "dropped", f.Early.Or(f.Blocked))
	table.Write(after[4].And(v.Known), table.Index, gap{Told: dropped.Or(told.And(f.Marks.Not())), Dropped: hdl.Mux(dropped, psn, table.State.Dropped)})
	return hdl.Out(m, "news", hdl.Capture(m, "news", after[2], told.Not().Or(cells.Reached(table.State.Dropped, psn))))
}
