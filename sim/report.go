package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/report"
)

// WriteReport draws the run, even a failed one, as a self-contained HTML page. Windows and queues need [Scenario.Trace].
func (o Outcome) WriteReport(w io.Writer, title string) error {
	page := report.Run{
		Title: title, Settings: o.settings(), Ideal: o.Ideal, Delivered: o.delivered(),
		Counts: []report.Fact{fact("Data packets", "%d", o.Packets), fact("Resends", "%d", o.Retransmits), fact("Timeouts", "%d", o.Timeouts)},
	}
	if o.Switches.Lost > 0 {
		page.Counts = append(page.Counts, fact("Lost on dead links", "%d", o.Switches.Lost))
	}
	if errors.Is(o.failure, context.Canceled) {
		page.Failure = "It was interrupted."
	} else if o.failure != nil {
		page.Failure = o.failure.Error()
	}
	for _, f := range o.Flows {
		flow := report.Flow{From: f.From, To: f.To, Bytes: f.Bytes, Start: f.Start, Finish: f.Finish, Ideal: f.Ideal}
		for _, p := range f.Window {
			flow.Window = append(flow.Window, report.Point(p))
		}
		page.Flows = append(page.Flows, flow)
	}
	for _, p := range o.Parameters {
		page.Parameters = append(page.Parameters, report.Parameter(p))
	}
	for _, c := range o.scenario.Changes {
		what := fabric.LinkChange{Links: c.Links, Speed: c.Speed}
		page.Changes = append(page.Changes, report.Change{At: c.At, What: what.String()})
	}
	for _, p := range o.Ports {
		port := report.Port{Name: p.Name, Up: p.Up, Gbps: p.Gbps, Bytes: int64(p.Bytes),
			Trims: int64(p.Trims), Drops: int64(p.Drops), Marks: int64(p.Marks), Lost: int64(p.Lost), MaxQueue: int64(p.MaxQueue)}
		for _, s := range p.Samples {
			port.Queue, port.Sent = append(port.Queue, int64(s.MaxQueue)), append(port.Sent, s.Bytes)
		}
		page.Ports, page.Sample = append(page.Ports, port), p.Period
	}
	return report.Write(w, page)
}

func fact(name, format string, args ...any) report.Fact {
	return report.Fact{Name: name, Value: fmt.Sprintf(format, args...)}
}

func (o Outcome) settings() []report.Fact {
	c, s := o.config, o.scenario
	overflow, tss := "trim", "off"
	if c.Congestion.NoTrim {
		overflow = "drop"
	}
	if c.Protection == uet.TSS {
		tss = "on"
	}
	facts := []report.Fact{
		fact("Endpoints", "%d RTL cards, TSS %s", o.Cards, tss),
		fact("Fabric", "%d hosts at %v Gb/s, %d tiers", s.Topology.Nodes, s.Topology.HostGbps(), len(s.Topology.Tiers)),
		fact("Round trip", "%.4g µs", 1e6*o.RoundTrip.Seconds()),
		fact("Congestion control", "%v", c.Congestion.Algorithm), fact("Spraying", "%v", c.Congestion.Spraying),
		fact("Full queues", "%s", overflow), fact("Seed", "%d", c.Seed),
	}
	if b := s.Background; b != nil {
		facts = append(facts, fact("Background", "%d flows of model hosts, by %s", len(b.Traffic.Flows), cmp.Or(b.Transport, "uet")))
	}
	if s.RateGbps != 0 {
		facts = append(facts, fact("Rate limit", "%v Gb/s", s.RateGbps))
	}
	if c.Faults != (fabric.Faults{}) {
		facts = append(facts, fact("Faults", "%s", describe(c.Faults)))
	}
	return facts
}

// describe lists the faults that are set, as "loss 0.01, delay 2µs".
func describe(f fabric.Faults) string {
	fields := strings.Fields(strings.ToLower(strings.Trim(fmt.Sprintf("%+v", f), "{}")))
	fields = slices.DeleteFunc(fields, func(field string) bool { return strings.HasSuffix(field, ":0") || strings.HasSuffix(field, ":0s") })
	return strings.ReplaceAll(strings.Join(fields, ", "), ":", " ")
}

// delivered adds up what has arrived of all flows, at about 1,000 times.
func (o Outcome) delivered() []report.Point {
	var steps []Point
	for _, f := range o.Flows {
		var before int64
		for _, p := range f.Delivered {
			steps, before = append(steps, Point{p.At, p.Bytes - before}), p.Bytes
		}
	}
	slices.SortStableFunc(steps, func(a, b Point) int { return cmp.Compare(a.At, b.At) })
	sums := []report.Point{{}}
	for _, step := range steps {
		last, period := len(sums)-1, steps[len(steps)-1].At/1000+1
		sum := report.Point{At: step.At, Bytes: sums[last].Bytes + step.Bytes}
		if last > 0 && sums[last].At/period == sum.At/period {
			sums = sums[:last]
		}
		sums = append(sums, sum)
	}
	return sums
}
