package main

import (
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/sim"
)

// The limits.
const (
	behindHtsim    = 1.05 // the last finish over htsim's, scaled
	leastShare     = 0.85 // of the capacity that is left, or free
	recoverWithin  = 200 * time.Microsecond
	dropPenalty    = 1.3 // the last finish without trimming over that with it, under NSCC
	slowDropFactor = 2.0 // the same with the slow spine
)

// incastLimits are the most for the last finish over ideal, and the least for the first over the last.
var incastLimits = map[string]struct{ overIdeal, firstOverLast float64 }{"nscc": {1.05, 0.6}, "rccc": {1.03, 0.95}}

// What htsim's times assume.
const (
	htsimPacket    = 4160
	htsimRoundTrip = 9352 * time.Nanosecond // on two tiers
	mostHostTime   = 4 * time.Microsecond
)

const payloadBytes = 4096

func micro(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func lastFinish(o sim.Outcome) float64 { return micro(o.LastFinish) }

func overIdeal(o sim.Outcome) float64 { return float64(o.LastFinish) / float64(o.Ideal) }

// firstOverLast is for flows that start together.
func firstOverLast(o sim.Outcome) float64 { return float64(o.MinFCT) / float64(o.MaxFCT) }

// meanShare is what the mean flow gets of the capacity that sets the ideal.
func meanShare(o sim.Outcome) float64 { return float64(o.Ideal) / float64(o.MeanFCT) }

// bystanderShare is for the fifth flow of outcast_incast, whose sender gives a quarter of its link to an incast.
func bystanderShare(o sim.Outcome) float64 {
	const free = 0.75
	f := o.Flows[4]
	return (float64(f.Ideal-o.RoundTrip)/free + float64(o.RoundTrip)) / float64(f.FCT())
}

// hostTime is what a flow of one packet takes beyond htsim's round trip.
func hostTime(o sim.Outcome) time.Duration { return o.LastFinish - htsimRoundTrip }

// scale gives a time of htsim's our headers, and our hosts' time for each step. onePacket measures both.
func scale(htsim time.Duration, steps int, onePacket sim.Outcome) float64 {
	return micro(htsim)*float64(onePacket.PacketBytes)/htsimPacket + float64(steps)*micro(min(hostTime(onePacket), mostHostTime))
}

// recovery returns how many microseconds after one of leaf 0's four uplinks died the goodput was back. That is the end
// of the first span from which, until a flow across the leaf ends, each has its share of the other three, both ways.
func recovery(o sim.Outcome) float64 {
	const leafHosts, leftGbps, span, step = 4, 300, 50 * time.Microsecond, 5 * time.Microsecond
	want := leastShare * leftGbps / 8 * float64(span) * payloadBytes / float64(o.PacketBytes)
	crossing := slices.DeleteFunc(slices.Clone(o.Flows), func(f sim.FlowOutcome) bool { return (f.From < leafHosts) == (f.To < leafHosts) })
	until := o.LastFinish
	for _, f := range crossing {
		until = min(until, f.Finish-o.RoundTrip)
	}
	back := math.Inf(1)
	for end := deadAt + span; end <= until; end += step {
		bytes := map[bool]float64{}
		for _, f := range crossing {
			bytes[f.From < leafHosts] += float64(f.DeliveredBy(end) - f.DeliveredBy(end-span))
		}
		if back = min(back, micro(end-deadAt)); min(bytes[false], bytes[true]) < want {
			back = math.Inf(1)
		}
	}
	return back
}

// A sample is the good runs of one scenario and variant.
type sample []sim.Outcome

func (s sample) median(measure func(sim.Outcome) float64) float64 {
	var values []float64
	for _, o := range s {
		values = append(values, measure(o))
	}
	slices.Sort(values)
	return (values[(len(s)-1)/2] + values[len(s)/2]) / 2
}
