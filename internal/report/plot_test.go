package report_test

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/report"
)

func svg(t *testing.T, p report.Plot) string {
	t.Helper()
	var file strings.Builder
	if err := report.WritePlot(&file, p); err != nil {
		t.Fatal(err)
	}
	var root struct{ XMLName xml.Name }
	if err := xml.Unmarshal([]byte(file.String()), &root); err != nil || root.XMLName.Space != "http://www.w3.org/2000/svg" {
		t.Fatalf("the root is %v: %v", root, err)
	}
	if bad := regexp.MustCompile(`NaN|Inf|ZgotmplZ|%!`).FindString(file.String()); bad != "" {
		t.Errorf("the plot of %+v has %q", p, bad)
	}
	return file.String()
}

func tail(series ...report.Series) report.Plot {
	return report.Plot{ID: "tail", Title: "Tail", Series: series,
		X: report.Axis{Title: "offered load", Of: report.Fraction}, Y: report.Axis{Title: "p99 completion time", Of: report.Nanoseconds}}
}

func TestAPlotPlacesItsMarksAndBreaksAtAFailure(t *testing.T) {
	// The loads lie at 1/14 and then each 4/14 of the width. The times are on an axis of 100 us.
	marks := []report.Mark{{At: 0.2, Mean: 25e3, Low: 20e3, High: 40e3}, {At: 0.4, Mean: 50e3, Low: 50e3, High: 50e3}, {At: 0.6, Failed: true}, {At: 0.8, Mean: 100e3, Low: 90e3, High: 100e3}}
	expectAll(t, svg(t, tail(report.Series{Name: "<a>", Marks: marks})), `d="M7.14,75 35.71,50M92.86,0"`, `x1="7.14%" x2="7.14%" y1="80%" y2="60%"`,
		`<svg x="64.29%" y="-16"><path class="marker hollow"`, ">failed<", "&lt;a&gt; at 60%: a run failed")

	// From 10 us to 10 ms, each decade has a third.
	wide := []report.Mark{{At: 0.2, Mean: 1e4, Low: 1e4, High: 1e4}, {At: 0.5, Mean: 1e5, Low: 1e5, High: 1e5}, {At: 0.8, Mean: 1e7, Low: 1e7, High: 1e7}}
	expectAll(t, svg(t, tail(report.Series{Marks: wide})), `d="M7.14,100 50,66.67 92.86,0"`, "(log scale)")
}

func TestOddPlotsDrawOnlyNumbers(t *testing.T) {
	for _, marks := range [][]report.Mark{nil, {{}}, {{Failed: true}}, {{At: 1, Mean: 5, Low: 5, High: 5}}, {{At: 0, Mean: 1, Low: 1, High: 1e15}}} {
		for _, curves := range []bool{false, true} {
			p := tail(report.Series{Marks: marks})
			if p.Curves = curves; curves {
				p.X, p.Y = p.Y, p.X
			}
			svg(t, p)
		}
	}
}

func TestSevenSeriesDifferInColourMarkerAndDashes(t *testing.T) {
	var series []report.Series
	for style := range 7 {
		series = append(series, report.Series{Style: style})
	}
	seen := map[string]bool{}
	for _, key := range regexp.MustCompile(`<g class="(\w+)"><path class="trace" stroke-dasharray="(.+?)".*? 6\)" d="(.+?)"`).FindAllStringSubmatch(svg(t, tail(series...)), -1) {
		seen[key[1]], seen[key[2]], seen[key[3]] = true, true, true
	}
	if len(seen) != 21 {
		t.Errorf("the keys have only %v", seen)
	}
}

// sevenFabrics is a comparison whose title and errors are some text.
func sevenFabrics(t *testing.T, text string) string {
	c := report.Comparison{Title: text, Settings: []report.Fact{{text, text}}, Table: [][]string{{"fabric"}, {""}, {text}}}
	times, loads := tail(), tail()
	times.ID, times.Curves, times.X, times.Y = "completion", true, loads.Y, loads.X
	for i := range 7 {
		s := report.Series{Style: i, Name: fmt.Sprint("fabric-", i), Detail: "conweave-16qp"}
		curve, line := s, s
		for p := range 101 {
			at, ns := float64(p)/100, float64(100_000+p*(i+1)*130)
			if curve.Marks = append(curve.Marks, report.Mark{At: at, Mean: ns, Low: ns, High: ns + 5000}); p%20 == 10 {
				line.Marks = append(line.Marks, report.Mark{At: at, Mean: ns, Low: ns, High: 9 * ns, Failed: p == 90 && i == 3})
			}
		}
		times.Series, loads.Series = append(times.Series, curve), append(loads.Series, line)
		c.Fabrics = append(c.Fabrics, report.Fabric{Style: i, Name: s.Name, Failures: []string{text}, Parameters: []report.Parameter{{text, text, "1", "assumed", text}}})
	}
	c.Studies = []report.Study{{times, c.Table}, {loads, c.Table}}
	var page strings.Builder
	if err := report.WriteComparison(&page, c); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
