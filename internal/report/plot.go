package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Plot is a figure of several series against one variable.
type Plot struct {
	ID, Title string
	Notes     []string
	Source    string // for the corner of a file
	X, Y      Axis
	// Curves says that the series are distributions: At is then a share from 0 to 1, on the Y axis, and the figures are on X.
	Curves bool
	Aside  bool // sets the series slightly apart on X, so that equal figures do not hide each other
	Series []Series
}

// A Series is the marks of one line, in order of At.
type Series struct {
	Style        int // its colour, marker and dashes
	Name, Detail string
	Bare         bool // a line without markers, as for a limit
	Marks        []Mark
}

// A Mark is a figure's mean and, unless High is 0, its range over the seeds; or else that a run failed. No number is negative.
type Mark struct {
	At, Mean, Low, High float64
	Failed              bool
}

func (m Mark) ranged() Mark {
	if m.High == 0 {
		m.Low, m.High = m.Mean, m.Mean
	}
	return m
}

// A look sets a series apart in three ways, so that none depends on telling colours.
type look struct{ Class, Marker, Dashes string }

func lookOf(style int) look {
	markers := []string{
		"M-4.5,0a4.5,4.5 0 1 0 9,0a4.5,4.5 0 1 0 -9,0Z", "M-4,-4h8v8h-8Z", "M0,-5.5 5.3,4 -5.3,4Z", "M0,-5.7 5.2,0 0,5.7 -5.2,0Z",
		"M0,5.5 5.3,-4 -5.3,-4Z", "M-1.8,-5.3h3.6v3.5h3.5v3.6h-3.5v3.5h-3.6v-3.5h-3.5v-3.6h3.5Z",
		"M0,-6.3 1.8,-2.2 6,-1.9 2.8,1 3.7,5.2 0,3 -3.7,5.2 -2.8,1 -6,-1.9 -1.8,-2.2Z",
	}
	dashes := []string{"none", "8 3", "2 3", "10 3 2 3", "4 3", "14 4", "6 3 2 3 2 3"}
	n := len(markers)
	shape := (style + style/n) % n
	return look{fmt.Sprint("s", style%n), markers[shape], dashes[shape]}
}

// A figure is a Plot, drawn in percent of its box like a chart.
type figure struct {
	ID, Title      string
	Notes          []string
	XTitle, YTitle string
	X, Y           []tick
	Traces         []trace
	Failed         bool
}

// A trace is a Series, drawn.
type trace struct {
	Look         look
	Name, Detail string
	Line, Band   string
	Dots         []dot
	Crosses      []dot // for marks that failed, above the box
}

// A dot is a marker, with a bar from Low to High unless they are empty.
type dot struct{ X, Y, Low, High, Tip string }

// pageFigure is for a page, which may be as narrow as a phone.
func pageFigure(p Plot) figure {
	if p.Curves {
		return newFigure(p, 20)
	}
	return newFigure(p, 13)
}

// newFigure keeps the labels on X so many percent apart.
func newFigure(p Plot, labelGap float64) figure {
	f := figure{ID: p.ID, Title: clip(p.Title, maxName), XTitle: clip(p.X.Title, maxName), YTitle: clip(p.Y.Title, maxName)}
	for _, note := range p.Notes {
		f.Notes = append(f.Notes, clip(note, 3*maxName))
	}
	least, most, places := math.Inf(1), 0.0, []float64{}
	for _, s := range p.Series {
		for _, m := range s.Marks {
			places, f.Failed = append(places, m.At), f.Failed || m.Failed
			if m = m.ranged(); !m.Failed && m.High > 0 {
				least, most = min(least, cmp.Or(m.Low, m.Mean, m.High)), max(most, m.High)
			}
		}
	}
	if len(places) == 0 {
		places = append(places, 0)
	}
	x, y := rulerAt(p.X, places), rulerOver(p.Y, least, most, true)
	if p.Curves {
		x, y = rulerOver(p.X, least, most, false), rulerOver(Axis{Of: Fraction}, 1, 1, true)
	}
	if x.logarithmic {
		f.XTitle += " (log scale)"
	}
	if y.logarithmic {
		f.YTitle += " (log scale)"
	}
	f.X, f.Y = x.ticks(labelGap, false), y.ticks(8, true)
	for i, s := range p.Series {
		t := trace{Look: lookOf(s.Style), Name: clip(s.Name, maxName), Detail: clip(s.Detail, maxName)}
		switch n := len(p.Series); {
		case p.Curves:
			t.drawCurve(s.Marks, x, y, i, n)
		case p.Aside:
			t.drawMarks(s.Marks, x, y, (float64(i)-float64(n-1)/2)*min(0.9, 6/float64(n)))
		default:
			t.drawMarks(s.Marks, x, y, 0)
		}
		if s.Bare {
			t.Look.Marker, t.Dots = "", nil
		}
		f.Traces = append(f.Traces, t)
	}
	return f
}

// Layers returns the traces with the first on top.
func (f figure) Layers() []trace {
	layers := slices.Clone(f.Traces)
	slices.Reverse(layers)
	return layers
}

func (t *trace) tip(of Quantity, where string, m Mark) string {
	text := fmt.Sprintf("%s at %s: %s", t.Name, where, of.format(m.Mean))
	if m.Low < m.High {
		text += fmt.Sprintf(", from %s to %s", of.format(m.Low), of.format(m.High))
	}
	return text
}

// drawMarks breaks the line at a mark that failed.
func (t *trace) drawMarks(marks []Mark, x, y ruler, aside float64) {
	height, pen := func(value float64) string { return coordinate(100 - y.percent(value)) }, "M"
	for _, m := range marks {
		at, where := coordinate(x.percent(m.At)+aside), x.of.format(m.At)
		if m.Failed {
			t.Crosses, pen = append(t.Crosses, dot{X: at, Tip: t.Name + " at " + where + ": a run failed"}), "M"
			continue
		}
		m = m.ranged()
		t.Dots = append(t.Dots, dot{at, height(m.Mean), height(m.Low), height(m.High), t.tip(y.of, where, m)})
		t.Line, pen = t.Line+pen+at+","+height(m.Mean), " "
	}
}

// drawCurve draws series i of n, with three markers at heights that no other has.
func (t *trace) drawCurve(marks []Mark, x, y ruler, i, n int) {
	var line, lows, highs []string
	for k, m := range marks {
		if m.Failed {
			t.Crosses = append(t.Crosses, dot{X: coordinate(100 - 4*float64(i)), Tip: t.Name + ": a run failed, so its curve ends early"})
			continue
		}
		m = m.ranged()
		height := coordinate(100 - y.percent(m.At))
		point := func(value float64) string { return coordinate(x.percent(value)) + "," + height }
		line, lows, highs = append(line, point(m.Mean)), append(lows, point(m.Low)), append(highs, point(m.High))
		if k%32 == 3+29*i/n {
			t.Dots = append(t.Dots, dot{X: coordinate(x.percent(m.Mean)), Y: height, Tip: t.tip(x.of, y.of.format(m.At), m)})
		}
	}
	if slices.Reverse(highs); len(line) > 0 {
		t.Line, t.Band = "M"+strings.Join(line, " "), "M"+strings.Join(slices.Concat(lows, highs), " ")+"Z"
	}
}
