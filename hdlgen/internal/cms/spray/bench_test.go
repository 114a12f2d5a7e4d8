package spray_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/spray"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	slots    = 64
	baseTime = 2400
	// settle is enough cycles for feedback to take effect.
	settle = 12
)

func generator(p arch.Params) func(*hdl.Module) {
	return func(m *hdl.Module) {
		s := arch.ParseSettings(m, "settings", hdl.Zero(8*hdl.SizeOf[abi.Settings]()))
		s.Enable, s.Seed, s.Spraying = hdl.Input(m, "enable", s.Enable), hdl.Input(m, "seed", s.Seed), hdl.Input(m, "spraying", s.Spraying)
		s.Tuning.BaseTime = s.Tuning.BaseTime.Lit(baseTime)
		out := spray.New(m, p, spray.Inputs{Settings: s, Resend: hdl.Input(m, "resend", hdl.Bit{}), Safe: hdl.Input(m, "safe", hdl.Bit{}),
			Picks:    hdl.InputFlow(m, "pick", arch.Index(p.Contexts())),
			Feedback: hdl.InputFlow(m, "feedback", spray.FeedbackShape(p))})
		hdl.Output(m, "value", out.Value)
		hdl.Output(m, "moved", out.Moved)
	}
}

// A bench is the block with its two inputs.
type bench struct {
	*hdltest.Bench
	picks, feedback *hdltest.Source
	moves           *int
	values          []int // one for each pick
	held            int
}

// newBench also checks that the value changes only three cycles after a pick.
func newBench(t *testing.T) *bench {
	b := &bench{Bench: hdltest.New(t, generator(arch.Default()))}
	b.picks, b.feedback, b.moves = b.Source("pick"), b.Source("feedback"), b.Count("moved")
	b.picks.Gap = arch.PacketCycles
	b.Set("safe", hdltest.Values{"": 0})
	b.Set("resend", hdltest.Values{"": 0})
	b.Each(func() {
		value := b.Get("value").Int("")
		if n := len(b.values); n < len(b.picks.Cycles) && b.Cycle == b.picks.Cycles[n]+3 {
			b.values = append(b.values, value)
		} else if value != b.held {
			t.Errorf("in cycle %d the value went from %#x to %#x, with no pick due", b.Cycle, b.held, value)
		}
		b.held = value
	})
	b.start(1, abi.SprayRecycle)
	return b
}

// start resets the block and enables it. Cycles count on.
func (b *bench) start(seed int, spraying abi.Spraying) {
	b.Set("enable", hdltest.Values{"": false})
	b.Set("seed", hdltest.Values{"": seed})
	b.Set("spraying", hdltest.Values{"": int(spraying)})
	cycle := b.Cycle
	b.Reset()
	b.Set("enable", hdltest.Values{"": true})
	b.Cycle, b.held, *b.moves = cycle, 0, 0
}

// pick returns a context's next n values.
func (b *bench) pick(context, n int) []int {
	from := len(b.values)
	for range n {
		b.picks.Send(hdltest.Values{"": context})
	}
	b.Until(4*n+settle, "the values", func() bool { return len(b.values) == from+n })
	return b.values[from : from+n : from+n]
}

// news is feedback of one kind. A round trip of 0 is not timed.
func news(context, value int, kind string, roundTrip int) hdltest.Values {
	return hdltest.Values{"context": context, "value": value, kind: true, "timed": roundTrip > 0, "round_trip": roundTrip}
}

// tell gives feedback and waits until it has taken effect.
func (b *bench) tell(items ...hdltest.Values) {
	b.feedback.Send(items...)
	b.Step(len(items) + settle)
}
