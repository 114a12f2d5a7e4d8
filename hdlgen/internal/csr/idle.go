package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// calmCycles without activity make the core idle. They bridge the gaps between blocks' flags.
	calmCycles = 12
	// leadCycles before an alarm the core must be clocked again, so that by the alarm Now, and
	// what blocks derive from it through a few registers, is as it would be without a jump.
	leadCycles   = 4
	deadlineBits = 48
)

// A wake is the next alarm, as signals of the top module.
type wake struct {
	deadline hdl.UInt
	near     hdl.Bit // the deadline has come, and the alarm is still set
}

func newWake(core *hdl.Module, now hdl.UInt, alarm hdl.Flow[hdl.UInt]) wake {
	hdl.Require(alarm.Data.Width() == arch.TimeBits, "width mismatch: an alarm of %d bits, not %d", alarm.Data.Width(), arch.TimeBits)
	m := core.Child("deadline", "deadline", "Says when a simulator must clock the core again: a few cycles before the "+
		"next alarm, since registered copies of the time are stale just after a jump.")
	alarm = alarm.Into(m, "alarm")
	due := hdl.NewFlow(alarm.Valid, alarm.Data.Plus(-leadCycles)).Stage(m, "due")
	near := hdl.Delay(m, "near", due.Valid.And(cells.Reached(hdl.In(m, "now", now), due.Data)))
	deadline := hdl.Mux(due.Valid, due.Data.Low(deadlineBits), hdl.Ones(deadlineBits))
	return wake{deadline: hdl.Out(core, "deadline", hdl.Out(m, "cycle", deadline)), near: hdl.Out(core, "alarm_near", hdl.Out(m, "near", near))}
}

func reportIdle(top *hdl.Module, active hdl.Bit, deadline hdl.UInt) {
	m := top.Child("idle", "idle", "Reports idle once nothing has been active for several cycles in a row.")
	calm := hdl.Reg(m.Note("Bit n: no activity in the last n+1 cycles."), "calm", hdl.Zero(calmCycles))
	calm.When(hdl.In(m, "active", active), hdl.Zero(calmCycles)).Next(hdl.Cat(calm.Q.Low(calmCycles-1), hdl.True))
	idle := hdl.Out(m, "now", calm.Q.Top())
	hdl.Output(top.Note("For simulators: nothing changes until an input arrives or time_i reaches deadline_o."), "idle", idle)
	hdl.Output(top.Note("Valid with idle_o; all ones for never."), "deadline", deadline)
}
