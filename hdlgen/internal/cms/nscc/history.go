package nscc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A history is what has happened to a context since its last signal. It is there from stepLoad on; elapsed, a step later.
type history struct {
	fresh    hdl.Bit // it has started
	drained  hdl.Bit // at some time it had nothing in flight
	ceiling  hdl.UInt
	inflight hdl.UInt
	elapsed  hdl.UInt // a tally of cycles
}

// elapsedBits holds, as a tally, any period of quick adapt.
const elapsedBits = wholeBits + 2

type visit struct {
	Start hdl.Bit `doc:"It was a start, not a signal."`
	Time  hdl.UInt
}

// newHistory keeps starts and flights. stepRead must be repeated while blocked holds.
func newHistory(parent *hdl.Module, t turn, now hdl.UInt, starts, flights hdl.Flow[Window]) (h history, blocked hdl.Bit) {
	m := parent.Child("history", "nscc_history", "Keeps what happens to each context between its signals. "+
		"The time of the last one is kept whole, and all other times as ages that saturate, so no pause is too long.")
	t.step, now = hdl.In(m, "step", t.step), hdl.In(m, "now", now)
	context := hdl.In(m, "context", t.signal.Context)
	starts, flights = starts.Into(m, "start"), cells.Stage(m, "flight", flights.Into(m, "flight"))
	style := cells.StyleFor(t.contexts)

	sweep := cells.Sweep(m, "sweep", t.contexts)
	blocked = hdl.Let(m.Note("Reset starts every context with a ceiling of 0, under which it says nothing."), "starting", sweep.Valid.Or(starts.Valid))
	started := hdl.Let(m, "started", hdl.Mux(sweep.Valid, sweep.Data, starts.Data.Context))
	reads := hdl.Let(m, "reads", t.at(stepRead).And(blocked.Not()))
	ceilings := hdl.NewRAM(m, "ceilings", starts.Data.Bytes, t.contexts, style)
	ceilings.Write(blocked, started, hdl.Only(sweep.Valid.Not(), starts.Data.Bytes))

	visits := hdl.NewRAM(m, "visits", visit{Time: now}, t.contexts, style)
	visits.Write(blocked.Or(reads), hdl.Mux(blocked, started, context), visit{blocked, now})
	last := visits.Read("last", reads, context)
	elapsed := hdl.Capture(m, "elapsed", t.at(stepLoad), squeeze(hdl.Capture(m, "time", reads, now).Sub(last.Time), elapsedBits))

	inflights := hdl.NewRAM(m, "inflights", flights.Data.Bytes, t.contexts, style)
	inflights.Write(flights.Valid, flights.Data.Context, flights.Data.Bytes)
	drains := hdl.Let(m, "drains", flights.Valid.And(flights.Data.Bytes.Any().Not()))
	drained := hdl.NewRAM(m.Note("A signal clears its flag, unless another is being set: then the next signal sees it too."), "dry", hdl.Bit{}, t.contexts, style)
	drained.Write(drains.Or(reads), hdl.Mux(drains, flights.Data.Context, context), drains)

	return history{
		fresh:    hdl.Out(m, "fresh", last.Start),
		drained:  hdl.Out(m, "drained", drained.Read("drained", reads, context)),
		ceiling:  hdl.Out(m, "ceiling", ceilings.Read("ceiling", reads, context)),
		inflight: hdl.Out(m, "inflight", inflights.Read("inflight", reads, context)),
		elapsed:  hdl.Out(m, "elapsed", elapsed),
	}, hdl.Out(m, "blocked", blocked)
}
