package raw

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// A report is an abi.RawReport without its phase.
type report struct {
	Length          hdl.UInt
	Failed, Refused hdl.Bit
}

// A ringReport knows its place in its ring.
type ringReport struct {
	Received, Phase hdl.Bit
	Position        hdl.UInt
	Report          report
}

// address gives the reports of both directions their places. Written says that a note has ended.
func address(parent *hdl.Module, q entry, sent, received hdl.Stream[report], written hdl.Bit) (notes hdl.Stream[arch.Note[hdl.Bit]], sendReported, pending hdl.Bit) {
	m := parent.Child("raw_reports", "raw_reports", "Gives each report the next entry of its ring. Neither ring can overflow: "+
		"a frame posted holds an entry until its report, and a frame received takes at least one unit.")
	q, sent, received, written = hdl.In(m, "entry", q), sent.Into(m, "sent"), received.Into(m, "received"), hdl.In(m, "written", written)
	count := func(name string, bits int, reports hdl.Stream[report]) hdl.UInt {
		n := hdl.Reg(m, name, hdl.Zero(bits))
		return n.When(q.Restarts, hdl.Zero(bits)).When(reports.Fire(), n.Q.Plus(1)).Q
	}
	postBits := hdl.IndexBits(abi.RawPosts)
	sends, receipts := count("sends", postBits+1, sent), count("receipts", countBits, received)
	merged := cells.Hold(m, "merged", cells.Alternate(m, "either",
		hdl.Carry(sent, ringReport{hdl.False, sends.Top().Not(), sends.Low(postBits).Extend(countBits), sent.Data}),
		hdl.Carry(received, ringReport{hdl.True, receipts.At(q.UnitsLog2).Not(), q.position(receipts), received.Data})))

	unwritten := hdl.Reg(m, "unwritten", hdl.Zero(hdl.CountBits(2*reportsInFlight)))
	enters := hdl.Let(m, "enters", sent.Fire().Or(received.Fire()))
	unwritten.When(enters.Or(written), cells.Step(unwritten.Q, enters, written))

	r := merged.Data
	offset := r.Position.AppendZeros(hdl.IndexBits(abi.RawReportBytes))
	unit := unitAddress(hdl.Mux(r.Received, q.ReceivedReports, q.SendReports), offset.From(unitBits()))
	note := arch.Note[hdl.Bit]{
		Meta: hdl.False, Length: hdl.Const(hdl.CountBits(abi.RawReportBytes), abi.RawReportBytes),
		Address: hdl.Cat(unit.From(unitBits()), offset.Low(unitBits())),
		Bytes: hdl.Compose[abi.RawReport](m, "words", hdl.Fields{
			"Length": r.Report.Length, "Failed": r.Report.Failed, "Refused": r.Report.Refused, "Phase": r.Phase}),
	}
	return hdl.Carry(merged, note).OutOf(m, "note"), hdl.Out(m, "send_reported", sent.Fire()), hdl.Out(m, "pending", unwritten.Q.Any())
}
