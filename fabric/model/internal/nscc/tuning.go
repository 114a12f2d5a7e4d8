package nscc

import (
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// The gains are stated for 100 Gb/s and a round trip of 12 us, and scale with the bandwidth-delay product.
const (
	referenceBDP    = 150_000
	referenceTarget = 12 * engine.Microsecond
)

// mostWindow keeps the sums of bytes within 32 bits.
const mostWindow = 1 << 29

// A Path is what a sender is told of its fabric.
type Path struct {
	Gbps      float64
	RoundTrip engine.Time // of a full packet on the longest path, unloaded and from port to port
	Cards     engine.Time // what the two NICs add to the loop that the window must cover
	Ports     engine.Time // the part of that which lies within the round trips that the sender measures
	Packet    int         // what a full packet counts for
	Trims     bool
}

// Departures are where an implementation differs from the published rules. The zero value is those rules.
type Departures struct {
	// LeastTarget keeps jitter from counting as congestion on a short path. Half of it counts as no delay.
	LeastTarget engine.Time
	MostWindow  int
	// WideGate lets quick adapt fire below a quarter of the greatest window, and not only below an eighth.
	WideGate bool
	// Eager doubles the proportional and the fair increase.
	Eager bool
	// Forgets takes the average delay back to the target at each decrease.
	Forgets bool
	// Spares keeps quick adapt from firing on a period in which the flow paused, or had little in flight.
	Spares bool
	// Excuses makes an inferred loss count as a trim while the average delay is over the target, and as nothing otherwise.
	Excuses bool
}

// A Tuning is the constants of all windows on one fabric. Sizes are in bytes, and times in picoseconds.
type Tuning struct {
	Departures
	Base    engine.Time // the round trip that a window begins with
	Ceiling float64     // the first window, and the greatest

	cards, target, quick, calm engine.Time
	least                      float64
	windowGain                 float64 // for each picosecond of the loop
	alpha, fair, eta, fast     float64
	gate, decrease, weight     float64
}

// Read works out the tuning for a path. The source is that of the parameters' defaults.
func Read(set param.Scope, source param.Source, p Path, d Departures) *Tuning {
	gain := func(name string, usual, least, most float64, doc string) float64 {
		return set.Float(name, usual, least, most, source, doc)
	}
	share, gate, boost := 1.0, 8.0, 1.0
	if p.Trims {
		share = 0.75
	}
	if d.WideGate {
		gate = 4
	}
	if d.Eager {
		boost = 2
	}
	t := &Tuning{Departures: d, Base: p.RoundTrip + p.Ports, cards: p.Cards, least: float64(p.Packet)}
	trips := gain("window", 1.5, 0.1, 16, "the greatest window, in base round trips")
	t.windowGain = trips * p.Gbps / 8000
	t.Ceiling = min(max(t.least, t.windowGain*float64(p.RoundTrip+p.Cards)), mostWindow)
	if d.MostWindow > 0 {
		t.Ceiling = min(t.Ceiling, float64(d.MostWindow))
	}
	t.target = max(d.LeastTarget, engine.Time(float64(p.RoundTrip)*gain("target", share, 0.01, 16, "the target queueing delay, in round trips of the network")))
	t.calm = set.Time("calm", max(engine.Microsecond, d.LeastTarget/2), 0, engine.Millisecond*100, source, "a queueing delay under this counts as none")
	t.quick = engine.Time(float64(t.target) * gain("quick_delay", 4, 1, 1000, "the delay that arms quick adapt, in targets"))
	t.gate = gain("quick_gate", gate, 1, 1000, "quick adapt fires if a period delivered under the greatest window divided by this")

	scale := t.Ceiling / trips / referenceBDP
	t.alpha = gain("alpha", 4*boost, 0, 100, "the gain of the proportional increase") * scale * engine.MTU / float64(referenceTarget)
	t.fair = gain("fair", 5*boost, 0, 100, "the gain of the fair increase") * scale * engine.MTU
	t.eta = gain("eta", 0.15, 0, 100, "the gain of the increase that each round trip brings") * scale * engine.MTU
	t.fast = gain("fast", 0.25, 0, 100, "the gain of the fast increase") * scale
	t.decrease = gain("gamma", 0.8, 0, 1, "the gain of the decrease")
	t.weight = 1 / gain("average", 80, 1, 10_000, "the samples over which the delay is averaged")
	return t
}
