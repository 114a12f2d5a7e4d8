package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"
)

const (
	maxFacts   = 48
	maxChanges = 12
)

var (
	//go:embed page.html.tmpl
	markup string
	//go:embed page.css
	style template.CSS
)

// A page is a Run, reduced to what the template prints.
type page struct {
	Style            template.CSS
	Title, Failure   string
	Tiles            []tile
	Settings, Counts []Fact
	Changes          []change
	MoreChanges      int

	Completion *chart
	FlowRows   []flowRow
	Flows      int
	OverTime   []*chart
	Paths      *paths
	Parameters parameters
}

// A tile is a headline figure.
type tile struct{ Name, Value, Note string }

type change struct{ Mark, When, What string }

// Write writes the page, which has no script and loads nothing. However large the run, it stays under 1 MiB.
func Write(w io.Writer, r Run) error {
	return render(w, "page", newPage(&r))
}

func newPage(r *Run) page {
	p := page{Style: style, Title: clip(cmp.Or(r.Title, "Simulated run"), maxName), Failure: clip(r.Failure, maxText),
		Settings: clipFacts(r.Settings), Counts: clipFacts(r.Counts), Flows: len(r.Flows)}
	t := timeline{end: r.end()}
	p.Changes, p.MoreChanges = t.mark(r.Changes)
	flows := byTime(r.Flows)
	p.Tiles, p.Parameters = slices.Concat(flowTiles(r, flows), jobTiles(r.Job), portTiles(r.Ports)), newParameters(r.Parameters)
	p.Completion, p.FlowRows, p.Paths = completionChart(flows, t.end), flowRows(flows), newPaths(r, t)
	p.OverTime = slices.DeleteFunc([]*chart{goodputChart(r.Delivered, t), windowChart(flows, t), queueChart(r.Ports, r.Sample, t)},
		func(c *chart) bool { return c == nil })
	return p
}

// parameters are those in plain view, and the rest.
type parameters struct{ Shown, Rest []Parameter }

func newParameters(all []Parameter) (list parameters) {
	const most = 200
	for _, p := range first(all, most) {
		p = Parameter{clip(p.Name, maxName), clip(p.Value, 2*maxName), clip(p.Default, 2*maxName), clip(p.Source, maxName), clip(p.Doc, 3*maxName)}
		if p.Source == "assumed" || p.Value != p.Default {
			list.Shown = append(list.Shown, p)
		} else {
			list.Rest = append(list.Rest, p)
		}
	}
	return list
}

func clipFacts(facts []Fact) (clipped []Fact) {
	for _, f := range first(facts, maxFacts) {
		clipped = append(clipped, Fact{clip(f.Name, maxName), clip(f.Value, 2*maxName)})
	}
	return clipped
}

// end is the last finish, or if some flow has none, the last time that the run tells of.
func (r *Run) end() time.Duration {
	end, whole := time.Duration(1), len(r.Flows) > 0
	for _, f := range r.Flows {
		end, whole = max(end, f.Finish), whole && f.finished()
	}
	if whole {
		return end
	}
	last := func(points []Point) {
		if len(points) > 0 {
			end = max(end, points[len(points)-1].At)
		}
	}
	last(r.Delivered)
	for _, f := range r.Flows {
		end = max(end, f.Start)
		last(f.Window)
	}
	for _, p := range r.Ports {
		end = max(end, r.Sample*time.Duration(max(len(p.Queue), len(p.Sent))))
	}
	return end
}

// mark letters the first changes within the run, and counts the rest. Those that
// are too close for a letter each share one.
func (t *timeline) mark(all []Change) (listed []change, more int) {
	const leastGap = 5 // percent
	all = slices.DeleteFunc(slices.Clone(all), func(c Change) bool { return c.At > t.end })
	slices.SortStableFunc(all, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
	letter, lettered := 'A'-1, float64(-leastGap)
	for _, c := range first(all, maxChanges) {
		if c.At == 0 {
			listed = append(listed, change{When: "from the start", What: clip(c.What, maxName)})
			continue
		}
		x := scale{top: float64(t.end)}.percent(float64(c.At))
		mark := tick{At: coordinate(x)}
		if x >= lettered+leastGap {
			letter, lettered = letter+1, x
			mark.Label = string(letter)
		}
		t.marks, listed = append(t.marks, mark), append(listed, change{string(letter), "at " + timeText(c.At), clip(c.What, maxName)})
	}
	return listed, len(all) - len(listed)
}

// flowTiles takes the flows by their time.
func flowTiles(r *Run, flows []*Flow) []tile {
	if len(flows) == 0 {
		return nil
	}
	var last time.Duration
	var bytes int64
	done := slices.DeleteFunc(slices.Clone(flows), func(f *Flow) bool { return !f.finished() })
	for _, f := range done {
		last, bytes = max(last, f.Finish), bytes+f.Bytes
	}
	if len(done) < len(flows) {
		return []tile{{"Flows finished", countText(len(done)), "of " + countText(len(flows))}}
	}
	finish := tile{Name: "Last finish", Value: timeText(last)}
	if r.Ideal > 0 {
		finish.Note = ratioText(last, r.Ideal) + " the ideal of " + timeText(r.Ideal)
	}
	return []tile{
		finish,
		{"Median flow", timeText(done[len(done)/2].took(0)), "from " + timeText(done[0].took(0)) + " to " + timeText(done[len(done)-1].took(0))},
		{"Mean goodput", inGbps.format(8 * float64(bytes) / float64(last)), sizeText(bytes) + " in " + plural(int64(len(done)), "flow")},
	}
}

func jobTiles(j *Job) []tile {
	if j == nil || len(j.Collectives) == 0 {
		return nil
	}
	times := slices.Sorted(slices.Values(j.Collectives))
	return []tile{
		{"Job completion", timeText(j.Finish), plural(int64(len(times)), "iteration")},
		{"Median collective", timeText(times[len(times)/2]), "from " + timeText(times[0]) + " to " + timeText(times[len(times)-1])},
		{"Bus bandwidth", inGbps.format(j.BusGbps), clip(j.Algorithm, maxName)},
	}
}

func portTiles(ports []Port) []tile {
	if len(ports) == 0 {
		return nil
	}
	var sum Port
	for _, p := range ports {
		sum.Trims, sum.Drops, sum.Marks = sum.Trims+p.Trims, sum.Drops+p.Drops, sum.Marks+p.Marks
	}
	deepest := slices.MaxFunc(ports, func(a, b Port) int { return cmp.Compare(a.MaxQueue, b.MaxQueue) })
	return []tile{
		{"Deepest queue", sizeText(deepest.MaxQueue), deepest.label()},
		{"Trims and drops", countText(sum.Trims + sum.Drops), countText(sum.Trims) + " trimmed, " + countText(sum.Drops) + " dropped"},
		{"ECN marks", countText(sum.Marks), "over " + plural(int64(len(ports)), "port")},
	}
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return countText(n) + " " + noun
}
