package nscc_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/nscc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

func generate(p arch.Params) func(*hdl.Module) {
	return func(m *hdl.Module) {
		long, short := hdl.Bits(24), hdl.Bits(16)
		tuning := arch.Tuning{CardTime: short, BaseTime: long, TargetTime: long, QuickTime: long, CalmTime: short,
			WindowGain: short, Alpha: long, FairGain: long, Eta: long, FastGain: long}
		out := nscc.New(m, p, nscc.Inputs{
			Now:        hdl.Input(m, "now", hdl.Bits(arch.TimeBits)),
			Settings:   arch.Settings{NSCC: hdl.Input(m, "nscc", hdl.Bit{}), RCCC: hdl.Input(m, "rccc", hdl.Bit{}), Tuning: hdl.Input(m, "tuning", tuning)},
			FullPacket: hdl.Input(m, "full_packet", hdl.Bits(arch.LengthBits)),
			Starts:     hdl.InputFlow(m, "start", nscc.WindowShape(p)),
			Flights:    hdl.InputFlow(m, "flight", nscc.WindowShape(p)),
			Signals:    hdl.InputFlow(m, "signal", nscc.SignalShape(p)),
		})
		hdl.OutputStream(m, "window", out.Windows)
		hdl.Output(m, "dropped", out.Dropped)
		hdl.Output(m, "decreased", out.Decreased)
		hdl.Output(m, "adapted", out.Adapted)
	}
}

func TestLint(t *testing.T) { hdltest.New(t, generate(arch.Default())) }
