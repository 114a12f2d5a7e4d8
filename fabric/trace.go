package fabric

import (
	"slices"
	"time"
)

// ClosCounts tell what became of the frames in a [Clos]. A frame counts at each switch that does something to it.
// What ClosConfig.Faults did is in the counts of each [Port].
type ClosCounts struct {
	Forwarded  uint64
	Trims      uint64
	Drops      uint64 // at a full queue
	Marks      uint64
	Lost       uint64 // on a dead link
	Unroutable uint64 // no other host has their address, or routing knows that no path is left
	Damaged    uint64 // reached their leaf with a bad FCS
}

// PortCounts tell what one output of a switch has done.
type PortCounts struct {
	Frames, Bytes             uint64 // sent, with FrameOverhead for each frame
	Trims, Drops, Marks, Lost uint64 // as in ClosCounts
	MaxQueue                  int    // bytes of data, with the frame that is leaving
}

// A PortTrace is the record of one output of a switch.
type PortTrace struct {
	Name string  // such as "leaf0>spine1", or in a bundle "spine0>core1#0"
	Tier int     // of the switch; 0 is a leaf
	Up   bool    // it leads away from the hosts
	Gbps float64 // nominal
	PortCounts

	// Samples has an entry for each Period since [Clos.Start], and is as long for all ports.
	// Period starts as ClosConfig.Sample, and doubles whenever the traces would grow too long.
	Period  time.Duration
	Samples []PortSample
}

// A PortSample is one period of a [PortTrace].
type PortSample struct {
	MaxQueue int
	Bytes    int64 // a frame that spans periods is shared among them
}

// Counts returns the counts since [Clos.Start].
func (c *Clos) Counts() ClosCounts {
	sum := c.counts
	for _, o := range c.outputs {
		sum.Forwarded += o.counts.Frames
		sum.Trims += o.counts.Trims
		sum.Drops += o.counts.Drops
		sum.Marks += o.counts.Marks
		sum.Lost += o.counts.Lost
	}
	return sum
}

// Ports returns the record of each output since [Clos.Start]: switch by switch from the first leaf, downlinks first.
func (c *Clos) Ports() []PortTrace {
	last := c.net.Now()
	for _, o := range c.outputs {
		last = max(last, o.free)
	}
	ports := make([]PortTrace, len(c.outputs))
	for i, o := range c.outputs {
		link, t := o.cable, trace{o.trace.period, slices.Clone(o.trace.samples)}
		if t.period > 0 {
			t.cover(max(0, last-c.start), c.samples)
		}
		up := o.from.End == link.Lower
		ports[i] = PortTrace{Name: c.plan.PortName(link.Cable, up), Tier: o.from.Tier, Up: up, Gbps: link.gbps,
			PortCounts: o.counts, Period: t.period.Duration(), Samples: t.samples}
	}
	return ports
}

// samplesFor returns how long each trace may grow, so that all together stay within about 64 MiB.
func samplesFor(outputs int) int { return min(1024, 4<<20/outputs) }

// A trace is filled as frames pass, and so costs no events. Without a period it is off.
type trace struct {
	period  Time
	samples []PortSample
}

// cover extends t up to a time, and merges pairs of samples until no more than most are needed.
func (t *trace) cover(until Time, most int) {
	last := max(0, until-1)
	for ; last/t.period >= Time(most); t.period *= 2 {
		merged := t.samples[:0]
		for pair := range slices.Chunk(t.samples, 2) {
			sum := pair[0]
			if len(pair) == 2 {
				sum = PortSample{max(sum.MaxQueue, pair[1].MaxQueue), sum.Bytes + pair[1].Bytes}
			}
			merged = append(merged, sum)
		}
		t.samples = merged
	}
	for Time(len(t.samples)) <= last/t.period {
		t.samples = append(t.samples, PortSample{})
	}
}

// record notes a queue that stands, and bytes that leave, from one time up to another.
func (t *trace) record(from, to Time, queue, bytes, most int) {
	to = max(to, from+1)
	t.cover(to, most)
	var shared int64
	for i := from / t.period; i*t.period < to; i++ {
		gone := int64(bytes) * int64(min(to, (i+1)*t.period)-from) / int64(to-from)
		s := &t.samples[i]
		s.MaxQueue, s.Bytes, shared = max(s.MaxQueue, queue), s.Bytes+gone-shared, gone
	}
}
