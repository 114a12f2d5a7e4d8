// Package nscc generates the sender's side of network signal congestion control, in fixed point.
package nscc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Signal is news of a context's packets. Exactly one of Ack, Trim, Loss and Timeout holds.
type Signal struct {
	Context   hdl.UInt
	Ack, Trim hdl.Bit
	Loss      hdl.Bit `doc:"Inferred from later ACKs. It counts as congestion only if the average delay is over the target."`
	Timeout   hdl.Bit
	Marked    hdl.Bit  `doc:"The ECN echo of an ACK."`
	LastHop   hdl.Bit  `doc:"Of a trim. Under receiver credit it neither cuts the window nor arms quick adapt."`
	Timed     hdl.Bit  `doc:"The round trip of an ACK or a trim is valid."`
	RoundTrip hdl.UInt `doc:"In cycles, less the receiver's service time."`
	Bytes     hdl.UInt `doc:"Nominal bytes newly acknowledged, trimmed or lost."`
	Penalty   hdl.UInt `doc:"The receiver's, in 128ths of the bytes acknowledged."`
	Restore   hdl.Bit  `doc:"Go back to the window from before the penalties."`
}

// SignalShape is the shape of a Signal.
func SignalShape(p arch.Params) Signal {
	return Signal{Context: arch.Index(p.Contexts()), RoundTrip: hdl.Bits(wholeBits), Bytes: hdl.Bits(wholeBits), Penalty: hdl.Bits(7)}
}

// A Window is a number of nominal bytes for a context.
type Window struct{ Context, Bytes hdl.UInt }

// WindowShape is the shape of a Window.
func WindowShape(p arch.Params) Window { return Window{arch.Index(p.Contexts()), hdl.Bits(wholeBits)} }

// Inputs are what NSCC needs. Flights and Signals may come in any cycle.
type Inputs struct {
	Now        hdl.UInt
	Settings   arch.Settings
	FullPacket hdl.UInt         // its nominal size, which is the least window
	Starts     hdl.Flow[Window] // a context begins afresh, with this ceiling and first window; one in 4 cycles at most
	Flights    hdl.Flow[Window] // a context now has this much in flight
	Signals    hdl.Flow[Signal]
}

// Outputs are the windows, and a pulse for each event worth counting.
type Outputs struct {
	// Windows come when their whole bytes change. One that still waits two cycles after its
	// context's start has turned into the new first window.
	Windows   hdl.Stream[Window]
	Dropped   hdl.Bit // a signal found no room
	Decreased hdl.Bit // a multiplicative decrease
	Adapted   hdl.Bit // quick adapt fired
}

const (
	wholeBits    = 24 // of a window, in bytes, and of a delay, in cycles
	fractionBits = 8  // that a window and the average delay have besides
	gainFraction = 12 // bits of fraction in Alpha and FastGain
)

// New generates the block. A signal takes 12 cycles, 8 more if it fulfils increases, and 7 more if it decreases.
func New(parent *hdl.Module, p arch.Params, in Inputs) Outputs {
	m := parent.Child("nscc", "nscc", "Network signal congestion control: sets each context's window from delay, marks, trims and losses. "+
		"Its parts work on one signal at a time, step by step, and each keeps its own share of the contexts' state.")
	now := hdl.In(m, "now", in.Now)
	starts, flights := in.Starts.Into(m, "start"), in.Flights.Into(m, "flight")
	signals, dropped := intake(m, in.Signals.Into(m, "signal").If(hdl.In(m, "enabled", in.Settings.NSCC)), hdl.In(m, "credited", in.Settings.RCCC))
	out := engine(m, turn{contexts: p.Contexts(), tuning: hdl.In(m, "tuning", in.Settings.Tuning), fullPacket: hdl.In(m, "full_packet", in.FullPacket)},
		now, starts, flights, signals)
	return Outputs{out.Windows.OutOf(m, "window"), hdl.Out(m, "dropped", dropped), hdl.Out(m, "decreased", out.Decreased), hdl.Out(m, "adapted", out.Adapted)}
}
