package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"
)

const (
	maxColumns  = 128
	maxFlowRows = 200
	maxLines    = 6 // as many as there are colours
)

func (f *Flow) finished() bool { return f.Finish > 0 }

func (f *Flow) label() string {
	hosts := fmt.Sprintf("%d\u00a0→\u00a0%d", f.From, f.To)
	if f.Name == "" {
		return hosts
	}
	return clip(f.Name, maxName) + ": " + hosts
}

// took is how long the flow ran, until it finished or the run ended.
func (f *Flow) took(end time.Duration) time.Duration { return max(0, cmp.Or(f.Finish, end)-f.Start) }

// byTime lists the flows from the quickest to the slowest, and then those that never finished.
func byTime(flows []Flow) []*Flow {
	sorted := make([]*Flow, len(flows))
	for i := range flows {
		sorted[i] = &flows[i]
	}
	slices.SortStableFunc(sorted, func(a, b *Flow) int { return cmp.Compare(a.took(math.MaxInt64), b.took(math.MaxInt64)) })
	return sorted
}

// A column is a flow's time, in two parts that meet at its ideal.
type column struct {
	X, Width, Tip string
	Parts         []part
}

type part struct{ Class, Y, Height string }

func completionChart(flows []*Flow, end time.Duration) *chart {
	if len(flows) == 0 {
		return nil
	}
	c := &chart{ID: "completion", Title: "Completion times", Note: "Each column is a flow, from its start to its finish."}
	shown := make([]*Flow, min(len(flows), maxColumns))
	if len(shown) < len(flows) {
		c.Note = fmt.Sprintf("%s flows in %d columns. Each shows the slowest of its share, from its start to its finish.", countText(len(flows)), len(shown))
	}
	var top time.Duration
	for i := range shown {
		shown[i] = flows[(i+1)*len(flows)/len(shown)-1]
		top = max(top, shown[i].took(end), shown[i].Ideal)
	}
	y, pitch := c.upTo(float64(top), inNanoseconds), 100/float64(len(shown))
	width, used := min(0.8*pitch, 12), map[string]bool{}
	for i, f := range shown {
		row := newFlowRow(f)
		col := column{X: coordinate((float64(i)+0.5)*pitch - width/2), Width: coordinate(width), Tip: row.Flow + ", " + row.Size + ": " + row.Took}
		add := func(class string, from, to time.Duration) {
			if low, high := y.percent(float64(from)), y.percent(float64(to)); high > low {
				col.Parts, used[class] = append(col.Parts, part{class, coordinate(100 - high), coordinate(high - low)}), true
			}
		}
		switch took := f.took(end); {
		case !f.finished():
			add("failed", 0, took)
		case f.Ideal == 0:
			add("taken", 0, took)
		default:
			col.Tip += ", " + row.Ratio + " ideal"
			add("ideal", 0, min(took, f.Ideal))
			add("excess", f.Ideal, took)
			add("rest", took, f.Ideal)
		}
		c.Columns = append(c.Columns, col)
	}
	c.X = []tick{{"0", "quickest"}, {"100", "slowest"}}
	c.Legend = slices.DeleteFunc([]key{{"ideal", "ideal, with the fabric to itself"}, {"excess", "beyond it"}, {"rest", "ahead of it"},
		{"taken", "time taken"}, {"failed", "never finished"}},
		func(k key) bool { return !used[k.Class] })
	return c
}

type flowRow struct{ Flow, Size, Start, Took, Ideal, Ratio string }

func newFlowRow(f *Flow) flowRow {
	row := flowRow{Flow: f.label(), Size: sizeText(f.Bytes), Start: timeText(f.Start), Took: "unfinished", Ideal: "–", Ratio: "–"}
	if f.finished() {
		row.Took = timeText(f.took(0))
	}
	if f.Ideal > 0 {
		if row.Ideal = timeText(f.Ideal); f.finished() {
			row.Ratio = ratioText(f.took(0), f.Ideal)
		}
	}
	return row
}

// flowRows lists the slowest first.
func flowRows(flows []*Flow) (rows []flowRow) {
	for i := range min(len(flows), maxFlowRows) {
		rows = append(rows, newFlowRow(flows[len(flows)-1-i]))
	}
	return rows
}

// after counts the points at or before a time.
func after(points []Point, at time.Duration) int {
	return sort.Search(len(points), func(i int) bool { return points[i].At > at })
}

// window is the flow's latest window in each part of the run in which it is under way.
func (f *Flow) window(t timeline) series {
	s := make(series, timeParts)
	for i := range s {
		from, to := t.at(float64(i), len(s)), t.at(float64(i+1), len(s))
		s[i] = math.NaN()
		if n := after(f.Window, to); n > 0 && to > f.Start && from < cmp.Or(f.Finish, t.end) {
			s[i] = float64(f.Window[n-1].Bytes)
		}
	}
	return s
}

func windowChart(flows []*Flow, t timeline) *chart {
	flows = slices.DeleteFunc(slices.Clone(flows), func(f *Flow) bool { return len(f.Window) == 0 })
	if len(flows) == 0 {
		return nil
	}
	c := t.chart("windows", "Windows", "The bytes that each sender may have in flight, while its flow is under way.")
	windows, top := make([]series, len(flows)), 0.0
	for i, f := range flows {
		windows[i] = f.window(t)
		top = max(top, windows[i].peak())
	}
	y := c.upTo(top, inBytes)
	if len(flows) <= maxLines {
		for i, f := range flows {
			c.draw(fmt.Sprint("line c", i), f.label(), windows[i].line(y))
		}
		return c
	}
	q, last := quartiles(windows), len(flows)-1
	c.draw("band", fmt.Sprintf("range of %s flows", countText(len(flows))), q[4].above(q[0], y))
	c.draw("band inner", "middle half", q[3].above(q[1], y))
	c.draw("line c0", "median", q[2].line(y))
	c.draw("line thin c2", "quickest, "+flows[0].label(), windows[0].line(y))
	c.draw("line thin c1", "slowest, "+flows[last].label(), windows[last].line(y))
	return c
}

// quartiles gives the least of the series in each part, their three quartiles, and the greatest.
func quartiles(all []series) (q [5]series) {
	var values []float64
	for i := range all[0] {
		values = values[:0]
		for _, s := range all {
			if !math.IsNaN(s[i]) {
				values = append(values, s[i])
			}
		}
		if slices.Sort(values); len(values) == 0 {
			values = append(values, math.NaN())
		}
		for k := range q {
			q[k] = append(q[k], values[(k*(len(values)-1)+2)/4])
		}
	}
	return q
}

// deliveredBy reads the bytes that had arrived at a time off straight lines between the points.
func deliveredBy(points []Point, at time.Duration) float64 {
	var before Point
	n := after(points, at)
	if n > 0 {
		before = points[n-1]
	}
	if n == len(points) {
		return float64(before.Bytes)
	}
	next := points[n]
	return float64(before.Bytes) + float64(next.Bytes-before.Bytes)*float64(at-before.At)/float64(next.At-before.At)
}

func goodputChart(delivered []Point, t timeline) *chart {
	if len(delivered) == 0 {
		return nil
	}
	rates := make(series, min(len(delivered), timeParts/2, int(t.end)))
	for i := range rates {
		from, to := t.at(float64(i), len(rates)), t.at(float64(i+1), len(rates))
		rates[i] = 8 * (deliveredBy(delivered, to) - deliveredBy(delivered, from)) / float64(max(1, to-from))
	}
	c := t.chart("goodput", "Goodput", "Payload that arrives, over all flows, averaged over "+timeText(t.at(1, len(rates)))+".")
	y := c.upTo(rates.peak(), inGbps)
	c.draw("band", "", rates.area(y))
	c.draw("line c0", "", rates.line(y))
	return c
}
