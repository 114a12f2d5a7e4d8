package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/internal/report"
	"github.com/uetnic/uetnic/internal/units"
)

func fact(name, format string, args ...any) report.Fact {
	return report.Fact{Name: name, Value: fmt.Sprintf(format, args...)}
}

// Facts lists the setup for a page, but for its changes of links.
func (s Setup) Facts() []report.Fact {
	return append([]report.Fact{fact("Workload", "%s", s.Describe()), fact("Topology", "%s", DescribeTopology(s.Topology))}, s.Conditions()...)
}

// Conditions are the Facts that a plain run lacks.
func (s Setup) Conditions() (facts []report.Fact) {
	if b := s.Background; b != nil {
		facts = append(facts, fact("Background", "%s of %s", Plural(len(b.Traffic.Flows), "flow"), cmp.Or(b.Transport, "the same transport")))
	}
	if s.Loss > 0 {
		facts = append(facts, fact("Loss", "%v", s.Loss))
	}
	if s.BitErrors > 0 {
		facts = append(facts, fact("Bit error rate", "%v", s.BitErrors))
	}
	if s.Deadline > 0 {
		facts = append(facts, fact("Deadline", "%s", units.FormatDuration(s.Deadline)))
	}
	return facts
}

// Page returns what to draw of a model's run, which has a Trace. failure is its error.
func (s Setup) Page(title, endpoints string, seed uint64, r model.Result, failure error) report.Run {
	page := report.Run{
		Title: title, Ideal: r.Ideal, Sample: r.Trace.Period,
		Settings: slices.Concat([]report.Fact{fact("Endpoints", "%s", endpoints)}, s.Facts(),
			[]report.Fact{fact("Round trip", "%.4g µs", 1e6*r.RoundTrip.Seconds()), fact("Seed", "%d", seed)}),
		Counts: []report.Fact{fact("Data packets", "%d", r.Packets), fact("Resends", "%d", r.Retransmits), fact("Timeouts", "%d", r.Timeouts)},
	}
	switch {
	case errors.Is(failure, context.Canceled):
		page.Failure = "It was interrupted."
	case failure != nil:
		page.Failure = failure.Error()
	case r.Job != nil:
		page.Job = &report.Job{Algorithm: r.Job.Algorithm, Finish: r.LastFinish, Collectives: r.Job.Collectives, BusGbps: r.Job.BusGbps}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Counters)) {
		page.Counts = append(page.Counts, fact(name, "%d", r.Counters[name]))
	}
	for _, p := range r.Parameters {
		page.Parameters = append(page.Parameters, report.Parameter(p))
	}
	for _, f := range r.Flows {
		page.Flows = append(page.Flows, report.Flow{From: f.From, To: f.To, Bytes: f.Bytes, Start: f.Start, Finish: f.Finish})
	}
	for _, c := range s.Changes {
		page.Changes = append(page.Changes, report.Change{At: c.At, What: fabric.LinkChange{Links: c.Links, Speed: c.Speed}.String()})
	}
	for i, bytes := range r.Trace.Delivered {
		page.Delivered = append(page.Delivered, report.Point{At: min(time.Duration(i+1)*r.Trace.Period, r.Trace.End), Bytes: bytes})
	}
	for _, p := range r.Trace.Ports {
		port := report.Port{Name: p.Name, Up: p.Up, Gbps: p.Gbps, Bytes: int64(p.Bytes),
			Trims: int64(p.Trims), Drops: int64(p.Drops), Marks: int64(p.Marks), Lost: int64(p.Lost), MaxQueue: int64(p.MaxQueue)}
		for _, sample := range p.Samples {
			port.Queue, port.Sent = append(port.Queue, int64(sample.MaxQueue)), append(port.Sent, sample.Bytes)
		}
		page.Ports = append(page.Ports, port)
	}
	return page
}
