package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The units of an ACK's byte count, and the least that a packet counts for toward the next ACK.
const (
	rcvdUnit       = 256
	leastAckCredit = 1024
)

// A receipt is a packet that is marked as received, must be answered, or is the first of its PDC.
type receipt struct {
	Index   hdl.UInt
	Opens   hdl.Bit
	Marks   hdl.Bit `doc:"It is marked as received."`
	Urgent  hdl.Bit `doc:"It gets an ACK in any case."`
	Highest hdl.Bit `doc:"It is marked, and has the highest PSN so far."`
	AR      hdl.Bit
	Bytes   hdl.UInt `doc:"Its nominal size, if it is marked."`
}

// A tally is a PDC's counts.
type tally struct {
	Asked    hdl.Bit  `doc:"The highest PSN so far had ar."`
	Unacked  hdl.UInt `doc:"Bytes since the last ACK."`
	Received hdl.UInt `doc:"Bytes since the PDC opened, plus 255 to round up."`
}

// A notice says whether a receipt gets an ACK.
type notice struct {
	Due       hdl.Bit
	RcvdBytes hdl.UInt
}

// coalesce gives each receipt's notice three cycles later.
func coalesce(parent *hdl.Module, p arch.Params, ackBytes hdl.UInt, in hdl.Flow[receipt]) notice {
	m := parent.Child("coalesce", "pds_coalesce", "Counts each PDC's bytes, and decides which packets get an ACK. "+
		"A packet that asked for one may have overtaken others, so while it is the highest, each late arrival gets one too.")
	ackBytes, in = hdl.In(m, "ack_bytes", ackBytes), in.Into(m, "receipt")
	r, after := follow(m, "held", in, 2)
	bits := ackBytes.Width()
	credit := hdl.Capture(m, "credit", after[1], hdl.Only(r.Marks, hdl.Max(r.Bytes, r.Bytes.Lit(leastAckCredit))))
	fresh := tally{Asked: hdl.False, Unacked: hdl.Zero(bits), Received: hdl.Const(32, rcvdUnit-1)}
	table := cells.NewTable(m, "tallies", fresh, p.PDCs, hdl.NewFlow(in.Valid, in.Data.Index))
	old := hdl.Let(m, "old", hdl.Mux(r.Opens, fresh, table.State))

	unacked := hdl.Let(m, "unacked", old.Unacked.Extend(bits+1).Add(credit.Extend(bits+1)))
	due := hdl.Let(m, "due", r.Urgent.Or(r.Marks.And(old.Asked.And(r.Highest.Not()).Or(unacked.Ge(ackBytes.Extend(bits+1))))))
	next := tally{Asked: hdl.Mux(r.Highest, r.AR, old.Asked), Unacked: hdl.Only(due.Not(), unacked.Low(bits)),
		Received: old.Received.Add(r.Bytes.Extend(32))}
	next = table.Update(next)
	return hdl.Out(m, "notice", hdl.Capture(m, "notice", after[2], notice{Due: due, RcvdBytes: next.Received.From(hdl.IndexBits(rcvdUnit))}))
}
