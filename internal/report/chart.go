package report

import (
	"math"
	"strings"
	"time"
)

// A chart is drawn in percent of its box, from the top left, so that the box
// can take any shape while the text keeps its size.
type chart struct {
	ID, Title, Note string
	Unit            string // of Y
	X, Y            []tick
	Shapes          []shape
	Columns         []column
	Marks           []tick // of link changes
	Legend          []key
}

type tick struct{ At, Label string }

// A shape is a path, which its class fills or strokes.
type shape struct{ Class, Path, Tip string }

type key struct{ Class, Label string }

// A scale maps values from 0 to top.
type scale struct {
	top, step, unit float64
	unitName        string
}

// scaleTo has at most five steps of a round size, in the unit that suits top.
func scaleTo(top float64, m measure) scale {
	const mostSteps = 5
	if !(top > 0) {
		top = 1
	}
	s := scale{top: top}
	s.unit, s.unitName = m.unit(top / 2)
	decade := s.unit * math.Pow(10, math.Floor(math.Log10(top/s.unit/mostSteps)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if s.step = multiple * decade; top <= mostSteps*s.step {
			break
		}
	}
	return s
}

func (s scale) percent(value float64) float64 { return 100 * min(max(value/s.top, 0), 1) }

func (s scale) ticks(position func(percent float64) float64, suffix string) (ticks []tick) {
	for i := range int(s.top/s.step+1e-9) + 1 {
		value := float64(i) * s.step
		ticks = append(ticks, tick{coordinate(position(s.percent(value))), significant(value/s.unit, 4) + suffix})
	}
	return ticks
}

// upTo gives the chart a Y axis that ends at the first tick at or above top.
func (c *chart) upTo(top float64, m measure) scale {
	s := scaleTo(top, m)
	s.top = s.step * math.Ceil(s.top/s.step)
	c.Unit, c.Y = s.unitName, s.ticks(func(percent float64) float64 { return 100 - percent }, "")
	return s
}

// draw adds a shape, and its line of the legend unless it has no label.
func (c *chart) draw(class, label, path string) {
	c.Shapes = append(c.Shapes, shape{class, path, label})
	if label != "" {
		c.Legend = append(c.Legend, key{class, label})
	}
}

// A series has a value for each of a number of equal parts of the run, or NaN where it has none.
type series []float64

// timeParts is the resolution of a chart over time.
const timeParts = 240

func (s series) peak() (most float64) {
	for _, value := range s {
		if value > most {
			most = value
		}
	}
	return most
}

// stretches calls f for each stretch of the series without a gap.
func (s series) stretches(f func(from, to int)) {
	for from := 0; from < len(s); from++ {
		to := from
		for to < len(s) && !math.IsNaN(s[to]) {
			to++
		}
		if to > from {
			f(from, to)
		}
		from = to
	}
}

// points lists a stretch from edge to edge, with each value at the middle of its part. It leaves out those within a level line.
func (s series) points(from, to int, y scale) (points []string) {
	add := func(x float64, i int) {
		points = append(points, coordinate(100*x/float64(len(s)))+","+coordinate(100-y.percent(s[i])))
	}
	add(float64(from), from)
	for i := from; i < to; i++ {
		if s[max(i-1, from)] != s[i] || s[min(i+1, to-1)] != s[i] {
			add(float64(i)+0.5, i)
		}
	}
	add(float64(to), to-1)
	return points
}

func (s series) line(y scale) string {
	var path strings.Builder
	s.stretches(func(from, to int) { path.WriteString("M" + strings.Join(s.points(from, to, y), " ")) })
	return path.String()
}

// above is the area between the series and a lower one, which has values wherever it has.
func (s series) above(lower series, y scale) string {
	var path strings.Builder
	s.stretches(func(from, to int) {
		path.WriteString("M" + strings.Join(s.points(from, to, y), " "))
		back := lower.points(from, to, y)
		for i := range back {
			path.WriteString(" " + back[len(back)-1-i])
		}
		path.WriteString("Z")
	})
	return path.String()
}

func (s series) area(y scale) string { return s.above(make(series, len(s)), y) }

// A timeline is the X axis that the charts over time share.
type timeline struct {
	end   time.Duration
	marks []tick
}

// at is the time at which part i of n begins; i may have a fraction.
func (t timeline) at(i float64, n int) time.Duration {
	return time.Duration(float64(t.end) * i / float64(n))
}

func (t timeline) chart(id, title, note string) *chart {
	x := scaleTo(float64(t.end), inNanoseconds)
	ticks := x.ticks(func(percent float64) float64 { return percent }, "\u00a0"+x.unitName)
	ticks[0].Label = "0"
	return &chart{ID: id, Title: title, Note: note, X: ticks, Marks: t.marks}
}

// fold reduces, for each part of the run, the n samples that overlap it. Those past the last are left out, and count as 0.
func (t timeline) fold(samples []int64, period time.Duration, parts int, reduce func(samples []int64, n int) float64) series {
	s := make(series, parts)
	for i := range s {
		from := int(t.at(float64(i), parts) / period)
		to := max(from, int((t.at(float64(i+1), parts)-1)/period)) + 1
		s[i] = reduce(samples[min(from, len(samples)):min(to, len(samples))], to-from)
	}
	return s
}
