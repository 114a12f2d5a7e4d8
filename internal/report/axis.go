package report

import (
	"math"
	"slices"
)

// A Quantity is what an axis measures.
type Quantity int

// The quantities.
const (
	Nanoseconds Quantity = iota
	Gbps
	Fraction
	Count
	Bytes
	PerSecond
)

// An Axis is one side of a [Plot].
type Axis struct {
	Title string
	Of    Quantity
	// Log makes it logarithmic, as times that differ widely do by themselves. A mark at 0 then stands a step before the least other.
	Log bool
}

func (q Quantity) format(value float64) string {
	switch {
	case q == Fraction:
		return significant(100*value, 4) + "%"
	case q == Count || value == 0:
		return significant(value, 6)
	case q == Gbps:
		return inGbps.format(value)
	case q == Bytes:
		return inBytes.format(value)
	case q == PerSecond:
		return inPerSecond.format(value)
	}
	return inNanoseconds.format(value)
}

// A ruler maps values to percent of an axis.
type ruler struct {
	of          Quantity
	from, to    float64
	logarithmic bool
	zero        float64 // what stands for 0, if it is logarithmic
	marks       []float64
}

func (r ruler) percent(value float64) float64 {
	if r.logarithmic {
		return 100 * math.Log(max(value, r.zero, r.from)/r.from) / math.Log(r.to/r.from)
	}
	return 100 * (value - r.from) / (r.to - r.from)
}

// rulerOver has round ends. least is the least value above 0. Unless it is logarithmic, it may be told to start at 0.
func rulerOver(a Axis, least, most float64, fromZero bool) ruler {
	const wide = 5
	if a.Log && most >= least || a.Of == Nanoseconds && most > wide*least {
		return logarithmicRuler(a.Of, least, max(most, 2*least))
	}
	if fromZero || least >= most {
		least = 0
	}
	step := scaleTo((most-least)*5/7, measure{1, []string{""}}).step // up to 7 steps, which leave less room empty than 5
	first, last := math.Floor(least/step), math.Ceil(most/step-1e-9)
	r := ruler{of: a.Of}
	for i := first; i <= max(last, first+1); i++ {
		r.marks = append(r.marks, i*step)
	}
	r.from, r.to = r.marks[0], r.marks[len(r.marks)-1]
	return r
}

func logarithmicRuler(of Quantity, least, most float64) ruler {
	multiples := []float64{1, 2, 5}
	if most > 100*least {
		multiples = multiples[:1]
	}
	r := ruler{of: of, logarithmic: true}
	for decade := math.Pow(10, math.Floor(math.Log10(least))); r.to < most; decade *= 10 {
		for _, m := range multiples {
			if m*decade <= least {
				r.marks = nil
			}
			if r.to < most {
				r.to, r.marks = m*decade, append(r.marks, m*decade)
			}
		}
	}
	r.from = r.marks[0]
	return r
}

// rulerAt has a mark at each of some values, and a margin at both ends.
func rulerAt(a Axis, values []float64) ruler {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	least, most := values[0], values[len(values)-1]
	if a.Log && most > 0 && len(values) > 1 {
		if least == 0 {
			step := 10.0
			if len(values) > 2 {
				step = math.Pow(most/values[1], 1/float64(len(values)-2))
			}
			least = values[1] / step
		}
		margin := math.Pow(most/least, 1.0/24)
		return ruler{of: a.Of, from: least / margin, to: most * margin, logarithmic: true, zero: least, marks: values}
	}
	margin := (most - least) / 12
	if margin == 0 {
		margin = 1
	}
	return ruler{of: a.Of, from: least - margin, to: most + margin, marks: values}
}

// ticks leaves out a label that would be less than so many percent from the one before.
func (r ruler) ticks(leastGap float64, downward bool) (ticks []tick) {
	labelled := -leastGap
	for _, value := range r.marks {
		at, label := r.percent(value), ""
		if at >= labelled+leastGap-1e-6 {
			labelled, label = at, r.of.format(value)
		}
		if downward {
			at = 100 - at
		}
		ticks = append(ticks, tick{coordinate(at), label})
	}
	return ticks
}
