package model

import (
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A Trace is a run over time. Its periods double whenever it would outgrow about 32 MiB.
type Trace struct {
	Period    time.Duration
	Delivered []int64            // the payload placed by the end of each period; the run's end cuts the last one short
	End       time.Duration      // when that was
	Ports     []fabric.PortTrace // the switches' outputs. A packet counts in the period in which it starts to leave
}

// A tracer fills a Trace between events, so that a run is the same without it.
type tracer struct {
	Trace
	net     *engine.Network
	outputs []*engine.Port // those of Ports
	most    int            // samples of each; it is even
}

func newTracer(n *engine.Network) *tracer {
	const firstPeriod, mostSamples, allSamples = 250 * time.Nanosecond, 512, 2 << 20
	t := &tracer{net: n, Trace: Trace{Period: firstPeriod}}
	for _, s := range n.Switches {
		for up, ports := range [][]*engine.Port{s.Downlinks, s.Uplinks} {
			for _, o := range ports {
				t.outputs = append(t.outputs, o)
				t.Ports = append(t.Ports, fabric.PortTrace{Name: o.Name(), Tier: s.Tier, Up: up == 1, Gbps: o.Gbps()})
			}
		}
	}
	t.most = max(2, min(mostSamples, allSamples/len(t.outputs))&^1)
	n.Watch(fabric.TimeOf(t.Period), func() engine.Time {
		t.sample()
		if t.restart(); len(t.Delivered) == t.most {
			t.halve()
		}
		return fabric.TimeOf(t.Period)
	})
	return t
}

// sample ends a period.
func (t *tracer) sample() {
	t.Delivered = append(t.Delivered, t.net.Delivered)
	for i, o := range t.outputs {
		c, p := &o.Counts, &t.Ports[i]
		p.Samples = append(p.Samples, fabric.PortSample{MaxQueue: int(c.MaxQueue), Bytes: int64(c.Bytes - p.Bytes)})
		p.PortCounts = fabric.PortCounts{
			Frames: c.Packets, Bytes: c.Bytes, MaxQueue: max(p.MaxQueue, int(c.MaxQueue)),
			Trims: uint64(c.Trims), Drops: uint64(c.Drops), Marks: uint64(c.Marks), Lost: uint64(c.Lost),
		}
	}
}

func (t *tracer) halve() {
	half := t.most / 2
	for k := range half {
		t.Delivered[k] = t.Delivered[2*k+1]
	}
	t.Period, t.Delivered = 2*t.Period, t.Delivered[:half]
	for i := range t.Ports {
		s := t.Ports[i].Samples
		for k := range half {
			s[k] = fabric.PortSample{MaxQueue: max(s[2*k].MaxQueue, s[2*k+1].MaxQueue), Bytes: s[2*k].Bytes + s[2*k+1].Bytes}
		}
		t.Ports[i].Samples = s[:half]
	}
}

// restart has each port's deepest queue start again from what it holds.
func (t *tracer) restart() {
	for _, o := range t.outputs {
		o.Counts.MaxQueue = 0
		for id, lane := range t.net.Lanes() {
			if !lane.Urgent {
				o.Counts.MaxQueue = max(o.Counts.MaxQueue, int32(o.Queued(engine.LaneID(id))))
			}
		}
	}
}

// soFar returns a copy of the trace that ends now, or nil for no tracer.
func (t *tracer) soFar() *Trace {
	if t == nil {
		return nil
	}
	last := *t
	last.Delivered, last.Ports, last.End = slices.Clone(t.Delivered), slices.Clone(t.Ports), t.net.Elapsed().Duration()
	for i := range last.Ports {
		p := &last.Ports[i]
		p.Period, p.Samples = t.Period, slices.Clip(p.Samples) // so that the last sample copies them
	}
	last.sample()
	return new(last.Trace) // which lets the network go
}
