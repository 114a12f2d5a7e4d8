package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
)

var (
	//go:embed comparison.html.tmpl
	comparisonMarkup string
	//go:embed plot.css
	plotStyle template.CSS
)

// A Comparison is a page of several fabrics side by side. Its tables begin with two rows of headings: names, and units.
type Comparison struct {
	Title    string
	Settings []Fact
	Note     string // on the Table
	Table    [][]string
	Studies  []Study
	Fabrics  []Fabric
}

// A Study is a plot of the best variants, and a table of all.
type Study struct {
	Plot  Plot
	Table [][]string
}

// A Fabric is what one fabric's results rest on.
type Fabric struct {
	Style              int // as its Series have
	Name, Title        string
	Variants, Failures []string
	Parameters         []Parameter
}

func render(w io.Writer, name string, data any) error {
	t := template.New("page").Funcs(template.FuncMap{
		"count": countText[int64], "number": countText[int], "figure": pageFigure, "look": lookOf, "parameters": newParameters,
		"row": func(first, pitch, i int) int { return first + pitch*i },
	})
	_, err := t.Parse(markup)
	_, otherErr := t.New("comparison").Parse(comparisonMarkup)
	if err = cmp.Or(err, otherErr); err == nil {
		err = t.ExecuteTemplate(w, name, data)
	}
	if err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	return nil
}

// WriteComparison writes the page, which has no script and loads nothing.
func WriteComparison(w io.Writer, c Comparison) error {
	c.Title, c.Settings = clip(c.Title, 2*maxName), clipFacts(c.Settings)
	return render(w, "comparison", struct {
		Comparison
		Style template.CSS
	}{c, style + plotStyle})
}

// WritePlot writes a plot as an SVG file. It follows the reader's theme, and has a ground of its own, so that it reads on any page.
func WritePlot(w io.Writer, p Plot) error {
	const labelGap, noteWidth, noteHeight, keysHeight = 9, 125, 17, 340
	f := newFigure(p, labelGap)
	var lines []string
	for _, note := range f.Notes {
		lines = append(lines, wrap(note, noteWidth)...)
	}
	f.Notes = lines
	top := 90 + noteHeight*len(lines)
	return render(w, "standalone", struct {
		Figure             figure
		Source             string
		Style              template.CSS
		Top, Height, Pitch int
	}{f, clip(p.Source, maxName), plotStyle, top, top + 376, min(40, keysHeight/max(1, len(p.Series)))})
}
