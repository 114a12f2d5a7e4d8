// Package raw is the raw queue, which passes the frames that are not UET between the port and the host.
package raw

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/eth"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// ringBytes is the card's room for frames in each direction: three of the longest.
	ringBytes = 32 << 10
	// readsInFlight keeps half the link busy with the shortest frames.
	readsInFlight = 128
	// reportsInFlight are on their way to the host.
	reportsInFlight = 32

	countBits = 16 // of the counts that the host shares
)

// Inputs are signals of the core.
type Inputs struct {
	Stores         hdl.Flow[arch.Store]
	Posts, Credits hdl.Flow[hdl.UInt] // the words that the host writes to abi.RawPost and abi.RawCredit
	Received       hdl.Flow[eth.Other]
}

// New declares the queue in core. It takes a reader and a writer of data, and a writer of ctrl.
// Open says that received frames are wanted. The frames to send never pause.
func New(core *hdl.Module, p arch.Params, ctrl, data *dma.Channel, in Inputs) (open hdl.Bit, frames hdl.Stream[eth.Frame]) {
	working := hdl.Wire(core, "raw_working", hdl.Bit{})
	q := keepEntry(core, in.Stores, working)

	loads := takePosts(core, q, in.Posts)
	fetched, beats, _ := dma.Reader(data, "raw_payload", dma.ReaderSize{Bytes: ringBytes, Fetches: readsInFlight}, loads.fetches)
	frames, sent, sending := frame(core, p, fetched, beats)

	kept := hdl.FlowWire(core, "raw_kept", hdl.Bit{})
	placed := hdl.StreamWire(core, "raw_placed", arch.Placed[hdl.UInt]{Meta: hdl.Bits(arch.LengthBits)})
	arrivals := place(core, q, in.Credits, hdl.NewFlow(in.Received.Valid.And(in.Received.Data.Last), in.Received.Data.Length), kept, placed)
	keeps, places := dma.Buffer(data, "raw_buffer", dma.BufferSize{Bytes: ringBytes, Longest: abi.MaxRawReceive},
		hdl.NewFlow(in.Received.Valid, arch.Beat{Last: in.Received.Data.Last, Data: in.Received.Data.Data}), arrivals.placements)
	kept.Drive(keeps)
	placed.Drive(places)

	written := hdl.Wire(core, "raw_report_written", hdl.Bit{})
	notes, sendReported, reporting := address(core, q, sent, arrivals.reports, written)
	hdl.Drive(written, dma.Scribe(ctrl, "raw_scribe", reportsInFlight, notes).Accept(hdl.True).Valid)
	hdl.Drive(loads.reported, sendReported)
	hdl.Drive(working, loads.pending.Or(sending, arrivals.pending, reporting))
	return q.Open, frames
}

// An entry is the state of the queue. Addresses are in units.
type entry struct {
	Open                      hdl.Bit
	Restarts                  hdl.Bit `doc:"The queue is about to open, and nothing is in flight."`
	UnitsLog2                 hdl.UInt
	Sends, SendReports        hdl.UInt
	Receives, ReceivedReports hdl.UInt
}

func unitBits() int { return hdl.IndexBits(abi.RawUnit) }

// unitAddress is the address of a unit, so many from base.
func unitAddress(base, unit hdl.UInt) hdl.UInt {
	return base.Add(unit.Extend(base.Width())).AppendZeros(unitBits())
}

// position is where a count of units or of their reports points in its ring.
func (e entry) position(count hdl.UInt) hdl.UInt {
	return count.And(cells.Below(e.UnitsLog2, countBits))
}

func keepEntry(parent *hdl.Module, stores hdl.Flow[arch.Store], working hdl.Bit) entry {
	m := parent.Child("raw_entry", "raw_entry", "Opens and closes the raw queue. A store to an open queue only closes it, so "+
		"the addresses never change under work in flight, and the card is loading until that work has ended.")
	stores = stores.Into(m, "store")
	store, r := arch.StoresTo[abi.RawQueue](m, "raw", stores, abi.TableRaw, 1)
	open := hdl.Reg(m, "open", hdl.False)
	opening := hdl.Let(m, "opening", store.Valid.And(open.Q.Not(), r.Flag("Valid")))
	restarts := hdl.Delay(m, "restarts", opening)
	open.When(store.Valid, hdl.False).When(hdl.Delay(m.Note("What follows from the restart has settled."), "restarted", restarts), hdl.True)
	cells.Loading(m, open.Q.Not().And(hdl.In(m, "working", working)))

	units := func(name, field string) hdl.UInt { return hdl.Capture(m, name, opening, r.Get(field).From(unitBits())) }
	return hdl.Out(m, "entry", entry{
		Open: open.Q, Restarts: restarts, UnitsLog2: hdl.Capture(m, "units_log2", opening, r.Get("UnitsLog2")),
		Sends: units("sends", "Sends"), SendReports: units("send_reports", "SendReports"),
		Receives: units("receives", "Receives"), ReceivedReports: units("received_reports", "ReceivedReports"),
	})
}
