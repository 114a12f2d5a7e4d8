package nscc_test

import (
	"testing"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// On the path for which the gains are published they need no scaling, so the expected windows are worked out by hand.
// The target is 12 us, the greatest window 225,000 bytes, and each case starts at 100,000.
const (
	us     = engine.Microsecond
	base   = 12 * us
	packet = 4096
	start  = 100_000
)

var reference = nscc.Path{Gbps: 100, RoundTrip: base, Packet: packet}

type step struct {
	at engine.Time
	nscc.Signal
}

func acked(at engine.Time, bytes int, delay engine.Time) step {
	return step{at, nscc.Signal{Kind: nscc.Acked, Bytes: bytes, RoundTrip: base + delay, InFlight: start}}
}

func marked(at engine.Time, bytes int, delay engine.Time) step {
	s := acked(at, bytes, delay)
	s.Marked = true
	return s
}

func missed(at engine.Time, kind nscc.Kind, bytes int) step {
	return step{at, nscc.Signal{Kind: kind, Bytes: bytes, InFlight: start}}
}

type story struct {
	departures nscc.Departures
	average    string // its samples, if not the usual 80
	steps      []step
	want       int
	outcome    nscc.Outcome // of the last step
}

func play(t *testing.T, stories map[string]story) {
	t.Helper()
	for name, s := range stories {
		given := map[string]string{}
		if s.average != "" {
			given["cc.average"] = s.average
		}
		tuning := nscc.Read(param.New(given).Scope("cc"), param.Public, reference, s.departures)
		w := tuning.Open(0)
		outcome := w.Take(tuning, 0, missed(0, nscc.TimedOut, 225_000-start).Signal)
		for _, step := range s.steps {
			outcome = w.Take(tuning, step.at, step.Signal)
		}
		if got := w.Bytes(); got < s.want-1 || got > s.want+1 || outcome != s.outcome {
			t.Errorf("%s: the window is %d after outcome %d; want %d after %d", name, got, outcome, s.want, s.outcome)
		}
	}
}

func TestIncreasesFollowTheDelay(t *testing.T) {
	const batch = 10 * packet
	play(t, map[string]story{
		"in proportion to the half that is left": {steps: []step{acked(us, batch, 6*us)}, want: start + 4*packet/2*batch/start},
		"a fair share over the target":           {steps: []step{acked(us, batch, 13*us)}, want: start + 5*packet*batch/start},
		"twice that if eager":                    {departures: nscc.Departures{Eager: true}, steps: []step{acked(us, batch, 13*us)}, want: start + 10*packet*batch/start},
		"none for a mark under the target":       {steps: []step{marked(us, batch, 6*us)}, want: start},
		"none before 8 packets":                  {steps: []step{acked(us, packet, 6*us)}, want: start},
		"or a round trip, which adds eta":        {steps: []step{acked(13*us, packet, 6*us)}, want: start + 2*packet*packet/start + packet*15/100},
		"fast after a window without delay":      {steps: []step{acked(us, start+4, 0)}, want: start + (start+4)/4},
		"up to the greatest":                     {steps: []step{acked(us, 10*start, 0)}, want: 225_000},
		"which follows a shorter base":           {steps: []step{acked(us, 10*start, -4*us)}, want: 150_000},
	})
}

func TestMarksCutByTheAverageExcess(t *testing.T) {
	const eta = packet * 15 / 100
	lagging := []step{marked(us, 0, 48*us), marked(14*us, 0, 12*us)} // over two samples the average is 24 us, and then 18
	play(t, map[string]story{
		"by 0.8 of a half":     {average: "1", steps: []step{marked(us, 0, 24*us)}, want: 60_000, outcome: nscc.Decreased},
		"at most by half":      {average: "1", steps: []step{marked(us, 0, 47*us)}, want: 50_000, outcome: nscc.Decreased},
		"once in a round trip": {average: "1", steps: []step{marked(us, 0, 24*us), marked(12*us, 0, 24*us)}, want: 60_000},
		"not for one sample":   {steps: []step{marked(us, 0, 24*us)}, want: start},
		"nor for a slow path":  {average: "2", steps: []step{acked(us, 0, 47*us), marked(us, 0, 20*us)}, want: start},
		"again while it lags":  {average: "2", steps: lagging, want: 44_000 + eta, outcome: nscc.Decreased},
		"unless it forgets":    {departures: nscc.Departures{Forgets: true}, average: "2", steps: lagging, want: 60_000 + eta},
	})
}

func TestMissingPacketsComeOffTheWindow(t *testing.T) {
	excuses, lost := nscc.Departures{Excuses: true}, missed(us, nscc.Lost, packet)
	play(t, map[string]story{
		"a trim":                     {steps: []step{missed(us, nscc.Trimmed, packet)}, want: start - packet},
		"but not one left to credit": {steps: []step{missed(us, nscc.Credited, packet)}, want: start},
		"a loss":                     {steps: []step{lost}, want: start - packet},
		"excused without delay":      {departures: excuses, steps: []step{lost}, want: start},
		"but not with it":            {departures: excuses, average: "1", steps: []step{marked(us, 0, 24*us), lost}, want: 60_000 - packet},
		"one packet is left":         {steps: []step{missed(us, nscc.TimedOut, start)}, want: packet},
	})
}

func TestQuickAdaptTakesWhatAPeriodDelivered(t *testing.T) {
	// A period lasts the base and the target. The marks keep increases out of it.
	period := func(delivered, inFlight int, more ...step) []step {
		ack := marked(10*us, delivered, 0)
		ack.InFlight = inFlight
		return append([]step{missed(0, nscc.Trimmed, packet), ack, missed(25*us, nscc.Trimmed, packet)}, more...)
	}
	const trimmed = start - 2*packet
	drains := step{us, nscc.Signal{Kind: nscc.TimedOut, Bytes: 60_000}}
	wide, spares := nscc.Departures{WideGate: true}, nscc.Departures{Spares: true}
	play(t, map[string]story{
		"under an eighth":           {steps: period(28_000, start), want: 28_000, outcome: nscc.Adapted},
		"not over it":               {steps: period(28_200, start), want: trimmed},
		"or a quarter":              {departures: wide, steps: period(56_000, start), want: 56_000, outcome: nscc.Adapted},
		"not before its end":        {steps: []step{missed(0, nscc.Trimmed, packet), missed(24*us, nscc.Trimmed, packet)}, want: trimmed},
		"after a very long delay":   {steps: []step{marked(0, 0, 0), marked(25*us, 9000, 49*us)}, want: 9000, outcome: nscc.Adapted},
		"deaf to what was flying":   {steps: period(28_000, start, missed(26*us, nscc.Trimmed, start-1)), want: 28_000},
		"and to no more":            {steps: period(28_000, start, marked(26*us, start-1, 0), missed(26*us, nscc.Trimmed, packet)), want: 28_000 - packet},
		"even with little flying":   {steps: period(9000, packet), want: 9000, outcome: nscc.Adapted},
		"which it may spare":        {departures: spares, steps: period(9000, packet), want: trimmed},
		"as it may one that paused": {departures: spares, steps: []step{missed(0, nscc.Trimmed, packet), drains, missed(25*us, nscc.Trimmed, packet)}, want: trimmed - 60_000},
	})
}

func TestGainsScaleWithThePath(t *testing.T) {
	// 400 Gb/s over 6 us hold twice the bytes, and trimming takes the target to 4.5 us.
	tuning := nscc.Read(param.New(nil).Scope("cc"), param.Public, nscc.Path{Gbps: 400, RoundTrip: 6 * us, Packet: packet, Trims: true}, nscc.Departures{})
	w := tuning.Open(0)
	first := w.Bytes()
	w.Take(tuning, 0, nscc.Signal{Kind: nscc.TimedOut, Bytes: first - start})
	w.Take(tuning, us, nscc.Signal{Kind: nscc.Acked, Bytes: start, RoundTrip: 6*us + 4500*engine.Nanosecond})
	if want := start + 2*5*packet; first != 450_000 || w.Bytes() != want {
		t.Errorf("the first window is %d, and a fair increase leads to %d; want 450000 and %d", first, w.Bytes(), want)
	}
}
