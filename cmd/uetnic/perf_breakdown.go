package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/uetnic/uetnic/host/perf"
)

// breakdownReport is the JSON of perf --breakdown. Scripts depend on its names.
type breakdownReport struct {
	Stages     []stageReport `json:"stages"`
	Total      time.Duration `json:"total_ns"`
	Bottleneck string        `json:"bottleneck"`
}

type stageReport struct {
	Name    string        `json:"name"`
	Covers  string        `json:"covers"`
	Time    time.Duration `json:"time_ns"`
	Stalled float64       `json:"stalled"`
}

// newBreakdownReport is nil for a run without a breakdown.
func newBreakdownReport(r perf.Result) *breakdownReport {
	if r.Stages == nil {
		return nil
	}
	out := &breakdownReport{Bottleneck: r.Bottleneck()}
	for _, s := range r.Stages {
		out.Stages, out.Total = append(out.Stages, stageReport(s)), out.Total+s.Time
	}
	return out
}

func (r *breakdownReport) printTable(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(t, "\nstage\tns, alone\tstalled in the run\tcovers\n")
	for _, s := range r.Stages {
		fmt.Fprintf(t, "%s\t%9d\t%17.1f%%\t%s\n", s.Name, s.Time.Nanoseconds(), 100*s.Stalled, s.Covers)
	}
	fmt.Fprintf(t, "total\t%9d\n", r.Total.Nanoseconds())
	fmt.Fprintf(t, "bottleneck\t%s\n", cmp.Or(r.Bottleneck, "none: no stage stalled for a quarter of the run"))
	return t.Flush()
}
