package rccc_test

import (
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cms/rccc"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

type values = hdltest.Values

const (
	pdcs      = 32
	countMask = 1<<24 - 1
	// rate is 50 bytes a cycle, so a unit takes 5.12 cycles and a whole turn 327.68.
	rate = 50 * 256
	// The settings for payloads of 1, 2, 4 and 8 KiB.
	mtu1K, mtu2K, mtu4K, mtu8K = 0, 1, 2, 3
)

func generate(p arch.Params) func(*hdl.Module) {
	return func(m *hdl.Module) {
		grants, alarm := rccc.New(m, p, rccc.Inputs{
			Now:      hdl.Input(m, "now", hdl.Bits(arch.TimeBits)),
			Settings: arch.ParseSettings(m, "settings", hdl.Input(m, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]()))),
			Demands:  hdl.InputFlow(m, "demand", rccc.DemandShape(p)),
			Lapses:   hdl.InputFlow(m, "lapse", arch.Index(p.PDCs)),
		})
		hdl.OutputStream(m, "grant", grants)
		hdl.OutputFlow(m, "alarm", alarm)
	}
}

type grant struct{ pdc, credit int }

// A rig is a granter, and a clock that skips the time for which it sleeps.
type rig struct {
	*hdltest.Bench
	t               *testing.T
	settings        abi.Settings
	demands, lapses *hdltest.Source
	sink            *hdltest.Sink

	now, calm int
	grants    []grant
	times     []int
}

func newRig(t *testing.T) *rig {
	p := arch.Default()
	p.PDCs = pdcs
	b := hdltest.New(t, generate(p))
	r := &rig{Bench: b, t: t, settings: abi.DefaultSettings(), demands: b.Source("demand"), lapses: b.Source("lapse"), sink: b.Sink("grant"),
		now: 1<<32 - 5000}
	r.demands.Gap = arch.PacketCycles
	r.sink.OnItem = func(g values) {
		r.grants, r.times = append(r.grants, grant{g.Int("pdc"), g.Int("credit")}), append(r.times, r.now)
	}
	b.Each(func() {
		rings := r.Get("alarm_valid").Bool("") && r.now+4 >= r.Get("alarm").Int("")
		if r.calm++; rings || r.Get("busy").Bool("") || r.demands.Waiting()+r.lapses.Waiting() > 0 {
			r.calm = 0
		}
		r.now++
		r.Set("now", values{"": r.now})
	})
	r.settings.ResponseWindow = 1<<24 - 1
	r.configure(mtu4K, rate)
	return r
}

func (r *rig) configure(mtu uint8, rate uint32) {
	r.settings.MTU, r.settings.CreditRate = mtu, rate
	bytes := make([]byte, hdl.SizeOf[abi.Settings]())
	if err := layout.Encode(bytes, &r.settings); err != nil {
		r.t.Fatal(err)
	}
	r.Set("settings", values{"": bytes})
	r.Step(2)
}

// demand sends one, with the flags of those names.
func (r *rig) demand(pdc, target int, flags ...string) {
	v := values{"pdc": pdc, "target": target & countMask}
	for _, flag := range flags {
		v[flag] = true
	}
	r.demands.Send(v)
}

func (r *rig) lapse(pdc int) {
	r.Until(1000, "the demands to be taken", func() bool { return r.demands.Waiting() == 0 })
	r.lapses.Send(values{"": pdc})
	r.Step(1)
}

// drain runs as a simulator would until the granter has no more to do, and returns the grants since the last call, and their times.
func (r *rig) drain() (grants []grant, times []int) {
	r.t.Helper()
	r.calm = 0
	r.Until(1<<20, "the granter to finish", func() bool {
		if r.calm < 12 {
			return false
		}
		if !r.Get("alarm_valid").Bool("") {
			return true
		}
		r.now = max(r.now, r.Get("alarm").Int("")-5)
		return false
	})
	r.now += 5_000_000 // longer than any wait
	r.Step(2)
	grants, times, r.grants, r.times = r.grants, r.times, nil, nil
	return grants, times
}

// expect drains the granter, and returns the time from the first grant to each later one.
func (r *rig) expect(what string, want ...grant) (after []int) {
	r.t.Helper()
	got, times := r.drain()
	if !slices.Equal(got, want) {
		r.t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
	for i := 1; i < len(times); i++ {
		after = append(after, times[i]-times[0])
	}
	return after
}

func (r *rig) within(what string, got, least, most int) {
	r.t.Helper()
	if got < least || got > most {
		r.t.Errorf("%s: got %d, want %d to %d", what, got, least, most)
	}
}
