package raw

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// undecided is the most frames in a dma.Buffer that lack their placements.
const undecided = 128

// arrivals is the frames received, as signals of the core.
type arrivals struct {
	placements hdl.Stream[arch.Placement[hdl.UInt]] // each with its length
	reports    hdl.Stream[report]
	pending    hdl.Bit
}

// place finds room in the host's ring for the frames that the buffer kept. Ends has their lengths, a cycle before kept.
func place(parent *hdl.Module, q entry, credits, ends hdl.Flow[hdl.UInt], kept hdl.Flow[hdl.Bit], placed hdl.Stream[arch.Placed[hdl.UInt]]) arrivals {
	m := parent.Child("raw_placer", "raw_placer", "Gives each received frame the next units of the host's ring, or drops it if "+
		"the host has not returned enough.")
	q, credits, kept, placed = hdl.In(m, "entry", q), credits.Into(m, "credit"), kept.Into(m, "kept"), placed.Into(m, "placed")
	length := ends.Into(m, "frame_end").Stage(m, "length").Data
	arch.Count(m, "raw_overflow", kept.Valid.And(kept.Data.Not(), length.Any()))
	lengths, _ := cells.Queue(m, "lengths", hdl.NewFlow(kept.Valid.And(kept.Data), length), undecided, 1)

	type sized struct{ Length, Units hdl.UInt }
	frames := cells.Hold(m, "frame", hdl.Carry(lengths, sized{lengths.Data, lengths.Data.Plus(abi.RawUnit - 1).From(unitBits())}))
	f := frames.Data

	taken, returned := hdl.Reg(m, "taken", hdl.Zero(countBits)), hdl.Reg(m, "returned", hdl.Zero(countBits))
	returned.When(q.Restarts, hdl.Zero(countBits)).When(credits.Valid, hdl.Parse[abi.RawCredit](m, "credit", credits.Data).Get("Units"))
	// Frames are two cycles apart at the least, so this is never behind.
	free := hdl.Capture(m.Note("Units, with a sign: the host may return more than it had."), "free", lengths.Valid.Or(frames.Valid),
		cells.OneHot(q.UnitsLog2, countBits+1).Sub(taken.Q.Sub(returned.Q).Extend(countBits+1)))
	fits := hdl.Let(m, "fits", free.Top().Not().And(free.Ge(f.Units.Extend(countBits+1))))
	wanted := hdl.Let(m, "wanted", q.Open.And(f.Length.Any()))
	bytes := hdl.Let(m, "bytes", hdl.Mux(q.Open.And(fits), f.Length, f.Length.Lit(0)))
	writes := hdl.Let(m, "writes", frames.Fire().And(wanted, fits))
	taken.When(q.Restarts, hdl.Zero(countBits)).When(writes, taken.Q.Add(f.Units.Extend(countBits)))
	arch.Count(m, "raw_ring_full", frames.Fire().And(wanted, fits.Not()))
	placement := arch.Placement[hdl.UInt]{Meta: bytes, Skip: hdl.Zero(arch.HeaderBits), Length: bytes, Address: unitAddress(q.Receives, q.position(taken.Q))}

	written, skipped := cells.Route(m, "written", placed, placed.Data.Meta.Any())
	skipped.Accept(hdl.True)
	reports := cells.Hold(m, "report", hdl.Carry(written, report{Length: placed.Data.Meta, Failed: placed.Data.Failed, Refused: hdl.False}))
	arch.Count(m, "raw_received", reports.Fire().And(reports.Data.Failed.Not()))
	unreported := hdl.Reg(m, "unreported", hdl.Zero(hdl.CountBits(2*undecided)))
	unreported.When(writes.Or(reports.Fire()), cells.Step(unreported.Q, writes, reports.Fire()))
	return arrivals{hdl.Carry(frames, placement).OutOf(m, "placement"), reports.OutOf(m, "report"), hdl.Out(m, "pending", unreported.Q.Any())}
}
