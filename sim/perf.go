package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// A Report is a [perf.Result], and what only a simulation knows. All of it leaves out the warm-up.
type Report struct {
	perf.Result
	Retransmits uint64        // both cards' resends
	FramesLost  uint64        // data frames that the link lost, corrupted or trimmed, both ways
	Cycles      uint64        // of the core's clock while the run was timed, skipped ones included
	Wall        time.Duration // the real time that those cycles took
}

// ValidatePerf refuses a run that a pair of this configuration could not make, without building it.
func (c Config) ValidatePerf(run perf.Config) error {
	c = c.withDefaults()
	if err := cmp.Or(c.Validate(), run.ValidateOn(c.Protection, c.Timing)); err != nil {
		return err
	}
	pdcs := c.Core.Routes // beyond the core's PDCs, they take turns
	if run.Op == perf.Send && run.Bidir {
		pdcs-- // a target reads large sends by a route of its own
	}
	if run.Bulk {
		pdcs--
	}
	switch {
	case run.Op == perf.Atomic && !c.Core.Atomics:
		return errors.New("this core is configured without atomics")
	case run.Depth > c.Core.WorkSlots:
		return fmt.Errorf("depth is %d, but this core has %d work slots", run.Depth, c.Core.WorkSlots)
	case run.PDCs > pdcs:
		return fmt.Errorf("pdcs is %d, but this core has routes for %d in such a run", run.PDCs, pdcs)
	}
	return c.checkRate(run.RateGbps)
}

// Perf calls [perf.Run] from A to B, on endpoints of its own. After an
// error the report holds what is known.
func (p *Pair) Perf(ctx context.Context, run perf.Config) (Report, error) {
	var r Report
	if err := p.rack.cfg.ValidatePerf(run); err != nil {
		return r, err
	}
	a, b, err := p.openEndpoints(uet.EndpointConfig{Depth: run.Depth, EagerLimit: run.EagerLimit, Replayable: run.Mode == uet.RUDI})
	if err != nil {
		return r, err
	}
	var start time.Time
	lost := p.Link.Counts().DataLost
	run.Started = chain(run.Started, func() { lost, start = p.Link.Counts().DataLost, time.Now() })
	run.Stopped = chain(func() { r.Wall = time.Since(start) }, run.Stopped)

	r.Result, err = perf.Run(ctx, a, b, run)
	r.Retransmits = r.Counters[0]["resends"] + r.Counters[1]["resends"]
	r.FramesLost = p.Link.Counts().DataLost - lost
	r.Cycles = uint64(r.Elapsed / cosim.CycleTime)
	if err == nil {
		err = errors.Join(p.rack.checkStrayWrites(), a.Close(), b.Close())
	}
	if err != nil {
		r.Verified, r.Received = false, nil
	}
	return r, err
}

// checkStrayWrites finds writes that fell beyond the guard bytes, where only the IOMMU saw them.
func (r *rack) checkStrayWrites() error {
	for _, n := range r.nodes {
		if stray := n.Bus.Stats().DroppedWrites; stray > 0 {
			return fmt.Errorf("%w: the card at %v made %d writes outside its mappings", perf.ErrCorrupt, n.IP, stray)
		}
	}
	return nil
}

// chain calls those hooks that are set, in order.
func chain(hooks ...func()) func() {
	return func() {
		for _, hook := range hooks {
			if hook != nil {
				hook()
			}
		}
	}
}
