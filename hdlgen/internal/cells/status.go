// Package cells holds the small, generic circuits from which the core's blocks are built.
package cells

import "github.com/uetnic/uetnic/hdlgen/internal/hdl"

// The flags that blocks raise toward the top of the core.
const (
	BusyFlag     = "busy"
	ClearingFlag = "clearing"
	LoadingFlag  = "loading"
)

// Busy says that state in m will change without further input, so a simulator must not skip time.
// The cells of this package say so for what they hold. A pipeline of up to four stages between
// busy places need not, since the core waits longer than that before it reports idle.
func Busy(m *hdl.Module, cond hdl.Bit) { m.Raise(BusyFlag, cond) }

// Loading says that the host's last table write has not yet taken full effect.
func Loading(m *hdl.Module, cond hdl.Bit) {
	m.Raise(LoadingFlag, cond)
	Busy(m, cond)
}

// Sweep counts once through depth addresses after reset, for clearing a RAM. The core is not ready until it ends.
func Sweep(m *hdl.Module, name string, depth int) hdl.Flow[hdl.UInt] {
	bits := hdl.IndexBits(depth)
	count := hdl.Reg(m, name, hdl.Zero(bits+1))
	running := count.Q.Top().Not()
	count.When(running, count.Q.Plus(1))
	m.Lemma(count.Q.Le(count.Q.Lit(depth)), name+" stops at its end")
	m.Raise(ClearingFlag, running)
	return hdl.NewFlow(running, count.Q.Low(bits))
}
