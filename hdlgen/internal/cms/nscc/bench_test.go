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
			WindowGain: short, Alpha: long, FairGain: long, Eta: long, FastGain: long, QuickGate: hdl.Bits(2)}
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

// A card is the settings. Gains have 12 bits of fraction, as in the registers.
type card struct {
	full, cardTime, base, target, quick, calm    int
	windowGain, alpha, fair, eta, fastGain, gate int
	credited                                     bool
}

// tuned derives the settings from a link's bytes in a cycle, the base round trip and a full packet.
func tuned(rate float64, base, full int) card {
	a := rate * float64(base) / 150_000
	am := a * float64(full)
	return card{full: full, cardTime: 400, base: base, target: base * 3 / 4, quick: 3 * base, gate: 3, calm: 250, windowGain: int(1.5 * 16 * rate),
		alpha: int(am / 750 * 4096), fair: int(5 * am), eta: int(0.15 * am), fastGain: int(0.25 * a * 4096)}
}

const full = 4160

// usual is 100 Gb/s with a round trip of 9.35 us.
func usual() card { return tuned(50, 2338, full) }

func (c card) greatest() int { return c.windowGain * (c.base + c.cardTime) / 16 }

type kind int

const (
	ack kind = iota
	trim
	loss
	timeout
)

type signal struct {
	context                  int
	kind                     kind
	bytes, penalty           int
	roundTrip                int // 0 if there is none
	marked, lastHop, restore bool
}

// A bench follows the windows as a scheduler would. Its time stands still unless a test moves it.
type bench struct {
	*hdltest.Bench
	t                           *testing.T
	starts, flights, signals    *hdltest.Source
	out                         *hdltest.Sink
	windows                     map[int]int
	dropped, decreased, adapted *int
}

func newBench(t *testing.T, c card) *bench {
	b := &bench{Bench: hdltest.New(t, generate(arch.Default())), t: t, windows: map[int]int{}}
	b.starts, b.flights, b.signals, b.out = b.Source("start"), b.Source("flight"), b.Source("signal"), b.Sink("window")
	b.starts.Gap = 4
	b.out.OnItem = func(v hdltest.Values) { b.windows[v.Int("context")] = v.Int("bytes") }
	b.dropped, b.decreased, b.adapted = b.Count("dropped"), b.Count("decreased"), b.Count("adapted")
	b.Set("nscc", hdltest.Values{"": true})
	b.at(0)
	b.tune(c)
	return b
}

func (b *bench) tune(c card) {
	b.Set("rccc", hdltest.Values{"": c.credited})
	b.Set("full_packet", hdltest.Values{"": c.full})
	b.Set("tuning", hdltest.Values{"card_time": c.cardTime, "base_time": c.base, "target_time": c.target, "quick_time": c.quick, "quick_gate": c.gate,
		"calm_time": c.calm, "window_gain": c.windowGain, "alpha": c.alpha, "fair_gain": c.fair, "eta": c.eta, "fast_gain": c.fastGain})
}

func (b *bench) at(now int) { b.Set("now", hdltest.Values{"": now}) }

// settle runs until the block says that it is idle.
func (b *bench) settle() {
	b.t.Helper()
	b.Until(100_000, "the block to rest", func() bool {
		b.Step(4)
		return b.starts.Waiting()+b.flights.Waiting()+b.signals.Waiting() == 0 && !b.Get("busy").Bool("")
	})
}

func (b *bench) start(context, ceiling int) {
	b.starts.Send(hdltest.Values{"context": context, "bytes": ceiling})
	b.windows[context] = ceiling
	b.settle()
}

func (b *bench) fly(context, bytes int) {
	b.flights.Send(hdltest.Values{"context": context, "bytes": bytes})
	b.Step(1)
}

func (b *bench) send(s signal) {
	v := hdltest.Values{"context": s.context, "ack": s.kind == ack, "trim": s.kind == trim, "loss": s.kind == loss, "timeout": s.kind == timeout,
		"marked": s.marked, "last_hop": s.lastHop, "timed": s.roundTrip > 0, "round_trip": s.roundTrip, "bytes": s.bytes,
		"penalty": s.penalty, "restore": s.restore}
	if s.roundTrip == 0 {
		v["round_trip"] = b.Rand.IntN(5000)
	}
	b.signals.Send(v)
}

// tell gives one signal at a time, and returns the window after it.
func (b *bench) tell(now int, s signal) int {
	b.at(now)
	b.send(s)
	b.settle()
	return b.windows[s.context]
}
