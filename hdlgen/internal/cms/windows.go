package cms

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/nscc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// ControlInputs are those of [Control].
type ControlInputs struct {
	Now      hdl.UInt
	Settings arch.Settings
	Stores   hdl.Flow[arch.Store]
	Lent     hdl.Flow[hdl.UInt] // PDCs that begin to carry read data, at least arch.PacketCycles apart
	Gauges   hdl.Flow[Gauge]
	Signals  hdl.Flow[nscc.Signal]
	Watched  hdl.UInt // the destination whose window the host reads
}

// ControlOutputs are those of [Control].
type ControlOutputs struct {
	Windows    hdl.Stream[nscc.Window]
	Restarting hdl.Flow[hdl.UInt] // a context that the host has stored, for as long as NSCC may still offer a window from before
	Watched    hdl.UInt           // the window of the destination that the host watches
}

// Control joins NSCC to the contexts.
func Control(parent *hdl.Module, p arch.Params, in ControlInputs) ControlOutputs {
	m := parent.Child("windows", "windows", "Starts NSCC afresh when the host stores a destination or a PDC begins to carry read data, "+
		"and keeps a copy of each destination's window for the host to read.")
	s, lent, gauges := hdl.In(m, "settings", in.Settings), in.Lent.Into(m, "lent"), in.Gauges.Into(m, "gauge")
	index, entry := arch.StoresTo[abi.Destination](m, "destination", in.Stores.Into(m, "store"), abi.TableDestination, p.Destinations)
	stored := cells.Latch(m, "stored", hdl.NewFlow(index.Valid, nscc.Window{Context: index.Data.Extend(hdl.IndexBits(p.Contexts())), Bytes: entry.Get("Window")}))
	room := hdl.Wire(m, "room", hdl.Bit{})
	starts, fits := cells.Queue(m, "starts", cells.Fill(m, "start",
		hdl.NewFlow(lent.Valid, nscc.Window{Context: ResponseContext(p, lent.Data), Bytes: s.ResponseWindow}), stored.Gate(m, "admitted", room)), 8, 4)
	hdl.Drive(room, fits)
	starting := cells.Space(m, "spaced", starts, arch.PacketCycles).Accept(hdl.True).Stage(m, "starting")
	restarting := hdl.Reg(m, "restarting", hdl.False)
	restarting.When(index.Valid, hdl.True).When(hdl.Delay(m, "restarted", starting.Valid.And(starting.Data.Context.Top().Not())), hdl.False)

	// Credit cannot see congestion inside the fabric, so under it alone the window still answers to losses there, but not to marks.
	signals, adaptive := in.Signals.Into(m, "signal"), s
	signals.Data.Marked, adaptive.NSCC = signals.Data.Marked.And(s.NSCC), s.NSCC.Or(s.Credited(p))
	adaptive.RCCC = s.Credited(p)

	g := gauges.Data
	shape := nscc.WindowShape(p).Bytes
	engine := nscc.New(m, p, nscc.Inputs{Now: hdl.In(m, "now", in.Now), Settings: adaptive, FullPacket: FullPacket(m, s.MTU),
		Starts:  starting,
		Flights: hdl.NewFlow(gauges.Valid, nscc.Window{Context: g.Destination, Bytes: hdl.Mux(g.InFlight.Top(), hdl.Ones(shape.Width()), g.InFlight.Low(shape.Width()))}),
		Signals: signals})
	arch.Count(m, "signals_dropped", engine.Dropped)
	arch.Count(m, "window_decreases", engine.Decreased)
	arch.Count(m, "quick_adapts", engine.Adapted)

	sweep, bits := cells.Sweep(m, "sweep", p.Destinations), hdl.IndexBits(p.Destinations)
	copies := hdl.NewRAM(m, "copies", shape, p.Destinations, cells.StyleFor(p.Destinations))
	copies.Write(sweep.Valid.Or(gauges.Valid.And(arch.InRange(g.Destination, p.Destinations))),
		hdl.Mux(sweep.Valid, sweep.Data, g.Destination.Low(bits)), hdl.Only(sweep.Valid.Not(), g.Window))
	return ControlOutputs{Windows: engine.Windows.OutOf(m, "window"), Restarting: hdl.NewFlow(restarting.Q, stored.Data.Context).OutOf(m, "restarting"),
		Watched: hdl.Out(m, "watched_window", copies.Read("copy", hdl.True, hdl.In(m, "watched", in.Watched).Low(bits)))}
}
