package compare

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/internal/units"
)

// significant prints four digits, or all before the point.
func significant(value float64) string {
	whole := len(strconv.FormatFloat(value, 'f', 0, 64))
	return strconv.FormatFloat(value, 'f', max(0, 4-whole), 64)
}

func percentText(fraction float64) string { return fmt.Sprintf("%.4g%%", 100*fraction) }

func (s *Study) label() string {
	if s.variant.altered {
		return s.Variant + "+set"
	}
	return s.Variant
}

// cell prints the mean of a figure, which is divided by unit.
func (p Point) cell(figure *Spread, unit float64) string {
	switch {
	case p.FailedRuns > 0:
		return fmt.Sprintf("%d of %d failed", p.FailedRuns, len(p.outcomes))
	case figure == nil:
		return "-"
	}
	return significant(figure.Mean / unit)
}

func (k kind) unit() float64 {
	if k == failureStudy {
		return 1
	}
	return 1000
}

// terms are the words for a workload's measures.
type terms struct{ finish, flow, goodput string }

func (c *Comparison) terms() terms {
	if c.sweep.spec.Job != nil {
		return terms{"job completion", "message", "bus bandwidth"}
	}
	return terms{"last finish", "flow", "goodput"}
}

// last returns a study's hardest point, and whether it has any.
func (c *Comparison) last(k kind) (point, bool) {
	points := c.sweep.points[k]
	if len(points) == 0 {
		return point{}, false
	}
	return points[len(points)-1], true
}

// table returns two rows of headings, and a row for each fabric that ran. us is how to write microseconds.
func (c *Comparison) table(us string) [][]string {
	t := c.terms()
	rows := [][]string{
		{"fabric", "variant", t.finish, "over seeds", "median " + t.flow, "p99 " + t.flow, t.goodput, "resent"},
		{"", "", us, us, us, us, "Gb/s", "%"},
	}
	if p, made := c.last(loadStudy); made {
		rows[0], rows[1] = append(rows[0], "p99 at "+percentText(p.load)+" load"), append(rows[1], us)
	}
	if p, made := c.last(failureStudy); made {
		rows[0], rows[1] = append(rows[0], scenario.Plural(p.dead, "link")+" dead"), append(rows[1], "Gb/s")
	}
	chooses := c.sweep.spec.Job != nil && c.sweep.spec.Job.Collective == "allreduce"
	if chooses {
		rows[0], rows[1] = append(rows[0], "algorithm"), append(rows[1], "")
	}
	for _, f := range c.Fabrics {
		if f.Workload == nil {
			continue
		}
		p := f.Workload.Points[0]
		row := []string{f.Transport, f.Workload.label(), p.cell(p.LastFinish, 1000), "-", "-", "-", "-", "-"}
		if p.FailedRuns == 0 {
			copy(row[3:], []string{significant(p.LastFinish.Min/1000) + " to " + significant(p.LastFinish.Max/1000),
				p.cell(p.MedianFCT, 1000), p.cell(p.TailFCT, 1000), p.cell(p.Goodput, 1), fmt.Sprintf("%.2f", 100*p.Resent.Mean)})
		}
		for _, k := range []kind{loadStudy, failureStudy} {
			if s := f.study(k); s != nil {
				p := s.Points[len(s.Points)-1]
				text := p.cell(k.figure(p), k.unit())
				if s.variant != f.Workload.variant {
					text += " (" + s.label() + ")"
				}
				row = append(row, text)
			}
		}
		if chooses {
			row = append(row, p.Algorithm)
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *Comparison) seedsText() string {
	if len(c.Seeds) == 1 {
		return fmt.Sprint("seed ", c.Seeds[0])
	}
	return fmt.Sprintf("means of seeds %d to %d", c.Seeds[0], c.Seeds[len(c.Seeds)-1])
}

// method says how a study is made.
func (c *Comparison) method(k kind) string {
	spec := c.sweep.spec
	switch k {
	case loadStudy:
		return fmt.Sprintf("%d random flows of %s among %d hosts; the load is their payload over the link's rate",
			spec.Nodes*spec.LoadFlows, units.FormatSize(spec.LoadBytes), spec.Nodes)
	case failureStudy:
		when := "are dead before the start, and routing knows"
		if spec.FailAt > 0 {
			when = fmt.Sprintf("die at %s, and ECMP learns after %s", units.FormatDuration(spec.FailAt), units.FormatDuration(spec.Reroute))
		}
		return fmt.Sprintf("%s; some of the %d leaf uplinks %s", c.Workload, uplinks(spec.Topology), when)
	}
	return c.Workload
}

// winners lists the variants that are best in some study.
func (f *Fabric) winners() (names []string) {
	for k := range kinds {
		if s := f.study(k); s != nil && !slices.Contains(names, s.Variant) {
			names = append(names, s.Variant)
		}
	}
	return names
}

// shownParameters returns the parameters of the winning variants. Where these differ, a value has its variant behind it.
func (f *Fabric) shownParameters() (all []scenario.Parameter) {
	winners := f.winners()
	values, labelled := map[string][]string{}, map[string][]string{}
	for _, name := range winners {
		for _, p := range f.Parameters[name] {
			if values[p.Name] == nil {
				all = append(all, p)
			}
			values[p.Name], labelled[p.Name] = append(values[p.Name], p.Value), append(labelled[p.Name], p.Value+" ("+name+")")
		}
	}
	for i, p := range all {
		if len(slices.Compact(values[p.Name])) > 1 {
			all[i].Value = strings.Join(labelled[p.Name], " or ")
		}
	}
	return all
}

// failures lists, for each point of the best variants at which runs failed, the first one's error.
func (f *Fabric) failures() (lines []string) {
	for k := range kinds {
		s := f.study(k)
		if s == nil {
			continue
		}
		for _, p := range s.Points {
			if p.FailedRuns == 0 || k == failureStudy && p.FailedLinks == 0 && s.variant == f.Workload.variant {
				continue
			}
			where := [...]string{"on the workload", "at " + percentText(p.Load) + " load", "with " + scenario.Plural(p.FailedLinks, "link") + " dead"}[k]
			lines = append(lines, fmt.Sprintf("%s (%s) %s; seed %d: %s", p.cell(nil, 1), s.label(), where, p.Errors[0].Seed, p.Errors[0].Error))
		}
	}
	return lines
}

// WriteTable prints the comparison for a terminal.
func (c *Comparison) WriteTable(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "Simulated; each fabric's best variant; %s\n", c.seedsText())
	for _, f := range c.facts() {
		fmt.Fprintf(t, "%s\t%s\n", strings.ToLower(f.Name), f.Value)
	}
	fmt.Fprintln(t)
	for _, row := range c.table("us") {
		fmt.Fprintln(t, strings.Join(row, "\t"))
	}
	fmt.Fprintln(t)
	for _, f := range c.Fabrics {
		if f.Error != "" {
			fmt.Fprintf(t, "%s cannot run\t%s\n", f.Transport, f.Error)
		}
		for _, line := range f.failures() {
			fmt.Fprintf(t, "%s failed\t%s\n", f.Transport, line)
		}
		var set, assumed []string // the variants' names stand for the rest
		for _, p := range f.shownParameters() {
			if _, own := c.sweep.spec.Set[p.Name]; own {
				set = append(set, p.Name+"="+p.Value)
			} else if p.Source == "assumed" {
				assumed = append(assumed, p.Name+"="+p.Value)
			}
		}
		scenario.PrintList(t, f.Transport+" set", set)
		scenario.PrintList(t, f.Transport+" assumed", assumed)
	}
	fmt.Fprintf(t, "runs\t%d of all variants, of which %d failed\n", c.Runs, c.FailedRuns)
	fmt.Fprintf(t, "real time\t%.1f s\n", c.WallSeconds)
	return t.Flush()
}
