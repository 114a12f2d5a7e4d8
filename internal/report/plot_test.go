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

func TestAPlainPlotHasLogarithmicAxesWhenAsked(t *testing.T) {
	// Without the margins of 1/26 each, the sizes lie at the ends and the middle. Each decade of rates has a third.
	p := report.Plot{X: report.Axis{Title: "size", Of: report.Bytes, Log: true}, Y: report.Axis{Title: "rate", Of: report.PerSecond, Log: true}, Series: []report.Series{
		{Name: "write", Marks: []report.Mark{{At: 1, Mean: 1e7}, {At: 1 << 10, Mean: 1e6}, {At: 1 << 20, Mean: 1e4}}},
		{Name: "limit", Bare: true, Marks: []report.Mark{{At: 1, Mean: 1e7}, {At: 1 << 20, Mean: 1e7}}},
	}}
	file := svg(t, p)
	expectAll(t, file, `d="M3.85,0 50,33.33 96.15,100"`, `d="M3.85,0 96.15,0"`, "size (log scale)", "rate (log scale)", ">1\u00a0MiB<", ">100\u00a0k/s<", "write at 1\u00a0KiB: 1\u00a0M/s<")
	if n := strings.Count(file, `<path class="marker"`); n != 4 {
		t.Errorf("there are %d markers; want 3, and 1 in the key", n)
	}

	// No loss stands a decade before the least.
	p = report.Plot{X: report.Axis{Of: report.Fraction, Log: true}, Y: report.Axis{Of: report.Gbps},
		Series: []report.Series{{Marks: []report.Mark{{At: 0, Mean: 100}, {At: 0.001, Mean: 90}, {At: 0.01, Mean: 50}}}}}
	expectAll(t, svg(t, p), `d="M3.85,0 50,10 96.15,50"`, ">0%<", ">0.1%<")
}

func TestAnyTextLeavesAPlotWellFormedAndInItsFrame(t *testing.T) {
	const hostile = "</text>]]>\x01\x1b\ufffe\xff&"
	p := tail(report.Series{Name: hostile, Detail: hostile})
	p.Title, p.Source, p.X.Title, p.Notes = hostile, hostile, hostile, []string{hostile, strings.Repeat("word ", 30)}
	expectAll(t, svg(t, p), `y="88">word word word word word</text>`, `viewBox="0 0 880 517"`)
}

func TestOddPlotsDrawOnlyNumbers(t *testing.T) {
	for _, marks := range [][]report.Mark{nil, {{}}, {{Failed: true}}, {{At: 1, Mean: 5, Low: 5, High: 5}}, {{At: 0, Mean: 1, Low: 1, High: 1e15}}, {{}, {At: 1, Mean: 1, High: 2}}} {
		for kind := range 4 {
			p := tail(report.Series{Marks: marks})
			p.X.Log, p.Y.Log = kind >= 2, kind >= 2
			if p.Curves = kind%2 == 1; p.Curves {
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
