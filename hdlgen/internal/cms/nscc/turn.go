package nscc

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A step is one cycle of a signal's turn. What a step works out is in a register from the next step on;
// a product, from the next but one.
type step struct {
	name   string
	number int
}

// The steps. Those without a name wait for the multiplier or the divider.
var (
	stepIdle    = step{"Idle", 0}
	stepRead    = step{"Read", 1}
	stepLoad    = step{"Load", 2}
	stepMeasure = step{"Measure", 3} // the base, the delay and the tallies
	stepCompare = step{"Compare", 4}
	stepChoose  = step{"Choose", 5} // among the cases of increase and decrease
	stepBound   = step{"Bound", 6}
	stepWeigh   = step{"Weigh", 7} // the signal's bytes by the case's gain
	stepJudge   = step{"Judge", 8} // whether quick adapt fires
	stepReact   = step{"React", 9}
	stepApply   = step{"Apply", 10}
	stepApplied = step{"Applied", 11}

	// Only for a multiplicative decrease.
	stepRatio     = step{"Ratio", 13}
	stepShare     = step{"Share", 15}
	stepDecrease  = step{"Decrease", 17}
	stepDecreased = step{"Decreased", 18}

	// Only when the increases gathered are fulfilled.
	stepFulfil   = step{"Fulfil", 19}
	stepEta      = step{"Eta", 21}
	stepQuotient = step{"Quotient", 23}
	stepIncrease = step{"Increase", 25}

	stepCommit = step{"Commit", 27}
)

func (s step) code() hdl.UInt { return hdl.Named("NsccStep"+s.name, 5, s.number) }

// A turn is what all parts of the engine see of the signal in hand.
type turn struct {
	contexts   int
	tuning     arch.Tuning
	fullPacket hdl.UInt
	step       hdl.UInt
	signal     Signal
	product    hdl.UInt
	history
}

// into passes the turn into a part. Only what the part reads becomes a port.
func (t turn) into(m *hdl.Module) turn {
	return turn{t.contexts, hdl.In(m, "tuning", t.tuning), hdl.In(m, "full_packet", t.fullPacket), hdl.In(m, "step", t.step),
		hdl.In(m, "signal", t.signal), hdl.In(m, "product", t.product),
		history{hdl.In(m, "fresh", t.fresh), hdl.In(m, "drained", t.drained), hdl.In(m, "ceiling", t.ceiling),
			hdl.In(m, "inflight", t.inflight), hdl.In(m, "elapsed", t.elapsed)}}
}

func (t turn) at(s step) hdl.Bit { return t.step.Eq(s.code()) }

// acknowledged is the bytes that the signal reports received.
func (t turn) acknowledged() hdl.UInt { return hdl.Only(t.signal.Ack, t.signal.Bytes) }

// recall declares a part's share of the contexts' state, which is first after a start. old is there
// from stepMeasure on, and keep says what to store at the end of the turn.
func recall[T any](m *hdl.Module, t turn, first T) (old T, keep func(T)) {
	ram := hdl.NewRAM(m, "contexts", first, t.contexts, cells.StyleFor(t.contexts))
	stored := ram.Read("stored", t.at(stepRead), t.signal.Context)
	return hdl.Capture(m, "old", t.at(stepLoad), hdl.Mux(t.fresh, first, stored)),
		func(next T) { ram.Write(t.at(stepCommit), t.signal.Context, next) }
}

// squeeze narrows v to a tally: a number whose top bit, once set, means only that it is at least that great.
func squeeze(v hdl.UInt, width int) hdl.UInt {
	if v.Width() < width {
		return v.Extend(width)
	}
	return hdl.Cat(v.From(width-1).Any(), v.Low(width-1))
}

// tally adds to a tally, which never wraps.
func tally(count, more hdl.UInt) hdl.UInt {
	width := count.Width()
	more = squeeze(more, width)
	sum := count.Low(width - 1).Extend(width).Add(more.Low(width - 1).Extend(width))
	return hdl.Cat(sum.Top().Or(count.Top(), more.Top()), sum.Low(width-1))
}

// saturate narrows v, to all ones if it does not fit.
func saturate(v hdl.UInt, width int) hdl.UInt {
	return hdl.Mux(v.From(width).Any(), hdl.Ones(width), v.Low(width))
}
