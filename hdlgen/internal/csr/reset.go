package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A lifeCycle says where the card is between resets. Each bit is a register.
type lifeCycle struct{ ready, halt, strike hdl.Bit }

func newLifeCycle(top *hdl.Module, asked, quiet, clearing hdl.Bit) lifeCycle {
	m := top.Child("life", "life_cycle", "Takes the card round: ready; halted until DMA and the current frame have ended; "+
		"struck by the soft reset; clearing its tables; ready. A hard reset leads to clearing. Every phase but "+
		"ready lasts a least time, in which the flag that ends it becomes valid.")
	asked, quiet, clearing = hdl.In(m, "reset_asked", asked), hdl.In(m, "quiet", quiet), hdl.In(m, "clearing", clearing)
	ready, halt, strike := hdl.Reg(m, "ready", hdl.False), hdl.Reg(m, "halt", hdl.False), hdl.Reg(m, "strike", hdl.False)
	age := hdl.Reg(m.Note("Cycles in this phase, up to the least time."), "age", hdl.Zero(hdl.CountBits(settleCycles)))
	settled := hdl.Let(m, "settled", age.Q.Is(settleCycles))

	toHalt := hdl.Let(m, "to_halt", ready.Q.And(asked))
	toStrike := hdl.Let(m, "to_strike", halt.Q.And(strike.Q.Not(), settled, quiet))
	toClear := hdl.Let(m, "to_clear", strike.Q.And(settled))
	toReady := hdl.Let(m, "to_ready", halt.Q.Not().And(settled, clearing.Not()))

	ready.When(toHalt, hdl.False).When(toReady, hdl.True)
	halt.When(toHalt, hdl.True).When(toClear, hdl.False)
	strike.When(toStrike, hdl.True).When(toClear, hdl.False)
	age.When(toHalt.Or(toStrike, toClear), age.Q.Lit(0)).When(settled.Not(), age.Q.Plus(1))
	cells.Busy(m, ready.Q.Not())
	return lifeCycle{ready: hdl.Out(m, "ready", ready.Q), halt: hdl.Out(m, "halt", halt.Q), strike: hdl.Out(m, "strike", strike.Q)}
}
