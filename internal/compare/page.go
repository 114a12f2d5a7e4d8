package compare

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/internal/report"
	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/internal/units"
)

// Charts names the chart of each study.
var Charts = [kinds]string{"completion", "tail", "failures"}

// HasChart reports whether the sweep makes the study of a chart.
func (s *Sweep) HasChart(name string) bool {
	k := slices.Index(Charts[:], name)
	return k >= 0 && len(s.points[k]) > 0
}

func (c *Comparison) facts() []report.Fact {
	const mostChanges = 4
	spec := c.sweep.spec
	facts := spec.Facts()
	if n := len(spec.Changes); n > 0 {
		var first []string
		for _, change := range spec.Changes[:min(n, mostChanges)] {
			first = append(first, change.String())
		}
		text := strings.Join(first, ", ")
		if n > mostChanges {
			text += fmt.Sprintf(" and %d more", n-mostChanges)
		}
		facts = append(facts, report.Fact{Name: "Links", Value: text + "; ECMP learns after " + units.FormatDuration(spec.Reroute)})
	}
	if _, made := c.last(loadStudy); made {
		facts = append(facts, report.Fact{Name: "Load", Value: c.method(loadStudy)})
	}
	if _, made := c.last(failureStudy); made {
		facts = append(facts, report.Fact{Name: "Failures", Value: strings.TrimPrefix(c.method(failureStudy), c.Workload+"; ")})
	}
	return facts
}

// conditions lists what else befalls every run, so that a chart says it even without its page.
func (c *Comparison) conditions() (text string) {
	spec := c.sweep.spec
	for _, f := range spec.Conditions() {
		text += "; " + strings.ToLower(f.Name) + ": " + f.Value
	}
	if len(spec.Changes) > 0 {
		text += "; " + scenario.Plural(len(spec.Changes), "change") + " of links"
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Set)) {
		text += "; " + name + "=" + spec.Set[name]
	}
	return text
}

// styles gives each transport the same look in every comparison, and a second entry of one a look that is free.
func (c *Comparison) styles() (styles []int) {
	names := scenario.TransportNames()
	own := func(f Fabric) int { return slices.Index(names, f.Transport) }
	for _, f := range c.Fabrics {
		style := own(f)
		if slices.Contains(styles, style) {
			for style = 0; slices.Contains(styles, style) || slices.ContainsFunc(c.Fabrics, func(f Fabric) bool { return own(f) == style }); {
				style++
			}
		}
		styles = append(styles, style)
	}
	return styles
}

func (c *Comparison) plot(k kind) report.Plot {
	t := c.terms()
	p := [...]report.Plot{
		{Title: "Completion times", Curves: true,
			X: report.Axis{Title: "completion time", Of: report.Nanoseconds}, Y: report.Axis{Title: t.flow + "s done", Of: report.Fraction}},
		{Title: "Tail against load",
			X: report.Axis{Title: "offered load", Of: report.Fraction}, Y: report.Axis{Title: "p99 completion time", Of: report.Nanoseconds}},
		{Title: "Throughput against failed links",
			X: report.Axis{Title: "dead links", Of: report.Count}, Y: report.Axis{Title: t.goodput + " of a host", Of: report.Gbps}},
	}[k]
	method := c.method(k)
	p.ID, p.Notes = Charts[k], []string{strings.ToUpper(method[:1]) + method[1:] + c.conditions(), "Simulated: " + c.Topology + "; " + c.seedsText()}
	p.Source, p.Aside = "models by uetnic; private parameters are assumed", true
	if len(c.Seeds) > 1 {
		p.Notes[1] += ", with their range"
	}
	for i, style := range c.styles() {
		f := c.Fabrics[i]
		if s := f.study(k); s != nil {
			p.Series = append(p.Series, report.Series{Style: style, Name: f.Transport, Detail: s.label(), Marks: s.marks(k)})
		}
	}
	return p
}

func (s *Study) marks(k kind) (marks []report.Mark) {
	mark := func(at float64, figure *Spread) report.Mark {
		if figure == nil {
			return report.Mark{At: at, Failed: true}
		}
		return report.Mark{At: at, Mean: figure.Mean, Low: figure.Min, High: figure.Max}
	}
	for _, p := range s.Points {
		switch k {
		case loadStudy:
			marks = append(marks, mark(p.Load, p.TailFCT))
		case failureStudy:
			marks = append(marks, mark(float64(p.FailedLinks), p.Goodput))
		default:
			for n := 0; n <= 100 && p.percentile(n) != nil; n++ {
				marks = append(marks, mark(float64(n)/100, p.percentile(n)))
			}
			if p.FailedRuns > 0 {
				marks = append(marks, mark(1, nil))
			}
		}
	}
	return marks
}

// variants returns a table of all variants in a study.
func (c *Comparison) variants(k kind) [][]string {
	rows := [][]string{{"fabric", "variant"}, {"", ""}}
	for _, p := range c.sweep.points[k] {
		rows[0] = append(rows[0], [...]string{c.terms().finish, percentText(p.load), scenario.Plural(p.dead, "link")}[k])
		rows[1] = append(rows[1], [...]string{"µs", "µs", "Gb/s"}[k])
	}
	for _, f := range c.Fabrics {
		if best := f.study(k); best != nil {
			for _, s := range append([]*Study{best}, best.Others...) {
				row := []string{"", s.label()}
				if s == best {
					row[0] = f.Transport
				}
				for _, p := range s.Points {
					row = append(row, p.cell(k.figure(p), k.unit()))
				}
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// WriteReport draws the comparison as a self-contained HTML page.
func (c *Comparison) WriteReport(w io.Writer) error {
	t := c.terms()
	page := report.Comparison{
		Title: "Fabrics compared: " + c.sweep.spec.Title, Settings: c.facts(), Table: c.table("µs"),
		Note: fmt.Sprintf("Each fabric's best variant; %s. In each study that is the one with the fewest failed runs, and then the best %s, tail or %s over all its points. "+
			"Of the %d runs of all variants, %d failed.", c.seedsText(), t.finish, t.goodput, c.Runs, c.FailedRuns),
	}
	for k := range kinds {
		if _, made := c.last(k); made {
			page.Studies = append(page.Studies, report.Study{Plot: c.plot(k), Table: c.variants(k)})
		}
	}
	for i, style := range c.styles() {
		f := c.Fabrics[i]
		shown := report.Fabric{Style: style, Name: f.Transport, Title: f.Title, Variants: f.winners(), Failures: f.failures()}
		if f.Error != "" {
			shown.Failures = []string{"It cannot run this: " + f.Error}
		}
		for _, p := range f.shownParameters() {
			shown.Parameters = append(shown.Parameters, report.Parameter(p))
		}
		page.Fabrics = append(page.Fabrics, shown)
	}
	return report.WriteComparison(w, page)
}

// WriteChart draws a chart that the sweep has as an SVG file.
func (c *Comparison) WriteChart(w io.Writer, name string) error {
	return report.WritePlot(w, c.plot(kind(slices.Index(Charts[:], name))))
}
